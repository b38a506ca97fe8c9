//! The constructors, assignments and destructors that the compiler writes, and the parts of
//! hand-written ones that it fills in.

use warpsim_lexer::Span;

use super::initialization::destination;
use super::{
    Callable, Checker, Entity, Execution, Field, Function, NonTrivial, Progress, ScopeId, ScopeKind, Source,
    Special,
};

use crate::syntax::{self, CONSTRUCTOR, DESTRUCTOR, MemberInitializer, ObjectKind, Specifiers};
use crate::tree::{Expr, ExprKind, FunctionId, Statement};
use crate::types::{ClassId, Kind, Qualifiers, Signature, Type};
use crate::{Result, problems};

const COPIES: [Special; 2] = [Special::CopyConstructor, Special::CopyAssignment];
const MOVES: [Special; 2] = [Special::MoveConstructor, Special::MoveAssignment];

/// What a class's constructors, or its assignments, accept of that class.
#[derive(Clone, Copy, Default)]
struct Copying {
    /// False where the only copy is such as `Owner(Owner &)`.
    takes_const: bool,
    /// False if the move is deleted, and absent if there is none.
    moves: Option<bool>,
}

impl Copying {
    fn refuses_rvalue(self) -> bool {
        !self.moves.unwrap_or(self.takes_const)
    }
}

/// The field or base that a member initialiser names.
struct Target<'a> {
    entity: Entity,
    path: &'a syntax::Path,
    initializer: &'a syntax::Initializer,
    /// Binds one element of each pack.
    scope: ScopeId,
}

impl<'a> Checker<'a> {
    pub(super) fn special_kind(&self, function: FunctionId) -> Option<Special> {
        let function = &self.functions[function.0];
        let source = function.signature.parameters.first();
        let is_single = function.defaults.iter().skip(1).all(Option::is_some);
        let copies = source.is_some_and(|source| {
            is_single && function.class.is_some() && source.referred().class() == function.class
        });
        let moves = source.is_some_and(|source| matches!(source.kind, Kind::RvalueReference(_)));
        Some(match (function.name, copies, moves) {
            (DESTRUCTOR, ..) => Special::Destructor,
            (CONSTRUCTOR, true, true) => Special::MoveConstructor,
            (CONSTRUCTOR, true, false) => Special::CopyConstructor,
            (CONSTRUCTOR, ..) if function.defaults.iter().all(Option::is_some) => Special::DefaultConstructor,
            ("operator=", true, true) => Special::MoveAssignment,
            ("operator=", true, false) => Special::CopyAssignment,
            _ => return None,
        })
    }

    pub(super) fn declare_implicit_members(&mut self, id: ClassId) {
        let class = &self.classes[id.0];
        let callables = class.constructors.iter().copied().chain(self.overloads_in(class.scope, "operator="));
        let functions = callables.filter_map(Callable::function).chain(class.destructor);
        let declared: Vec<_> = functions
            .filter_map(|function| Some((self.special_kind(function)?, self.functions[function.0].source)))
            .collect();
        let has = |kind| declared.iter().any(|&(declared, _)| declared == kind);
        let inherited = |callable: &Callable| match *callable {
            Callable::Function(function) => matches!(self.functions[function.0].source, Source::Inherited(_)),
            Callable::Template(template) => self.templates[template.0].inherited.is_some(),
        };
        let has_constructor = !class.constructors.iter().all(inherited);
        let has_move = MOVES.into_iter().any(has);

        let lacks_default = has_constructor && !has(Special::DefaultConstructor);
        self.classes[id.0].non_trivial = self.find_non_trivial(id, &declared, lacks_default);

        for kind in Special::ALL.into_iter().filter(|&kind| !has(kind)) {
            let source = match kind {
                Special::DefaultConstructor if has_constructor => continue,
                _ if MOVES.contains(&kind)
                    && (has_move || COPIES.into_iter().any(has) || has(Special::Destructor)) =>
                {
                    continue;
                }
                Special::MoveConstructor | Special::MoveAssignment
                    if self.has_part(id, kind, Copying::refuses_rvalue) =>
                {
                    continue;
                }
                _ if COPIES.contains(&kind) && has_move => Source::Deleted,
                _ => Source::Implicit(kind),
            };
            self.declare_implicit(id, kind, source);
        }
    }

