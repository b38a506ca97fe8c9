//! Walks a page, hands each directive to its handler, and gives the handlers what they share.

use super::{DIRECTIVES, Handler, Record, handler, listing, numbers, role};
use crate::page::prose::Prose;
use crate::page::syntax::{Directive, Node, Syntax};
use crate::page::{Arguments, Page, Source};
use crate::problem::{Located, choices};
use crate::{Edition, Project, files};
use anyhow::{Result, bail, ensure};
use mdbook_markdown::{MarkdownOptions, new_cmark_parser};
use serde_json::{Value, json};
use std::ops::Range;

pub(super) struct Expander<'a> {
    pub project: &'a Project,
    pub edition: &'a Edition,
    pub page: &'a Page,
    /// The page's source, or a text that it includes.
    pub source: &'a Source,
    pub syntax: Syntax<'a>,
    joins: Vec<Range<usize>>,
    /// Where the directive being expanded starts.
    pub offset: usize,
    pub record: Record,
}

impl<'a> Expander<'a> {
    pub fn new(
        project: &'a Project,
        edition: &'a Edition,
        page: &'a Page,
        source: &'a Source,
        start: usize,
    ) -> (Self, Prose) {
        let syntax = Syntax::new(&source.text, start);
        let prose = Prose::read(&syntax, start..source.text.len(), role);
        let record = Record {
            problems: prose
                .hazards
                .iter()
                .map(|(offset, message)| source.problem(*offset, message))
                .collect(),
            links: prose.links.clone(),
            structure: prose.headings.clone(),
            words: prose.words,
            ..Record::default()
        };
        (
            Self { project, edition, page, source, syntax, joins: prose.joins.clone(), offset: 0, record },
            prose,
        )
    }

    /// A part of the source, with its directives replaced.
    pub fn markdown(&mut self, range: Range<usize>) -> String {
        let outer = self.offset;
        let mut markdown = String::new();
        let mut written = range.start;
        for node in self.syntax.nodes(range.clone()) {
            self.copy(written..node.range().start, &mut markdown);
            (self.offset, written) = (node.range().start, node.range().end);
            match self.node(&node) {
                Ok(replacement) => markdown += &replacement,
                Err(error) => markdown += &self.report(node.range().start, &error),
            }
        }
        self.copy(written..range.end, &mut markdown);
        self.offset = outer;
        markdown
    }

    fn copy(&self, range: Range<usize>, markdown: &mut String) {
        let mut start = range.start;
        for join in self.joins.iter().filter(|join| range.start <= join.start && join.end <= range.end) {
            *markdown += &self.source.text[start..join.start];
            start = join.end;
        }
        *markdown += &self.source.text[start..range.end];
    }

    /// Records a mistake, and returns what stands in for the directive in a draft build.
    pub fn report(&mut self, offset: usize, error: &anyhow::Error) -> String {
        let offset = error.downcast_ref::<Located>().map_or(offset, |located| located.offset);
        let problem = self.source.problem(offset, error);
        let stand_in = self.render("problem", json!({ "message": problem.to_string() })).unwrap_or_default();
        self.record.problems.push(problem);
        stand_in.replace('\n', " ")
    }

    fn node(&mut self, node: &Node) -> Result<String> {
        match node {
            Node::Malformed { message, .. } => bail!("{message}"),
            Node::Fence(fence) => listing::fence(self, fence).map(html_block),
            Node::Directive(directive) => self.directive(directive),
        }
    }

    fn directive(&mut self, directive: &Directive) -> Result<String> {
        let name = directive.name.as_str();
        let Some(handler) = handler(name) else {
            bail!("unknown directive `{name}`: {}", choices(DIRECTIVES.map(|(name, _)| name)));
        };
        if let (Handler::Inline(write), None) = (handler, &directive.body) {
            return write(self, &self.source.text[directive.arguments.clone()]);
        }
        let mut arguments = Arguments::parse(&self.source.text, directive.arguments.clone())?;
        self.describe(format!("{name} {}", arguments.untranslated()));
        let html = match (handler, directive.body.clone()) {
            (Handler::Block(render) | Handler::Rows(render), Some(body)) => {
                render(self, &mut arguments, body)?
            }
            (Handler::Leaf(render), None) => {
                ensure!(self.is_alone(directive.range.clone()), "`{name}` needs a line of its own");
                render(self, &mut arguments)?
            }
            (_, Some(_)) => bail!("`{name}` has no body: write {{{{#{name} ...}}}}"),
            (_, None) => bail!("`{name}` is a block: write `::: {name}`, its body, and `:::`"),
        };
        arguments.finish()?;
        Ok(html_block(html))
    }

    fn is_alone(&self, range: Range<usize>) -> bool {
        let before = self.source.text[..range.start].rsplit('\n').next().unwrap_or_default();
        let after = self.source.text[range.end..].split('\n').next().unwrap_or_default();
        before.trim().is_empty() && after.trim().is_empty()
    }

    /// Notes something about the current directive that both editions must share.
    pub fn describe(&mut self, entry: String) {
        self.record.structure.push((self.offset, entry.trim_end().to_owned()));
    }

    pub fn html(&mut self, range: Range<usize>) -> String {
        to_html(&self.markdown(range))
    }

    /// Renders Markdown from another file. Its mistakes and links count as the current directive's.
    pub fn included(&mut self, origin: &str, markdown: &str) -> String {
        let source = Source::new(origin, markdown.to_owned());
        let (mut inner, _) = Expander::new(self.project, self.edition, self.page, &source, 0);
        let html = inner.html(0..markdown.len());
        let Record { problems, links, .. } = inner.record;
        let located = problems
            .iter()
            .map(|problem| self.source.problem(self.offset, format!("in {origin}: {}", problem.message)));
        self.record.problems.extend(located);
        self.record.links.extend(links.into_iter().map(|(_, link)| (self.offset, link)));
        html
    }

    /// Renders a short text, such as a title, which may hold inline Markdown and numbers.
    pub fn phrase(&self, text: &str) -> Result<String> {
        // The guard keeps a phrase such as `1. Naive` from becoming a list.
        let html = to_html(&format!("<wbr>{}", numbers::fill(self, text)?));
        Ok(without_paragraph(&html).replacen("<wbr>", "", 1))
    }

    pub fn title(&self, arguments: &mut Arguments) -> Result<Option<String>> {
        arguments.read("title", |title| self.phrase(title))
    }

    /// A checked link to a page of the edition.
    pub fn link_to(&mut self, path: &str) -> String {
        let link = files::path_to_root(&self.page.path) + path;
        self.record.links.push((self.offset, link.clone()));
        link
    }

    pub fn render(&self, template: &str, data: Value) -> Result<String> {
        self.edition.templates.render(template, &data)
    }
}

/// Markdown ends an HTML block at the first blank line: there is none inside, and one after.
fn html_block(html: String) -> String {
    html.replace('\n', "&#10;") + "\n"
}

pub(super) fn to_html(markdown: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, new_cmark_parser(markdown, &MarkdownOptions::default()));
    html.trim_end().to_owned()
}

pub(super) fn without_paragraph(html: &str) -> &str {
    let inner = html.strip_prefix("<p>").and_then(|rest| rest.strip_suffix("</p>"));
    inner.filter(|inner| !inner.contains("<p>")).unwrap_or(html)
}
