//! A kernel and the functions that it reaches, decoded into steps over rows of 32 lanes.
//! Each instruction becomes one step, so a step's index leads back to its source.

mod decode;
mod effects;
mod flatten;
mod idioms;
mod layout;
mod partials;
mod predication;
mod quick;
mod reduction;
mod register;
mod verify;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use warpsim_ir::{ExternalId, FunctionId, GlobalId, Intrinsic, Location, Scalar, SubjectId};

pub use self::decode::decode;
pub use self::partials::PartialAccess;
pub use self::quick::{Quick, opcode};
pub use self::reduction::{ReductionLoop, ReductionPart};
pub use self::register::Register;
use crate::Action;
use crate::analysis::roots::Roots;
use crate::analysis::{Liveness, WrapCheck};
use crate::ops::rows::{Operands, Row};
use crate::ops::{Pure, ScalarFn, WarpFn};

#[derive(Default)]
pub struct Code {
    pub steps: Vec<Step>,
    /// The same for the inner loop: one by one, and with some doing the work of several.
    pub single: Vec<Quick>,
    pub joined: Vec<Quick>,
    /// What `joined` leaves to be done once for each warp.
    pub prologue: Vec<Step>,
    /// For each step, its place in the reader's code.
    pub locations: Vec<Location>,
    /// For each step, what it counts for in one lane.
    pub flops: Vec<u8>,
    /// The kernel comes first.
    pub routines: Vec<Routine>,
    pub sites: Vec<Site>,
    pub calls: Vec<Call>,
    /// What the kernel may read and write, and may write before its first barrier.
    pub read: Roots,
    pub written: Roots,
    pub written_at_first: Roots,
    pub global_roots: BTreeMap<GlobalId, Roots>,
    pub traits: Traits,
}

impl Code {
    pub fn routine_of(&self, step: u32) -> &Routine {
        &self.routines[self.routines.partition_point(|routine| routine.last_step < step)]
    }
}

/// What kinds of instruction the kernel has.
#[derive(Default)]
pub struct Traits {
    /// Fences, or anything else that releases or acquires.
    pub fences: bool,
    /// A reduction within a block, if the launch is checked.
    pub reduces: bool,
    /// A test of `threadIdx.x == 0` after the shuffles of a reduction.
    pub picks_first_thread: bool,
    /// The kernel is one step of a reduction, and this parameter is halved from one launch to the next.
    pub stride_parameter: Option<usize>,
    /// A test for NaN.
    pub tests_nan: bool,
    /// It stores the address of a variable, which may then be copied as part of an object.
    pub shares_pointers: bool,
    /// Atomics whose scope is the block.
    pub block_atomics: bool,
    /// Barriers or warp operations, which a thread can wrongly skip.
    pub convergent: bool,
    /// Atomics or volatile loads, with which a thread can wait for another.
    pub waits: bool,
    pub depends_on_block_order: bool,
    /// PTX that keeps state for a block or a warp, such as barriers.
    pub ptx_state: bool,
    /// Asynchronous operations on shared memory.
    pub async_memory: bool,
    /// It seems to round a pointer to a large alignment, with integer arithmetic.
    pub rounds_pointers: bool,
    /// What atomics and volatile accesses may touch.
    pub contended: Roots,
}

pub struct Routine {
    pub function: FunctionId,
    pub first_step: u32,
    /// A return, added after the function's own code.
    pub last_step: u32,
    /// Each register's first row.
    pub rows: Vec<u32>,
    /// A new frame's rows, with the constants filled in.
    pub template: Vec<Row>,
    /// The parameters that the function assigns to.
    pub reassigned: Vec<usize>,
    pub liveness: Liveness,
    /// For each register, whether it can decide a branch, an address or a call. Found when first wanted.
    pub deciding: OnceLock<Vec<bool>>,
}

