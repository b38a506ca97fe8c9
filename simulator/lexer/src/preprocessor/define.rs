//! Macro definitions.

use std::rc::Rc;

use super::lexeme::{Lexeme, Symbol};
use super::{CHEAP_STEPS_PER_TOKEN, Fallible, Preprocessor};
use crate::scan::Piece;
use crate::{Span, problem};

pub struct Macro {
    /// `None` for an object-like macro.
    pub parameters: Option<Vec<Symbol>>,
    /// The last parameter takes all the remaining arguments.
    pub variadic: bool,
    pub body: Vec<Lexeme>,
    bundled: bool,
}

impl Macro {
    pub fn parameter(&self, symbol: Symbol) -> Option<usize> {
        self.parameters.as_ref()?.iter().position(|&parameter| parameter == symbol)
    }

    fn is_same(&self, other: &Macro) -> bool {
        let symbols =
            |definition: &Macro| definition.body.iter().map(|lexeme| lexeme.symbol).collect::<Vec<_>>();
        self.parameters == other.parameters && symbols(self) == symbols(other)
    }
}

#[derive(Clone, Default)]
struct Entry {
    for_reader: Option<Rc<Macro>>,
    for_bundled: Option<Rc<Macro>>,
    saved: Vec<Option<Rc<Macro>>>,
    expanding: bool,
}

/// Indexed by symbol.
#[derive(Default)]
pub struct Macros(Vec<Entry>);

impl Macros {
    pub fn get(&self, name: Lexeme) -> Option<&Rc<Macro>> {
        let entry = self.0.get(name.symbol.index())?;
        if name.bundled { entry.for_bundled.as_ref() } else { entry.for_reader.as_ref() }
    }

    pub fn is_defined(&self, name: Symbol) -> bool {
        matches!(name, Symbol::FILE | Symbol::LINE | Symbol::COUNTER | Symbol::HAS_INCLUDE)
            || self.0.get(name.index()).is_some_and(|entry| entry.for_reader.is_some())
    }

    pub fn is_expanding(&self, name: Symbol) -> bool {
        self.0.get(name.index()).is_some_and(|entry| entry.expanding)
    }

    pub fn set_expanding(&mut self, name: Symbol, expanding: bool) {
        self.entry(name).expanding = expanding;
    }

    pub fn remove(&mut self, name: Lexeme) {
        self.replace(name, None);
    }

    pub fn save(&mut self, name: Symbol) {
        let entry = self.entry(name);
        entry.saved.push(entry.for_reader.clone());
    }

    pub fn restore(&mut self, name: Symbol) {
        let entry = self.entry(name);
        if let Some(saved) = entry.saved.pop() {
            entry.for_reader = saved;
        }
    }

    fn replace(&mut self, name: Lexeme, definition: Option<Rc<Macro>>) -> Option<Rc<Macro>> {
        let entry = self.entry(name.symbol);
        if name.bundled {
            entry.for_bundled = definition.clone();
        }
        std::mem::replace(&mut entry.for_reader, definition)
    }

    fn entry(&mut self, name: Symbol) -> &mut Entry {
        if self.0.len() <= name.index() {
            self.0.resize(name.index() + 1, Entry::default());
        }
        &mut self.0[name.index()]
    }
}

impl Preprocessor<'_> {
    /// nvcc's own macros, then the command line's. Reserved names reach the bundled headers too.
    pub(super) fn predefine(&mut self) -> Fallible<()> {
        let own = include_str!("predefined.txt").lines().map(str::to_owned);
        for line in own.chain(self.input.defines.iter().map(|(name, value)| format!("{name} {value}"))) {
            let mut lexemes = self.symbols.lex(&line, false, |_, _| Span::default())?;
            if let Some((name, body)) = lexemes.split_first_mut() {
                name.bundled = line.starts_with("__");
                self.mentions_cuda_arch |= body.iter().any(|lexeme| lexeme.symbol == Symbol::CUDA_ARCH);
            }
            self.define(Span::default(), &lexemes)?;
        }
        Ok(())
    }

    pub(super) fn define(&mut self, span: Span, line: &[Lexeme]) -> Fallible<()> {
        let name = self.macro_name(span, line)?;
        let mut definition =
            Macro { parameters: None, variadic: false, body: Vec::new(), bundled: name.bundled };
        let body = match &line[1..] {
            [open, rest @ ..] if open.symbol == Symbol::OPEN && !open.after_space => {
                let close = rest.iter().position(|lexeme| lexeme.symbol == Symbol::CLOSE);
                let list = &rest[..close.unwrap_or(rest.len())];
                self.refuse_strays(list)?;
                // Each lexeme is looked for among the parameters.
                self.spend(list.len().saturating_mul(line.len()) / CHEAP_STEPS_PER_TOKEN, span)?;
                let Some((parameters, variadic)) = close.and_then(|_| parameters(list)) else {
                    return Err(problem::bad_parameters(span, self.symbols.text(name.symbol)));
                };
                (definition.parameters, definition.variadic) = (Some(parameters), variadic);
                &rest[list.len() + 1..]
            }
            body => body,
        };
        definition.body = body.to_vec();
        if let Some(first) = definition.body.first_mut() {
            first.after_space = false;
        }
        check_body(&definition)?;
        let definition = Rc::new(definition);
        let earlier = self.macros.replace(name, Some(definition.clone()));
        if earlier.is_some_and(|earlier| !earlier.bundled && !name.bundled && !earlier.is_same(&definition)) {
            self.report(*problem::macro_redefined(name.span, self.symbols.text(name.symbol)));
        }
        Ok(())
    }
}

/// The names between a definition's parentheses, and whether they end in `...`.
fn parameters(list: &[Lexeme]) -> Option<(Vec<Symbol>, bool)> {
    let (mut names, mut variadic) = (Vec::new(), false);
    for parameter in list.split(|lexeme| lexeme.symbol == Symbol::COMMA).filter(|_| !list.is_empty()) {
        let name = match parameter {
            [dots] if dots.symbol == Symbol::ELLIPSIS => Symbol::VA_ARGS,
            [name] if name.piece == Piece::Identifier => name.symbol,
            [name, dots] if name.piece == Piece::Identifier && dots.symbol == Symbol::ELLIPSIS => name.symbol,
            _ => return None,
        };
        if variadic || names.contains(&name) {
            return None;
        }
        variadic = parameter.last()?.symbol == Symbol::ELLIPSIS;
        names.push(name);
    }
    Some((names, variadic))
}

fn check_body(definition: &Macro) -> Fallible<()> {
    let body = &definition.body;
    if let Some(edge) = body.first().into_iter().chain(body.last()).find(|edge| edge.symbol == Symbol::PASTE)
    {
        return Err(problem::paste_at_edge(edge.span));
    }
    let is_operand =
        |next: &Lexeme| definition.parameter(next.symbol).is_some() || next.symbol == Symbol::VA_OPT;
    for (index, lexeme) in body.iter().enumerate().filter(|_| definition.parameters.is_some()) {
        if lexeme.symbol == Symbol::HASH && !body.get(index + 1).is_some_and(is_operand) {
            return Err(problem::hash_without_parameter(lexeme.span));
        }
    }
    Ok(())
}
