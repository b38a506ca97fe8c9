//! The table: each intrinsic's name, signature, effects and pipe.

use super::{
    Arithmetic, Atomic, AtomicOp, Collective, Effects, Entry, Fast, IntegerOp, Intrinsic, Math, Narrow,
    NarrowOp, Number, Pipe, Rounding, Shuffle, Vote,
};
use crate::Scalar::{self, F32, F64, I32, I64, U8, U16, U32, U64};

const POINTER: Scalar = U64;

impl Intrinsic {
    pub fn entry(self) -> Entry {
        use Pipe::{Control, Library, Memory, Tensor};
        let mut entry = match self {
            Self::Math(function, scalar) => math(function, scalar),
            Self::Fast(function) => fast(function),
            Self::Rounded(op, scalar, rounding) => rounded(op, scalar, rounding),
            Self::Convert { from, to, rounding } => conversion(from, to, rounding),
            Self::Narrow { op, format, paired } => narrow(op, format, paired),
            Self::Integer(op, scalar) => integer(op, scalar),
            Self::Select(scalar) => {
                Entry::new("__ws_select", &[I32, scalar, scalar], &[scalar], Pipe::Integer)
            }
            Self::CacheHint(cache) => {
                Entry::new(format!("__ws_cache_{}", cache.name()), &[POINTER], &[POINTER], Pipe::Integer)
            }

            Self::Barrier(vote) => {
                let predicate: &[Scalar] = if vote == Vote::Nothing { &[] } else { &[I32] };
                Entry::new(format!("__ws_barrier{}", vote.name()), predicate, predicate, Control).convergent()
            }
            Self::Fence(scope) => {
                Entry::new(format!("__ws_fence{}", scope.name()), &[], &[], Control).orders_memory()
            }
            Self::Collective(operation) => collective(operation).convergent(),
            Self::Atomic(operation) => atomic(operation),
            Self::ActiveMask => Entry::new("__ws_activemask", &[], &[U32], Control),
            Self::Lane => Entry::new("__ws_lane", &[], &[U32], Control),
            Self::Clock => Entry::new("__ws_clock", &[], &[I64], Control),
            Self::Sleep => Entry::new("__nanosleep", &[U32], &[], Control),
            Self::LineMarker => Entry::new("line_marker", &[], &[], Control),
            Self::VectorSize => Entry::new("__ws_vector_size", &[POINTER, U64, U64], &[], Control),
            Self::IsCooperative => Entry::new("__ws_is_cooperative", &[], &[U8], Control),
            Self::RequireCooperative => Entry::new("__ws_require_cooperative", &[], &[], Control),

            Self::MatrixLoad => {
                let parameters = [POINTER, POINTER, U32, I32, I32, I32, I32, I32, I32];
                Entry::new("__ws_wmma_load", &parameters, &[], Memory).reads(1).writes(0)
            }
            Self::MatrixStore => {
                let parameters = [POINTER, POINTER, U32, I32, I32, I32, I32, I32, I32];
                Entry::new("__ws_wmma_store", &parameters, &[], Memory).reads(0).writes(1)
            }
            Self::MatrixMultiply => {
                let parameters = [&[POINTER; 4][..], &[I32; 7]].concat();
                Entry::new("__ws_wmma_mma", &parameters, &[], Tensor).writes(0)
            }
            Self::AsyncCopy => {
                Entry::new("__ws_async_copy", &[POINTER, POINTER, U32, U32], &[], Memory).reads(1).writes(0)
            }
            Self::Ptx(operation) => operation.entry(),
            Self::AsyncCommit => Entry::new("__ws_async_commit", &[], &[], Control),
            Self::AsyncWait => Entry::new("__ws_async_wait", &[U32], &[], Control).writes_anywhere(),

            Self::Memcpy => {
                Entry::new("memcpy", &[POINTER, POINTER, U64], &[POINTER], Memory).reads(1).writes(0)
            }
            Self::Memset => Entry::new("memset", &[POINTER, I32, U64], &[POINTER], Memory).writes(0),
            Self::Printf => {
                Entry { variadic: true, ..Entry::new("printf", &[POINTER], &[I32], Library) }.in_block_order()
            }
            Self::Malloc => Entry::new("malloc", &[U64], &[POINTER], Library).in_block_order(),
            Self::Free => Entry::new("free", &[POINTER], &[], Library).in_block_order(),
            Self::Launch => {
                let parameters = [POINTER, POINTER, POINTER, U64, POINTER, POINTER];
                Entry::new("__ws_launch", &parameters, &[U32], Library).in_block_order()
            }
            Self::Assert => {
                Entry::new("__assert_fail", &[POINTER, POINTER, U32, POINTER], &[], Library).never_returns()
            }
            Self::Trap => Entry::new("__ws_trap", &[], &[], Control).never_returns(),
        };
        entry.effects.pure = self.is_pure();
        entry
    }
}

