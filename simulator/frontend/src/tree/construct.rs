//! Making and asking about expressions.

use warpsim_ir::{Binary, Compare, Scalar};
use warpsim_lexer::Span;

use super::{Category, Expr, ExprKind};
use crate::arithmetic;
use crate::intern::Name;
use crate::types::{Kind, Qualifiers, Type};

impl Expr {
    pub fn value(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self { kind, ty, category: Category::Value, span }
    }

    pub fn lvalue(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self { kind, ty, category: Category::Lvalue, span }
    }

    pub fn effect(kind: ExprKind, span: Span) -> Self {
        Self::value(kind, Type::VOID, span)
    }

    pub fn nothing(span: Span) -> Self {
        Self::effect(ExprKind::Sequence(Vec::new()), span)
    }

    pub fn integer(value: impl Into<i128>, ty: Type, span: Span) -> Self {
        Self::value(
            ExprKind::Constant(arithmetic::from_integer(ty.scalar().unwrap_or(Scalar::I32), value.into())),
            ty,
            span,
        )
    }

    pub fn string(text: &[u8], span: Span) -> Self {
        let ty = Type::CHAR.qualified(Qualifiers::CONST).array(Some(text.len() as u64 + 1));
        Self::lvalue(ExprKind::String(text.iter().copied().chain([0]).collect()), ty, span)
    }

    /// Stands for some expression of a declared type, where only its type matters.
    pub fn placeholder(ty: Type, span: Span) -> Self {
        Self { kind: ExprKind::Destination, ty: ty.referred(), category: Category::of(ty), span }
    }

    pub fn sequence(mut before: Vec<Expr>, last: Expr) -> Self {
        let (ty, category, span) = (last.ty, last.category, last.span);
        before.push(last);
        Self { kind: ExprKind::Sequence(before), ty, category, span }
    }

    pub fn conditional(condition: Expr, then: Expr, otherwise: Expr) -> Self {
        let (ty, category, span) = (then.ty, then.category, condition.span);
        Self { kind: ExprKind::Conditional(Box::new([condition, then, otherwise])), ty, category, span }
    }

    /// Wraps this in another node, as a value.
    pub fn wrapped(self, ty: Type, wrap: impl FnOnce(Box<Expr>) -> ExprKind) -> Self {
        let span = self.span;
        Self::value(wrap(Box::new(self)), ty, span)
    }

    pub fn is_place(&self) -> bool {
        self.category != Category::Value
    }

    /// Braces or overloads, which have no type of their own.
    pub fn is_untyped(&self) -> bool {
        matches!(self.kind, ExprKind::Overloads(_) | ExprKind::Braces(_) | ExprKind::Designated(..))
    }

    /// What an `unsigned` or `long` bit-field is promoted to, if its values all fit `int` or `unsigned`.
    pub fn narrow_bit_field_type(&self) -> Option<Type> {
        let width = match &self.kind {
            ExprKind::Bits { width, .. } => *width,
            ExprKind::Modify { place, .. } | ExprKind::Assign(place, _) => {
                return place.narrow_bit_field_type();
            }
            ExprKind::Sequence(steps) => return steps.last()?.narrow_bit_field_type(),
            _ => return None,
        };
        let is_narrow =
            width <= i32::BITS && !self.ty.is_enum() && self.ty.promoted() == self.ty.unqualified();
        let fits_int = width < i32::BITS || self.ty.scalar()?.is_signed();
        is_narrow.then_some(if fits_int { Type::INT } else { Type::UNSIGNED })
    }

    pub fn reads_bit_field(&self) -> bool {
        match &self.kind {
            ExprKind::Load(inner) | ExprKind::Convert(inner) => inner.reads_bit_field(),
            kind => matches!(kind, ExprKind::Bits { .. }),
        }
    }

    pub fn is_throw(&self) -> bool {
        matches!(&self.kind, ExprKind::Sequence(steps) if matches!(steps.last(), Some(Expr { kind: ExprKind::Unwind, .. })))
    }

