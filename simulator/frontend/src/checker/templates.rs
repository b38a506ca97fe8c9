//! Template declarations: primaries, specialisations and members defined outside their class.

use super::{
    Callable, Checker, Entity, Form, Matching, Member, Origin, Pattern, ScopeId, Source, Template,
    TemplateId, tolerate,
};
use crate::intern::Name;
use crate::syntax::{self, Body, CONSTRUCTOR, CONVERSION, Declaration, Path, TemplateParameter};
use crate::tree::{Expr, FunctionId};
use crate::types::ClassId;
use crate::{Result, problems};

impl<'a> Checker<'a> {
    pub(super) fn declare_template(
        &mut self,
        parameters: &'a [TemplateParameter],
        declaration: &'a Declaration,
    ) -> Result<()> {
        let span = match declaration {
            Declaration::Alias { ty, .. } | Declaration::FriendClass(ty) => ty.span,
            _ => declaration.path().map_or(self.context.site, |path| path.span),
        };
        let scope = self.definition_scope(self.context.scope, span);
        self.within(scope, |checker| checker.declare_pattern(parameters, declaration))
    }

    fn declare_pattern(
        &mut self,
        parameters: &'a [TemplateParameter],
        declaration: &'a Declaration,
    ) -> Result<()> {
        let scope = self.context.scope;
        if self.defer_outside_definition(parameters, declaration)? {
            return Ok(());
        }
        let (name, pattern) = match declaration {
            Declaration::Function(function) if parameters.is_empty() => {
                return self.ignoring_access(true, |checker| checker.specialize_function(function));
            }
            Declaration::Function(function) => return self.declare_function_template(parameters, function),
            // `template <> struct Box<int>::Lid {}` is of a class that is no template itself.
            Declaration::Class(class) if !parameters.is_empty() || class.path.last().arguments.is_some() => {
                (class.path.name(), Pattern::Class(class))
            }
            Declaration::Variable(variable)
                if !parameters.is_empty() || variable.path.last().arguments.is_some() =>
            {
                (variable.path.name(), Pattern::Variable(variable))
            }
            Declaration::Alias { name, ty, .. } => (*name, Pattern::Alias(ty)),
            _ => return self.declare(declaration, &mut Vec::new()),
        };
        if let Some((path, Some(arguments))) = declaration.path().map(|path| (path, &path.last().arguments)) {
            let template = self.template_at(path, path.segments.len() - 1)?;
            let scope = if path.is_qualified() {
                self.definition_scope(self.templates[template.0].form.scope, path.span)
            } else {
                scope
            };
            if !matches!(pattern, Pattern::Class(syntax::Class { members: None, .. })) {
                self.templates[template.0].specializations.push(Matching {
                    parameters,
                    arguments,
                    scope,
                    declaration: pattern,
                });
            }
            return Ok(());
        }
        let (home, scope) = match declaration.path().filter(|path| path.is_qualified()) {
            Some(path) => self.declaration_scopes(path, false)?,
            None => (self.home(), scope),
        };
        let form = Form { parameters, pattern, scope };
        match (self.own(home, name), pattern) {
            (Some(Entity::Template(known)), Pattern::Class(syntax::Class { members: None, .. })) => {
                let first = &mut self.templates[known.0].first;
                if first.parameters.iter().all(|parameter| parameter.default.is_none()) {
                    *first = form;
                }
            }
            (Some(Entity::Template(known)), _) => self.templates[known.0].form = form,
            _ => {
                let template = self.add_template(name, form, self.class_of_scope(self.home()));
                self.bind(self.home(), name, Entity::Template(template));
            }
        }
        Ok(())
    }

