//! Expressions.

use warpsim_lexer::Span;

use super::{
    Block, Expansion, Function, Initializer, Parameter, Path, TemplateArgument, TemplateParameter,
    TypeOrValue, TypeRef,
};
use crate::intern::{self, Name};
use crate::types::Kind;

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

impl Expr {
    /// The name that this is, in any number of parentheses.
    pub fn as_path(&self) -> Option<&Path> {
        match &self.kind {
            ExprKind::Name(path) => Some(path),
            ExprKind::Parenthesized(inner) => inner.as_path(),
            _ => None,
        }
    }
}

/// Operators are held as they are spelt.
#[derive(Debug)]
pub enum ExprKind {
    Integer(u64, Kind),
    Float(f64, Kind),
    /// Without the final zero.
    String(Vec<u8>),
    Nullptr,
    This,
    Name(Path),
    Parenthesized(Box<Expr>),
    Prefix(Name, Box<Expr>),
    Postfix(Name, Box<Expr>),
    Binary(Name, Box<Expr>, Box<Expr>),
    Conditional(Box<[Expr; 3]>),
    Index(Box<Expr>, Box<Expr>),
    Member {
        object: Box<Expr>,
        arrow: bool,
        member: Path,
    },
    /// `object.*pointer` and `object->*pointer`.
    ThroughMember(Name, Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    Launch {
        kernel: Box<Expr>,
        configuration: Vec<Expr>,
        arguments: Vec<Expr>,
    },
    Cast(Cast, TypeRef, Box<Expr>),
    /// `T(a, b)`, `T{a, b}` and C's `(T){a, b}`.
    Construct(TypeRef, Box<Initializer>),
    Braces(Vec<Expr>),
    /// `.x = 1` inside braces.
    Designated(Name, Box<Expr>),
    SizeOf(Box<TypeOrValue>),
    AlignOf(Box<TypeOrValue>),
    TypeId(Box<TypeOrValue>),
    PackSize(Name),
    New(Box<New>),
    Delete {
        is_global: bool,
        array: bool,
        pointer: Box<Expr>,
    },
    Throw(Option<Box<Expr>>),
    Lambda(Box<Lambda>),
    Expansion(Box<Expr>, Expansion),
    Fold(Box<Fold>),
    /// GNU's `({ ...; value; })`.
    Statements(Block),
    BuiltIn(BuiltIn, Vec<TypeOrValue>),
    Trait(TypeTrait, Vec<TemplateArgument>),
    Noexcept(Box<Expr>),
    Requires(Vec<Parameter>, Vec<Requirement>),
}

#[derive(Debug)]
pub enum Requirement {
    /// A type or an expression that must be valid.
    Valid(TypeOrValue),
    /// A constraint that must hold.
    Holds(Expr),
}

/// A compiler built-in whose arguments may be types.
#[derive(Clone, Copy, Debug)]
pub enum BuiltIn {
    OffsetOf,
    BitCast,
    VaStart,
    VaArg,
    IsDevice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeTrait {
    Same,
    Class,
    Enum,
    Union,
    BaseOf,
    Convertible,
    Constructible,
    NothrowConstructible,
    TriviallyConstructible,
    Assignable,
    NothrowAssignable,
    TriviallyAssignable,
    TriviallyCopyable,
    TriviallyDestructible,
    Trivial,
    Empty,
    Polymorphic,
    Abstract,
    Final,
    Aggregate,
    StandardLayout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cast {
    CStyle,
    Static,
    Dynamic,
    Reinterpret,
    Const,
}

#[derive(Debug)]
pub struct New {
    /// `::new`, which passes over a class's own operator.
    pub is_global: bool,
    pub placement: Vec<Expr>,
    pub ty: TypeRef,
    pub count: Option<Expr>,
    pub initializer: Option<Initializer>,
}

/// `(first op ... op second)`, where either side may be missing.
#[derive(Debug)]
pub struct Fold {
    pub operator: Name,
    pub first: Option<(Expr, Expansion)>,
    pub second: Option<(Expr, Expansion)>,
}

/// Starts a name that a lambda mentions after a `::`.
pub const QUALIFIED: Name = "::";
/// Starts a name whose address a lambda takes.
pub const ADDRESS: Name = "&";

pub fn address_name(name: Name) -> Name {
    intern::name(&[ADDRESS, name].concat())
}

#[derive(Debug)]
pub struct Lambda {
    pub default: Option<CaptureMode>,
    pub captures: Vec<Capture>,
    /// The names in the body that it does not declare itself, and `this`, in order: what a default capture may need.
    pub mentioned: Vec<Name>,
    /// Whether the body has a pack expansion.
    pub expands: bool,
    /// Those written, then one for each `auto` parameter.
    pub template: Vec<TemplateParameter>,
    pub call: Function,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptureMode {
    Copy,
    Reference,
}

#[derive(Debug)]
pub struct Capture {
    /// `this` is captured by reference, and `*this` by copy.
    pub name: Name,
    pub mode: CaptureMode,
    pub value: Option<Expr>,
    pub span: Span,
}
