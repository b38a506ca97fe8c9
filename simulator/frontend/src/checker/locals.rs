//! Variables in general, and those that live for one run of a block.

use std::rc::Rc;

use warpsim_ir::Space;
use warpsim_lexer::Span;

use super::{Checker, Entity, Execution, Local, ScopeKind};
use crate::intern::Name;
use crate::syntax::{self, Initializer, TypeKind};
use crate::tree::{Expr, ExprKind, LocalId, Statement};
use crate::types::{Kind, Qualifiers, Type};
use crate::{Result, problems};

/// A `typedef` of a function type declares a function, where the syntax is a variable's.
pub fn check_not_function(ty: Type, span: Span) -> Result<()> {
    if ty.is_function() { Err(problems::rare_form(span, "FunctionType name;")) } else { Ok(()) }
}

impl<'a> Checker<'a> {
    pub(super) fn new_local(&mut self, name: Name, declared: Type, span: Span) -> LocalId {
        let (stored, owner) = (declared.stored(), self.context.function);
        self.locals.push(Local {
            name,
            span,
            declared,
            stored,
            owner,
            align: self.align(stored),
            constant: None,
            is_initialized: false,
            is_restrict: false,
            is_grid_constant: false,
            is_dependent: true,
            kept_by: None,
            initializer: None,
        });
        LocalId(self.locals.len() - 1)
    }

    /// The object that a local names, seen through its reference if it is one.
    pub(super) fn local_place(&self, id: LocalId, span: Span) -> Expr {
        let local = &self.locals[id.0];
        let place = Expr::lvalue(ExprKind::Local(id), local.stored, span);
        if local.stored == local.declared { place } else { place.load().pointed_at() }
    }

    pub(super) fn execution(&self) -> Option<Execution> {
        self.context.function.map(|function| self.functions[function.0].execution)
    }

    pub(super) fn is_on_device(&self) -> bool {
        matches!(self.execution(), Some(Execution::Device | Execution::Kernel))
    }

    /// Returns the object.
    pub(super) fn declare_variable(
        &mut self,
        written: &'a syntax::Variable,
        out: &mut Vec<Statement>,
    ) -> Result<Expr> {
        let (specifiers, name, span) = (&written.specifiers, written.path.name(), written.path.span);
        let in_function = self.scopes[self.home().0].kind == ScopeKind::Block;
        if specifiers.global {
            return Err(problems::kernel_misdeclared(span, name));
        }
        if in_function && specifiers.shared && self.execution() == Some(Execution::Host) {
            return Err(problems::shared_on_host(span, name));
        }
        if in_function && !(specifiers.is_static || specifiers.is_extern || specifiers.shared) {
            if specifiers.device || specifiers.constant || specifiers.managed {
                return Err(problems::device_variable_in_function(span, name));
            }
            return self.declare_local(written, None, out).map(|local| self.local_place(local, span));
        }
        let global = self.declare_global(written)?;
        let info = &self.globals[global.0];
        if in_function
            && specifiers.is_static
            && info.space == Space::Host
            && self.initial_bytes(global)?.is_none()
        {
            self.globals[global.0].is_guarded = true;
            out.push(Statement::InitializeOnce(global));
        }
        Ok(self.global_place(global, span))
    }

    /// The declared type. Where `auto` needed the initialiser, that comes with it.
    pub(super) fn variable_type(
        &mut self,
        written: &'a syntax::Variable,
        given: Option<Expr>,
    ) -> Result<(Type, Option<Expr>)> {
        let span = written.path.span;
        let (ty, value) = if written.ty.is_deduced() {
            let source = match &written.initializer {
                Some(
                    Initializer::Braces(syntax::Expr { kind: syntax::ExprKind::Braces(values), .. })
                    | Initializer::Parentheses(values),
                ) => values.first(),
                Some(Initializer::Copy(value)) => Some(value),
                _ => None,
            };
            let value = given.map_or_else(
                || self.expression(source.ok_or_else(|| problems::auto_without_value(span))?),
                Ok,
            )?;
            let is_reference =
                matches!(written.ty.kind, TypeKind::Reference(_) | TypeKind::RvalueReference(_));
            match (&written.ty.kind, source) {
                (TypeKind::Decltype(None), Some(source)) => {
                    (self.declared_type(source, &value)?, Some(value))
                }
                // Structured bindings copy a whole array, where any other `auto` would take a pointer.
                _ if written.path.name().is_empty() && value.ty.is_array() && !is_reference => (
                    match written.ty.kind {
                        TypeKind::Qualified(_, qualifiers) => value.ty.qualified(qualifiers),
                        _ => value.ty,
                    },
                    Some(self.materialize(value).and_then(|array| self.copy_of(array))?),
                ),
                _ => (self.deduce_auto(&written.ty, &value, span)?, Some(value)),
            }
        } else if let Some(object) =
            self.deduced_object(&written.ty, written.initializer.as_ref(), given.as_ref())?
        {
            (object.ty, Some(object))
        } else {
            (self.resolve_type(&written.ty)?, given)
        };
        check_not_function(ty, span)?;
        Ok((if written.specifiers.is_constexpr { ty.qualified(Qualifiers::CONST) } else { ty }, value))
    }

