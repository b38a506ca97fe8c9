//! The externals that only a kernel can call, as `warpsim/intrinsics.h` declares them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Barrier(Vote),
    Fence(Scope),
    Collective(Collective),
    Atomic(Atomic),
    ActiveMask,
    Lane,
    Clock,
    IsCooperative,
    RequireCooperative,
    MatrixLoad,
    MatrixStore,
    MatrixMultiply,
    AsyncCopy,
    AsyncCommit,
    AsyncWait,
    Memcpy,
    Memset,
    Printf,
    Malloc,
    Free,
    Launch,
    Assert,
    Trap,
}

/// What a barrier makes of its threads' predicates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vote {
    Nothing,
    Count,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Block,
    Device,
}

/// An operation that the lanes of a mask do together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collective {
    Sync,
    Shuffle(Shuffle),
    Ballot,
    All,
    Any,
    MatchAny,
    MatchAll,
    Reduce(Atomic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shuffle {
    Index,
    Up,
    Down,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Add,
    Exchange,
    Min,
    Max,
    UnsignedMin,
    UnsignedMax,
    And,
    Or,
    Xor,
    CompareSwap,
    Increment,
    Decrement,
    CompareSwap16,
    AddHalf,
    AddBfloat16,
}

impl Atomic {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "add" => Self::Add,
            "exch" => Self::Exchange,
            "min" => Self::Min,
            "max" => Self::Max,
            "umin" => Self::UnsignedMin,
            "umax" => Self::UnsignedMax,
            "and" => Self::And,
            "or" => Self::Or,
            "xor" => Self::Xor,
            "cas" => Self::CompareSwap,
            "inc" => Self::Increment,
            "dec" => Self::Decrement,
            "cas16" => Self::CompareSwap16,
            "add_half" => Self::AddHalf,
            "add_bfloat16" => Self::AddBfloat16,
            _ => return None,
        })
    }

    /// Whether code commonly looks at the value first, as a hint that the atomic then confirms.
    pub fn confirms_a_guess(self) -> bool {
        !matches!(
            self,
            Self::Add | Self::Xor | Self::Increment | Self::Decrement | Self::AddHalf | Self::AddBfloat16
        )
    }
}

impl Intrinsic {
    pub fn named(name: &str) -> Option<Self> {
        if let Some(operation) = name.strip_prefix("__ws_atomic_") {
            return Atomic::named(operation).map(Self::Atomic);
        }
        if let Some(operation) = name.strip_prefix("__ws_reduce_") {
            return Atomic::named(operation).map(|operation| Self::Collective(Collective::Reduce(operation)));
        }
        let shuffle = |mode| Self::Collective(Collective::Shuffle(mode));
        Some(match name {
            "__ws_barrier" => Self::Barrier(Vote::Nothing),
            "__ws_barrier_count" => Self::Barrier(Vote::Count),
            "__ws_barrier_and" => Self::Barrier(Vote::And),
            "__ws_barrier_or" => Self::Barrier(Vote::Or),
            "__ws_fence_block" => Self::Fence(Scope::Block),
            "__ws_fence" => Self::Fence(Scope::Device),
            "__ws_syncwarp" => Self::Collective(Collective::Sync),
            "__ws_shfl" => shuffle(Shuffle::Index),
            "__ws_shfl_up" => shuffle(Shuffle::Up),
            "__ws_shfl_down" => shuffle(Shuffle::Down),
            "__ws_shfl_xor" => shuffle(Shuffle::Xor),
            "__ws_ballot" => Self::Collective(Collective::Ballot),
            "__ws_all" => Self::Collective(Collective::All),
            "__ws_any" => Self::Collective(Collective::Any),
            "__ws_match_any" => Self::Collective(Collective::MatchAny),
            "__ws_match_all" => Self::Collective(Collective::MatchAll),
            "__ws_activemask" => Self::ActiveMask,
            "__ws_lane" => Self::Lane,
            "__ws_clock" => Self::Clock,
            "__ws_is_cooperative" => Self::IsCooperative,
            "__ws_require_cooperative" => Self::RequireCooperative,
            "__ws_wmma_load" => Self::MatrixLoad,
            "__ws_wmma_store" => Self::MatrixStore,
            "__ws_wmma_mma" => Self::MatrixMultiply,
            "__ws_async_copy" => Self::AsyncCopy,
            "__ws_async_commit" => Self::AsyncCommit,
            "__ws_async_wait" => Self::AsyncWait,
            "__ws_launch" => Self::Launch,
            "__ws_trap" => Self::Trap,
            "__assert_fail" => Self::Assert,
            "memcpy" => Self::Memcpy,
            "memset" => Self::Memset,
            "printf" => Self::Printf,
            "malloc" => Self::Malloc,
            "free" => Self::Free,
            _ => return None,
        })
    }

    /// The argument that points to memory that it reads, and the one that points to memory that it writes.
    pub fn pointers(self) -> [Option<usize>; 2] {
        match self {
            Self::Atomic(_) => [Some(0), Some(0)],
            Self::MatrixLoad | Self::AsyncCopy | Self::Memcpy => [Some(1), Some(0)],
            Self::MatrixStore => [Some(0), Some(1)],
            Self::MatrixMultiply | Self::Memset => [None, Some(0)],
            _ => [None, None],
        }
    }
}
