//! The C++17 preprocessor.
//!
//! `files` reads lexemes and obeys the `directives` between them, `expand` replaces macros, and this
//! module turns what is left into the parser's tokens.
//!
//! The reader's macros never expand inside a bundled header, so `#define N 1024` cannot break one.

mod absent_headers;
mod condition;
mod define;
mod directives;
mod expand;
mod files;
mod lexeme;
mod packing;
mod substitute;

use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashSet;

use crate::scan::Piece;
use crate::{Diagnostic, SourceMap, Span, Token, TokenKind, UnrollPragma, lookalike, problem};
use lexeme::{Lexeme, Symbol, Symbols};

/// Finds the reader's own headers.
pub trait Includes {
    /// The header's resolved name, the same for every way of reaching it, and its bytes.
    fn find(&self, name: &str, including_file: &str, quoted: bool) -> Option<(String, Vec<u8>)>;
}

pub struct NoIncludes;

impl Includes for NoIncludes {
    fn find(&self, _: &str, _: &str, _: bool) -> Option<(String, Vec<u8>)> {
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The main file and the reader's headers together.
    pub source_bytes: usize,
    pub include_depth: usize,
    /// Macros within macros, and parentheses in an `#if`.
    pub macro_depth: usize,
    /// Tokens read from the reader's files or made by macros.
    pub tokens: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { source_bytes: 4 << 20, include_depth: 200, macro_depth: 256, tokens: 4_000_000 }
    }
}

pub struct Input<'a> {
    pub name: &'a str,
    pub source: &'a [u8],
    /// As `-D` gives them. A name may have parameters: `("TWICE(x)", "2 * x")`.
    pub defines: &'a [(String, String)],
    pub includes: &'a dyn Includes,
    pub bundled: fn(&str) -> Option<&'static str>,
    /// The bundled header that comes before the program, or `""` for none.
    pub prelude: &'a str,
    pub limits: &'a Limits,
    /// Another thread sets this to stop the work.
    pub cancelled: &'a AtomicBool,
}

/// One of warpsim's own headers, where the reader's code includes it.
pub struct BundledInclude {
    pub name: String,
    pub span: Span,
}

pub struct Preprocessed {
    /// Ends with [`TokenKind::End`]. Only worth parsing if every diagnostic is a warning.
    pub tokens: Vec<Token>,
    pub diagnostics: Vec<Diagnostic>,
    /// In the order of their places.
    pub unroll_pragmas: Vec<UnrollPragma>,
    /// The id of the file that was given as the input.
    pub main_file: u32,
    /// The headers of real libraries that were included, and that warpsim lacks.
    pub absent_headers: Vec<String>,
    pub bundled_includes: Vec<BundledInclude>,
    /// Some file uses `__CUDA_ARCH__`, so host and device code need a pass each.
    pub mentions_cuda_arch: bool,
    /// The uses of macros with arguments in the reader's files, each before those inside it.
    macro_uses: Vec<Span>,
}

impl Preprocessed {
    /// nvcc reads a macro's use as one line, and so reports an error in its arguments where the use starts.
    pub fn widened_to_macro_use(&self, span: Span, sources: &SourceMap) -> Span {
        let contains = |used: &&Span| used.file == span.file && (used.start..used.end).contains(&span.start);
        match self.macro_uses.iter().find(contains) {
            Some(&used) if sources.line(used) != sources.line(span) => Span { start: used.start, ..span },
            _ => span,
        }
    }
}

/// A second call with the same `sources` gives each file the id that it had in the first.
pub fn preprocess(input: &Input, sources: &mut SourceMap) -> Preprocessed {
    let mut preprocessor = Preprocessor {
        input,
        sources,
        symbols: Symbols::new(),
        macros: define::Macros::default(),
        files: files::Files::default(),
        contexts: Vec::new(),
        packing: packing::Packing::default(),
        tokens_spent: 0,
        counter: 0,
        owes_space: false,
        diagnostics: Vec::new(),
        reported: FxHashSet::default(),
        mentions_cuda_arch: false,
        macro_uses: Vec::new(),
        unroll_operand: None,
        absent_headers: Vec::new(),
        bundled_includes: Vec::new(),
        unroll_pragmas: Vec::new(),
    };
    let mut tokens = Vec::new();
    if let Err(fatal) = preprocessor.run(&mut tokens) {
        preprocessor.diagnostics.push(*fatal);
        tokens.clear();
    }
    let main_file = preprocessor.files.main;
    let end = preprocessor.sources.files()[main_file as usize].text.trim_end().len() as u32;
    tokens.push(Token {
        kind: TokenKind::End,
        text: "".into(),
        span: Span { file: main_file, start: end, end },
        packing: None,
    });
    let Preprocessor {
        diagnostics,
        unroll_pragmas,
        absent_headers,
        bundled_includes,
        mentions_cuda_arch,
        macro_uses,
        ..
    } = preprocessor;
    Preprocessed {
        tokens,
        diagnostics,
        unroll_pragmas,
        main_file,
        absent_headers,
        bundled_includes,
        mentions_cuda_arch,
        macro_uses,
    }
}

/// An error here ends preprocessing.
type Fallible<T> = Result<T, Box<Diagnostic>>;

