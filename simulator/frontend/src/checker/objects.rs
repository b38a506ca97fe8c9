//! Copying, assigning and destroying whole objects, arrays included.

use std::ops::Range;

use warpsim_ir::{Binary, Compare};

use super::initialization::{build, destination};
use super::{Checker, OverloadSet, Special, tolerate};
use crate::Result;
use crate::tree::{Expr, ExprKind, Loop, Statement};
use crate::types::{Kind, Type};

impl Checker<'_> {
    /// Computes a scalar once, for use several times.
    pub(super) fn keep(&mut self, value: Expr, setup: &mut Vec<Statement>) -> Expr {
        let (span, local) = (value.span, self.new_local("", value.ty, value.span));
        setup.push(Statement::Declare(local, Some(value)));
        self.local_place(local, span).load()
    }

    /// As [`Self::keep`], but the value's temporaries last as long as the enclosing expression's.
    pub(super) fn keep_in_expression(&mut self, value: Expr, setup: &mut Vec<Expr>) -> Expr {
        let (ty, span) = (value.ty, value.span);
        let local = self.new_local("", ty, span);
        setup.push(Expr::lvalue(
            ExprKind::Temporary { local, value: Box::new(value), cleanup: None },
            ty,
            span,
        ));
        self.local_place(local, span).load()
    }

    /// A loop that runs `action` with each index from `start` up to `end`.
    fn count_up(
        &mut self,
        start: Expr,
        end: Expr,
        action: impl FnOnce(&mut Self, Expr) -> Result<Expr>,
    ) -> Result<Expr> {
        let span = start.span;
        let counter = self.new_local("", Type::SIZE, span);
        let index = self.local_place(counter, span).load();
        let step = self
            .local_place(counter, span)
            .assign(index.clone().binary(Binary::Add, Expr::integer(1, Type::SIZE, span)));
        let body = Statement::Expression(action(self, index.clone())?);
        let repeat = Loop {
            condition: Some(index.compare(Compare::Less, end)),
            tests_first: true,
            body,
            step: Some(step),
            unroll: None,
            span,
        };
        let statements = vec![Statement::Declare(counter, Some(start)), Statement::Loop(Box::new(repeat))];
        Ok(Expr::effect(ExprKind::Statements(statements, Box::new(Expr::nothing(span))), span))
    }

    fn element_at(&self, first: Expr, index: Expr) -> Expr {
        let size = first.ty.pointee().map_or(0, |element| self.size(element));
        first.offset(index, size as i64).pointed_at()
    }

    fn element_of(&self, array: Expr, index: Expr) -> Expr {
        let (pointer, category) = (array.ty.decayed(), array.category);
        self.element_at(array.address().with_type(pointer), index).with_category(category)
    }

    fn each_index(
        &mut self,
        range: Range<u64>,
        like: &Expr,
        action: impl FnOnce(&mut Self, Expr) -> Result<Expr>,
    ) -> Result<Expr> {
        let [start, end] = [range.start, range.end].map(|bound| Expr::integer(bound, Type::SIZE, like.span));
        self.count_up(start, end, action)
    }

    /// Whether a half-built object must destroy its finished parts of this type when an exception passes.
    fn needs_undo(&self, part: Type) -> bool {
        self.program.catches && !self.is_on_device() && self.non_trivial(part).destroy
    }

    /// Adds the step that initialises one part of an object, and the one that undoes it.
    pub(super) fn initialize_part(&mut self, part: Expr, value: Expr, steps: &mut Vec<Expr>) -> Result<()> {
        let span = part.span;
        let undo = if self.needs_undo(part.ty) { self.destroy(part.clone())? } else { None };
        steps.push(part.initialize(value));
        steps.extend(undo.map(|undo| Expr::effect(ExprKind::Undo(Box::new(undo)), span)));
        Ok(())
    }

    /// A loop that initialises the elements of `first` from `start` up to `end`, each with what `value` gives.
    fn initialize_each(
        &mut self,
        first: &Expr,
        [start, end]: [Expr; 2],
        value: impl FnOnce(&mut Self, Expr) -> Result<Expr>,
    ) -> Result<Expr> {
        let (mut undo, start_index) = (None, start.clone());
        let mut each = self.count_up(start, end, |checker, index| {
            let element = checker.element_at(first.clone(), index.clone());
            if checker.needs_undo(element.ty) {
                let begun = checker.element_at(first.clone(), start_index.clone()).address();
                undo =
                    checker.destroy_elements(begun, index.clone().binary(Binary::Subtract, start_index))?;
            }
            Ok(element.initialize(value(checker, index)?))
        })?;
        if let (ExprKind::Statements(statements, _), Some(undo)) = (&mut each.kind, undo) {
            statements.insert(statements.len() - 1, Statement::DeferForException(undo));
        }
        Ok(each)
    }

    /// A step that initialises some elements of the array being built, each with `value`.
    pub(super) fn fill(&mut self, array: Type, range: Range<u64>, value: Expr) -> Result<Expr> {
        let span = value.span;
        let first = destination(array, span).address().with_type(array.unqualified().decayed());
        let bounds = [range.start, range.end].map(|bound| Expr::integer(bound, Type::SIZE, span));
        self.initialize_each(&first, bounds, |_, _| Ok(value))
    }

    /// Constructs `count` elements at `first`: from `listed` and then zero, or else by default.
    pub(super) fn construct_elements(
        &mut self,
        first: &Expr,
        count: &Expr,
        listed: Option<Vec<Expr>>,
    ) -> Result<Expr> {
        let (element, span) = (first.ty.pointee().unwrap_or(Type::CHAR), first.span);
        let rest = if listed.is_some() {
            tolerate(self.value_initialize(element, span))?
        } else {
            self.default_initialize(element, span)?
        };
        let (mut steps, listed) = (Vec::new(), listed.unwrap_or_default());
        let start = Expr::integer(listed.len() as u64, Type::SIZE, span);
        for (index, value) in (0u64..).zip(listed) {
            let place = self.element_at(first.clone(), Expr::integer(index, Type::SIZE, span));
            let value = self.convert(value, element)?;
            self.initialize_part(place, value, &mut steps)?;
        }
        if let Some(value) = rest {
            steps.push(self.initialize_each(first, [start, count.clone()], |_, _| Ok(value))?);
        }
        Ok(if self.needs_undo(element) {
            first.clone().pointed_at().initialize(build(element, steps, span))
        } else {
            Expr::sequence(steps, Expr::nothing(span))
        })
    }

    /// Last to first.
    pub(super) fn destroy_elements(&mut self, first: Expr, count: Expr) -> Result<Option<Expr>> {
        if !first.ty.pointee().is_some_and(|element| self.non_trivial(element).destroy) {
            return Ok(None);
        }
        let [zero, one] = [0, 1].map(|value| Expr::integer(value, Type::SIZE, first.span));
        let last = count.clone().binary(Binary::Subtract, one);
        let each = self.count_up(zero, count, |checker, index| {
            let element = checker.element_at(first, last.binary(Binary::Subtract, index));
            let span = element.span;
            Ok(checker.destroy(element)?.unwrap_or_else(|| Expr::nothing(span)))
        });
        each.map(Some)
    }

    /// Ends an object whose exact type is known. `None` when that takes no code.
    pub(super) fn destroy(&mut self, place: Expr) -> Result<Option<Expr>> {
        self.destroy_as(place, false)
    }

    pub(super) fn destroy_as(&mut self, place: Expr, dispatch: bool) -> Result<Option<Expr>> {
        let (ty, span) = (place.ty.unqualified(), place.span);
        match ty.kind {
            _ if !self.non_trivial(ty).destroy => {
                if self.context.unevaluated {
                    self.check_special(ty, Special::Destructor, span)?;
                }
                Ok(None)
            }
            Kind::Array(_, extent) => self.destroy_elements(
                place.address().with_type(ty.decayed()),
                Expr::integer(extent.unwrap_or(0), Type::SIZE, span),
            ),
            _ => {
                let destructor = ty.class().and_then(|class| self.classes[class.0].destructor);
                destructor
                    .map(|destructor| {
                        self.call_function(destructor, Some(place.with_type(ty)), Vec::new(), dispatch, span)
                    })
                    .transpose()
            }
        }
    }

    /// A copy of an object, or a move if it is expiring.
    pub(super) fn copy_of(&mut self, source: Expr) -> Result<Expr> {
        let (ty, span) = (source.ty, source.span);
        match ty.kind {
            _ if !self.non_trivial(ty).copy => Ok(source.load()),
            Kind::Array(_, extent) => {
                let first = destination(ty, span).address().with_type(ty.unqualified().decayed());
                let bounds = [0, extent.unwrap_or(0)].map(|bound| Expr::integer(bound, Type::SIZE, span));
                let each = self.initialize_each(&first, bounds, |checker, index| {
                    checker.copy_of(checker.element_of(source, index))
                })?;
                Ok(build(ty, vec![each], span))
            }
            _ => self.construct(ty, vec![source], span),
        }
    }

    pub(super) fn assign_elements(&mut self, target: Expr, source: Expr) -> Result<Expr> {
        let span = target.span;
        match target.ty.kind {
            _ if !self.non_trivial(target.ty).assign => Ok(target.assign(source.load())),
            Kind::Array(_, extent) => self.each_index(0..extent.unwrap_or(0), &target, |checker, index| {
                checker.assign_elements(
                    checker.element_of(target.clone(), index.clone()),
                    checker.element_of(source.clone(), index),
                )
            }),
            // Each part is assigned as its own class, even if that operator is virtual.
            _ => match self.methods(&target, "operator=") {
                Some(set) => {
                    self.call_overloads(OverloadSet { is_qualified: true, ..set }, vec![source], span)
                }
                None => self.binary_operator("=", target, source, span),
            },
        }
    }
}
