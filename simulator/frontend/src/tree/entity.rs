//! What a name stands for. An expression holds these until its overloads are resolved.

use super::{Expr, FunctionId, GlobalId, LocalId};
use crate::intern::Name;
use crate::types::{ClassId, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(pub usize);

impl ScopeId {
    pub const GLOBAL: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TemplateId(pub usize);

/// Also serves as a template argument.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    Type(Type),
    Namespace(ScopeId),
    /// Of a class, an alias or a variable.
    Template(TemplateId),
    Functions(Vec<Callable>),
    Global(GlobalId),
    Local(LocalId),
    Field(ClassId, usize),
    Constant(u64, Type),
    Pack(Vec<Entity>),
    /// An expression with a name: `this`, a capture or a structured binding.
    Place(usize),
    /// A parameter, as the rest of its signature sees it.
    Parameter(Type),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callable {
    Function(FunctionId),
    Template(TemplateId),
}

impl Callable {
    pub fn function(self) -> Option<FunctionId> {
        match self {
            Self::Function(function) => Some(function),
            Self::Template(_) => None,
        }
    }
}

/// A function's name, before its arguments pick an overload.
#[derive(Clone, Debug)]
pub struct OverloadSet {
    pub name: Name,
    pub callables: Vec<Callable>,
    pub explicit: Option<Vec<Entity>>,
    pub object: Option<Expr>,
    /// Written as `Base::f`, which turns off virtual dispatch.
    pub is_qualified: bool,
    /// The class before its `::`, which may have changed a function's access with `using`.
    pub named: Option<ClassId>,
    /// Written as `&Class::f`, which makes a member function a pointer to a member.
    pub is_address: bool,
}

impl OverloadSet {
    pub fn new(name: Name, callables: Vec<Callable>) -> Self {
        Self {
            name,
            callables,
            explicit: None,
            object: None,
            is_qualified: false,
            named: None,
            is_address: false,
        }
    }
}
