//! What the machine and the optimiser are told about types and names.

use warpsim_ir::{Element, InnerArray, Member, Scalar, Shape};

use crate::checker::Checker;
use crate::lowered::Leaves;
use crate::tree::{Call, Callee, Expr, ExprKind};
use crate::types::{Kind, Type};

/// An object with more scalars than this stays in memory.
const MOST_LEAVES: usize = 16;

pub fn shape(checker: &Checker, ty: Type) -> Shape {
    let arrays = std::iter::successors(Some(ty), |ty| {
        if let Kind::Array(element, _) = ty.kind { Some(*element) } else { None }
    });
    let extents = arrays
        .filter_map(|ty| if let Kind::Array(_, extent) = ty.kind { Some(extent.unwrap_or(0)) } else { None })
        .collect();
    let inner = ty.innermost().unqualified();
    let element = match inner.scalar() {
        None => Element::Class,
        _ if inner.kind == Kind::Bool => Element::Bool,
        _ if inner.is_pointer() => Element::Pointer,
        Some(scalar) if scalar.is_float() => Element::Float,
        Some(scalar) if scalar.is_signed() => Element::Signed,
        Some(_) => Element::Unsigned,
    };
    Shape {
        type_name: checker.show(inner),
        element,
        element_size: checker.size(inner),
        extents,
        members: Vec::new(),
    }
}

/// The shape with its members, down to `depth` levels. Bit-fields are left out.
pub fn shape_with_members(checker: &Checker, ty: Type, depth: u32) -> Shape {
    let mut whole = shape(checker, ty);
    if let (Kind::Class(class), 1..) = (ty.innermost().kind, depth) {
        for field in checker.subobjects(class).iter().filter(|field| field.bits.is_none()).take(MOST_LEAVES) {
            let shape = shape_with_members(checker, field.ty.stored(), depth - 1);
            whole.members.push(Member { name: field.name.into(), offset: field.offset, shape });
        }
    }
    whole
}

pub fn leaves(checker: &Checker, ty: Type) -> Leaves {
    let mut leaves = Vec::new();
    gather(checker, ty, 0, &mut leaves).map(|()| leaves)
}

fn gather(checker: &Checker, ty: Type, offset: u64, leaves: &mut Vec<(u64, Scalar)>) -> Option<()> {
    match ty.kind {
        Kind::Array(element, extent) => {
            let extent = extent.filter(|&extent| {
                extent <= MOST_LEAVES as u64 && !checker.is_empty_class(element.innermost())
            })?;
            (0..extent).try_for_each(|index| {
                gather(checker, *element, offset + index * checker.size(*element), leaves)
            })
        }
        Kind::Class(class) if checker.classes[class.0].is_empty => Some(()),
        Kind::Class(class) => {
            let info = &checker.classes[class.0];
            if info.is_union
                || !info.virtuals.is_empty()
                || info.fields.iter().any(|field| field.bits.is_some())
            {
                return None;
            }
            checker
                .subobjects(class)
                .iter()
                .try_for_each(|field| gather(checker, field.ty, offset + field.offset, leaves))
        }
        _ => {
            leaves.push((offset, ty.scalar()?));
            (leaves.len() <= MOST_LEAVES).then_some(())
        }
    }
}

/// What a finding should index to reach a place. It counts elements from the start of an allocation,
/// so a field stands for the struct around it: `p[4].y` is in `p[4]`.
pub fn indexed_object<'e>(checker: &Checker, place: &'e Expr) -> &'e Expr {
    let around =
        enclosing_objects(place).filter(|(part, object)| checker.size(object.ty) != checker.size(part.ty));
    around.last().map_or(place, |(_, object)| object)
}

/// The length of the array that decays to this pointer, if it is a row or a field of something larger.
pub fn inner_extent(checker: &Checker, pointer: &Expr) -> Option<u32> {
    let ExprKind::AddressOf(array) = &pointer.kind else { return None };
    let Kind::Array(element, Some(extent)) = array.ty.kind else { return None };
    // A last member with one element stands for as many as were allocated, and `tile[0][i]` walks a whole tile.
    let is_inner = match &array.kind {
        ExprKind::Member { .. } => extent > 1,
        ExprKind::Deref(row) => match &row.kind {
            ExprKind::Offset { index, .. } => index.constant() != Some(0),
            // A reference to an array has the extent in its type.
            ExprKind::Load(variable) => {
                extent > 1
                    && matches!(variable.kind, ExprKind::Local(_))
                    && !is_through_pointer(checker, array)
            }
            _ => false,
        },
        _ => false,
    };
    let keeps_type = pointer.ty.pointee().is_some_and(|pointee| pointee.kind == element.kind);
    u32::try_from(extent).ok().filter(|&extent| is_inner && keeps_type && extent > 0)
}

