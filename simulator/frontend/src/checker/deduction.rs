//! Works out template arguments by laying a written pattern over an actual type.
//!
//! A pattern that does not fit simply deduces nothing. The caller finds that out when a parameter is
//! left without a value, or when the finished type does not match.

use warpsim_lexer::Span;

use super::constraints::substituted;
use super::instantiation::{distribute, flatten};
use super::ordering::bare;
use super::{Checker, Entity, Origin, OverloadSet, Pattern, ScopeId, TemplateId, tolerate};
use crate::intern::Name;
use crate::syntax::{self, Expansion, Path, TemplateArgument, TemplateParameter, TypeKind, TypeOrValue};
use crate::tree::{Category, Expr, ExprKind, FunctionId};
use crate::types::{ClassId, Kind, Type};
use crate::{Result, arithmetic};

pub struct Deduction<'a> {
    parameters: &'a [TemplateParameter],
    pub values: Vec<Option<Entity>>,
    /// Those that were written out, and so take no part.
    fixed: Vec<bool>,
    /// What `auto` stands for.
    auto: Option<Type>,
    pub conflicts: bool,
    /// Where the pattern's names are looked up.
    scope: ScopeId,
}

impl<'a> Deduction<'a> {
    pub fn new(parameters: &'a [TemplateParameter], scope: ScopeId) -> Self {
        let count = parameters.len();
        Self {
            parameters,
            values: vec![None; count],
            fixed: vec![false; count],
            auto: None,
            conflicts: false,
            scope,
        }
    }

    fn index(&self, name: Name) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name)
    }

    fn set(&mut self, name: Option<Name>, value: &Entity) {
        let Some(index) = name.and_then(|name| self.index(name)).filter(|&index| !self.fixed[index]) else {
            return;
        };
        self.conflicts |= !is_same_argument(self.values[index].get_or_insert_with(|| value.clone()), value);
        // In `template <class T, T N>`, the value also tells its type.
        if let (&Entity::Constant(_, ty), Some(TypeKind::Named(path))) =
            (value, self.parameters[index].ty.as_ref().map(|ty| &ty.kind))
            && let Some(index) = path.as_plain().and_then(|name| self.index(name))
        {
            self.values[index].get_or_insert(Entity::Type(ty));
        }
    }

    /// How many elements were written out for the packs among these names.
    fn written_length(&self, names: &Expansion) -> usize {
        let length = |name: &Name| match &self.values[self.index(name)?] {
            Some(Entity::Pack(elements)) => Some(elements.len()),
            _ => None,
        };
        names.iter().find_map(length).unwrap_or(0)
    }

    fn set_extent(&mut self, written: Option<&syntax::Expr>, extent: Option<u64>) {
        if let Some((path, extent)) = written.and_then(syntax::Expr::as_path).zip(extent) {
            self.set(path.as_plain(), &Entity::Constant(extent, Type::SIZE));
        }
    }

    /// Whether a pattern is just a parameter that was not written out.
    fn is_open(&self, pattern: &syntax::Type) -> bool {
        matches!(&pattern.kind, TypeKind::Named(path)
            if path.as_plain().and_then(|name| self.index(name)).is_some_and(|index| !self.fixed[index]))
    }

    /// `T&&` and `auto&&` take an lvalue as a reference.
    fn forwards(&self, inner: &syntax::Type) -> bool {
        match &inner.kind {
            TypeKind::Named(path) => path.as_plain().is_some_and(|name| self.index(name).is_some()),
            kind => matches!(kind, TypeKind::Auto),
        }
    }
}

/// A written value has not yet been given its parameter's type, so values are compared without theirs.
fn is_same_argument(first: &Entity, second: &Entity) -> bool {
    let number = |bits, ty: Type| ty.scalar().map(|scalar| arithmetic::integer(scalar, bits));
    match (first, second) {
        (&Entity::Constant(a, a_type), &Entity::Constant(b, b_type)) => {
            number(a, a_type) == number(b, b_type)
        }
        _ => first == second,
    }
}

