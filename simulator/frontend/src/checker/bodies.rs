//! Checks a function's body, once, when it is first needed.

use std::rc::Rc;

use warpsim_lexer::Span;

use super::statements::Flow;
use super::{Checker, Context, Entity, Execution, Progress, ScopeKind, Source};
use crate::intern::Name;
use crate::syntax::{self, CONSTRUCTOR, DESTRUCTOR};
use crate::tree::{Body, Category, Expr, ExprKind, FunctionId, LocalId, Statement};
use crate::types::{Kind, Signature, Type};
use crate::{Result, problems};

impl<'a> Checker<'a> {
    /// `None` when it has no definition, or while that is being checked.
    pub fn body(&mut self, id: FunctionId) -> Result<Option<Rc<Body>>> {
        match &self.functions[id.0].progress {
            Progress::Done(body) => return Ok(Some(body.clone())),
            Progress::Failed(error) => return Err(error.clone()),
            Progress::Checking => return Ok(None),
            Progress::Waiting => {}
        }
        if matches!(self.functions[id.0].source, Source::Missing) {
            self.find_later_definition(id)?;
        }
        let function = &mut self.functions[id.0];
        if matches!(function.source, Source::Missing | Source::Deleted | Source::Pure) {
            return Ok(None);
        }
        function.progress = Progress::Checking;
        let (scope, site) = (function.scope, function.first_use.unwrap_or(function.span));
        let scope = self.new_scope(ScopeKind::Block, scope);
        self.scopes[scope.0].function = Some(id);
        let open_classes = std::mem::take(&mut self.open_classes);
        let result = self.instantiating(scope, site, |checker| {
            checker.with_context(Context { function: Some(id), ..checker.context }, |checker| {
                checker.check_body(id)
            })
        });
        self.open_classes = open_classes;
        let result = result.map(Rc::new);
        self.functions[id.0].progress = result.clone().map_or_else(Progress::Failed, Progress::Done);
        result.map(Some)
    }

    fn check_body(&mut self, id: FunctionId) -> Result<Body> {
        let function = self.functions[id.0].clone();
        let (mut parameters, mut statements) = (Vec::new(), Vec::new());
        let (span, mut end, mut named_result) = (function.span, function.span, None);
        let object = self.declare_this(id, span, &mut parameters);
        match (function.source, &object) {
            (Source::Written(written @ syntax::Function { body: syntax::Body::Block(block), .. }), _) => {
                self.declare_parameters(written, function.execution, &mut parameters, &mut statements)?;
                match (function.name, &object) {
                    (CONSTRUCTOR, Some(object)) => {
                        statements.extend(self.member_initializers(object, written)?)
                    }
                    (DESTRUCTOR, Some(object)) => statements.extend(self.member_destructors(object)?),
                    _ => {}
                }
                let mut flow = Flow::default();
                self.statements(&block.statements, &mut flow, &mut statements)?;
                flow.check_labels()?;
                self.settle_return_type(id, Type::VOID);
                named_result = self.named_result(id, &flow, &mut statements);
                end = block.end;
            }
            (source, Some(object)) => {
                let mut arguments = self.forwarded_parameters(function.signature, span, &mut parameters)?;
                statements = match source {
                    Source::Implicit(kind) => self.implicit_body(kind, object, arguments.pop())?,
                    Source::Inherited(constructor) => self.inherited_body(constructor, object, &arguments)?,
                    Source::Dispatch(target) => self.dispatcher_body(target, object, arguments)?,
                    _ => Vec::new(),
                };
            }
            _ => {}
        }
        let returns = self.functions[id.0].signature.returns;
        if !returns.is_void() {
            self.complete(returns, span)?;
        }
        if function.name == "main" && Some(id) == self.global_function("main") {
            self.check_main(id, &parameters, &statements)?;
            statements.push(Statement::Return(Some(Expr::integer(0, returns, end)), end));
        }
        let statement = Statement::Block(statements, end);
        self.check_dynamic_shared(&statement);
        Ok(Body { parameters, statement, named_result, end })
    }

    /// Elides the copy in `return local;` where g++ does, since a program that logs its constructors
    /// shows the difference. The local's destructor passes to the caller.
    fn named_result(&self, id: FunctionId, flow: &Flow, statements: &mut [Statement]) -> Option<LocalId> {
        let local = (*flow.returned.first()?)
            .filter(|&first| flow.returned.iter().all(|&other| other == Some(first)))?;
        let ty = self.functions[id.0].signature.returns;
        let needs = self.non_trivial(ty);
        let declared = statements
            .iter()
            .position(|statement| matches!(statement, Statement::Declare(found, _) if *found == local))?;
        if self.locals[local.0].declared.kind != ty.kind || !(needs.copy || needs.destroy) {
            return None;
        }
        if let Some(statement) = statements.get_mut(declared + 1)
            && let Statement::Defer(destroy) = statement
        {
            *statement = Statement::DeferForException(destroy.clone());
        }
        Some(local)
    }

    /// Returns `*this`. In a lambda it stays nameless, and the captures get names instead.
    fn declare_this(&mut self, id: FunctionId, span: Span, parameters: &mut Vec<LocalId>) -> Option<Expr> {
        let (class, qualifiers) = self.functions[id.0].class.zip(self.functions[id.0].this)?;
        let this =
            self.new_local("this", Type::from(Kind::Class(class)).qualified(qualifiers).pointer(), span);
        parameters.push(this);
        let pointer = self.local_place(this, span).load();
        if self.classes[class.0].is_closure {
            self.bind_captures(class, &pointer.clone().pointed_at());
        } else {
            self.bind_place("this", pointer.clone());
        }
        Some(pointer.pointed_at())
    }

