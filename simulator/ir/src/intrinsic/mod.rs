//! Intrinsics: the operations that C++ cannot express, and those whose cost it would hide.
//!
//! An [`Intrinsic`] is a value that carries its own parameters, such as a precision or a scope. Everything
//! else that is known about it stands in one table, [`Intrinsic::entry`]. Lowering turns a call of a function
//! that a bundled header declares into an intrinsic with [`Intrinsic::resolve`]; inline PTX builds one directly.

mod declared;
mod numeric;
pub mod ptx;
mod ptx_compute;
mod synchronizing;
mod table;

pub use self::numeric::*;
pub use self::synchronizing::*;
use crate::{Cache, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intrinsic {
    /// A function of `<math.h>`, in `F32` or `F64`.
    Math(Math, Scalar),
    /// A `float` function as the special function unit approximates it.
    Fast(Fast),
    /// One `F32` or `F64` operation with a stated rounding. It is never fused with another.
    Rounded(Arithmetic, Scalar, Rounding),
    /// A result that is an integer saturates.
    Convert {
        from: Number,
        to: Number,
        rounding: Rounding,
    },
    /// Arithmetic on one 16-bit float, or on the two halves of a word if `paired`.
    Narrow {
        op: NarrowOp,
        format: Narrow,
        paired: bool,
    },
    /// On `I32`, `U32`, `I64` or `U64`.
    Integer(IntegerOp, Scalar),
    /// `condition ? a : b`, without a branch.
    Select(Scalar),
    /// Gives back its pointer. The optimiser replaces it with the [`Cache`] of the accesses made through it.
    CacheHint(Cache),

    Barrier(Vote),
    Fence(Scope),
    Collective(Collective),
    Atomic(Atomic),
    ActiveMask,
    Lane,
    Clock,
    Sleep,
    /// Does nothing. In code compiled for the stepper, it brings a warp back to the line of an inlined call.
    LineMarker,
    /// Host only. Takes a `vector`'s storage, the bytes that its elements take, and the bytes that it has allocated.
    VectorSize,
    IsCooperative,
    RequireCooperative,

    MatrixLoad,
    MatrixStore,
    MatrixMultiply,
    AsyncCopy,
    AsyncCommit,
    AsyncWait,
    Ptx(ptx::Ptx),

    Memcpy,
    Memset,
    Printf,
    Malloc,
    Free,
    Launch,
    Assert,
    Trap,
}

/// An intrinsic's row of the table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// What a header calls it. Overloads share a name.
    pub name: String,
    /// A pointer is `U64`.
    pub parameters: Vec<Scalar>,
    /// Whether more arguments may follow.
    pub variadic: bool,
    pub results: Vec<Scalar>,
    pub effects: Effects,
    pub pipe: Pipe,
    /// The floating-point operations that it counts as, in one lane.
    pub flops: u8,
}

/// What an intrinsic does besides giving its results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// Its results depend only on its arguments, and it does nothing else. The host can run it too.
    pub pure: bool,
    /// The argument that points to memory that it reads.
    pub reads: Option<usize>,
    /// The argument that points to memory that it writes.
    pub writes: Option<usize>,
    /// It may write memory that no argument points to, as when a wait lets earlier copies land.
    pub writes_anywhere: bool,
    /// Other threads must reach it too, so skipping it can be a bug.
    pub convergent: bool,
    /// A loop may call it until another thread has acted.
    pub polls: bool,
    /// It can release or acquire, and so order other threads' accesses.
    pub orders_memory: bool,
    /// What it does depends on the order in which blocks run.
    pub depends_on_block_order: bool,
    pub never_returns: bool,
}

/// The part of an SM that does most of an intrinsic's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pipe {
    Integer,
    Fp16,
    Fp32,
    Fp64,
    /// The special function unit, which also converts numbers and counts bits.
    Special,
    /// The load and store unit, which also shuffles.
    Memory,
    Tensor,
    /// Barriers, fences, votes and special registers.
    Control,
    /// A routine of the device's C library or runtime.
    Library,
}

impl Intrinsic {
    /// The same as its entry's [`Effects::pure`], for passes that ask about every instruction.
    pub fn is_pure(self) -> bool {
        matches!(
            self,
            Self::Math(..)
                | Self::Fast(_)
                | Self::Rounded(..)
                | Self::Convert { .. }
                | Self::Narrow { .. }
                | Self::Integer(..)
                | Self::Select(_)
                | Self::CacheHint(_)
                | Self::Ptx(ptx::Ptx::Compute(_))
        )
    }

    pub fn effects(self) -> Effects {
        if self.is_pure() { Effects { pure: true, ..Effects::default() } } else { self.entry().effects }
    }
}
