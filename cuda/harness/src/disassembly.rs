//! Cuts PTX and SASS listings down to what lessons quote.

use std::collections::BTreeMap;

/// A file of cuda/evidence/text.
pub struct Excerpt {
    pub file: &'static str,
    pub kernel: &'static str,
    pub part: Part,
}

pub enum Part {
    Ptx,
    Sass,
    /// The stretch of SASS that shows these opcodes best.
    SassWith(&'static [&'static str]),
}

pub const EXCERPTS: &[Excerpt] = &[
    Excerpt { file: "add_plain.ptx", kernel: "add_plain", part: Part::Ptx },
    Excerpt { file: "add_plain.sass", kernel: "add_plain", part: Part::Sass },
    Excerpt { file: "add_wide.sass", kernel: "add_wide", part: Part::Sass },
    Excerpt { file: "matmul_tiled.sass", kernel: "matmul_tiled", part: Part::SassWith(&["LDS", "FFMA"]) },
    Excerpt {
        file: "matmul_vectorised.sass",
        kernel: "matmul_vectorised",
        part: Part::SassWith(&["LDS", "FFMA", "FFMA", "FFMA"]),
    },
    Excerpt {
        file: "matmul_spilled.sass",
        kernel: "matmul_spilled",
        part: Part::SassWith(&["STL", "LDL", "FFMA"]),
    },
];

const EXCERPT_LINES: usize = 24;

/// One kernel's instructions, each with its address, without encodings or the padding after the end.
pub struct Sass(Vec<String>);

impl Sass {
    /// Reads the output of `cuobjdump -sass -fun SYMBOL`.
    pub fn parse(listing: &str) -> Self {
        let instruction = |line: &str| {
            let (address, rest) = line.trim_start().strip_prefix("/*")?.split_once("*/")?;
            Some(format!("/*{address}*/  {} ;", rest.split_once(';')?.0.trim()))
        };
        let mut lines: Vec<String> = listing.lines().filter_map(instruction).collect();
        while lines.last().is_some_and(|line| opcode(line) == "NOP") {
            lines.pop();
        }
        Self(lines)
    }

    pub fn opcodes(&self) -> BTreeMap<String, u32> {
        let mut counts = BTreeMap::new();
        self.0.iter().for_each(|line| *counts.entry(opcode(line).to_owned()).or_default() += 1);
        counts
    }

    pub fn text(&self) -> String {
        self.0.join("\n") + "\n"
    }

    /// The window with the most even mix of `opcodes`. Naming one twice gives it more weight.
    pub fn window(&self, opcodes: &[&str]) -> String {
        let score = |window: &&[String]| -> usize {
            let count = |wanted: &&str| window.iter().filter(|line| opcode(line) == *wanted).count();
            opcodes.iter().map(count).product()
        };
        self.0.windows(EXCERPT_LINES).rev().max_by_key(score).unwrap_or(&self.0).join("\n") + "\n"
    }
}

/// `LDG` of `/*0040*/ @P0 LDG.E.128 R4, [R2] ;`.
fn opcode(line: &str) -> &str {
    let word = line.split_whitespace().skip(1).find(|word| !word.starts_with('@')).unwrap_or("");
    word.split('.').next().unwrap_or(word)
}

/// One kernel's definition in a PTX module.
pub fn ptx_entry(module: &str, symbol: &str) -> Option<String> {
    let entry = &module[module.find(&format!(".visible .entry {symbol}("))?..];
    let lines = entry[..entry.find("\n}")? + 2].lines().filter(|line| !line.trim().is_empty());
    Some(lines.map(|line| line.replace(" \t", " ").replace('\t', "    ") + "\n").collect())
}
