//! Reads the Markdown between the directives: its links, headings, length, and what Markdown would garble.

use super::syntax::{Directive, Node, Syntax};
use crate::language::is_chinese;
use mdbook_markdown::{MarkdownOptions, new_cmark_parser};
use pulldown_cmark::{Event, Tag};
use std::ops::Range;

/// The HTML elements that a page may use. Any other `<name>` is code that lost its backticks.
const ELEMENTS: &str = "a abbr b br code dd details div dl dt em figcaption figure h2 h3 header i img kbd li mark nav \
                        ol p section small span strong sub summary sup table tbody td th thead tr ul var wbr";

/// What a directive is to the prose.
pub(crate) enum Role {
    /// It stands for a word of its sentence.
    Word,
    /// This part of it is prose.
    Around(Range<usize>),
    /// None of it is prose.
    Gap,
}

/// What was found, by byte offset in the page.
#[derive(Default)]
pub(crate) struct Prose {
    pub links: Vec<(usize, String)>,
    pub headings: Vec<(usize, String)>,
    pub hazards: Vec<(usize, String)>,
    /// Line breaks within Chinese text, which a browser would show as spaces.
    pub joins: Vec<Range<usize>>,
    pub words: usize,
    pub chinese_characters: usize,
}

impl Prose {
    pub fn read(syntax: &Syntax, body: Range<usize>, role: fn(&Directive) -> Role) -> Self {
        let mut text = syntax.text.to_owned();
        fill(&mut text, 0..body.start, "\n");
        mask(syntax, body, role, &mut text);
        let mut prose = Self::default();
        let mut options = MarkdownOptions::default();
        options.smart_punctuation = false;
        for (event, range) in new_cmark_parser(&text, &options).into_offset_iter() {
            match event {
                Event::Start(Tag::Link { dest_url, link_type, .. })
                    if link_type != pulldown_cmark::LinkType::Email =>
                {
                    prose.links.push((range.start, dest_url.into_string()));
                }
                Event::Start(Tag::Image { dest_url, .. }) => {
                    prose.links.push((range.start, dest_url.into_string()))
                }
                Event::Start(Tag::Heading { level, .. }) => {
                    prose.headings.push((range.start, level.to_string()))
                }
                Event::Start(Tag::BlockQuote(Some(_))) => {
                    prose.hazards.push((
                        range.start,
                        "this note's title would stay English: write `::: note`".to_owned(),
                    ));
                }
                Event::Html(_) | Event::InlineHtml(_) => prose.read_html(&text[range.clone()], range.start),
                Event::Text(_) => prose.read_text(&text, range),
                Event::Code(_) => prose.words += 1,
                Event::SoftBreak => prose.read_break(&text, range.start),
                _ => {}
            }
        }
        prose
    }

    fn read_html(&mut self, html: &str, offset: usize) {
        for found in crate::pattern!(r#"(?:href|src)="([^"]*)"|<([A-Za-z][\w-]*)"#).captures_iter(html) {
            if let Some(link) = found.get(1) {
                self.links.push((offset + link.start(), link.as_str().to_owned()));
            } else if let Some(name) =
                found.get(2).filter(|name| !ELEMENTS.split(' ').any(|known| known == name.as_str()))
            {
                let message =
                    format!("`<{}>` would vanish as an HTML tag: put the code in backticks", name.as_str());
                self.hazards.push((offset + name.start() - 1, message));
            }
        }
    }

    fn read_text(&mut self, page: &str, range: Range<usize>) {
        let text = &page[range.clone()];
        self.chinese_characters += text.chars().filter(|&character| is_chinese(character)).count();
        self.words += text
            .split(|character: char| character.is_whitespace() || is_chinese(character))
            .filter(|word| word.contains(char::is_alphanumeric))
            .count();
        if let Some(flag) = crate::pattern!(r"(?:^|[^0-9A-Za-z-])(--[a-z][a-z-]*)")
            .captures(text)
            .and_then(|found| found.get(1))
        {
            let message = format!("`{}` would start with a dash: put it in backticks", flag.as_str());
            self.hazards.push((range.start + flag.start(), message));
        }
        if let Some(offset) = text.find("{{") {
            self.hazards.push((
                range.start + offset,
                "a directive starts with `{{#`, and code belongs in backticks".to_owned(),
            ));
        }
        // Markdown gives back each asterisk that it could not pair as a text of its own.
        let before = &page[..range.start];
        if text.starts_with('*') && page[range.start..].starts_with("**") && !before.ends_with(['\\', '*']) {
            let message =
                "these `**` would show: move the punctuation outside them, or put code in backticks";
            self.hazards.push((range.start, message.to_owned()));
        }
    }

    fn read_break(&mut self, page: &str, offset: usize) {
        let before = page[..offset].trim_end_matches(' ');
        let after = page[offset..].trim_start_matches(['\n', ' ', '>']);
        let marks = ['*', '[', '“', '”'];
        if before.trim_end_matches(marks).ends_with(is_chinese)
            && after.trim_start_matches(marks).starts_with(is_chinese)
        {
            self.joins.push(before.len()..page.len() - after.len());
        }
    }
}

/// Blanks everything that is not prose, keeping all offsets.
fn mask(syntax: &Syntax, range: Range<usize>, role: fn(&Directive) -> Role, text: &mut String) {
    for node in syntax.nodes(range) {
        let whole = node.range();
        match if let Node::Directive(directive) = &node { role(directive) } else { Role::Gap } {
            Role::Word => fill(text, whole, "0"),
            Role::Gap => fill(text, whole, "\n"),
            Role::Around(body) => {
                fill(text, whole.start..body.start, "\n");
                fill(text, body.end..whole.end, "\n");
                if let (question, Some(answer)) = syntax.split(body.clone()) {
                    fill(text, question.end..answer.start, "\n");
                }
                mask(syntax, body, role, text);
            }
        }
    }
}

fn fill(text: &mut String, range: Range<usize>, filler: &str) {
    text.replace_range(range.clone(), &filler.repeat(range.len()));
}
