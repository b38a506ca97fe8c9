//! Making classes, aliases, variables and functions from templates, and expanding packs.

use warpsim_lexer::Span;

use super::constraints::substituted;
use super::declarations::constant;
use super::{
    Callable, Checker, Completion, Entity, Form, Function, Origin, OverloadSet, Pattern, ScopeId, ScopeKind,
    Template, TemplateId, tolerate,
};
use crate::syntax::{Expansion, TemplateArgument, TemplateParameter, TypeOrValue};
use crate::tree::{ExprKind, FunctionId};
use crate::types::{ClassId, Kind};
use crate::{Result, arithmetic, problems};

/// A recursion that doubles its pack would run out of memory long before it met the limit on depth.
const LONGEST_PACK: usize = 1 << 16;

/// The arguments as they would be written, with packs spread out.
pub fn flatten(arguments: &[Entity]) -> Vec<Entity> {
    let spread = |argument: &Entity| match argument {
        Entity::Pack(elements) => elements.clone(),
        other => vec![other.clone()],
    };
    arguments.iter().flat_map(spread).collect()
}

/// Hands written arguments to parameters in order; a pack takes the rest. `None` if some are left over.
pub fn distribute(parameters: &[TemplateParameter], arguments: &[Entity]) -> Option<Vec<Option<Entity>>> {
    let mut rest = arguments.iter().cloned().peekable();
    let mut take = |parameter: &TemplateParameter| match rest.peek() {
        Some(_) if parameter.is_pack => Some(Entity::Pack(rest.by_ref().collect())),
        _ => rest.next(),
    };
    let given = parameters.iter().map(&mut take).collect();
    rest.next().is_none().then_some(given)
}

impl<'a> Checker<'a> {
    /// Runs `each` once, or once for each element of the packs that the pattern names.
    pub(super) fn expand<T>(
        &mut self,
        names: Option<&Expansion>,
        span: Span,
        mut each: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let Some(names) = names else { return Ok(vec![each(self)?]) };
        let packs: Vec<_> =
            names.iter().filter_map(|&name| Some((name, self.find_pack(name)?.to_vec()))).collect();
        let length = packs
            .iter()
            .map(|(_, elements)| elements.len())
            .min()
            .ok_or_else(|| problems::nothing_to_expand(span))?;
        if length > LONGEST_PACK {
            return Err(problems::too_deep(span));
        }
        let mut results = Vec::with_capacity(length);
        for index in 0..length {
            let scope = self.new_scope(ScopeKind::Template, self.context.scope);
            for (name, elements) in &packs {
                self.bind(scope, name, elements[index].clone());
            }
            results.push(self.within(scope, &mut each)?);
        }
        Ok(results)
    }

    pub(super) fn template_arguments(&mut self, written: &'a [TemplateArgument]) -> Result<Vec<Entity>> {
        let mut arguments = Vec::new();
        for argument in written {
            arguments.extend(self.expand(argument.expansion.as_ref(), self.context.site, |checker| {
                checker.template_argument(&argument.value)
            })?);
        }
        Ok(arguments)
    }

    fn template_argument(&mut self, written: &'a TypeOrValue) -> Result<Entity> {
        match (written.as_path(), written) {
            (Some(path), _) => {
                if let entity @ (Entity::Type(_) | Entity::Template(_) | Entity::Constant(..)) =
                    self.resolve_path(path)?
                {
                    return Ok(entity);
                }
            }
            (None, TypeOrValue::Type(ty)) => return self.resolve_type(ty).map(Entity::Type),
            (None, TypeOrValue::Value(_)) => {}
        }
        let value = self.as_value(written)?;
        // The parameter's type picks among overloads.
        if let ExprKind::Overloads(set) = &value.kind
            && self.pick_function(set, None, value.span)?.is_none()
        {
            return Ok(Entity::Functions(set.callables.clone()));
        }
        let value = self.settle(value)?;
        let named = if let ExprKind::AddressOf(inner) = &value.kind { inner } else { &value };
        if let ExprKind::Function(function) = named.kind {
            return Ok(Entity::Functions(vec![Callable::Function(function)]));
        }
        let value = self.scalar_value(value)?;
        let ty = value.ty;
        if let Some(bits) = value.constant().filter(|_| ty.is_member_pointer() || ty.is_pointer()) {
            return Ok(Entity::Constant(bits, ty));
        }
        if (ty.is_float() || ty.class().is_some()) && self.program.flags.standard > 17 {
            return Err(problems::later_standard(value.span, format!("template <{}>", self.show(ty))));
        }
        if matches!(value.kind, ExprKind::AddressOf(_)) {
            return Err(problems::address_as_template_argument(value.span));
        }
        Ok(constant(self.required_integer(value)?, ty))
    }

