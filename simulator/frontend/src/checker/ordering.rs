//! Which of several templates or specialisations fits most closely.
//!
//! One is at least as specialised as another if the other accepts it with made-up arguments.

use warpsim_lexer::Span;

use super::constraints::first_constraint;
use super::deduction::Deduction;
use super::instantiation::distribute;
use super::{Checker, Completion, Entity, Form, Matching, Pattern, ScopeId, ScopeKind, TemplateId, tolerate};
use crate::syntax::{self, Parameter, TemplateParameter, TypeKind};
use crate::types::{Kind, Type};
use crate::{Result, problems};

/// Made-up values start here and go up in twos, so that no pattern is likely to spell one or its neighbour.
const MADE_UP_VALUE: u64 = 1009;

/// A pattern without its outer reference and qualifiers.
pub fn bare(pattern: &syntax::Type) -> &syntax::Type {
    match &pattern.kind {
        TypeKind::Reference(inner) | TypeKind::RvalueReference(inner) | TypeKind::Qualified(inner, _) => {
            bare(inner)
        }
        _ => pattern,
    }
}

/// Between equal patterns, `const T&` beats `T&`, and either beats `T&&` or a pack.
fn tie_break(parameter: &Parameter) -> (bool, u8) {
    let reference = match &parameter.ty.kind {
        TypeKind::Reference(inner) => 1 + u8::from(matches!(inner.kind, TypeKind::Qualified(..))),
        _ => 0,
    };
    (parameter.expansion.is_none(), reference)
}

impl<'a> Checker<'a> {
    pub(super) fn made_up_arguments(&mut self, parameters: &[TemplateParameter]) -> Vec<Entity> {
        let mut arguments = Vec::new();
        for parameter in parameters {
            let class = self.new_class(parameter.name, ScopeId::GLOBAL, Span::default());
            let argument = match parameter.ty {
                Some(_) => Entity::Constant(MADE_UP_VALUE + 2 * arguments.len() as u64, Type::INT),
                None => Entity::Type(Kind::Class(class).into()),
            };
            arguments.push(if parameter.is_pack { Entity::Pack(vec![argument]) } else { argument });
        }
        arguments
    }

    /// Binds what was deduced, leaving the rest undeclared.
    pub(super) fn deduced_scope(
        &mut self,
        parameters: &'a [TemplateParameter],
        deduction: Deduction<'a>,
        parent: ScopeId,
    ) -> Result<Option<ScopeId>> {
        let scope = self.new_scope(ScopeKind::Template, parent);
        for (parameter, value) in parameters.iter().zip(deduction.values) {
            let Some(value) = value.or(parameter.is_pack.then(|| Entity::Pack(Vec::new()))) else { continue };
            let fitted =
                self.within(scope, |checker| checker.fit_argument(parameter, value, Span::default()));
            let Some(value) = tolerate(fitted)? else { return Ok(None) };
            self.bind(scope, parameter.name, value);
        }
        Ok((!deduction.conflicts).then_some(scope))
    }

    fn pattern_arguments<T>(
        &mut self,
        template: TemplateId,
        pattern: &Matching<'a, T>,
        scope: ScopeId,
    ) -> Result<Option<Vec<Entity>>> {
        let (site, parameters) = (self.context.site, self.templates[template.0].form.parameters);
        let written = tolerate(self.instantiating(scope, site, |checker| {
            checker.ignoring_access(pattern.parameters.is_empty(), |checker| {
                checker.template_arguments(pattern.arguments)
            })
        }))?;
        match written.and_then(|written| distribute(parameters, &written)) {
            Some(given) => tolerate(self.complete_arguments(template, given, site)),
            None => Ok(None),
        }
    }

    /// The scope in which a pattern's arguments come out as these, if there is one.
    pub(super) fn match_arguments<T>(
        &mut self,
        template: TemplateId,
        pattern: &Matching<'a, T>,
        arguments: &[Entity],
    ) -> Result<Option<ScopeId>> {
        let mut deduction = Deduction::new(pattern.parameters, pattern.scope);
        self.deduce_arguments(&mut deduction, pattern.arguments, arguments)?;
        if deduction
            .values
            .iter()
            .zip(pattern.parameters)
            .any(|(value, parameter)| value.is_none() && !parameter.is_pack)
        {
            return Ok(None);
        }
        let Some(scope) = self.deduced_scope(pattern.parameters, deduction, pattern.scope)? else {
            return Ok(None);
        };
        Ok((self.pattern_arguments(template, pattern, scope)?.as_deref() == Some(arguments)).then_some(scope))
    }

    /// The most specialised declaration for these arguments, and the scope to read it in.
    pub(super) fn choose_pattern(
        &mut self,
        template: TemplateId,
        arguments: &[Entity],
        span: Span,
    ) -> Result<(Pattern<'a>, ScopeId)> {
        // A member template may be defined outside its class.
        if let Some(outer) = self.templates[template.0].class
            && self.classes[outer.0].completion == Completion::Complete
            && !self.is_bundled(self.classes[outer.0].span)
        {
            self.apply_outside_definitions(outer)?;
        }
        let form = self.templates[template.0].form;
        self.instantiating(form.scope, span, |checker| {
            let mut best: Option<(Matching<'a, Pattern<'a>>, ScopeId)> = None;
            for candidate in checker.templates[template.0].specializations.clone() {
                if let Some(scope) = checker.match_arguments(template, &candidate, arguments)?
                    && checker.within(scope, |checker| {
                        checker.all_hold(
                            candidate.parameters.iter().flat_map(|parameter| &parameter.constraints),
                        )
                    })?
                    && best
                        .map_or(Ok(true), |(other, _)| checker.is_narrower(template, &candidate, &other))?
                {
                    best = Some((candidate, scope));
                }
            }
            Ok(match best {
                Some((chosen, scope)) => (chosen.declaration, scope),
                None => (form.pattern, checker.bind_arguments(form.parameters, arguments, form.scope)),
            })
        })
    }

