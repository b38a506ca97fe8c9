//! `private`, `protected` and `friend`. A failure here also rules out a template in substitution.

use warpsim_lexer::Span;

use super::{Callable, Checker, Completion, Entity, Member, ScopeId, Special, tolerate};
use crate::intern::Name;
use crate::syntax::{self, Access, TypeKind};
use crate::tree::FunctionId;
use crate::types::{ClassId, Kind, Type};
use crate::{Result, problems};

impl<'a> Checker<'a> {
    /// Notes the access of a member that is being declared in `scope`, if that is a class.
    pub(super) fn restrict(&mut self, scope: ScopeId, member: Member) {
        let Some(class) = self.class_of_scope(scope).map(|class| &mut self.classes[class.0]) else { return };
        if class.completion == Completion::Open && class.current_access != Access::Public {
            class.restricted.insert(member, class.current_access);
        }
    }

    /// Friends are known by name, so all the overloads or instances of one are trusted.
    pub(super) fn add_friend(&mut self, name: Name) {
        if let Some(class) = self.class_of_scope(self.home()) {
            self.classes[class.0].friends.push(name);
        }
    }

    pub(super) fn add_friend_class(&mut self, written: &'a syntax::Type) -> Result<()> {
        let (TypeKind::Named(path) | TypeKind::Elaborated(path)) = &written.kind else { return Ok(()) };
        self.add_friend(path.name());
        if let Some(Entity::Type(ty)) = tolerate(self.find_path(path))?
            && let Some(class) = ty.class()
        {
            self.add_friend(self.classes[class.0].name);
        }
        Ok(())
    }

    /// Whether the code being checked is a member or a friend of the class.
    fn is_trusted_by(&self, class: ClassId) -> bool {
        let friends = &self.classes[class.0].friends;
        let is_trusted = |scope: ScopeId| match (self.class_of_scope(scope), self.scopes[scope.0].function) {
            (Some(inside), _) => inside == class || friends.contains(&self.classes[inside.0].name),
            (None, Some(function)) => friends.contains(&self.functions[function.0].name),
            (None, None) => false,
        };
        friends.contains(&self.context.declaring) || self.outwards(self.context.scope).any(is_trusted)
    }

    /// Whether something that `owner` declares may be reached through the class `named`.
    fn allows(&self, named: ClassId, owner: ClassId, access: Access) -> bool {
        let derives = |class: &ClassId| self.base_offset(*class, owner).is_some();
        match access {
            Access::Public => true,
            Access::Private => self.is_trusted_by(owner),
            Access::Protected => {
                self.enclosing_classes(self.context.scope).any(|inside| derives(&inside))
                    || self.lineage(named).into_iter().filter(derives).any(|class| self.is_trusted_by(class))
            }
        }
    }

    pub(super) fn is_accessible_base(&self, class: ClassId, wanted: ClassId) -> bool {
        class == wanted
            || self.classes[class.0].bases.iter().any(|base| {
                self.base_offset(base.class, wanted).is_some()
                    && self.allows(class, class, base.access)
                    && self.is_accessible_base(base.class, wanted)
            })
    }

    /// Bundled code needs no leave for its own classes, nor to run the reader's.
    pub(super) fn checks_access(&self, class: ClassId, span: Span) -> bool {
        let is_readers_class = !self.is_bundled(self.classes[class.0].span);
        let is_only_asking = self.context.unevaluated || self.context.function.is_none();
        !self.context.ignores_access && (!self.is_bundled(span) || (is_readers_class && is_only_asking))
    }

    fn check_access(&self, named: ClassId, owner: ClassId, member: Member, span: Span) -> Result<()> {
        let access = self.classes[owner.0].restricted.get(&member).copied().unwrap_or(Access::Public);
        let is_allowed = self.allows(named, owner, access)
            && (self.is_accessible_base(named, owner) || self.is_trusted_by(owner));
        if is_allowed || !self.checks_access(owner, span) {
            return Ok(());
        }
        let name = match member {
            Member::Name(name) => name.to_owned(),
            Member::Function(Callable::Template(template)) => self.templates[template.0].name.to_owned(),
            Member::Function(Callable::Function(function)) => self.plain_name(&self.functions[function.0]),
        };
        let name = if name == syntax::CONSTRUCTOR { self.classes[owner.0].name } else { &name };
        let class = if access == Access::Public { named } else { owner };
        Err(problems::private_member(span, name, self.show(Kind::Class(class).into())))
    }

    /// For a member other than a function, whose access is known only once an overload is chosen.
    pub(super) fn check_name_access(&self, named: ClassId, name: Name, span: Span) -> Result<()> {
        self.check_unambiguous(named, name, span)?;
        let declared = |class: ClassId| Some((class, self.own(self.classes[class.0].scope, name)?));
        match self.lineage(named).into_iter().find_map(declared) {
            None | Some((_, Entity::Functions(_))) => Ok(()),
            Some((owner, _)) => self.check_access(named, owner, Member::Name(name), span),
        }
    }

    /// For a trivial special member, which is used without being called.
    pub(super) fn check_special(&mut self, ty: Type, kind: Special, span: Span) -> Result<()> {
        let member = ty.innermost().class().and_then(|class| self.special_member(class, kind));
        let Some(member) = member else { return Ok(()) };
        self.check_callable(member, span)?;
        self.check_function_access(None, member, span)
    }

    /// Whether an object can be copied or assigned as bytes with no need to choose among its overloads.
    pub(super) fn skips_overloads(&self, class: ClassId, kind: Special) -> bool {
        !self.context.unevaluated && !self.facts(class, kind).is_deleted
    }

    /// `named` is the object's class, which may have changed the access with `using`.
    pub(super) fn check_function_access(
        &self,
        named: Option<ClassId>,
        id: FunctionId,
        span: Span,
    ) -> Result<()> {
        let function = &self.functions[id.0];
        let Some(own) = function.class else { return Ok(()) };
        let callable = function
            .origin
            .as_ref()
            .map_or(Callable::Function(id), |origin| Callable::Template(origin.template));
        let named = named.filter(|&named| self.base_offset(named, own).is_some()).unwrap_or(own);
        let declares = |class: &ClassId| {
            self.overloads_in(self.classes[class.0].scope, function.name).contains(&callable)
        };
        let owner =
            if named == own { own } else { self.lineage(named).into_iter().find(declares).unwrap_or(own) };
        self.check_access(named, owner, Member::Function(callable), span)
    }
}
