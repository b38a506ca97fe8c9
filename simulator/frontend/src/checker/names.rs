//! Names used as values.

use warpsim_ir::{BuiltIn, Space};
use warpsim_lexer::Span;

use super::initialization::{build, destination};
use super::{Checker, Entity, Execution, OverloadSet};
use crate::intern::Name;
use crate::syntax::Path;
use crate::tree::{Expr, ExprKind, GlobalId, LocalId};
use crate::types::{Kind, Type};
use crate::{Result, problems};

pub fn built_in_variable(name: &str) -> Option<BuiltIn> {
    Some(match name {
        "threadIdx" => BuiltIn::ThreadIdx,
        "blockIdx" => BuiltIn::BlockIdx,
        "blockDim" => BuiltIn::BlockDim,
        "gridDim" => BuiltIn::GridDim,
        _ => return None,
    })
}

impl<'a> Checker<'a> {
    pub(super) fn name_expression(&mut self, path: &'a Path) -> Result<Expr> {
        let (name, span) = (path.name(), path.span);
        if path.segments.len() == 1 && self.find(name).is_none() {
            if let Some(variable) = built_in_variable(name) {
                return self.whole_built_in(variable, name, span);
            }
            let function = self.context.function;
            let text = match name {
                "__func__" | "__FUNCTION__" => {
                    Some(function.map(|id| self.plain_name(&self.functions[id.0])))
                }
                "__PRETTY_FUNCTION__" => Some(function.map(|id| self.pretty_function(id, span))),
                _ => None,
            };
            if let Some(text) = text {
                return Ok(Expr::string(text.unwrap_or_default().as_bytes(), span));
            }
        }
        let entity = self.resolve_path(path)?;
        self.named_value(entity, path)
    }

    pub(super) fn named_value(&mut self, entity: Entity, path: &'a Path) -> Result<Expr> {
        if let Entity::Field(owner, _) = entity
            && let Some(this) = self.this(path.span)?
        {
            let (object, named) =
                (this.pointed_at(), self.owner_of(path)?.and_then(|scope| self.class_of_scope(scope)));
            // A qualified name has been checked in the class that it names.
            if let (Some(class), None) = (object.ty.class(), named) {
                self.check_name_access(class, path.name(), path.span)?;
            }
            let is_own = object
                .ty
                .class()
                .zip(named)
                .is_none_or(|(class, named)| self.base_offset(class, named).is_some());
            // `sizeof(Other::field)` needs no object.
            let object = match named.filter(|_| !is_own && self.context.unevaluated) {
                Some(other) => Expr::placeholder(Type::from(Kind::Class(other)).reference(), path.span),
                None => self.through_named(object, named, owner),
            };
            return self.member_entity(object, entity, path.name(), path.span);
        }
        let mut value = self.entity_value(entity, path.name(), path.span)?;
        self.add_explicit_arguments(&mut value, path)?;
        Ok(value)
    }

    pub(super) fn add_explicit_arguments(&mut self, value: &mut Expr, path: &'a Path) -> Result<()> {
        if let ExprKind::Overloads(set) = &mut value.kind {
            set.explicit = path
                .last()
                .arguments
                .as_deref()
                .map(|arguments| self.template_arguments(arguments))
                .transpose()?;
            set.is_qualified = path.is_qualified();
            if set.is_qualified && !self.is_bundled(path.span) {
                set.named = self.owner_of(path)?.and_then(|owner| self.class_of_scope(owner));
            }
        }
        Ok(())
    }