/// The row or field that this pointer must stay in, wherever it is passed. `tile[16]` and `tile[4 * warp]` are more
/// likely to start a walk over several rows, so a row counts only if a plain variable or a thread's index chooses it.
pub fn confining_array(checker: &Checker, pointer: &Expr) -> Option<InnerArray> {
    let (extent, ExprKind::AddressOf(array)) = (inner_extent(checker, pointer)?, &pointer.kind) else {
        return None;
    };
    if let ExprKind::Deref(row) = &array.kind
        && let ExprKind::Offset { index, .. } = &row.kind
        && !is_variable(index)
    {
        return None;
    }
    let element_size = u32::try_from(checker.size(pointer.ty.pointee()?)).ok()?;
    (!checker.is_bundled(pointer.span)).then_some(InnerArray { extent, element_size, is_element: false })
}

/// Whether it is a row of an array, decayed to a pointer.
pub fn is_row(pointer: &Expr) -> bool {
    match &pointer.kind {
        ExprKind::Convert(inner) => pointer.ty.is_pointer() && is_row(inner),
        ExprKind::AddressOf(row) => matches!((&row.kind, row.ty.kind), (ExprKind::Deref(_), Kind::Array(..))),
        _ => false,
    }
}

fn is_variable(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Convert(inner) => is_variable(inner),
        kind => matches!(kind, ExprKind::Load(_) | ExprKind::BuiltIn(..)),
    }
}

/// The bytes of the field that decays to this pointer, and of the struct that starts with it, if one does.
pub fn field_bytes(checker: &Checker, pointer: &Expr) -> Option<(u64, Option<u64>)> {
    match &pointer.kind {
        ExprKind::Convert(inner) => field_bytes(checker, inner),
        ExprKind::AddressOf(field) if confining_array(checker, pointer).is_some() => {
            let ExprKind::Member { object, offset, .. } = &field.kind else { return None };
            Some((checker.size(field.ty), (*offset == 0).then(|| checker.size(object.ty))))
        }
        _ => None,
    }
}

/// Whether packing may have left a place with less alignment than its type's.
pub fn is_packed(checker: &Checker, place: &Expr) -> bool {
    enclosing_objects(place).any(|(part, object)| match part.kind {
        ExprKind::Member { offset, name, .. } if !name.is_empty() => {
            !(offset | checker.align(object.ty)).is_multiple_of(checker.align(place.ty))
        }
        _ => false,
    })
}

/// Each member on the way to a place, with the object that holds it, from the innermost.
fn enclosing_objects(place: &Expr) -> impl Iterator<Item = (&Expr, &Expr)> {
    let steps = std::iter::successors(Some(place), |step| match &step.kind {
        ExprKind::Member { object: inner, .. }
        | ExprKind::Deref(inner)
        | ExprKind::AddressOf(inner)
        | ExprKind::Offset { pointer: inner, .. } => Some(inner),
        _ => None,
    });
    steps.filter_map(|part| {
        if let ExprKind::Member { object, .. } = &part.kind { Some((part, &**object)) } else { None }
    })
}

/// What a reader would call the thing that an expression points into: `c` for `c[i]`.
pub fn subject_name(checker: &Checker, expr: &Expr) -> String {
    match &expr.kind {
        ExprKind::Local(local) => checker.locals[local.0].name.into(),
        ExprKind::Global(global) => checker.globals[global.0].name.into(),
        ExprKind::Member { object, name, .. } => match subject_name(checker, object) {
            owner if name.is_empty() => owner,
            owner if owner.is_empty() || owner == "this" => (*name).into(),
            owner => format!("{owner}{}{name}", if is_through_pointer(checker, object) { "->" } else { "." }),
        },
        ExprKind::Deref(inner)
        | ExprKind::AddressOf(inner)
        | ExprKind::Load(inner)
        | ExprKind::Convert(inner)
        | ExprKind::Bits { unit: inner, .. }
        | ExprKind::Offset { pointer: inner, .. }
        | ExprKind::Modify { place: inner, .. } => subject_name(checker, inner),
        ExprKind::Call(Call { callee: Callee::Function(id), arguments, .. })
            if checker.functions[id.0].name == "operator[]" =>
        {
            arguments.first().map(|container| subject_name(checker, container)).unwrap_or_default()
        }
        _ => String::new(),
    }
}

fn is_through_pointer(checker: &Checker, object: &Expr) -> bool {
    let ExprKind::Deref(pointer) = &object.kind else { return false };
    let ExprKind::Load(variable) = &pointer.kind else { return false };
    !matches!(variable.kind, ExprKind::Local(local) if !checker.locals[local.0].declared.is_pointer())
}
