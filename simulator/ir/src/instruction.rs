//! Instructions and their operands.

use crate::{ExternalId, FunctionId, GlobalId, Intrinsic, Location, SlotId, SubjectId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(pub u32);

impl Reg {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a register holds. Pointers are `I64`; `bool`, `char` and `short` are held extended to `I32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    I32,
    I64,
    F32,
    F64,
}

impl Type {
    /// Whether it has 64 bits.
    #[inline]
    pub fn is_wide(self) -> bool {
        matches!(self, Self::I64 | Self::F64)
    }
}

/// A number's width and signedness, where an operation depends on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    #[inline]
    pub fn size(self) -> u64 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    #[inline]
    pub fn register_type(self) -> Type {
        match self {
            Self::I64 | Self::U64 => Type::I64,
            Self::F32 => Type::F32,
            Self::F64 => Type::F64,
            _ => Type::I32,
        }
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Reg(Reg),
    /// The value's bits; the upper half is zero for 32-bit types.
    Const(Type, u64),
}

/// `base + index * scale + offset`, wrapping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Base,
    pub index: Option<Index>,
    pub offset: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    Pointer(Operand),
    Slot(SlotId),
    Global(GlobalId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Index {
    pub reg: Reg,
    /// `I32`, `U32` or `I64`: how the register widens to 64 bits.
    pub scalar: Scalar,
    pub scale: i64,
    /// The length of the row or field that it indexes, if that is part of a larger object. Leaving it is a mistake.
    pub extent: Option<u32>,
}

/// An array that is part of a larger object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InnerArray {
    pub extent: u32,
    pub element_size: u32,
    /// The address is of the element that its index chooses. Otherwise it is the array's start.
    pub is_element: bool,
}

/// One side of a memory access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub address: Address,
    pub subject: SubjectId,
    pub volatile: bool,
    pub cache: Cache,
}

/// How an access asks to be cached, as `__ldg` and its relatives or PTX's cache operators ask. It changes no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cache {
    #[default]
    Normal,
    /// `ld.global.nc`: nothing writes the data during the kernel.
    ReadOnly,
    /// In L2 only.
    Global,
    /// It will not be used again, so it may be evicted first.
    Streaming,
    /// `ld.cv` and `st.wt`: fetched again, or written through.
    Uncached,
}

impl Cache {
    pub const HINTS: [Self; 4] = [Self::ReadOnly, Self::Global, Self::Streaming, Self::Uncached];

    pub fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::ReadOnly => "read_only",
            Self::Global => "global",
            Self::Streaming => "streaming",
            Self::Uncached => "uncached",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub op: Op,
    pub location: Location,
}

/// Arithmetic is on 32- and 64-bit scalars only, and integers wrap. Jump targets index the function's code.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Move {
        to: Reg,
        from: Operand,
    },
    /// A variable was declared with no value. The register holds zero bits, and using them is a bug.
    Undefined {
        to: Reg,
        subject: SubjectId,
    },
    /// The slot's variable was declared again, so its bytes are uninitialised again.
    Forget {
        slot: SlotId,
    },
    Unary {
        op: Unary,
        scalar: Scalar,
        to: Reg,
        value: Operand,
    },
    /// A shift's count is always `I32`.
    Binary {
        op: Binary,
        scalar: Scalar,
        to: Reg,
        left: Operand,
        right: Operand,
    },
    /// `a * b + c`, rounded once. Device code only, where nvcc would contract.
    MultiplyAdd {
        scalar: Scalar,
        to: Reg,
        a: Operand,
        b: Operand,
        c: Operand,
    },
    /// Gives the `I32` 0 or 1.
    Compare {
        op: Compare,
        scalar: Scalar,
        to: Reg,
        left: Operand,
        right: Operand,
    },
    /// C's conversion. `source` is 32 or 64 bits wide; a narrow `target` is truncated, then extended.
    Convert {
        source: Scalar,
        target: Scalar,
        to: Reg,
        value: Operand,
    },
    /// The same bits as the register's type, which has the same width.
    Reinterpret {
        to: Reg,
        value: Operand,
    },
    /// A component (0 to 2) of a built-in variable, as `I32`.
    BuiltIn {
        to: Reg,
        variable: BuiltIn,
        axis: u8,
    },
    AddressOf {
        to: Reg,
        address: Address,
        /// The row or field that it points into, which an access through it must not leave.
        inner: Option<InnerArray>,
    },
    /// A non-null `I64` that [`Callee::Pointer`] and launches accept.
    FunctionAddress {
        to: Reg,
        function: FunctionId,
    },
    Load {
        scalar: Scalar,
        to: Reg,
        from: Access,
    },
    Store {
        scalar: Scalar,
        to: Access,
        value: Operand,
    },
    /// Copies an object, uninitialised bytes staying so. The device moves it in pieces of
    /// `min(align, 16)` bytes, each one request: a `float4` is one, a `float3` three.
    Copy {
        to: Access,
        from: Access,
        size: u64,
        align: u64,
    },
    /// Sets an object's bytes to zero, in pieces as `Copy` does.
    Zero {
        to: Access,
        size: u64,
        align: u64,
    },
    /// `subject` names what the first argument points into (for atomics), or is nameless.
    Call {
        callee: Callee,
        arguments: Vec<Operand>,
        to: Option<Reg>,
        subject: SubjectId,
    },
    /// The arguments and results have the types that the intrinsic's entry gives. `subject` is as for a call.
    Intrinsic {
        intrinsic: Intrinsic,
        arguments: Vec<Operand>,
        results: Vec<Reg>,
        subject: SubjectId,
    },
    Jump {
        target: u32,
    },
    /// Lanes whose `I32` condition is non-zero go to `then`.
    Branch {
        condition: Operand,
        then: u32,
        otherwise: u32,
    },
    /// A function that falls off its end without a value returns an `Undefined` register.
    Return {
        value: Option<Operand>,
    },
}

/// `k<<<grid, block, bytes, stream>>>(a, b)` calls the external
/// `__ws_launch(const void *k, const dim3 *grid, const dim3 *block, size_t bytes, cudaStream_t stream, void **arguments)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Function(FunctionId),
    External(ExternalId),
    Pointer(Operand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    BitNot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

/// With a NaN, only `NotEqual` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compare {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltIn {
    ThreadIdx,
    BlockIdx,
    BlockDim,
    GridDim,
}
