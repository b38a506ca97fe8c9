//! Expressions with no operator: literals, names, casts in function form and parentheses.

use warpsim_lexer::{Span, TokenKind};

use super::expressions::{is_assignment, precedence};
use super::paths::Expect;
use super::specifiers::is_type_word;
use super::{Parser, literals};
use crate::syntax::{
    BuiltIn, Cast, Expansion, Expr, ExprKind, Fold, LITERAL_OPERATOR, Path, Type, TypeKind, TypeRef,
    TypeTrait,
};
use crate::types::Kind;
use crate::{Result, intern, problems};

fn built_in_named(name: &str) -> Option<BuiltIn> {
    Some(match name {
        "__builtin_offsetof" => BuiltIn::OffsetOf,
        "__builtin_bit_cast" => BuiltIn::BitCast,
        "__builtin_va_start" => BuiltIn::VaStart,
        "__builtin_va_arg" => BuiltIn::VaArg,
        "__builtin_is_device" => BuiltIn::IsDevice,
        _ => return None,
    })
}

fn trait_named(name: &str) -> Option<TypeTrait> {
    Some(match name {
        "__is_same" => TypeTrait::Same,
        "__is_class" => TypeTrait::Class,
        "__is_enum" => TypeTrait::Enum,
        "__is_union" => TypeTrait::Union,
        "__is_base_of" => TypeTrait::BaseOf,
        "__is_convertible" => TypeTrait::Convertible,
        "__is_constructible" => TypeTrait::Constructible,
        "__is_nothrow_constructible" => TypeTrait::NothrowConstructible,
        "__is_trivially_constructible" => TypeTrait::TriviallyConstructible,
        "__is_assignable" => TypeTrait::Assignable,
        "__is_nothrow_assignable" => TypeTrait::NothrowAssignable,
        "__is_trivially_assignable" => TypeTrait::TriviallyAssignable,
        "__is_trivially_copyable" => TypeTrait::TriviallyCopyable,
        "__is_trivially_destructible" | "__has_trivial_destructor" => TypeTrait::TriviallyDestructible,
        "__is_trivial" => TypeTrait::Trivial,
        "__is_empty" => TypeTrait::Empty,
        "__is_polymorphic" => TypeTrait::Polymorphic,
        "__is_abstract" => TypeTrait::Abstract,
        "__is_final" => TypeTrait::Final,
        "__is_aggregate" => TypeTrait::Aggregate,
        "__is_standard_layout" => TypeTrait::StandardLayout,
        _ => return None,
    })
}

