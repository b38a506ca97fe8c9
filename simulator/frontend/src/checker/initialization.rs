//! The forms of initialisation, each giving a recipe for an object of some type.

use warpsim_lexer::Span;

use super::deduction::listed_pattern;
use super::overloads::{Call, Resolution};
use super::{Callable, Checker, Entity, Pattern, Source, Special};
use crate::syntax::Initializer;
use crate::tree::{Expr, ExprKind, FunctionId};
use crate::types::{Kind, POINTER_BYTES, Qualifiers, Type};
use crate::{Result, problems};

pub fn destination(ty: Type, span: Span) -> Expr {
    Expr::lvalue(ExprKind::Destination, ty.unqualified(), span)
}

pub fn build(ty: Type, steps: Vec<Expr>, span: Span) -> Expr {
    Expr::value(ExprKind::Build(steps), ty.unqualified(), span)
}

impl<'a> Checker<'a> {
    pub(super) fn initializer_arguments(&mut self, written: &'a Initializer) -> Result<Vec<Expr>> {
        match written {
            Initializer::Parentheses(values) => self.expressions(values),
            Initializer::Braces(value) | Initializer::Copy(value) => Ok(match self.expression(value)? {
                Expr { kind: ExprKind::Braces(elements), .. } => elements,
                other => vec![other],
            }),
        }
    }

    /// The value to store; for a reference, an address.
    pub(super) fn written_initializer(
        &mut self,
        ty: Type,
        written: &'a Initializer,
        span: Span,
    ) -> Result<Expr> {
        match written {
            Initializer::Copy(value) | Initializer::Braces(value)
                if !ty.is_reference() || matches!(written, Initializer::Copy(_)) =>
            {
                let value = self.expression(value)?;
                self.stored_value(value, ty)
            }
            _ => {
                let arguments = self.initializer_arguments(written)?;
                self.direct_initialize(ty, arguments, span)
            }
        }
    }

    /// `T x(arguments)`
    pub(super) fn direct_initialize(
        &mut self,
        ty: Type,
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        match arguments.len() {
            0 => self.value_initialize(ty, span),
            _ if ty.class().is_some() => self.construct(ty, arguments, span),
            1 => {
                let mut value = arguments.remove(0);
                if let Some((function, _)) = self.conversion_function(&value, ty, true)? {
                    value = self.call_conversion(function, value, span)?;
                }
                if (value.ty.kind, ty.kind) == (Kind::Nullptr, Kind::Bool) {
                    return self.condition(value);
                }
                self.stored_value(value, ty)
            }
            _ => Err(problems::too_many_initializers(span, self.show(ty))),
        }
    }

    pub(super) fn construct(&mut self, ty: Type, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        self.construct_as(ty, arguments, true, span)
    }

    /// Only direct initialisation may use an `explicit` constructor template.
    pub(super) fn construct_as(
        &mut self,
        ty: Type,
        mut arguments: Vec<Expr>,
        is_direct: bool,
        span: Span,
    ) -> Result<Expr> {
        self.complete(ty, span)?;
        let class = ty.class().ok_or_else(|| problems::not_a_class(span, self.show(ty)))?;
        if let [only] = &arguments[..]
            && only.ty.kind == ty.kind
        {
            if !only.is_place() {
                return Ok(arguments.remove(0).with_type(ty.unqualified()));
            }
            // `template <class T> Box(T &&)` beats the copy constructor for an object that is not `const`.
            let is_forwarded = only.ty.qualifiers == Qualifiers::NONE
                && !self.is_bundled(self.classes[class.0].span)
                && self.classes[class.0]
                    .constructors
                    .iter()
                    .any(|&known| known.function().is_none() && !self.is_explicit(known));
            if !self.non_trivial(ty).copy
                && !is_forwarded
                && self.skips_overloads(class, Special::CopyConstructor)
            {
                self.check_special(ty, Special::CopyConstructor, span)?;
                return Ok(arguments.remove(0).load());
            }
        }
        let mut constructors = self.classes[class.0].constructors.clone();
        constructors.retain(|&known| is_direct || known.function().is_some() || !self.is_explicit(known));
        let call = Call::free(&constructors, &arguments, span);
        // Direct initialisation may also use an `explicit` conversion to the class.
        if let [only] = &arguments[..]
            && let Some((conversion, _)) = self.conversion_function(only, ty, true)?
            && match self.resolve(&call)? {
                // Its result is built in place, with no copy.
                Resolution::Chosen(chosen) => {
                    matches!(
                        self.special_kind(chosen.function),
                        Some(Special::CopyConstructor | Special::MoveConstructor)
                    ) && only.ty.class().is_some_and(|from| self.base_offset(from, class).is_none())
                }
                _ => true,
            }
        {
            let converted = self.call_conversion(conversion, arguments.remove(0), span)?;
            return self.convert(converted, ty);
        }
        if self.program.flags.standard > 17
            && self.is_aggregate(ty)
            && !matches!(self.resolve(&call)?, Resolution::Chosen(_))
        {
            return self.aggregate(ty, arguments, span);
        }
        let chosen = self.choose(&self.show(ty.unqualified()), &call)?;
        self.call_constructor(chosen.function, ty, arguments, span)
    }

