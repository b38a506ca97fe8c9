//! Calls: finding the function, checking its execution space, and passing its arguments.

use warpsim_lexer::{Diagnostic, Span};

use super::initialization::destination;
use super::overloads::Call;
use super::{Callable, Checker, Entity, Execution, OverloadSet, ScopeId, Source, Special, tolerate};
use crate::intern::Name;
use crate::syntax;
use crate::tree::{self, Callee, Category, Expr, ExprKind, FunctionId};
use crate::types::{ClassId, Kind, Signature, Type};
use crate::{Result, problems};

/// The calls that CUDA also offers to kernels, and warpsim does not.
const DEVICE_RUNTIME: [&str; 12] = [
    "cudaMemcpyAsync",
    "cudaMemcpy2DAsync",
    "cudaMemcpy3DAsync",
    "cudaMemsetAsync",
    "cudaMemset2DAsync",
    "cudaMemset3DAsync",
    "cudaDeviceGetLimit",
    "cudaDeviceGetCacheConfig",
    "cudaFuncGetAttributes",
    "cudaRuntimeGetVersion",
    "cudaGraphLaunch",
    "cudaOccupancyMaxActiveBlocksPerMultiprocessor",
];

impl<'a> Checker<'a> {
    pub(super) fn call_expression(
        &mut self,
        callee: &'a syntax::Expr,
        written: &'a [syntax::Expr],
        span: Span,
    ) -> Result<Expr> {
        if let Some(call) = self.destructor_call(callee)? {
            return Ok(call);
        }
        if let syntax::ExprKind::Parenthesized(inner) = &callee.kind
            && let syntax::ExprKind::ThroughMember(operator, object, pointer) = &inner.kind
        {
            return self.through_member_pointer(operator, [object, pointer], Some(written), span);
        }
        // The parser takes `(Traits<T>::type)(x)` for a call where it does not know the member.
        if let (syntax::ExprKind::Parenthesized(_), Some(path), [operand]) =
            (&callee.kind, callee.as_path(), written)
            && let Some(Entity::Type(ty)) = tolerate(self.resolve_path(path))?
        {
            return self
                .expression(operand)
                .and_then(|value| self.cast(syntax::Cast::CStyle, value, ty, span));
        }
        let syntax::ExprKind::Name(path) = &callee.kind else {
            let (callee, arguments) = (self.expression(callee)?, self.expressions(written)?);
            return self.call_value(callee, arguments, span);
        };
        // An unqualified function may be visible only through its arguments.
        let is_hidden = !path.is_qualified() && self.find(path.name()).is_none();
        let entity = if is_hidden { Entity::Functions(Vec::new()) } else { self.resolve_path(path)? };
        let arguments = self.expressions(written)?;
        match entity {
            Entity::Type(ty) => self.functional_cast(ty, arguments, span),
            Entity::Template(template) => {
                let ty = self.deduce_class(template, &arguments, false, path.span)?;
                self.functional_cast(ty, arguments, span)
            }
            Entity::Functions(mut callables) => {
                if !path.is_qualified()
                    && callables.first().is_none_or(|&first| self.class_of(first).is_none())
                {
                    let point = self.point_for_arguments(written);
                    self.find_by_arguments_at(path.name(), &arguments, point, &mut callables);
                }
                // These Bessel functions have the names of everyday variables, so only a call is taken to mean them.
                if callables.is_empty() && matches!(path.name(), "y0" | "y1") {
                    return Err(problems::missing_library_name(path.span, path.name()));
                }
                if callables.is_empty() {
                    return Err(self.undeclared(None, path.name(), path.span));
                }
                self.named_value(Entity::Functions(callables), path)
                    .and_then(|callee| self.call_value(callee, arguments, span))
            }
            other => {
                self.named_value(other, path).and_then(|callee| self.call_value(callee, arguments, span))
            }
        }
    }

    fn class_of(&self, callable: Callable) -> Option<ClassId> {
        match callable {
            Callable::Function(function) => self.functions[function.0].class,
            Callable::Template(template) => self.templates[template.0].class,
        }
    }

    pub(super) fn call_value(&mut self, callee: Expr, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        if let ExprKind::Overloads(set) = callee.kind {
            return self.call_overloads(*set, arguments, span);
        }
        if callee.ty.class().is_some() {
            self.complete(callee.ty, span)?;
        }
        if let Some(operators) = self.methods(&callee, "operator()") {
            return self.call_overloads(operators, arguments, span);
        }
        let pointer = self.scalar_value(callee)?;
        let Some(Kind::Function(signature)) = pointer.ty.pointee().map(|function| function.kind) else {
            return Err(problems::not_callable(pointer.span, self.show(pointer.ty)));
        };
        self.check_count(signature, &pointer, &arguments, span)?;
        let arguments = self.pass_all(signature, arguments)?;
        self.finish_call(
            tree::Call { callee: Callee::Pointer(Box::new(pointer)), arguments, ordered: 0 },
            signature.returns,
            span,
        )
    }