/// A literal with a user-defined suffix is a call.
fn literal_call(suffix: &str, arguments: Vec<ExprKind>, span: Span) -> ExprKind {
    let at = |kind| Expr { kind, span };
    let name = intern::name(&format!("{LITERAL_OPERATOR}{suffix}"));
    ExprKind::Call(
        Box::new(at(ExprKind::Name(Path::plain(name, span)))),
        arguments.into_iter().map(at).collect(),
    )
}

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Result<Expr> {
        let (start, token) = (self.span(), self.token());
        if let Some(built_in) = built_in_named(self.peek()) {
            return self.built_in(built_in).map(|kind| self.finish(start, kind));
        }
        if let Some(question) = trait_named(self.peek()).filter(|_| self.ahead(1) == "(") {
            self.advance();
            let arguments = self.enclosed("(", ")", |parser| parser.separated(Self::template_argument))?;
            return Ok(self.finish(start, ExprKind::Trait(question, arguments)));
        }
        let kind = match (token.kind, self.peek()) {
            (TokenKind::String, _) => self.string()?,
            (TokenKind::Number, _) => self.number()?,
            (TokenKind::Character, _) => {
                let value = self.single(literals::character(&token.text, start)?);
                match self.literal_suffix() {
                    Some(suffix) => literal_call(suffix, vec![value], self.since(start)),
                    None => value,
                }
            }
            (_, word @ ("true" | "false")) => {
                self.single(ExprKind::Integer(u64::from(word == "true"), Kind::Bool))
            }
            (_, "nullptr") => self.single(ExprKind::Nullptr),
            (_, "this") => {
                self.note_use("this");
                self.single(ExprKind::This)
            }
            (_, "(") => self.enclosed("(", ")", Self::parenthesized)?,
            (_, "[") => self.lambda()?,
            (_, "requires") if self.at_requires() => self.requires_expression()?,
            (_, "static_cast") => self.named_cast(Cast::Static)?,
            (_, "reinterpret_cast") => self.named_cast(Cast::Reinterpret)?,
            (_, "const_cast") => self.named_cast(Cast::Const)?,
            (_, "dynamic_cast") => self.named_cast(Cast::Dynamic)?,
            (_, "typeid") => {
                self.advance();
                ExprKind::TypeId(Box::new(
                    self.type_or(|parser| parser.enclosed("(", ")", Self::expression))?,
                ))
            }
            (_, "noexcept") => {
                self.advance();
                ExprKind::Noexcept(Box::new(self.enclosed("(", ")", Self::expression)?))
            }

            (_, "decltype") => match self.decltype()? {
                TypeKind::Named(path) => ExprKind::Name(path),
                kind => self.construct(Type::new(kind, start))?,
            },
            (_, word) if is_type_word(word) || word == "typename" => {
                let ty = self.type_specifiers()?;
                self.construct(ty)?
            }
            (_, word) if word == "operator" || self.at_path() => self.name_or_construct()?,
            _ => return Err(self.expected_expression()),
        };
        Ok(self.finish(start, kind))
    }

    fn single(&mut self, kind: ExprKind) -> ExprKind {
        self.advance();
        kind
    }

    fn number(&mut self) -> Result<ExprKind> {
        let span = self.span();
        let (digits, suffix) = literals::split_suffix(&self.token().text);
        let value = self.single(literals::number(digits, span)?);
        let Some(suffix) = suffix else { return Ok(value) };
        let widest = match value {
            ExprKind::Integer(value, _) => ExprKind::Integer(value, Kind::UnsignedLongLong),
            ExprKind::Float(value, _) => ExprKind::Float(value, Kind::LongDouble),
            other => other,
        };
        Ok(literal_call(suffix, vec![widest], span))
    }

    fn string(&mut self) -> Result<ExprKind> {
        let start = self.span();
        let bytes = self.string_bytes()?;
        let Some(suffix) = self.literal_suffix() else { return Ok(ExprKind::String(bytes)) };
        let length = ExprKind::Integer(bytes.len() as u64, Kind::UnsignedLong);
        Ok(literal_call(suffix, vec![ExprKind::String(bytes), length], self.since(start)))
    }

    /// The name that touches a closing quote. Inside a macro, both have the span of its use.
    fn literal_suffix(&mut self) -> Option<&'static str> {
        let touches = self.span().start <= self.previous_span().end;
        let is_suffix = self.peek().starts_with('_') || matches!(self.peek(), "s" | "sv");
        (touches && is_suffix && self.at_name()).then(|| self.advance())
    }

    /// string: `string-literal+`
    pub(super) fn string_bytes(&mut self) -> Result<Vec<u8>> {
        if self.token().kind != TokenKind::String {
            return Err(problems::expected_token(self.blamed_span(), "\"", self.found()));
        }
        let mut bytes = Vec::new();
        while self.token().kind == TokenKind::String {
            bytes.extend(literals::string(&self.token().text, self.span())?);
            self.advance();
        }
        Ok(bytes)
    }

    /// `T(...)` stays a call here: only the type checker can tell for certain that `T` is a type.
    fn name_or_construct(&mut self) -> Result<ExprKind> {
        let parsed = self.path(Expect::Anything)?;
        if self.at("{") && (parsed.meaning.is_type() || parsed.path.is_qualified()) {
            let span = parsed.path.span;
            return self.construct(Type::new(TypeKind::Named(parsed.path), span));
        }
        if !parsed.path.is_qualified() {
            self.note_use(parsed.path.name());
        } else if parsed.owner.is_none_or(|owner| !self.names.is_namespace(owner)) {
            self.used.push((parsed.path.name(), None));
        }
        Ok(ExprKind::Name(parsed.path))
    }

    /// construct: `type (arguments | braces)`
    fn construct(&mut self, ty: TypeRef) -> Result<ExprKind> {
        let initializer = if self.at("=") { None } else { self.initializer()? };
        match initializer {
            Some(initializer) => Ok(ExprKind::Construct(ty, Box::new(initializer))),
            None => Err(problems::type_as_value(ty.span)),
        }
    }

    /// named-cast: `keyword '<' type-id '>' '(' expression ')'`
    fn named_cast(&mut self, cast: Cast) -> Result<ExprKind> {
        self.advance();
        self.expect("<")?;
        let ty = self.with_angles(true, Self::type_id)?;
        self.close_angle()?;
        Ok(ExprKind::Cast(cast, ty, Box::new(self.enclosed("(", ")", Self::expression)?)))
    }

    /// built-in: `name '(' type-or-value,* ')'`
    fn built_in(&mut self, built_in: BuiltIn) -> Result<ExprKind> {
        self.advance();
        let arguments = self.enclosed("(", ")", |parser| {
            if parser.at(")") { Ok(Vec::new()) } else { parser.separated(Self::type_or_value) }
        })?;
        Ok(ExprKind::BuiltIn(built_in, arguments))
    }

    /// parenthesized: `block | expression | (expression operator)? '...' (operator expression)?`
    fn parenthesized(&mut self) -> Result<ExprKind> {
        if self.at("{") {
            return self.block().map(ExprKind::Statements);
        }
        let mut first = None;
        let mut operator = "";
        if !self.at("...") {
            let start = self.position;
            let value = self.expression()?;
            if self.ahead(1) != "..." || self.at(")") {
                return Ok(ExprKind::Parenthesized(Box::new(value)));
            }
            first = Some((value, self.names_since(start)));
            operator = self.advance();
        }
        self.expect("...")?;
        let mut second = None;
        if !self.at(")") {
            operator = self.advance();
            second = Some(self.fold_operand()?);
        }
        if precedence(operator).is_none() && !is_assignment(operator) && operator != "," {
            return Err(self.expected_expression());
        }
        Ok(ExprKind::Fold(Box::new(Fold { operator, first, second })))
    }

    fn fold_operand(&mut self) -> Result<(Expr, Expansion)> {
        let start = self.position;
        Ok((self.assignment()?, self.names_since(start)))
    }
}