    pub(super) fn call_constructor(
        &mut self,
        constructor: FunctionId,
        ty: Type,
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        self.check_function_access(None, constructor, span)?;
        if self.is_deleted(constructor) {
            return Err(problems::deleted_function(span, self.show_signature(constructor)));
        }
        let needs = self.non_trivial(ty);
        match self.functions[constructor.0].source {
            Source::Implicit(Special::DefaultConstructor) if !needs.construct => {
                Ok(build(ty, Vec::new(), span))
            }
            Source::Implicit(Special::CopyConstructor | Special::MoveConstructor) if !needs.copy => {
                let source = self.functions[constructor.0].signature.parameters[0];
                Ok(self.convert(arguments.remove(0), source)?.load())
            }
            _ => Ok(build(
                ty,
                vec![self.call_function(constructor, Some(destination(ty, span)), arguments, false, span)?],
                span,
            )),
        }
    }

    /// `T x;`, which is `None` when the object is left uninitialised.
    pub(super) fn default_initialize(&mut self, ty: Type, span: Span) -> Result<Option<Expr>> {
        if matches!(ty.kind, Kind::Array(_, None)) {
            return Ok(None);
        }
        self.complete(ty, span)?;
        match ty.kind {
            _ if !self.non_trivial(ty).construct => {
                self.check_special(ty, Special::DefaultConstructor, span).map(|()| None)
            }
            Kind::Array(element, Some(extent)) => {
                let value = self.default_initialize(*element, span)?;
                value.map(|value| Ok(build(ty, vec![self.fill(ty, 0..extent, value)?], span))).transpose()
            }
            _ => self.construct(ty, Vec::new(), span).map(Some),
        }
    }

    /// `T()`: zero, unless a constructor takes charge.
    pub(super) fn value_initialize(&mut self, ty: Type, span: Span) -> Result<Expr> {
        if ty.is_reference() {
            return Err(problems::needs_initializer(span, self.show(ty)));
        }
        self.complete(ty, span)?;
        if !ty.is_compound() {
            return Ok(Expr::integer(0, ty.unqualified(), span));
        }
        let constructed = self.default_initialize(ty, span)?;
        let has_own = ty.innermost().class().is_some_and(|class| {
            let mut constructors =
                self.classes[class.0].constructors.iter().filter_map(|constructor| constructor.function());
            !constructors.any(|function| {
                matches!(self.functions[function.0].source, Source::Implicit(Special::DefaultConstructor))
            })
        });
        let zero = (!has_own).then(|| destination(ty, span).zero());
        Ok(build(
            ty,
            zero.into_iter()
                .chain(constructed.map(|value| destination(ty, span).initialize(value)))
                .collect(),
            span,
        ))
    }

    /// `T x{elements}`
    pub(super) fn list_initialize(&mut self, ty: Type, mut elements: Vec<Expr>, span: Span) -> Result<Expr> {
        if !ty.is_array() {
            self.complete(ty, span)?;
        }
        if let Some(element) = self.initializer_list_element(ty) {
            return self.initializer_list(ty, element, elements, span);
        }
        if let Some(value) = self.construct_from_list(ty, &elements, span)? {
            return Ok(value);
        }
        if let [only] = &elements[..]
            && (only.ty.kind == ty.kind || (matches!(only.kind, ExprKind::String(_)) && is_text(ty)))
        {
            return self.convert(elements.remove(0), ty);
        }
        if ty.is_enum() && matches!(&elements[..], [only] if only.ty.is_integer()) {
            return self.functional_cast(ty, elements, span);
        }
        // Elsewhere nvcc only warns of narrowing, but in a substitution it is a failure.
        if let [only] = &elements[..]
            && self.context.unevaluated
            && self.context.function.is_none()
            && matches!(only.kind, ExprKind::Deref(_))
            && narrows(only.ty, ty)
        {
            return Err(problems::narrowing(span, self.show(only.ty), self.show(ty)));
        }
        if self.is_aggregate(ty) {
            return self.aggregate(ty, elements, span);
        }
        let mut value = self.direct_initialize(ty, elements, span)?;
        if ty.class().is_some() {
            value.order_arguments();
        }
        Ok(value)
    }

