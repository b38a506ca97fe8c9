//! Function bodies, statements, and the destructors that run when control leaves a scope.

use warpsim_ir::{self as ir, Base, Compare, Op, Operand, Reg, Scalar};
use warpsim_lexer::Span;

use super::builder::{Builder, Cleanup, Exit, Leaving, Mark, constant, scalar_of};
use super::places::at;
use super::shapes::shape_with_members;
use crate::checker::{Execution, Source};
use crate::tree::{Expr, FunctionId, Label, LocalId, Loop, Statement, Unroll};
use crate::{Result, problems};

/// What a kernel's parameters may take together, from sm_70 on.
const MOST_PARAMETER_BYTES: u64 = 32_764;
/// The stepper shows members of members down to this depth.
const SHOWN_DEPTH: u32 = 3;

impl Builder<'_, '_, '_> {
    pub fn function_body(&mut self, id: FunctionId) -> Result<()> {
        let checker = &mut self.linker.units[self.unit];
        let body = checker.body(id)?.ok_or_else(|| {
            problems::never_defined(checker.functions[id.0].span, checker.show_signature(id))
        })?;
        let (signature, span) = (checker.functions[id.0].signature, checker.functions[id.0].span);
        self.is_noexcept = checker.stops_exceptions(id)?;
        if checker.functions[id.0].execution == Execution::Kernel {
            let kernel = self.kernel(id, &body.parameters)?;
            let bytes =
                kernel.parameters.iter().fold(0u64, |end, next| end.next_multiple_of(next.align) + next.size);
            if bytes > MOST_PARAMETER_BYTES {
                return Err(problems::parameters_too_large(
                    self.blamed(span),
                    &self.function.name,
                    bytes,
                    MOST_PARAMETER_BYTES,
                ));
            }
            self.function.kernel = Some(kernel);
        }
        self.function.returns = signature.returns.scalar().map(Scalar::register_type);
        if signature.returns.is_compound() {
            let pointer = self.parameter(Scalar::U64);
            self.result =
                Some(self.named_place(at(Base::Pointer(pointer)), String::new(), signature.returns));
        }
        let scalars: Vec<_> =
            body.parameters.iter().map(|local| scalar_of(self.checker().locals[local.0].stored)).collect();
        let values: Vec<_> = scalars.iter().map(|&scalar| self.parameter(scalar)).collect();
        if signature.variadic && matches!(self.checker().functions[id.0].source, Source::Written(_)) {
            self.variadic_cells = self.parameter(Scalar::U64);
        }
        (self.named_result, self.scope_end) = (body.named_result, self.linker.location(body.end).line);
        for ((&local, scalar), value) in body.parameters.iter().zip(scalars).zip(values) {
            let place = self.local_place(local);
            self.store(place, scalar, value, span);
            self.describe(local);
        }
        self.statement(&body.statement)?;
        self.leave_function(None, body.end)
    }

    fn kernel(&mut self, id: FunctionId, parameters: &[LocalId]) -> Result<ir::Kernel> {
        let architecture = self.checker().program.architecture;
        let checker = &mut self.linker.units[self.unit];
        let cluster = checker.cluster_dims(id)?;
        if cluster.is_some() && architecture < 90 {
            return Err(problems::ptx_needs_architecture(
                checker.functions[id.0].span,
                "__cluster_dims__",
                90,
                architecture,
            ));
        }
        let describe = |local: &LocalId| {
            let (name, ty) = (checker.locals[local.0].name.into(), checker.locals[local.0].declared.stored());
            ir::KernelParameter {
                name,
                size: checker.size(ty),
                align: checker.align(ty),
                scalar: ty.scalar(),
                is_pointer: ty.is_pointer(),
                is_restrict: checker.locals[local.0].is_restrict,
                is_grid_constant: checker.locals[local.0].is_grid_constant,
                points_to_const: ty.pointee().is_some_and(|pointee| pointee.qualifiers.is_const),
            }
        };
        Ok(ir::Kernel {
            parameters: parameters.iter().map(describe).collect(),
            max_threads: checker.launch_attribute(id, |written| written.launch_bounds.first())?,
            min_blocks: checker.launch_attribute(id, |written| written.launch_bounds.get(1))?,
            cluster,
            max_registers: checker
                .launch_attribute(id, |written| written.max_registers.as_ref())?
                .or(checker.program.flags.max_registers),
            shared: Vec::new(),
        })
    }

    /// Lists one of the reader's device variables for the stepper.
    fn describe(&mut self, id: LocalId) {
        let (slot, checker) = (self.slot(id), self.checker());
        let local = &checker.locals[id.0];
        if self.is_device()
            && !matches!(local.name, "" | "this")
            && (local.stored == local.declared || checker.program.flags.for_stepping)
            && !checker.is_bundled(local.span)
        {
            let (is_reference, for_stepping) =
                (local.declared.is_reference(), checker.program.flags.for_stepping);
            let ty = if is_reference { local.declared.referred() } else { local.stored };
            let shape = shape_with_members(checker, ty, if for_stepping { SHOWN_DEPTH } else { 0 });
            let (name, declared) = (local.name, self.linker.location(local.span));
            if for_stepping && local.stored.is_compound() {
                self.keep_in_memory(slot);
            }
            self.function.variables.push(ir::Variable {
                name: name.into(),
                is_reference,
                shape,
                home: ir::Home::Slot(slot),
                declared,
                last_line: self.scope_end,
            });
        }
    }

    pub fn statements(&mut self, statements: &[Statement]) -> Result<()> {
        // A jump forwards must know which cleanups are still pending at its label.
        let mut cleanups = self.cleanups.len();
        for statement in statements {
            match statement {
                Statement::Defer(_) | Statement::DeferForException(_) => cleanups += 1,
                Statement::Label(label) => self.label(*label).cleanups = cleanups,
                _ => {}
            }
        }
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn label(&mut self, label: Label) -> &mut Exit {
        let unplaced = Exit { mark: self.mark(), cleanups: usize::MAX };
        self.labels.entry(label).or_insert(unplaced)
    }

    /// Temporaries made by `work` end with it.
    pub fn full_expression<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (depth, branch_depth) = (self.cleanups.len(), std::mem::take(&mut self.branch_depth));
        let value = work(self)?;
        self.branch_depth = branch_depth;
        self.close_scope(depth).map(|()| value)
    }

    pub fn defer(&mut self, action: &Expr, flag: Option<Reg>, only_for_exceptions: bool) {
        let (action, destination) = (action.clone(), self.destination);
        self.cleanups.push(Cleanup { action, flag, only_for_exceptions, destination });
    }

    pub fn close_scope(&mut self, depth: usize) -> Result<()> {
        self.run_cleanups(depth, Leaving::Normally)?;
        self.cleanups.truncate(depth);
        Ok(())
    }

    pub fn run_cleanups(&mut self, depth: usize, leaving: Leaving) -> Result<()> {
        let may_throw =
            leaving == Leaving::Normally && self.checker().destructors_may_throw && !self.is_cleaning_up;
        let was_cleaning_up = std::mem::replace(&mut self.is_cleaning_up, !may_throw);
        for index in (depth..self.cleanups.len()).rev() {
            let Cleanup { action, flag, only_for_exceptions, destination } = self.cleanups[index].clone();
            let outer = std::mem::replace(&mut self.destination, destination);
            // An exception from this destructor meets only what was there before its object.
            let kept = if may_throw { index } else { self.cleanups.len() };
            let handlers =
                self.handlers.split_off(self.handlers.partition_point(|handler| handler.cleanups <= kept));
            let later = self.cleanups.split_off(kept);
            match flag {
                _ if only_for_exceptions && leaving == Leaving::Normally => {}
                Some(to) => self.when(action.span, Operand::Reg(to), true, |builder| {
                    builder.emit(action.span, Op::Move { to, from: constant(Scalar::I32, 0) });
                    builder.effect(&action)
                })?,
                None => self.effect(&action)?,
            }
            self.cleanups.truncate(kept);
            self.cleanups.extend(later);
            self.handlers.extend(handlers);
            self.destination = outer;
        }
        self.is_cleaning_up = was_cleaning_up;
        Ok(())
    }

    fn leave(&mut self, exit: Exit, span: Span) -> Result<()> {
        self.run_cleanups(exit.cleanups, Leaving::Normally)?;
        self.jump(span, exit.mark);
        Ok(())
    }

    fn leave_function(&mut self, value: Option<&Expr>, span: Span) -> Result<()> {
        let operand = self.full_expression(|builder| match (value, builder.result) {
            _ if builder.named_result.is_some() => Ok(None),
            (Some(value), Some(result)) => builder.initialize(result, value).map(|()| None),
            (Some(value), None) if value.ty.is_void() => builder.effect(value).map(|()| None),
            (Some(value), None) => builder.result_value(value).map(Some),
            (None, _) => Ok(None),
        })?;
        self.run_cleanups(0, Leaving::Normally)?;
        let value = operand.or_else(|| self.undefined_result(span).map(Operand::Reg));
        self.emit(span, Op::Return { value });
        Ok(())
    }

    fn undefined_result(&mut self, span: Span) -> Option<Reg> {
        self.function.registers.push(self.function.returns?);
        let to = Reg(self.function.registers.len() as u32 - 1);
        let subject = self.linker.subject(format!("{}()", self.function.name), 0);
        self.emit(span, Op::Undefined { to, subject });
        Some(to)
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        match statement {
            Statement::Expression(expr) => self.full_expression(|builder| builder.effect(expr))?,
            Statement::Declare(local, value) => {
                self.describe(*local);
                self.full_expression(|builder| builder.declare(*local, value.as_ref()))?;
            }
            Statement::Assembly(assembly) => self.full_expression(|builder| builder.assembly(assembly))?,
            Statement::InitializeOnce(global) => self.initialize_once(*global)?,
            Statement::Defer(action) | Statement::DeferForException(action) => {
                let only_for_exceptions = matches!(statement, Statement::DeferForException(_));
                self.defer(action, None, only_for_exceptions);
            }
            Statement::Block(statements, end) => {
                let depth = self.cleanups.len();
                let outer = std::mem::replace(&mut self.scope_end, self.linker.location(*end).line);
                self.statements(statements)?;
                self.scope_end = outer;
                self.close_scope(depth)?;
            }
            Statement::If(..) => self.if_statement(statement)?,
            Statement::Loop(repeat) => self.loop_statement(repeat)?,
            Statement::Switch { value, cases, body } => self.switch(value, cases, body)?,
            Statement::Label(label) => self.put(self.labels[label].mark),
            Statement::Goto(label, span) => {
                let exit = *self.label(*label);
                self.leave(exit, *span)?;
            }
            Statement::Break(span) => {
                self.breaks.last().copied().map_or(Ok(()), |exit| self.leave(exit, *span))?
            }
            Statement::Continue(span) => {
                self.continues.last().copied().map_or(Ok(()), |exit| self.leave(exit, *span))?
            }
            Statement::Return(value, span) => self.leave_function(value.as_ref(), *span)?,
            Statement::Try { body, handler, span } => {
                let (caught, after) = (self.exit(), self.mark());
                self.handlers.push(caught);
                self.statement(body)?;
                self.handlers.pop();
                self.jump(*span, after);
                self.put(caught.mark);
                self.statement(handler)?;
                self.put(after);
            }
        }
        Ok(())
    }

    /// Branches on a condition, once its temporaries have been destroyed.
    fn full_test(&mut self, condition: &Expr, then: Mark, otherwise: Mark) -> Result<()> {
        let (depth, [holds, fails]) = (self.cleanups.len(), [(); 2].map(|()| self.mark()));
        self.test(condition, holds, fails)?;
        if self.cleanups.len() == depth {
            self.redirect(holds, then);
            self.redirect(fails, otherwise);
            return Ok(());
        }
        for (from, to) in [(fails, otherwise), (holds, then)] {
            self.put(from);
            self.leave(Exit { mark: to, cleanups: depth }, condition.span)?;
        }
        self.cleanups.truncate(depth);
        Ok(())
    }

    /// Follows a chain of `else if` in a loop, since it may be long.
    fn if_statement(&mut self, first: &Statement) -> Result<()> {
        let (after, mut rest) = (self.mark(), Some(first));
        while let Some(Statement::If(condition, then, otherwise)) = rest {
            if let Some(holds) = self.known_condition(condition) {
                rest = if holds { Some(then) } else { otherwise.as_deref() };
                continue;
            }
            let [holds, fails] = [(); 2].map(|()| self.mark());
            self.full_test(condition, holds, fails)?;
            self.put(holds);
            self.statement(then)?;
            self.jump(condition.span, after);
            self.put(fails);
            rest = otherwise.as_deref();
        }
        rest.map_or(Ok(()), |last| self.statement(last))?;
        self.put(after);
        Ok(())
    }

    /// The test is written both before the loop and at its foot, which saves a jump each time round.
    fn loop_statement(&mut self, repeat: &Loop) -> Result<()> {
        let (top, next, end) = (self.mark(), self.exit(), self.exit());
        if let Some(condition) = repeat.condition.as_ref().filter(|_| repeat.tests_first) {
            self.full_test(condition, top, end.mark)?;
        }
        self.put(top);
        let start = self.function.code.len() as u32;
        self.breaks.push(end);
        self.continues.push(next);
        self.statement(&repeat.body)?;
        self.breaks.pop();
        self.continues.pop();
        self.put(next.mark);
        repeat.step.iter().try_for_each(|step| self.full_expression(|builder| builder.effect(step)))?;
        match &repeat.condition {
            Some(condition) => self.full_test(condition, top, end.mark)?,
            None => self.jump(repeat.span, top),
        }
        if let Some(Unroll { factor }) = repeat.unroll {
            let code = start..self.function.code.len() as u32;
            self.function.unroll_hints.push(ir::UnrollHint { code, factor });
        }
        self.put(end.mark);
        Ok(())
    }

    fn switch(&mut self, value: &Expr, cases: &[(Option<u64>, Label)], body: &Statement) -> Result<()> {
        let (span, scalar, end) = (value.span, scalar_of(value.ty), self.exit());
        let left = self.full_expression(|builder| builder.value(value))?;
        let mut default = end.mark;
        for &(bits, label) in cases {
            let target = self.label(label).mark;
            let Some(bits) = bits else {
                default = target;
                continue;
            };
            let matches = self.compute(span, Scalar::I32, |to| Op::Compare {
                op: Compare::Equal,
                scalar,
                to,
                left,
                right: constant(scalar, bits),
            });
            let next = self.mark();
            self.branch(span, matches, target, next);
            self.put(next);
        }
        self.jump(span, default);
        self.breaks.push(end);
        self.statement(body)?;
        self.breaks.pop();
        self.put(end.mark);
        Ok(())
    }
}
