//! Fills a macro's body with one use's arguments: `#`, `##` and `__VA_OPT__`.

use super::define::Macro;
use super::expand::Spaced;
use super::lexeme::{Lexeme, Symbol};
use super::{Fallible, Preprocessor};
use crate::scan::Piece;
use crate::{Span, problem};

pub struct Call<'m> {
    pub span: Span,
    definition: &'m Macro,
    arguments: Vec<Vec<Lexeme>>,
    expanded: Vec<Option<Spaced>>,
}

impl<'m> Call<'m> {
    pub fn new(definition: &'m Macro, span: Span, arguments: Vec<Vec<Lexeme>>) -> Self {
        Call { span, definition, expanded: vec![None; arguments.len()], arguments }
    }

    fn is_variadic(&self, symbol: Symbol) -> bool {
        self.definition.variadic && self.definition.parameter(symbol) == Some(self.arguments.len() - 1)
    }
}

pub fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
}

/// The space before an argument is no part of it.
fn unspaced(argument: &[Lexeme]) -> Vec<Lexeme> {
    let mut lexemes = argument.to_vec();
    if let Some(first) = lexemes.first_mut() {
        first.after_space = false;
    }
    lexemes
}

impl Preprocessor<'_> {
    pub(super) fn substitute(&mut self, call: &mut Call, mut body: &[Lexeme]) -> Fallible<Spaced> {
        let mut output: Vec<Lexeme> = Vec::with_capacity(body.len());
        let (mut pasting, mut left_is_empty, mut owes_space) = (false, true, false);
        while let [first, rest @ ..] = body {
            if first.symbol == Symbol::PASTE {
                (pasting, body) = (true, rest);
                continue;
            }
            let start = output.len();
            body = self.operand(call, body, pasting, &mut output)?;
            let is_empty = output.len() == start;
            self.spend(output.len() - start + 1, call.span)?;
            owes_space |= first.after_space && !pasting;
            if let Some(lexeme) = output.get_mut(start) {
                lexeme.after_space |= std::mem::take(&mut owes_space);
            }
            owes_space |= std::mem::take(&mut self.owes_space);
            if pasting && !left_is_empty {
                if output[start - 1].symbol == Symbol::COMMA && call.is_variadic(first.symbol) {
                    // GNU's `, ##__VA_ARGS__` drops the comma when there are no such arguments.
                    output.truncate(output.len() - usize::from(is_empty));
                    left_is_empty = is_empty;
                } else if !is_empty {
                    let right = output.remove(start);
                    output[start - 1] = self.paste(output[start - 1], right, call.span)?;
                }
            } else {
                left_is_empty = is_empty;
            }
            pasting = false;
        }
        Ok(Spaced { lexemes: output, ends_in_space: owes_space })
    }

    /// Appends what the start of `body` stands for, and gives the rest of it. A space at its end is left owed.
    fn operand<'b>(
        &mut self,
        call: &mut Call,
        body: &'b [Lexeme],
        verbatim: bool,
        output: &mut Vec<Lexeme>,
    ) -> Fallible<&'b [Lexeme]> {
        let [first, rest @ ..] = body else { return Ok(body) };
        let here = Lexeme { span: call.span, after_space: false, ..*first };
        if first.symbol == Symbol::HASH && call.definition.parameters.is_some() {
            let mut operand = Vec::new();
            let rest = self.operand(call, rest, true, &mut operand)?;
            output.push(self.stringify(&operand, here)?);
            return Ok(rest);
        }
        if first.symbol == Symbol::VA_OPT && call.definition.variadic {
            let (optional, rest) = split_optional(rest).ok_or_else(|| problem::bad_va_opt(first.span))?;
            if !self.expanded_argument(call, call.arguments.len() - 1)?.lexemes.is_empty() {
                let present = self.substitute(call, optional)?;
                output.extend(present.lexemes);
                self.owes_space = present.ends_in_space;
            }
            return Ok(rest);
        }
        match call.definition.parameter(first.symbol) {
            Some(index) if verbatim => output.extend_from_slice(&call.arguments[index]),
            Some(index) if rest.first().is_some_and(|next| next.symbol == Symbol::PASTE) => {
                output.extend(unspaced(&call.arguments[index]))
            }
            Some(index) => {
                let argument = self.expanded_argument(call, index)?;
                output.extend_from_slice(&argument.lexemes);
                self.owes_space = argument.ends_in_space;
            }
            None => output.push(here),
        }
        Ok(rest)
    }

    fn expanded_argument<'c>(&mut self, call: &'c mut Call, index: usize) -> Fallible<&'c Spaced> {
        Ok(match &mut call.expanded[index] {
            Some(expanded) => expanded,
            empty => {
                let lexemes = self.expand_all(&unspaced(&call.arguments[index]), call.span)?;
                empty.insert(Spaced { lexemes, ends_in_space: std::mem::take(&mut self.owes_space) })
            }
        })
    }

    fn stringify(&mut self, lexemes: &[Lexeme], place: Lexeme) -> Fallible<Lexeme> {
        let length = lexemes.iter().map(|lexeme| self.symbols.text(lexeme.symbol).len());
        self.spend(length.fold(0, usize::saturating_add), place.span)?;
        let text = format!("\"{}\"", escape(&self.symbols.join(lexemes)));
        Ok(self.make(Piece::String, &text, place))
    }

    fn paste(&mut self, left: Lexeme, right: Lexeme, span: Span) -> Fallible<Lexeme> {
        let text = [left.symbol, right.symbol].map(|symbol| self.symbols.text(symbol)).concat();
        self.spend(text.len(), span)?;
        match self.symbols.lex(&text, left.bundled && right.bundled, |_, _| span).as_deref() {
            Ok(&[joined]) => Ok(Lexeme { after_space: left.after_space, starts_line: false, ..joined }),
            _ => {
                Err(problem::bad_paste(span, self.symbols.text(left.symbol), self.symbols.text(right.symbol)))
            }
        }
    }
}

/// What is inside the parentheses after `__VA_OPT__`, and what follows them.
fn split_optional(body: &[Lexeme]) -> Option<(&[Lexeme], &[Lexeme])> {
    let mut depth = 0;
    for (index, lexeme) in body.iter().enumerate() {
        match lexeme.symbol {
            Symbol::OPEN => depth += 1,
            _ if depth == 0 => return None,
            Symbol::VA_OPT => return None,
            Symbol::CLOSE if depth == 1 => return Some((&body[1..index], &body[index + 1..])),
            Symbol::CLOSE => depth -= 1,
            _ => {}
        }
    }
    None
}
