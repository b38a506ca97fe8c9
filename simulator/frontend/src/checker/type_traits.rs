//! The questions about types that `<type_traits>` is written over, and the `noexcept` operator.

use warpsim_lexer::Span;

use super::{Checker, Context, Entity, ScopeId, Source, Special, tolerate};
use crate::syntax::{self, Access, DESTRUCTOR, Noexcept, TemplateArgument, TypeTrait};
use crate::tree::{Call, Callee, Expr, ExprKind, FunctionId};
use crate::types::{ClassId, Kind, Type};
use crate::{Result, problems};

/// What running an expression would involve.
#[derive(Default)]
struct Needs {
    calls: Vec<FunctionId>,
    /// It has a `throw`, or a call whose target is not known.
    may_throw: bool,
}

impl Needs {
    fn note(&mut self, part: &Expr) {
        let is_noexcept =
            |function: Type| matches!(function.kind, Kind::Function(signature) if signature.is_noexcept);
        match part.kind {
            ExprKind::Call(Call { callee: Callee::Function(function), .. }) => self.calls.push(function),
            ExprKind::Call(Call { callee: Callee::Pointer(ref pointer), .. })
                if pointer.ty.pointee().is_some_and(is_noexcept) => {}
            ExprKind::Call(_) | ExprKind::Unwind => self.may_throw = true,
            _ => {}
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn trait_expression(
        &mut self,
        question: TypeTrait,
        arguments: &'a [TemplateArgument],
        span: Span,
    ) -> Result<Expr> {
        let as_type = |argument| match argument {
            Entity::Type(ty) => Ok(ty),
            _ => Err(problems::invalid_type(span)),
        };
        let types =
            self.template_arguments(arguments)?.into_iter().map(as_type).collect::<Result<Vec<_>>>()?;
        // A trait has no more access than code outside every class.
        let outside = Context { unevaluated: true, ..Context::at(ScopeId::GLOBAL, self.context.site) };
        let answer = self.with_context(outside, |checker| checker.type_trait(question, &types, span))?;
        Ok(Expr::integer(answer, Type::BOOL, span))
    }

    fn type_trait(&mut self, question: TypeTrait, types: &[Type], span: Span) -> Result<bool> {
        Ok(match (question, types) {
            (TypeTrait::Same, [a, b]) => a == b,
            (TypeTrait::Enum, [ty]) => ty.is_enum(),
            (TypeTrait::Class | TypeTrait::Union, [ty]) => {
                let Some(class) = ty.class() else { return Ok(false) };
                tolerate(self.instantiate_class(class, span))?;
                self.classes[class.0].is_union == (question == TypeTrait::Union)
            }
            (TypeTrait::BaseOf, &[base, derived]) => {
                self.type_trait(TypeTrait::Class, &[base], span)?
                    && self.steps_to_base(derived, base)?.is_some()
            }
            (TypeTrait::Convertible, &[from, to]) if from.is_void() || to.is_void() => {
                from.is_void() && to.is_void()
            }
            (TypeTrait::Convertible, &[from, to]) => {
                let conversion = self.check_concrete(to, span).and_then(|()| {
                    self.convert(declared_value(from, span), to).and_then(|value| self.materialize(value))
                });
                self.needs_if_valid(conversion)?.is_some()
            }
            (
                TypeTrait::Constructible
                | TypeTrait::NothrowConstructible
                | TypeTrait::TriviallyConstructible,
                [ty, from @ ..],
            ) => {
                let construction = self.trial_construction(*ty, from, span);
                let Some(needs) = self.needs_if_valid(construction)? else { return Ok(false) };
                match question {
                    TypeTrait::NothrowConstructible => !self.may_throw(&needs)?,
                    TypeTrait::TriviallyConstructible => self.is_trivial(&needs),
                    _ => true,
                }
            }
            (
                TypeTrait::Assignable | TypeTrait::NothrowAssignable | TypeTrait::TriviallyAssignable,
                &[to, from],
            ) => {
                if from.is_void() {
                    return Ok(false);
                }
                if to.class().is_none()
                    && !matches!(to.kind, Kind::Reference(_))
                    && to.referred().class().is_none()
                {
                    return Ok(false);
                }
                let assignment =
                    self.binary_operator("=", declared_value(to, span), declared_value(from, span), span);
                let Some(needs) = self.needs_if_valid(assignment)? else { return Ok(false) };
                match question {
                    TypeTrait::NothrowAssignable => !self.may_throw(&needs)?,
                    TypeTrait::TriviallyAssignable => self.is_trivial(&needs),
                    _ => true,
                }
            }
            (_, &[ty]) => self.type_property(question, ty, span)?,
            _ => return Err(problems::built_in_arguments(span)),
        })
    }

    fn type_property(&mut self, question: TypeTrait, ty: Type, span: Span) -> Result<bool> {
        let is_unbounded = matches!(ty.kind, Kind::Array(_, None));
        if ty.is_void() || ty.is_function() || (is_unbounded && question == TypeTrait::TriviallyDestructible)
        {
            return Ok(false);
        }
        self.complete(ty.innermost(), span)?;
        let class = ty.class().map(|class| &self.classes[class.0]);
        let facts = |kind| ty.innermost().class().map(|class| self.facts(class, kind));
        let is_trivial = |kind| facts(kind).is_none_or(|facts| facts.is_trivial);
        let is_copied_as_bytes = !ty.is_reference()
            && Special::ALL.into_iter().all(|kind| kind == Special::DefaultConstructor || is_trivial(kind));
        Ok(match question {
            TypeTrait::TriviallyCopyable => is_copied_as_bytes,
            TypeTrait::Trivial => is_copied_as_bytes && is_trivial(Special::DefaultConstructor),
            TypeTrait::TriviallyDestructible => facts(Special::Destructor)
                .is_none_or(|facts| facts.is_trivial && !facts.is_deleted && !facts.is_private),
            TypeTrait::Empty => class.is_some_and(|class| class.is_empty && !class.is_union),
            TypeTrait::Polymorphic => class.is_some_and(|class| !class.virtuals.is_empty()),
            TypeTrait::Final => class.is_some_and(|class| class.is_final),
            TypeTrait::Abstract => class.is_some() && self.check_concrete(ty, span).is_err(),
            TypeTrait::Aggregate => self.is_aggregate(ty),
            TypeTrait::StandardLayout => self.has_standard_layout(ty),
            _ => return Err(problems::built_in_arguments(span)),
        })
    }

    fn has_standard_layout(&self, ty: Type) -> bool {
        let Some(id) = ty.innermost().class() else { return !ty.is_reference() };
        let class = &self.classes[id.0];
        let has_fields = |class: &ClassId| !self.classes[class.0].fields.is_empty();
        let accesses: Vec<Access> = class.fields.iter().map(|field| class.field_access(field)).collect();
        // A first field that is also a base cannot share its address.
        class.virtuals.is_empty()
            && class.fields.first().is_none_or(|first| first.offset == 0 || first.bits.is_some())
            && accesses.iter().all(|access| *access == accesses[0])
            && self.lineage(id).into_iter().filter(has_fields).count() <= 1
            && self.subobjects(id).iter().all(|part| self.has_standard_layout(part.ty))
    }

    /// `T object(declval<From>()...)`, with its destructor.
    fn trial_construction(&mut self, ty: Type, from: &[Type], span: Span) -> Result<Expr> {
        self.complete(ty, span)?;
        self.check_concrete(ty, span)?;
        let arguments = from.iter().map(|&from| declared_value(from, span)).collect();
        let value = self.direct_initialize(ty, arguments, span)?;
        self.materialize(value)
    }

    /// `None` if the expression is invalid, or calls a member that the compiler could not write.
    fn needs_if_valid(&mut self, trial: Result<Expr>) -> Result<Option<Needs>> {
        let Some(value) = tolerate(trial)? else { return Ok(None) };
        let mut needs = Needs::default();
        value.walk(&mut |part| needs.note(part));
        let mut next = 0;
        while let Some(&function) = needs.calls.get(next) {
            next += 1;
            if !matches!(self.functions[function.0].source, Source::Implicit(kind) if kind != Special::Destructor)
            {
                continue;
            }
            let Some(body) = tolerate(self.body(function))? else { return Ok(None) };
            if let Some(body) = body {
                body.statement.walk(&mut |part| needs.note(part));
            }
        }
        Ok(Some(needs))
    }

    pub(super) fn noexcept_expression(&mut self, operand: &'a syntax::Expr, span: Span) -> Result<Expr> {
        let value = self
            .unevaluated(|checker| checker.expression(operand).and_then(|value| checker.discarded(value)))?;
        let needs = self.needs_if_valid(Ok(value))?.unwrap_or_default();
        Ok(Expr::integer(!self.may_throw(&needs)?, Type::BOOL, span))
    }

    fn is_trivial(&self, needs: &Needs) -> bool {
        needs.calls.iter().all(|&function| self.is_trivial_member(function))
    }

    fn may_throw(&mut self, needs: &Needs) -> Result<bool> {
        for &function in &needs.calls {
            if !self.is_noexcept(function)? {
                return Ok(true);
            }
        }
        Ok(needs.may_throw)
    }

    /// Whether an exception that leaves one of the reader's functions ends the program.
    pub fn stops_exceptions(&mut self, id: FunctionId) -> Result<bool> {
        let function = &self.functions[id.0];
        let applies = self.program.catches
            && matches!(function.source, Source::Written(_))
            && !self.is_bundled(function.span);
        Ok(applies && tolerate(self.is_noexcept(id))? == Some(true))
    }

    /// What an implicit member calls is judged apart, and the C library throws nothing.
    pub(super) fn is_noexcept(&mut self, id: FunctionId) -> Result<bool> {
        let function = &self.functions[id.0];
        let is_stated =
            function.written_signature.is_some_and(|written| !matches!(written.noexcept, Noexcept::Unstated));
        if let (DESTRUCTOR, Some(class), false) = (function.name, function.class, is_stated) {
            let parts = self.subobjects(class).into_iter().filter(|_| self.destructors_may_throw);
            let calls =
                parts.filter_map(|part| self.classes[part.ty.innermost().class()?.0].destructor).collect();
            return self.may_throw(&Needs { calls, may_throw: false }).map(|throws| !throws);
        }
        let Some(written) = function.written_signature else { return Ok(true) };
        match &written.noexcept {
            Noexcept::Always => Ok(true),
            Noexcept::If(condition) => self.instantiating(function.scope, function.span, |checker| {
                checker.with_parameters(&written.parameters, |checker| checker.constant_condition(condition))
            }),
            Noexcept::Unstated => {
                let is_external =
                    matches!(function.source, Source::Missing) && self.is_bundled(function.span);
                Ok(matches!(function.source, Source::Implicit(_))
                    || (is_external && function.origin.is_none()))
            }
        }
    }
}

/// `std::declval<T>()`
fn declared_value(ty: Type, span: Span) -> Expr {
    Expr::placeholder(if ty.is_function() { ty.reference() } else { ty.rvalue_reference() }, span)
}
