//! Declarations and statements.

use std::rc::Rc;

use warpsim_lexer::{Diagnostic, Span};

use super::{Expansion, Expr, Path, Signature, TemplateArgument, TypeOrValue, TypeRef};
use crate::intern::Name;

/// A class or enum defined inside another declaration comes just before it, as one of its own.
#[derive(Debug)]
pub enum Declaration {
    Variable(Variable),
    Bindings(Bindings),
    Function(Function),
    Class(Class),
    Enum(Enum),
    Alias {
        name: Name,
        ty: TypeRef,
        /// What an `aligned` attribute gives to the variables and fields that are declared with this name.
        align: Option<Rc<TemplateArgument>>,
    },
    Namespace {
        name: Name,
        inline: bool,
        body: Vec<Declaration>,
    },
    NamespaceAlias {
        name: Name,
        target: Path,
    },
    UsingNamespace(Path),
    Using(Path, Option<Expansion>),
    /// The nameless variable of `union { ... };` outside a class, whose fields are named directly.
    NamelessObject {
        variable: Variable,
        /// Written with `__shared__`, which nvcc ignores here.
        wants_shared: bool,
    },
    StaticAssert {
        condition: Expr,
        message: String,
    },
    Template {
        parameters: Vec<TemplateParameter>,
        declaration: Box<Declaration>,
    },
    /// `template void f<int>(int);`
    Instantiation(Box<Declaration>),
    Access(Access),
    FriendClass(TypeRef),
}

impl Declaration {
    /// What a function, variable or class, or a template of one, is called.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Function(Function { path, .. })
            | Self::Variable(Variable { path, .. })
            | Self::Class(Class { path, .. }) => Some(path),
            Self::Template { declaration, .. } => declaration.path(),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Specifiers {
    pub is_typedef: bool,
    pub is_static: bool,
    pub is_extern: bool,
    /// Declared `extern "C"`.
    pub has_c_linkage: bool,
    pub is_inline: bool,
    pub is_constexpr: bool,
    pub is_virtual: bool,
    pub is_override: bool,
    pub is_explicit: bool,
    pub is_friend: bool,
    pub is_mutable: bool,
    pub host: bool,
    pub device: bool,
    pub global: bool,
    pub shared: bool,
    pub constant: bool,
    pub managed: bool,
    pub packed: bool,
    pub no_unique_address: bool,
    /// The largest of these applies.
    pub align: Vec<Rc<TemplateArgument>>,
    /// The arguments of `__launch_bounds__`.
    pub launch_bounds: Vec<Rc<Expr>>,
    pub max_registers: Option<Rc<Expr>>,
    pub cluster_dims: Vec<Rc<Expr>>,
    /// What replaces this, which CUDA 13 removed.
    pub removed: Option<Name>,
}

impl Specifiers {
    pub fn has_launch_attributes(&self) -> bool {
        !self.launch_bounds.is_empty() || self.max_registers.is_some() || !self.cluster_dims.is_empty()
    }
}

#[derive(Debug)]
pub struct Variable {
    pub path: Path,
    pub ty: TypeRef,
    pub specifiers: Specifiers,
    pub initializer: Option<Initializer>,
    pub bits: Option<Expr>,
}

/// `auto [a, b] = ...`
#[derive(Debug)]
pub struct Bindings {
    pub names: Vec<Name>,
    /// The hidden variable that holds the whole.
    pub whole: Variable,
}

#[derive(Debug)]
pub enum Initializer {
    /// `= value`
    Copy(Expr),
    /// `(a, b)`
    Parentheses(Vec<Expr>),
    /// `{a, b}`
    Braces(Expr),
}

#[derive(Debug)]
pub struct Function {
    pub path: Path,
    pub signature: Rc<Signature>,
    pub specifiers: Specifiers,
    pub member_initializers: Vec<MemberInitializer>,
    pub body: Body,
}

#[derive(Debug)]
pub struct MemberInitializer {
    pub path: Path,
    pub initializer: Initializer,
    pub expansion: Option<Expansion>,
}

#[derive(Debug)]
pub enum Body {
    None,
    Block(Block),
    Default,
    Delete,
    Pure,
}

#[derive(Debug)]
pub struct Class {
    pub path: Path,
    pub is_union: bool,
    pub is_final: bool,
    pub default_access: Access,
    /// An unnamed class with no declarator, whose fields belong to what encloses it.
    pub is_transparent: bool,
    pub specifiers: Specifiers,
    /// The largest alignment that `#pragma pack` allows a member.
    pub packing: Option<u8>,
    pub bases: Vec<Base>,
    pub members: Option<Vec<Declaration>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Public,
    Protected,
    Private,
}

#[derive(Debug)]
pub struct Base {
    pub ty: TypeRef,
    pub access: Option<Access>,
    pub expansion: Option<Expansion>,
}

#[derive(Debug)]
pub struct Enum {
    pub name: Name,
    pub scoped: bool,
    pub packed: bool,
    pub underlying: Option<TypeRef>,
    pub enumerators: Vec<(Name, Option<Expr>)>,
}

#[derive(Debug)]
pub struct TemplateParameter {
    pub name: Name,
    /// The type of a value parameter.
    pub ty: Option<TypeRef>,
    pub is_pack: bool,
    pub default: Option<TypeOrValue>,
    /// What must hold once it has its argument. The last parameter also has the template's `requires`.
    pub constraints: Vec<Expr>,
}

#[derive(Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    /// Its closing brace.
    pub end: Span,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Empty,
    /// The rest of a block, from a statement that warpsim cannot read.
    Unsupported(Box<Diagnostic>),
    Expression(Expr),
    Declarations(Vec<Declaration>),
    Block(Block),
    If {
        is_constexpr: bool,
        condition: Box<Condition>,
        then: Box<Statement>,
        otherwise: Option<Box<Statement>>,
    },
    While {
        condition: Box<Condition>,
        body: Box<Statement>,
    },
    DoWhile {
        body: Box<Statement>,
        condition: Expr,
    },
    For {
        start: Box<Statement>,
        condition: Option<Box<Condition>>,
        step: Option<Box<Expr>>,
        body: Box<Statement>,
    },
    RangeFor {
        element: Box<Declaration>,
        range: Expr,
        body: Box<Statement>,
    },
    Switch {
        condition: Box<Condition>,
        body: Box<Statement>,
    },
    Assembly(Box<Assembly>),
    /// A loop after `#pragma unroll`.
    Unrolled {
        factor: Option<Box<Expr>>,
        repeat: Box<Statement>,
    },
    /// `default:` when it has no value.
    Case(Option<Expr>),
    Label(Name),
    Goto(Name),
    Break,
    Continue,
    Return(Option<Expr>),
    Try {
        body: Block,
        handlers: Vec<Handler>,
    },
}

/// `if (int n = f())` has the declaration as its setup and `n` as its value.
#[derive(Debug)]
pub struct Condition {
    pub setup: Vec<Statement>,
    pub value: Expr,
}

#[derive(Debug)]
pub struct Handler {
    /// Absent for `catch (...)`.
    pub caught: Option<(Name, TypeRef)>,
    pub body: Block,
}

/// An `asm` statement.
#[derive(Debug)]
pub struct Assembly {
    pub template: String,
    /// The outputs, then the inputs.
    pub operands: Vec<AssemblyOperand>,
}

#[derive(Debug)]
pub struct AssemblyOperand {
    pub name: Option<Name>,
    pub constraint: String,
    pub is_output: bool,
    pub value: Expr,
}
