//! `object.member` and `pointer->member`.

use warpsim_lexer::Span;

use super::names::built_in_variable;
use super::{Callable, Checker, Completion, Entity, Field, OverloadSet, tolerate};
use crate::intern::Name;
use crate::syntax::{self, DESTRUCTOR, Path};
use crate::tree::{Expr, ExprKind};
use crate::types::{ClassId, Kind, Qualifiers};
use crate::{Result, problems};

impl<'a> Checker<'a> {
    pub(super) fn member_expression(
        &mut self,
        written: &'a syntax::Expr,
        arrow: bool,
        member: &'a Path,
    ) -> Result<Expr> {
        let (name, span) = (member.name(), written.span.to(member.span));
        if let Some(variable) = written
            .as_path()
            .and_then(Path::as_plain)
            .filter(|variable| !arrow && self.find(variable).is_none())
            && let (Some(built_in), Some(axis)) =
                (built_in_variable(variable), ["x", "y", "z"].iter().position(|axis| *axis == name))
        {
            return Ok(self.built_in_axis(built_in, axis as u8, variable, span));
        }
        let object = self.member_object(written, arrow)?;
        let class = object.ty.class().ok_or_else(|| match object.ty.pointee() {
            Some(_) => problems::dot_on_pointer(member.span, name),
            None => problems::no_member(member.span, self.show(object.ty), name),
        })?;
        if name == "name"
            && matches!(self.classes[class.0].name, "type_info" | "type_index")
            && !self.is_bundled(span)
        {
            self.note_name_read(written);
        }
        let scope = self.classes[class.0].scope;
        let owner = if member.is_qualified() { self.owner_of(member)? } else { None };
        let entity = match &member.conversion {
            Some(target) => self.named_conversion(&object, target, member.span)?,
            None => self.find_segment(owner.or(Some(scope)), member.last())?,
        };
        let named = owner.and_then(|owner| self.class_of_scope(owner)).unwrap_or(class);
        self.check_name_access(named, name, member.span)?;
        let object = if let Entity::Field(owner, _) = entity {
            self.through_named(object, Some(named), owner)
        } else {
            object
        };
        let mut value = self.member_entity(object, entity, name, span)?;
        self.add_explicit_arguments(&mut value, member)?;
        Ok(value)
    }

    /// The object to the left of `.`, or at the end of a chain of `->`.
    pub(super) fn member_object(&mut self, written: &'a syntax::Expr, arrow: bool) -> Result<Expr> {
        let object = self.settled_expression(written)?;
        self.reach_object(object, arrow, written.span)
    }

    pub(super) fn reach_object(&mut self, mut object: Expr, arrow: bool, span: Span) -> Result<Expr> {
        if arrow {
            for _ in 0..self.program.limits.nesting {
                let Some(next) = self.overloaded("->", std::slice::from_ref(&object), span)? else { break };
                object = next;
            }
            let pointer = self.decay(object)?;
            if pointer.ty.pointee().is_none() {
                return Err(problems::arrow_on_object(span, self.show(pointer.ty)));
            }
            object = pointer.pointed_at();
        }
        if object.ty.class().is_none() {
            return Ok(object);
        }
        // A member's signature may name earlier members through `this`.
        let is_open =
            object.ty.class().is_some_and(|class| self.classes[class.0].completion == Completion::Open);
        if !(is_open && self.context.unevaluated) {
            self.complete(object.ty, span)?;
        }
        self.materialize(object)
    }

    /// The member functions of this name, bound to `object`.
    pub(super) fn methods(&self, object: &Expr, name: Name) -> Option<OverloadSet> {
        let Entity::Functions(callables) = self.find_in(self.classes[object.ty.class()?.0].scope, name)?
        else {
            return None;
        };
        Some(OverloadSet { object: Some(object.clone()), ..OverloadSet::new(name, callables) })
    }