    pub fn constant(&self) -> Option<u64> {
        match self.kind {
            ExprKind::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn is_null_constant(&self) -> bool {
        self.ty.kind == Kind::Nullptr
            || (self.constant() == Some(0) && self.ty.is_integer() && !self.ty.is_enum())
    }

    pub fn with_category(self, category: Category) -> Self {
        Self { category, ..self }
    }

    pub fn with_type(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    /// Makes the call that gives this value evaluate all its arguments from the left.
    pub fn order_arguments(&mut self) {
        match &mut self.kind {
            ExprKind::Call(call) => call.ordered = call.arguments.len(),
            ExprKind::Deref(inner) => inner.order_arguments(),
            ExprKind::Build(steps) => steps.iter_mut().for_each(Self::order_arguments),
            _ => {}
        }
    }

    /// Makes an overloaded assignment evaluate its right operand first.
    pub fn order_from_right(&mut self) {
        match &mut self.kind {
            ExprKind::Call(call) => call.ordered = 0,
            ExprKind::Deref(inner) => inner.order_from_right(),
            _ => {}
        }
    }

    pub fn load(self) -> Self {
        let ty = self.ty.unqualified();
        self.wrapped(ty, ExprKind::Load)
    }

    pub fn address(self) -> Self {
        let ty = self.ty.pointer();
        self.wrapped(ty, ExprKind::AddressOf)
    }

    pub fn pointed_at(self) -> Self {
        let ty = self.ty.pointee().unwrap_or(Type::VOID);
        self.wrapped(ty, ExprKind::Deref).with_category(Category::Lvalue)
    }

    /// The part of this object at `offset`.
    pub fn part(self, offset: u64, ty: Type, name: Name) -> Self {
        let category = self.category;
        self.wrapped(ty, |object| ExprKind::Member { object, offset, name }).with_category(category)
    }

    pub fn offset(self, index: Expr, scale: i64) -> Self {
        let ty = self.ty;
        self.wrapped(ty, |pointer| ExprKind::Offset { pointer, index: Box::new(index), scale })
    }

    pub fn binary(self, op: Binary, right: Expr) -> Self {
        let ty = self.ty;
        self.wrapped(ty, |left| ExprKind::Binary(op, left, Box::new(right)))
    }

    pub fn compare(self, op: Compare, right: Expr) -> Self {
        self.wrapped(Type::BOOL, |left| ExprKind::Compare(op, left, Box::new(right)))
    }

    pub fn compare_with_zero(self, op: Compare) -> Self {
        let ty = self.ty.promoted();
        let zero = Self::integer(0, ty, self.span);
        self.cast(ty).compare(op, zero)
    }

    pub fn assign(self, value: Expr) -> Self {
        let ty = self.ty;
        self.wrapped(ty, |place| ExprKind::Assign(place, Box::new(value))).with_category(Category::Lvalue)
    }

    pub fn initialize(self, value: Expr) -> Self {
        let span = value.span;
        Self::effect(ExprKind::Initialize(Box::new(self), Box::new(value)), span)
    }

    pub fn zero(self) -> Self {
        self.wrapped(Type::VOID, ExprKind::Zero)
    }

    /// Converts a scalar value to another scalar type.
    pub fn cast(self, ty: Type) -> Self {
        let ty = ty.unqualified();
        if self.ty.kind == ty.kind {
            return self.with_type(ty);
        }
        if ty.kind == Kind::Bool {
            return self.compare_with_zero(Compare::NotEqual);
        }
        if let (Some(bits), Some(source), Some(target)) = (self.constant(), self.ty.scalar(), ty.scalar())
            && let Some(bits) = arithmetic::convert(source, target, bits)
        {
            return Self::value(ExprKind::Constant(bits), ty, self.span);
        }
        self.wrapped(ty, ExprKind::Convert)
    }
}
