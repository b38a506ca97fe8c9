//! Statements.

use warpsim_ir::Compare;
use warpsim_lexer::Span;

use super::{Checker, Entity, OverloadSet, ScopeKind, Special, tolerate};
use crate::intern::Name;
use crate::syntax::{self, Condition, Declaration, StatementKind as Written, TypeKind};
use crate::tree::{Cases, Category, Expr, ExprKind, Label, LocalId, Loop, Statement, Unroll};
use crate::types::{Kind, Type};
use crate::{Result, arithmetic, problems};

/// What jumps can reach from the current statement.
#[derive(Default)]
pub struct Flow {
    labels: Vec<LabelUse>,
    loops: u32,
    /// For each `return`, the local object that it names.
    pub returned: Vec<Option<LocalId>>,
    switches: Vec<(Type, Cases)>,
}

struct LabelUse {
    /// Empty for a `case`.
    name: Name,
    first_mention: Span,
    is_placed: bool,
    /// Each `goto` that came before the label, with the locals that had been initialised there.
    jumps: Vec<(Span, Vec<LocalId>)>,
}

impl Flow {
    fn label(&mut self, name: Name, span: Span) -> Label {
        let known = self.labels.iter().position(|label| label.name == name && !name.is_empty());
        Label(known.unwrap_or_else(|| {
            self.labels.push(LabelUse {
                name,
                first_mention: span,
                is_placed: name.is_empty(),
                jumps: Vec::new(),
            });
            self.labels.len() - 1
        }))
    }

    pub fn check_labels(&self) -> Result<()> {
        match self.labels.iter().find(|label| !label.is_placed) {
            Some(label) => Err(problems::undefined_label(label.first_mention, label.name)),
            None => Ok(()),
        }
    }
}