    pub(super) fn check_count(
        &self,
        signature: &Signature,
        pointer: &Expr,
        arguments: &[Expr],
        span: Span,
    ) -> Result<()> {
        let (wanted, given) = (signature.parameters.len(), arguments.len());
        if given == wanted || (given > wanted && signature.variadic) {
            return Ok(());
        }
        Err(problems::argument_count(
            self.miscounted(arguments, wanted, span),
            self.sources.snippet(pointer.span),
            wanted,
            given,
            self.show(pointer.ty),
        ))
    }

    pub(super) fn call_overloads(
        &mut self,
        set: OverloadSet,
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let explicit = set.explicit.as_deref();
        let Some(class) = set.callables.first().and_then(|&first| self.class_of(first)) else {
            let chosen =
                self.choose(set.name, &Call { explicit, ..Call::free(&set.callables, &arguments, span) })?;
            return self.call_function(chosen.function, None, arguments, false, span);
        };
        let object = match set.object {
            Some(object) => Some(object),
            None => tolerate(self.this(span))?
                .flatten()
                .map(Expr::pointed_at)
                .filter(|this| this.ty.class().is_some_and(|own| self.base_offset(own, class).is_some())),
        };
        let has_object = object.is_some() || self.context.unevaluated;
        let object = object.map(|object| self.through_named(object, set.named, class));
        let class = set.named.unwrap_or(class);
        arguments.insert(
            0,
            object.unwrap_or_else(|| Expr::placeholder(Type::from(Kind::Class(class)).reference(), span)),
        );
        let chosen = self.choose(
            set.name,
            &Call { members: &set.callables, explicit, ..Call::free(&[], &arguments, span) },
        )?;
        let object = match (arguments.remove(0), self.functions[chosen.function.0].this) {
            (object, _) if has_object => Some(object),
            // A static member's object is never evaluated, and only says which class it was named through.
            (object, None) => Some(destination(object.ty, span)),
            _ => None,
        };

        self.call_function(chosen.function, object, arguments, !set.is_qualified, span)
    }

    /// Calls a function that the prelude declares for the compiler's own use.
    pub(super) fn call_support(&mut self, name: Name, arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        let callee =
            self.find_support(name, span).and_then(|entity| self.entity_value(entity, name, span))?;
        self.call_value(callee, arguments, span)
    }

    /// `dispatch` lets a virtual function be overridden.
    pub(super) fn call_function(
        &mut self,
        id: FunctionId,
        object: Option<Expr>,
        mut arguments: Vec<Expr>,
        dispatch: bool,
        span: Span,
    ) -> Result<Expr> {
        self.check_callable(id, span)?;
        // The compiler's own calls to destructors come from wherever an object ends.
        if self.functions[id.0].name != syntax::DESTRUCTOR || self.context.unevaluated {
            self.check_function_access(object.as_ref().and_then(|object| object.ty.class()), id, span)?;
        }
        let function = &self.functions[id.0];
        let class = function.class.filter(|_| function.this.is_some());
        let slot = function.virtual_slot.filter(|_| dispatch);
        let is_assignment =
            matches!(function.source, Source::Implicit(Special::CopyAssignment | Special::MoveAssignment));
        let signature = self.signature(id, span)?;
        let (this, unused) = match (class, object) {
            (Some(class), Some(object)) => (
                Some(self.materialize(object).map(|object| self.to_base(object, Kind::Class(class).into()))?),
                None,
            ),
            (Some(_), None) => return Err(problems::member_needs_object(span, self.show_function(id))),
            (None, object) => (None, object.map(|object| self.discarded(object)).transpose()?),
        };
        if let Some(target) =
            this.as_ref().filter(|target| is_assignment && !self.non_trivial(target.ty).assign)
        {
            let source = self.convert(arguments.remove(0), signature.parameters[0])?;
            return Ok(target.clone().assign(source.load()).at(span));
        }
        self.mark_used(id, span);
        self.add_defaults(id, &mut arguments, span)?;
        let arguments =
            this.map(Expr::address).into_iter().chain(self.pass_all(signature, arguments)?).collect();
        let callee = slot.map_or(Callee::Function(id), Callee::Virtual);
        let ordered = usize::from(class.is_some());
        let call = self.finish_call(tree::Call { callee, arguments, ordered }, signature.returns, span)?;
        self.check_constexpr_call(id, &call)?;
        Ok(match unused {
            Some(object) if !matches!(object.kind, ExprKind::Destination) => {
                Expr::sequence(vec![object], call)
            }
            _ => call,
        })
    }

