//! The TOML between `+++` lines at the top of a page.

use super::{Source, lines};
use crate::Problem;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Metadata {
    pub summary: String,
    pub samples: Vec<String>,
    pub goals: Vec<String>,
    pub wide: bool,
}

/// The metadata, and where the page's body starts.
pub(super) fn read(source: &Source, problems: &mut Vec<Problem>) -> (Metadata, usize) {
    let mut delimiters =
        lines(&source.text, 0..source.text.len()).filter(|(_, line)| line.trim_end() == "+++");
    let Some((0, opening)) = delimiters.next() else { return (Metadata::default(), 0) };
    let Some((end, closing)) = delimiters.next() else {
        problems.push(source.problem(0, "the metadata has no closing `+++`"));
        return (Metadata::default(), 0);
    };
    let metadata =
        toml::from_str(&source.text[opening.len()..end]).unwrap_or_else(|error: toml::de::Error| {
            let offset = opening.len() + error.span().map_or(0, |span| span.start);
            problems.push(source.problem(offset, error.message()));
            Metadata::default()
        });
    (metadata, end + closing.len())
}
