//! Scopes, and finding what a name means in them.

use warpsim_lexer::Span;

use super::definition_point::{Addition, Point};
use super::instantiation::flatten;
use super::{Callable, Checker, Entity, Member, Scope, ScopeId, ScopeKind, TemplateId};
use crate::intern::Name;
use crate::syntax::{Path, Root, Segment};
use crate::tree::{Expr, ExprKind};
use crate::types::{ClassId, Kind, Type};
use crate::{Result, problems};

/// How far argument-dependent lookup follows bases and template arguments, which can branch at every level.
const DEEPEST_ASSOCIATION: u32 = 4;

/// Functions of one name join into one overload set; otherwise the first meaning stands.
fn merge(found: &mut Option<Entity>, more: Option<Entity>) {
    match (found, more) {
        (Some(Entity::Functions(known)), Some(Entity::Functions(more))) => add_callables(known, &more),
        (found @ None, more) => *found = more,
        _ => {}
    }
}

fn has_members(entity: &Entity) -> bool {
    matches!(entity, Entity::Namespace(_) | Entity::Type(_) | Entity::Template(_))
}

fn add_callables(known: &mut Vec<Callable>, more: &[Callable]) {
    for callable in more {
        if !known.contains(callable) {
            known.push(*callable);
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn new_scope(&mut self, kind: ScopeKind, parent: ScopeId) -> ScopeId {
        self.scopes.push(Scope::new(kind, Some(parent)));
        ScopeId(self.scopes.len() - 1)
    }

    pub(super) fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |scope| self.scopes[scope.0].parent)
    }

    pub(super) fn is_namespace(&self, scope: ScopeId) -> bool {
        matches!(self.scopes[scope.0].kind, ScopeKind::Namespace(_))
    }

    pub(super) fn enclosing_namespace(&self, scope: ScopeId) -> ScopeId {
        self.outwards(scope).find(|&scope| self.is_namespace(scope)).unwrap_or(ScopeId::GLOBAL)
    }

    pub(super) fn class_of_scope(&self, scope: ScopeId) -> Option<ClassId> {
        match self.scopes[scope.0].kind {
            ScopeKind::Class(class) => Some(class),
            _ => None,
        }
    }

    pub(super) fn enclosing_classes(&self, scope: ScopeId) -> impl Iterator<Item = ClassId> {
        self.outwards(scope).filter_map(|scope| self.class_of_scope(scope))
    }

    pub fn is_in_class_template(&self, scope: ScopeId) -> bool {
        self.enclosing_classes(scope).any(|class| self.classes[class.0].origin.is_some())
    }

    /// Where a declaration made now belongs.
    pub(super) fn home(&self) -> ScopeId {
        let scope = self.context.scope;
        self.outwards(scope).find(|scope| self.scopes[scope.0].kind != ScopeKind::Template).unwrap_or(scope)
    }

    pub(super) fn own(&self, scope: ScopeId, name: Name) -> Option<Entity> {
        self.scopes[scope.0].names.get(name).cloned()
    }

    pub(super) fn bind(&mut self, scope: ScopeId, name: Name, entity: Entity) {
        if name.is_empty() {
            return;
        }
        let is_function = matches!(entity, Entity::Functions(_));
        if self.scopes[scope.0].names.insert(name, entity).is_none() && !is_function {
            self.note_addition(scope, Addition::Name(name));
            self.restrict(scope, Member::Name(name));
        }
    }

    /// A class's name may be reused for a variable; nothing else may.
    pub(super) fn bind_new(&mut self, name: Name, entity: Entity, span: Span) -> Result<()> {
        let scope = self.home();
        if self.own(scope, name).is_some_and(|known| known != entity && !matches!(known, Entity::Type(_))) {
            return Err(problems::redefinition(span, name));
        }
        self.bind(scope, name, entity);
        Ok(())
    }

    pub(super) fn new_place(&mut self, place: Expr) -> Entity {
        self.places.push((place, self.context.function));
        Entity::Place(self.places.len() - 1)
    }

    pub(super) fn bind_place(&mut self, name: Name, place: Expr) {
        let entity = self.new_place(place);
        self.bind(self.context.scope, name, entity);
    }

    pub(super) fn bind_callables(&mut self, scope: ScopeId, name: Name, callables: &[Callable]) {
        for &callable in callables {
            self.note_addition(scope, Addition::Overload(callable));
            self.restrict(scope, Member::Function(callable));
        }
        match self.scopes[scope.0].names.get_mut(name) {
            Some(Entity::Functions(known)) => add_callables(known, callables),
            _ => self.bind(scope, name, Entity::Functions(callables.to_vec())),
        }
    }

    pub(super) fn import(&mut self, scope: ScopeId, namespace: ScopeId) {
        if !self.scopes[scope.0].imports.contains(&namespace) {
            self.scopes[scope.0].imports.push(namespace);
            self.note_addition(scope, Addition::Import(namespace));
        }
    }

    fn gather_imports(&self, scope: ScopeId, point: Point, imports: &mut Vec<ScopeId>) {
        for &import in &self.scopes[scope.0].imports {
            if !imports.contains(&import) && self.was_added_by(scope, Addition::Import(import), point) {
                imports.push(import);
                self.gather_imports(import, point, imports);
            }
        }
    }

    /// A member of a namespace, class or enum.
    pub(super) fn find_in(&self, scope: ScopeId, name: Name) -> Option<Entity> {
        self.find_in_at(scope, name, Point::LAST)
    }

    fn find_in_at(&self, scope: ScopeId, name: Name, point: Point) -> Option<Entity> {
        let mut found = self.own_at(scope, name, point);
        if let Some(class) = self.class_of_scope(scope) {
            return found.or_else(|| {
                self.lineage(class).into_iter().find_map(|base| self.own(self.classes[base.0].scope, name))
            });
        }
        let mut imports = Vec::new();
        self.gather_imports(scope, point, &mut imports);
        // A namespace's own name hides those that it imports, except from the inline namespaces inside it.
        if found.is_some() {
            imports.retain(|&import| self.outwards(import).any(|outer| outer == scope));
        }
        for import in imports {
            merge(&mut found, self.own_at(import, name, point));
        }
        found
    }

    /// Refuses a member that two bases each declare, when nothing nearer hides it.
    pub(super) fn check_unambiguous(&self, class: ClassId, name: Name, span: Span) -> Result<()> {
        let class = &self.classes[class.0];
        if self.own(class.scope, name).is_some() || self.is_bundled(span) {
            return Ok(());
        }
        let meaning = |base: ClassId| Some((base, self.find_in(self.classes[base.0].scope, name)?));
        let mut found = class.bases.iter().filter_map(|base| meaning(base.class));
        let Some((first, entity)) = found.next() else { return Ok(()) };
        // Two instances of one template both supply that template's name.
        match found.find(|(_, other)| *other != entity && !matches!(other, Entity::Type(_))) {
            Some((second, _)) => {
                let [first, second] = [first, second].map(|base| self.show(Kind::Class(base).into()));
                Err(problems::ambiguous_member(span, name, first, second))
            }
            None => self.check_unambiguous(first, name, span),
        }
    }

    /// An unqualified name.
    pub(super) fn find(&self, name: Name) -> Option<Entity> {
        self.find_with_scope(name).map(|(_, entity)| entity)
    }

    /// A name that two-phase lookup does not find may still come from a dependent base, or from a header
    /// that the real library would have included earlier.
    pub(super) fn find_with_scope(&self, name: Name) -> Option<(ScopeId, Entity)> {
        let (scopes, point) = (|| self.outwards(self.context.scope), self.visible_point());
        let found = self.find_among(scopes(), name, point);
        if found.is_some() || point == Point::LAST {
            return found;
        }
        self.find_among(scopes(), name, Point::LAST)
            .filter(|(scope, entity)| !self.is_namespace(*scope) || !matches!(entity, Entity::Functions(_)))
    }

    /// The operator functions outside classes that are visible from here.
    pub(super) fn find_operator(&self, name: Name) -> Option<Entity> {
        let scopes = self.outwards(self.context.scope).filter(|&scope| self.class_of_scope(scope).is_none());
        self.find_among(scopes, name, self.visible_point()).map(|(_, entity)| entity)
    }

    /// What `using namespace` brings in appears in the namespace around both.
    fn find_among(
        &self,
        mut scopes: impl Iterator<Item = ScopeId>,
        name: Name,
        point: Point,
    ) -> Option<(ScopeId, Entity)> {
        let mut imports = Vec::new();
        scopes.find_map(|scope| {
            let mut found = self.own_at(scope, name, point);
            if let Some(class) = self.class_of_scope(scope) {
                let bases = self.classes[class.0].bases.iter();
                let mut searched = bases.filter(|base| !base.is_dependent || point == Point::LAST);
                found = found.or_else(|| {
                    searched.find_map(|base| self.find_in(self.classes[base.class.0].scope, name))
                });
            }
            self.gather_imports(scope, point, &mut imports);
            if self.is_namespace(scope) {
                for &import in
                    imports.iter().filter(|&&import| self.outwards(import).any(|outer| outer == scope))
                {
                    merge(&mut found, self.own_at(import, name, point));
                }
            }
            found.map(|entity| (scope, entity))
        })
    }

    /// The nearest pack of this name, even while one of its elements hides it.
    pub(super) fn find_pack(&self, name: Name) -> Option<&[Entity]> {
        self.outwards(self.context.scope).find_map(|scope| match self.scopes[scope.0].names.get(name) {
            Some(Entity::Pack(elements)) => Some(&elements[..]),
            _ => None,
        })
    }

    pub(super) fn find_tag(&self, name: Name) -> Option<Type> {
        self.outwards(self.context.scope).find_map(|scope| self.scopes[scope.0].tags.get(name).copied())
    }

    /// Adds the functions that live beside the arguments' types.
    pub(super) fn find_by_arguments(&self, name: Name, arguments: &[Expr], callables: &mut Vec<Callable>) {
        self.find_by_arguments_at(name, arguments, Point::LAST, callables);
    }

    pub(super) fn find_by_arguments_at(
        &self,
        name: Name,
        arguments: &[Expr],
        point: Point,
        callables: &mut Vec<Callable>,
    ) {
        let mut namespaces = Vec::new();
        for argument in arguments {
            self.associate(argument.ty, &mut namespaces, 0);
            if let ExprKind::Overloads(set) = &argument.kind {
                for function in set.callables.iter().filter_map(|callable| callable.function()) {
                    self.associate(
                        Kind::Function(self.functions[function.0].signature).into(),
                        &mut namespaces,
                        0,
                    );
                }
            }
        }
        for namespace in namespaces {
            if let Some(Entity::Functions(more)) = self.find_in_at(namespace, name, point) {
                add_callables(callables, &more);
            }
        }
    }

    fn associate(&self, ty: Type, namespaces: &mut Vec<ScopeId>, depth: u32) {
        let scope = match ty.kind {
            Kind::Pointer(inner) | Kind::Array(inner, _) => return self.associate(*inner, namespaces, depth),
            Kind::Function(signature) if depth < DEEPEST_ASSOCIATION => {
                let parts = signature.parameters.iter().chain([&signature.returns]);
                return parts.for_each(|part| self.associate(part.referred(), namespaces, depth + 1));
            }
            Kind::MemberPointer(class, _) => self.classes[class.0].scope,
            Kind::Enum(enumeration) => self.enums[enumeration.id.0].scope,
            Kind::Class(class) if depth < DEEPEST_ASSOCIATION => {
                let class = &self.classes[class.0];
                for base in &class.bases {
                    self.associate(Kind::Class(base.class).into(), namespaces, depth + 1);
                }
                for argument in class.origin.iter().flat_map(|origin| flatten(&origin.arguments)) {
                    if let Entity::Type(argument) = argument {
                        self.associate(argument, namespaces, depth + 1);
                    }
                }
                class.scope
            }
            _ => return,
        };
        let namespace = self.enclosing_namespace(scope);
        if !namespaces.contains(&namespace) {
            namespaces.push(namespace);
        }
    }

    /// The scope named by the first `count` segments, if they or the root name one.
    pub(super) fn qualifier(&mut self, path: &'a Path, count: usize) -> Result<Option<ScopeId>> {
        let mut scope = match &path.root {
            Root::Relative => None,
            Root::Global => Some(ScopeId::GLOBAL),
            Root::Type(ty) => {
                let ty = self.resolve_type(ty)?;
                Some(self.members_of(&Entity::Type(ty), path.span, "decltype")?)
            }
        };
        for segment in &path.segments[..count] {
            let mut entity = self.find_segment(scope, segment)?;
            // A variable or function does not hide the name before a `::`.
            if scope.is_none() && !has_members(&entity) {
                let outer = self
                    .outwards(self.context.scope)
                    .filter_map(|scope| self.find_in(scope, segment.name))
                    .find(has_members);
                entity = outer.or(self.find_tag(segment.name).map(Entity::Type)).unwrap_or(entity);
            }
            let entity = self.apply_arguments(entity, segment)?;
            scope = Some(self.members_of(&entity, segment.span, segment.name)?);
        }
        Ok(scope)
    }

    pub(super) fn owner_of(&mut self, path: &'a Path) -> Result<Option<ScopeId>> {
        self.qualifier(path, path.segments.len() - 1)
    }

    fn members_of(&mut self, entity: &Entity, span: Span, name: Name) -> Result<ScopeId> {
        match *entity {
            Entity::Namespace(scope) => Ok(scope),
            Entity::Type(Type { kind: Kind::Enum(enumeration), .. }) => {
                Ok(self.enums[enumeration.id.0].scope)
            }
            Entity::Type(Type { kind: Kind::Class(class), .. }) => {
                self.instantiate_class(class, span)?;
                Ok(self.classes[class.0].scope)
            }
            _ => Err(problems::not_a_scope(span, name)),
        }
    }

    pub(super) fn find_segment(&self, scope: Option<ScopeId>, segment: &Segment) -> Result<Entity> {
        let found = match scope {
            Some(scope) => self
                .find_in_at(scope, segment.name, self.visible_point())
                .or_else(|| self.find_in(scope, segment.name)),
            None => self.find(segment.name),
        };
        found.ok_or_else(|| self.undeclared(scope, segment.name, segment.span))
    }

    /// What a path names, before the last segment's template arguments apply.
    pub(super) fn find_path(&mut self, path: &'a Path) -> Result<Entity> {
        let scope = self.owner_of(path)?;
        if let Some(class) = scope.and_then(|scope| self.class_of_scope(scope)) {
            self.check_name_access(class, path.name(), path.span)?;
        }
        self.find_segment(scope, path.last())
    }

    pub(super) fn resolve_path(&mut self, path: &'a Path) -> Result<Entity> {
        let entity = self.find_path(path)?;
        self.apply_arguments(entity, path.last())
    }

    /// Inside `Box<int>`, the name `Box` is both that class and its template.
    pub(super) fn as_template(&self, entity: &Entity) -> Option<TemplateId> {
        match entity {
            Entity::Template(template) => Some(*template),
            Entity::Type(ty) => self.classes[ty.class()?.0].origin.as_ref().map(|origin| origin.template),
            _ => None,
        }
    }

    /// Functions are left alone: their arguments wait for the call.
    fn apply_arguments(&mut self, entity: Entity, segment: &'a Segment) -> Result<Entity> {
        let (Some(written), false) = (&segment.arguments, matches!(entity, Entity::Functions(_))) else {
            return Ok(entity);
        };
        let template =
            self.as_template(&entity).ok_or_else(|| problems::not_a_template(segment.span, segment.name))?;
        let arguments = self.template_arguments(written)?;
        self.instantiate(template, arguments, segment.span)
    }

    /// Something that the prelude declares for the compiler's own use.
    pub(super) fn find_support(&self, name: Name, span: Span) -> Result<Entity> {
        self.find_in(ScopeId::GLOBAL, name).ok_or_else(|| problems::undeclared(span, name))
    }

    pub(super) fn standard_namespace(&self) -> Option<ScopeId> {
        match self.own(ScopeId::GLOBAL, "std") {
            Some(Entity::Namespace(standard)) => Some(standard),
            _ => None,
        }
    }
}
