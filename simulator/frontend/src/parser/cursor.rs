//! Moving through the tokens, backtracking, and saying what was expected.

use rustc_hash::FxHashSet;
use warpsim_lexer::{Diagnostic, DiagnosticKind, Span, Token, TokenKind};

use super::Parser;
use crate::intern::{self, Name};
use crate::syntax::Expansion;
use crate::{Result, problems};

/// A token, ready for matching. A literal's text is empty here, and read from its token.
#[derive(Clone, Copy)]
pub struct Lexeme {
    pub text: Name,
    pub kind: TokenKind,
    pub is_name: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    pub index: usize,
    /// The token's text, less any part of a `>>` that has gone to closing template arguments.
    text: Name,
}

impl Position {
    /// The last token, which marks the end, is never passed.
    pub fn at(lexemes: &[Lexeme], index: usize) -> Self {
        let index = index.min(lexemes.len() - 1);
        Self { index, text: lexemes[index].text }
    }
}

const KEYWORDS: &str = "alignas alignof asm auto bool break case catch char class const constexpr const_cast \
    continue decltype default delete do double dynamic_cast else enum explicit extern false float for friend goto \
    if inline int long mutable namespace new noexcept nullptr operator private protected public register \
    reinterpret_cast return short signed sizeof static static_assert static_cast struct switch template this \
    thread_local throw true try typedef typeid typename union unsigned using virtual void volatile while \
    wchar_t char16_t char32_t __int128 __host__ __device__ __global__ __shared__ __constant__ __managed__ \
    __forceinline__ __noinline__ __restrict__ __launch_bounds__ __align__ __grid_constant__ __attribute__ \
    __underlying_type __extension__ __maxnreg__ __cluster_dims__ __inline_hint__ __nv_pure__ \
    constinit";

fn usual_spelling(text: &str) -> &str {
    match text {
        "__restrict" => "__restrict__",
        "__inline__" | "__inline" => "inline",
        "__volatile__" => "volatile",
        "__asm__" | "__asm" => "asm",
        "__alignof__" | "__alignof" => "alignof",
        "typeof" | "__typeof__" | "__typeof" | "__decltype" => "decltype",
        "__signed__" => "signed",
        "__const__" | "__const" => "const",
        "__builtin_align__" => "__align__",
        "__thread" => "thread_local",
        "consteval" => "constexpr",
        _ => text,
    }
}

pub fn lexemes(tokens: &[Token]) -> Vec<Lexeme> {
    let keywords: FxHashSet<&str> = KEYWORDS.split_whitespace().collect();
    let lexeme = |token: &Token| {
        let is_word = matches!(token.kind, TokenKind::Identifier | TokenKind::Punctuator);
        let text = if is_word { intern::name(usual_spelling(&token.text)) } else { "" };
        let is_name = token.kind == TokenKind::Identifier && !keywords.contains(text);
        Lexeme { text, kind: token.kind, is_name }
    };
    tokens.iter().map(lexeme).collect()
}

impl<'t> Parser<'t> {
    pub(super) fn lexeme(&self, ahead: usize) -> Lexeme {
        self.lexemes[(self.position.index + ahead).min(self.lexemes.len() - 1)]
    }