    /// Keeps `template <class T> void Box<T>::open() {}` for the instances of `Box`, and says whether it is such.
    fn defer_outside_definition(
        &mut self,
        parameters: &'a [TemplateParameter],
        declaration: &'a Declaration,
    ) -> Result<bool> {
        let Some(path) = declaration.path() else { return Ok(false) };
        for (at, owner) in path.segments[..path.segments.len() - 1].iter().enumerate() {
            if let Some(arguments) = &owner.arguments
                && tolerate(self.qualifier(path, at + 1))?.is_none()
            {
                let (template, scope) = (self.template_at(path, at)?, self.context.scope);
                self.templates[template.0].definitions.push(Matching {
                    parameters,
                    arguments,
                    scope,
                    declaration,
                });
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn template_at(&mut self, path: &'a Path, at: usize) -> Result<TemplateId> {
        let (scope, segment) = (self.qualifier(path, at)?, &path.segments[at]);
        self.as_template(&self.find_segment(scope, segment)?)
            .ok_or_else(|| problems::not_a_template(segment.span, segment.name))
    }

    pub(super) fn add_template(&mut self, name: Name, form: Form<'a>, class: Option<ClassId>) -> TemplateId {
        let (specializations, definitions) = (Vec::new(), Vec::new());
        self.templates.push(Template {
            name,
            form,
            first: form,
            class,
            inherited: None,
            specializations,
            definitions,
            instances: Default::default(),
        });
        TemplateId(self.templates.len() - 1)
    }

    fn declare_function_template(
        &mut self,
        parameters: &'a [TemplateParameter],
        written: &'a syntax::Function,
    ) -> Result<()> {
        let (name, has_body) = (written.path.name(), matches!(written.body, Body::Block(_)));
        self.check_operator(written)?;
        self.befriend(written);
        if written.specifiers.is_friend && !has_body {
            return Ok(());
        }
        let (home, scope) = self.declaration_scopes(&written.path, written.specifiers.is_friend)?;
        let class = self.class_of_scope(home);
        let form = Form { parameters, pattern: Pattern::Function(written), scope };
        let (overloads, is_bundled) = (self.overloads_in(home, name), self.is_bundled(written.path.span));
        // A definition outside its class may spell its conditions differently, so it settles for the nearest.
        for (is_tried, is_exact) in [
            (!is_bundled || written.path.is_qualified(), true),
            (is_bundled || written.path.is_qualified(), false),
        ] {
            for &callable in overloads.iter().filter(|_| is_tried) {
                let Callable::Template(earlier) = callable else { continue };
                let known = self.templates[earlier.0].form;
                let Pattern::Function(other) = known.pattern else { continue };
                // A friend template is written again by each instance of its class.
                let repeats = std::ptr::eq(other, written) && self.enclosing_classes(scope).next().is_none();
                let both_define = has_body && matches!(other.body, Body::Block(_));
                if repeats
                    || (!both_define
                        && (has_body || !is_bundled)
                        && self.same_signature(known, form)?
                        && (!is_exact || self.are_equivalent(known, form)?))
                {
                    if has_body {
                        self.templates[earlier.0].form = form;
                    }
                    return Ok(());
                }
            }
        }
        let template = Callable::Template(self.add_template(name, form, class));
        if let (Some(class), CONVERSION) = (class, name) {
            self.classes[class.0].conversions.push(template);
        }
        match (class, name) {
            (Some(class), CONSTRUCTOR) => {
                self.restrict(home, Member::Function(template));
                self.classes[class.0].constructors.push(template);
                self.classes[class.0].has_own_constructor = true;
                Ok(())
            }
            _ => self.register_free(home, name, template, written.path.span),
        }
    }

    /// The instance of a function template that a declaration with no template parameters names.
    fn named_instance(
        &mut self,
        written: &'a syntax::Function,
        home: ScopeId,
        scope: ScopeId,
    ) -> Result<Option<FunctionId>> {
        let span = written.path.span;
        let signature = self.within(scope, |checker| checker.resolve_signature(&written.signature))?;
        let explicit = written
            .path
            .last()
            .arguments
            .as_deref()
            .map(|arguments| self.template_arguments(arguments))
            .transpose()?;
        let arguments: Vec<_> = signature.parameters.iter().map(|&ty| Expr::placeholder(ty, span)).collect();
        let returns = Some(signature.returns).filter(|_| !written.signature.returns.is_deduced());
        let mut best: Option<(TemplateId, FunctionId)> = None;
        for callable in self.overloads_in(home, written.path.name()) {
            if let Callable::Template(template) = callable
                && let Some(instance) =
                    self.deduce_call(template, explicit.as_deref(), &arguments, returns, span)?
                && self.functions[instance.0].signature.parameters == signature.parameters
                && best
                    .map_or(Ok(true), |(other, _)| self.more_specialized(template, other, arguments.len()))?
            {
                best = Some((template, instance));
            }
        }
        Ok(best.map(|(_, instance)| instance))
    }

    fn specialize_function(&mut self, written: &'a syntax::Function) -> Result<()> {
        let (home, scope) = self.declaration_scopes(&written.path, false)?;
        let Some(instance) = self.named_instance(written, home, scope)? else {
            return self.declare_function(written);
        };
        let class = self.class_of_scope(home);
        let function = self.within(scope, |checker| checker.read_function(written, class))?;
        self.check_kernel(&function)?;
        self.redeclare(instance, function)?;
        self.check_when_ready(instance);
        Ok(())
    }

    pub(super) fn declare_instantiation(&mut self, declaration: &'a Declaration) -> Result<()> {
        let written = match declaration {
            Declaration::Function(written) => written,
            // Another file may ask for its members.
            Declaration::Class(class) => {
                let Entity::Type(ty) = self.resolve_path(&class.path)? else { return Ok(()) };
                return self.complete(ty, class.path.span);
            }
            _ => return Ok(()),
        };
        let (home, scope) = self.declaration_scopes(&written.path, false)?;
        if let Some(instance) = self.named_instance(written, home, scope)? {
            self.mark_used(instance, written.path.span);
        }
        Ok(())
    }

    /// Gives an instance the members that its template defines outside the class.
    pub(super) fn apply_outside_definitions(&mut self, class: ClassId) -> Result<()> {
        for class in self.enclosing_classes(self.classes[class.0].scope).collect::<Vec<_>>().into_iter().rev()
        {
            let Some(Origin { template, arguments }) = self.classes[class.0].origin.clone() else { continue };
            while let Some(&definition) =
                self.templates[template.0].definitions.get(self.classes[class.0].definitions_applied)
            {
                self.classes[class.0].definitions_applied += 1;
                let span = self.classes[class.0].span;
                let scope = self.match_arguments(template, &definition, &arguments)?;
                if let Some(scope) = scope {
                    // One written for a partial specialisation need not fit this instance.
                    tolerate(self.instantiating(scope, span, |checker| {
                        checker.declare(definition.declaration, &mut Vec::new())
                    }))?;
                }
            }
        }
        Ok(())
    }

    /// Looks again for a definition that had not been read when the function was instantiated.
    pub(super) fn find_later_definition(&mut self, id: FunctionId) -> Result<()> {
        if let Some(class) = self.functions[id.0].class {
            self.apply_outside_definitions(class)?;
        }
        let Some(Origin { template, arguments }) = self.functions[id.0].origin.clone() else { return Ok(()) };
        let form = self.templates[template.0].form;
        if let Pattern::Function(written @ syntax::Function { body: Body::Block(_), .. }) = form.pattern {
            let scope = self.bind_arguments(form.parameters, &arguments, form.scope);
            let function = &mut self.functions[id.0];
            if written.specifiers.has_launch_attributes() {
                function.launch_attributes = Some((&written.specifiers, scope));
            }
            (function.source, function.scope, function.span) =
                (Source::Written(written), scope, written.path.span);
        }
        Ok(())
    }
}
