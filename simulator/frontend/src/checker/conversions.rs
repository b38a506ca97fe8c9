//! Implicit conversions: carrying out what [`super::ranking`] only judges.

use warpsim_ir::Compare;
use warpsim_lexer::{Diagnostic, Span};

use super::Checker;
use crate::syntax::CONSTRUCTOR;
use crate::tree::{Category, Expr, ExprKind, FunctionId};
use crate::types::{ClassId, Kind, Type};
use crate::{Result, problems};

impl Checker<'_> {
    /// Reads a scalar from its place, and turns an array or function into a pointer. A class is left alone.
    pub(super) fn decay(&mut self, value: Expr) -> Result<Expr> {
        let value = self.settle(value)?;
        let (ty, span) = (value.ty, value.span);
        let known = match value.kind {
            ExprKind::Local(local) | ExprKind::Temporary { local, .. } => self.locals[local.0].constant,
            ExprKind::Global(global) => self.globals[global.0].constant,
            _ => None,
        };
        if let Some(promoted) = value.narrow_bit_field_type() {
            return Ok(if value.is_place() { value.load() } else { value }.cast(promoted));
        }
        Ok(match (ty.kind, known) {
            (_, Some(bits)) => Expr::value(ExprKind::Constant(bits), ty.unqualified(), span),
            (Kind::Array(..) | Kind::Function(_), _) => {
                self.materialize(value)?.address().with_type(ty.decayed())
            }
            (Kind::Class(_) | Kind::Void, _) => value,
            _ if value.is_place() => value.load(),
            _ => value.with_type(ty.unqualified()),
        })
    }

    /// As [`Self::decay`], but a class goes through its conversion function.
    pub(super) fn scalar_value(&mut self, value: Expr) -> Result<Expr> {
        self.scalar_preferring(value, Type::is_float)
    }

    pub(super) fn scalar_preferring(&mut self, value: Expr, is_preferred: fn(Type) -> bool) -> Result<Expr> {
        let mut value = self.decay(self.lambda_function(&value).unwrap_or(value))?;
        let functions = self.conversion_functions(&value, None, false)?;
        let preferred =
            functions.iter().find(|function| is_preferred(self.functions[function.0].signature.returns));
        if let Some(&function) = preferred.or(functions.first()) {
            let span = value.span;
            value = self.call_conversion(function, value, span)?;
        }
        self.decay(value)
    }

    pub(super) fn call_conversion(&mut self, function: FunctionId, object: Expr, span: Span) -> Result<Expr> {
        self.call_function(function, Some(object), Vec::new(), true, span)
    }

    pub(super) fn condition(&mut self, value: Expr) -> Result<Expr> {
        let mut value = self.decay(self.lambda_function(&value).unwrap_or(value))?;
        if let Some((function, _)) = self.conversion_function(&value, Type::BOOL, true)? {
            let span = value.span;
            value = self.call_conversion(function, value, span).and_then(|value| self.decay(value))?;
        }
        if value.ty.is_arithmetic() || value.ty.is_pointer() || value.ty.is_member_pointer() {
            Ok(value.cast(Type::BOOL))
        } else {
            Err(self.cannot_convert(&value, Type::BOOL))
        }
    }

    /// A value that is computed only for its effects.
    pub(super) fn discarded(&mut self, value: Expr) -> Result<Expr> {
        match value.kind {
            ExprKind::Overloads(ref set) if !set.is_address => Ok(Expr::nothing(value.span)),
            _ if value.ty.is_compound() => self.materialize(value),
            _ => self.settle(value),
        }
    }

    /// Gives a value a place, for the rest of the full expression.
    pub(super) fn materialize(&mut self, value: Expr) -> Result<Expr> {
        if value.is_place() {
            return Ok(value);
        }
        let (ty, span) = (value.ty, value.span);
        self.complete(ty, span)?;
        let local = self.new_local("", ty, span);
        let cleanup = self.destroy(self.local_place(local, span))?.map(Box::new);
        Ok(value
            .wrapped(ty, |value| ExprKind::Temporary { local, value, cleanup })
            .with_category(Category::Expiring))
    }

    pub(super) fn to_base(&self, object: Expr, base: Type) -> Expr {
        match object.ty.class().zip(base.class()).and_then(|(class, base)| self.base_offset(class, base)) {
            Some((offset, 1..)) => {
                let ty = base.with_qualifiers(object.ty.qualifiers);
                object.part(offset, ty, "")
            }
            _ => object,
        }
    }

    /// Moves a pointer between a class and its base. Null stays null.
    pub(super) fn shift_pointer(&mut self, pointer: Expr, bytes: i64, to: Type) -> Expr {
        if bytes == 0 {
            return pointer.cast(to);
        }
        let (span, mut setup) = (pointer.span, Vec::new());
        let pointer = self.keep_in_expression(pointer.cast(to), &mut setup);
        let shifted = pointer.clone().offset(Expr::integer(bytes, Type::LONG, span), 1);
        let result =
            Expr::conditional(pointer.clone().compare_with_zero(Compare::NotEqual), shifted, pointer);
        Expr::sequence(setup, result)
    }

    /// Copy-initialisation. For a reference, the result is the place that it binds.
    pub(super) fn convert(&mut self, value: Expr, to: Type) -> Result<Expr> {
        let span = value.span;
        self.stack.check(span)?;
        if to.is_reference() {
            return self.bind_reference(value, to);
        }
        match value.kind {
            ExprKind::Braces(elements) => return self.list_initialize(to, elements, span),
            ExprKind::Overloads(ref set) if to.class().is_none() => {
                let function = self
                    .pick_function(set, to.target(), span)?
                    .ok_or_else(|| self.cannot_convert(&value, to))?;
                let place = self.picked_value(set, function, span)?;
                return self.convert(place, to);
            }
            ExprKind::String(ref text) if to.is_array() => return self.string_array(text, to, span),
            _ => {}
        }
        if to.is_array() && !value.is_place() && value.ty.unqualified() == to.unqualified() {
            return Ok(value);
        }
        if value.ty.class().is_some() || to.class().is_some() {
            return self.convert_class(value, to);
        }
        if value.is_untyped() || self.rank_standard(&value, to)?.is_none() {
            return Err(self.cannot_convert(&value, to));
        }
        let value = self.decay(value)?;
        if let (Kind::MemberPointer(base, _), Kind::MemberPointer(class, _)) = (value.ty.kind, to.kind) {
            return match self.base_offset(class, base) {
                Some((1.., _)) => Err(problems::shifted_member_pointer(span)),
                _ => Ok(value.with_type(to.unqualified())),
            };
        }
        let classes = value.ty.pointee().and_then(Type::class).zip(to.pointee().and_then(Type::class));
        if let Some((class, base)) = classes {
            self.check_base_access(class, base, &value, to)?;
        }
        let offset =
            classes.and_then(|(class, base)| self.base_offset(class, base)).map_or(0, |(offset, _)| offset);
        Ok(self.shift_pointer(value, offset as i64, to.unqualified()))
    }

    fn convert_class(&mut self, value: Expr, to: Type) -> Result<Expr> {
        let span = value.span;
        if let Some(function) = self.lambda_function(&value).filter(|_| to.is_pointer()) {
            return self.convert(function, to);
        }
        if to.kind == Kind::Bool && self.lambda_function(&value).is_some() {
            return self.condition(value);
        }
        if self.steps_to_base(value.ty, to)?.is_some() {
            return self.construct_as(to, vec![value], false, span);
        }
        self.complete(to, span)?;
        let (function, _) =
            self.user_conversion(&value, to, false)?.ok_or_else(|| self.cannot_convert(&value, to))?;
        if self.functions[function.0].name == CONSTRUCTOR {
            return self.call_constructor(function, to, vec![value], span);
        }
        let result = self.call_conversion(function, value, span)?;
        self.convert(result, to)
    }

    fn bind_reference(&mut self, value: Expr, to: Type) -> Result<Expr> {
        let (target, span) = (to.referred(), value.span);
        if self.rank(&value, to, true)?.is_none() {
            return Err(self.cannot_convert(&value, to));
        }
        let place = match &value.kind {
            ExprKind::Overloads(_) if target.is_function() => {
                self.convert(value, target.pointer())?.pointed_at()
            }
            ExprKind::Bits { .. } => self.convert(value, target)?,
            _ if value.ty.adds_noexcept_to(target) => value,
            _ if !value.is_untyped() && self.steps_to_base(value.ty, target)?.is_some() => value,
            _ => match self.conversion_function(&value, to, false)? {
                Some((function, _)) if self.functions[function.0].signature.returns.is_reference() => {
                    let result = self.call_conversion(function, value, span)?;
                    return self.bind_reference(result, to);
                }
                _ => self.convert(value, target.unqualified())?,
            },
        };
        if let Some((class, base)) = place.ty.class().zip(target.class()) {
            self.check_base_access(class, base, &place, to)?;
        }
        let place = self.materialize(place)?;
        Ok(self.to_base(place, target).with_type(target))
    }

    /// Only a question about a conversion is refused, since a C-style cast may reach a private base.
    fn check_base_access(&self, class: ClassId, base: ClassId, value: &Expr, to: Type) -> Result<()> {
        let is_refused = self.context.unevaluated
            && self.checks_access(class, value.span)
            && self.base_offset(class, base).is_some()
            && !self.is_accessible_base(class, base);
        if is_refused { Err(self.cannot_convert(value, to)) } else { Ok(()) }
    }

    /// What a variable of type `to` holds: for a reference, an address.
    pub(super) fn stored_value(&mut self, value: Expr, to: Type) -> Result<Expr> {
        let converted = self.convert(value, to)?;
        Ok(if to.is_reference() { converted.address() } else { converted })
    }

    pub(super) fn cannot_convert(&self, value: &Expr, to: Type) -> Box<Diagnostic> {
        let (from, shown) = (self.show_type_of(value), self.show(to));
        match value.ty.pointee() {
            Some(pointee) if pointee.is_void() && to.is_pointer() => {
                problems::void_pointer_needs_cast(value.span, shown)
            }
            _ if value.ty.is_void() && !value.is_untyped() => problems::void_value(value.span, shown),
            _ => problems::cannot_convert(value.span, from, shown),
        }
    }
}