    pub(super) fn token(&self) -> &'t Token {
        &self.tokens[self.position.index]
    }

    pub(super) fn peek(&self) -> Name {
        self.position.text
    }

    pub(super) fn ahead(&self, count: usize) -> Name {
        self.lexeme(count).text
    }

    fn behind(&self, count: usize) -> Name {
        self.position.index.checked_sub(count).map_or("", |index| self.lexemes[index].text)
    }

    pub(super) fn at(&self, text: &str) -> bool {
        // Nearly every answer is no, and the lengths give it without a call.
        self.peek().len() == text.len() && self.peek() == text
    }

    pub(super) fn at_name(&self) -> bool {
        self.lexeme(0).is_name
    }

    pub(super) fn at_end(&self) -> bool {
        self.lexeme(0).kind == TokenKind::End
    }

    pub(super) fn span(&self) -> Span {
        self.token().span
    }

    pub(super) fn previous_span(&self) -> Span {
        self.tokens[self.position.index.saturating_sub(1)].span
    }

    pub(super) fn since(&self, start: Span) -> Span {
        start.to(self.previous_span())
    }

    pub(super) fn advance(&mut self) -> Name {
        let text = self.peek();
        self.position = Position::at(&self.lexemes, self.position.index + 1);
        text
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        if found {
            self.advance();
        }
        found
    }

    /// Takes one `>`, even from the front of `>>`.
    pub(super) fn eat_closing_angle(&mut self) -> bool {
        let splits = matches!(self.peek(), ">>" | ">>>" | ">=" | ">>=");
        self.position.text = &self.position.text[usize::from(splits)..];
        splits || self.eat(">")
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            return Ok(());
        }
        Err(match text {
            ";" if self.at("asm")
                && self.ahead(3) == ")"
                && self.span().start <= self.previous_span().end + 1 =>
            {
                problems::gnu_extension(self.span(), "asm(\"name\")")
            }
            _ if self.behind(1) == "restrict" => problems::c_restrict(self.previous_span()),
            ";" => problems::missing_semicolon(
                self.blamed_span(),
                &self.tokens[self.position.index.saturating_sub(1)].text,
                self.found(),
            ),
            ">>>" => problems::unclosed_launch(self.span()),
            _ => problems::expected_token(self.blamed_span(), text, self.found()),
        })
    }

    pub(super) fn name(&mut self) -> Result<Name> {
        if self.at_name() {
            Ok(self.advance())
        } else {
            Err(problems::expected_name(self.blamed_span(), self.found()))
        }
    }

    pub(super) fn optional_name(&mut self) -> Name {
        if self.at_name() { self.advance() } else { "" }
    }

    pub(super) fn found(&self) -> String {
        if self.at_end() { "EOF".into() } else { format!("`{}`", self.token().text) }
    }

    pub(super) fn blamed_span(&self) -> Span {
        if self.at_end() { self.previous_span() } else { self.span() }
    }

    pub(super) fn expected_expression(&self) -> Box<Diagnostic> {
        if [self.behind(2), self.behind(1), self.peek()] == [">>", "(", ")"] {
            return problems::launch_brackets(self.span(), "kernel");
        }
        problems::expected_expression(self.blamed_span(), self.found())
    }

    /// Eats a closing brace, and fails if the file ends first.
    pub(super) fn closes_brace(&mut self, opened: Span) -> Result<bool> {
        if self.at_end() {
            return Err(problems::unclosed_brace(self.previous_span(), self.brace_owner(opened)));
        }
        Ok(self.eat("}"))
    }

    /// The words before a brace, to help find it.
    fn brace_owner(&self, opened: Span) -> String {
        let before = self.tokens.iter().rposition(|token| token.span == opened).unwrap_or(0);
        let start = self.tokens[..before].iter().rposition(|token| matches!(&*token.text, ";" | "{" | "}"));
        let words = &self.tokens[start.map_or(0, |at| at + 1)..before];
        words.iter().take(4).map(|token| &*token.text).collect::<Vec<_>>().join(" ")
    }

    /// Runs a rule, and goes back to where it began if it does not match.
    pub(super) fn attempt<T>(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let position = self.position;
        let depth = self.depth;
        let greater_closes = self.greater_closes;
        let scope = self.names.current();
        let expanded = self.expanded.len();
        match rule(self) {
            Ok(Some(value)) => return Ok(Some(value)),
            Err(error) if error.kind != DiagnosticKind::Error => return Err(error),
            _ => {}
        }
        let wasted = 1 + self.position.index - position.index;
        self.retries_left =
            self.retries_left.checked_sub(wasted).ok_or_else(|| problems::too_deep(self.span()))?;
        (self.position, self.depth, self.greater_closes) = (position, depth, greater_closes);
        self.names.switch_to(scope);
        self.expanded.truncate(expanded);
        Ok(None)
    }

    /// Answers a question about what comes next, without moving.
    pub(super) fn look_ahead(&mut self, question: impl FnOnce(&mut Self) -> Result<bool>) -> Result<bool> {
        let mut answer = false;
        self.attempt(|parser| {
            answer = question(parser)?;
            Ok(None::<()>)
        })?;
        Ok(answer)
    }

    /// Runs a rule on tokens that stand apart from the file's, with the names known here.
    pub(super) fn aside<T>(
        &mut self,
        tokens: &'t [Token],
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let own_lexemes = std::mem::replace(&mut self.lexemes, lexemes(tokens));
        let own_tokens = std::mem::replace(&mut self.tokens, tokens);
        let position = std::mem::replace(&mut self.position, Position::at(&self.lexemes, 0));
        let expanded = std::mem::take(&mut self.expanded);
        let result = rule(self);
        (self.lexemes, self.tokens, self.position) = (own_lexemes, own_tokens, position);
        self.expanded = expanded;
        result
    }

    /// Counts one more level of the tree, until the enclosing [`Self::nested`] ends.
    pub(super) fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > self.nesting_limit {
            return Err(problems::nested_too_deeply(self.span(), self.nesting_limit));
        }
        self.stack.check(self.span())
    }

    pub(super) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.depth;
        self.deepen()?;
        let value = rule(self)?;
        self.depth = depth;
        Ok(value)
    }

    pub(super) fn with_angles<T>(
        &mut self,
        closes: bool,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.greater_closes, closes);
        let value = rule(self)?;
        self.greater_closes = outer;
        Ok(value)
    }

    pub(super) fn enclosed<T>(
        &mut self,
        open: &str,
        close: &str,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.expect(open)?;
        let value = self.with_angles(false, rule)?;
        self.expect(close)?;
        Ok(value)
    }

    /// `item (',' item)*`
    pub(super) fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Skips a bracketed group whose contents do not matter.
    pub(super) fn skip_group(&mut self, open: &str, close: &str) -> Result<()> {
        self.expect(open)?;
        let mut depth = 1usize;
        while depth > 0 {
            if self.at_end() {
                return self.expect(close);
            }
            let text = self.advance();
            depth = depth + usize::from(text == open) - usize::from(text == close);
        }
        Ok(())
    }

    /// Takes the `...` that makes a pattern of everything from `start`.
    pub(super) fn expansion_since(&mut self, start: Position) -> Option<Expansion> {
        self.eat("...").then(|| self.names_since(start))
    }

    /// The distinct identifiers of the pattern from `start` to here, apart from those that an expansion inside it
    /// has taken: `f(a, b...)...` repeats for each `a` only.
    pub(super) fn names_since(&mut self, start: Position) -> Vec<Name> {
        let pattern = start.index..self.position.index;
        // What ends here or later was read before the parser went back.
        let kept = self.expanded.partition_point(|inner| inner.end < pattern.end);
        self.expanded.truncate(kept);
        let inside = &self.expanded[self.expanded.partition_point(|inner| inner.end <= pattern.start)..];
        let is_taken = |at: usize| inside.iter().any(|inner| inner.contains(&at));
        let is_member = |at: usize| at > 0 && matches!(self.lexemes[at - 1].text, "." | "->");
        let mut seen = FxHashSet::default();
        let names = pattern
            .clone()
            .filter(|&at| self.lexemes[at].is_name && !is_member(at) && !is_taken(at))
            .map(|at| self.lexemes[at].text)
            .filter(|name| seen.insert(*name))
            .collect();
        self.expanded.push(pattern);
        names
    }
}