    fn is_narrower<T>(
        &mut self,
        template: TemplateId,
        narrow: &Matching<'a, T>,
        wide: &Matching<'a, T>,
    ) -> Result<bool> {
        if let Some(constraint) = first_constraint(wide.parameters) {
            let is_settled = first_constraint(narrow.parameters).is_none();
            return if is_settled { Ok(false) } else { Err(problems::constraints_compared(constraint.span)) };
        }
        let made_up = self.made_up_arguments(narrow.parameters);
        let scope = self.bind_arguments(narrow.parameters, &made_up, narrow.scope);
        match self.pattern_arguments(template, narrow, scope)? {
            Some(arguments) => Ok(self.match_arguments(template, wide, &arguments)?.is_some()),
            None => Ok(false),
        }
    }

    /// Each parameter's type without reference or qualifiers; `None` where made-up arguments do not work.
    fn bare_parameters(
        &mut self,
        written: &'a [Parameter],
        scope: ScopeId,
        count: usize,
    ) -> Result<Vec<Option<Type>>> {
        let mut types = Vec::new();
        for parameter in written.iter().take(count) {
            match tolerate(self.within(scope, |checker| checker.parameter_types(parameter)))? {
                Some(found) => types.extend(found.into_iter().map(|ty| Some(ty.referred().unqualified()))),
                None => types.push(None),
            }
        }
        Ok(types)
    }

    fn at_least_as_specialized(
        &mut self,
        (narrow, first): (Form<'a>, &'a [Parameter]),
        (wide, second): (Form<'a>, &'a [Parameter]),
        count: usize,
    ) -> Result<bool> {
        let made_up = self.made_up_arguments(narrow.parameters);
        let scope = self.bind_arguments(narrow.parameters, &made_up, narrow.scope);
        let actuals = self.bare_parameters(first, scope, count)?;
        let mut deduction = Deduction::new(wide.parameters, wide.scope);
        let patterns = second.iter().map(|pattern| (bare(&pattern.ty), pattern.expansion.as_ref()));
        self.deduce_list(&mut deduction, patterns, &actuals, |checker, deduction, pattern, actual| {
            actual.map_or(Ok(()), |actual| checker.deduce_type(deduction, pattern, actual))
        })?;
        let Some(scope) = self.deduced_scope(wide.parameters, deduction, wide.scope)? else {
            return Ok(false);
        };
        let accepted = self.bare_parameters(second, scope, count)?;
        Ok(actuals.iter().zip(&accepted).all(|(actual, accepted)| actual.is_none() || actual == accepted))
    }

    /// Judged on the first `count` parameters, which the call supplies. Between an operator that is a member and one
    /// that is not, the object takes no part.
    pub(super) fn more_specialized(
        &mut self,
        first: TemplateId,
        second: TemplateId,
        count: usize,
    ) -> Result<bool> {
        let [is_first_member, is_second_member] =
            [first, second].map(|each| self.templates[each.0].class.is_some());
        let (first, second) = (self.templates[first.0].first, self.templates[second.0].first);
        let (Pattern::Function(a), Pattern::Function(b)) = (first.pattern, second.pattern) else {
            return Ok(false);
        };
        let a = a
            .signature
            .parameters
            .get(usize::from(is_second_member && !is_first_member)..)
            .unwrap_or_default();
        let b = b
            .signature
            .parameters
            .get(usize::from(is_first_member && !is_second_member)..)
            .unwrap_or_default();
        let (first, second) = ((first, a), (second, b));
        if !self.at_least_as_specialized(first, second, count)? {
            return Ok(false);
        }
        if !self.at_least_as_specialized(second, first, count)? {
            return Ok(true);
        }
        let order = a
            .iter()
            .map(tie_break)
            .zip(b.iter().map(tie_break))
            .map(|(a, b)| a.cmp(&b))
            .find(|order| order.is_ne());
        Ok(order.map_or(a.len() < b.len(), std::cmp::Ordering::is_gt))
    }

    /// Whether two declarations of a function template take the same parameters, for made-up arguments.
    pub(super) fn same_signature(&mut self, first: Form<'a>, second: Form<'a>) -> Result<bool> {
        let (Pattern::Function(a), Pattern::Function(b)) = (first.pattern, second.pattern) else {
            return Ok(false);
        };
        let kinds = |form: Form| {
            form.parameters
                .iter()
                .map(|parameter| (parameter.ty.is_some(), parameter.is_pack))
                .collect::<Vec<_>>()
        };
        let shape = |function: &syntax::Function| {
            (
                (function.signature.qualifiers, function.signature.object),
                function.signature.parameters.iter().map(tie_break).collect::<Vec<_>>(),
            )
        };
        if kinds(first) != kinds(second) || shape(a) != shape(b) {
            return Ok(false);
        }
        let made_up = self.made_up_arguments(first.parameters);
        let scopes = [first, second].map(|form| self.bind_arguments(form.parameters, &made_up, form.scope));
        Ok(self.bare_parameters(&a.signature.parameters, scopes[0], usize::MAX)?
            == self.bare_parameters(&b.signature.parameters, scopes[1], usize::MAX)?)
    }
}