    /// A constructor that takes a `std::initializer_list` has the first claim on braces that are not empty.
    fn construct_from_list(&mut self, ty: Type, elements: &[Expr], span: Span) -> Result<Option<Expr>> {
        let Some(class) = ty.class().filter(|_| !elements.is_empty()) else { return Ok(None) };
        let takes_list = |constructor: &Callable| match *constructor {
            Callable::Function(function) => {
                let first = self.functions[function.0].signature.parameters.first();
                first.is_some_and(|first| self.initializer_list_element(first.referred()).is_some())
            }
            Callable::Template(template) => {
                let Pattern::Function(written) = self.templates[template.0].first.pattern else {
                    return false;
                };
                written.signature.parameters.first().is_some_and(|first| listed_pattern(&first.ty).is_some())
            }
        };
        let mut constructors = self.classes[class.0].constructors.clone();
        constructors.retain(takes_list);
        if constructors.is_empty() {
            return Ok(None);
        }
        let list = vec![Expr::effect(ExprKind::Braces(elements.to_vec()), span)];
        match self.resolve(&Call::free(&constructors, &list, span))? {
            Resolution::Chosen(chosen) => self.call_constructor(chosen.function, ty, list, span).map(Some),
            _ => Ok(None),
        }
    }

    pub(super) fn initializer_list_element(&self, ty: Type) -> Option<Type> {
        let class = &self.classes[ty.class()?.0];
        match class.origin.as_ref()?.arguments[..] {
            [Entity::Type(element)] if class.name == "initializer_list" && self.is_bundled(class.span) => {
                Some(element)
            }
            _ => None,
        }
    }

    pub(super) fn initializer_list_of(&mut self, element: Type, span: Span) -> Result<Type> {
        if let Some(Entity::Template(template)) =
            self.standard_namespace().and_then(|standard| self.own(standard, "initializer_list"))
            && let Entity::Type(ty) = self.instantiate(template, vec![Entity::Type(element)], span)?
        {
            return Ok(ty);
        }
        Err(problems::braces_without_type(span))
    }

    /// A pointer to a temporary array, then its length.
    fn initializer_list(&mut self, ty: Type, element: Type, elements: Vec<Expr>, span: Span) -> Result<Expr> {
        let count = elements.len() as u64;
        let values = elements.into_iter().map(|value| self.convert(value, element)).collect::<Result<_>>()?;
        let array = self.aggregate(element.array(Some(count)), values, span)?;
        let data = self.decay(array)?.with_type(element.qualified(Qualifiers::CONST).pointer());
        let size = Expr::integer(count, Type::SIZE, span);
        let steps = [(0, data), (POINTER_BYTES, size)]
            .map(|(offset, value)| destination(ty, span).part(offset, value.ty, "").initialize(value));
        Ok(build(ty, steps.into(), span))
    }
}

pub fn is_text(ty: Type) -> bool {
    matches!(ty.kind, Kind::Array(Type { kind: Kind::Char | Kind::SignedChar | Kind::UnsignedChar, .. }, _))
}

/// Whether some value of one arithmetic type does not fit the other.
fn narrows(from: Type, to: Type) -> bool {
    let (Some(source), Some(target), true) =
        (from.scalar(), to.scalar(), from.is_arithmetic() && to.is_arithmetic() && !from.is_enum())
    else {
        return false;
    };
    match (from.kind, to.kind) {
        _ if from.is_float() != to.is_float() => true,
        (Kind::Bool, _) => false,
        (_, Kind::Bool) => true,
        _ if source.is_signed() == target.is_signed() => source.size() > target.size(),
        _ => source.is_signed() || source.size() >= target.size(),
    }
}
