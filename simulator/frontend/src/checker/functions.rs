//! Function declarations, and matching a definition to what was declared.

use warpsim_lexer::Span;

use super::{
    Callable, Checker, Context, Entity, Execution, Function, Member, Progress, ScopeId, ScopeKind, Source,
};
use crate::intern::Name;
use crate::syntax::{
    self, Body, CONSTRUCTOR, CONVERSION, DESTRUCTOR, LITERAL_OPERATOR, Path, Specifiers, TypeKind,
};
use crate::tree::FunctionId;
use crate::types::ClassId;
use crate::{Result, problems};

fn execution(specifiers: &Specifiers) -> Option<Execution> {
    match (specifiers.global, specifiers.host, specifiers.device) {
        (true, ..) => Some(Execution::Kernel),
        (_, true, true) => Some(Execution::Both),
        (_, true, false) => Some(Execution::Host),
        (_, false, true) => Some(Execution::Device),
        _ => None,
    }
}

fn is_allocation_operator(written: &syntax::Function) -> bool {
    ["operator new", "operator delete"].iter().any(|start| written.path.name().starts_with(start))
}

impl<'a> Checker<'a> {
    pub(super) fn add_function(&mut self, function: Function<'a>) -> FunctionId {
        self.functions.push(function);
        FunctionId(self.functions.len() - 1)
    }

