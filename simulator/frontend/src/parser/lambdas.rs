//! Lambda expressions, each parsed into the call operator of its closure.

use std::rc::Rc;

use super::Parser;
use super::concepts::applied;
use super::names::NameKind;
use crate::syntax::{
    Body, Capture, CaptureMode, Declaration, Expr, ExprKind, Function, Initializer, Lambda, Noexcept,
    ObjectKind, Parameter, Path, QUALIFIED, Signature, Specifiers, TemplateParameter, Type, TypeKind,
    TypeRef,
};
use crate::types::Qualifiers;
use crate::{Result, intern, problems};

/// Starts the name of the template parameter that stands for an `auto`.
const AUTO_PARAMETER: &str = "auto:";

impl Parser<'_> {
    /// lambda: `'[' capture,* ']' template-parameters? space* parameters? ('mutable' | 'constexpr' | 'noexcept' | space)* ('->' type-id)? block`
    pub(super) fn lambda(&mut self) -> Result<ExprKind> {
        let span = self.span();
        let (default, captures) = self.enclosed("[", "]", Self::captures)?;
        let outer = self.names.enter();
        let (own, first_use) = (self.names.current(), self.used.len());
        for capture in captures.iter().filter(|capture| capture.value.is_some()) {
            self.names.declare_parameter(capture.name, NameKind::Value);
        }
        let mut template = if self.at("<") { self.template_parameters()? } else { Vec::new() };
        let mut specifiers = Specifiers { is_constexpr: true, ..Specifiers::default() };
        self.lambda_specifiers(&mut specifiers)?;
        let (mut parameters, variadic) = if self.at("(") { self.parameters()? } else { (Vec::new(), false) };
        let noexcept = self.lambda_specifiers(&mut specifiers)?;
        let returns = if self.eat("->") { self.type_id()? } else { Type::new(TypeKind::Auto, span) };
        let requires = self.requires_clause()?;
        let start = self.position.index;
        let body = Body::Block(self.block()?);
        let expands = self.expanded.last().is_some_and(|last| last.start > start);
        self.names.switch_to(outer);
        template.extend(name_auto_parameters(&mut parameters));
        let mut mentioned = Vec::new();
        for &(name, table) in &self.used[first_use..] {
            let name = if table.is_some() { name } else { intern::name(&[QUALIFIED, name].concat()) };
            if table < Some(own) && !mentioned.contains(&name) {
                mentioned.push(name);
            }
        }
        let qualifiers = if specifiers.is_mutable { Qualifiers::NONE } else { Qualifiers::CONST };
        let signature = Rc::new(Signature {
            returns,
            parameters,
            variadic,
            qualifiers,
            object: ObjectKind::Any,
            noexcept,
            requires,
        });
        let call = Function {
            path: Path::plain("operator()", span),
            signature,
            specifiers,
            member_initializers: Vec::new(),
            body,
        };
        Ok(ExprKind::Lambda(Box::new(Lambda { default, captures, mentioned, expands, template, call })))
    }

    fn lambda_specifiers(&mut self, specifiers: &mut Specifiers) -> Result<Noexcept> {
        let mut noexcept = Noexcept::Unstated;
        loop {
            if matches!(self.peek(), "noexcept" | "throw") {
                noexcept = self.exception_specification()?;
            }
            self.attributes(specifiers)?;
            match self.peek() {
                "mutable" => specifiers.is_mutable = true,
                "__device__" => specifiers.device = true,
                "__host__" => specifiers.host = true,
                "constexpr" => {}
                _ => return Ok(noexcept),
            }
            self.advance();
        }
    }

    /// capture: `'=' | '&' | '*'? 'this' | '&'? name ('...' | initializer)?`
    fn captures(&mut self) -> Result<(Option<CaptureMode>, Vec<Capture>)> {
        let (mut default, mut captures) = (None, Vec::new());
        while !self.at("]") {
            let mode = if self.eat("&") { CaptureMode::Reference } else { CaptureMode::Copy };
            let span = self.span();
            if self.eat("=") || matches!(self.peek(), "," | "]") {
                default = Some(mode);
            } else if self.at("this") || self.at("*") {
                let mode = if self.eat("*") { CaptureMode::Copy } else { CaptureMode::Reference };
                self.expect("this")?;
                self.note_use("this");
                captures.push(Capture { name: "this", mode, value: None, span });
            } else if self.at("...") {
                return Err(problems::later_standard(span, "[...name = value]"));
            } else {
                let (start, name) = (self.position, self.name()?);
                self.expansion_since(start);
                self.note_use(name);
                let value = match self.initializer()? {
                    Some(
                        Initializer::Braces(Expr { kind: ExprKind::Braces(mut values), .. })
                        | Initializer::Parentheses(mut values),
                    ) => values.pop(),
                    Some(Initializer::Copy(value)) => Some(value),
                    _ => None,
                };
                captures.push(Capture { name, mode, value, span });
            }
            if !self.eat(",") {
                break;
            }
        }
        Ok((default, captures))
    }

    /// The operand of `sizeof` or `decltype` makes no lambda capture anything.
    pub(super) fn unevaluated<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let uses = self.used.len();
        let operand = rule(self);
        self.used.truncate(uses);
        operand
    }

    pub(super) fn note_use(&mut self, name: intern::Name) {
        self.used.push((name, Some(self.names.declaring(name))));
    }
}

/// Makes a template of a function with `auto` parameters.
pub fn with_auto_parameters(mut declaration: Declaration) -> Declaration {
    let Declaration::Function(function) = &mut declaration else { return declaration };
    let signature = Rc::get_mut(&mut function.signature);
    let parameters =
        signature.map(|signature| name_auto_parameters(&mut signature.parameters)).unwrap_or_default();
    if parameters.is_empty() {
        declaration
    } else {
        Declaration::Template { parameters, declaration: Box::new(declaration) }
    }
}

pub fn is_abbreviated(parameters: &[TemplateParameter]) -> bool {
    parameters.first().is_some_and(|first| first.name.starts_with(AUTO_PARAMETER))
}

/// Turns each `auto` parameter into a use of a new template parameter.
fn name_auto_parameters(parameters: &mut [Parameter]) -> Vec<TemplateParameter> {
    let mut template = Vec::new();
    for parameter in parameters.iter_mut().filter(|parameter| parameter.ty.is_deduced()) {
        let name = intern::name(&format!("{AUTO_PARAMETER}{}", template.len() + 1));
        parameter.ty = replace_auto(&parameter.ty, name);
        parameter.expansion.iter_mut().for_each(|names| names.push(name));
        template.push(TemplateParameter {
            name,
            ty: None,
            is_pack: parameter.expansion.is_some(),
            default: None,
            constraints: Vec::from_iter(
                parameter.concept.take().map(|concept| applied(concept, name, parameter.expansion.is_some())),
            ),
        });
    }
    template
}

fn replace_auto(ty: &Type, name: intern::Name) -> TypeRef {
    let kind = match &ty.kind {
        TypeKind::Qualified(inner, qualifiers) => TypeKind::Qualified(replace_auto(inner, name), *qualifiers),
        TypeKind::Pointer(inner) => TypeKind::Pointer(replace_auto(inner, name)),
        TypeKind::Array(inner, extent) => TypeKind::Array(replace_auto(inner, name), extent.clone()),
        TypeKind::Reference(inner) => TypeKind::Reference(replace_auto(inner, name)),
        TypeKind::RvalueReference(inner) => TypeKind::RvalueReference(replace_auto(inner, name)),
        _ => TypeKind::Named(Path::plain(name, ty.span)),
    };
    Type::new(kind, ty.span)
}
