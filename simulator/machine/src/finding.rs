//! Bugs as data. The runtime words them.

use std::mem::{Discriminant, discriminant};

use rustc_hash::FxHashMap;
use warpsim_ir::{Binary, FunctionId, Intrinsic, Location, Op, Scalar};

use crate::undefined::Origin;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub problem: Problem,
    pub location: Location,
    /// The first thread that made the mistake; none on the host.
    pub thread: Option<Thread>,
}

impl Finding {
    /// The rest of the run showed that it is no mistake.
    pub fn is_withdrawn(&self) -> bool {
        matches!(
            self.problem,
            Problem::Nan { held_at: None, .. } | Problem::Nan { transferred: Some(false), .. }
        )
    }

    /// A warning is for what works on today's GPUs but is not promised, and for what may be meant.
    pub fn is_error(&self) -> bool {
        if let Problem::Ptx(problem) = &self.problem {
            return !matches!(**problem, crate::ptx::PtxProblem::SwizzleMismatch { .. });
        }
        !matches!(
            self.problem,
            Problem::Race { same_value: true, .. }
                | Problem::NotComputed { .. }
                | Problem::ExitBeforeBarrier { .. }
                | Problem::RowOverrun { .. }
                | Problem::SpareCapacity { .. }
                | Problem::FieldOverrun { .. }
                | Problem::Overflow { .. }
                | Problem::Nan { .. }
                | Problem::DroppedPartialResult { .. }
                | Problem::OddHalving { .. }
                | Problem::MaskNamesAbsentLanes { exited: true, .. }
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thread {
    pub kernel: FunctionId,
    pub block: [u32; 3],
    pub thread: [u32; 3],
}

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    /// The program uses a result that this sampled launch did not compute. That is no bug of its own.
    NotComputed {
        launch: Location,
    },
    OutOfBounds {
        action: Action,
        target: Target,
    },
    /// An index left an array that is a row or a field of something larger.
    RowOverrun {
        name: String,
        index: i64,
        extent: u32,
    },
    /// An access reached `end` bytes into a `vector` whose elements take `size`.
    SpareCapacity {
        size: u64,
        end: u64,
    },
    /// A library function reached `end` bytes into a struct's array of `size`.
    FieldOverrun {
        size: u64,
        end: u64,
    },
    /// A pointer to the local or shared memory of `owner` was followed by a thread that has its own.
    ForeignPointer {
        space: Space,
        owner: Thread,
        stored: Location,
    },
    /// The address is in no allocation: null, or never set.
    WildPointer {
        action: Action,
        name: String,
        address: u64,
    },
    Misaligned {
        action: Action,
        target: Target,
        alignment: u64,
    },
    /// Also a local variable whose function has returned. `Action::Free` is a double free.
    UseAfterFree {
        action: Action,
        target: Target,
    },
    /// This side cannot reach the space. With `Action::Free`, it is the wrong function to free it.
    WrongSpace {
        action: Action,
        target: Target,
    },
    /// A write to constant memory from a kernel, or to a literal.
    ReadOnly {
        target: Target,
    },
    /// The freed address is not the start of its allocation.
    FreeInside {
        target: Target,
    },
    /// Located where the value was read. `target` is absent for a variable that lives in a register.
    Uninitialized {
        name: String,
        target: Option<Target>,
        used: Location,
    },
    /// Located at `second`. With `same_value`, the writes all store one value.
    Race {
        scope: RaceScope,
        target: Target,
        first: Party,
        second: Party,
        same_value: bool,
    },
    /// Shared memory was used before the wait for the `cp.async` that fills it.
    AsyncCopyPending {
        target: Target,
        copy: Location,
    },
    /// Only `arrived` of the block's `threads` came. The rest wait at `other`, or went past and worked on.
    DivergentBarrier {
        arrived: u32,
        threads: u32,
        other: Option<Location>,
    },
    ExitBeforeBarrier {
        arrived: u32,
        threads: u32,
        /// Where the finding's thread left the kernel.
        returned: Location,
    },
    /// The calling lane is not in its own mask.
    MaskOmitsCaller {
        mask: u32,
        lane: u32,
    },
    /// The `absent` lanes never made the call, or made it with another mask. With `exited`, they only left the kernel.
    MaskNamesAbsentLanes {
        mask: u32,
        absent: u32,
        exited: bool,
    },
    /// A shuffle read a lane that took no part, and the value was used.
    ShuffleSource {
        mask: u32,
        source: u32,
    },
    /// Not a power of two up to 32.
    ShuffleWidth {
        width: u32,
    },
    /// Every thread that can run waits for memory that nobody will change.
    Deadlock {
        unstarted_blocks: u64,
    },
    /// The whole grid is to synchronise, in a launch that did not ask for that.
    NotCooperative,
    Ptx(Box<crate::ptx::PtxProblem>),
    DivisionByZero,
    /// With `widened`, the result goes on into a 64-bit integer.
    Overflow {
        op: Binary,
        scalar: Scalar,
        left: i64,
        right: i64,
        wrapped: i64,
        widened: bool,
    },
    /// Located where the NaN arose. `infinity` is where a finite value behind it became infinite.
    Nan {
        cause: NanCause,
        stored: Location,
        infinity: Option<Location>,
        /// The address of its two highest bytes, until the program replaces it on purpose.
        held_at: Option<u64>,
        /// True once the NaN has gone between the host and the device. False while it is in the host's own memory, or
        /// if the host has fetched only other parts of its allocation, as when it lies in padding.
        transferred: Option<bool>,
    },
    /// A reduction never read `target`.
    DroppedPartialResult {
        target: Target,
        cause: DropCause,
    },
    /// A reduction with a launch for each step went from this odd count to its half, rounded down.
    OddHalving {
        count: u64,
    },
    /// A call through a pointer that is no function of this side.
    BadCall {
        address: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropCause {
    /// A halving stride starts too low or stops too early.
    Stride,
    /// Halving rounded down.
    OddCount,
    /// A doubling stride stops too early.
    Doubling,
    /// The total takes the results of only some warps.
    TooFewWarps,
    /// The shuffles bring the values of only some lanes to the first.
    TooFewShuffles,
    /// Each warp has a total of its own, and only the first warp's is stored.
    OnlyFirstWarp,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NanCause {
    Division,
    /// A sum of opposite infinities, or a product of one with zero.
    Infinity,
    Function(String),
}

impl NanCause {
    pub(crate) fn of(op: &Op) -> Self {
        match op {
            Op::Binary { op: Binary::Divide, .. } => Self::Division,
            Op::Intrinsic { intrinsic: Intrinsic::Narrow { .. }, .. } => Self::Infinity,
            Op::Intrinsic { intrinsic, .. } => Self::Function(intrinsic.entry().name),
            _ => Self::Infinity,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Read,
    Write,
    Atomic,
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// From `malloc` or `new` on the host.
    Heap,
    /// A host function's local variable.
    Stack,
    /// A global variable of the host.
    Static,
    Literal,
    Pinned,
    Managed,
    /// From `cudaMalloc`, or a `__device__` variable.
    Device,
    /// From `malloc` or `new` in a kernel.
    DeviceHeap,
    Constant,
    Shared,
    /// A thread's local variable or a kernel's parameter.
    Local,
}

/// An allocation or a variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub name: String,
    pub space: Space,
    pub start: u64,
    pub size: u64,
    pub created: Location,
    pub freed: Option<Location>,
}

/// The bytes that an access touched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// What the source called them there, else the region's name. May be empty.
    pub name: String,
    pub region: Region,
    /// From the region's start.
    pub offset: i64,
    pub bytes: u64,
    /// At least 1, and 1 for copies.
    pub element_size: u64,
}

impl Target {
    pub fn index(&self) -> i64 {
        self.offset.div_euclid(self.element_size as i64)
    }

    /// How many elements the region holds.
    pub fn length(&self) -> u64 {
        self.region.size / self.element_size
    }
}

/// What the two sides of a race have in common, which decides the cure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RaceScope {
    Warp,
    Block,
    Grid,
    Streams,
    /// The host and work that it queued.
    Host,
}

/// One side of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Party {
    pub action: Action,
    pub location: Location,
    pub agent: Agent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    Host,
    Thread(Thread),
    Kernel {
        kernel: FunctionId,
        stream: usize,
    },
    /// Any other work in a stream.
    Copy {
        stream: usize,
        operation: crate::Operation,
    },
}

#[derive(PartialEq, Eq, Hash)]
struct Mistake {
    /// None for any overrun.
    kind: Option<Discriminant<Problem>>,
    lines: [Location; 2],
}

impl Mistake {
    fn of(finding: &Finding) -> Self {
        let here = line(finding.location);
        let other = match &finding.problem {
            Problem::Race { first, .. } => line(first.location),
            _ => here,
        };
        // An index that leaves its row often goes on to leave the whole array, which is then the better finding.
        let kind = match &finding.problem {
            Problem::OutOfBounds { .. }
            | Problem::RowOverrun { .. }
            | Problem::SpareCapacity { .. }
            | Problem::FieldOverrun { .. } => None,
            problem => Some(discriminant(problem)),
        };
        Self { kind, lines: [here.min(other), here.max(other)] }
    }
}

fn line(location: Location) -> Location {
    Location { column: 0, ..location }
}

/// Keeps one finding for each mistake, however many threads make it.
#[derive(Default)]
pub(crate) struct Findings {
    pub list: Vec<Finding>,
    seen: FxHashMap<Mistake, usize>,
}

impl Findings {
    /// Whether the line that read this value already has a finding for reading uninitialised memory.
    pub fn has_blamed(&self, origin: &Origin) -> bool {
        let kind = discriminant(&Problem::Uninitialized {
            name: String::new(),
            target: None,
            used: Location::default(),
        });
        origin
            .read
            .is_some_and(|at| self.seen.contains_key(&Mistake { kind: Some(kind), lines: [line(at); 2] }))
    }

    pub fn has(&self, finding: &Finding) -> bool {
        self.seen.contains_key(&Mistake::of(finding))
    }

    pub fn add(&mut self, finding: Finding) {
        let index = *self.seen.entry(Mistake::of(&finding)).or_insert(self.list.len());
        match self.list.get_mut(index) {
            None => self.list.push(finding),
            Some(known) if known.is_withdrawn() || (finding.is_error() && !known.is_error()) => {
                *known = finding
            }
            Some(_) => {}
        }
    }
}