    /// Whether some base or field passes `test`, by its constructors or its assignments as `kind` says.
    fn has_part(&self, id: ClassId, kind: Special, test: fn(Copying) -> bool) -> bool {
        let name = if matches!(kind, Special::CopyConstructor | Special::MoveConstructor) {
            CONSTRUCTOR
        } else {
            "operator="
        };
        let copying = |class: ClassId| {
            let mut copying = Copying::default();
            for function in self
                .overloads_in(self.classes[class.0].scope, name)
                .into_iter()
                .filter_map(Callable::function)
            {
                let Function { signature, source, .. } = self.functions[function.0];
                match (self.special_kind(function), signature.parameters.first()) {
                    (Some(Special::CopyConstructor | Special::CopyAssignment), Some(other)) => {
                        copying.takes_const |= !other.is_reference() || other.referred().qualifiers.is_const
                    }
                    (Some(Special::MoveConstructor | Special::MoveAssignment), _) => {
                        copying.moves = Some(!matches!(source, Source::Deleted))
                    }
                    _ => {}
                }
            }
            copying
        };
        let needs = self.classes[id.0].non_trivial;
        (needs.copy || needs.assign)
            && self
                .subobjects(id)
                .iter()
                .filter_map(|part| part.ty.innermost().class())
                .map(copying)
                .any(test)
    }

    fn find_non_trivial(
        &self,
        id: ClassId,
        declared: &[(Special, Source)],
        lacks_default: bool,
    ) -> NonTrivial {
        let class = &self.classes[id.0];
        let custom = |wanted| {
            declared.iter().any(|&(kind, source)| kind == wanted && !matches!(source, Source::Implicit(_)))
        };
        let is_polymorphic = !class.virtuals.is_empty();
        let mut needs = NonTrivial {
            construct: is_polymorphic || custom(Special::DefaultConstructor) || lacks_default,
            copy: is_polymorphic || custom(Special::CopyConstructor) || custom(Special::MoveConstructor),
            assign: is_polymorphic || custom(Special::CopyAssignment) || custom(Special::MoveAssignment),
            destroy: custom(Special::Destructor)
                || class
                    .destructor
                    .is_some_and(|destructor| self.functions[destructor.0].virtual_slot.is_some()),
        };
        for field in self.subobjects(id) {
            let part = if class.is_union { NonTrivial::default() } else { self.non_trivial(field.ty) };
            needs.construct |=
                part.construct || field.syntax.is_some_and(|field| field.initializer.is_some());
            needs.copy |= part.copy;
            needs.assign |= part.assign;
            needs.destroy |= part.destroy;
        }
        needs
    }

    fn declare_implicit(&mut self, class: ClassId, kind: Special, source: Source<'a>) {
        let ty: Type = Kind::Class(class).into();
        let changes = COPIES.contains(&kind) && self.has_part(class, kind, |copying| !copying.takes_const);
        let copied = ty.qualified(if changes { Qualifiers::NONE } else { Qualifiers::CONST }).reference();
        let moved = ty.rvalue_reference();
        let (name, returns, parameters) = match kind {
            Special::DefaultConstructor => (CONSTRUCTOR, Type::VOID, vec![]),
            Special::CopyConstructor => (CONSTRUCTOR, Type::VOID, vec![copied]),
            Special::MoveConstructor => (CONSTRUCTOR, Type::VOID, vec![moved]),
            Special::CopyAssignment => ("operator=", ty.reference(), vec![copied]),
            Special::MoveAssignment => ("operator=", ty.reference(), vec![moved]),
            Special::Destructor => (DESTRUCTOR, Type::VOID, vec![]),
        };
        let function = self.add_function(Function {
            name,
            span: self.classes[class.0].span,
            defaults: vec![None; parameters.len()],
            signature: Signature::new(returns, parameters, false).interned(),
            written_signature: None,
            undeduced: None,
            class: Some(class),
            this: Some(Qualifiers::NONE),
            object: ObjectKind::Any,
            execution: Execution::Both,
            specifiers: Specifiers { is_constexpr: true, ..Specifiers::default() },
            launch_attributes: None,
            virtual_slot: None,
            origin: None,
            scope: self.classes[class.0].scope,
            source,
            progress: Progress::Waiting,
            first_use: None,
            has_late_error: false,
        });
        self.register_member(class, function);
    }

