//! Explicit conversions.

use warpsim_lexer::Span;

use super::Checker;
use crate::syntax::Cast;
use crate::tree::{Category, Expr, ExprKind};
use crate::types::{Kind, Type};
use crate::{Result, problems};

fn drops_qualifiers(value: &Expr, to: Type) -> bool {
    let targets = match to.kind {
        Kind::Reference(target) if !target.qualifiers.is_const => Some((value.ty, *target)),
        _ => value.ty.decayed().pointee().zip(to.pointee()),
    };
    targets.is_some_and(|(from, to)| !to.qualifiers.contains(from.qualifiers))
}

impl Checker<'_> {
    /// `T(arguments)`
    pub(super) fn functional_cast(&mut self, ty: Type, mut arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        match arguments.len() {
            0 if ty.is_void() => Ok(Expr::nothing(span)),
            1 => self.cast(Cast::CStyle, arguments.remove(0), ty, span),
            _ => self.direct_initialize(ty, arguments, span),
        }
    }

    pub(super) fn cast(&mut self, cast: Cast, value: Expr, to: Type, span: Span) -> Result<Expr> {
        if cast == Cast::Dynamic {
            return self.dynamic_cast(value, to, span);
        }
        let shown = self.show_type_of(&value);
        if matches!(cast, Cast::Static | Cast::Reinterpret)
            && drops_qualifiers(&value, to)
            && value.ty.class().is_none()
        {
            return Err(problems::cast_drops_const(span, shown, self.show(to)));
        }
        let result = if to.is_void() {
            Some(Expr::sequence(vec![self.discarded(value)?], Expr::nothing(span)))
        } else if to.is_reference() {
            self.cast_reference(cast, value, to)?
                .map(|place| place.with_type(to.referred()).with_category(Category::of(to)))
        } else if to.class().is_some()
            || value.ty.class().is_some()
            || matches!(value.kind, ExprKind::Braces(_))
        {
            Some(self.direct_initialize(to, vec![value], span)?)
        } else {
            self.cast_scalar(cast, value, to.unqualified())?
        };
        result.map(|value| value.at(span)).ok_or_else(|| problems::bad_cast(span, shown, self.show(to)))
    }

    /// The bytes from `from` to `to`, where one inherits from the other.
    fn inheritance_shift(&mut self, from: Type, to: Type) -> Result<Option<i64>> {
        for (derived, base, sign) in [(from, to, 1), (to, from, -1)] {
            if self.steps_to_base(derived, base)?.is_some() {
                let offset = derived
                    .class()
                    .zip(base.class())
                    .and_then(|(derived, base)| self.base_offset(derived, base));
                return Ok(Some(sign * offset.map_or(0, |(offset, _)| offset as i64)));
            }
        }
        Ok(None)
    }

    fn cast_reference(&mut self, cast: Cast, value: Expr, to: Type) -> Result<Option<Expr>> {
        let (value, target) = (self.settle(value)?, to.referred());
        let shift = if cast == Cast::Reinterpret { None } else { self.inheritance_shift(value.ty, target)? };
        if shift.is_none()
            && matches!(cast, Cast::CStyle | Cast::Static)
            && self.rank(&value, to, true)?.is_some()
        {
            return self.convert(value, to).map(Some);
        }
        if value.ty.is_void()
            || matches!(value.kind, ExprKind::Bits { .. })
            || (shift.is_none() && (cast == Cast::Static || !value.is_place()))
        {
            return Ok(None);
        }
        let (place, span) = (self.materialize(value)?, self.context.site);
        Ok(Some(match shift {
            Some(0) => place.part(0, target, ""),
            _ => place
                .address()
                .cast(target.pointer())
                .offset(Expr::integer(shift.unwrap_or(0), Type::LONG, span), 1)
                .pointed_at(),
        }))
    }

    fn cast_scalar(&mut self, cast: Cast, value: Expr, to: Type) -> Result<Option<Expr>> {
        if cast != Cast::Reinterpret && self.rank(&value, to, false)?.is_some() {
            return self.convert(value, to).map(Some);
        }
        let value = self.decay(value)?;
        let from = value.ty;
        let is_number = |ty: Type| ty.is_arithmetic() || ty.is_enum();
        let reinterprets = matches!(cast, Cast::CStyle | Cast::Reinterpret);
        if let Some((source, target)) = from.pointee().zip(to.pointee()) {
            let shift =
                if cast == Cast::Reinterpret { None } else { self.inheritance_shift(source, target)? };
            let allowed = cast != Cast::Static || source.is_void() || shift.is_some();
            return Ok(allowed.then(|| self.shift_pointer(value, shift.unwrap_or(0), to)));
        }
        if from.is_member_pointer() && to.is_member_pointer() {
            return Err(problems::rare_form(value.span, "(T Other::*) &Class::member"));
        }
        let allowed = match (from.is_pointer(), to.is_pointer()) {
            (false, false) => is_number(from) && is_number(to) && (cast != Cast::Reinterpret || from == to),
            (true, false) => reinterprets && to.is_integer(),
            (false, true) => reinterprets && is_number(from) && !from.is_float(),
            (true, true) => true,
        };
        Ok(allowed.then(|| value.cast(to)))
    }
}
