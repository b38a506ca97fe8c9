//! Every check of the pages' text, in one report.

use super::{parity, shape};
use crate::problem::refuse;
use crate::{Edition, Language, Project, files};
use anyhow::{Result, ensure};

/// Fails with the errors of a build, the differences between the editions, and what any lesson lacks.
///
/// With `filters`, only files whose path contains one of them are reported.
pub fn lint(project: &Project, filters: &[String]) -> Result<String> {
    let (english, chinese) =
        (Edition::read(project, Language::English)?, Edition::read(project, Language::Chinese)?);
    let ((english_pages, mut problems), (chinese_pages, chinese_problems)) =
        (english.expand(project), chinese.expand(project));
    problems.extend(chinese_problems);
    problems.extend(parity::differences((&english, &english_pages), (&chinese, &chinese_pages)));
    problems.extend(shape::gaps(&english, &english_pages));
    for edition in [&english, &chinese] {
        problems.extend(parity::unlisted(project, edition)?);
    }
    let is_wanted = |file: &str| {
        filters.is_empty() || filters.iter().any(|filter| file.contains(&files::portable(filter)))
    };
    problems.retain(|problem| is_wanted(&problem.file));
    refuse(problems)?;
    let count =
        english.pages.iter().chain(&chinese.pages).filter(|page| is_wanted(&page.source.file)).count();
    ensure!(count > 0, "no page matches {}", filters.join(", "));
    Ok(format!("{count} pages have no errors, and the editions agree\n"))
}
