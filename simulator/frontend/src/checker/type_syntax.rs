//! The types that declarations spell.

use warpsim_lexer::Span;

use super::{Checker, Entity, Execution, tolerate};
use crate::syntax::{self, ExprKind, Path, TypeKind, TypeOrValue};
use crate::tree::{self, Category, Expr};
use crate::types::{Kind, Qualifiers, Signature, Type};
use crate::{Result, problems};

fn is_unbounded(ty: Type) -> bool {
    matches!(ty.kind, Kind::Array(_, None))
}

impl<'a> Checker<'a> {
    pub(super) fn resolve_type(&mut self, written: &'a syntax::Type) -> Result<Type> {
        self.resolve_with_auto(written, None)
    }

    fn resolve_with_auto(&mut self, written: &'a syntax::Type, auto: Option<Type>) -> Result<Type> {
        let span = written.span;
        self.stack.check(span)?;
        let inner = written
            .inner()
            .map(|inner| self.resolve_with_auto(inner, auto))
            .transpose()?
            .unwrap_or(Type::VOID);
        Ok(match &written.kind {
            TypeKind::BuiltIn(kind) => (*kind).into(),
            TypeKind::Named(path) => self.named_type(path)?,
            TypeKind::Elaborated(path) => self.elaborated_type(path)?,
            TypeKind::Auto | TypeKind::Decltype(None) => {
                auto.ok_or_else(|| problems::auto_without_value(span))?
            }
            TypeKind::Decltype(Some(operand)) => {
                let value = self.unevaluated(|checker| checker.settled_expression(operand))?;
                self.declared_type(operand, &value)?
            }
            TypeKind::Underlying(operand) => match self.resolve_type(operand)?.kind {
                Kind::Enum(enumeration) => *enumeration.underlying,
                _ => return Err(problems::invalid_type(span)),
            },
            TypeKind::Qualified(_, qualifiers) => inner.qualified(*qualifiers),
            // `char (*)[condition]` in a template's signature is an old way to write `enable_if`.
            TypeKind::Pointer(_)
                if matches!(inner.kind, Kind::Array(_, Some(0))) && !self.context.declaring.is_empty() =>
            {
                return Err(problems::invalid_type(span));
            }
            // `int() const` is only ever the type of a member.
            TypeKind::Pointer(_) | TypeKind::Reference(_) | TypeKind::RvalueReference(_)
                if inner.is_function() && inner.qualifiers != Qualifiers::NONE =>
            {
                return Err(problems::invalid_type(span));
            }
            TypeKind::Pointer(_) if !inner.is_reference() => inner.pointer(),
            TypeKind::MemberPointer { class, .. } if !inner.is_reference() && !inner.is_void() => {
                let owner = self.resolve_type(class)?;
                let class = owner.class().ok_or_else(|| problems::not_a_class(span, self.show(owner)))?;
                inner.member_pointer(class)
            }
            TypeKind::Reference(_) if !inner.is_void() => inner.reference(),
            TypeKind::RvalueReference(_) if !inner.is_void() => inner.rvalue_reference(),
            TypeKind::Array(..) if is_unbounded(inner) => return Err(problems::inner_extent_missing(span)),
            TypeKind::Array(_, extent)
                if !inner.is_void() && !inner.is_reference() && !inner.is_function() =>
            {
                inner.array(extent.as_deref().map(|extent| self.extent(extent)).transpose()?)
            }
            TypeKind::Function(signature) if signature.returns.is_deduced() => {
                return Err(problems::rare_form(span, "auto (*name)()"));
            }
            TypeKind::Function(signature) => {
                let is_noexcept = match &signature.noexcept {
                    syntax::Noexcept::If(condition) => self.constant_condition(condition)?,
                    stated => matches!(stated, syntax::Noexcept::Always),
                };
                let ty = Type::function(&Signature {
                    is_noexcept,
                    object: signature.object,
                    ..self.resolve_signature(signature)?
                });
                Type { qualifiers: signature.qualifiers, ..ty }
            }
            _ => return Err(problems::invalid_type(span)),
        })
    }

