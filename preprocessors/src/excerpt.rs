//! Chooses the lines of a file that a page shows, and those that it marks.

use crate::page::Arguments;
use crate::problem::choices;
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

/// Consecutive lines of a text.
pub(crate) struct Excerpt {
    /// The whole text, without its anchor lines.
    pub whole: String,
    /// The lines of `whole` that are shown, counted from 0.
    pub range: Range<usize>,
}

impl Excerpt {
    pub fn of(text: &str) -> Self {
        let whole: String = text.split_inclusive('\n').filter(|line| anchor(line).is_none()).collect();
        let range = 0..whole.trim_end().lines().count();
        Self { whole, range }
    }

    /// Narrows a text by whichever of `region`, `item`, `from`, `count` and `lines` are given, in that order.
    pub fn select(text: &str, arguments: &mut Arguments) -> Result<Self> {
        let mut excerpt = Self::of(text);
        if let Some(range) = arguments.read("region", |name| region(text, name))? {
            excerpt.range = range;
        }
        if let Some(range) = arguments.read("item", |name| item(&excerpt.lines(), name))? {
            excerpt.narrow(range);
        }
        if let Some(found) = arguments.read("from", |text| containing(&excerpt.lines(), text))? {
            excerpt.range.start += found[0];
        }
        if let Some(count) = arguments.number::<usize>("count")? {
            excerpt.narrow(0..count.min(excerpt.range.len()));
        }
        if let Some(lines) = arguments.read("lines", |lines| line_range(lines, excerpt.range.len()))? {
            excerpt.narrow(*lines.start()..lines.end() + 1);
        }
        Ok(excerpt)
    }

    fn narrow(&mut self, within: Range<usize>) {
        self.range = self.range.start + within.start..self.range.start + within.end;
    }

    pub fn lines(&self) -> Vec<&str> {
        self.whole.lines().skip(self.range.start).take(self.range.len()).collect()
    }

    /// The lines shown, without the indentation that all of them share.
    pub fn code(&self) -> String {
        let lines = self.lines();
        let shared = lines.iter().filter(|line| !line.trim().is_empty()).map(|line| indentation(line)).min();
        lines
            .iter()
            .map(|line| line.get(shared.unwrap_or(0)..).unwrap_or_default())
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The lines that `mark` and `mark-text` name, counted from 0 at the first line shown.
    pub fn marks(&self, arguments: &mut Arguments) -> Result<BTreeSet<usize>> {
        let by_number = |list: &str| list.split(',').map(|part| line_range(part, self.range.len())).collect();
        let ranges: Vec<_> = arguments.read("mark", by_number)?.unwrap_or_default();
        let mut marks: BTreeSet<usize> = ranges.into_iter().flatten().collect();
        while let Some(found) = arguments.read("mark-text", |text| containing(&self.lines(), text))? {
            marks.extend(found);
        }
        Ok(marks)
    }
}

/// If the line is an anchor: its name, and whether it ends the region.
fn anchor(line: &str) -> Option<(&str, bool)> {
    let rest = line.trim_start_matches([' ', '\t', '/', '#']).strip_prefix("ANCHOR")?;
    let (kind, name) = rest.split_once(':')?;
    matches!(kind, "" | "_END").then(|| (name.trim(), kind == "_END"))
}

fn region(text: &str, name: &str) -> Result<Range<usize>> {
    let line_of = |is_end| {
        let position = text.lines().position(|line| anchor(line) == Some((name, is_end)))?;
        Some(text.lines().take(position).filter(|line| anchor(line).is_none()).count())
    };
    let Some(start) = line_of(false) else {
        let names = text.lines().filter_map(anchor).filter(|(_, is_end)| !is_end).map(|(name, _)| name);
        bail!("the file has no region `{name}`: {}", choices(names));
    };
    let end = line_of(true).filter(|&end| end > start);
    Ok(start..end.with_context(|| format!("the region is empty, or has no `ANCHOR_END: {name}`"))?)
}

/// A definition that starts in column 1, with the comments, decorators and template line above it.
fn item(lines: &[&str], name: &str) -> Result<Range<usize>> {
    let names_it = |line: &str| {
        line.match_indices(name).any(|(offset, _)| {
            let (before, after) = (&line[..offset], &line[offset + name.len()..]);
            let is_type = ["struct ", "class "].iter().any(|word| before.ends_with(word))
                && after.starts_with([' ', ':']);
            !before.ends_with(|last: char| last.is_alphanumeric() || last == '_')
                && (is_type || after.starts_with('('))
        })
    };
    let defines = |line: &&str| {
        line.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && !line.ends_with(");")
            && names_it(line)
    };
    let head =
        lines.iter().position(defines).with_context(|| format!("the file does not define `{name}`"))?;
    let leads_in = |line: &&&str| {
        ["//", "# ", "@", "template", "__global__"].iter().any(|start| line.starts_with(start))
            && !line.ends_with('}')
    };
    let start = head - lines[..head].iter().rev().take_while(leads_in).count();
    let is_python = lines[head].starts_with("def ") || lines[head].ends_with(':');
    let length = if is_python { python_length(&lines[head..]) } else { braced_length(&lines[head..]) };
    Ok(start..head + length.with_context(|| format!("cannot find the end of `{name}`"))?)
}

fn braced_length(lines: &[&str]) -> Option<usize> {
    if lines[0].trim_end_matches(';').ends_with('}') {
        return Some(1);
    }
    lines.iter().position(|line| line.starts_with('}')).map(|last| last + 1)
}

fn python_length(lines: &[&str]) -> Option<usize> {
    let continues = |line: &&&str| line.is_empty() || line.starts_with([' ', ')']);
    let length = 1 + lines[1..].iter().take_while(continues).count();
    lines[..length].iter().rposition(|line| !line.trim().is_empty()).map(|last| last + 1)
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn containing(lines: &[&str], text: &str) -> Result<Vec<usize>> {
    let found: Vec<usize> = (0..lines.len()).filter(|&index| lines[index].contains(text)).collect();
    ensure!(!found.is_empty(), "no line shown contains `{text}`");
    Ok(found)
}

/// Reads `3`, `3-7` or `3-`, counted from 1, as a range counted from 0.
pub(crate) fn line_range(text: &str, count: usize) -> Result<RangeInclusive<usize>> {
    let number = |part: &str| {
        part.trim()
            .parse::<usize>()
            .ok()
            .with_context(|| format!("`{text}` is not a number or a range such as 3-7"))
    };
    let (first, last) = match text.split_once('-') {
        Some((first, "")) => (number(first)?, count),
        Some((first, last)) => (number(first)?, number(last)?),
        None => (number(text)?, number(text)?),
    };
    ensure!(1 <= first && first <= last && last <= count, "`{text}` is out of the range 1-{count}");
    Ok(first - 1..=last - 1)
}
