//! `#pragma pack`, which caps the alignment of the members of the classes after it.

use super::Fallible;
use crate::{Span, problem};

#[derive(Default)]
pub struct Packing {
    pub current: Option<u8>,
    /// What each `push` saved, with its label.
    saved: Vec<(Option<String>, Option<u8>)>,
}

impl Packing {
    /// `arguments` is what follows `pack`: `(2)`, `()`, `(push, label, 1)` or `(pop)`.
    pub fn apply(&mut self, span: Span, arguments: &str) -> Fallible<()> {
        let mut words: Vec<_> =
            arguments.split([' ', '(', ',', ')']).filter(|word| !word.is_empty()).collect();
        let bytes = match words.pop_if(|word| word.starts_with(|c: char| c.is_ascii_digit())) {
            Some(number @ ("1" | "2" | "4" | "8" | "16")) => number.parse().ok(),
            Some("0") | None => None,
            Some(_) => return Err(problem::bad_packing(span)),
        };
        let label = words.get(1).map(|&label| label.to_owned());
        match words[..] {
            [] => self.current = bytes,
            ["push"] | ["push", _] => {
                self.saved.push((label, self.current));
                self.current = bytes.or(self.current);
            }
            ["pop"] | ["pop", _] => {
                // As under g++, a `pop` that matches no `push` changes nothing.
                if let Some(at) = self.saved.iter().rposition(|(saved, _)| label.is_none() || *saved == label)
                {
                    self.current = self.saved[at].1;
                    self.saved.truncate(at);
                }
            }
            _ => return Err(problem::bad_packing(span)),
        }
        Ok(())
    }
}