    fn extent(&mut self, written: &'a syntax::Expr) -> Result<u64> {
        let value = self.integer_expression(written)?;
        let extent = self.optional_integer(&value)?.ok_or_else(|| match self.execution() {
            Some(Execution::Host) => problems::run_time_type(written.span),
            _ => problems::array_size_not_constant(written.span),
        })?;
        i64::try_from(extent)
            .ok()
            .and_then(|extent| extent.try_into().ok())
            .ok_or_else(|| problems::bad_array_size(written.span))
    }

    fn named_type(&mut self, path: &'a Path) -> Result<Type> {
        match self.resolve_path(path)? {
            Entity::Type(ty) => Ok(ty),
            Entity::Template(_) => Err(problems::missing_template_arguments(path.span, path.name())),
            _ => path
                .as_plain()
                .and_then(|name| self.find_tag(name))
                .ok_or_else(|| problems::not_a_type(path.span, path.name())),
        }
    }

    fn elaborated_type(&mut self, path: &'a Path) -> Result<Type> {
        let Some(name) = path.as_plain() else { return self.named_type(path) };
        if let Some(Entity::Type(ty)) = self.find(name) {
            return Ok(ty);
        }
        let lacking = || self.left_out(name).or_else(|| super::suggestions::unsupported(name, path.span));
        if self.find_tag(name).is_none()
            && !self.is_bundled(path.span)
            && let Some(error) = lacking()
        {
            return Err(error);
        }
        let home = self.enclosing_namespace(self.context.scope);
        Ok(self
            .find_tag(name)
            .unwrap_or_else(|| Kind::Class(self.declare_class_name(name, home, path.span)).into()))
    }

    /// An `auto` return type is left as `void`, for the body to settle.
    pub(super) fn resolve_signature(&mut self, written: &'a syntax::Signature) -> Result<Signature> {
        let returned_name =
            if let TypeKind::Named(path) = &written.returns.kind { path.as_plain() } else { None };
        self.in_new_scope(|checker| {
            // The fields in a `const` member's `decltype` are `const` too.
            let class = checker.enclosing_classes(checker.context.scope).next();
            if let Some(class) =
                class.filter(|_| written.qualifiers.is_const && checker.find("this").is_none())
            {
                let this = Type::from(Kind::Class(class)).qualified(written.qualifiers).pointer();
                checker.bind_place("this", Expr::placeholder(this, written.returns.span));
            }
            let mut parameters = Vec::new();
            for parameter in &written.parameters {
                let types = checker.parameter_types(parameter)?;
                // A parameter must not hide a return type that was written before it.
                if returned_name != Some(parameter.name) {
                    checker
                        .bind_parameter(parameter, types.iter().map(|&ty| Entity::Parameter(ty)).collect());
                }
                parameters.extend(types.into_iter().map(Type::unqualified));
            }
            let returns = if written.returns.is_deduced() {
                Type::VOID
            } else {
                checker.resolve_type(&written.returns)?
            };
            if returns.is_array() || returns.is_function() {
                return Err(problems::invalid_type(written.returns.span));
            }
            Ok(Signature::new(returns, parameters, written.variadic))
        })
    }

    pub(super) fn bind_parameter(&mut self, parameter: &syntax::Parameter, mut entities: Vec<Entity>) {
        let entity =
            if parameter.expansion.is_some() { Some(Entity::Pack(entities)) } else { entities.pop() };
        if let Some(entity) = entity {
            self.bind(self.context.scope, parameter.name, entity);
        }
    }

    /// One type, or one for each element of a pack.
    pub(super) fn parameter_types(&mut self, parameter: &'a syntax::Parameter) -> Result<Vec<Type>> {
        // `f(VOID)`, by way of a `typedef`, is `f(void)`.
        if let TypeKind::Named(path) = &parameter.ty.kind
            && parameter.name.is_empty()
            && !self.is_bundled(parameter.span)
            && path
                .as_plain()
                .and_then(|name| self.find_with_scope(name))
                .is_some_and(|(scope, entity)| self.is_namespace(scope) && entity == Entity::Type(Type::VOID))
        {
            return Ok(Vec::new());
        }
        self.expand(parameter.expansion.as_ref(), parameter.span, |checker| {
            let ty = match &parameter.ty.kind {
                TypeKind::Array(element, _) => match checker.resolve_type(element)? {
                    element if is_unbounded(element) => {
                        return Err(problems::inner_extent_missing(parameter.span));
                    }
                    element => element.pointer(),
                },
                _ => checker.resolve_type(&parameter.ty)?,
            };
            match ty.kind {
                Kind::Void => Err(problems::invalid_type(parameter.span)),
                Kind::Array(..) | Kind::Function(_) => Ok(ty.decayed()),
                _ => Ok(ty),
            }
        })
    }

