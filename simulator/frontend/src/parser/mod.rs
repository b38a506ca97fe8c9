//! Tokens to syntax tree, by recursive descent with a function for each grammar rule.
//!
//! C++ cannot be parsed without knowing which names are types and templates. [`names`] keeps just that
//! much, and where it does not know, the parser tries one reading and falls back to the other.

mod assembly;
mod classes;
mod concepts;
mod cursor;
mod declarations;
mod declarators;
mod expressions;
mod lambdas;
mod literals;
mod names;
mod paths;
mod prescan;
mod primaries;
mod specifiers;
mod statements;

use std::ops::Range;

use rustc_hash::FxHashSet;
use warpsim_lexer::{Diagnostic, DiagnosticKind, Preprocessed, SourceMap, Token, UnrollPragma};

use self::cursor::{Lexeme, Position};
use self::names::{NameKind, Names, Table};
use self::specifiers::is_type_word;
use crate::intern::Name;
use crate::problems;
use crate::stack::StackGuard;
use crate::syntax::Declaration;

/// How many tokens the parser may read again when it backtracks: this many, and some for each token.
const LEAST_RETRIES: usize = 100_000;
const RETRIES_PER_TOKEN: usize = 20;

/// The declarations before the first syntax error, and that error.
pub fn parse(
    Preprocessed { tokens, unroll_pragmas, absent_headers, .. }: &Preprocessed,
    sources: &SourceMap,
    nesting_limit: u32,
    stack: StackGuard,
) -> (Vec<Declaration>, Option<Box<Diagnostic>>) {
    let lexemes = cursor::lexemes(tokens);
    let mut parser = Parser {
        unroll_pragmas,
        tokens,
        position: Position::at(&lexemes, 0),
        lexemes,
        names: Names::new(),
        greater_closes: false,
        depth: 0,
        nesting_limit,
        retries_left: LEAST_RETRIES + RETRIES_PER_TOKEN * tokens.len(),
        unnamed: 0,
        fields: FxHashSet::default(),
        constants: Vec::new(),
        concepts: Vec::new(),
        expanded: Vec::new(),
        used: Vec::new(),
        stack,
        lacks_headers: !absent_headers.is_empty(),
    };
    let mut declarations = Vec::new();
    while !parser.at_end() {
        let (start, count) = (parser.position, declarations.len());
        if let Err(error) = parser.declaration(declarations::Place::Namespace, &mut declarations) {
            let error = parser.blame_absent_library(error, start);
            if error.kind == DiagnosticKind::Unsupported {
                declarations.truncate(count);
            }
            return (declarations, Some(blame_macro(error, tokens, sources)));
        }
    }
    (declarations, None)
}

/// A syntax error at a name that the preprocessor replaced is mostly the fault of its `#define`.
fn blame_macro(mut error: Box<Diagnostic>, tokens: &[Token], sources: &SourceMap) -> Box<Diagnostic> {
    let name = sources.snippet(error.span);
    let is_replaced = tokens.iter().any(|token| token.span == error.span && *token.text != *name);
    let is_name = !name.is_empty() && name.chars().all(|c| c == '_' || c.is_alphanumeric());
    if is_replaced && is_name && error.kind == DiagnosticKind::Error {
        error.help = problems::inside_macro(error.span, name).help;
    }
    error
}

struct Parser<'t> {
    tokens: &'t [Token],
    /// One for each token.
    lexemes: Vec<Lexeme>,
    unroll_pragmas: &'t [UnrollPragma],
    position: Position,
    names: Names,
    /// Inside template arguments, where `>` is no operator.
    greater_closes: bool,
    depth: u32,
    nesting_limit: u32,
    /// Bounds backtracking, which could otherwise take exponential time.
    retries_left: usize,
    unnamed: u32,
    /// The names of every class's variables.
    fields: FxHashSet<Name>,
    /// The names of every static member and enumerator.
    constants: Vec<Name>,
    concepts: Vec<Name>,
    /// The tokens of each pack expansion so far, in the order of their ends.
    expanded: Vec<Range<usize>>,
    /// Each name used as a value, with the scope that declares it if it is unqualified.
    used: Vec<(Name, Option<Table>)>,
    stack: StackGuard<'t>,
    /// A library's header was left out, so its types and templates are unknown names.
    lacks_headers: bool,
}

impl Parser<'_> {
    /// A syntax error after `start` is no fault of the program's if it follows syntax that warpsim lacks, or a
    /// missing library's template.
    fn blame_absent_library(&self, error: Box<Diagnostic>, start: Position) -> Box<Diagnostic> {
        if error.kind != DiagnosticKind::Error {
            return error;
        }
        let statement = (start.index..=self.position.index).rev();
        for at in statement.take_while(|&at| at == self.position.index || self.lexemes[at].text != ";") {
            let (word, span) = (self.lexemes[at].text, self.tokens[at].span);
            match word {
                "co_await" | "co_yield" | "co_return" => return problems::later_standard(span, word),
                "<=" if self.lexemes[at + 1].text == ">" => return problems::later_standard(span, "<=>"),
                _ if word.starts_with("__nv_is_extended_") => {
                    return problems::missing_library_name(span, word);
                }
                "_Complex" | "__complex__" | "__real__" | "__imag__" => {
                    return problems::gnu_extension(span, word);
                }
                _ => {}
            }
        }
        if !self.lacks_headers {
            return error;
        }
        let is_macro_like = |name: &str| !name.contains(char::is_lowercase);
        let is_unknown_template = |&at: &usize| {
            let [before, name, next] = [at - 1, at, at + 1].map(|at| self.lexemes[at]);
            // As in `void CUPTIAPI callback()` and `static VKAPI_ATTR VkBool32 callback()`.
            let is_calling_convention = name.is_name
                && is_macro_like(name.text)
                && next.is_name
                && (before.text == "void" || self.names.find(name.text).kind == NameKind::Unknown);
            // As in `std::isspace<char>`, where only the function of that name is known.
            let takes_type = name.is_name
                && next.text == "<"
                && self.lexemes.get(at + 2).is_some_and(|first| is_type_word(first.text))
                && self.position.index == at + 3
                && !self.names.is_template_somewhere(name.text);
            is_calling_convention
                || takes_type
                || name.is_name
                    && !matches!(before.text, "." | "->" | "::")
                    && (matches!(next.text, "<" | "::" | "{")
                        || (next.text == "(" && is_macro_like(name.text))
                        || (before.text == "(" && next.text == "*"))
                    && self.names.find(name.text).kind == NameKind::Unknown
        };
        let latest = (start.index.max(1)..self.position.index).rev();
        match latest.take_while(|&at| self.lexemes[at].text != ";").find(is_unknown_template) {
            Some(at) => problems::unparsed_without_header(self.tokens[at].span, self.lexemes[at].text),
            None => error,
        }
    }
}