    pub(super) fn entity_value(&mut self, entity: Entity, name: Name, span: Span) -> Result<Expr> {
        match entity {
            Entity::Constant(bits, ty) => Ok(Expr::value(ExprKind::Constant(bits), ty, span)),
            Entity::Local(local) => self.local_value(local, span),
            Entity::Global(global) => self.global_value(global, span),
            Entity::Parameter(ty) if self.context.unevaluated => Ok(Expr::placeholder(ty.reference(), span)),
            Entity::Place(index) => match &self.places[index] {
                (place, owner)
                    if owner.is_none() || *owner == self.context.function || self.context.unevaluated =>
                {
                    Ok(place.clone().at(span))
                }
                _ => Err(problems::not_captured(span, name)),
            },
            Entity::Field(class, _) => {
                let object = match self.this(span)? {
                    Some(this) => this.pointed_at(),
                    None if self.context.unevaluated => {
                        Expr::placeholder(Type::from(Kind::Class(class)).reference(), span)
                    }
                    None => return Err(problems::member_needs_object(span, name)),
                };

                self.member_entity(object, entity, name, span)
            }
            Entity::Functions(callables) => {
                Ok(Expr::effect(ExprKind::Overloads(Box::new(OverloadSet::new(name, callables))), span))
            }
            Entity::Parameter(_) => Err(problems::not_constant(span)),
            Entity::Pack(_) => Err(problems::nothing_to_expand(span)),
            Entity::Type(_) | Entity::Namespace(_) | Entity::Template(_) => {
                Err(problems::type_as_value(span))
            }
        }
    }

    pub(super) fn this(&mut self, span: Span) -> Result<Option<Expr>> {
        self.find("this").map(|this| self.entity_value(this, "this", span)).transpose()
    }

    fn local_value(&mut self, id: LocalId, span: Span) -> Result<Expr> {
        let local = &self.locals[id.0];
        match local.constant {
            _ if local.owner == self.context.function || self.context.unevaluated => {
                Ok(self.local_place(id, span))
            }
            // Inside a lambda, a reference binds to a copy of the constant.
            Some(bits) => {
                let (ty, name) = (local.declared, local.name);
                let local = self.new_local(name, ty, span);
                self.locals[local.0].constant = Some(bits);
                let value = Box::new(Expr::value(ExprKind::Constant(bits), ty.unqualified(), span));
                Ok(Expr::lvalue(ExprKind::Temporary { local, value, cleanup: None }, ty, span))
            }
            None => Err(problems::not_captured(span, local.name)),
        }
    }

    fn global_value(&mut self, id: GlobalId, span: Span) -> Result<Expr> {
        self.require_global(id, span)?;
        let global = &self.globals[id.0];
        if global.ty.is_void() {
            return Err(problems::auto_without_value(span));
        }
        if global.space == Space::Host && self.is_on_device() && !self.context.unevaluated {
            let problem = if self.is_bundled(global.span) {
                problems::library_variable_on_device
            } else {
                problems::host_variable_on_device
            };
            self.report_late(*problem(span, global.name));
        }
        Ok(self.global_place(id, span))
    }

    pub(super) fn built_in_axis(&mut self, variable: BuiltIn, axis: u8, name: Name, span: Span) -> Expr {
        if self.execution().is_none_or(|execution| execution == Execution::Host) && !self.context.unevaluated
        {
            self.report_late(*problems::built_in_on_host(span, name));
        }
        Expr::value(ExprKind::BuiltIn(variable, axis), Type::UNSIGNED, span)
    }

    fn whole_built_in(&mut self, variable: BuiltIn, name: Name, span: Span) -> Result<Expr> {
        let type_name =
            if matches!(variable, BuiltIn::ThreadIdx | BuiltIn::BlockIdx) { "uint3" } else { "dim3" };
        let ty = self.support_type(type_name, span)?;
        let axis = |axis: u8| {
            let field =
                destination(ty, span).part(self.size(Type::UNSIGNED) * u64::from(axis), Type::UNSIGNED, "");
            field.initialize(self.built_in_axis(variable, axis, name, span))
        };
        Ok(build(ty, (0..3).map(axis).collect(), span))
    }

    pub(super) fn support_type(&mut self, name: Name, span: Span) -> Result<Type> {
        match self.find_support(name, span)? {
            Entity::Type(ty) => Ok(ty),
            _ => Err(problems::not_a_type(span, name)),
        }
    }
}
