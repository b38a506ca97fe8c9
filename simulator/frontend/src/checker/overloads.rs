//! Overload resolution.

use std::cmp::Ordering;

use warpsim_lexer::Span;

use super::ranking::{Rank, Tier};
use super::{Callable, Checker, Entity, Function, OverloadSet, Pattern, Source};
use crate::intern::Name;
use crate::tree::{Expr, ExprKind, FunctionId};
use crate::types::{ClassId, Type};
use crate::{Result, problems};

pub struct Call<'c> {
    /// Candidates that take the first argument as their object.
    pub members: &'c [Callable],
    pub free: &'c [Callable],
    pub explicit: Option<&'c [Entity]>,
    pub arguments: &'c [Expr],
    pub allow_user: bool,
    pub span: Span,
}

impl<'c> Call<'c> {
    pub fn free(free: &'c [Callable], arguments: &'c [Expr], span: Span) -> Self {
        Self { members: &[], free, explicit: None, arguments, allow_user: true, span }
    }
}

pub struct Candidate {
    pub function: FunctionId,
    pub is_member: bool,
    pub ranks: Vec<Rank>,
}

impl Candidate {
    pub fn is_exact(&self) -> bool {
        self.ranks.iter().all(|rank| rank.tier <= Tier::Exact)
    }
}

pub enum Resolution {
    Chosen(Candidate),
    Ambiguous(FunctionId, FunctionId),
    NoneViable,
}

