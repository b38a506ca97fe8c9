//! Operators, from the comma down to postfix.

use warpsim_lexer::{Span, TokenKind};

use super::Parser;
use super::declarators::Naming;
use super::paths::Expect;
use crate::syntax::{
    Cast, Expr, ExprKind, Initializer, New, Path, TypeKind, TypeOrValue, TypeRef, address_name,
};
use crate::types::Kind;
use crate::{Result, problems};

pub fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | "<=" | ">" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        ".*" | "->*" => 11,
        _ => return None,
    })
}

pub fn is_assignment(operator: &str) -> bool {
    matches!(operator, "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=")
}

impl Parser<'_> {
    pub(super) fn finish(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    /// expression: `assignment (',' assignment)*`
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| {
            let mut left = parser.assignment()?;
            while parser.ahead(1) != "..." && parser.eat(",") {
                parser.deepen()?;
                let right = parser.assignment()?;
                left = parser.finish(left.span, ExprKind::Binary(",", Box::new(left), Box::new(right)));
            }
            Ok(left)
        })
    }

    /// assignment: `'throw' assignment? | conditional (assignment-operator initializer-value)?`
    pub(super) fn assignment(&mut self) -> Result<Expr> {
        let start = self.span();
        if self.eat("throw") {
            let value = if matches!(self.peek(), ";" | ")" | "," | ":") {
                None
            } else {
                Some(Box::new(self.nested(Self::assignment)?))
            };
            return Ok(self.finish(start, ExprKind::Throw(value)));
        }
        let left = self.conditional()?;
        if !is_assignment(self.peek()) || self.ahead(1) == "..." {
            return Ok(left);
        }
        let operator = self.advance();
        let right = self.nested(Self::initializer_value)?;
        Ok(self.finish(start, ExprKind::Binary(operator, Box::new(left), Box::new(right))))
    }

    /// conditional: `binary ('?' expression ':' assignment)?`
    pub(super) fn conditional(&mut self) -> Result<Expr> {
        let condition = self.binary(1)?;
        if !self.at("?") {
            return Ok(condition);
        }
        if self.ahead(1) == ":" {
            return Err(problems::gnu_extension(self.span(), "a ?: b"));
        }
        let then = self.enclosed("?", ":", Self::expression)?;
        let otherwise = self.nested(Self::assignment)?;
        Ok(self.finish(condition.span, ExprKind::Conditional(Box::new([condition, then, otherwise]))))
    }

    /// binary: `unary (operator unary)*`, by precedence climbing.
    fn binary(&mut self, lowest: u8) -> Result<Expr> {
        let depth = self.depth;
        let mut left = self.unary()?;
        while let Some(level) = precedence(self.peek()).filter(|&level| level >= lowest) {
            if (self.greater_closes && matches!(self.peek(), ">" | ">>")) || self.ahead(1) == "..." {
                break;
            }
            self.deepen()?;
            let operator = self.advance();
            let (start, right) = (left.span, Box::new(self.binary(level + 1)?));
            let join =
                if matches!(operator, ".*" | "->*") { ExprKind::ThroughMember } else { ExprKind::Binary };
            left = self.finish(start, join(operator, Box::new(left), right));
        }
        self.depth = depth;
        Ok(left)
    }

    /// unary: `operator unary | sizeof | new | delete | '(' type-id ')' (unary | braces) | postfix`
    fn unary(&mut self) -> Result<Expr> {
        self.nested(|parser| {
            parser.eat("__extension__");
            let is_global = matches!(parser.ahead(1), "new" | "delete") && parser.eat("::");
            let start = parser.span();
            let kind = match parser.peek() {
                "+" | "-" | "!" | "~" | "*" | "&" | "++" | "--" => {
                    let (operator, operand) = (parser.advance(), parser.unary()?);
                    if let ("&", Some(name)) = (operator, operand.as_path().and_then(Path::as_plain)) {
                        parser.used.push((address_name(name), Some(parser.names.declaring(name))));
                    }
                    ExprKind::Prefix(operator, Box::new(operand))
                }
                "sizeof" | "alignof" => parser.size_of()?,
                "new" => parser.new_expression(is_global)?,
                "delete" => {
                    parser.advance();
                    let array = parser.eat("[") && parser.expect("]").map(|()| true)?;
                    ExprKind::Delete { is_global, array, pointer: Box::new(parser.unary()?) }
                }
                _ => match parser.cast_type()? {
                    Some(ty) if parser.at("{") => {
                        let literal =
                            ExprKind::Construct(ty, Box::new(Initializer::Braces(parser.braces()?)));
                        return parser.postfix(parser.finish(start, literal));
                    }
                    Some(ty) => ExprKind::Cast(Cast::CStyle, ty, Box::new(parser.unary()?)),
                    None => {
                        let primary = parser.primary()?;
                        return parser.postfix(primary);
                    }
                },
            };
            Ok(parser.finish(start, kind))
        })
    }

    fn parenthesized_type(&mut self) -> Result<Option<TypeRef>> {
        if !self.at("(") {
            return Ok(None);
        }
        self.attempt(|parser| {
            parser.advance();
            let ty = parser.with_angles(false, Self::optional_type)?;
            Ok(ty.filter(|_| parser.eat(")")))
        })
    }

    /// `(T())` is a value in parentheses, not a cast to a function type.
    fn cast_type(&mut self) -> Result<Option<TypeRef>> {
        if !self.at("(") {
            return Ok(None);
        }
        self.attempt(|parser| {
            Ok(parser.parenthesized_type()?.filter(|ty| !matches!(ty.kind, TypeKind::Function(_))))
        })
    }

    /// sizeof: `'sizeof' '...' '(' name ')' | ('sizeof' | 'alignof') ('(' type-id ')' | unary)`
    fn size_of(&mut self) -> Result<ExprKind> {
        let (start, is_size) = (self.position, self.advance() == "sizeof");
        if self.eat("...") {
            self.expect("(")?;
            let name = self.name()?;
            self.names_since(start);
            return self.expect(")").map(|()| ExprKind::PackSize(name));
        }
        let operand = Box::new(self.unevaluated(|parser| parser.type_or(Self::unary))?);
        Ok(if is_size { ExprKind::SizeOf(operand) } else { ExprKind::AlignOf(operand) })
    }

    /// `'(' type-id ')'`, or else what `operand` reads.
    pub(super) fn type_or(&mut self, operand: impl FnOnce(&mut Self) -> Result<Expr>) -> Result<TypeOrValue> {
        match self.cast_type()? {
            Some(ty) => Ok(TypeOrValue::Type(ty)),
            None => operand(self).map(TypeOrValue::Value),
        }
    }

    /// new: `'new' arguments? ('(' type-id ')' | new-type) initializer?`
    fn new_expression(&mut self, is_global: bool) -> Result<ExprKind> {
        self.expect("new")?;
        let is_placed = self.at("(")
            && self.look_ahead(|parser| {
                Ok(parser.cast_type()?.is_none() || parser.at_path() || parser.at_specifier_keyword())
            })?;
        let placement = if is_placed { self.arguments()? } else { Vec::new() };
        let (ty, count) = match self.cast_type()? {
            Some(ty) => (ty, None),
            None => self.new_type()?,
        };
        if ty.is_deduced() {
            return Err(problems::rare_form(ty.span, "new auto"));
        }
        let initializer = if self.at("=") { None } else { self.initializer()? };
        Ok(ExprKind::New(Box::new(New { is_global, placement, ty, count, initializer })))
    }

    /// new-type: `specifiers pointer-operators ('[' expression? ']' suffixes)?`, giving the element and the count.
    fn new_type(&mut self) -> Result<(TypeRef, Option<Expr>)> {
        let base = self.type_specifiers()?;
        let ty = self.pointer_operators(base)?;
        if !self.at("[") {
            return Ok((ty, None));
        }
        let span = self.span();
        let count =
            self.enclosed("[", "]", |parser| (!parser.at("]")).then(|| parser.expression()).transpose())?;
        let ty = if self.at("[") { self.suffixes(ty, Naming::Variable)? } else { ty };
        let Some(count) = count else {
            let start = self.position;
            let listed =
                if let ExprKind::Braces(elements) = self.braces()?.kind { elements.len() } else { 0 };
            self.position = start;
            return Ok((ty, Some(Expr { kind: ExprKind::Integer(listed as u64, Kind::UnsignedLong), span })));
        };
        Ok((ty, Some(count)))
    }

    /// postfix: `primary ('[' expression ']' | arguments | launch | ('.' | '->') path | '++' | '--')*`
    fn postfix(&mut self, mut value: Expr) -> Result<Expr> {
        loop {
            let start = value.span;
            let kind = match self.peek() {
                "[" => ExprKind::Index(Box::new(value), Box::new(self.enclosed("[", "]", Self::subscript)?)),
                "(" => ExprKind::Call(Box::new(value), self.arguments()?),
                "++" | "--" => ExprKind::Postfix(self.advance(), Box::new(value)),
                "." | "->" => {
                    let arrow = self.advance() == "->";
                    ExprKind::Member {
                        object: Box::new(value),
                        arrow,
                        member: self.path(Expect::Member)?.path,
                    }
                }
                "<<<" => self.launch(value)?,

                _ => return Ok(value),
            };
            self.deepen()?;
            value = self.finish(start, kind);
        }
    }

    /// launch: `'<<<' initializer-value,* '>>>' arguments`
    fn launch(&mut self, kernel: Expr) -> Result<ExprKind> {
        let mut rest = (1..)
            .map(|ahead| self.lexeme(ahead))
            .take_while(|next| next.text != ";" && next.kind != TokenKind::End);
        if !rest.any(|next| next.text == ">>>") {
            return Err(problems::unclosed_launch(self.span()));
        }
        let configuration =
            self.enclosed("<<<", ">>>", |parser| parser.separated(Self::initializer_value))?;
        if !self.at("(") {
            return Err(problems::launch_without_arguments(self.previous_span()));
        }
        Ok(ExprKind::Launch { kernel: Box::new(kernel), configuration, arguments: self.arguments()? })
    }

    fn subscript(&mut self) -> Result<Expr> {
        if self.at("{") { self.braces() } else { self.expression() }
    }

    /// arguments: `'(' element,* ')'`
    pub(super) fn arguments(&mut self) -> Result<Vec<Expr>> {
        self.enclosed(
            "(",
            ")",
            |parser| if parser.at(")") { Ok(Vec::new()) } else { parser.separated(Self::element) },
        )
    }

    /// element: `initializer-value '...'?`
    fn element(&mut self) -> Result<Expr> {
        let start = self.position;
        let value = self.initializer_value()?;
        if !self.eat("...") {
            return Ok(value);
        }
        let names = self.names_since(start);
        Ok(self.finish(value.span, ExprKind::Expansion(Box::new(value), names)))
    }

    /// initializer-value: `braces | assignment`
    pub(super) fn initializer_value(&mut self) -> Result<Expr> {
        if self.at("{") { self.braces() } else { self.assignment() }
    }

    /// braces: `'{' (('.' name '='?)? element),* ','? '}'`
    pub(super) fn braces(&mut self) -> Result<Expr> {
        let start = self.span();
        let elements = self.nested(|parser| {
            parser.enclosed("{", "}", |parser| {
                let mut elements = Vec::new();
                while !parser.at("}") {
                    if parser.at("[") && parser.lexeme(1).kind == TokenKind::Number {
                        return Err(problems::gnu_extension(parser.span(), "{[0] = value}"));
                    }
                    elements.push(if parser.eat(".") { parser.designated()? } else { parser.element()? });
                    if !parser.eat(",") {
                        break;
                    }
                }
                Ok(elements)
            })
        })?;
        Ok(self.finish(start, ExprKind::Braces(elements)))
    }

    fn designated(&mut self) -> Result<Expr> {
        let (start, field) = (self.span(), self.name()?);
        self.eat("=");
        let value = self.initializer_value()?;
        Ok(self.finish(start, ExprKind::Designated(field, Box::new(value))))
    }
}
