//! Expressions that name memory: finding, reading, writing and initialising it.

use warpsim_ir::{self as ir, Access, Address, Base, Binary, Index, InnerArray, Op, Operand, Scalar, Space};
use warpsim_lexer::Span;

use super::builder::{Builder, constant, scalar_of};
use super::shapes::{indexed_object, inner_extent, is_packed, subject_name};
use crate::link::InUnit;
use crate::tree::{Expr, ExprKind, GlobalId, LocalId};
use crate::types::{Kind, Type};
use crate::{Result, arithmetic, problems};

#[derive(Clone, Copy)]
pub struct Place {
    pub access: Access,
    /// A bit-field's shift and width.
    bits: Option<(u32, u32)>,
    /// It may be misaligned, so the device moves it a byte at a time.
    is_packed: bool,
}

pub fn at(base: Base) -> Address {
    Address { base, index: None, offset: 0 }
}

/// What `op=` or `++` did.
pub struct Modified {
    pub place: Place,
    pub old: Operand,
    pub new: Operand,
}

impl Builder<'_, '_, '_> {
    pub fn named_place(&mut self, address: Address, name: String, ty: Type) -> Place {
        let subject = self.linker.subject(name, self.checker().size(ty.innermost()));
        Place {
            access: Access {
                address,
                subject,
                volatile: ty.qualifiers.is_volatile,
                cache: Default::default(),
            },
            bits: None,
            is_packed: false,
        }
    }

    pub fn local_place(&mut self, id: LocalId) -> Place {
        if let Some(result) = self.result.filter(|_| self.named_result == Some(id)) {
            return result;
        }
        let base = match self.checker().locals[id.0].kept_by {
            Some(owner) => Base::Global(self.linker.kept_temporary(self.unit, id, owner)),
            None => Base::Slot(self.slot(id)),
        };
        let local = &self.checker().locals[id.0];
        self.named_place(at(base), local.name.into(), local.stored)
    }

    pub fn scratch(&mut self, ty: Type, span: Span) -> Place {
        self.aligned_scratch(ty, self.checker().align(ty), span)
    }

    pub fn aligned_scratch(&mut self, ty: Type, align: u64, span: Span) -> Place {
        let slot = self.new_slot("", ty, align);
        self.emit(span, Op::Forget { slot });
        self.named_place(at(Base::Slot(slot)), String::new(), ty)
    }

    pub fn global_place(&mut self, id: GlobalId, span: Span) -> Result<Place> {
        let global = self.linker.variable(InUnit { unit: self.unit, id }, self.blamed(span))?;
        let info = &self.checker().globals[id.0];
        if self.linker.lowered.program.globals[global.index()].space == Space::Host && self.is_device() {
            return Err(problems::host_variable_on_device(self.blamed(span), info.name));
        }
        Ok(self.named_place(at(Base::Global(global)), info.name.into(), info.ty.stored()))
    }

    pub fn place(&mut self, expr: &Expr) -> Result<Place> {
        let span = expr.span;
        self.check_growth(span)?;
        let address = match &expr.kind {
            ExprKind::Local(local) => return Ok(self.local_place(*local)),
            ExprKind::Global(global) => return self.global_place(*global, span),
            ExprKind::Destination => {
                return self.destination.ok_or_else(|| problems::not_constant(self.blamed(span)));
            }
            ExprKind::Bits { unit, shift, width } => {
                return Ok(Place { bits: Some((*shift, *width)), ..self.place(unit)? });
            }
            ExprKind::Temporary { local, value, cleanup } => {
                return self.temporary(*local, value, cleanup.as_deref());
            }
            ExprKind::Assign(target, value) if expr.ty.is_compound() => {
                return self.assign_object(target, value);
            }
            ExprKind::Assign(target, value) => return self.assign(target, value).map(|(place, _)| place),
            ExprKind::Modify { place, operand, value, .. } => {
                return self.modify(place, operand, value).map(|modified| modified.place);
            }
            ExprKind::String(text) => at(Base::Global(self.linker.text(text))),
            ExprKind::Deref(pointer) => self.pointed_to(pointer)?,
            ExprKind::Member { object, offset, .. } => {
                let address = self.place(object)?.access.address;
                Address { offset: address.offset.wrapping_add(*offset as i64), ..address }
            }
            ExprKind::Function(function) => at(Base::Pointer(self.function_address(*function, span)?)),
            ExprKind::Conditional(_) | ExprKind::Sequence(_) | ExprKind::Statements(..) => {
                let pointer = self.merged(expr, Scalar::U64, &|builder, branch| {
                    builder.place(branch).map(|place| builder.pointer(place.access.address, span))
                })?;
                at(Base::Pointer(pointer))
            }
            _ => {
                let place = self.scratch(expr.ty, span);
                return self.initialize(place, expr).map(|()| place);
            }
        };
        let whole = indexed_object(self.checker(), expr);
        let ty = whole.ty.with_qualifiers(expr.ty.qualifiers);
        let is_packed = self.is_device() && is_packed(self.checker(), expr);
        Ok(Place { is_packed, ..self.named_place(address, subject_name(self.checker(), whole), ty) })
    }

    /// The address that a pointer holds, with as much of its arithmetic folded in as fits.
    pub fn pointed_to(&mut self, pointer: &Expr) -> Result<Address> {
        match &pointer.kind {
            // An array that decays is about to be indexed further. Any other address may lie just past an end.
            ExprKind::AddressOf(place) if matches!(place.ty.kind, Kind::Array(..)) => {
                Ok(self.place(place)?.access.address)
            }
            ExprKind::AddressOf(place) => {
                self.unchecked_address(|builder| Ok(builder.place(place)?.access.address))
            }
            ExprKind::Convert(inner) if inner.ty.is_pointer() => self.pointed_to(inner),
            ExprKind::Offset { pointer: start, index, scale } => {
                let (mut address, scalar) = (
                    if matches!(start.kind, ExprKind::AddressOf(_)) {
                        self.pointed_to(start)?
                    } else {
                        self.unchecked_address(|builder| builder.pointed_to(start))?
                    },
                    scalar_of(index.ty),
                );
                let extent = inner_extent(self.checker(), start);
                let mut value = self.value(index)?;
                // An index that is out of range stays one, for the machine to report if it is ever used.
                if let (Operand::Const(_, bits), Some(extent)) = (value, extent)
                    && bits >= extent.into()
                {
                    value = self.compute(index.span, scalar, |to| Op::Move { to, from: value });
                }
                match value {
                    Operand::Const(_, bits) => {
                        address.offset = address
                            .offset
                            .wrapping_add((arithmetic::integer(scalar, bits) as i64).wrapping_mul(*scale))
                    }
                    Operand::Reg(reg) => {
                        if address.index.is_some() {
                            address = at(Base::Pointer(self.pointer(address, pointer.span)));
                        }
                        address.index = Some(Index {
                            reg,
                            scalar: if scalar == Scalar::U64 { Scalar::I64 } else { scalar },
                            scale: *scale,
                            extent,
                        });
                    }
                }
                Ok(address)
            }
            _ => Ok(at(Base::Pointer(self.value(pointer)?))),
        }
    }

    /// An address that is only computed, so that its indexes may leave their rows.
    pub fn unchecked_address(
        &mut self,
        compute: impl FnOnce(&mut Self) -> Result<Address>,
    ) -> Result<Address> {
        let start = self.function.code.len();
        let mut address = compute(self)?;
        address.index.iter_mut().for_each(|index| index.extent = None);
        let mut base = address.base;
        for instruction in self.function.code[start..].iter_mut().rev() {
            if let Op::AddressOf { to, address, .. } = &mut instruction.op
                && base == Base::Pointer(Operand::Reg(*to))
            {
                address.index.iter_mut().for_each(|index| index.extent = None);
                base = address.base;
            }
        }
        Ok(address)
    }

    /// A function's result. If that is an element of a row or field, as from `operator[]`, the caller's access is checked.
    pub fn result_value(&mut self, value: &Expr) -> Result<Operand> {
        let ExprKind::AddressOf(element) = &value.kind else { return self.value(value) };
        let mut index = None;
        let address = self.unchecked_address(|builder| {
            builder.place(element).map(|place| place.access.address).inspect(|address| index = address.index)
        })?;
        let Some(Index { extent: Some(extent), scale, .. }) = index else {
            return Ok(self.pointer(address, value.span));
        };
        let inner = Some(InnerArray { extent, element_size: scale as u32, is_element: true });
        Ok(self.compute(value.span, Scalar::U64, |to| Op::AddressOf { to, address, inner }))
    }

    pub fn pointer(&mut self, address: Address, span: Span) -> Operand {
        match address {
            Address { base: Base::Pointer(pointer), index: None, offset: 0 } => pointer,
            _ => self.compute(span, Scalar::U64, |to| Op::AddressOf { to, address, inner: None }),
        }
    }

    pub fn load(&mut self, place: Place, scalar: Scalar, span: Span) -> Operand {
        let (mut place, scalar) = narrowed(place, scalar);
        if place.is_packed {
            let bytes = Type::CHAR.array(Some(scalar.size()));
            let aligned = self.aligned_scratch(bytes, scalar.size(), span);
            self.copy(aligned, place, bytes, span);
            place = Place { bits: place.bits, ..aligned };
        }
        let unit = self.compute(span, scalar, |to| Op::Load { scalar, to, from: place.access });
        let Some((shift, width)) = place.bits else { return unit };
        // Up to the top, and down again with the field's own sign.
        let (wide, top) = (widened(scalar), widened(scalar).size() as u32 * 8);
        let raised = self.binary(
            span,
            Binary::ShiftLeft,
            wide,
            unit,
            constant(Scalar::I32, (top - shift - width).into()),
        );
        self.binary(span, Binary::ShiftRight, wide, raised, constant(Scalar::I32, (top - width).into()))
    }

    pub fn store(&mut self, place: Place, scalar: Scalar, mut value: Operand, span: Span) {
        let (place, scalar) = narrowed(place, scalar);
        if let Some((shift, width)) = place.bits {
            let (wide, mask) = (widened(scalar), ((1i128 << width) - 1) << shift);
            let [keep, take] = [!mask, mask].map(|mask| constant(wide, arithmetic::from_integer(wide, mask)));
            let moved =
                self.binary(span, Binary::ShiftLeft, wide, value, constant(Scalar::I32, shift.into()));
            let field = self.binary(span, Binary::And, wide, moved, take);
            let unit = self.load(Place { bits: None, ..place }, scalar, span);
            let rest = self.binary(span, Binary::And, wide, unit, keep);
            value = self.binary(span, Binary::Or, wide, rest, field);
        }
        if place.is_packed {
            let bytes = Type::CHAR.array(Some(scalar.size()));
            let aligned = self.aligned_scratch(bytes, scalar.size(), span);
            self.store(aligned, scalar, value, span);
            return self.copy(place, aligned, bytes, span);
        }
        self.emit(span, Op::Store { scalar, to: place.access, value });
    }

    /// Stores a value, and returns what the place then holds.
    fn stored(&mut self, place: Place, target: &Expr, value: Operand) -> Operand {
        self.store(place, scalar_of(target.ty), value, target.span);
        if place.bits.is_some() { self.load(place, scalar_of(target.ty), target.span) } else { value }
    }

    pub fn assign(&mut self, target: &Expr, value: &Expr) -> Result<(Place, Operand)> {
        let (value, place) = (self.value(value)?, self.place(target)?);
        Ok((place, self.stored(place, target, value)))
    }

    pub fn modify(&mut self, target: &Expr, operand: &Expr, value: &Expr) -> Result<Modified> {
        let (operand, place) = (self.value(operand)?, self.place(target)?);
        let old = self.load(place, scalar_of(target.ty), target.span);
        self.modifying = [old, operand];
        let new = self.value(value)?;
        Ok(Modified { place, old, new: self.stored(place, target, new) })
    }

    /// The new value is finished first, since it may read the old one.
    fn assign_object(&mut self, target: &Expr, value: &Expr) -> Result<Place> {
        let from = self.place(if let ExprKind::Load(source) = &value.kind { source } else { value })?;
        let place = self.place(target)?;
        let size = self.checker().assigned_size(target.ty);
        self.copy_bytes(place, from, target.ty, size, target.span);
        Ok(place)
    }

    fn copy(&mut self, to: Place, from: Place, ty: Type, span: Span) {
        self.copy_bytes(to, from, ty, self.checker().size(ty), span);
    }

    fn copy_bytes(&mut self, to: Place, from: Place, ty: Type, size: u64, span: Span) {
        if self.checker().is_empty_class(ty) {
            return;
        }
        // The pieces must divide the size.
        let align = 1 << (self.checker().align(ty) | size).trailing_zeros();
        let align = if to.is_packed || from.is_packed { 1 } else { align };
        self.emit(span, Op::Copy { to: to.access, from: from.access, size, align });
    }

    pub fn initialize(&mut self, place: Place, value: &Expr) -> Result<()> {
        if !value.ty.is_compound() {
            let operand = self.value(value)?;
            self.store(place, scalar_of(value.ty), operand, value.span);
            return Ok(());
        }
        self.check_growth(value.span)?;
        match &value.kind {
            ExprKind::Load(source) => {
                self.place(source).map(|from| self.copy(place, from, value.ty, value.span))
            }
            ExprKind::Call(call) => self.call(call, Some(place), value).map(drop),
            ExprKind::Build(steps) => {
                let outer = self.destination.replace(place);
                let mut undone = Vec::new();
                for step in steps {
                    if let ExprKind::Undo(action) = &step.kind {
                        undone.push(self.cleanups.len());
                        self.defer(action, None, true);
                    } else {
                        self.effect(step)?;
                    }
                }
                for index in undone.into_iter().rev() {
                    self.cleanups.remove(index);
                }
                self.destination = outer;
                Ok(())
            }
            ExprKind::Unwind => self.unwind(value.span),
            _ => self.each_result(value, &mut |builder, result| builder.initialize(place, result)),
        }
    }

    fn temporary(&mut self, local: LocalId, value: &Expr, cleanup: Option<&Expr>) -> Result<Place> {
        let place = self.declare(local, Some(value))?;
        if let Some(action) = cleanup {
            let flag = (self.branch_depth > 0).then(|| self.register(Scalar::I32));
            if let Some(to) = flag {
                self.flags.push(to);
                self.emit(value.span, Op::Move { to, from: constant(Scalar::I32, 1) });
            }
            self.defer(action, flag, false);
        }
        Ok(place)
    }

    pub fn declare(&mut self, local: LocalId, value: Option<&Expr>) -> Result<Place> {
        let (slot, place) = (self.slot(local), self.local_place(local));
        if value.is_none_or(|value| value.ty.is_compound()) || !self.checker().locals[local.0].name.is_empty()
        {
            self.emit(self.checker().locals[local.0].span, ir::Op::Forget { slot });
        }
        value.map_or(Ok(()), |value| self.initialize(place, value)).map(|()| place)
    }
}

/// A bit-field is moved in the fewest aligned bytes that hold it, so that it does not touch the members beside it.
fn narrowed(place: Place, scalar: Scalar) -> (Place, Scalar) {
    let Some((shift, width)) = place.bits.filter(|_| scalar.size() <= 4) else { return (place, scalar) };
    let smaller = if scalar.is_signed() { [Scalar::I8, Scalar::I16] } else { [Scalar::U8, Scalar::U16] };
    let bits = |unit: Scalar| unit.size() as u32 * 8;
    let holds = |&unit: &Scalar| unit.size() < scalar.size() && shift % bits(unit) + width <= bits(unit);
    let Some(unit) = smaller.into_iter().find(holds) else { return (place, scalar) };
    let mut place = Place { bits: Some((shift % bits(unit), width)), ..place };
    place.access.address.offset += i64::from(shift / bits(unit)) * unit.size() as i64;
    (place, unit)
}

/// The type that arithmetic on a narrow integer is done in.
pub fn widened(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::I8 | Scalar::I16 => Scalar::I32,
        Scalar::U8 | Scalar::U16 => Scalar::U32,
        wide => wide,
    }
}
