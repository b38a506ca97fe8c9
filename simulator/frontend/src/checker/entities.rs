//! What the checker knows of each scope, class, function, variable and template.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use warpsim_lexer::{Diagnostic, Span};

use warpsim_ir::Space;

use super::Extended;
use super::definition_point::{Addition, Point};
use crate::intern::Name;
use crate::symbol::Symbol;
use crate::syntax::{self, Access};
use crate::tree::{Body, Expr, FunctionId, GlobalId};
pub use crate::tree::{Callable, Entity, OverloadSet, ScopeId, TemplateId};
use crate::types::{ClassId, Qualifiers, Signature, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Namespace(Name),
    Class(ClassId),
    Template,
    Block,
}

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub names: FxHashMap<Name, Entity>,
    /// Classes and enums, which a function or variable of the same name may hide.
    pub tags: FxHashMap<Name, Type>,
    pub imports: Vec<ScopeId>,
    /// For the scope of a template's definition: the last point that it sees.
    pub defined_at: Option<Point>,
    /// For a namespace: when each thing was added, if that was after one of the reader's templates.
    pub additions: FxHashMap<Addition, Point>,
    /// For the outermost block of a function: that function.
    pub function: Option<FunctionId>,
}

impl Scope {
    pub fn new(kind: ScopeKind, parent: Option<ScopeId>) -> Self {
        Self {
            kind,
            parent,
            names: FxHashMap::default(),
            tags: FxHashMap::default(),
            imports: Vec::new(),
            defined_at: None,
            additions: FxHashMap::default(),
            function: None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Completion {
    Declared,
    Open,
    Complete,
}

/// The members that the compiler writes when a class does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Special {
    DefaultConstructor,
    CopyConstructor,
    MoveConstructor,
    CopyAssignment,
    MoveAssignment,
    Destructor,
}

#[derive(Clone, Copy, Default)]
pub struct SpecialFacts {
    pub is_deleted: bool,
    pub is_trivial: bool,
    pub is_private: bool,
}

/// Which operations need code, beyond doing nothing or copying bytes.
#[derive(Clone, Copy, Default)]
pub struct NonTrivial {
    pub construct: bool,
    pub copy: bool,
    pub assign: bool,
    pub destroy: bool,
}

/// The template that a class, function or variable is an instance of.
#[derive(Clone)]
pub struct Origin {
    pub template: TemplateId,
    pub arguments: Vec<Entity>,
}

pub struct Enumeration {
    pub name: Name,
    /// Holds the enumerators.
    pub scope: ScopeId,
}

pub struct Class<'a> {
    pub name: Name,
    pub span: Span,
    pub scope: ScopeId,
    pub origin: Option<Origin>,
    /// The definition of a class inside a class template, which waits until it is needed.
    pub waiting: Option<&'a syntax::Class>,
    /// How many of its template's outside definitions have been applied to it.
    pub definitions_applied: usize,
    /// Tells it from other classes that the same source declares in the same scope.
    pub ordinal: u32,
    pub symbol: Cell<Option<Symbol>>,
    pub completion: Completion,
    /// Why its definition stopped, if it needs something unsupported.
    pub failure: Option<Box<Diagnostic>>,
    pub is_union: bool,
    pub is_closure: bool,
    /// A lambda written in host code without `__device__`.
    pub is_host_closure: bool,
    /// A lambda with `[=]` or `[&]`, which is no function pointer even if it captures nothing.
    pub has_default_capture: bool,
    /// The packs that a closure captures, with a field of the same name for each element.
    pub captured_packs: Vec<Name>,
    /// What initialises those fields of a closure that never change, by their offsets.
    pub fixed_captures: Vec<(u64, Expr)>,
    /// What `decltype` gives for each of a closure's captures.
    pub captured_types: Vec<Type>,
    /// The largest alignment that its members get unasked, if it is packed.
    pub packing: Option<u64>,
    pub is_final: bool,
    pub friends: Vec<Name>,
    pub has_own_constructor: bool,
    pub bases: Vec<Base>,
    pub fields: Vec<Field<'a>>,
    /// The members that are private or protected.
    pub restricted: FxHashMap<Member, Access>,
    /// The access of the members that are being declared.
    pub current_access: Access,
    pub constructors: Vec<Callable>,
    pub conversions: Vec<Callable>,
    pub destructor: Option<FunctionId>,
    pub virtuals: Vec<FunctionId>,
    pub non_trivial: NonTrivial,
    /// Indexed by [`Special`].
    pub special_facts: [SpecialFacts; 6],
    pub size: u64,
    /// Without the padding at its end.
    pub data_size: u64,
    pub align: u64,
    pub is_empty: bool,
    /// Plain data in the sense of C++03. A derived class leaves the padding at its end alone.
    pub is_plain: bool,
    /// A derived class keeps members in that padding, so an assignment must not write to it.
    pub padding_is_reused: bool,
    /// The empty classes near its start. Two of one type may not share an address.
    pub empty_parts: Vec<EmptyPart>,
}

impl Class<'_> {
    pub fn field_access(&self, field: &Field) -> Access {
        self.restricted.get(&Member::Name(field.name)).copied().unwrap_or(Access::Public)
    }

    pub fn hides(&self, name: Name) -> bool {
        self.restricted.contains_key(&Member::Name(name))
    }
}

#[derive(Clone, Copy)]
pub struct Base {
    pub class: ClassId,
    pub offset: u64,
    pub access: Access,
    /// It varies with a template's arguments, so unqualified names are not looked up in it.
    pub is_dependent: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct EmptyPart {
    pub class: ClassId,
    pub offset: u64,
}

/// What has an access of its own: each overload of a function, and every other name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Member {
    Name(Name),
    Function(Callable),
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// Empty for a base, a nameless struct or union, and padding bits.
    pub name: Name,
    pub ty: Type,
    pub offset: u64,
    /// A bit-field's shift and width within the unit at `offset`.
    pub bits: Option<(u32, u32)>,
    /// What `alignas` asks for.
    pub align: u64,
    /// What a `typedef` gives it, in place of its type's alignment.
    pub alias_align: Option<u64>,
    pub syntax: Option<&'a syntax::Variable>,
}

