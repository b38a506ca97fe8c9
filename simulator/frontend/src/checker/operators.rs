//! Operators: overloaded where an operand is a class or an enum, built in otherwise.

use warpsim_ir::{Binary, Compare, Space, Unary};
use warpsim_lexer::{Diagnostic, Span};

use super::overloads::{Call, Resolution};
use super::run_time_arrays::is_sized_at_run_time;
use super::{Callable, Checker, Entity, Global, Special, tolerate};
use crate::intern::{self, Name};
use crate::tree::{Category, Expr, ExprKind};
use crate::types::{Kind, Type};
use crate::{Result, problems};

fn arithmetic(operator: &str) -> Option<Binary> {
    Some(match operator {
        "+" => Binary::Add,
        "-" => Binary::Subtract,
        "*" => Binary::Multiply,
        "/" => Binary::Divide,
        "%" => Binary::Remainder,
        "&" => Binary::And,
        "|" => Binary::Or,
        "^" => Binary::Xor,
        "<<" => Binary::ShiftLeft,
        ">>" => Binary::ShiftRight,
        _ => return None,
    })
}

fn comparison(operator: &str) -> Option<Compare> {
    Some(match operator {
        "==" => Compare::Equal,
        "!=" => Compare::NotEqual,
        "<" => Compare::Less,
        "<=" => Compare::LessEqual,
        ">" => Compare::Greater,
        ">=" => Compare::GreaterEqual,
        _ => return None,
    })
}