    pub(super) fn inherit_constructors(&mut self, class: ClassId, base: ClassId) {
        for constructor in self.classes[base.0].constructors.clone() {
            let own = match constructor {
                Callable::Template(original) => {
                    let template =
                        self.add_template(CONSTRUCTOR, self.templates[original.0].first, Some(class));
                    self.templates[template.0].inherited = Some(original);
                    Callable::Template(template)
                }
                Callable::Function(original) => {
                    let has_defaults = self.functions[original.0].defaults.iter().any(Option::is_some);
                    if self.special_kind(original).is_some() && !has_defaults {
                        continue;
                    }
                    Callable::Function(self.add_function(self.inherited_constructor(class, original)))
                }
            };
            self.classes[class.0].constructors.push(own);
        }
        self.classes[class.0].has_own_constructor = true;
    }

    pub(super) fn inherited_constructor(&self, class: ClassId, original: FunctionId) -> Function<'a> {
        Function {
            class: Some(class),
            scope: self.classes[class.0].scope,
            source: Source::Inherited(original),
            progress: Progress::Waiting,
            ..self.functions[original.0].clone()
        }
    }

    /// Constructs each base and field of `*this`: as `value` says, or else by default.
    fn construct_parts(
        &mut self,
        object: &Expr,
        mut value: impl FnMut(&mut Self, Field<'a>) -> Result<Option<Expr>>,
    ) -> Result<Vec<Statement>> {
        let Some(class) = object.ty.class() else { return Ok(Vec::new()) };
        let is_union = self.classes[class.0].is_union;
        let mut parts = Vec::new();
        for field in self.subobjects(class) {
            let mut chosen = value(self, field)?;
            if chosen.is_none() {
                chosen = self.field_default(class, field)?;
            }
            if chosen.is_none() && !is_union {
                chosen = self.default_initialize(field.ty, object.span)?;
            }
            let storage = self.field_storage(object.clone(), field);
            let mut steps =
                Vec::from_iter(chosen.map(|value| Statement::Expression(storage.clone().initialize(value))));
            if self.program.catches && !is_union && !self.is_on_device() {
                steps.extend(self.destroy(storage)?.map(Statement::DeferForException));
            }
            parts.push(steps);
        }
        let table = self.install_table(object, class).map(Statement::Expression);
        parts.insert(self.classes[class.0].bases.len(), Vec::from_iter(table));
        Ok(parts.concat())
    }

    fn install_table(&mut self, object: &Expr, class: ClassId) -> Option<Expr> {
        for function in self.classes[class.0].virtuals.clone() {
            self.mark_used(function, object.span);
        }
        let table = Expr::value(ExprKind::VirtualTable(class), Type::VOID.pointer(), object.span);
        (!self.classes[class.0].virtuals.is_empty())
            .then(|| object.clone().part(0, table.ty, "").initialize(table))
    }

    /// The `= 0` beside a field's declaration, as a constructor sees it.
    fn field_default(&mut self, class: ClassId, field: Field<'a>) -> Result<Option<Expr>> {
        let this = self.find("this");
        self.field_default_for(class, field, |_| this)
    }

    /// The same, in an aggregate that is being built.
    pub(super) fn aggregate_default(
        &mut self,
        class: ClassId,
        field: Field<'a>,
        span: Span,
    ) -> Result<Option<Expr>> {
        let mut setup = Vec::new();
        let value = self.field_default_for(class, field, |checker| {
            let this = checker
                .keep_in_expression(destination(Kind::Class(class).into(), span).address(), &mut setup);
            Some(checker.new_place(this))
        })?;
        Ok(value.map(|value| if value.constant().is_some() { value } else { Expr::sequence(setup, value) }))
    }

    fn field_default_for(
        &mut self,
        class: ClassId,
        field: Field<'a>,
        this: impl FnOnce(&mut Self) -> Option<Entity>,
    ) -> Result<Option<Expr>> {
        let Some(written @ syntax::Variable { initializer: Some(initializer), .. }) = field.syntax else {
            return Ok(None);
        };
        let scope = self.new_scope(ScopeKind::Block, self.classes[class.0].scope);
        if let Some(this) = this(self) {
            self.bind(scope, "this", this);
        }
        self.within(scope, |checker| {
            checker.written_initializer(field.ty, initializer, written.path.span).map(Some)
        })
    }

    /// What runs before the body of a hand-written constructor.
    pub(super) fn member_initializers(
        &mut self,
        object: &Expr,
        written: &'a syntax::Function,
    ) -> Result<Vec<Statement>> {
        let mut targets = Vec::new();
        for MemberInitializer { path, initializer, expansion } in &written.member_initializers {
            let member = object
                .ty
                .class()
                .zip(path.as_plain())
                .and_then(|(class, name)| self.own(self.classes[class.0].scope, name));
            targets.extend(self.expand(expansion.as_ref(), path.span, |checker| {
                let entity = member.clone().map_or_else(|| checker.resolve_path(path), Ok)?;
                Ok(Target { entity, path, initializer, scope: checker.context.scope })
            })?);
        }
        if let [Target { entity: Entity::Type(ty), initializer, path, .. }] = targets[..]
            && ty.kind == object.ty.kind
        {
            let value = self.written_initializer(ty, initializer, path.span)?;
            return Ok(vec![Statement::Expression(object.clone().initialize(value))]);
        }
        let mut statements = self.construct_parts(object, |checker, field| {
            let found = targets.iter().position(|target| match target.entity {
                Entity::Type(ty) => field.name.is_empty() && ty.kind == field.ty.kind,
                Entity::Field(..) => target.path.name() == field.name,
                _ => false,
            });
            let Some(Target { path, initializer, scope, .. }) = found.map(|at| targets.remove(at)) else {
                return Ok(None);
            };
            checker
                .within(scope, |checker| checker.written_initializer(field.ty, initializer, path.span))
                .map(Some)
        })?;
        // What is left can only be the fields of nameless unions.
        for Target { entity: target, path, initializer, .. } in targets {
            if !matches!(target, Entity::Field(..)) {
                return Err(problems::no_member(path.span, self.show(object.ty), path.name()));
            }
            let place = self.member_entity(object.clone(), target, path.name(), path.span)?;
            let value = self.written_initializer(place.ty, initializer, path.span)?;
            statements.push(Statement::Expression(place.initialize(value)));
        }
        Ok(statements)
    }

    /// Destroys the fields and bases after a destructor's body, however it ends.
    pub(super) fn member_destructors(&mut self, object: &Expr) -> Result<Vec<Statement>> {
        let Some(class) = object.ty.class().filter(|class| !self.classes[class.0].is_union) else {
            return Ok(Vec::new());
        };
        let mut statements: Vec<_> =
            self.install_table(object, class).map(Statement::Expression).into_iter().collect();
        for field in self.subobjects(class) {
            statements.extend(self.destroy(self.field_storage(object.clone(), field))?.map(Statement::Defer));
        }
        Ok(statements)
    }

    pub(super) fn implicit_body(
        &mut self,
        kind: Special,
        object: &Expr,
        other: Option<Expr>,
    ) -> Result<Vec<Statement>> {
        let (Some(other), Some(class)) = (other, object.ty.class()) else {
            return if kind == Special::Destructor {
                self.member_destructors(object)
            } else {
                self.construct_parts(object, |_, _| Ok(None))
            };
        };
        let needs = self.non_trivial(object.ty);
        if matches!(kind, Special::CopyConstructor | Special::MoveConstructor) {
            if !needs.copy {
                return Ok(vec![Statement::Expression(object.clone().initialize(other.load()))]);
            }
            return self.construct_parts(object, |checker, field| {
                checker.copy_of(checker.field_storage(other.clone(), field)).map(Some)
            });
        }
        let mut steps = Vec::new();
        if needs.assign {
            for field in self.subobjects(class) {
                steps.push(self.assign_elements(
                    self.field_storage(object.clone(), field),
                    self.field_storage(other.clone(), field),
                )?);
            }
        } else {
            steps.push(object.clone().assign(other.load()));
        }
        Ok(steps
            .into_iter()
            .map(Statement::Expression)
            .chain([Statement::Return(Some(object.clone().address()), object.span)])
            .collect())
    }

    pub(super) fn inherited_body(
        &mut self,
        constructor: FunctionId,
        object: &Expr,
        arguments: &[Expr],
    ) -> Result<Vec<Statement>> {
        let base = self.functions[constructor.0].class;
        self.construct_parts(object, |checker, field| {
            let is_base = field.name.is_empty() && field.ty.class() == base;
            is_base
                .then(|| checker.call_constructor(constructor, field.ty, arguments.to_vec(), object.span))
                .transpose()
        })
    }
}
