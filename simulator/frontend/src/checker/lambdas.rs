//! Lambdas, as classes with a field for each capture and a call operator.

use warpsim_lexer::Span;

use super::initialization::{build, destination};
use super::instantiation::flatten;
use super::{Callable, Checker, Entity, Execution, Field, Form, OverloadSet, Pattern, ScopeKind, tolerate};
use crate::intern::{self, Name};
use crate::syntax::{self, ADDRESS, CaptureMode, QUALIFIED, address_name};
use crate::tree::{Expr, ExprKind};
use crate::types::{ClassId, Kind, Qualifiers, Type};
use crate::{Result, problems};

/// Starts the name of the fields for a pack that is captured beside one of its own elements.
const WHOLE_PACK: &str = "...";

fn is_capturable(entity: &Entity) -> bool {
    match entity {
        Entity::Pack(elements) => elements.iter().all(is_capturable),
        _ => matches!(entity, Entity::Local(_) | Entity::Place(_)),
    }
}

/// A field of a closure, and the value to store there.
struct Captured {
    name: Name,
    ty: Type,
    declared: Type,
    value: Expr,
}

impl<'a> Checker<'a> {
    pub(super) fn lambda(&mut self, written: &'a syntax::Lambda, span: Span) -> Result<Expr> {
        let captures = self.captures(written, span)?;
        let (line, column) = self.sources.line_column(span);
        let class =
            self.new_class(intern::name(&format!("<lambda at {line}:{column}>")), self.context.scope, span);
        self.classes[class.0].is_closure = true;
        self.classes[class.0].has_default_capture = written.default.is_some();
        self.classes[class.0].is_host_closure =
            self.execution() == Some(Execution::Host) && !written.call.specifiers.device;
        self.classes[class.0].fields =
            captures.iter().map(|&Captured { name, ty, .. }| Field::plain(name, ty, 0)).collect();
        let names = captures.iter().map(|capture| capture.name);
        self.classes[class.0].captured_packs =
            names.filter(|name| matches!(self.find(name), Some(Entity::Pack(_)))).collect();
        self.classes[class.0].captured_types = captures.iter().map(|capture| capture.declared).collect();
        self.finish_class(class, 1);

        let ty = Kind::Class(class).into();
        let offsets = self.classes[class.0].fields.iter().map(|field| field.offset);
        let is_fixed = |ty: Type| ty.is_reference() || ty.qualifiers.is_const || self.is_empty_class(ty);
        self.classes[class.0].fixed_captures = offsets
            .zip(&captures)
            .filter(|(_, capture)| is_fixed(capture.ty))
            .map(|(offset, capture)| (offset, capture.value.clone()))
            .collect();
        self.declare_call_operator(class, written)?;
        let fields = self.classes[class.0].fields.iter();
        let steps = fields.zip(captures).map(|(&field, Captured { value, .. })| {
            self.field_storage(destination(ty, span), field).initialize(value)
        });
        Ok(build(ty, steps.collect(), span))
    }

    fn captures(&mut self, written: &'a syntax::Lambda, span: Span) -> Result<Vec<Captured>> {
        let mut captures = Vec::new();
        for &syntax::Capture { name, mode, ref value, span } in &written.captures {
            match value {
                Some(value) => captures
                    .push(self.settled_expression(value).and_then(|value| self.capture(name, mode, value))?),
                None => {
                    let entity = self.find(name).ok_or_else(|| self.undeclared(None, name, span))?;
                    captures.extend(self.capture_entity(entity, name, mode, span)?);
                    captures.extend(self.capture_constant(address_name(name), mode, span)?);
                }
            }
        }
        let mode = written.default.unwrap_or(CaptureMode::Copy);
        // A `constexpr` object may be read without being captured.
        let is_wanted = |checker: &Self, entity: &Entity| match entity {
            Entity::Local(local) if checker.locals[local.0].initializer.is_some() => true,
            _ => written.default.is_some() && is_capturable(entity),
        };
        for &name in &written.mentioned {
            let name = if written.default.is_some() && self.needs_this(name) { "this" } else { name };
            let is_taken = captures.iter().any(|capture| capture.name == name);
            if name.starts_with(ADDRESS) {
                if written.default.is_some() && !is_taken {
                    captures.extend(self.capture_constant(name, mode, span)?);
                }
                continue;
            }
            // In `([&] { f(a, a...); }(), ...)`, one element hides its pack.
            let may_hide = written.expands && !matches!(self.find(name), Some(Entity::Pack(_)));
            if let Some(pack) = self
                .find_pack(name)
                .map(|pack| Entity::Pack(pack.to_vec()))
                .filter(|pack| may_hide && is_wanted(self, pack))
            {
                let whole = self.capture_entity(pack, intern::name(&[WHOLE_PACK, name].concat()), mode, span);
                captures.extend(tolerate(whole)?.unwrap_or_default());
            }
            if let Some(entity) = self.find(name).filter(|entity| !is_taken && is_wanted(self, entity)) {
                let mode = if name == "this" { CaptureMode::Reference } else { mode };
                captures.extend(tolerate(self.capture_entity(entity, name, mode, span))?.unwrap_or_default());
            }
        }
        Ok(captures)
    }