    pub(super) fn check_callable(&mut self, id: FunctionId, span: Span) -> Result<()> {
        if let Some(replacement) = self.functions[id.0].specifiers.removed {
            self.warn_removed(self.functions[id.0].name, replacement, span);
        }
        let function = &self.functions[id.0];
        match function.execution {
            _ if self.is_deleted(id) => Err(problems::deleted_function(span, self.show_signature(id))),
            _ if self.context.unevaluated => Ok(()),
            Execution::Kernel => Err(problems::kernel_not_launched(span, self.show_function(id))),
            // A `constexpr` function of either side may still give a constant; lowering checks the rest.
            _ if function.specifiers.is_constexpr => Ok(()),
            Execution::Host if self.is_on_device() => {
                self.report_late(*self.wrong_side(id, span));
                Ok(())
            }
            Execution::Device if self.execution() == Some(Execution::Host) => Err(self.wrong_side(id, span)),
            _ => Ok(()),
        }
    }

    /// Device code may use the reader's `constexpr` host function only for a constant.
    fn check_constexpr_call(&mut self, id: FunctionId, call: &Expr) -> Result<()> {
        let function = &self.functions[id.0];
        let is_host_only = function.specifiers.is_constexpr
            && function.execution == Execution::Host
            && !self.is_bundled(function.span);
        let is_run = self.is_on_device() && !self.context.unevaluated && !self.relaxes_constexpr();
        if is_host_only
            && is_run
            && call.ty.is_arithmetic()
            && !call.is_place()
            && self.optional_integer(call)?.is_none()
        {
            self.report_late(*self.wrong_side(id, call.span));
        }
        Ok(())
    }

    /// `--expt-relaxed-constexpr`, which PyTorch's header turns on as its build does.
    pub fn relaxes_constexpr(&self) -> bool {
        self.program.flags.relaxed_constexpr || self.own(ScopeId::GLOBAL, "__ws_relaxed_constexpr").is_some()
    }

    pub fn wrong_side(&self, id: FunctionId, span: Span) -> Box<Diagnostic> {
        let (function, name) = (&self.functions[id.0], self.show_function(id));
        let allocates =
            self.program.flags.relocatable_device_code && matches!(function.name, "cudaMalloc" | "cudaFree");
        match function.execution {
            Execution::Host
                if self.is_bundled(function.span)
                    && (allocates || DEVICE_RUNTIME.contains(&function.name)) =>
            {
                problems::device_runtime_call(span, name)
            }
            Execution::Host if self.is_bundled(function.span) => {
                problems::library_function_on_device(span, name)
            }
            Execution::Host => problems::host_function_on_device(span, name),
            _ => problems::device_function_on_host(span, name),
        }
    }

    pub(super) fn add_defaults(
        &mut self,
        id: FunctionId,
        arguments: &mut Vec<Expr>,
        span: Span,
    ) -> Result<()> {
        while let Some(&Some((written, scope))) = self.functions[id.0].defaults.get(arguments.len()) {
            arguments.push(self.within(scope, |checker| checker.expression(written))?.at(span));
        }
        Ok(())
    }

    pub(super) fn pass_all(&mut self, signature: &Signature, arguments: Vec<Expr>) -> Result<Vec<Expr>> {
        let mut passed = Vec::with_capacity(arguments.len());
        for (index, argument) in arguments.into_iter().enumerate() {
            let value = match signature.parameters.get(index) {
                Some(&ty) => self.stored_value(argument, ty)?,
                None => self.promote(argument)?,
            };
            passed.push(if value.ty.is_compound() { self.materialize(value)?.address() } else { value });
        }
        Ok(passed)
    }

    /// What `...` receives.
    fn promote(&mut self, argument: Expr) -> Result<Expr> {
        let value = self.decay(argument)?;
        let ty = match value.ty.kind {
            Kind::Float => Type::DOUBLE,
            // nvcc only warns. The callee gets an address, which no conversion of `printf` for a number takes.
            Kind::Class(_) if self.context.unevaluated || !self.non_trivial(value.ty).copy => {
                if !self.context.unevaluated {
                    self.report(*problems::struct_through_ellipsis(
                        self.blamed(value.span),
                        self.show(value.ty),
                    ));
                }
                return Ok(value);
            }
            Kind::Void | Kind::Class(_) => {
                return Err(problems::class_through_ellipsis(value.span, self.show(value.ty)));
            }
            _ => value.ty.promoted(),
        };
        Ok(value.cast(ty))
    }

    pub(super) fn finish_call(&mut self, call: tree::Call, returns: Type, span: Span) -> Result<Expr> {
        if returns.class().is_some() && !self.context.unevaluated {
            self.complete(returns, span)?;
        }
        // Only a class keeps its `const`, which then chooses among overloads.
        let ty = if returns.class().is_some() { returns } else { returns.stored().unqualified() };
        let call = Expr::value(ExprKind::Call(call), ty, span);
        Ok(if returns.is_reference() { call.pointed_at().with_category(Category::of(returns)) } else { call })
    }
}