/// The loop that a statement is, or that ends the block around a `for`.
fn last_loop(statement: &mut Statement) -> Option<&mut Loop> {
    match statement {
        Statement::Loop(repeat) => Some(repeat),
        Statement::Block(statements, _) => last_loop(statements.last_mut()?),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn statements(
        &mut self,
        written: &'a [syntax::Statement],
        flow: &mut Flow,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        written.iter().try_for_each(|statement| self.statement(statement, flow, out))
    }

    pub(super) fn block(&mut self, written: &'a syntax::Block, flow: &mut Flow) -> Result<Statement> {
        self.scoped(written.end, |checker, out| checker.statements(&written.statements, flow, out))
    }

    fn scoped(
        &mut self,
        whole: Span,
        work: impl FnOnce(&mut Self, &mut Vec<Statement>) -> Result<()>,
    ) -> Result<Statement> {
        let mut statements = Vec::new();
        self.in_new_scope(|checker| work(checker, &mut statements))?;
        Ok(Statement::Block(
            statements,
            Span { start: whole.end.saturating_sub(1).max(whole.start), ..whole },
        ))
    }

    fn branch(&mut self, written: &'a syntax::Statement, flow: &mut Flow) -> Result<Statement> {
        self.scoped(written.span, |checker, out| checker.statement(written, flow, out))
    }

    fn loop_body(&mut self, written: &'a syntax::Statement, flow: &mut Flow) -> Result<Statement> {
        flow.loops += 1;
        let body = self.branch(written, flow);
        flow.loops -= 1;
        body
    }

    fn test(&mut self, written: &'a syntax::Expr, repeats: bool) -> Result<Expr> {
        let value = self.expression(written)?;
        self.check_condition(written, &value, repeats);
        self.condition(value)
    }

    fn effect(&mut self, written: &'a syntax::Expr) -> Result<Expr> {
        self.expression(written).and_then(|value| self.discarded(value))
    }

    fn statement(
        &mut self,
        written: &'a syntax::Statement,
        flow: &mut Flow,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let span = written.span;
        self.stack.check(span)?;
        let statement = match &written.kind {
            Written::Empty => return Ok(()),
            Written::Unsupported(error) => return Err(error.clone()),
            Written::Declarations(declarations) => {
                return declarations.iter().try_for_each(|declaration| self.declare(declaration, out));
            }
            Written::Expression(written) => {
                let value = self.expression(written)?;
                self.check_unused(written, span, &value);
                Statement::Expression(self.discarded(value)?)
            }
            Written::Block(block) => self.block(block, flow)?,
            Written::If { is_constexpr, condition, then, otherwise } => {
                self.scoped(span, |checker, out| {
                    checker.statements(&condition.setup, flow, out)?;
                    let statement = checker.if_statement(
                        *is_constexpr,
                        &condition.value,
                        then,
                        otherwise.as_deref(),
                        flow,
                    )?;
                    out.extend(statement);
                    Ok(())
                })?
            }
            Written::While { condition, body } => {
                self.loop_statement(Some(condition), None, body, flow, span)?
            }
            Written::DoWhile { body, condition } => {
                let body = self.loop_body(body, flow)?;
                Statement::Loop(Box::new(Loop {
                    condition: Some(self.test(condition, true)?),
                    tests_first: false,
                    body,
                    step: None,
                    unroll: None,
                    span,
                }))
            }
            Written::For { start, condition, step, body } => self.scoped(span, |checker, out| {
                checker.statement(start, flow, out)?;
                out.push(checker.loop_statement(condition.as_deref(), step.as_deref(), body, flow, span)?);
                Ok(())
            })?,
            Written::RangeFor { element, range, body } => {
                self.scoped(span, |checker, out| checker.range_for(element, range, body, flow, out))?
            }
            Written::Unrolled { factor, repeat } => {
                let unroll = self.unroll(factor.as_deref())?;
                self.statement(repeat, flow, out)?;
                if let Some(repeat) = out.last_mut().and_then(last_loop) {
                    repeat.unroll = unroll;
                }
                return Ok(());
            }
            Written::Switch { condition, body } => {
                self.scoped(span, |checker, out| checker.switch(condition, body, flow, out))?
            }
            Written::Case(value) => self.case(value.as_ref(), flow, span)?,
            Written::Label(name) => self.place_label(name, flow, span)?,
            Written::Goto(name) => {
                let label = flow.label(name, span);
                flow.labels[label.0].jumps.push((span, self.initialized_locals()));
                Statement::Goto(label, span)
            }
            Written::Break if flow.loops > 0 || !flow.switches.is_empty() => Statement::Break(span),
            Written::Continue if flow.loops > 0 => Statement::Continue(span),
            Written::Break | Written::Continue => return Err(problems::jump_outside_loop(span)),
            Written::Return(value) => Statement::Return(self.returned(value.as_ref(), flow, span)?, span),
            Written::Assembly(assembly) => self.assembly(assembly, span)?,
            Written::Try { body, handlers } => self.try_statement(body, handlers, flow, span)?,
        };
        out.push(statement);
        Ok(())
    }

    /// nvcc ignores the pragma if its factor is not a positive constant.
    fn unroll(&mut self, factor: Option<&'a syntax::Expr>) -> Result<Option<Unroll>> {
        let Some(factor) = factor else { return Ok(Some(Unroll { factor: None })) };
        let factor = tolerate(self.written_integer(factor))?.and_then(|factor| u32::try_from(factor).ok());
        Ok(factor.filter(|&factor| factor > 0).map(|factor| Unroll { factor: Some(factor) }))
    }

    fn place_label(&self, name: Name, flow: &mut Flow, span: Span) -> Result<Statement> {
        let label = flow.label(name, span);
        if std::mem::replace(&mut flow.labels[label.0].is_placed, true) {
            return Err(problems::redefinition(span, name));
        }
        let here = self.initialized_locals();
        for (jump, there) in &flow.labels[label.0].jumps {
            if let Some(skipped) = here.iter().find(|local| there.binary_search(local).is_err()) {
                return Err(problems::jump_past_initialization(*jump, self.locals[skipped.0].name));
            }
        }
        Ok(Statement::Label(label))
    }

    /// Those in scope, in the order of their declarations.
    fn initialized_locals(&self) -> Vec<LocalId> {
        let entities = self
            .outwards(self.context.scope)
            .filter(|scope| self.scopes[scope.0].kind == ScopeKind::Block)
            .flat_map(|scope| self.scopes[scope.0].names.values());
        let initialized = |entity: &Entity| match *entity {
            Entity::Local(local) if self.locals[local.0].is_initialized => Some(local),
            _ => None,
        };
        let mut locals: Vec<_> = entities.filter_map(initialized).collect();
        tiny_sort::stable::sort(&mut locals);
        locals
    }

    fn if_statement(
        &mut self,
        is_constexpr: bool,
        condition: &'a syntax::Expr,
        then: &'a syntax::Statement,
        otherwise: Option<&'a syntax::Statement>,
        flow: &mut Flow,
    ) -> Result<Option<Statement>> {
        if is_constexpr {
            let taken = if self.constant_condition(condition)? { Some(then) } else { otherwise };
            return taken.map(|taken| self.branch(taken, flow)).transpose();
        }
        if otherwise.is_none() {
            self.check_empty_branch(condition, then);
        }
        // A chain of `else if` is followed in a loop, since it may be long.
        let (mut links, mut rest) =
            (vec![(self.test(condition, false)?, self.branch(then, flow)?)], otherwise);
        while let Some(Written::If { is_constexpr: false, condition, then, otherwise }) =
            rest.map(|rest| &rest.kind)
            && condition.setup.is_empty()
        {
            links.push((self.test(&condition.value, false)?, self.branch(then, flow)?));
            rest = otherwise.as_deref();
        }
        let mut chain = rest.map(|last| self.branch(last, flow)).transpose()?;
        for (condition, then) in links.into_iter().rev() {
            chain = Some(Statement::If(condition, Box::new(then), chain.map(Box::new)));
        }
        Ok(chain)
    }

    /// `while`, and `for` after its first clause.
    fn loop_statement(
        &mut self,
        condition: Option<&'a Condition>,
        step: Option<&'a syntax::Expr>,
        body: &'a syntax::Statement,
        flow: &mut Flow,
        span: Span,
    ) -> Result<Statement> {
        let declaring = condition.filter(|condition| !condition.setup.is_empty());
        let condition = condition
            .filter(|_| declaring.is_none())
            .map(|condition| self.test(&condition.value, true))
            .transpose()?;
        let step = step.map(|step| self.effect(step)).transpose()?;
        let body = match declaring {
            None => self.loop_body(body, flow)?,
            // The variable is declared anew each time round, so the test moves into the body.
            Some(Condition { setup, value }) => self.scoped(span, |checker, out| {
                checker.statements(setup, flow, out)?;
                let stops = checker.test(value, true)?.compare_with_zero(Compare::Equal);
                out.extend([
                    Statement::If(stops, Box::new(Statement::Break(span)), None),
                    checker.loop_body(body, flow)?,
                ]);
                Ok(())
            })?,
        };
        Ok(Statement::Loop(Box::new(Loop { condition, tests_first: true, body, step, unroll: None, span })))
    }

    /// Declares a nameless local that holds, or refers to, a value.
    pub(super) fn hold(&mut self, value: Expr, ty: Type, out: &mut Vec<Statement>) -> Result<Expr> {
        let span = value.span;
        let (value, local) = (self.stored_value(value, ty)?, self.new_local("", ty, span));
        self.start_local(local, Some(value), out)?;
        Ok(self.local_place(local, span))
    }

    fn range_for(
        &mut self,
        element: &'a Declaration,
        written: &'a syntax::Expr,
        body: &'a syntax::Statement,
        flow: &mut Flow,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let (range, span) = (self.expression(written)?, written.span);
        let ty = match &range.kind {
            ExprKind::Braces(elements) => self
                .initializer_list_of(elements.first().map_or(Type::INT, |first| first.ty.decayed()), span)?,
            _ if range.ty.is_void() => return Err(problems::not_a_range(span, self.show_type_of(&range))),
            _ if range.category == Category::Lvalue => range.ty.reference(),
            _ => range.ty.rvalue_reference(),
        };
        let range = self.hold(range, ty, out)?;
        let mut bound = |name| {
            let value = self.range_bound(&range, name)?;
            self.hold(value.clone(), value.ty.decayed(), out)
        };
        let (cursor, end) = (bound("begin")?, bound("end")?);
        let continues =
            self.binary_operator("!=", cursor.clone(), end, span).and_then(|value| self.condition(value))?;
        let step =
            self.prefix_operator("++", cursor.clone(), span).and_then(|value| self.discarded(value))?;
        let body = self.scoped(body.span, |checker, out| {
            let current = Some(checker.prefix_operator("*", cursor, span)?);
            match element {
                Declaration::Variable(variable) => checker.declare_local(variable, current, out).map(drop)?,
                Declaration::Bindings(bindings) => checker.declare_bindings(bindings, current, out)?,
                _ => return Err(problems::invalid_type(span)),
            }
            out.push(checker.loop_body(body, flow)?);
            Ok(())
        })?;
        out.push(Statement::Loop(Box::new(Loop {
            condition: Some(continues),
            tests_first: true,
            body,
            step: Some(step),
            unroll: None,
            span,
        })));
        Ok(())
    }

    fn range_bound(&mut self, range: &Expr, name: Name) -> Result<Expr> {
        let span = range.span;
        match range.ty.kind {
            Kind::Array(_, Some(extent)) => {
                let index = self.extent_value(if name == "end" { extent } else { 0 }, span);
                self.binary_operator("+", range.clone(), index, span)
            }
            Kind::Class(_) => {
                self.complete(range.ty, span)?;
                let has_both = self.methods(range, "begin").and(self.methods(range, "end")).is_some();
                if let Some(methods) = self.methods(range, name).filter(|_| has_both) {
                    return self.call_overloads(methods, Vec::new(), span);
                }
                let mut set = OverloadSet::new(name, Vec::new());
                self.find_by_arguments(name, std::slice::from_ref(range), &mut set.callables);
                self.call_overloads(set, vec![range.clone()], span)
            }
            _ => Err(problems::not_a_range(span, self.show(range.ty))),
        }
    }

    fn switch(
        &mut self,
        condition: &'a Condition,
        body: &'a syntax::Statement,
        flow: &mut Flow,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        self.statements(&condition.setup, flow, out)?;
        let value = self.integer_expression(&condition.value)?;
        let ty = value.ty.promoted();
        flow.switches.push((ty, Vec::new()));
        let body = Box::new(self.branch(body, flow)?);
        let cases = flow.switches.pop().map(|switch| switch.1).unwrap_or_default();
        out.push(Statement::Switch { value: value.cast(ty), cases, body });
        Ok(())
    }

    fn case(&mut self, written: Option<&'a syntax::Expr>, flow: &mut Flow, span: Span) -> Result<Statement> {
        let value = written.map(|value| self.written_integer(value)).transpose()?;
        let label = flow.label("", span);
        let (ty, cases) = flow.switches.last_mut().ok_or_else(|| problems::case_outside_switch(span))?;
        let bits = value.zip(ty.scalar()).map(|(value, scalar)| arithmetic::from_integer(scalar, value));
        if cases.iter().any(|case| case.0 == bits) {
            return Err(problems::redefinition(span, self.sources.snippet(span)));
        }
        cases.push((bits, label));
        Ok(Statement::Label(label))
    }

    fn returned(
        &mut self,
        written: Option<&'a syntax::Expr>,
        flow: &mut Flow,
        span: Span,
    ) -> Result<Option<Expr>> {
        let function = self.context.function.ok_or_else(|| problems::jump_outside_loop(span))?;
        let value = written.map(|written| self.expression(written)).transpose()?;
        if let Some(pattern) = self.functions[function.0].undeduced {
            let returns = match (written.zip(value.as_ref()), &pattern.kind) {
                (Some((written, value)), TypeKind::Decltype(None)) => self.declared_type(written, value)?,
                (Some((_, value)), _) if !value.ty.is_void() || value.is_untyped() => {
                    self.deduce_auto(pattern, value, span)?
                }
                _ => Type::VOID,
            };
            self.settle_return_type(function, returns);
        }
        let returns = self.functions[function.0].signature.returns;
        let named = written.and_then(syntax::Expr::as_path).and_then(syntax::Path::as_plain);
        let local = match named.and_then(|name| self.find(name)) {
            Some(Entity::Local(local))
                if self.locals[local.0].declared.class().is_some() && !returns.is_reference() =>
            {
                Some(local)
            }
            _ => None,
        };
        flow.returned.push(local);
        match value {
            // nvcc only warns of a missing value, and the caller then gets an undefined one.
            None => Ok(None),
            Some(value) if !returns.is_void() => {
                // A local is about to end, so it is moved from if it can be.
                let moved = local
                    .filter(|_| returns.class().is_some() || self.program.flags.standard > 17)
                    .map(|_| self.stored_value(value.clone().with_category(Category::Expiring), returns));
                let deletes_move = value
                    .ty
                    .class()
                    .filter(|_| value.ty.kind == returns.kind)
                    .and_then(|class| self.special_member(class, Special::MoveConstructor))
                    .is_some_and(|constructor| self.is_deleted(constructor));
                let value = match moved {
                    Some(Err(error)) if !deletes_move => {
                        self.stored_value(value, returns).map_err(|_| error)?
                    }
                    Some(moved) => moved?,
                    None => self.stored_value(value, returns)?,
                };
                self.check_returned(&value);
                Ok(Some(value))
            }
            Some(value) if value.ty.is_void() && !value.is_untyped() => Ok(Some(value)),
            Some(value) => Err(problems::value_from_void_function(value.span, self.show_function(function))),
        }
    }
}