    pub(super) fn bind_arguments(
        &mut self,
        parameters: &[TemplateParameter],
        arguments: &[Entity],
        parent: ScopeId,
    ) -> ScopeId {
        let scope = self.new_scope(ScopeKind::Template, parent);
        for (parameter, argument) in parameters.iter().zip(arguments) {
            self.bind(scope, parameter.name, argument.clone());
        }
        scope
    }

    /// Fills in defaults, and gives each value its parameter's type.
    pub(super) fn complete_arguments(
        &mut self,
        template: TemplateId,
        given: Vec<Option<Entity>>,
        span: Span,
    ) -> Result<Vec<Entity>> {
        let Template { name, form, first, .. } = self.templates[template.0];
        let scope = self.new_scope(ScopeKind::Template, form.scope);
        self.instantiating(scope, span, |checker| {
            let mut arguments = Vec::new();
            for (index, (parameter, given)) in form.parameters.iter().zip(given).enumerate() {
                let earlier = first.parameters.get(index).unwrap_or(parameter);
                let argument = match (given, parameter.default.as_ref().or(earlier.default.as_ref())) {
                    (Some(argument), _) => argument,
                    _ if parameter.is_pack => Entity::Pack(Vec::new()),
                    (None, Some(default)) => checker.template_argument(default)?,
                    (None, None) => return Err(problems::template_argument_count(span, name)),
                };
                let argument = checker.fit_argument(parameter, argument, span)?;
                checker.bind(scope, earlier.name, argument.clone());
                checker.bind(scope, parameter.name, argument.clone());
                if !checker.all_hold(&parameter.constraints)? {
                    return Err(problems::unmet_constraint(span, name));
                }
                arguments.push(argument);
            }
            Ok(arguments)
        })
    }

    pub(super) fn fit_argument(
        &mut self,
        parameter: &'a TemplateParameter,
        argument: Entity,
        span: Span,
    ) -> Result<Entity> {
        match (parameter.ty.as_deref(), argument) {
            (_, Entity::Pack(elements)) => elements
                .into_iter()
                .map(|element| self.fit_argument(parameter, element, span))
                .collect::<Result<_>>()
                .map(Entity::Pack),
            (Some(written), Entity::Constant(bits, ty)) if !written.is_deduced() => {
                let value = ty.scalar().map_or(0, |scalar| arithmetic::integer(scalar, bits));
                let ty = self.resolve_type(written)?;
                if ty.is_reference() {
                    Err(problems::address_as_template_argument(span))
                } else {
                    Ok(constant(value, ty))
                }
            }
            (Some(written), Entity::Functions(callables))
                if !matches!(callables[..], [Callable::Function(_)]) =>
            {
                let wanted =
                    if written.is_deduced() { None } else { self.resolve_type(written)?.decayed().target() };
                let picked =
                    self.pick_function(&OverloadSet::new(parameter.name, callables), wanted, span)?;
                let picked = picked.ok_or_else(|| problems::unresolved_overload(span, parameter.name))?;
                Ok(Entity::Functions(vec![Callable::Function(picked)]))
            }
            (None, argument @ (Entity::Type(_) | Entity::Template(_)))
            | (Some(_), argument @ (Entity::Constant(..) | Entity::Functions(_))) => Ok(argument),
            _ => Err(problems::template_argument_kind(span, parameter.name)),
        }
    }

