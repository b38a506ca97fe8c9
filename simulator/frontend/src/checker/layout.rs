//! Sizes and field offsets, by the Itanium C++ ABI, which g++ and nvcc follow on 64-bit Linux.

use warpsim_lexer::Span;

use warpsim_ir::Scalar;

use super::{Base, Callable, Checker, Completion, EmptyPart, Field, Source, Special};
use crate::types::{ClassId, Kind, POINTER_BYTES, RUN_TIME_EXTENT, Type, WIDEST_SCALAR_BYTES};
use crate::{Result, problems};

/// Far beyond any memory limit, and far below where offsets would overflow.
const LARGEST_OBJECT: u64 = 1 << 40;

/// An empty base lies at offset 0 or just after, so empty parts further in than this never clash.
const FARTHEST_EMPTY_PART: u64 = 16;

/// How far the layout of a class has come.
struct Placement {
    /// Where the next member may start.
    data_end: u64,
    /// Where the last empty base ends.
    end: u64,
    align: u64,
    empty_parts: Vec<EmptyPart>,
}

impl Placement {
    fn clashes(&self, parts: &[EmptyPart], at: u64) -> bool {
        parts.iter().any(|part| self.empty_parts.contains(&EmptyPart { offset: part.offset + at, ..*part }))
    }

