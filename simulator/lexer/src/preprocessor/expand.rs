//! Replaces macros by their bodies, and rescans the result.

use super::define::Macro;
use super::lexeme::{Lexeme, Symbol};
use super::substitute::{Call, escape};
use super::{Fallible, Preprocessor};
use crate::scan::Piece;
use crate::{Span, problem};

/// Lexemes to be read before the file goes on.
pub struct Context {
    lexemes: std::vec::IntoIter<Lexeme>,
    origin: Origin,
    ends_in_space: bool,
}

/// Lexemes, and whether a space follows the last.
#[derive(Clone, Default)]
pub struct Spaced {
    pub lexemes: Vec<Lexeme>,
    pub ends_in_space: bool,
}

enum Origin {
    Macro(Symbol),
    PutBack,
    /// An argument or a directive's operand: reading stops at its end.
    Isolated,
}

impl Preprocessor<'_> {
    pub(super) fn next_expanded(&mut self) -> Fallible<Option<Lexeme>> {
        while let Some(name) = self.next_unexpanded()? {
            if name.piece != Piece::Identifier || name.painted {
                return Ok(Some(name));
            }
            let Some(definition) = self.macros.get(name).cloned() else {
                return Ok(Some(self.dynamic_macro(name)));
            };
            let Some(mut call) = self.call(name, &definition)? else { return Ok(Some(name)) };
            let replacement = self.substitute(&mut call, &definition.body)?;
            self.owes_space = name.after_space;
            self.push_context(replacement, Origin::Macro(name.symbol), call.span)?;
            self.macros.set_expanding(name.symbol, true);
        }
        Ok(None)
    }

    pub(super) fn next_unexpanded(&mut self) -> Fallible<Option<Lexeme>> {
        let mut next = self.next_in_contexts()?;
        if let Some(lexeme) = &mut next {
            lexeme.after_space |= std::mem::take(&mut self.owes_space);
        }
        Ok(next)
    }

    fn next_in_contexts(&mut self) -> Fallible<Option<Lexeme>> {
        while let Some(context) = self.contexts.last_mut() {
            if let Some(mut lexeme) = context.lexemes.next() {
                lexeme.painted |= self.macros.is_expanding(lexeme.symbol);
                return Ok(Some(lexeme));
            }
            self.owes_space |= context.ends_in_space;
            match context.origin {
                Origin::Isolated => return Ok(None),
                Origin::Macro(name) => self.macros.set_expanding(name, false),
                Origin::PutBack => {}
            }
            self.contexts.pop();
        }
        self.next_in_files()
    }

    pub(super) fn expand_all(&mut self, lexemes: &[Lexeme], span: Span) -> Fallible<Vec<Lexeme>> {
        self.expand_each(lexemes, span, |_, lexeme| Ok(lexeme))
    }

    /// Expands `lexemes` on their own, passing each result through `finish`.
    pub(super) fn expand_each(
        &mut self,
        lexemes: &[Lexeme],
        span: Span,
        finish: fn(&mut Self, Lexeme) -> Fallible<Lexeme>,
    ) -> Fallible<Vec<Lexeme>> {
        self.spend(lexemes.len(), span)?;
        self.push_context(
            Spaced { lexemes: lexemes.to_vec(), ends_in_space: false },
            Origin::Isolated,
            span,
        )?;
        let mut expanded = Vec::with_capacity(lexemes.len());
        while let Some(lexeme) = self.next_expanded()? {
            expanded.push(finish(self, lexeme)?);
        }
        self.contexts.pop();
        Ok(expanded)
    }

    /// The operand of `_Pragma` or `__has_include`.
    pub(super) fn parenthesised(
        &mut self,
        keyword: Lexeme,
        next: fn(&mut Self) -> Fallible<Option<Lexeme>>,
    ) -> Fallible<Vec<Lexeme>> {
        let mut operand = Vec::new();
        if next(self)?.is_some_and(|open| open.symbol == Symbol::OPEN) {
            while let Some(lexeme) = next(self)? {
                if lexeme.symbol == Symbol::CLOSE {
                    return Ok(operand);
                }
                operand.push(lexeme);
            }
        }
        Err(problem::unclosed_arguments(keyword.span, self.symbols.text(keyword.symbol)))
    }

    /// A lexeme that the preprocessor makes, in the place of `like`.
    pub(super) fn make(&mut self, piece: Piece, text: &str, like: Lexeme) -> Lexeme {
        Lexeme { piece, symbol: self.symbols.intern(text), painted: false, ..like }
    }

    fn push_context(&mut self, spaced: Spaced, origin: Origin, span: Span) -> Fallible<()> {
        let limit = self.input.limits.macro_depth;
        if self.contexts.len() >= limit && !self.sources.is_bundled(span) {
            return Err(problem::macros_too_deep(span, limit));
        }
        self.contexts.push(Context {
            lexemes: spaced.lexemes.into_iter(),
            origin,
            ends_in_space: spaced.ends_in_space,
        });
        Ok(())
    }

    fn dynamic_macro(&mut self, name: Lexeme) -> Lexeme {
        let open = self.files.open.last().filter(|file| file.id == name.span.file);
        match name.symbol {
            Symbol::LINE => {
                let line = i64::from(self.sources.line(name.span)) + open.map_or(0, |file| file.line_shift);
                self.make(Piece::Number, &line.max(0).to_string(), name)
            }
            Symbol::FILE => {
                if let Some(symbol) = open.and_then(|file| file.presumed_name) {
                    return Lexeme { piece: Piece::String, symbol, ..name };
                }
                let path = escape(&self.sources.files()[name.span.file as usize].name);
                self.make(Piece::String, &format!("\"{path}\""), name)
            }
            Symbol::COUNTER => {
                self.counter += 1;
                self.make(Piece::Number, &(self.counter - 1).to_string(), name)
            }
            _ => name,
        }
    }

    /// Reads a use's arguments. A function-like macro's name with none after it is no use.
    fn call<'m>(&mut self, name: Lexeme, definition: &'m Macro) -> Fallible<Option<Call<'m>>> {
        let Some(parameters) = &definition.parameters else {
            return Ok(Some(Call::new(definition, name.span, Vec::new())));
        };
        match self.next_unexpanded()? {
            Some(open) if open.symbol == Symbol::OPEN => {}
            Some(other) => {
                let unused = Spaced { lexemes: vec![other], ends_in_space: false };
                return self.push_context(unused, Origin::PutBack, name.span).map(|()| None);
            }
            None => return Ok(None),
        }
        let most = if definition.variadic { parameters.len() } else { usize::MAX };
        let (mut arguments, span) = self.arguments(name, most)?;
        if parameters.is_empty() && matches!(&arguments[..], [only] if only.is_empty()) {
            arguments.clear();
        } else if definition.variadic && arguments.len() + 1 == parameters.len() {
            arguments.push(Vec::new());
        }
        if arguments.len() != parameters.len() {
            let name = self.symbols.text(name.symbol);
            return Err(problem::macro_argument_count(span, name, parameters.len(), arguments.len()));
        }
        if !name.bundled {
            self.macro_uses.push(span);
        }
        Ok(Some(Call::new(definition, span, arguments)))
    }

    fn arguments(&mut self, name: Lexeme, most: usize) -> Fallible<(Vec<Vec<Lexeme>>, Span)> {
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0_usize);
        while let Some(lexeme) = self.next_unexpanded()? {
            match lexeme.symbol {
                Symbol::CLOSE if depth == 0 => {
                    arguments.push(current);
                    return Ok((arguments, name.span.to(lexeme.span)));
                }
                Symbol::COMMA if depth == 0 && arguments.len() + 1 < most => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                Symbol::OPEN => depth += 1,
                Symbol::CLOSE => depth -= 1,
                // A full-width parenthesis or a curly quote is the likelier cause of what follows.
                _ if matches!(lexeme.piece, Piece::Stray | Piece::UnclosedLiteral)
                    && !self.symbols.text(lexeme.symbol).is_ascii() =>
                {
                    self.token_kind(lexeme);
                }
                _ => {}
            }
            current.push(lexeme);
        }
        Err(problem::unclosed_arguments(name.span, self.symbols.text(name.symbol)))
    }
}