    /// Reads a declaration in the current scope, without naming it anywhere.
    pub(super) fn read_function(
        &mut self,
        written: &'a syntax::Function,
        class: Option<ClassId>,
    ) -> Result<Function<'a>> {
        let (specifiers, span, scope) = (&written.specifiers, written.path.last().span, self.context.scope);
        let context = Context { declaring: written.path.name(), ..self.context };
        let signature =
            self.with_context(context, |checker| checker.resolve_signature(&written.signature))?.interned();
        let closure = class.map(|class| &self.classes[class.0]).filter(|class| class.is_closure);
        let follows_caller = closure.is_some()
            || self.is_in_portable_library(span)
            || matches!(written.body, Body::Default | Body::Delete);
        let execution =
            execution(specifiers).unwrap_or(if follows_caller { Execution::Both } else { Execution::Host });
        // A lambda with no captures needs no object, which lets it become a function pointer.
        let is_captureless = closure.is_some_and(|closure| closure.fields.is_empty());
        let is_static = specifiers.is_static || is_captureless || is_allocation_operator(written);
        let mut defaults: Vec<_> = written
            .signature
            .parameters
            .iter()
            .map(|parameter| parameter.default.as_ref().map(|value| (value, scope)))
            .collect();
        defaults.resize(signature.parameters.len(), None);
        Ok(Function {
            name: written.path.name(),
            span,
            signature,
            written_signature: Some(&written.signature),
            undeduced: Some(&*written.signature.returns).filter(|returns| returns.is_deduced()),
            class,
            this: class.filter(|_| !is_static).map(|_| written.signature.qualifiers),
            object: written.signature.object,
            execution,
            specifiers: specifiers.clone(),
            launch_attributes: specifiers.has_launch_attributes().then_some((specifiers, scope)),
            defaults,
            virtual_slot: None,
            origin: None,
            scope,
            source: match written.body {
                Body::None | Body::Default => Source::Missing,
                Body::Block(_) => Source::Written(written),
                Body::Delete => Source::Deleted,
                Body::Pure => Source::Pure,
            },
            progress: Progress::Waiting,
            first_use: None,
            has_late_error: false,
        })
    }

    /// What a bundled header declares in namespace `cuda` or `thrust` runs on both sides unless it says otherwise.
    fn is_in_portable_library(&self, span: Span) -> bool {
        let is_portable =
            |scope: ScopeId| matches!(self.scopes[scope.0].kind, ScopeKind::Namespace("cuda" | "thrust"));
        self.is_bundled(span) && self.outwards(self.context.scope).any(is_portable)
    }

    /// Apart from [`Self::read_function`], because these mistakes are errors even in a template's signature.
    pub(super) fn check_kernel(&self, function: &Function) -> Result<()> {
        let Function { name, span, signature, ref specifiers, .. } = *function;
        if function.execution != Execution::Kernel {
            return Ok(());
        }
        if !signature.returns.is_void() {
            return Err(problems::kernel_returns_value(span, name, self.show(signature.returns)));
        }
        if specifiers.host || specifiers.device || function.class.is_some() || signature.variadic {
            return Err(problems::kernel_misdeclared(span, name));
        }
        Ok(())
    }

    /// Refuses the operator functions that a program may define and warpsim could not honour.
    pub(super) fn check_operator(&self, written: &syntax::Function) -> Result<()> {
        let is_member = self.class_of_scope(self.home()).is_some() || written.path.is_qualified();
        if is_allocation_operator(written) && !is_member && !self.is_bundled(written.path.span) {
            return Err(problems::allocation_operators(written.path.span));
        }
        // `delete` would have to find it through the base's virtual destructor.
        let has_polymorphic_base = self.class_of_scope(self.home()).is_some_and(|class| {
            self.classes[class.0].bases.iter().any(|base| !self.classes[base.class.0].virtuals.is_empty())
        });
        if has_polymorphic_base && written.path.name() == "operator delete" {
            return Err(problems::rare_form(written.path.span, "Derived::operator delete"));
        }
        let takes_digits = match &written.signature.parameters[..] {
            [only] => matches!(only.ty.kind, TypeKind::Pointer(_)),
            parameters => parameters.is_empty(),
        };
        if takes_digits && written.path.name().starts_with(LITERAL_OPERATOR) {
            return Err(problems::raw_literal_operator(written.path.span));
        }
        Ok(())
    }

    /// Where a possibly qualified declaration belongs, and the scope that its text is read in.
    pub(super) fn declaration_scopes(
        &mut self,
        path: &'a Path,
        is_friend: bool,
    ) -> Result<(ScopeId, ScopeId)> {
        let Some(owner) = self.owner_of(path)? else {
            let home = if is_friend { self.enclosing_namespace(self.context.scope) } else { self.home() };
            return Ok((home, self.context.scope));
        };
        let scope = self.new_scope(ScopeKind::Template, owner);
        self.scopes[scope.0].defined_at = Some(self.visible_point());
        let templates: Vec<_> = self
            .outwards(self.context.scope)
            .take_while(|scope| self.scopes[scope.0].kind == ScopeKind::Template)
            .collect();
        for template in templates {
            let parameters = self.scopes[template.0].names.clone();
            self.scopes[scope.0].names.extend(parameters);
        }
        Ok((owner, scope))
    }

    /// Notes a friend, and says whether there is anything to declare.
    pub(super) fn befriend(&mut self, written: &syntax::Function) -> bool {
        let Some(class) = self.class_of_scope(self.home()).filter(|_| written.specifiers.is_friend) else {
            return true;
        };
        self.add_friend(written.path.name());
        matches!(written.body, Body::Block(_))
            || (self.classes[class.0].origin.is_none() && written.path.as_plain().is_some())
    }

    pub(super) fn declare_function(&mut self, written: &'a syntax::Function) -> Result<()> {
        self.check_operator(written)?;
        if !self.befriend(written) {
            return Ok(());
        }
        let (mut home, scope) = self.declaration_scopes(&written.path, written.specifiers.is_friend)?;
        if self.scopes[home.0].kind == ScopeKind::Block {
            home = self.enclosing_namespace(home);
        }
        let class = self.class_of_scope(home);
        let function = self.within(scope, |checker| checker.read_function(written, class))?;
        self.check_kernel(&function)?;
        let (name, span) = (function.name, function.span);
        let id = match self.earlier_declaration(home, &function) {
            Some(earlier) => self.redeclare(earlier, function).map(|()| earlier)?,
            None if written.path.is_qualified() => {
                return Err(problems::definition_without_declaration(span, self.plain_name(&function)));
            }
            None => {
                let id = self.add_function(function);
                match class {
                    Some(class) => self.register_member(class, id),
                    None => self.register_free(home, name, Callable::Function(id), span)?,
                }
                if written.specifiers.is_override && !self.overrides(id) {
                    return Err(problems::overrides_nothing(span, self.show_signature(id)));
                }
                if self.shifts_result(id) {
                    return Err(problems::shifted_result(span));
                }
                self.destructors_may_throw |=
                    name == DESTRUCTOR && matches!(written.signature.noexcept, syntax::Noexcept::If(_));
                id
            }
        };
        if let Some(kind) = self.special_kind(id).filter(|_| matches!(written.body, Body::Default)) {
            self.functions[id.0].source = Source::Implicit(kind);
        } else if matches!(written.body, Body::Default) {
            return Err(problems::later_standard(span, format!("{name} = default")));
        } else if let (Some(class), CONSTRUCTOR, false) = (class, name, matches!(written.body, Body::Delete))
        {
            self.classes[class.0].has_own_constructor = true;
        }
        self.check_when_ready(id);
        Ok(())
    }

    pub(super) fn register_free(
        &mut self,
        home: ScopeId,
        name: Name,
        callable: Callable,
        span: Span,
    ) -> Result<()> {
        if let Some(Entity::Global(global)) = self.own(home, name)
            && !self.is_bundled(self.globals[global.0].span)
        {
            return Err(problems::redefinition(span, name));
        }
        self.bind_callables(home, name, &[callable]);
        Ok(())
    }

    /// The reader's ordinary functions are checked whether or not anything calls them.
    pub(super) fn check_when_ready(&mut self, id: FunctionId) {
        let function = &self.functions[id.0];
        let is_templated = self.is_in_class_template(function.scope);
        if !matches!(function.source, Source::Written(_)) || self.is_bundled(function.span) || is_templated {
            return;
        }
        if self.open_classes > 0 { self.pending.push(id) } else { self.check_now(id) }
    }

    pub(super) fn overloads_in(&self, home: ScopeId, name: Name) -> Vec<Callable> {
        match (self.class_of_scope(home).map(|class| &self.classes[class.0]), name, self.own(home, name)) {
            (Some(class), CONSTRUCTOR, _) => class.constructors.clone(),
            (_, _, Some(Entity::Functions(callables))) => callables,
            _ => Vec::new(),
        }
    }

    fn earlier_declaration(&self, home: ScopeId, function: &Function) -> Option<FunctionId> {
        self.overloads_in(home, function.name).into_iter().filter_map(Callable::function).find(|id| {
            let other = &self.functions[id.0];
            other.signature.parameters == function.signature.parameters
                && (other.class, other.object) == (function.class, function.object)
                && !matches!(other.source, Source::Inherited(_))
                && self.requires_text(other.written_signature)
                    == self.requires_text(function.written_signature)
                && other.this.unwrap_or_default() == function.this.unwrap_or_default()
                && (function.name != CONVERSION || other.signature.returns == function.signature.returns)
        })
    }

    pub(super) fn redeclare(&mut self, id: FunctionId, new: Function<'a>) -> Result<()> {
        let old_is_bundled = self.is_bundled(self.functions[id.0].span);
        let new_is_bundled = self.is_bundled(new.span);
        let is_instance = self.functions[id.0].origin.is_some()
            || new.class.is_some_and(|class| self.classes[class.0].origin.is_some());
        let name = self.plain_name(&new);
        let old = &mut self.functions[id.0];
        let defines = !matches!(new.source, Source::Missing);
        // A program may define what a bundled header also has: those are wider than the real ones.
        if old_is_bundled != new_is_bundled && !is_instance {
            if defines && (old_is_bundled || matches!(old.source, Source::Missing)) {
                *old = new;
            }
            return Ok(());
        }
        if defines && !is_instance && !matches!(old.source, Source::Missing | Source::Pure) {
            let sides = [old.execution, new.execution];
            let is_twin = sides.contains(&Execution::Host) && sides.contains(&Execution::Device);
            return Err(if is_twin {
                problems::defined_for_each_side(new.span, name)
            } else {
                problems::redefinition(new.span, name)
            });
        }
        if old.signature.returns != new.signature.returns
            && new.undeduced.is_none()
            && old.undeduced.is_none()
        {
            return Err(problems::conflicting_declaration(new.span, name));
        }
        if execution(&new.specifiers).is_some() && new.execution != old.execution {
            if new.execution == Execution::Kernel || old.execution == Execution::Kernel {
                return Err(problems::conflicting_declaration(new.span, name));
            }
            old.execution =
                if execution(&old.specifiers).is_some() { Execution::Both } else { new.execution };
        }
        for (known, added) in old.defaults.iter_mut().zip(&new.defaults) {
            *known = known.or(*added);
        }
        old.launch_attributes = new.launch_attributes.or(old.launch_attributes);
        if defines {
            (old.source, old.scope, old.span) = (new.source, new.scope, new.span);
        }
        Ok(())
    }

    pub(super) fn register_member(&mut self, class: ClassId, id: FunctionId) {
        let name = self.functions[id.0].name;
        self.restrict(self.classes[class.0].scope, Member::Function(Callable::Function(id)));
        let info = &mut self.classes[class.0];
        match name {
            CONSTRUCTOR => return info.constructors.push(Callable::Function(id)),
            DESTRUCTOR => info.destructor = Some(id),
            CONVERSION => info.conversions.push(Callable::Function(id)),
            _ => {}
        }
        self.bind_callables(self.classes[class.0].scope, name, &[Callable::Function(id)]);
        self.place_in_table(class, id);
    }

    /// Notes that code which can run refers to a function.
    pub(super) fn mark_used(&mut self, id: FunctionId, span: Span) {
        if self.context.unevaluated || self.functions[id.0].first_use.is_some() {
            return;
        }
        self.functions[id.0].first_use = Some(self.blamed(span));
        let function = &self.functions[id.0];
        if !self.is_bundled(function.span) && !matches!(function.source, Source::Implicit(_)) {
            self.pending.push(id);
        }
    }

    pub fn global_function(&self, name: Name) -> Option<FunctionId> {
        self.overloads_in(ScopeId::GLOBAL, name).into_iter().find_map(Callable::function)
    }
}
