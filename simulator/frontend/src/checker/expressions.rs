//! The dispatch over kinds of expression, and those too small for a file of their own.

use warpsim_lexer::Span;

use super::statements::Flow;
use super::{Checker, Entity, tolerate};
use crate::intern::Name;
use crate::syntax::{self, ExprKind as Written, Initializer};
use crate::tree::{Expr, ExprKind, Statement};
use crate::types::{Kind, Type};
use crate::{Result, arithmetic, problems};

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, written: &'a syntax::Expr) -> Result<Expr> {
        let span = written.span;
        self.stack.check(span)?;
        match &written.kind {
            Written::Integer(value, kind) => Ok(Expr::integer(*value, (*kind).into(), span)),
            Written::Float(value, kind) => {
                let ty = Type::from(*kind);
                let bits = ty.scalar().map_or(0, |scalar| arithmetic::from_float(scalar, *value));
                Ok(Expr::value(ExprKind::Constant(bits), ty, span))
            }
            Written::String(text) => Ok(Expr::string(text, span)),
            Written::Nullptr => Ok(Expr::integer(0, Kind::Nullptr.into(), span)),
            Written::This => match (self.this(span)?, self.enclosing_classes(self.context.scope).next()) {
                (Some(this), _) => Ok(this),
                // In a member function's signature.
                (None, Some(class)) if self.context.unevaluated => {
                    Ok(Expr::placeholder(Type::from(Kind::Class(class)).pointer(), span))
                }
                _ => Err(problems::this_outside_class(span)),
            },
            Written::Name(path) => self.name_expression(path),
            Written::Parenthesized(inner) => self.parenthesized(inner, span),
            Written::Prefix(operator, operand) => self.prefix(operator, operand, span),
            Written::Postfix(operator, operand) => {
                self.expression(operand).and_then(|operand| self.postfix_operator(operator, operand, span))
            }
            Written::Binary(operator, left, right) => self.binary(operator, left, right, span),
            Written::Index(array, index) => self.binary("[]", array, index, span),
            Written::Conditional(parts) => self.conditional(parts),
            Written::Member { object, arrow, member } => self.member_expression(object, *arrow, member),
            Written::ThroughMember(operator, object, pointer) => {
                self.through_member_pointer(operator, [object, pointer], None, span)
            }
            Written::Call(callee, arguments) => self.call_expression(callee, arguments, span),
            Written::Launch { kernel, configuration, arguments } => {
                self.launch(kernel, configuration, arguments, span)
            }
            Written::Cast(cast, ty, operand) => {
                let (ty, operand) = (self.resolve_type(ty)?, self.expression(operand)?);
                self.cast(*cast, operand, ty, span)
            }
            Written::Construct(ty, initializer) => self.construction(ty, initializer, span),
            Written::Braces(elements) => {
                Ok(Expr::effect(ExprKind::Braces(self.expressions(elements)?), span))
            }
            Written::Designated(name, value) => {
                Ok(Expr::effect(ExprKind::Designated(name, Box::new(self.expression(value)?)), span))
            }
            Written::SizeOf(operand) => self.size_expression(operand, span),
            Written::AlignOf(operand) => Ok(Expr::integer(self.align_of(operand, span)?, Type::SIZE, span)),
            Written::TypeId(operand) => self.type_id(operand, span),
            Written::PackSize(name) => {
                let pack = self.find_pack(name).ok_or_else(|| problems::nothing_to_expand(span))?;
                Ok(Expr::integer(pack.len() as u64, Type::SIZE, span))
            }
            Written::New(new) => self.new_expression(new, span),
            Written::Delete { is_global, array, pointer } => {
                self.delete_expression(pointer, *array, *is_global, span)
            }
            Written::Throw(value) => self.throw(value.as_deref(), span),
            Written::Lambda(lambda) => self.lambda(lambda, span),
            Written::Expansion(..) => Err(problems::nothing_to_expand(span)),
            Written::Fold(fold) => self.fold(fold, span),
            Written::Statements(block) => {
                self.in_new_scope(|checker| checker.statement_expression(block, span))
            }
            Written::Trait(question, arguments) => self.trait_expression(*question, arguments, span),
            Written::Requires(parameters, requirements) => {
                Ok(Expr::integer(self.meets(parameters, requirements)?, Type::BOOL, span))
            }
            Written::Noexcept(operand) => self.noexcept_expression(operand, span),
            Written::BuiltIn(built_in, arguments) => self.built_in(*built_in, arguments, span),
        }
    }

    fn parenthesized(&mut self, inner: &'a syntax::Expr, span: Span) -> Result<Expr> {
        // The parser takes such a cast for a value where another class has a constant of that name.
        if let Some(path) = inner.as_path().filter(|path| path.segments.len() > 2)
            && let Some(Entity::Type(_)) = tolerate(self.resolve_path(path))?
        {
            return Err(problems::rare_form(span, "(A<B>::x::y) *p"));
        }
        self.expression(inner)
    }

    /// A list, with its packs expanded.
    pub(super) fn expressions(&mut self, written: &'a [syntax::Expr]) -> Result<Vec<Expr>> {
        let mut values = Vec::with_capacity(written.len());
        for element in written {
            match &element.kind {
                Written::Expansion(pattern, names) => {
                    values.extend(
                        self.expand(Some(names), element.span, |checker| checker.expression(pattern))?,
                    )
                }
                _ => values.push(self.expression(element)?),
            }
        }
        Ok(values)
    }

    pub(super) fn settled_expression(&mut self, written: &'a syntax::Expr) -> Result<Expr> {
        self.expression(written).and_then(|value| self.settle(value))
    }

    pub(super) fn integer_expression(&mut self, written: &'a syntax::Expr) -> Result<Expr> {
        let value = self.expression(written).and_then(|value| self.scalar_value(value))?;
        if value.ty.is_integer() || value.ty.is_enum() {
            Ok(value)
        } else {
            Err(problems::not_an_integer(written.span, self.show(value.ty)))
        }
    }

    /// `T(arguments)` and `T{elements}`.
    fn construction(
        &mut self,
        written: &'a syntax::Type,
        initializer: &'a Initializer,
        span: Span,
    ) -> Result<Expr> {
        if let Some(object) = self.deduced_object(written, Some(initializer), None)? {
            return Ok(object.at(span));
        }
        let (ty, arguments) = (self.resolve_type(written)?, self.initializer_arguments(initializer)?);
        match initializer {
            Initializer::Braces(_) if !ty.is_void() => self.list_initialize(ty, arguments, span),
            _ => self.functional_cast(ty, arguments, span),
        }
    }

    fn prefix(&mut self, operator: Name, operand: &'a syntax::Expr, span: Span) -> Result<Expr> {
        if let ("&", Written::Name(path)) = (operator, &operand.kind)
            && path.segments.len() > 1
            && let Some(pointer) = self.field_pointer(path, span)?
        {
            return Ok(pointer);
        }
        if operator == "&"
            && let Some(name) = operand.as_path().and_then(syntax::Path::as_plain)
            && let Some(place) = self.constant_place(name, operand.span)
        {
            return self.prefix_operator(operator, place, span);
        }
        self.expression(operand).and_then(|operand| self.prefix_operator(operator, operand, span))
    }

    fn binary(
        &mut self,
        operator: Name,
        left: &'a syntax::Expr,
        right: &'a syntax::Expr,
        span: Span,
    ) -> Result<Expr> {
        self.check_operands(operator, left, right);
        let left = self.expression(left)?;
        if let (ExprKind::Overloads(set), "<<") = (&left.kind, operator) {
            return Err(problems::launch_brackets(left.span, set.name));
        }
        let right = self.expression(right)?;
        self.binary_operator(operator, left, right, span)
    }

    fn conditional(&mut self, [condition, then, otherwise]: &'a [syntax::Expr; 3]) -> Result<Expr> {
        let tested = self.expression(condition)?;
        self.check_choice(condition, &tested, otherwise);
        let condition = self.condition(tested)?;
        let then = self.settled_expression(then)?;
        let otherwise = self.settled_expression(otherwise)?;
        let (then, otherwise) = if then.is_place() && then.category == otherwise.category {
            let types = (then.ty, otherwise.ty);
            (self.to_base(then, types.1), self.to_base(otherwise, types.0))
        } else {
            (then, otherwise)
        };
        let is_bits = |value: &Expr| matches!(value.kind, ExprKind::Bits { .. });
        // A constant has no address on the device, so two of them make a value.
        let is_constant = |value: &Expr| match value.kind {
            ExprKind::Global(global) => self.globals[global.0].constant.is_some(),
            ExprKind::Temporary { local, .. } => self.locals[local.0].constant.is_some(),
            _ => false,
        };
        // A `throw` takes on the type and category of the other side.
        let like = |throw: Expr, other: &Expr| {
            if !throw.is_throw() || !other.is_place() || is_bits(other) || is_constant(other) {
                return throw;
            }
            let unreached = Expr::integer(0, other.ty.pointer(), throw.span).pointed_at();
            Expr::sequence(vec![throw], unreached.with_category(other.category))
        };
        let then = like(then, &otherwise);
        let otherwise = like(otherwise, &then);
        let [a, b] = [then.ty.qualifiers, otherwise.ty.qualifiers];
        let stays_a_place = then.is_place()
            && (a.contains(b) || b.contains(a))
            && (then.category, then.ty.unqualified()) == (otherwise.category, otherwise.ty.unqualified())
            && ![&then, &otherwise].into_iter().any(|value| is_bits(value) || is_constant(value));
        if stays_a_place {
            let ty = then.ty.qualified(otherwise.ty.qualifiers);
            return Ok(Expr::conditional(condition, then, otherwise).with_type(ty));
        }
        let ty = self.common_type(&then, &otherwise)?.ok_or_else(|| {
            problems::branches_differ(condition.span, self.show(then.ty), self.show(otherwise.ty))
        })?;
        let mut branch =
            |value: Expr| if value.ty.is_void() { Ok(value.with_type(ty)) } else { self.convert(value, ty) };
        let is_same_class = ty.class().is_some() && then.ty.kind == otherwise.ty.kind;
        let result = Expr::conditional(condition, branch(then)?, branch(otherwise)?);
        Ok(if is_same_class { result.with_type(ty.qualified(a.union(b))) } else { result })
    }

    /// What two values both convert to, for `?:` and for comparing pointers.
    pub(super) fn common_type(&mut self, first: &Expr, second: &Expr) -> Result<Option<Type>> {
        let [a, b] = [first, second].map(|value| value.ty.decayed());
        if a == b || first.is_throw() || second.is_throw() {
            return Ok(Some(if first.is_throw() { b } else { a }));
        }
        if a.is_arithmetic() && b.is_arithmetic() {
            return Ok(Some(a.common(b)));
        }
        let (a, b) = match a.pointee().zip(b.pointee()) {
            Some((a, b)) => (a.qualified(b.qualifiers).pointer(), b.qualified(a.qualifiers).pointer()),
            None => (a, b),
        };
        // Where each converts to the other, as `half` and `float` do, the scalar loses less.
        let mut order = [(first, b), (second, a)];
        tiny_sort::stable::sort_by_key(&mut order, |(_, to)| to.is_compound());
        for (value, to) in order {
            let is_tested = to.kind == Kind::Bool && value.ty.decayed().is_pointer();
            if !is_tested && self.rank(value, to, true)?.is_some() {
                return Ok(Some(to));
            }
        }
        // Nothing converts to an enum, but a class may meet it at a number.
        for (value, other) in
            order.into_iter().filter(|(value, other)| value.ty.class().is_some() && other.is_enum())
        {
            let number = self.unevaluated(|checker| checker.scalar_value(value.clone()))?.ty;
            if number.is_arithmetic() && other.is_arithmetic() {
                return Ok(Some(number.common(other)));
            }
        }
        Ok(None)
    }

    fn fold(&mut self, fold: &'a syntax::Fold, span: Span) -> Result<Expr> {
        let (mut operands, mut from_right) = (Vec::new(), false);
        for (side, is_first) in [(&fold.first, true), (&fold.second, false)] {
            let Some((pattern, names)) = side else { continue };
            let is_pack = names.iter().any(|name| self.find_pack(name).is_some());
            from_right |= is_pack && is_first;
            operands.extend(
                self.expand(Some(names).filter(|_| is_pack), span, |checker| checker.expression(pattern))?,
            );
        }
        if from_right {
            operands.reverse();
        }
        let mut operands = operands.into_iter();
        let Some(first) = operands.next() else {
            return match fold.operator {
                "&&" | "||" => Ok(Expr::integer(fold.operator == "&&", Type::BOOL, span)),
                "," => Ok(Expr::nothing(span)),
                _ => Err(problems::nothing_to_expand(span)),
            };
        };
        operands.try_fold(first, |all, next| {
            let (left, right) = if from_right { (next, all) } else { (all, next) };
            self.binary_operator(fold.operator, left, right, span)
        })
    }

    fn statement_expression(&mut self, block: &'a syntax::Block, span: Span) -> Result<Expr> {
        let (before, last) = match &block.statements[..] {
            [before @ .., syntax::Statement { kind: syntax::StatementKind::Expression(last), .. }] => {
                (before, Some(last))
            }
            all => (all, None),
        };
        let (mut statements, mut flow): (Vec<Statement>, _) = (Vec::new(), Flow::default());
        self.statements(before, &mut flow, &mut statements)?;
        flow.check_labels()?;
        let value = match last.map(|last| self.settled_expression(last)).transpose()? {
            Some(value) if value.ty.is_void() => value,
            Some(value) => self.convert(value.clone(), value.ty.decayed())?,
            None => Expr::nothing(span),
        };
        let ty = value.ty;
        Ok(value.wrapped(ty, |value| ExprKind::Statements(statements, value)))
    }
}