const MOST_DIAGNOSTICS: usize = 20;
/// [`Limits::tokens`] bounds all the work done, so other work is priced in tokens.
const FILE_SEARCH_COST: usize = 100;
const CHEAP_STEPS_PER_TOKEN: usize = 64;

struct Preprocessor<'a> {
    input: &'a Input<'a>,
    sources: &'a mut SourceMap,
    symbols: Symbols,
    macros: define::Macros,
    files: files::Files,
    contexts: Vec<expand::Context>,
    packing: packing::Packing,
    tokens_spent: usize,
    counter: u32,
    /// A space stood before something that expanded to nothing. `#` shows it, so the next lexeme takes it.
    owes_space: bool,
    diagnostics: Vec<Diagnostic>,
    reported: FxHashSet<(&'static str, u32, u32)>,
    macro_uses: Vec<Span>,
    mentions_cuda_arch: bool,
    /// The operand of a `#pragma unroll` that waits for the next token.
    unroll_operand: Option<Vec<Token>>,
    unroll_pragmas: Vec<UnrollPragma>,
    absent_headers: Vec<String>,
    bundled_includes: Vec<BundledInclude>,
}

impl Preprocessor<'_> {
    fn run(&mut self, tokens: &mut Vec<Token>) -> Fallible<()> {
        self.open_main()?;
        self.predefine()?;
        self.open_prelude()?;
        while let Some(lexeme) = self.next_expanded()? {
            if lexeme.symbol == Symbol::PRAGMA_OPERATOR {
                self.pragma_operator(lexeme)?;
            } else if let Some(kind) = self.token_kind(lexeme) {
                if let Some(operand) = self.unroll_operand.take() {
                    self.unroll_pragmas.push(UnrollPragma { before: tokens.len(), operand });
                }
                let packing = self.packing.current.filter(|_| !self.sources.is_bundled(lexeme.span));
                push(
                    tokens,
                    Token { kind, text: self.symbols.shared(lexeme.symbol), span: lexeme.span, packing },
                );
            }
        }
        Ok(())
    }

    /// `operand` is what follows `#pragma unroll`.
    fn note_unroll(&mut self, span: Span, operand: &[Lexeme]) -> Fallible<()> {
        let mut tokens = Vec::new();
        for lexeme in self.expand_all(operand, span)? {
            if let Some(kind) = self.token_kind(lexeme) {
                tokens.push(Token { kind, text: self.symbols.shared(lexeme.symbol), span, packing: None });
            }
        }
        tokens.push(Token { kind: TokenKind::End, text: "".into(), span, packing: None });
        self.unroll_operand = Some(tokens);
        Ok(())
    }

    fn token_kind(&mut self, lexeme: Lexeme) -> Option<TokenKind> {
        let explain = match lexeme.piece {
            Piece::Identifier => return Some(TokenKind::Identifier),
            Piece::Number => return Some(TokenKind::Number),
            Piece::Character => return Some(TokenKind::Character),
            Piece::String => return Some(TokenKind::String),
            Piece::Punctuator => return Some(TokenKind::Punctuator),
            Piece::UnclosedLiteral => lookalike::unclosed,
            _ => lookalike::stray,
        };
        self.report(*explain(lexeme.span, self.symbols.text(lexeme.symbol)));
        None
    }

    /// A character that is no token explains a bad directive better than its grammar does.
    fn refuse_strays(&self, lexemes: &[Lexeme]) -> Fallible<()> {
        match lexemes.iter().find(|lexeme| lexeme.piece == Piece::Stray) {
            Some(stray) => Err(lookalike::stray(stray.span, self.symbols.text(stray.symbol))),
            None => Ok(()),
        }
    }

    /// Notes a problem and carries on. Each is said once a line.
    fn report(&mut self, diagnostic: Diagnostic) {
        let is_warning = |noted: &Diagnostic| noted.kind.is_warning();
        let alike = self.diagnostics.iter().filter(|noted| is_warning(noted) == is_warning(&diagnostic));
        let place = (diagnostic.code, diagnostic.span.file, self.sources.line(diagnostic.span));
        if alike.count() < MOST_DIAGNOSTICS && self.reported.insert(place) {
            self.diagnostics.push(diagnostic);
        }
    }

    fn spend(&mut self, tokens: usize, span: Span) -> Fallible<()> {
        if self.input.cancelled.load(Ordering::Relaxed) {
            return Err(problem::cancelled(span));
        }
        // The limit is the program's, and must not shrink as the prelude grows.
        if !self.is_in_prelude() {
            self.tokens_spent = self.tokens_spent.saturating_add(tokens);
        }
        let limit = self.input.limits.tokens;
        if self.tokens_spent > limit && !self.sources.is_bundled(span) {
            return Err(problem::too_many_tokens(span, limit));
        }
        Ok(())
    }
}

/// Visual Studio formats a launch as `kernel << <1, 1 >> > ()`, and nvcc accepts that.
fn push(tokens: &mut Vec<Token>, token: Token) {
    if let [.., before, last] = &mut tokens[..]
        && matches!((&*token.text, &*last.text), ("<", "<<") | (">", ">>"))
        && &*before.text != "operator"
    {
        last.text = token.text.repeat(3).into();
        last.span = last.span.to(token.span);
    } else {
        tokens.push(token);
    }
}
