//! A page's text: its metadata, its directives and its prose.

mod arguments;
mod metadata;
pub(crate) mod prose;
mod source;
pub(crate) mod syntax;

pub(crate) use arguments::Arguments;
pub(crate) use source::{Source, lines};

use crate::Problem;
use metadata::Metadata;
use std::ops::Range;

pub(crate) struct Page {
    /// The path within the edition, such as `lessons/06-coalescing.md`.
    pub path: String,
    /// The short title in `SUMMARY.md`.
    pub name: String,
    pub stage: Option<String>,
    /// How deeply `SUMMARY.md` nests it.
    pub depth: usize,
    pub metadata: Metadata,
    pub source: Source,
    /// The text after the metadata.
    pub body: Range<usize>,
}

impl Page {
    pub fn new(
        path: &str,
        name: &str,
        stage: Option<&str>,
        depth: usize,
        source: Source,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let (metadata, start) = metadata::read(&source, problems);
        let body = start..source.text.len();
        Self {
            path: path.to_owned(),
            name: name.to_owned(),
            stage: stage.map(str::to_owned),
            depth,
            metadata,
            source,
            body,
        }
    }

    /// The name that readers' progress is saved under, the same in both editions.
    pub fn id(&self) -> &str {
        self.path.trim_end_matches(".md")
    }

    pub fn address(&self) -> String {
        format!("{}.html", self.id())
    }

    /// Whether the page is in the syllabus and can be marked as done.
    pub fn is_tracked(&self) -> bool {
        !self.metadata.goals.is_empty()
    }

    /// A lesson's place in the course.
    pub fn number(&self) -> Option<u32> {
        self.path.strip_prefix("lessons/")?.split('-').next()?.parse().ok()
    }
}