#[derive(Clone, Copy)]
pub enum Step {
    Compute(WarpFn, Operands),
    /// Integer arithmetic that raises an alarm instead of wrapping.
    Checked(WarpFn, Operands, WrapCheck),
    /// Computed for each active lane in turn. Indexes [`Code::calls`].
    Each(ScalarFn, u32),
    /// By a divisor that may be zero. Indexes [`Code::calls`].
    Divide(Pure, u32),
    ThreadIndex {
        to: u32,
        axis: u8,
    },
    /// Indexes the block's nine other built-in values.
    BlockValue {
        to: u32,
        index: u8,
    },
    AddressOf {
        to: u32,
        site: u32,
    },
    Load {
        to: u32,
        site: u32,
    },
    Store {
        value: u32,
        site: u32,
    },
    Jump(u32),
    Branch {
        condition: u32,
        then: u32,
        otherwise: u32,
    },
    Barrier(u32),
    Return(Option<Register>),
    /// `to` is the site after `from`.
    Copy {
        from: u32,
        size: u32,
        piece: u8,
    },
    Zero {
        to: u32,
        size: u32,
        piece: u8,
    },
    Undefined(Register),
    Forget(u32),
    /// Indexes [`Code::calls`].
    Call(u32),
    Nothing,
}

/// The bytes of an object that each request moves: the largest power of two, up to 16, that divides both.
fn piece(size: u64, align: u64) -> u8 {
    1 << (size | align | 16).trailing_zeros()
}

pub struct Call {
    pub target: Target,
    pub arguments: Vec<Register>,
    pub results: Vec<Register>,
    /// The first result, or a spare register if there is none.
    pub to: Register,
    /// The site of what it reads; that of what it writes is the next.
    pub site: u32,
    /// For a barrier, what may be written until the next.
    pub written_after: Roots,
    /// For checked arithmetic on 16-bit floats, their format.
    pub narrow: Option<warpsim_ir::Narrow>,
}

#[derive(Clone, Copy)]
pub enum Target {
    Pure,
    Intrinsic(Intrinsic),
    Routine(usize),
    Pointer(Register),
    Missing(ExternalId),
}

/// One side of one instruction's access to memory.
#[derive(Clone, Copy)]
pub struct Site {
    pub step: u32,
    pub place: Place,
    pub subject: SubjectId,
    pub action: Action,
    /// What a load or a store moves.
    pub scalar: Scalar,
    pub strength: Strength,
    pub route: Route,
    /// For a predicated shared access, the step at which a warp issues it whatever its lanes do.
    pub issued_at: Option<u32>,
    pub bound: Option<Bound>,
    pub purpose: Purpose,
    pub in_reduction: Option<ReductionPart>,
    pub partial: Option<PartialAccess>,
    /// A load whose value goes into a total that is made with shuffles.
    pub feeds_shuffles: bool,
}

/// An index, and the extent of the row or field that it must stay in.
#[derive(Clone, Copy)]
pub struct Bound {
    pub row: u32,
    pub extent: u32,
    /// The index is this part of `threadIdx`, so the block's size may settle it.
    pub thread_axis: Option<u8>,
}

/// What an access is for, where that changes how it is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Any,
    /// A load whose value nothing uses, such as a spare field of a copied struct. nvcc drops it.
    Unused,
    /// A load whose value is only compared.
    Test,
    /// A store of one value for the whole launch, made after testing that element.
    MarkOnce,
    /// An `atomicAdd` on an `int` that is not meant to wrap.
    Total,
}

/// Two accesses are no race if neither is `Plain` and they are not both `Volatile`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Plain = 0,
    Volatile = 1,
    /// An atomic that counts as plain for other blocks.
    BlockAtomic = 2,
    /// An atomic, or a load or store that is part of a protocol with one.
    Synchronizing = 3,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub base: Base,
    pub index: Option<Index>,
    pub offset: i64,
}

#[derive(Clone, Copy)]
pub struct Index {
    pub row: u32,
    /// How it widens to 64 bits.
    pub scalar: Scalar,
    pub scale: i64,
}

impl Index {
    pub const NONE: Self = Self { row: 0, scalar: Scalar::U32, scale: 0 };
}

#[derive(Clone, Copy)]
pub enum Base {
    Fixed(u64),
    /// A row that is known to hold one value.
    Uniform(u32),
    Rows(u32),
    Slot(u32),
}

/// The kind of instruction that makes an access, where that matters to its cost or its checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Plain,
    Matrix,
    AsyncCopy,
}