    /// The type that a variable was declared with.
    pub(super) fn entity_type(&self, entity: &Entity) -> Option<Type> {
        Some(match *entity {
            Entity::Local(local) => self.locals[local.0].declared,
            Entity::Global(global) => self.globals[global.0].ty,
            Entity::Field(class, index) => self.classes[class.0].fields[index].ty,
            Entity::Parameter(ty) => ty,
            Entity::Place(index) => *self.place_types.get(&index)?,
            _ => return None,
        })
    }

    /// `decltype`: a name has the type it was declared with; anything else shows its category.
    pub(super) fn declared_type(&mut self, written: &'a syntax::Expr, value: &Expr) -> Result<Type> {
        Ok(match (&written.kind, value.category) {
            (ExprKind::Name(path), _) => tolerate(self.resolve_path(path))?
                .and_then(|entity| self.entity_type(&entity))
                .unwrap_or(value.ty),
            (ExprKind::Member { object, arrow, member }, _) => {
                let object = tolerate(self.unevaluated(|checker| checker.member_object(object, *arrow)))?;
                let class = object.and_then(|object| object.ty.class());
                match class.and_then(|class| self.find_in(self.classes[class.0].scope, member.name())) {
                    Some(Entity::Field(class, index)) => self.classes[class.0].fields[index].ty,
                    _ => value.ty,
                }
            }
            (_, Category::Value) => value.ty,
            (_, Category::Expiring) if !value.ty.is_function() => value.ty.rvalue_reference(),
            _ => value.ty.reference(),
        })
    }

    /// The type of `sizeof(x)`'s operand, whichever it is.
    pub(super) fn operand_type(&mut self, operand: &'a TypeOrValue) -> Result<Type> {
        match self.as_type(operand)? {
            Some(ty) => Ok(ty.referred()),
            None => Ok(self.unevaluated(|checker| checker.as_value(operand))?.ty),
        }
    }

    pub(super) fn as_type(&mut self, operand: &'a TypeOrValue) -> Result<Option<Type>> {
        match (operand.as_path(), operand) {
            (Some(path), _) => Ok(match tolerate(self.resolve_path(path))? {
                Some(Entity::Type(ty)) => Some(ty),
                _ => None,
            }),
            (None, TypeOrValue::Type(ty)) => self.resolve_type(ty).map(Some),
            (None, TypeOrValue::Value(_)) => Ok(None),
        }
    }

    pub(super) fn as_value(&mut self, operand: &'a TypeOrValue) -> Result<Expr> {
        match (operand, operand.as_path()) {
            (TypeOrValue::Value(value), _) => self.expression(value),
            (_, Some(path)) => self.name_expression(path),
            (TypeOrValue::Type(ty), None) => Err(problems::type_as_value(ty.span)),
        }
    }

    /// What `written`, which contains `auto`, becomes when initialised from `value`.
    pub(super) fn deduce_auto(
        &mut self,
        written: &'a syntax::Type,
        value: &Expr,
        span: Span,
    ) -> Result<Type> {
        let auto = match &value.kind {
            tree::ExprKind::Braces(elements) => {
                let first = elements.first().ok_or_else(|| problems::auto_without_value(span))?;
                self.initializer_list_of(first.ty.decayed(), span)?
            }
            _ => self
                .deduce_placeholder(written, value)?
                .ok_or_else(|| problems::auto_mismatch(span, self.show_type_of(value)))?,
        };
        self.resolve_with_auto(written, Some(auto))
    }
}