    fn declare_parameters(
        &mut self,
        written: &'a syntax::Function,
        execution: Execution,
        parameters: &mut Vec<LocalId>,
        prologue: &mut Vec<Statement>,
    ) -> Result<()> {
        for parameter in &written.signature.parameters {
            let (name, span) = (parameter.name, parameter.span);
            let mut entities = Vec::new();
            for ty in self.parameter_types(parameter)? {
                let mut local = self.new_parameter(name, ty, span)?;
                self.locals[local.0].is_restrict = parameter.is_restrict;
                self.locals[local.0].is_grid_constant = parameter.is_grid_constant;
                self.locals[local.0].is_dependent = self.is_dependent(&parameter.ty);
                parameters.push(local);
                // Every thread of a kernel is handed the same bytes, and may change its own copy.
                if execution == Execution::Kernel && ty.is_compound() && !ty.qualifiers.is_const {
                    let shared = self.local_place(local, span).load();
                    local = self.new_local(name, ty, span);
                    prologue.push(Statement::Declare(local, Some(shared)));
                }
                entities.push(Entity::Local(local));
            }
            if matches!(self.own(self.context.scope, name), Some(Entity::Local(_))) {
                return Err(problems::redefinition(span, name));
            }
            self.bind_parameter(parameter, entities);
        }
        Ok(())
    }

    /// The parameters of a function that the compiler writes, ready to be passed on.
    fn forwarded_parameters(
        &mut self,
        signature: &Signature,
        span: Span,
        parameters: &mut Vec<LocalId>,
    ) -> Result<Vec<Expr>> {
        let mut arguments = Vec::new();
        for &ty in &signature.parameters {
            let local = self.new_parameter("", ty, span)?;
            let category =
                if matches!(ty.kind, Kind::Reference(_)) { Category::Lvalue } else { Category::Expiring };
            parameters.push(local);
            arguments.push(self.local_place(local, span).with_category(category));
        }
        Ok(arguments)
    }

    fn new_parameter(&mut self, name: Name, ty: Type, span: Span) -> Result<LocalId> {
        self.complete(ty, span)?;
        let local = self.new_local(name, if ty.is_compound() { ty.reference() } else { ty }, span);
        self.locals[local.0].declared = ty;
        Ok(local)
    }

    pub(super) fn settle_return_type(&mut self, id: FunctionId, returns: Type) {
        let function = &mut self.functions[id.0];
        if function.undeduced.take().is_some() {
            function.signature = Signature { returns, ..function.signature.clone() }.interned();
        }
    }

    /// The signature, with an `auto` return type worked out.
    pub(super) fn signature(&mut self, id: FunctionId, span: Span) -> Result<&'static Signature> {
        if self.functions[id.0].undeduced.is_some() {
            let site = self.blamed(span);
            self.functions[id.0].first_use.get_or_insert(site);
            self.body(id)?;
        }
        match self.functions[id.0].undeduced {
            Some(_) => Err(problems::return_type_unknown(span, self.show_function(id))),
            None => Ok(self.functions[id.0].signature),
        }
    }

    /// The type of a function whose address is taken.
    pub(super) fn function_type(&mut self, id: FunctionId, span: Span) -> Result<Type> {
        let signature = self.signature(id, span)?.clone();
        let is_stated = self.functions[id.0]
            .written_signature
            .is_some_and(|written| !matches!(written.noexcept, syntax::Noexcept::Unstated));
        let is_noexcept = is_stated && self.is_noexcept(id)?;
        Ok(Type::function(&Signature { is_noexcept, object: self.functions[id.0].object, ..signature }))
    }

    pub(super) fn function_place(&mut self, id: FunctionId, span: Span) -> Result<Expr> {
        if self.functions[id.0].this.is_some() {
            return Err(problems::method_not_called(span, self.show_function(id)));
        }
        self.mark_used(id, span);
        Ok(Expr::lvalue(ExprKind::Function(id), self.function_type(id, span)?, span))
    }

    pub fn cluster_dims(&mut self, id: FunctionId) -> Result<Option<[u32; 3]>> {
        let x = self.launch_attribute(id, |written| written.cluster_dims.first())?;
        let y = self.launch_attribute(id, |written| written.cluster_dims.get(1))?;
        let z = self.launch_attribute(id, |written| written.cluster_dims.get(2))?;
        Ok(x.map(|x| [x, y.unwrap_or(1), z.unwrap_or(1)]))
    }

    /// The number that `pick` finds among a kernel's attributes. As for nvcc, zero means that there is none.
    pub fn launch_attribute(
        &mut self,
        id: FunctionId,
        pick: fn(&syntax::Specifiers) -> Option<&Rc<syntax::Expr>>,
    ) -> Result<Option<u32>> {
        let Some((specifiers, scope)) = self.functions[id.0].launch_attributes else { return Ok(None) };
        let Some(written) = pick(specifiers) else { return Ok(None) };
        let value = self.within(scope, |checker| checker.written_integer(written))?;
        Ok(u32::try_from(value).ok().filter(|&value| value > 0))
    }
}