    /// The initial value, and the type with any missing array extent filled in from it.
    pub(super) fn variable_value(
        &mut self,
        written: &'a syntax::Variable,
        ty: Type,
        given: Option<Expr>,
    ) -> Result<(Type, Option<Expr>)> {
        let (name, span) = (written.path.name(), written.path.span);
        if let (Some(class), Some(Initializer::Copy(value))) = (ty.class(), &written.initializer)
            && self.classes[class.0].name == "dim3"
        {
            self.check_dimensions(value);
        }
        let value = match (given, &written.initializer) {
            (Some(value), _) => Some(self.stored_value(value, ty)?),
            (None, Some(initializer)) => Some(self.written_initializer(ty, initializer, span)?),
            (None, None)
                if ty.is_reference()
                    || (ty.qualifiers.is_const && ty.scalar().is_some() && !written.specifiers.constant) =>
            {
                return Err(problems::needs_initializer(span, name));
            }
            (None, None) => self.default_initialize(ty, span)?,
        };
        let ty = match (ty.kind, &value) {
            (Kind::Array(_, None), Some(value)) => value.ty.with_qualifiers(ty.qualifiers),
            _ => ty,
        };
        self.complete(ty, span)?;
        self.check_concrete(ty, span)?;
        Ok((ty, value))
    }

    /// `given` stands in for the written initialiser, as in a range `for`.
    pub(super) fn declare_local(
        &mut self,
        written: &'a syntax::Variable,
        given: Option<Expr>,
        out: &mut Vec<Statement>,
    ) -> Result<LocalId> {
        let (name, span) = (written.path.name(), written.path.span);
        if !self.is_on_device() && self.run_time_extent(&written.ty)?.is_some() {
            return self.declare_sized_at_run_time(written, out);
        }
        let (ty, given) = self.variable_type(written, given)?;
        let local = self.new_local(name, ty, span);
        self.bind_new(name, Entity::Local(local), span)?;
        let (ty, value) = self.variable_value(written, ty, given)?;
        let align = self.variable_align(written, ty)?;
        self.locals[local.0].is_dependent = self.is_dependent(&written.ty);
        let constant = self.constant_of(ty, value.as_ref(), written.specifiers.is_constexpr)?;
        let initializer = value
            .as_ref()
            .filter(|_| written.specifiers.is_constexpr && constant.is_none())
            .cloned()
            .map(Rc::new);
        self.locals[local.0] =
            Local { declared: ty, stored: ty.stored(), align, constant, initializer, ..self.locals[local.0] };
        let value =
            constant.map(|bits| Expr::value(ExprKind::Constant(bits), ty.unqualified(), span)).or(value);
        self.start_local(local, value, out)?;
        Ok(local)
    }

    /// Declares a local, and arranges its end and that of any temporary it keeps alive.
    pub(super) fn start_local(
        &mut self,
        local: LocalId,
        mut value: Option<Expr>,
        out: &mut Vec<Statement>,
    ) -> Result<()> {
        let Local { declared, stored, span, .. } = self.locals[local.0];
        self.locals[local.0].is_initialized = value.is_some();
        let extended =
            value.as_mut().map(|value| self.extend_temporaries(declared, value)).unwrap_or_default();
        out.push(Statement::Declare(local, value));
        out.extend(extended.into_iter().filter_map(|temporary| temporary.cleanup).map(Statement::Defer));
        out.extend(self.destroy(Expr::lvalue(ExprKind::Local(local), stored, span))?.map(Statement::Defer));
        Ok(())
    }
}
