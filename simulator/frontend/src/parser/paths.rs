//! Qualified names, operator names and template arguments.

use warpsim_lexer::TokenKind;

use super::Parser;
use super::names::{Meaning, NameKind, Names, Table};
use super::specifiers::is_type_word;
use crate::Result;
use crate::intern::{self, Name};
use crate::syntax::{
    CONVERSION, DESTRUCTOR, Expr, ExprKind, LITERAL_OPERATOR, Path, Root, Segment, TemplateArgument, Type,
    TypeKind, TypeOrValue, TypeRef,
};

/// What the surrounding grammar expects a name to be, which settles whether `<` opens arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expect {
    Type,
    Anything,
    /// After `.` or `->`.
    Member,
}

pub struct ParsedPath {
    pub path: Path,
    pub meaning: Meaning,
    /// The class or namespace that qualifies the last name.
    pub owner: Option<Table>,
}

impl Parser<'_> {
    pub(super) fn at_path(&self) -> bool {
        self.at_name() || (self.at("::") && !matches!(self.ahead(1), "new" | "delete"))
    }

    /// path: `'::'? segment ('::' 'template'? segment)*`
    pub(super) fn path(&mut self, expect: Expect) -> Result<ParsedPath> {
        let root = if self.eat("::") { Root::Global } else { Root::Relative };
        self.path_from(root, expect)
    }

    pub(super) fn path_from(&mut self, root: Root, expect: Expect) -> Result<ParsedPath> {
        let start = self.span();
        let mut owner = matches!(root, Root::Global).then_some(Names::GLOBAL);
        let mut unqualified = matches!(root, Root::Relative) && expect != Expect::Member;
        let (mut segments, mut conversion) = (Vec::new(), None);
        loop {
            let forced = self.eat("template");
            let span = self.span();
            let name = self.segment_name(&mut conversion)?;
            let meaning = match owner {
                _ if unqualified => self.names.find(name),
                Some(table) => self.names.find_in(table, name).unwrap_or(Meaning::UNKNOWN),
                None => Meaning::UNKNOWN,
            };
            let certain = forced || expect == Expect::Type || meaning.kind == NameKind::TypeTemplate;
            // In `threadIdx.x < n && m > (k)` nothing is a template.
            let is_field = expect == Expect::Member
                && !self.names.is_template_somewhere(name)
                && !is_type_word(self.ahead(1));
            let arguments = if is_field && !certain {
                None
            } else {
                self.optional_template_arguments(name, meaning, certain)?
            };
            segments.push(Segment { name, arguments, span });
            if self.ahead(1) == "*" || !self.eat("::") {
                return Ok(ParsedPath {
                    path: Path { root, segments, conversion, span: self.since(start) },
                    meaning,
                    owner,
                });
            }
            (owner, unqualified) = (meaning.members, false);
        }
    }

    fn segment_name(&mut self, conversion: &mut Option<TypeRef>) -> Result<Name> {
        if self.eat("~") {
            self.name()?;
            return Ok(DESTRUCTOR);
        }
        if !self.eat("operator") {
            return self.name();
        }
        let symbol = match (self.peek(), self.ahead(1)) {
            ("(", ")") | ("[", "]") => [self.advance(), self.advance()].concat(),
            ("new" | "delete", "[") => [" ", self.advance(), self.advance(), self.advance()].concat(),
            ("new" | "delete", _) => [" ", self.advance()].concat(),
            _ if self.lexeme(0).kind == TokenKind::String => {
                self.advance();
                return Ok(intern::name(&[LITERAL_OPERATOR, self.name()?].concat()));
            }
            _ if self.lexeme(0).kind == TokenKind::Punctuator => self.advance().to_owned(),
            _ => {
                let base = self.type_specifiers()?;
                *conversion = Some(self.pointer_operators(base)?);
                return Ok(CONVERSION);
            }
        };
        Ok(intern::name(&format!("operator{symbol}")))
    }

    fn optional_template_arguments(
        &mut self,
        name: Name,
        meaning: Meaning,
        certain: bool,
    ) -> Result<Option<Vec<TemplateArgument>>> {
        if !self.at("<") {
            return Ok(None);
        }
        if certain && meaning.kind == NameKind::TypeTemplate {
            // A member declared later may hide the template, so `<` can still be a comparison.
            return self.attempt(|parser| parser.template_arguments().map(Some));
        }
        if certain {
            return self.template_arguments().map(Some);
        }
        if meaning.kind == NameKind::Value {
            return Ok(None);
        }
        self.attempt(|parser| {
            let starts_with_type = parser.look_ahead(|parser| {
                Ok(parser.eat("<")
                    && (parser.at_specifier_keyword() || parser.path(Expect::Anything)?.meaning.is_type()))
            })?;
            let arguments = parser.template_arguments()?;
            // `box.min < n && m > (k)` compares twice.
            let is_logical = matches!(
                &arguments[..],
                [TemplateArgument {
                    value: TypeOrValue::Value(Expr { kind: ExprKind::Binary("&&" | "||", ..), .. }),
                    ..
                }]
            );
            let plausible = match meaning.kind {
                NameKind::Unknown
                    if is_logical
                        && (parser.fields.contains(name) || !parser.names.is_template_somewhere(name)) =>
                {
                    false
                }
                NameKind::Unknown => starts_with_type || matches!(parser.peek(), "(" | "::" | "<<<" | "{"),
                _ => !parser.at_name() && parser.lexeme(0).kind != TokenKind::Number,
            };
            Ok(plausible.then_some(arguments))
        })
    }

    /// template-arguments: `'<' (type-or-value '...'?),* '>'`
    fn template_arguments(&mut self) -> Result<Vec<TemplateArgument>> {
        self.expect("<")?;
        if self.eat_closing_angle() {
            return Ok(Vec::new());
        }
        let arguments = self
            .nested(|parser| parser.with_angles(true, |parser| parser.separated(Self::template_argument)))?;
        self.close_angle()?;
        Ok(arguments)
    }

    pub(super) fn template_argument(&mut self) -> Result<TemplateArgument> {
        let start = self.position;
        let value = self.type_or_value()?;
        Ok(TemplateArgument { value, expansion: self.expansion_since(start) })
    }

    pub(super) fn close_angle(&mut self) -> Result<()> {
        if self.eat_closing_angle() { Ok(()) } else { self.expect(">") }
    }

    pub(super) fn type_or_value(&mut self) -> Result<TypeOrValue> {
        match self.optional_type()? {
            Some(ty) => Ok(TypeOrValue::Type(ty)),
            None => self.conditional().map(TypeOrValue::Value),
        }
    }

    /// After a name that is not known as a type: `(Traits<T>::type) x` and `<Traits<T>::type *>` have no other reading.
    fn follows_only_a_type(&self) -> bool {
        let marks = (0..)
            .take_while(|&at| matches!(self.ahead(at), "*" | "&" | "const" | "volatile" | "__restrict__"))
            .count();
        let (end, next) = (self.ahead(marks), self.lexeme(1));
        if marks > 0 {
            return matches!(end, ")" | ",") || end.starts_with('>');
        }
        let is_operand = next.is_name
            || matches!(next.kind, TokenKind::Number | TokenKind::Character)
            || matches!(next.text, "sizeof" | "this" | "true" | "false" | "nullptr" | "~" | "!");
        end == ")" && is_operand
    }

    /// `(Traits<Grid>::cell::type) *p` is a cast or a product, and the parser cannot follow the path. Unless that
    /// depends on a template parameter, its last name has been declared, so what it is everywhere decides.
    fn is_cast_to(&self, parsed: &ParsedPath, start: usize) -> bool {
        let (name, written) = (parsed.path.name(), &self.lexemes[start..self.position.index]);
        self.at(")")
            && matches!(self.ahead(1), "*" | "&" | "+" | "-" | "++" | "--" | "::")
            && parsed.meaning.kind == NameKind::Unknown
            && parsed.path.is_qualified()
            && !written.iter().any(|word| word.is_name && self.names.is_in_template(word.text))
            && !self.constants.contains(&name)
            && self.names.is_member_type_somewhere(name)
    }

    /// A type, if one runs from here to the end of an argument.
    pub(super) fn optional_type(&mut self) -> Result<Option<TypeRef>> {
        if !self.at_specifier_keyword() && !self.at_path() {
            return Ok(None);
        }
        let is_value = |kind| matches!(kind, NameKind::Value | NameKind::ValueTemplate);
        if self.at_name() && self.ahead(1) != "::" && is_value(self.names.find(self.peek()).kind) {
            return Ok(None);
        }
        self.attempt(|parser| {
            let (span, start) = (parser.span(), parser.position.index);
            let ty = if parser.at_path() {
                let parsed = parser.path(Expect::Anything)?;
                let is_type = parsed.meaning.is_type()
                    || parser.follows_only_a_type()
                    || parser.is_cast_to(&parsed, start);
                if !is_type {
                    return Ok(None);
                }
                let named = Type::new(TypeKind::Named(parsed.path), span);
                let base = parser.trailing_qualifiers(named);
                parser.abstract_declarator(base)?
            } else {
                parser.type_id()?
            };
            let ends = matches!(parser.peek(), "," | ")" | "...") || parser.peek().starts_with('>');
            Ok(ends.then_some(ty))
        })
    }
}