    /// A class is only named here; [`Self::instantiate_class`] reads its members when they are needed.
    pub(super) fn instantiate(
        &mut self,
        template: TemplateId,
        written: Vec<Entity>,
        span: Span,
    ) -> Result<Entity> {
        let Template { name, form, class, .. } = self.templates[template.0];
        let given = distribute(form.parameters, &written).ok_or_else(|| match form.pattern {
            // The library's templates leave out parameters that are rarely used.
            Pattern::Class(class) if self.is_bundled(class.path.span) => {
                problems::extra_template_arguments(span, name)
            }
            _ => problems::template_argument_count(span, name),
        })?;
        let arguments = self.complete_arguments(template, given, span)?;
        if let Some(known) = self.templates[template.0].instances.get(&arguments) {
            return Ok(known.clone());
        }
        let instance = match form.pattern {
            Pattern::Class(written) => {
                let class = self.new_class(name, form.scope, written.path.span);
                self.classes[class.0].origin = Some(Origin { template, arguments: arguments.clone() });
                Entity::Type(Kind::Class(class).into())
            }
            _ => match self.choose_pattern(template, &arguments, span)? {
                (Pattern::Alias(ty), scope) => {
                    Entity::Type(self.instantiating(scope, span, |checker| checker.resolve_type(ty))?)
                }
                (Pattern::Variable(written), scope) => {
                    let id = self.new_global(name, form.scope, written.path.span);
                    let global = &mut self.globals[id.0];
                    global.origin = Some(Origin { template, arguments: arguments.clone() });
                    global.declared_static = written.specifiers.is_static;
                    (global.is_defined, global.unchecked, global.class, global.owner) =
                        (true, Some((written, scope)), class, None);
                    Entity::Global(id)
                }
                _ => return Err(problems::not_a_template(span, name)),
            },
        };
        self.templates[template.0].instances.insert(arguments, instance.clone());
        Ok(instance)
    }

    pub(super) fn instantiate_class(&mut self, id: ClassId, span: Span) -> Result<()> {
        if let Some(written) = self.classes[id.0].waiting.take() {
            return self
                .instantiating(self.classes[id.0].scope, span, |checker| checker.define_class(id, written));
        }
        let class = &self.classes[id.0];
        if let Some(failure) = &class.failure {
            return Err(failure.clone());
        }
        // A class inside a template may be defined outside it.
        if class.completion == Completion::Declared
            && class.origin.is_none()
            && self
                .enclosing_classes(class.scope)
                .skip(1)
                .all(|outer| self.classes[outer.0].completion == Completion::Complete)
        {
            return self.apply_outside_definitions(id);
        }
        let (Completion::Declared, Some(Origin { template, arguments })) = (class.completion, &class.origin)
        else {
            return Ok(());
        };
        let (Pattern::Class(written), scope) = self.choose_pattern(*template, &arguments.clone(), span)?
        else {
            return Ok(());
        };
        if written.members.is_none() || self.classes[id.0].completion != Completion::Declared {
            return Ok(());
        }
        self.scopes[self.classes[id.0].scope.0].parent = Some(scope);
        self.instantiating(scope, span, |checker| checker.define_class(id, written))
    }

    /// `None` when the arguments make the signature invalid, which is no error.
    pub(super) fn instantiate_function(
        &mut self,
        template: TemplateId,
        given: Vec<Option<Entity>>,
        span: Span,
    ) -> Result<Option<FunctionId>> {
        let Some(arguments) = substituted(self.complete_arguments(template, given, span))? else {
            return Ok(None);
        };
        let Template { first, class, inherited, ref instances, .. } = self.templates[template.0];
        if let Some(Entity::Functions(known)) = instances.get(&arguments) {
            return Ok(known.first().and_then(|known| known.function()));
        }
        let function = match inherited.zip(class) {
            Some((original, class)) => {
                let given = arguments.iter().cloned().map(Some).collect();
                self.instantiate_function(original, given, span)?
                    .map(|base| self.inherited_constructor(class, base))
            }
            None => self.read_instance(first, class, &arguments, span)?,
        };
        let origin = Some(Origin { template, arguments: arguments.clone() });
        let id = function.map(|function| self.add_function(Function { origin, ..function }));
        self.templates[template.0]
            .instances
            .insert(arguments, Entity::Functions(id.map(Callable::Function).into_iter().collect()));
        Ok(id)
    }

    /// The first declaration has the default arguments; a later definition is found when it is needed.
    fn read_instance(
        &mut self,
        first: Form<'a>,
        class: Option<ClassId>,
        arguments: &[Entity],
        span: Span,
    ) -> Result<Option<Function<'a>>> {
        let Pattern::Function(written) = first.pattern else { return Ok(None) };
        let scope = self.bind_arguments(first.parameters, arguments, first.scope);
        let function =
            tolerate(self.instantiating(scope, span, |checker| checker.read_function(written, class)))?;
        if let Some(function) = &function {
            self.check_kernel(function)?;
        }
        Ok(function)
    }
}
