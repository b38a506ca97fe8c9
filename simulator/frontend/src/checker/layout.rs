//! Sizes, alignments and field offsets, as on 64-bit Linux.

use warpsim_lexer::Span;

use warpsim_ir::Scalar;

use super::{Checker, Completion};
use crate::syntax::Specifiers;
use crate::types::{ClassId, Kind, POINTER_BYTES, RUN_TIME_EXTENT, Type, WIDEST_SCALAR_BYTES};
use crate::{Result, problems};

/// Far beyond any memory limit, and far below where offsets would overflow.
const LARGEST_OBJECT: u64 = 1 << 40;
const LARGEST_ALIGNMENT: u64 = 1 << 20;

impl<'a> Checker<'a> {
    /// Makes sure that a type has a size, instantiating a class template if that is what it takes.
    pub(super) fn complete(&mut self, ty: Type, span: Span) -> Result<()> {
        let is_complete = match ty.kind {
            Kind::Void | Kind::Function(_) | Kind::Array(_, None) => false,
            Kind::Array(element, Some(_)) => self.complete(*element, span).map(|()| true)?,
            Kind::Class(class) => {
                self.instantiate_class(class, span)?;
                self.classes[class.0].completion == Completion::Complete
            }
            _ => true,
        };
        if !is_complete {
            return Err(problems::incomplete_type(span, self.show(ty)));
        }
        if self.size(ty) > LARGEST_OBJECT {
            Err(problems::object_too_large(span, self.show(ty)))
        } else {
            Ok(())
        }
    }

    pub(super) fn size_of(&mut self, ty: Type, span: Span) -> Result<u64> {
        self.complete(ty, span).map(|()| self.size(ty))
    }

    /// For a type already known to be complete.
    pub fn size(&self, ty: Type) -> u64 {
        match ty.kind {
            Kind::Array(_, Some(RUN_TIME_EXTENT..)) => 0,
            Kind::Array(element, extent) => self.size(*element).saturating_mul(extent.unwrap_or(0)),
            Kind::Class(class) => self.classes[class.0].size,

            Kind::LongDouble | Kind::MemberPointer(_, Type { kind: Kind::Function(_), .. }) => {
                WIDEST_SCALAR_BYTES
            }
            _ => ty.scalar().map_or(1, Scalar::size),
        }
    }

    pub fn align(&self, ty: Type) -> u64 {
        let ty = ty.innermost();
        match ty.kind {
            Kind::Class(class) => self.classes[class.0].align,
            Kind::MemberPointer(..) => POINTER_BYTES,
            _ => self.size(ty),
        }
    }

    /// What `alignas` or `__align__` asks for, or 1.
    pub(super) fn requested_align(&mut self, specifiers: &'a Specifiers, span: Span) -> Result<u64> {
        let Some(operand) = specifiers.align.as_deref() else { return Ok(1) };
        if let Some(ty) = self.as_type(operand)? {
            return self.complete(ty, span).map(|()| self.align(ty));
        }
        let value = self.as_value(operand)?;
        let align = u64::try_from(self.required_integer(value)?)
            .ok()
            .filter(|align| align.is_power_of_two() && *align <= LARGEST_ALIGNMENT);
        align.ok_or_else(|| problems::bad_alignment(span))
    }

    /// Places the table pointer and the bases. Returns where fields may start, and the alignment so far.
    fn lay_out_bases(&mut self, id: ClassId, most_align: u64) -> (u64, u64) {
        let mut bases = self.classes[id.0].bases.clone();
        let is_polymorphic = |class: ClassId| !self.classes[class.0].virtuals.is_empty();
        let (mut end, mut align) = (0, 1);
        if is_polymorphic(id) && !bases.iter().any(|&(base, _)| is_polymorphic(base)) {
            (end, align) = (POINTER_BYTES, POINTER_BYTES.min(most_align));
        }
        // The base with the table pointer goes first, so that the pointer is always at offset 0.
        let mut order: Vec<_> = bases.iter_mut().filter(|(base, _)| !self.classes[base.0].is_empty).collect();
        order.sort_by_key(|(base, _)| !is_polymorphic(*base));
        let is_alone = order.len() == 1;
        for (base, offset) in order {
            // Such a base is copied field by field, so its padding is free for the derived class.
            let lends_padding = is_alone && is_polymorphic(*base);
            let base = &self.classes[base.0];
            let base_align = base.align.min(most_align);
            *offset = end.next_multiple_of(base_align);
            end = *offset + if lends_padding { base.data_size } else { base.size };
            align = align.max(base_align);
        }
        self.classes[id.0].bases = bases;
        (end, align)
    }

    pub(super) fn lay_out(&mut self, id: ClassId, least_align: u64) {
        let most_align = self.classes[id.0].packing.unwrap_or(u64::MAX);
        let (start, align) = self.lay_out_bases(id, most_align);
        let (mut bits, mut align) = (start * 8, align.max(least_align));
        let mut fields = self.classes[id.0].fields.clone();
        let mut end = bits;
        for field in &mut fields {
            let size = self.size(field.ty);
            let is_packed = field.syntax.is_some_and(|written| written.specifiers.packed);
            let field_align =
                self.align(field.ty).min(if is_packed { 1 } else { most_align }).max(field.align);
            if self.classes[id.0].is_union {
                bits = 0;
            }
            if let Some((shift, width)) = &mut field.bits {
                let unit = size * 8;
                if *width == 0 || bits % unit + u64::from(*width) > unit {
                    bits = bits.next_multiple_of(unit);
                }
                (field.offset, *shift) = (bits / unit * size, (bits % unit) as u32);
                bits += u64::from(*width);
            } else {
                field.offset = bits.div_ceil(8).next_multiple_of(field_align);
                bits = (field.offset + size).min(2 * LARGEST_OBJECT) * 8;
            }
            let is_padding = field.bits.is_some() && field.name.is_empty();
            (end, align) = (end.max(bits), if is_padding { align } else { align.max(field_align) });
        }
        let class = &mut self.classes[id.0];
        (class.fields, class.data_size, class.is_empty) = (fields, end.div_ceil(8), end == 0);
        (class.size, class.align) = (class.data_size.max(1).next_multiple_of(align), align);
    }

    /// Where `base` lies within `class`, and how many steps of inheritance apart they are.
    pub(super) fn base_offset(&self, class: ClassId, base: ClassId) -> Option<(u64, u8)> {
        if class == base {
            return Some((0, 0));
        }
        let &(direct, offset) =
            self.classes[class.0].bases.iter().find(|(direct, _)| self.lineage(*direct).contains(&base))?;
        self.base_offset(direct, base).map(|(further, steps)| (offset + further, steps.saturating_add(1)))
    }

    /// The class and everything it inherits from, nearest first.
    pub(super) fn lineage(&self, class: ClassId) -> Vec<ClassId> {
        let mut classes = vec![class];
        let mut next = 0;
        while let Some(&class) = classes.get(next) {
            for &(base, _) in &self.classes[class.0].bases {
                if !classes.contains(&base) {
                    classes.push(base);
                }
            }
            next += 1;
        }
        classes
    }
}
