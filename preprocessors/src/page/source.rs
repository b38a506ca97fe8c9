//! A file's text, and places within it.

use crate::Problem;
use std::fmt::Display;
use std::ops::Range;

/// A file's text, which can turn a byte offset into a place.
pub(crate) struct Source {
    pub file: String,
    pub text: String,
}

impl Source {
    pub fn new(file: &str, text: String) -> Self {
        Self { file: file.to_owned(), text }
    }

    pub fn problem(&self, offset: usize, message: impl Display) -> Problem {
        let before = &self.text[..offset];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&character| character != '\n').count() + 1;
        Problem { file: self.file.clone(), line, column, message: format!("{message:#}") }
    }
}

/// The lines within a range, each with its offset and without its line end.
pub(crate) fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    text[range.clone()].split_inclusive('\n').scan(range.start, |offset, line| {
        let start = std::mem::replace(offset, *offset + line.len());
        Some((start, line.trim_end_matches('\n')))
    })
}