fn float_pipe(scalar: Scalar) -> Pipe {
    if scalar == F64 { Pipe::Fp64 } else { Pipe::Fp32 }
}

fn math(function: Math, x: Scalar) -> Entry {
    use Math::*;
    let parameters: &[Scalar] = match function {
        Atan2 | Copysign | Fdim | Fmax | Fmin | Fmod | Hypot | Nextafter | Pow | Remainder => &[x, x],
        Fma => &[x, x, x],
        Ldexp => &[x, I32],
        _ => &[x],
    };
    let result = match function {
        Ilogb => I32,
        Llrint | Llround | Lrint | Lround => I64,
        _ => x,
    };
    let pipe = match function {
        Ceil | Floor | Trunc | Rint | Nearbyint | Lrint | Llrint => Pipe::Special,
        Rsqrt | Exp2 if x == F32 => Pipe::Special,
        _ => float_pipe(x),
    };
    let name = [function.name(), if x == F32 { "f" } else { "" }].concat();
    Entry::new(name, parameters, &[result], pipe).flops(if function == Fma { 2 } else { 1 })
}

fn fast(function: Fast) -> Entry {
    let count = if matches!(function, Fast::Pow | Fast::Divide) { 2 } else { 1 };
    let pipe = if function == Fast::Saturate { Pipe::Fp32 } else { Pipe::Special };
    Entry::new(function.name(), &[F32; 2][..count], &[F32], pipe).flops(1)
}

fn rounded(op: Arithmetic, x: Scalar, rounding: Rounding) -> Entry {
    let (stem, count) = match (op, x) {
        (Arithmetic::MultiplyAdd, F32) => ("fmaf".into(), 3),
        (Arithmetic::MultiplyAdd, _) => ("fma".into(), 3),
        _ => {
            let is_unary = matches!(op, Arithmetic::Reciprocal | Arithmetic::Sqrt);
            ([if x == F32 { "f" } else { "d" }, op.name()].concat(), if is_unary { 1 } else { 2 })
        }
    };
    let flops = if op == Arithmetic::MultiplyAdd { 2 } else { 1 };
    Entry::new(format!("__{stem}_{}", rounding.name()), &[x; 3][..count], &[x], float_pipe(x)).flops(flops)
}

/// CUDA's own name, unless it would take or give a class: `__float2int_rn`, but `__ws_half_to_int_rz`.
fn conversion(from: Number, to: Number, rounding: Rounding) -> Entry {
    let (source, target, mode) = (from.name(), to.name(), rounding.name());
    let name = match (from.is_narrow_float() || to.is_narrow_float(), rounding) {
        (false, _) => format!("__{source}2{target}_{mode}"),
        (true, Rounding::NearestEven) => format!("__ws_{source}_to_{target}"),
        (true, _) => format!("__ws_{source}_to_{target}_{mode}"),
    };
    let pipe = match (from, to) {
        (Number::Half, Number::F32) => Pipe::Fp16,
        (Number::Bfloat16, Number::F32) => Pipe::Integer,
        _ => Pipe::Special,
    };
    Entry::new(name, &[from.scalar()], &[to.scalar()], pipe)
}

fn narrow(op: NarrowOp, format: Narrow, paired: bool) -> Entry {
    let (count, flops) = match op {
        NarrowOp::MultiplyAdd => (3, 2),
        NarrowOp::Negate | NarrowOp::Abs => (1, 0),
        NarrowOp::Equal | NarrowOp::Less | NarrowOp::LessEqual => (2, 0),
        _ => (2, 1),
    };
    let (bits, suffix, halves) = if paired { (U32, "2", 2) } else { (U16, "", 1) };
    let name = format!("__ws_{}_{}{suffix}", format.name(), op.name());
    Entry::new(name, &[bits; 3][..count], &[bits], Pipe::Fp16).flops(flops * halves)
}