/// The `T` of a parameter written as `std::initializer_list<T>`.
pub fn listed_pattern(pattern: &syntax::Type) -> Option<&syntax::Type> {
    let TypeKind::Named(path) = &bare(pattern).kind else { return None };
    match (path.name(), path.last().arguments.as_deref()?) {
        ("initializer_list", [TemplateArgument { value: TypeOrValue::Type(element), .. }]) => Some(element),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    /// `returns` is known where a declaration or a pointer's type names the instance.
    pub(super) fn deduce_call(
        &mut self,
        template: TemplateId,
        explicit: Option<&[Entity]>,
        arguments: &[Expr],
        returns: Option<Type>,
        span: Span,
    ) -> Result<Option<FunctionId>> {
        let form = self.templates[template.0].first;
        let (Pattern::Function(written), Some(mut given)) =
            (form.pattern, distribute(form.parameters, explicit.unwrap_or_default()))
        else {
            return Ok(None);
        };
        let patterns = &written.signature.parameters;
        let required = patterns
            .iter()
            .filter(|pattern| pattern.default.is_none() && pattern.expansion.is_none())
            .count();
        let is_open =
            written.signature.variadic || patterns.iter().any(|pattern| pattern.expansion.is_some());
        if arguments.len() < required || (arguments.len() > patterns.len() && !is_open) {
            return Ok(None);
        }
        // `f<int>(1, 2.0)` writes the start of a pack, and the call supplies the rest.
        let last_names = patterns.last().and_then(|last| last.expansion.as_ref());
        let for_pack = (arguments.len() + 1).saturating_sub(patterns.len());
        let started = given.iter().zip(form.parameters).position(|(given, parameter)| {
            matches!(given, Some(Entity::Pack(start)) if start.len() < for_pack)
                && last_names.is_some_and(|names| names.contains(&parameter.name))
        });
        let started = started.map(|index| (index, given[index].take()));
        let mut deduction = Deduction {
            fixed: given.iter().map(Option::is_some).collect(),
            values: given,
            ..Deduction::new(form.parameters, form.scope)
        };
        let patterns = patterns.iter().map(|pattern| (&*pattern.ty, pattern.expansion.as_ref()));
        self.deduce_list(&mut deduction, patterns, arguments, Self::deduce_argument)?;
        if let Some(returns) = returns {
            self.deduce_type(&mut deduction, &written.signature.returns, returns)?;
        }
        if let Some((index, Some(Entity::Pack(start)))) = started
            && let Some(Entity::Pack(whole)) = &mut deduction.values[index]
        {
            whole.iter_mut().zip(start).for_each(|(deduced, written)| *deduced = written);
        }
        if deduction.conflicts {
            Ok(None)
        } else {
            self.instantiate_function(template, deduction.values, span)
        }
    }

    /// The instance that has no call to guide it: `f<int>` alone, or as a pointer of a known type.
    pub(super) fn deduce_address(
        &mut self,
        template: TemplateId,
        explicit: Option<&[Entity]>,
        target: Option<Type>,
        span: Span,
    ) -> Result<Option<FunctionId>> {
        if let Some(Kind::Function(signature)) = target.map(|target| target.kind) {
            let arguments: Vec<_> =
                signature.parameters.iter().map(|&ty| Expr::placeholder(ty, span)).collect();
            return self.deduce_call(template, explicit, &arguments, Some(signature.returns), span);
        }
        match explicit.and_then(|explicit| distribute(self.templates[template.0].form.parameters, explicit)) {
            Some(given) => self.instantiate_function(template, given, span),
            None => Ok(None),
        }
    }

    /// The instance of `template <class T> operator T()` that gives a `to`.
    pub(super) fn deduce_conversion(
        &mut self,
        template: TemplateId,
        to: Type,
        span: Span,
    ) -> Result<Option<FunctionId>> {
        let form = self.templates[template.0].first;
        let Pattern::Function(written) = form.pattern else { return Ok(None) };
        let mut deduction = Deduction::new(form.parameters, form.scope);
        self.deduce_type(&mut deduction, bare(&written.signature.returns), to.referred().unqualified())?;
        self.instantiate_function(template, deduction.values, span)
    }

    pub(super) fn deduce_placeholder(
        &mut self,
        written: &'a syntax::Type,
        value: &Expr,
    ) -> Result<Option<Type>> {
        let mut deduction = Deduction::new(&[], self.context.scope);
        self.deduce_argument(&mut deduction, written, value)?;
        Ok(deduction.auto)
    }

    /// Pairs patterns with actuals; an expansion at the end takes all that are left.
    pub(super) fn deduce_list<P: Copy, A>(
        &mut self,
        deduction: &mut Deduction<'a>,
        mut patterns: impl ExactSizeIterator<Item = (P, Option<&'a Expansion>)>,
        mut actuals: &[A],
        deduce: impl Fn(&mut Self, &mut Deduction<'a>, P, &A) -> Result<()>,
    ) -> Result<()> {
        while let Some((pattern, expansion)) = patterns.next() {
            let Some(names) = expansion else {
                let Some((actual, rest)) = actuals.split_first() else { break };
                deduce(self, deduction, pattern, actual)?;
                actuals = rest;
                continue;
            };
            if patterns.len() > 0 {
                actuals = actuals.get(deduction.written_length(names)..).unwrap_or_default();
                continue;
            }
            let indices = names.iter().filter_map(|name| deduction.index(name));
            let indices: Vec<_> = indices
                .filter(|&index| deduction.parameters[index].is_pack && !deduction.fixed[index])
                .collect();
            let mut packs: Vec<_> = indices
                .into_iter()
                .map(|index| (index, deduction.values[index].take(), Vec::new()))
                .collect();
            for actual in std::mem::take(&mut actuals) {
                deduce(self, deduction, pattern, actual)?;
                for (index, _, elements) in &mut packs {
                    elements.push(deduction.values[*index].take());
                }
            }
            for (index, known, elements) in packs {
                deduction.values[index] = known;
                if let Some(elements) = elements.into_iter().collect() {
                    deduction.set(Some(deduction.parameters[index].name), &Entity::Pack(elements));
                }
            }
        }
        Ok(())
    }

    pub(super) fn deduce_argument(
        &mut self,
        deduction: &mut Deduction<'a>,
        pattern: &'a syntax::Type,
        argument: &Expr,
    ) -> Result<()> {
        if let ExprKind::Braces(elements) = &argument.kind {
            return self.deduce_braces(deduction, pattern, elements);
        }
        let (ty, category) = match &argument.kind {
            ExprKind::Overloads(set) => match tolerate(self.settle(argument.clone()))? {
                Some(function) => (function.ty, function.category),
                None => return self.deduce_overload(deduction, pattern, set, argument.span),
            },
            _ => (argument.ty, argument.category),
        };
        match &pattern.kind {
            TypeKind::RvalueReference(inner) if category == Category::Lvalue && deduction.forwards(inner) => {
                self.deduce_type(deduction, inner, ty.reference())
            }
            TypeKind::Reference(inner) | TypeKind::RvalueReference(inner) => match &inner.kind {
                TypeKind::Qualified(plain, _) if ty.is_function() => self.deduce_type(deduction, plain, ty),
                _ => self.deduce_type(deduction, inner, ty),
            },
            TypeKind::Array(element, _) => {
                ty.decayed().pointee().map_or(Ok(()), |actual| self.deduce_type(deduction, element, actual))
            }
            TypeKind::Function(_) => self.deduce_type(deduction, pattern, ty.pointee().unwrap_or(ty)),
            _ => self.deduce_type(deduction, pattern, ty.decayed()),
        }
    }

    /// An overloaded name tells something only if it has no template, and just one of its functions fits.
    fn deduce_overload(
        &mut self,
        deduction: &mut Deduction<'a>,
        pattern: &'a syntax::Type,
        set: &OverloadSet,
        span: Span,
    ) -> Result<()> {
        let function_of = |ty: Type| ty.referred().target().unwrap_or(ty.referred());
        let mut fitting = Vec::new();
        for callable in &set.callables {
            let Some(function) = callable.function() else { return Ok(()) };
            let Some(value) =
                tolerate(self.unevaluated(|checker| checker.picked_value(set, function, span)))?
            else {
                continue;
            };
            let value = if set.is_address && value.is_place() { value.address() } else { value };
            // What other arguments have told takes no part.
            let mut trial = Deduction::new(deduction.parameters, deduction.scope);
            for index in (0..trial.fixed.len()).filter(|&index| deduction.fixed[index]) {
                (trial.values[index], trial.fixed[index]) = (deduction.values[index].clone(), true);
            }
            self.deduce_argument(&mut trial, pattern, &value)?;
            if let Some(scope) = self.deduced_scope(deduction.parameters, trial, deduction.scope)?
                && let Some(ty) = tolerate(self.within(scope, |checker| checker.resolve_type(pattern)))?
                && let (own, wanted) = (function_of(value.ty), function_of(ty))
                && (own == wanted || own.adds_noexcept_to(wanted))
            {
                fitting.push(value);
            }
        }
        match &fitting[..] {
            [only] => self.deduce_argument(deduction, pattern, only),
            _ => Ok(()),
        }
    }

    /// Braces tell something only to a `std::initializer_list<T>` or a reference to an array.
    fn deduce_braces(
        &mut self,
        deduction: &mut Deduction<'a>,
        pattern: &'a syntax::Type,
        elements: &[Expr],
    ) -> Result<()> {
        let element = match (listed_pattern(pattern), &bare(pattern).kind) {
            (Some(element), _) => element,
            (_, TypeKind::Array(element, extent)) => {
                deduction.set_extent(extent.as_deref(), Some(elements.len() as u64));
                element
            }
            _ => return Ok(()),
        };
        elements.iter().try_for_each(|value| self.deduce_argument(deduction, element, value))
    }

    pub(super) fn deduce_type(
        &mut self,
        deduction: &mut Deduction<'a>,
        pattern: &'a syntax::Type,
        actual: Type,
    ) -> Result<()> {
        self.stack.check(pattern.span)?;
        match (&pattern.kind, actual.kind) {
            (TypeKind::Auto | TypeKind::Decltype(None), _) => deduction.auto = Some(actual),
            // `const T` fits no reference or function, though `const` would vanish if `T` were one.
            (
                TypeKind::Qualified(inner, _),
                Kind::Reference(_) | Kind::RvalueReference(_) | Kind::Function(_),
            ) if deduction.is_open(inner) => deduction.conflicts = true,
            (TypeKind::Qualified(inner, qualifiers), _) => self.deduce_type(
                deduction,
                inner,
                actual.with_qualifiers(actual.qualifiers.without(*qualifiers)),
            )?,
            (TypeKind::Pointer(inner), Kind::Pointer(actual))
            | (TypeKind::Reference(inner), Kind::Reference(actual))
            | (TypeKind::RvalueReference(inner), Kind::RvalueReference(actual)) => {
                self.deduce_type(deduction, inner, *actual)?
            }
            (TypeKind::MemberPointer { class, member }, Kind::MemberPointer(actual_class, actual)) => {
                self.deduce_type(deduction, class, Kind::Class(actual_class).into())?;
                self.deduce_type(deduction, member, *actual)?;
            }
            (TypeKind::Array(inner, written), Kind::Array(actual, extent)) => {
                deduction.set_extent(written.as_deref(), extent);
                self.deduce_type(deduction, inner, *actual)?;
            }
            (TypeKind::Function(written), Kind::Function(signature)) => {
                self.deduce_type(deduction, &written.returns, signature.returns)?;
                if let syntax::Noexcept::If(condition) = &written.noexcept {
                    deduction.set(
                        condition.as_path().and_then(Path::as_plain),
                        &Entity::Constant(signature.is_noexcept.into(), Type::BOOL),
                    );
                }
                let patterns =
                    written.parameters.iter().map(|pattern| (&*pattern.ty, pattern.expansion.as_ref()));
                self.deduce_list(
                    deduction,
                    patterns,
                    &signature.parameters,
                    |checker, deduction, pattern, &ty| checker.deduce_type(deduction, pattern, ty),
                )?;
            }
            (TypeKind::Named(path) | TypeKind::Elaborated(path), _) => match &path.last().arguments {
                Some(arguments) => self.deduce_instance(deduction, path, arguments, actual)?,
                None => deduction.set(path.as_plain(), &Entity::Type(actual)),
            },
            _ => {}
        }
        Ok(())
    }

    /// `Box<T>` against an instance of `Box`, or a class derived from one.
    fn deduce_instance(
        &mut self,
        deduction: &mut Deduction<'a>,
        path: &'a Path,
        patterns: &'a [TemplateArgument],
        actual: Type,
    ) -> Result<()> {
        if deduction.index(path.segments[0].name).is_some() {
            if !path.is_qualified()
                && let Some(Origin { template, arguments }) =
                    actual.class().and_then(|class| self.classes[class.0].origin.clone())
            {
                deduction.set(Some(path.name()), &Entity::Template(template));
                self.deduce_arguments(deduction, patterns, &arguments)?;
            }
            return Ok(());
        }
        let named = substituted(self.within(deduction.scope, |checker| checker.find_path(path)))?;
        let Some(template) = named.and_then(|entity| self.as_template(&entity)) else { return Ok(()) };
        let form = self.templates[template.0].form;
        if let Pattern::Alias(aliased) = form.pattern {
            let mut inner = Deduction::new(form.parameters, form.scope);
            self.deduce_type(&mut inner, aliased, actual)?;
            let known: Vec<_> = inner.values.into_iter().map_while(|value| value).collect();
            return self.deduce_arguments(deduction, patterns, &known);
        }
        actual
            .class()
            .map_or(Ok(()), |class| self.deduce_from_lineage(deduction, template, patterns, class, path.span))
    }

    fn deduce_from_lineage(
        &mut self,
        deduction: &mut Deduction<'a>,
        template: TemplateId,
        patterns: &'a [TemplateArgument],
        class: ClassId,
        span: Span,
    ) -> Result<()> {
        let arguments_of = |checker: &Self, class: ClassId| {
            checker.classes[class.0]
                .origin
                .as_ref()
                .filter(|origin| origin.template == template)
                .map(|origin| origin.arguments.clone())
        };
        if arguments_of(self, class).is_none() {
            tolerate(self.instantiate_class(class, span))?;
        }
        // Of several bases from one template, take the first that agrees with what is already known.
        let agrees = |arguments: &&Vec<Entity>| {
            patterns.iter().zip(*arguments).all(|(pattern, actual)| {
                let index =
                    pattern.value.as_path().and_then(Path::as_plain).and_then(|name| deduction.index(name));
                index
                    .and_then(|index| deduction.values[index].as_ref())
                    .is_none_or(|known| is_same_argument(known, actual))
            })
        };
        let candidates: Vec<_> =
            self.lineage(class).into_iter().filter_map(|base| arguments_of(self, base)).collect();
        match candidates.iter().find(agrees).or(candidates.last()) {
            Some(arguments) => self.deduce_arguments(deduction, patterns, arguments),
            None => Ok(()),
        }
    }

    pub(super) fn deduce_arguments(
        &mut self,
        deduction: &mut Deduction<'a>,
        patterns: &'a [TemplateArgument],
        actuals: &[Entity],
    ) -> Result<()> {
        let patterns = patterns.iter().map(|pattern| (&pattern.value, pattern.expansion.as_ref()));
        self.deduce_list(
            deduction,
            patterns,
            &flatten(actuals),
            |checker, deduction, pattern, actual| match (pattern, actual) {
                (TypeOrValue::Type(pattern), Entity::Type(actual)) => {
                    checker.deduce_type(deduction, pattern, *actual)
                }
                _ => {
                    deduction.set(pattern.as_path().and_then(Path::as_plain), actual);
                    Ok(())
                }
            },
        )
    }
}
