//! Reads the line in which ptxas reports a kernel's needs.

/// What `nvcc -Xptxas -v` says of one kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PtxasReport {
    pub registers: u32,
    /// Static shared bytes.
    pub shared_bytes: u32,
    /// The architecture, if the text has ptxas's "for 'sm_NN'" line.
    pub sm: Option<u32>,
}

impl PtxasReport {
    /// Reads the first "Used N registers" in `text`, and the figures that belong with it.
    pub fn parse(text: &str) -> Option<Self> {
        let (start, registers) = text.match_indices("Used ").find_map(|(start, _)| {
            let mut words = text[start..].split_whitespace().skip(1);
            let registers = words.next()?.parse().ok()?;
            words.next()?.starts_with("register").then_some((start, registers))
        })?;
        // A single-line field drops the line breaks of a pasted log, so "ptxas" also ends the line.
        let line = text[start..].lines().next()?.split("ptxas").next()?;
        let shared_bytes =
            line.split(',').find_map(|part| sum(part.split_once("bytes smem")?.0)).unwrap_or(0);
        let sm = text[..start].rsplit_once("sm_").and_then(|(_, rest)| {
            rest.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
        });
        Some(Self { registers, shared_bytes, sm })
    }
}

/// Older toolkits print sizes as "4096+16".
fn sum(terms: &str) -> Option<u32> {
    terms.split('+').try_fold(0u32, |total, term| total.checked_add(term.trim().parse().ok()?))
}