    /// `pointer->~T()`, which a template may write for any type.
    pub(super) fn destructor_call(&mut self, callee: &'a syntax::Expr) -> Result<Option<Expr>> {
        let syntax::ExprKind::Member { object, arrow, member } = &callee.kind else { return Ok(None) };
        if member.name() != DESTRUCTOR {
            return Ok(None);
        }
        let object = self.member_object(object, *arrow)?;
        // `pointer->Base::~Base()` is no virtual call.
        let base = tolerate(self.owner_of(member))?.flatten().and_then(|owner| self.class_of_scope(owner));
        let object = match base {
            Some(base) => self.to_base(object, Kind::Class(base).into()),
            None => object,
        };
        Ok(Some(
            self.destroy_as(object, !member.is_qualified())?.unwrap_or_else(|| Expr::nothing(callee.span)),
        ))
    }

    /// `object.operator T`
    fn named_conversion(&mut self, object: &Expr, target: &'a syntax::Type, span: Span) -> Result<Entity> {
        let to = self.resolve_type(target)?;
        let mut functions = self.conversion_functions(object, Some(to), true)?;
        functions.retain(|function| self.functions[function.0].signature.returns == to);
        if functions.is_empty() {
            return Err(problems::no_member(
                span,
                self.show(object.ty),
                format!("operator {}", self.show(to)),
            ));
        }
        Ok(Entity::Functions(functions.into_iter().map(Callable::Function).collect()))
    }

    pub(super) fn member_entity(
        &mut self,
        object: Expr,
        entity: Entity,
        name: Name,
        span: Span,
    ) -> Result<Expr> {
        let Entity::Field(class, index) = entity else {
            let mut value = self.entity_value(entity, name, span)?;
            if let ExprKind::Overloads(set) = &mut value.kind {
                set.object = Some(object);
            }
            return Ok(value);
        };
        let field = self.classes[class.0].fields[index];
        if let Some(replacement) = field.syntax.and_then(|written| written.specifiers.removed) {
            self.warn_removed(name, replacement, span);
        }
        let owner = self.subobject(object, class).ok_or_else(|| problems::member_needs_object(span, name))?;
        Ok(self.field_place(owner, field).at(span))
    }

    /// `Left::x` and `Right::x` are two members, where each of those bases has an `owner` of its own.
    pub(super) fn through_named(&self, object: Expr, named: Option<ClassId>, owner: ClassId) -> Expr {
        match named.filter(|&named| named != owner) {
            Some(named) => self.to_base(object, Kind::Class(named).into()),
            None => object,
        }
    }

    /// The base, or nameless struct or union, of type `wanted` within an object.
    fn subobject(&self, object: Expr, wanted: ClassId) -> Option<Expr> {
        let class = object.ty.class()?;
        if self.base_offset(class, wanted).is_some() {
            return Some(self.to_base(object, Kind::Class(wanted).into()));
        }
        let mut nameless = self.subobjects(class).into_iter().filter(|field| field.name.is_empty());
        nameless.find_map(|field| self.subobject(self.field_storage(object.clone(), field), wanted))
    }

    /// Where a field is held; for a reference, its pointer.
    pub(super) fn field_storage(&self, object: Expr, field: Field) -> Expr {
        let is_mutable = field.syntax.is_some_and(|written| written.specifiers.is_mutable);
        let inherited =
            if is_mutable { object.ty.qualifiers.without(Qualifiers::CONST) } else { object.ty.qualifiers };
        let ty = field.ty.stored().qualified(inherited);
        let unit = object.part(field.offset, ty, field.name);
        let Some((shift, width)) = field.bits else { return unit };
        let category = unit.category;
        unit.wrapped(ty, |unit| ExprKind::Bits { unit, shift, width }).with_category(category)
    }

    pub(super) fn field_place(&self, object: Expr, field: Field) -> Expr {
        let storage = self.field_storage(object, field);
        if field.ty.is_reference() { storage.load().pointed_at() } else { storage }
    }

    pub(super) fn warn_removed(&mut self, name: Name, replacement: Name, span: Span) {
        if !self.is_bundled(span) {
            self.report(*problems::removed_in_cuda_13(span, name, replacement));
        }
    }
}