impl Field<'_> {
    pub fn plain(name: Name, ty: Type, offset: u64) -> Self {
        Self { name, ty, offset, bits: None, align: 1, alias_align: None, syntax: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Execution {
    Host,
    Device,
    Both,
    Kernel,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Missing,
    Written(&'a syntax::Function),
    Implicit(Special),
    /// A constructor taken from a base by `using`.
    Inherited(FunctionId),
    /// Calls this virtual function, on behalf of a pointer to it.
    Dispatch(FunctionId),
    Deleted,
    Pure,
}

#[derive(Clone)]
pub enum Progress {
    Waiting,
    Checking,
    Failed(Box<Diagnostic>),
    Done(Rc<Body>),
}

#[derive(Clone)]
pub struct Function<'a> {
    pub name: Name,
    pub span: Span,
    pub signature: &'static Signature,
    /// Absent for a member that the compiler declares.
    pub written_signature: Option<&'a syntax::Signature>,
    /// The `auto` return type, until the body has settled it.
    pub undeduced: Option<&'a syntax::Type>,
    pub class: Option<ClassId>,
    /// The qualifiers of `*this`, if it has one.
    pub this: Option<Qualifiers>,
    pub object: syntax::ObjectKind,
    pub execution: Execution,
    pub specifiers: syntax::Specifiers,
    /// The declaration that has a kernel's `__launch_bounds__` and the like, and the scope to read them in.
    pub launch_attributes: Option<(&'a syntax::Specifiers, ScopeId)>,
    pub defaults: Vec<Option<(&'a syntax::Expr, ScopeId)>>,
    pub virtual_slot: Option<usize>,
    pub origin: Option<Origin>,
    /// Where the names in its definition are looked up.
    pub scope: ScopeId,
    pub source: Source<'a>,
    pub progress: Progress,
    pub first_use: Option<Span>,
    pub has_late_error: bool,
}

/// When a variable is initialised before `main`: in the order of the definitions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct InitOrder(pub usize);

impl InitOrder {
    pub const FIRST: Self = Self(0);
}

pub struct Global<'a> {
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    pub space: Space,
    pub align: u64,
    pub class: Option<ClassId>,
    /// The scope that it belongs to.
    pub scope: ScopeId,
    pub origin: Option<Origin>,
    /// Tells it from other variables that the same source declares in the same function.
    pub ordinal: u32,
    pub declared_static: bool,
    pub declared_extern: bool,
    pub declared_inline: bool,
    pub is_constexpr: bool,
    /// The function that declares it `static` or `__shared__`.
    pub owner: Option<FunctionId>,
    pub is_defined: bool,
    pub init_order: InitOrder,
    /// A function's `static`, initialised when control first reaches it.
    pub is_guarded: bool,
    /// A definition that nothing has needed yet.
    pub unchecked: Option<(&'a syntax::Variable, ScopeId)>,
    pub initializer: Option<Rc<Expr>>,
    /// The temporaries that its initialiser keeps alive.
    pub temporaries: Vec<Extended>,
    pub constant: Option<u64>,
}

pub struct Local {
    /// Empty for a temporary.
    pub name: Name,
    pub span: Span,
    pub declared: Type,
    /// A pointer, for a reference or a class passed by value.
    pub stored: Type,
    pub owner: Option<FunctionId>,
    pub align: u64,
    pub constant: Option<u64>,
    /// Its declaration runs code, which no `goto` may skip.
    pub is_initialized: bool,
    pub is_restrict: bool,
    pub is_grid_constant: bool,
    /// Its type may vary with a template's arguments.
    pub is_dependent: bool,
    /// A temporary that a global keeps alive.
    pub kept_by: Option<GlobalId>,
    /// Kept for a `constexpr` class or array, which constant expressions may read.
    pub initializer: Option<Rc<Expr>>,
}

#[derive(Clone, Copy)]
pub enum Pattern<'a> {
    Class(&'a syntax::Class),
    Function(&'a syntax::Function),
    Alias(&'a syntax::Type),
    Variable(&'a syntax::Variable),
}

/// One `template <...>` declaration.
#[derive(Clone, Copy)]
pub struct Form<'a> {
    pub parameters: &'a [syntax::TemplateParameter],
    pub pattern: Pattern<'a>,
    pub scope: ScopeId,
}

/// A declaration that applies to the instances whose arguments match a pattern.
#[derive(Clone, Copy)]
pub struct Matching<'a, T> {
    pub parameters: &'a [syntax::TemplateParameter],
    /// The `<T *>` of `struct Box<T *>`, or the `<T>` of `Box<T>::open`.
    pub arguments: &'a [syntax::TemplateArgument],
    pub scope: ScopeId,
    pub declaration: T,
}

pub struct Template<'a> {
    pub name: Name,
    pub form: Form<'a>,
    /// Its first declaration, which holds the defaults.
    pub first: Form<'a>,
    pub class: Option<ClassId>,
    /// For a constructor taken from a base by `using`: the base's template.
    pub inherited: Option<TemplateId>,
    pub specializations: Vec<Matching<'a, Pattern<'a>>>,
    /// Members defined outside the class: `template <class T> void Box<T>::open() {}`.
    pub definitions: Vec<Matching<'a, &'a syntax::Declaration>>,
    pub instances: FxHashMap<Vec<Entity>, Entity>,
}
