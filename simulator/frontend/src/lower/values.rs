//! Expressions that give a scalar, a branch, or only an effect.

use warpsim_ir::{Base, Binary, Compare, Op, Operand, Scalar};

use super::builder::{Builder, Mark, constant, scalar_of};
use super::places::{at, widened};
use super::shapes::confining_array;
use crate::tree::{Call, Callee, Expr, ExprKind};
use crate::types::Kind;
use crate::{Result, problems};

impl Builder<'_, '_, '_> {
    pub fn value(&mut self, expr: &Expr) -> Result<Operand> {
        let (span, scalar) = (expr.span, scalar_of(expr.ty));
        self.check_growth(span)?;
        if expr.ty.kind == Kind::LongDouble {
            self.check_precision(expr);
        }
        Ok(match &expr.kind {
            ExprKind::Constant(bits) => constant(scalar, *bits),
            ExprKind::IsDevice => constant(scalar, self.is_device().into()),
            ExprKind::Current => self.modifying[0],
            ExprKind::Operand => self.modifying[1],
            ExprKind::VariadicArguments => self.variadic_cells,
            ExprKind::Load(place) => self.read(place)?,
            ExprKind::BuiltIn(..) if !self.is_device() => {
                return Err(problems::built_in_on_host(
                    self.blamed(span),
                    self.checker().sources.snippet(span),
                ));
            }
            ExprKind::BuiltIn(variable, axis) => {
                self.compute(span, scalar, |to| Op::BuiltIn { to, variable: *variable, axis: *axis })
            }
            ExprKind::AddressOf(_) | ExprKind::Offset { .. } => {
                let address = self.unchecked_address(|builder| builder.pointed_to(expr))?;
                match confining_array(self.checker(), expr) {
                    None => self.pointer(address, span),
                    inner => self.compute(span, scalar, |to| Op::AddressOf { to, address, inner }),
                }
            }
            ExprKind::VirtualTable(class) => {
                let table = self.linker.table(self.unit, *class, self.address_side(), self.blamed(span));
                self.pointer(at(Base::Global(table)), span)
            }
            ExprKind::Unary(op, operand) => self
                .value(operand)
                .map(|value| self.compute(span, scalar, |to| Op::Unary { op: *op, scalar, to, value }))?,
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                if (*op, scalar) == (Binary::Divide, Scalar::F32)
                    && let Some(quotient) = self.fast_division(left, right, span)?
                {
                    return Ok(quotient);
                }
                self.binary(span, *op, scalar, left, right)
            }
            ExprKind::Compare(op, left, right) => {
                let scalar = widened(scalar_of(left.ty));
                let left = self.value(left)?;
                let right = self.value(right)?;
                self.compute(span, Scalar::I32, |to| Op::Compare { op: *op, scalar, to, left, right })
            }
            ExprKind::Convert(operand) => {
                let (source, value) = (scalar_of(operand.ty), self.value(operand)?);
                let keeps_bits = source == scalar
                    || (source.register_type() == scalar.register_type() && scalar.size() >= 4);
                if keeps_bits {
                    value
                } else {
                    self.compute(span, scalar, |to| Op::Convert {
                        source: widened(source),
                        target: scalar,
                        to,
                        value,
                    })
                }
            }
            ExprKind::Reinterpret(operand) => self
                .value(operand)
                .map(|value| self.compute(span, scalar, |to| Op::Reinterpret { to, value }))?,
            ExprKind::Modify { place, operand, value, .. } => self.modify(place, operand, value)?.old,
            ExprKind::Call(call) => self.call(call, None, expr)?.unwrap_or(constant(scalar, 0)),
            ExprKind::Unwind => self.unwind(span).map(|()| constant(scalar, 0))?,
            _ => self.merged(expr, scalar, &Self::value)?,
        })
    }

    /// On the host a `long double` has eleven more bits than here. Each function is told of the first place
    /// where that can show. Device code really does compute it as `double`.
    fn check_precision(&mut self, expr: &Expr) {
        let checker = self.checker();
        let may_round = match &expr.kind {
            ExprKind::Binary(..) => true,
            ExprKind::Convert(source) => source.ty.is_integer() && checker.size(source.ty) == 8,
            ExprKind::Call(Call { callee: Callee::Function(id), .. }) => {
                let function = &checker.functions[id.0];
                function.class.is_none() && checker.is_bundled(function.span)
            }
            ExprKind::Constant(bits) => {
                *bits as u16 != 0 && checker.sources.snippet(expr.span).ends_with(['l', 'L'])
            }
            _ => false,
        };
        // A literal operator must take a `long double`, so its author has no choice.
        let is_exempt = self.is_device() || self.function.name.contains("operator\"\"");
        if may_round && !is_exempt && !self.has_precision_warning && !checker.is_bundled(expr.span) {
            self.has_precision_warning = true;
            self.linker.units[self.unit].report(*problems::long_double_precision(expr.span));
        }
    }

    /// Reads a place, without taking an address where the value is already at hand.
    fn read(&mut self, place: &Expr) -> Result<Operand> {
        let scalar = scalar_of(place.ty);
        match &place.kind {
            ExprKind::Assign(target, value) => Ok(self.assign(target, value)?.1),
            ExprKind::Modify { place, operand, value, .. } => Ok(self.modify(place, operand, value)?.new),
            ExprKind::Conditional(_) | ExprKind::Sequence(_) => self.merged(place, scalar, &Self::read),
            _ => self.place(place).map(|found| self.load(found, scalar, place.span)),
        }
    }

    /// Gathers into one register what `produce` makes of each possible result.
    pub fn merged(
        &mut self,
        expr: &Expr,
        scalar: Scalar,
        produce: &dyn Fn(&mut Self, &Expr) -> Result<Operand>,
    ) -> Result<Operand> {
        let to = self.register(scalar);
        self.each_result(expr, &mut |builder, result| {
            let from = if result.ty.is_void() {
                builder.effect(result).map(|()| constant(scalar, 0))?
            } else {
                produce(builder, result)?
            };
            builder.emit(result.span, Op::Move { to, from });
            Ok(())
        })?;
        Ok(Operand::Reg(to))
    }

    /// Lowers a sequence or a conditional, handing each expression that can be its result to `finish`.
    pub fn each_result(
        &mut self,
        expr: &Expr,
        finish: &mut dyn FnMut(&mut Self, &Expr) -> Result<()>,
    ) -> Result<()> {
        match &expr.kind {
            ExprKind::Sequence(steps) => {
                let Some((last, before)) = steps.split_last() else { return Ok(()) };
                before.iter().try_for_each(|step| self.effect(step))?;
                finish(self, last)
            }
            ExprKind::Statements(statements, last) => {
                // These statements number their own labels, and a loop's condition is lowered twice.
                let depth = self.cleanups.len();
                let outer_labels = std::mem::take(&mut self.labels);
                self.statements(statements)?;
                self.labels = outer_labels;
                finish(self, last)?;
                self.close_scope(depth)
            }
            ExprKind::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                if let Some(holds) = self.known_condition(condition) {
                    return finish(self, if holds { then } else { otherwise });
                }
                let [first, second, after] = [(); 3].map(|()| self.mark());
                self.test(condition, first, second)?;
                self.branch_depth += 1;
                for (mark, result) in [(first, then), (second, otherwise)] {
                    self.put(mark);
                    finish(self, result)?;
                    self.jump(result.span, after);
                }
                self.branch_depth -= 1;
                self.put(after);
                Ok(())
            }
            _ => Err(problems::braces_without_type(self.blamed(expr.span))),
        }
    }

    /// A condition whose other branch must not be lowered, because it may be for the other side.
    pub fn known_condition(&self, condition: &Expr) -> Option<bool> {
        match &condition.kind {
            ExprKind::IsDevice => Some(self.is_device()),
            ExprKind::Convert(inner) if inner.ty.kind == Kind::Bool => self.known_condition(inner),
            ExprKind::Compare(Compare::Equal, inner, zero) if zero.constant() == Some(0) => {
                self.known_condition(inner).map(|holds| !holds)
            }
            _ => None,
        }
    }

    pub fn test(&mut self, condition: &Expr, then: Mark, otherwise: Mark) -> Result<()> {
        let is_word =
            |expr: &Expr| expr.ty.scalar().is_some_and(|scalar| !scalar.is_float() && scalar.size() <= 4);
        self.check_growth(condition.span)?;
        match &condition.kind {
            ExprKind::Constant(bits) => self.jump(condition.span, if *bits == 0 { otherwise } else { then }),
            ExprKind::Convert(inner) if inner.ty.kind == Kind::Bool => self.test(inner, then, otherwise)?,
            ExprKind::Compare(Compare::Equal, inner, zero)
                if zero.constant() == Some(0) && is_word(inner) =>
            {
                self.test(inner, otherwise, then)?
            }
            ExprKind::Compare(Compare::NotEqual, inner, zero)
                if zero.constant() == Some(0) && is_word(inner) =>
            {
                self.test(inner, then, otherwise)?
            }
            ExprKind::Conditional(_) if !condition.is_place() => {
                self.each_result(condition, &mut |builder, result| builder.test(result, then, otherwise))?
            }
            _ => self.value(condition).map(|value| self.branch(condition.span, value, then, otherwise))?,
        }
        Ok(())
    }

    pub fn effect(&mut self, expr: &Expr) -> Result<()> {
        self.check_growth(expr.span)?;
        match &expr.kind {
            ExprKind::Initialize(target, value) => {
                self.place(target).and_then(|place| self.initialize(place, value))
            }
            ExprKind::Zero(target) if self.checker().is_empty_class(target.ty) => Ok(()),
            ExprKind::Zero(target) => {
                let to = self.place(target)?.access;
                self.emit(
                    expr.span,
                    Op::Zero {
                        to,
                        size: self.checker().size(target.ty),
                        align: self.checker().align(target.ty),
                    },
                );
                Ok(())
            }
            ExprKind::Conditional(_) | ExprKind::Sequence(_) | ExprKind::Statements(..) => {
                self.each_result(expr, &mut Self::effect)
            }
            _ if expr.is_place() || expr.ty.is_compound() => self.place(expr).map(drop),
            _ => self.value(expr).map(drop),
        }
    }
}