impl Checker<'_> {
    pub(super) fn resolve(&mut self, call: &Call) -> Result<Resolution> {
        let mut viable = Vec::new();
        for (callables, is_member) in [(call.members, true), (call.free, false)] {
            for &callable in callables {
                viable.extend(self.candidate(callable, is_member, call)?);
            }
        }
        let mut best = 0;
        for index in 1..viable.len() {
            if self.is_better(&viable[index], &viable[best])? {
                best = index;
            }
        }
        for (index, other) in viable.iter().enumerate() {
            if index != best
                && other.function != viable[best].function
                && !self.is_better(&viable[best], other)?
            {
                let constraints =
                    [&viable[best], other].map(|each| self.constraint_of(&self.functions[each.function.0]));
                if let [Some(_), Some(_)] = constraints {
                    return Err(problems::constraints_compared(call.span));
                }
                return Ok(Resolution::Ambiguous(viable[best].function, other.function));
            }
        }
        Ok(if viable.is_empty() {
            Resolution::NoneViable
        } else {
            Resolution::Chosen(viable.swap_remove(best))
        })
    }

    fn candidate(&mut self, callable: Callable, is_member: bool, call: &Call) -> Result<Option<Candidate>> {
        let (object, arguments) = call.arguments.split_at(usize::from(is_member));
        let function = match callable {
            Callable::Function(function) => call.explicit.is_none().then_some(function),
            Callable::Template(template) => {
                self.deduce_call(template, call.explicit, arguments, None, call.span)?
            }
        };
        let Some(function) = function.filter(|&function| self.takes(function, arguments.len())) else {
            return Ok(None);
        };
        if self.gives_way(function) {
            return Ok(None);
        }
        let Some(mut ranks) =
            object.iter().map(|object| self.rank_object(object, function)).collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        // Beside operators that are not members, one that a base declares needs the object converted.
        if let ([rank], [object], false) = (&mut ranks[..], object, call.free.is_empty()) {
            *rank = rank.through_bases(self.steps_to_member(object.ty, self.functions[function.0].name));
        }
        let signature = self.functions[function.0].signature;
        for (index, argument) in arguments.iter().enumerate() {
            let rank = match signature.parameters.get(index) {
                Some(&parameter) => self.rank(argument, parameter, call.allow_user)?,
                None => Some(Rank::of(Tier::Ellipsis)),
            };
            let Some(rank) = rank else { return Ok(None) };
            ranks.push(rank);
        }
        Ok(self.meets_requires(function)?.then_some(Candidate { function, is_member, ranks }))
    }

    fn steps_to_member(&self, ty: Type, name: Name) -> u8 {
        let steps = |class: ClassId| {
            let declares = |base: &ClassId| self.own(self.classes[base.0].scope, name).is_some();
            self.base_offset(class, self.lineage(class).into_iter().find(declares)?)
        };
        ty.class().and_then(steps).map_or(0, |(_, steps)| steps)
    }

    pub(super) fn takes(&self, function: FunctionId, count: usize) -> bool {
        let function = &self.functions[function.0];
        function.defaults.iter().skip(count).all(Option::is_some)
            && (count <= function.defaults.len() || function.signature.variadic)
    }

    fn is_better(&mut self, first: &Candidate, second: &Candidate) -> Result<bool> {
        let orders: Vec<_> = first.ranks.iter().zip(&second.ranks).map(|(a, b)| a.compare(*b)).collect();
        if orders.contains(&Ordering::Greater) || orders.contains(&Ordering::Less) {
            return Ok(!orders.contains(&Ordering::Greater));
        }
        let (a, b) = (&self.functions[first.function.0], &self.functions[second.function.0]);
        // On a tie, the reader's function beats a bundled one, and a class's own beats its base's.
        let precedence = |function: &Function| {
            let depth = function.class.map_or(0, |class| self.lineage(class).len());
            (
                !self.is_bundled(function.span),
                depth,
                !matches!(function.source, Source::Inherited(_)),
                self.constraint_of(function).is_some(),
            )
        };
        let takes_precedence = precedence(a) > precedence(b);
        Ok(
            match (
                a.origin.as_ref().map(|origin| origin.template),
                b.origin.as_ref().map(|origin| origin.template),
            ) {
                (Some(a), Some(b)) if first.is_member == second.is_member => {
                    let count = first.ranks.len() - usize::from(first.is_member);
                    self.more_specialized(a, b, count)?
                        || (takes_precedence && !self.more_specialized(b, a, count)?)
                }
                (Some(a), Some(b)) => {
                    let (member, free) = if first.is_member { (a, b) } else { (b, a) };
                    self.more_specialized(free, member, first.ranks.len() - 1)? != first.is_member
                }
                (None, None) => takes_precedence,
                (a, _) => a.is_none(),
            },
        )
    }

    pub(super) fn is_explicit(&self, callable: Callable) -> bool {
        match callable {
            Callable::Function(function) => self.functions[function.0].specifiers.is_explicit,
            Callable::Template(template) => {
                let pattern = self.templates[template.0].first.pattern;
                matches!(pattern, Pattern::Function(written) if written.specifiers.is_explicit)
            }
        }
    }

    pub(super) fn choose(&mut self, name: &str, call: &Call) -> Result<Candidate> {
        match self.resolve(call)? {
            Resolution::Chosen(candidate) => Ok(candidate),
            Resolution::Ambiguous(a, b) => {
                Err(problems::ambiguous_call(call.span, self.show_signature(a), self.show_signature(b)))
            }
            Resolution::NoneViable => Err(self.explain_mismatch(name, call)?),
        }
    }

    /// The function that an overloaded name means when it is not called: the one of type `target`, or the only one.
    pub(super) fn pick_function(
        &mut self,
        set: &OverloadSet,
        target: Option<Type>,
        span: Span,
    ) -> Result<Option<FunctionId>> {
        let target = target.filter(|target| target.is_function());
        let mut found = Vec::new();
        for &callable in &set.callables {
            found.extend(match callable {
                Callable::Function(function) => set.explicit.is_none().then_some(function),
                Callable::Template(template) => {
                    self.deduce_address(template, set.explicit.as_deref(), target, span)?
                }
            });
        }
        let Some(target) = target else { return Ok(if let [only] = found[..] { Some(only) } else { None }) };
        let mut best: Option<FunctionId> = None;
        for function in found {
            let qualifiers = self.functions[function.0].this.unwrap_or_default();
            let template_of = |function: FunctionId| {
                self.functions[function.0].origin.as_ref().map(|origin| origin.template)
            };
            let is_better = match (template_of(function), best.map(template_of)) {
                (_, Some(None)) => false,
                (Some(own), Some(Some(other))) => self.more_specialized(own, other, usize::MAX)?,
                _ => true,
            };
            if is_better
                && let ty = (Type { qualifiers, ..self.function_type(function, span)? })
                && (ty == target || ty.adds_noexcept_to(target))
            {
                best = Some(function);
            }
        }
        Ok(best)
    }

    /// What the name `set` means, once `function` has been picked from it.
    pub(super) fn picked_value(
        &mut self,
        set: &OverloadSet,
        function: FunctionId,
        span: Span,
    ) -> Result<Expr> {
        match self.functions[function.0] {
            Function { class: Some(class), this, .. }
                if set.is_address && (this.is_some() || self.classes[class.0].is_closure) =>
            {
                self.method_pointer(function, class, span)
            }
            _ => self.function_place(function, span),
        }
    }

    /// Gives a function's name its type, where only one meaning is possible.
    pub(super) fn settle(&mut self, value: Expr) -> Result<Expr> {
        match &value.kind {
            ExprKind::Overloads(set) => {
                let function = self
                    .pick_function(set, None, value.span)?
                    .ok_or_else(|| problems::unresolved_overload(value.span, set.name))?;
                self.picked_value(set, function, value.span)
            }
            ExprKind::Braces(_) | ExprKind::Designated(..) => Err(problems::braces_without_type(value.span)),
            _ => Ok(value),
        }
    }
}