    /// Whether a name that a lambda mentions is a member that needs an object.
    fn needs_this(&self, name: Name) -> bool {
        let is_method = |&callable: &Callable| match callable {
            Callable::Function(function) => self.functions[function.0].this.is_some(),
            Callable::Template(template) => {
                let template = &self.templates[template.0];
                let Pattern::Function(written) = template.first.pattern else { return false };
                template.class.is_some() && !written.specifiers.is_static
            }
        };
        let needs_object = |entity| match entity {
            Some(Entity::Field(..)) => true,
            Some(Entity::Functions(callables)) => callables.iter().any(is_method),
            _ => false,
        };
        let Some(member) = name.strip_prefix(QUALIFIED) else { return needs_object(self.find(name)) };
        let mut classes = self.enclosing_classes(self.context.scope).flat_map(|class| self.lineage(class));
        classes.any(|class| needs_object(self.own(self.classes[class.0].scope, member)))
    }

    /// A constant keeps its name inside a lambda, and is captured under a second one only for `&name`.
    fn capture_constant(&mut self, address: Name, mode: CaptureMode, span: Span) -> Result<Option<Captured>> {
        let Some(place) = self.constant_place(&address[ADDRESS.len()..], span) else { return Ok(None) };
        let captured = self.capture(address, mode, place)?;
        Ok(Some(Captured { ty: captured.ty.qualified(Qualifiers::CONST), ..captured }))
    }

    /// The object of a local constant: the variable itself, or what this lambda has captured of it.
    pub(super) fn constant_place(&mut self, name: Name, span: Span) -> Option<Expr> {
        let Some(Entity::Local(local)) = self.find(name) else { return None };
        self.locals[local.0].constant?;
        if self.locals[local.0].owner == self.context.function || self.context.unevaluated {
            return Some(self.local_place(local, span));
        }
        self.entity_value(self.find(address_name(name))?, name, span).ok()
    }

    fn capture_entity(
        &mut self,
        entity: Entity,
        name: Name,
        mode: CaptureMode,
        span: Span,
    ) -> Result<Vec<Captured>> {
        let mut captures = Vec::new();
        for element in flatten(&[entity]) {
            // A constant needs no field, and stays a constant inside.
            if matches!(element, Entity::Local(local) if self.locals[local.0].constant.is_some()) {
                continue;
            }
            let declared = self.entity_type(&element);
            let value = self.entity_value(element, name, span)?;
            let declared = declared.unwrap_or(value.ty);
            let value = if (name, mode) == ("this", CaptureMode::Copy) { value.pointed_at() } else { value };
            let qualifiers = if name == "this" { Qualifiers::NONE } else { value.ty.qualifiers };
            let captured = self.capture(name, mode, value)?;
            captures.push(Captured { ty: captured.ty.qualified(qualifiers), declared, ..captured });
        }
        Ok(captures)
    }

    /// Names the captures inside the call operator of `closure`.
    pub(super) fn bind_captures(&mut self, class: ClassId, closure: &Expr) {
        let outer = self.context.scope;
        let inner = self.new_scope(ScopeKind::Block, outer);
        for (index, field) in self.classes[class.0].fields.clone().into_iter().enumerate() {
            self.place_types.insert(self.places.len(), self.classes[class.0].captured_types[index]);
            let place = self.field_place(closure.clone(), field);
            let mut entity = self.new_place(match field.name {
                "this" if field.ty.is_pointer() => place.load(),
                "this" => place.address(),
                _ => place,
            });
            let (scope, name) =
                field.name.strip_prefix(WHOLE_PACK).map_or((inner, field.name), |name| (outer, name));
            if scope == outer || self.classes[class.0].captured_packs.contains(&name) {
                let earlier = self.own(scope, name);
                entity = Entity::Pack(flatten(&Vec::from_iter(earlier.into_iter().chain([entity]))));
            }
            self.bind(scope, name, entity);
        }
        // The body may declare a name that was captured.
        self.context.scope = self.new_scope(ScopeKind::Block, inner);
    }

    fn capture(&mut self, name: Name, mode: CaptureMode, value: Expr) -> Result<Captured> {
        let ty = value.ty;
        if mode == CaptureMode::Reference && value.is_place() {
            return Ok(Captured {
                name,
                ty: ty.reference(),
                declared: ty.reference(),
                value: value.address(),
            });
        }
        self.complete(ty.decayed(), value.span)?;
        let value = if ty.is_array() && value.is_place() {
            self.copy_of(value)?
        } else {
            self.convert(value, ty.decayed())?
        };
        Ok(Captured { name, ty: value.ty, declared: value.ty, value })
    }

    fn declare_call_operator(&mut self, class: ClassId, written: &'a syntax::Lambda) -> Result<()> {
        let (scope, members) = (self.context.scope, self.classes[class.0].scope);
        if !written.template.is_empty() {
            let scope = self.definition_scope(scope, written.call.path.span);
            let form =
                Form { parameters: &written.template, pattern: Pattern::Function(&written.call), scope };
            let template = self.add_template("operator()", form, Some(class));
            self.bind_callables(members, "operator()", &[Callable::Template(template)]);
            return Ok(());
        }
        let function = self.read_function(&written.call, Some(class))?;
        let function = self.add_function(function);
        self.register_member(class, function);
        self.functions[function.0].first_use = Some(self.blamed(written.call.path.span));
        self.body(function)?
            .map(drop)
            .ok_or_else(|| problems::return_type_unknown(written.call.path.span, "operator()"))
    }

    /// The function that a lambda with no captures converts to.
    pub(super) fn lambda_function(&self, value: &Expr) -> Option<Expr> {
        let class = &self.classes[value.ty.class()?.0];
        let Some(Entity::Functions(callables)) = self
            .own(class.scope, "operator()")
            .filter(|_| class.is_closure && class.fields.is_empty() && !class.has_default_capture)
        else {
            return None;
        };
        Some(Expr::effect(
            ExprKind::Overloads(Box::new(OverloadSet::new("operator()", callables))),
            value.span,
        ))
    }
}
