//! Declarators: the pointers, arrays and parameter lists around a name.

use std::rc::Rc;

use super::Parser;
use super::names::NameKind;
use super::paths::{Expect, ParsedPath};
use crate::Result;
use crate::syntax::{Noexcept, ObjectKind, Parameter, Signature, Specifiers, Type, TypeKind, TypeRef};
use crate::types::Kind;

pub struct Declarator {
    pub name: Option<ParsedPath>,
    pub ty: TypeRef,
    pub is_pack: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// `(` after the name may begin an initialiser instead of parameters.
    Variable,
    Member,
    Optional,
    Abstract,
}

impl Parser<'_> {
    pub(super) fn abstract_declarator(&mut self, base: TypeRef) -> Result<TypeRef> {
        Ok(self.declarator(base, Naming::Abstract, &mut Specifiers::default())?.ty)
    }

    /// declarator: `pointer-operators ('(' declarator ')' | '...'? path?) suffixes`
    pub(super) fn declarator(
        &mut self,
        base: TypeRef,
        naming: Naming,
        specifiers: &mut Specifiers,
    ) -> Result<Declarator> {
        self.nested(|parser| {
            let ty = parser.pointer_operators(base)?;
            parser.attributes_and_spaces(specifiers)?;
            if parser.at_grouped_declarator(naming)? {
                return parser.grouped_declarator(ty, naming, specifiers);
            }
            let is_pack = naming == Naming::Optional && parser.eat("...");
            let has_name = parser.at_path() || parser.at("operator") || parser.at("~");
            let name = match naming {
                Naming::Variable | Naming::Member => Some(parser.path(Expect::Type)?),
                Naming::Optional if has_name => Some(parser.path(Expect::Member)?),
                _ => None,
            };
            if name.is_some() {
                parser.attributes(specifiers)?;
            }
            // The rest of `void Shape::draw(Colour)` sees the class's names.
            if let Some(owner) = name.as_ref().and_then(|name| name.owner) {
                parser.names.enter();
                parser.names.import(Some(owner));
            }
            let ty = name.as_ref().and_then(|name| name.path.conversion.clone()).unwrap_or(ty);
            Ok(Declarator { name, ty: parser.suffixes(ty, naming)?, is_pack })
        })
    }

    fn at_grouped_declarator(&mut self, naming: Naming) -> Result<bool> {
        let opened = (0..).take_while(|&at| self.ahead(at) == "(").count();
        let names_here = opened > 0
            && self.lexeme(opened).is_name
            && match naming {
                Naming::Variable | Naming::Member => true,
                // In `void f(int (name))`, a type's name would be a parameter of the parameter.
                Naming::Optional => {
                    self.ahead(opened + 1) == ")"
                        && self.names.find(self.ahead(opened)).kind == NameKind::Unknown
                }
                Naming::Abstract => false,
            };
        Ok(opened > 0
            && (matches!(self.ahead(opened), "*" | "&" | "&&")
                || names_here
                || self.look_ahead(|parser| Ok(parser.eat("(") && parser.at_member_pointer()?))?))
    }

    /// At `Class::*`.
    fn at_member_pointer(&mut self) -> Result<bool> {
        Ok(self.at_name()
            && matches!(self.ahead(1), "::" | "<")
            && self.look_ahead(|parser| parser.path(Expect::Anything).map(|_| parser.at("::")))?)
    }

    /// What follows the parentheses applies first, so they are skipped and then revisited.
    fn grouped_declarator(
        &mut self,
        ty: TypeRef,
        naming: Naming,
        specifiers: &mut Specifiers,
    ) -> Result<Declarator> {
        let inside = self.position;
        // `Point (origin)(0, 0);` has an initialiser.
        let is_only_name = naming == Naming::Variable && self.ahead(2) == ")";
        self.skip_group("(", ")")?;
        let ty = self.suffixes(ty, if is_only_name { naming } else { Naming::Member })?;
        let after = std::mem::replace(&mut self.position, inside);
        let declarator = self.enclosed("(", ")", |parser| parser.declarator(ty, naming, specifiers))?;
        self.position = after;
        Ok(declarator)
    }

    /// pointer-operators: `((path '::')? '*' qualifiers | '&' | '&&')*`
    pub(super) fn pointer_operators(&mut self, mut ty: TypeRef) -> Result<TypeRef> {
        self.nested(|parser| {
            loop {
                let span = ty.span;
                let kind = match parser.peek() {
                    "*" => TypeKind::Pointer(ty),
                    "&" => TypeKind::Reference(ty),
                    "&&" => TypeKind::RvalueReference(ty),
                    _ if parser.at_member_pointer()? => {
                        let class = parser.path(Expect::Type)?.path;
                        parser.expect("::")?;
                        TypeKind::MemberPointer { class: Type::new(TypeKind::Named(class), span), member: ty }
                    }
                    _ => return Ok(ty),
                };
                parser.advance();
                parser.deepen()?;
                ty = parser.trailing_qualifiers(Type::new(kind, span));
            }
        })
    }

    /// suffixes: `('[' expression? ']')* | signature`
    pub(super) fn suffixes(&mut self, ty: TypeRef, naming: Naming) -> Result<TypeRef> {
        let span = self.span();
        if self.at("[") && self.ahead(1) != "[" {
            let extent = self.enclosed("[", "]", |parser| {
                if parser.at("]") {
                    Ok(None)
                } else {
                    parser.expression().map(|extent| Some(Rc::new(extent)))
                }
            })?;
            let element = if self.at("[") { self.nested(|parser| parser.suffixes(ty, naming))? } else { ty };
            return Ok(Type::new(TypeKind::Array(element, extent), span));
        }
        if !self.at("(") || (naming == Naming::Variable && !self.at_parameters(&ty)?) {
            return Ok(ty);
        }
        Ok(Type::new(TypeKind::Function(Rc::new(self.signature(ty)?)), span))
    }

    /// Tells `T f(int)` from `T x(1)`.
    fn at_parameters(&mut self, returns: &Type) -> Result<bool> {
        if matches!(returns.kind, TypeKind::BuiltIn(Kind::Void)) || matches!(self.ahead(1), ")" | "...") {
            return Ok(true);
        }
        let has_body = self.look_ahead(|parser| parser.skip_group("(", ")").map(|()| parser.at("{")))?;
        Ok(has_body
            || (self.look_ahead(|parser| Ok(parser.eat("(") && parser.at_possible_type()?))?
                && self.look_ahead(|parser| {
                    // Their names must not outlast the look.
                    parser.names.enter();
                    let (parameters, _) = parser.parameters()?;
                    Ok(parameters.iter().all(|parameter| parser.could_be_parameter(parameter)))
                })?))
    }

    /// In `dim3 grid(size_t(n), m)`, `n` and `m` are values, not types.
    fn could_be_parameter(&self, parameter: &Parameter) -> bool {
        match &parameter.ty.kind {
            TypeKind::Named(path) => {
                path.as_plain().is_none_or(|name| self.names.find(name).kind != NameKind::Value)
            }
            TypeKind::Function(_) => !parameter.name.is_empty(),
            _ => true,
        }
    }

    /// signature: `parameters qualifiers ('&' | '&&')? ('noexcept' | 'throw') ... ('->' type-id)?`
    pub(super) fn signature(&mut self, mut returns: TypeRef) -> Result<Signature> {
        let outer = self.names.enter();
        let (parameters, variadic) = self.parameters()?;
        let qualifiers = self.qualifiers();
        let object = match self.peek() {
            "&" if self.eat("&") => ObjectKind::Lvalue,
            "&&" if self.eat("&&") => ObjectKind::Rvalue,
            _ => ObjectKind::Any,
        };
        let noexcept = self.exception_specification()?;
        if self.eat("->") {
            returns = self.type_id()?;
        }
        let requires = self.requires_clause()?;
        self.names.switch_to(outer);
        Ok(Signature { returns, parameters, variadic, qualifiers, object, noexcept, requires })
    }

    /// exception-specification: `'noexcept' ('(' expression ')')? | 'throw' '(' ... ')'`
    pub(super) fn exception_specification(&mut self) -> Result<Noexcept> {
        if self.eat("throw") {
            let is_empty = self.ahead(1) == ")";
            self.skip_group("(", ")")?;
            return Ok(if is_empty { Noexcept::Always } else { Noexcept::Unstated });
        }
        if !self.eat("noexcept") {
            return Ok(Noexcept::Unstated);
        }
        if !self.at("(") {
            return Ok(Noexcept::Always);
        }
        Ok(Noexcept::If(Box::new(self.enclosed("(", ")", Self::expression)?)))
    }

    /// parameters: `'(' ('void' | parameter,*) '...'? ')'`
    pub(super) fn parameters(&mut self) -> Result<(Vec<Parameter>, bool)> {
        let outer = self.names.enter();
        let list = self.enclosed("(", ")", |parser| {
            let mut parameters = Vec::new();
            if parser.at(")") || (parser.ahead(1) == ")" && parser.eat("void")) {
                return Ok((parameters, false));
            }
            loop {
                if parser.eat("...") {
                    return Ok((parameters, true));
                }
                parameters.push(parser.parameter()?);
                if !parser.eat(",") {
                    return Ok((parameters, parser.eat("...")));
                }
            }
        })?;
        self.names.switch_to(outer);
        self.declare_parameters(&list.0);
        Ok(list)
    }

    pub(super) fn declare_parameters(&mut self, parameters: &[Parameter]) {
        for parameter in parameters {
            self.names.declare_parameter(parameter.name, NameKind::Value);
        }
    }

    /// parameter: `specifiers declarator ('=' initializer-value)?`
    pub(super) fn parameter(&mut self) -> Result<Parameter> {
        let (start, span) = (self.position, self.span());

        let concept = self.constraint_of_auto()?;
        let base = self.type_specifiers()?;
        let declarator = self.declarator(base, Naming::Optional, &mut Specifiers::default())?;
        self.attributes(&mut Specifiers::default())?;
        let (name, span) = declarator.name.map_or(("", span), |name| (name.path.name(), name.path.span));
        let expansion =
            declarator.is_pack.then(|| self.names_since(start).into_iter().filter(|&n| n != name).collect());
        let words = self.lexemes[start.index..self.position.index].iter().map(|lexeme| lexeme.text);
        let is_grid_constant = words.clone().any(|word| word == "__grid_constant__");
        let is_restrict = words.rev().take_while(|word| *word != "*").any(|word| word == "__restrict__");
        let default = if self.eat("=") { Some(self.initializer_value()?) } else { None };
        Ok(Parameter {
            name,
            ty: declarator.ty,
            default,
            is_restrict,
            is_grid_constant,
            concept,
            expansion,
            span,
        })
    }
}