impl Checker<'_> {
    /// A call to the operator function that fits, if any does.
    pub(super) fn overloaded(
        &mut self,
        operator: &str,
        operands: &[Expr],
        span: Span,
    ) -> Result<Option<Expr>> {
        let has_class = operands.iter().any(|operand| operand.ty.class().is_some());
        if !has_class && !operands.iter().any(|operand| operand.ty.is_enum()) {
            return Ok(None);
        }
        for class in operands.iter().filter_map(|operand| operand.ty.class()) {
            self.instantiate_class(class, span)?;
        }
        let name = intern::name(&format!("operator{operator}"));
        let functions =
            |entity| if let Some(Entity::Functions(callables)) = entity { callables } else { Vec::new() };
        let members = functions(
            operands[0].ty.class().and_then(|class| self.find_in(self.classes[class.0].scope, name)),
        );
        let mut free = Vec::new();
        if !matches!(operator, "=" | "[]" | "->") {
            free = functions(self.find_operator(name));
            self.find_by_arguments(name, operands, &mut free);
        }
        let chosen = match self.resolve(&Call {
            members: &members,
            allow_user: has_class,
            ..Call::free(&free, operands, span)
        })? {
            Resolution::Chosen(chosen) => chosen,
            Resolution::Ambiguous(a, b) if has_class => {
                return Err(problems::ambiguous_call(span, self.show_signature(a), self.show_signature(b)));
            }
            _ => return Ok(None),
        };
        let mut arguments = operands.to_vec();
        let object = chosen.is_member.then(|| arguments.remove(0));
        let mut call = self.call_function(chosen.function, object, arguments, true, span)?;
        if matches!(operator, "<<" | ">>" | "," | "&&" | "||") {
            call.order_arguments();
        } else if operator.ends_with('=') && comparison(operator).is_none() {
            call.order_from_right();
        }
        Ok(Some(call))
    }

    pub(super) fn bad_operands(&self, operator: &str, operands: &[Expr], span: Span) -> Box<Diagnostic> {
        let is_vector = |operand: &Expr| {
            let class = operand.ty.class().map(|class| &self.classes[class.0]);
            class.is_some_and(|class| {
                self.is_bundled(class.span) && class.fields.first().is_some_and(|field| field.name == "x")
            })
        };
        match operator {
            "%" if operands.iter().all(|operand| operand.ty.is_arithmetic()) => {
                problems::float_remainder(span)
            }
            _ if operands.iter().any(is_vector) => {
                problems::vector_operands(span, operator, self.show_types_of(operands))
            }
            _ => problems::bad_operands(span, operator, self.show_types_of(operands)),
        }
    }

    pub(super) fn prefix_operator(&mut self, operator: Name, operand: Expr, span: Span) -> Result<Expr> {
        if let Some(call) = self.overloaded(operator, std::slice::from_ref(&operand), span)? {
            return Ok(call);
        }
        let value = match operator {
            "&" => return self.address_of(operand, span),
            "++" | "--" => return self.step(operator, operand, false, span),
            "!" => return Ok(self.condition(operand)?.compare_with_zero(Compare::Equal).at(span)),
            "*" => self.scalar_preferring(operand, Type::is_pointer)?,
            _ => self.scalar_value(operand)?,
        };
        let ty = value.ty.promoted();
        let result = match (operator, value.ty.pointee()) {
            ("*", Some(pointee)) if !pointee.is_void() => value.pointed_at(),
            ("*", Some(_)) => return Err(problems::void_pointer_access(span)),
            ("*", None) => return Err(problems::not_a_pointer(span, self.show(value.ty))),
            ("+", Some(_)) => value,
            ("+", _) if value.ty.is_arithmetic() => value.cast(ty),
            ("-", _) if value.ty.is_arithmetic() => {
                value.cast(ty).wrapped(ty, |value| ExprKind::Unary(Unary::Negate, value))
            }
            ("~", _) if value.ty.is_integer() => {
                value.cast(ty).wrapped(ty, |value| ExprKind::Unary(Unary::BitNot, value))
            }
            _ => return Err(self.bad_operands(operator, &[value], span)),
        };
        Ok(result.at(span))
    }

    fn address_of(&mut self, mut operand: Expr, span: Span) -> Result<Expr> {
        if let ExprKind::Overloads(set) = &mut operand.kind {
            set.is_address = set.is_qualified && set.object.is_none();
            if let (true, &[Callable::Function(only)]) =
                (set.is_address && self.context.unevaluated, &set.callables[..])
            {
                self.check_function_access(None, only, span)?;
            }
            // An overloaded name keeps its choices until it meets the pointer's type.
            return Ok(match tolerate(self.settle(operand.clone()))? {
                Some(function) if function.is_place() => function.address().at(span),
                settled => settled.unwrap_or(operand),
            });
        }
        if operand.category != Category::Lvalue || matches!(operand.kind, ExprKind::Bits { .. }) {
            return Err(problems::no_address(span));
        }
        Ok(operand.address().at(span))
    }

    pub(super) fn postfix_operator(&mut self, operator: Name, operand: Expr, span: Span) -> Result<Expr> {
        let operands = [operand, Expr::integer(0, Type::INT, span)];
        if let Some(call) = self.overloaded(operator, &operands, span)? {
            return Ok(call);
        }
        let [operand, _] = operands;
        self.step(operator, operand, true, span)
    }

    fn step(&mut self, operator: Name, place: Expr, yields_old: bool, span: Span) -> Result<Expr> {
        self.modify(&operator[..1], place, Expr::integer(1, Type::INT, span), yields_old, span)
    }

    pub(super) fn binary_operator(
        &mut self,
        operator: Name,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Result<Expr> {
        if operator == "=" && self.assigns_bytes(&left, &right)? {
            self.check_assignable(&left)?;
            return Ok(left.assign(if right.is_place() { right.load() } else { right }).at(span));
        }
        let operands = [left, right];
        if let Some(call) = self.overloaded(operator, &operands, span)? {
            return Ok(call);
        }
        if self.program.flags.standard > 17
            && let Some(call) = self.rewritten_equality(operator, &operands, span)?
        {
            return Ok(call);
        }
        let [left, right] = operands;
        let result = match operator {
            "," => Expr::sequence(vec![self.discarded(left)?], self.settle(right)?),
            "&&" => Expr::conditional(
                self.condition(left)?,
                self.condition(right)?,
                Expr::integer(0, Type::BOOL, span),
            ),
            "||" => Expr::conditional(
                self.condition(left)?,
                Expr::integer(1, Type::BOOL, span),
                self.condition(right)?,
            ),
            "[]" => self.subscript(left, right, span)?,
            "=" => {
                self.check_assignable(&left)?;
                if left.ty.class().is_some() {
                    return Err(self.cannot_convert(&right, left.ty));
                }
                let value = self.convert(right, left.ty)?;
                left.assign(value)
            }
            ".*" | "->*" => return Err(self.bad_operands(operator, &[left, right], span)),
            _ if arithmetic(operator).is_none() && comparison(operator).is_none() => {
                self.modify(&operator[..operator.len() - 1], left, right, false, span)?
            }
            _ => {
                let (left, right) = (self.scalar_value(left)?, self.scalar_value(right)?);
                self.built_in_binary(operator, left, right, span)?
            }
        };
        Ok(result.at(span))
    }

    /// From C++20, one `operator==` also serves for `!=` and for its operands reversed.
    fn rewritten_equality(
        &mut self,
        operator: Name,
        [left, right]: &[Expr; 2],
        span: Span,
    ) -> Result<Option<Expr>> {
        for [first, second] in
            [[left, right], [right, left]].into_iter().filter(|_| matches!(operator, "==" | "!="))
        {
            if let Some(call) = self.overloaded("==", &[first.clone(), second.clone()], span)? {
                return if operator == "==" {
                    Ok(Some(call))
                } else {
                    self.prefix_operator("!", call, span).map(Some)
                };
            }
        }
        Ok(None)
    }

    fn assigns_bytes(&mut self, left: &Expr, right: &Expr) -> Result<bool> {
        let Some(class) = left.ty.class().filter(|_| left.ty.kind == right.ty.kind && left.is_place()) else {
            return Ok(false);
        };
        self.complete(left.ty, left.span)?;
        Ok(!self.non_trivial(left.ty).assign && self.skips_overloads(class, Special::CopyAssignment))
    }

    pub(super) fn check_assignable(&self, place: &Expr) -> Result<()> {
        let text = || self.sources.snippet(place.span);
        let is_expiring_scalar =
            self.context.unevaluated && place.category == Category::Expiring && !place.ty.is_compound();
        let is_whole_scalar = matches!(place.kind, ExprKind::Global(_)) && !place.ty.is_compound();
        match place.kind {
            ExprKind::BuiltIn(..) => Err(problems::built_in_is_read_only(place.span, text())),
            ExprKind::Conditional(ref parts) if parts[1..].iter().any(Expr::reads_bit_field) => {
                Err(problems::rare_form(place.span, "(c ? s.bit_field : x) = y"))
            }
            _ if place.ty.is_array() => Err(problems::assignment_to_array(place.span, text())),
            _ if !place.is_place() || place.ty.is_function() || is_expiring_scalar => {
                Err(problems::not_assignable(place.span, text()))
            }
            _ if place.ty.qualifiers.is_const => Err(problems::assignment_to_const(place.span, text())),
            // In host code nvcc only warns, unless the target is a whole scalar.
            _ if (self.is_on_device() || is_whole_scalar)
                && self.root_global(place).is_some_and(|global| global.space == Space::Constant) =>
            {
                Err(problems::assignment_to_constant_memory(place.span, text()))
            }
            _ => Ok(()),
        }
    }

    /// The global that a place, or an address, lies in.
    fn root_global(&self, place: &Expr) -> Option<&Global<'_>> {
        match &place.kind {
            ExprKind::Global(global) => Some(&self.globals[global.0]),
            ExprKind::Member { object: inner, .. }
            | ExprKind::Deref(inner)
            | ExprKind::AddressOf(inner)
            | ExprKind::Offset { pointer: inner, .. } => self.root_global(inner),
            _ => None,
        }
    }

    /// `place op= operand`
    fn modify(
        &mut self,
        operator: &str,
        place: Expr,
        operand: Expr,
        yields_old: bool,
        span: Span,
    ) -> Result<Expr> {
        let conversions = self.conversion_functions(&place, None, false)?;
        let to_reference = conversions
            .into_iter()
            .find(|function| self.functions[function.0].signature.returns.is_reference());
        let place = match to_reference {
            Some(function) => self.call_conversion(function, place, span)?,
            None => place,
        };
        self.check_assignable(&place)?;
        let (ty, operand) = (place.ty, self.scalar_value(operand)?);
        let stand_in =
            Expr::value(operand.constant().map_or(ExprKind::Operand, ExprKind::Constant), operand.ty, span);
        let current = Expr::value(ExprKind::Current, ty.unqualified(), span);
        let current = current.cast(place.narrow_bit_field_type().unwrap_or(ty.unqualified()));
        let result = self.built_in_binary(operator, current, stand_in, span)?;
        let value = Box::new(self.convert(result, ty)?);
        let modify = ExprKind::Modify { place: Box::new(place), operand: Box::new(operand), value };
        Ok(if yields_old {
            Expr::value(modify, ty.unqualified(), span)
        } else {
            Expr::lvalue(modify, ty, span)
        })
    }

    fn subscript(&mut self, array: Expr, index: Expr, span: Span) -> Result<Expr> {
        let is_expiring = array.ty.is_array() && array.category != Category::Lvalue;
        let (array, index) = (self.scalar_preferring(array, Type::is_pointer)?, self.scalar_value(index)?);
        let (pointer, index) = if index.ty.pointee().is_some() && array.ty.is_integer() {
            // `i[p]` evaluates `i` first.
            let mut setup = Vec::new();
            let kept =
                if array.constant().is_some() { array } else { self.keep_in_expression(array, &mut setup) };
            (if setup.is_empty() { index } else { Expr::sequence(setup, index) }, kept)
        } else {
            (array, index)
        };
        match pointer.ty.pointee() {
            None => return Err(problems::not_indexable(pointer.span, self.show(pointer.ty))),
            Some(element) if element.is_void() => return Err(problems::void_pointer_access(pointer.span)),
            Some(_) => {}
        }
        if !index.ty.is_integer() {
            return Err(problems::not_an_integer(index.span, self.show(index.ty)));
        }
        self.check_table_index(&pointer, &index)?;
        let element = self.built_in_binary("+", pointer, index, span)?.pointed_at();
        Ok(if is_expiring { element.with_category(Category::Expiring) } else { element })
    }

    /// A `constexpr` array outside any function is the host's, and the device gets only constants from it.
    fn check_table_index(&mut self, table: &Expr, index: &Expr) -> Result<()> {
        let Some(Global { name, span, space: Space::Literal, owner: None, .. }) = self.root_global(table)
        else {
            return Ok(());
        };
        let (name, is_bundled) = (*name, self.is_bundled(*span));
        let is_constexpr =
            self.context.function.is_some_and(|id| self.functions[id.0].specifiers.is_constexpr);
        if self.is_on_device()
            && !(is_bundled || is_constexpr || self.context.unevaluated)
            && self.optional_integer(index)?.is_none()
        {
            self.report_late(*problems::host_table_on_device(table.span, name));
        }
        Ok(())
    }

    fn stride(&mut self, pointer: Type, span: Span) -> Result<i64> {
        match pointer.pointee() {
            Some(pointee) if !pointee.is_void() => Ok(self.size_of(pointee, span)? as i64),
            _ => Ok(1),
        }
    }

    fn built_in_binary(&mut self, operator: &str, left: Expr, right: Expr, span: Span) -> Result<Expr> {
        let (a, b) = (left.ty, right.ty);
        if let Some(op) = comparison(operator) {
            let common = self.common_type(&left, &right)?.filter(|ty| ty.scalar().is_some());
            let ty =
                common.ok_or_else(|| self.bad_operands(operator, &[left.clone(), right.clone()], span))?;
            let left = self.convert(left, ty)?.cast(ty.promoted());
            let right = self.convert(right, ty)?.cast(ty.promoted());
            return Ok(left.compare(op, right));
        }
        if let Some(row) = a.pointee().filter(|row| is_sized_at_run_time(*row) && b.is_integer()) {
            let bytes =
                right.cast(Type::LONG).binary(Binary::Multiply, self.byte_count(row, span)?.cast(Type::LONG));
            return Ok(self.built_in_binary(operator, left.cast(Type::CHAR.pointer()), bytes, span)?.cast(a));
        }
        let (integers, numbers) = (a.is_integer() && b.is_integer(), a.is_arithmetic() && b.is_arithmetic());
        Ok(match (arithmetic(operator), a.kind, b.kind) {
            (Some(op @ (Binary::ShiftLeft | Binary::ShiftRight)), ..) if integers => {
                left.cast(a.promoted()).binary(op, right.cast(Type::INT))
            }
            (Some(op @ (Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide)), ..)
                if numbers =>
            {
                left.cast(a.common(b)).binary(op, right.cast(a.common(b)))
            }
            (Some(op), ..) if integers => left.cast(a.common(b)).binary(op, right.cast(a.common(b))),
            (Some(Binary::Add), Kind::Pointer(_), _) if b.is_integer() => {
                left.offset(right.cast(b.promoted()), self.stride(a, span)?)
            }
            (Some(Binary::Add), _, Kind::Pointer(_)) if a.is_integer() => {
                right.offset(left.cast(a.promoted()), self.stride(b, span)?)
            }
            (Some(Binary::Subtract), Kind::Pointer(_), _) if b.is_integer() => {
                left.offset(right.cast(b.promoted()), -self.stride(a, span)?)
            }
            (Some(Binary::Subtract), Kind::Pointer(x), Kind::Pointer(y))
                if x.unqualified() == y.unqualified() =>
            {
                let stride = Expr::integer(self.stride(a, span)?.max(1), Type::LONG, span);
                left.cast(Type::LONG)
                    .binary(Binary::Subtract, right.cast(Type::LONG))
                    .binary(Binary::Divide, stride)
            }
            _ => return Err(self.bad_operands(operator, &[left, right], span)),
        }
        .at(span))
    }
}