    /// Gives an object with these empty parts the first offset from `start` that suits it.
    fn add(&mut self, parts: &[EmptyPart], start: u64, align: u64) -> u64 {
        let mut at = start.next_multiple_of(align);
        while self.clashes(parts, at) {
            at += align;
        }
        let moved = parts.iter().map(|part| EmptyPart { offset: part.offset + at, ..*part });
        self.empty_parts.extend(moved.filter(|part| part.offset < FARTHEST_EMPTY_PART));
        at
    }
}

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
            let class = ty.class().map(|class| &self.classes[class.0]);
            let undefined =
                class.filter(|class| class.completion == Completion::Declared && class.origin.is_none());
            let absent = undefined.and_then(|class| self.blame_absent_header(class.name, false, span));
            return Err(absent.unwrap_or_else(|| problems::incomplete_type(span, self.show(ty))));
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

    /// The bytes that assigning an object writes.
    pub fn assigned_size(&self, ty: Type) -> u64 {
        match ty.class().map(|class| &self.classes[class.0]) {
            Some(class) if class.padding_is_reused => class.data_size,
            _ => self.size(ty),
        }
    }

    /// Places the table pointer and the bases.
    fn lay_out_bases(&mut self, id: ClassId, most_align: u64) -> Placement {
        let mut bases = self.classes[id.0].bases.clone();
        let is_polymorphic = |class: ClassId| !self.classes[class.0].virtuals.is_empty();
        let mut placed = Placement { data_end: 0, end: 0, align: 1, empty_parts: Vec::new() };
        if is_polymorphic(id) && !bases.iter().any(|base| is_polymorphic(base.class)) {
            (placed.data_end, placed.align) = (POINTER_BYTES, POINTER_BYTES.min(most_align));
        }
        // The base with the table pointer goes first, so that the pointer is always at offset 0.
        let mut order: Vec<_> = bases.iter_mut().collect();
        tiny_sort::stable::sort_by_key(&mut order, |base| !is_polymorphic(base.class));
        for base in order {
            let class = &self.classes[base.class.0];
            let align = class.align.min(most_align);
            let start =
                if class.is_empty && !placed.clashes(&class.empty_parts, 0) { 0 } else { placed.data_end };
            base.offset = placed.add(&class.empty_parts, start, align);
            if class.is_empty {
                placed.end = placed.end.max(base.offset + class.size);
            } else {
                placed.data_end = base.offset + if class.is_plain { class.size } else { class.data_size };
            }
            placed.align = placed.align.max(align);
        }
        self.classes[id.0].bases = bases;
        placed
    }

    pub(super) fn lay_out(&mut self, id: ClassId, least_align: u64) {
        let most_align = self.classes[id.0].packing.unwrap_or(u64::MAX);
        let mut placed = self.lay_out_bases(id, most_align);
        let (mut bits, mut align) = (placed.data_end * 8, placed.align.max(least_align));
        let mut fields = self.classes[id.0].fields.clone();
        let mut end = bits;
        for field in &mut fields {
            let size = self.size(field.ty);
            let is_packed = field.syntax.is_some_and(|written| written.specifiers.packed);
            let natural = field.alias_align.unwrap_or(self.align(field.ty));
            let field_align = natural.min(if is_packed { 1 } else { most_align }).max(field.align);
            if self.classes[id.0].is_union {
                bits = 0;
                placed.empty_parts.clear();
            }
            if let Some((shift, width)) = &mut field.bits {
                let unit = size * 8;
                if *width == 0 || bits % unit + u64::from(*width) > unit {
                    bits = bits.next_multiple_of(unit);
                }
                (field.offset, *shift) = (bits / unit * size, (bits % unit) as u32);
                bits += u64::from(*width);
            } else {
                let class = field.ty.innermost().class().map(|class| &self.classes[class.0]);
                let empty_parts = class.map_or(&[][..], |class| &class.empty_parts);
                field.offset = placed.add(empty_parts, bits.div_ceil(8), field_align);
                bits = (field.offset + size).min(2 * LARGEST_OBJECT) * 8;
            }
            let is_padding = field.bits.is_some() && field.name.is_empty();
            (end, align) = (end.max(bits), if is_padding { align } else { align.max(field_align) });
        }
        // A class that holds only arrays of length zero is not empty, and takes no bytes.
        let is_empty = end == 0
            && fields.iter().all(|field| field.bits.is_some())
            && self.classes[id.0].bases.iter().all(|base| self.classes[base.class.0].is_empty);
        let class = &mut self.classes[id.0];
        (class.fields, class.data_size, class.is_empty) = (fields, end.div_ceil(8), is_empty);
        let size = class.data_size.max(placed.end).max(is_empty.into());
        (class.size, class.align) = (size.next_multiple_of(align), align);
        class.empty_parts = placed.empty_parts;
        class.empty_parts.extend(class.is_empty.then_some(EmptyPart { class: id, offset: 0 }));
        self.classes[id.0].is_plain = self.is_plain(id);
        self.note_reused_padding(id);
    }

    fn is_plain(&self, id: ClassId) -> bool {
        let class = &self.classes[id.0];
        let is_plain_field = |field: &Field| {
            let has_default = field.syntax.is_some_and(|written| written.initializer.is_some());
            let inner = field.ty.innermost().class();
            !has_default
                && !field.ty.is_reference()
                && inner.is_none_or(|inner| self.classes[inner.0].is_plain)
        };
        let assignments =
            self.overloads_in(class.scope, "operator=").into_iter().filter_map(Callable::function);
        let has_own_copy = assignments.into_iter().any(|function| {
            self.special_kind(function) == Some(Special::CopyAssignment)
                && matches!(self.functions[function.0].source, Source::Written(_) | Source::Missing)
        });
        self.is_aggregate(Kind::Class(id).into())
            && class.bases.is_empty()
            && !class.non_trivial.destroy
            && !has_own_copy
            && class.fields.iter().all(is_plain_field)
    }

    fn note_reused_padding(&mut self, id: ClassId) {
        let parts = self.subobjects(id);
        for base in self.lineage(id).into_iter().skip(1) {
            let (Some((start, _)), class) = (self.base_offset(id, base), &self.classes[base.0]) else {
                continue;
            };
            let padding = start + class.data_size..start + class.size;
            let is_reused = parts.iter().any(|part| padding.contains(&part.offset) || part.bits.is_some());
            let class = &mut self.classes[base.0];
            class.padding_is_reused |= is_reused && !class.is_plain && !class.is_empty;
        }
    }

    /// Where `base` lies within `class`, and how many steps of inheritance apart they are.
    pub(super) fn base_offset(&self, class: ClassId, base: ClassId) -> Option<(u64, u8)> {
        if class == base {
            return Some((0, 0));
        }
        let bases = &self.classes[class.0].bases;
        let &Base { class: direct, offset, .. } =
            bases.iter().find(|direct| self.lineage(direct.class).contains(&base))?;
        self.base_offset(direct, base).map(|(further, steps)| (offset + further, steps.saturating_add(1)))
    }

    /// The class and everything it inherits from, nearest first.
    pub(super) fn lineage(&self, class: ClassId) -> Vec<ClassId> {
        let mut classes = vec![class];
        let mut next = 0;
        while let Some(&class) = classes.get(next) {
            for &Base { class: base, .. } in &self.classes[class.0].bases {
                if !classes.contains(&base) {
                    classes.push(base);
                }
            }
            next += 1;
        }
        classes
    }
}
