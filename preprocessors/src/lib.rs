//! The tools that turn the course's Markdown into a site.
//!
//! 1. `edition` reads a language's `SUMMARY.md` and pages.
//! 2. In `expand`, `page` finds a page's directives, `directives` renders each through a template, drawing on source
//!    files, `evidence`, the `simulator` and the model, and `links` are checked. [`preprocess`] hands the result to mdBook.
//! 3. mdBook's HTML renderer turns that Markdown into bare pages.
//! 4. [`site`] repeats steps 1 to 3 for the Chinese edition, then adds the page frame, assets, search and offline copy.
//!
//! [`checks`] holds what is too slow or too strict for every rebuild. A mistake in a page never stops the pipeline: it
//! becomes a [`Problem`], and all are reported together.

mod cargo;
pub mod checks;
mod digest;
mod directives;
mod edition;
mod evidence;
mod excerpt;
mod expand;
mod expression;
mod files;
mod highlight;
mod language;
mod links;
pub mod new_lesson;
mod page;
pub mod preprocess;
mod problem;
mod project;
mod rewrap;
mod simulator;
pub mod site;
mod templates;

pub use directives::Expanded;
pub use edition::Edition;
pub use language::Language;
pub use problem::Problem;
pub use project::Project;

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($pattern:expr) => {{
        static COMPILED: once_cell::sync::Lazy<regex::Regex> =
            once_cell::sync::Lazy::new(|| regex::Regex::new($pattern).expect("a valid pattern"));
        &*COMPILED
    }};
}
pub(crate) use pattern;