fn integer(op: IntegerOp, x: Scalar) -> Entry {
    use IntegerOp::*;
    let (count, result, pipe) = match op {
        Min | Max | MultiplyHigh => (2, x, Pipe::Integer),
        Abs => (1, x, Pipe::Integer),
        PopCount | LeadingZeros => (1, I32, Pipe::Special),
        ReverseBits => (1, x, Pipe::Special),
        Permute | FunnelLeft | FunnelRight | DotBytes => (3, x, Pipe::Integer),
    };
    Entry::new(format!("__ws_{}", op.name()), &[x; 3][..count], &[result], pipe)
}

fn collective(operation: Collective) -> Entry {
    use Pipe::{Control, Memory};
    match operation {
        Collective::Sync => Entry::new("__ws_syncwarp", &[U32], &[], Control),
        Collective::Shuffle(mode, x) => {
            let lane = if matches!(mode, Shuffle::Up | Shuffle::Down) { U32 } else { I32 };
            Entry::new(format!("__ws_shfl{}", mode.name()), &[U32, x, lane, I32], &[x], Memory)
        }
        Collective::Ballot => Entry::new("__ws_ballot", &[U32, I32], &[U32], Control),
        Collective::All => Entry::new("__ws_all", &[U32, I32], &[I32], Control),
        Collective::Any => Entry::new("__ws_any", &[U32, I32], &[I32], Control),
        Collective::MatchAny(x) => Entry::new("__ws_match_any", &[U32, x], &[U32], Control),
        Collective::MatchAll(x) => Entry::new("__ws_match_all", &[U32, x], &[U32], Control),
        Collective::Reduce(op, x) => {
            Entry::new(format!("__ws_reduce_{}", op.name()), &[U32, x], &[x], Control)
        }
    }
}

/// Named like `__ws_atomic_add_half_release_block`; the usual number, order and scope are left out.
fn atomic(Atomic { op, number, scope, order }: Atomic) -> Entry {
    let format = if number.is_narrow_float() { ["_", number.name()].concat() } else { String::new() };
    let name = ["__ws_atomic_", op.name(), &format, order.name(), scope.name()].concat();
    let x = number.scalar();
    let entry = match op {
        AtomicOp::Load => Entry::new(name, &[POINTER], &[x], Pipe::Memory),
        AtomicOp::Store => Entry::new(name, &[POINTER, x], &[], Pipe::Memory),
        AtomicOp::CompareSwap => Entry::new(name, &[POINTER, x, x], &[x], Pipe::Memory),
        _ => Entry::new(name, &[POINTER, x], &[x], Pipe::Memory),
    };
    let entry = entry.reads(0).writes(0).polls();
    if order.acquires() || order.releases() { entry.orders_memory() } else { entry }
}

/// The words in which the table is written.
impl Entry {
    pub(super) fn new(
        name: impl Into<String>,
        parameters: &[Scalar],
        results: &[Scalar],
        pipe: Pipe,
    ) -> Self {
        Self {
            name: name.into(),
            parameters: parameters.to_vec(),
            variadic: false,
            results: results.to_vec(),
            effects: Effects::default(),
            pipe,
            flops: 0,
        }
    }

    pub(super) fn flops(self, flops: u8) -> Self {
        Self { flops, ..self }
    }

    pub(super) fn reads(mut self, argument: usize) -> Self {
        self.effects.reads = Some(argument);
        self
    }

    pub(super) fn writes(mut self, argument: usize) -> Self {
        self.effects.writes = Some(argument);
        self
    }

    pub(super) fn writes_anywhere(mut self) -> Self {
        self.effects.writes_anywhere = true;
        self
    }

    pub(super) fn convergent(mut self) -> Self {
        self.effects.convergent = true;
        self
    }

    pub(super) fn polls(mut self) -> Self {
        self.effects.polls = true;
        self
    }

    pub(super) fn orders_memory(mut self) -> Self {
        self.effects.orders_memory = true;
        self.in_block_order()
    }

    pub(super) fn in_block_order(mut self) -> Self {
        self.effects.depends_on_block_order = true;
        self
    }

    pub(super) fn never_returns(mut self) -> Self {
        self.effects.never_returns = true;
        self
    }
}
