//! Where a finding's file and page are, for the reader.

use labs_page::{attribute, page};
use labs_protocol::FILE_NAME;

/// The address of a page of this edition, from the current one.
pub fn page_address(page_in_edition: &str) -> String {
    attribute(&page(), "data-root") + page_in_edition
}

/// Whether a line of this file is in the editor, and not in a header or an exercise's driver.
pub fn is_in_editor(file: &str) -> bool {
    file == FILE_NAME || file == exercise_checker::ANSWER_FILE
}
