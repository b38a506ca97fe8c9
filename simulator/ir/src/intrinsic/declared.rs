//! The intrinsics that the bundled headers declare, and how a declaration is matched to one.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::ptx::{Compute, Ptx};
use super::{
    Arithmetic, Atomic, AtomicOp, Collective, Entry, Fast, IntegerOp, Intrinsic, Math, MemoryOrder, Narrow,
    NarrowOp, Number, Rounding, Scope, Shuffle, Vote,
};
use crate::Scalar::{F32, F64, I32, I64, U32, U64};
use crate::{Cache, Scalar, Side};

const INTEGERS: [Scalar; 4] = [I32, U32, I64, U64];
const WORDS: [Scalar; 6] = [I32, U32, I64, U64, F32, F64];

impl Intrinsic {
    /// The intrinsic that a function without a body stands for.
    pub fn resolve(name: &str, side: Side, parameters: &[Scalar], result: Option<Scalar>) -> Option<Self> {
        static BY_NAME: LazyLock<BTreeMap<String, Vec<Intrinsic>>> = LazyLock::new(|| {
            let mut overloads: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for intrinsic in Intrinsic::declared() {
                overloads.entry(intrinsic.entry().name).or_default().push(intrinsic);
            }
            overloads
        });
        if let Some(suffixes) = name.strip_prefix("__ws_atomic_") {
            return atomic_named(suffixes, parameters, result).filter(|_| side == Side::Device);
        }
        let overloads = BY_NAME.get(name)?.iter().copied();
        let usable = overloads.filter(|intrinsic| intrinsic.runs_on(side));
        best_match(usable, parameters, result)
    }

    pub fn runs_on(self, side: Side) -> bool {
        self.is_pure() || (side == Side::Host) == (self == Self::VectorSize)
    }

    /// Every intrinsic that a header declares, apart from the atomics, whose names are parsed.
    pub fn declared() -> Vec<Self> {
        let mut all = vec![
            Self::ActiveMask,
            Self::Lane,
            Self::Clock,
            Self::Sleep,
            Self::VectorSize,
            Self::IsCooperative,
            Self::RequireCooperative,
            Self::MatrixLoad,
            Self::MatrixStore,
            Self::MatrixMultiply,
            Self::AsyncCopy,
            Self::AsyncCommit,
            Self::AsyncWait,
            Self::Memcpy,
            Self::Memset,
            Self::Printf,
            Self::Malloc,
            Self::Free,
            Self::Launch,
            Self::Assert,
            Self::Trap,
        ];
        all.extend(Vote::ALL.iter().map(|&vote| Self::Barrier(vote)));
        all.extend(Scope::ALL.iter().map(|&scope| Self::Fence(scope)));
        all.extend(Cache::HINTS.map(Self::CacheHint));
        all.extend(collectives().into_iter().map(Self::Collective));
        all.extend(Compute::declared().map(|compute| Self::Ptx(Ptx::Compute(compute))));
        add_arithmetic(&mut all);
        add_conversions(&mut all);
        all
    }
}

/// An overload with exactly these types, or else one that differs only in signedness.
fn best_match(
    overloads: impl Iterator<Item = Intrinsic>,
    parameters: &[Scalar],
    result: Option<Scalar>,
) -> Option<Intrinsic> {
    let held_alike = |ours: &[Scalar], theirs: &[Scalar]| {
        ours.iter()
            .map(|scalar| scalar.register_type())
            .eq(theirs.iter().map(|scalar| scalar.register_type()))
    };
    let mut near = None;
    for intrinsic in overloads {
        let Entry { parameters: ours, results, .. } = intrinsic.entry();
        if ours == parameters && results == result.as_slice() {
            return Some(intrinsic);
        }
        if held_alike(&ours, parameters) && held_alike(&results, result.as_slice()) {
            near = near.or(Some(intrinsic));
        }
    }
    near
}

/// Reads what follows `__ws_atomic_`: an operation, then optionally a 16-bit format, an order and a scope.
fn atomic_named(mut rest: &str, parameters: &[Scalar], result: Option<Scalar>) -> Option<Intrinsic> {
    fn take<T: Copy>(rest: &mut &str, choices: &[T], name: impl Fn(T) -> &'static str) -> Option<T> {
        let fits = |&choice: &T| !name(choice).is_empty() && rest.starts_with(name(choice));
        let choice = choices.iter().copied().find(fits)?;
        *rest = &rest[name(choice).len()..];
        Some(choice)
    }
    let op = take(&mut rest, AtomicOp::ALL, AtomicOp::name)?;
    let suffix = |format| if format == Narrow::Half { "_half" } else { "_bfloat16" };
    let format = take(&mut rest, Narrow::ALL, suffix);
    let order = take(&mut rest, MemoryOrder::ALL, MemoryOrder::name).unwrap_or(MemoryOrder::Relaxed);
    let scope = take(&mut rest, Scope::ALL, Scope::name).unwrap_or(Scope::Device);
    let number = format.map(Number::from).or(result.or(parameters.get(1).copied()).map(Number::from))?;
    let intrinsic = rest.is_empty().then_some(Intrinsic::Atomic(Atomic { op, number, scope, order }));
    best_match(intrinsic.into_iter(), parameters, result)
}

fn collectives() -> Vec<Collective> {
    let mut all = vec![Collective::Sync, Collective::Ballot, Collective::All, Collective::Any];
    for scalar in WORDS {
        all.extend(Shuffle::ALL.iter().map(|&mode| Collective::Shuffle(mode, scalar)));
        all.extend([Collective::MatchAny(scalar), Collective::MatchAll(scalar)]);
    }
    for op in [AtomicOp::Add, AtomicOp::Min, AtomicOp::Max, AtomicOp::And, AtomicOp::Or, AtomicOp::Xor] {
        all.extend([I32, U32].map(|scalar| Collective::Reduce(op, scalar)));
    }
    all
}

fn add_arithmetic(all: &mut Vec<Intrinsic>) {
    all.extend(Fast::ALL.iter().map(|&function| Intrinsic::Fast(function)));
    all.extend(WORDS.map(Intrinsic::Select));
    for scalar in [F32, F64] {
        all.extend(Math::ALL.iter().map(|&function| Intrinsic::Math(function, scalar)));
        for &op in Arithmetic::ALL {
            all.extend(Rounding::ALL.iter().map(|&rounding| Intrinsic::Rounded(op, scalar, rounding)));
        }
    }
    for &format in Narrow::ALL {
        for &op in NarrowOp::ALL {
            all.extend([false, true].map(|paired| Intrinsic::Narrow { op, format, paired }));
        }
    }
    for &op in IntegerOp::ALL {
        let scalars: &[Scalar] = match op {
            IntegerOp::Min | IntegerOp::Max | IntegerOp::MultiplyHigh => &INTEGERS,
            IntegerOp::Abs => &[I32, I64],
            IntegerOp::PopCount | IntegerOp::LeadingZeros | IntegerOp::ReverseBits => &[U32, U64],
            IntegerOp::Permute | IntegerOp::FunnelLeft | IntegerOp::FunnelRight => &[U32],
            IntegerOp::DotBytes => &[I32, U32],
        };
        all.extend(scalars.iter().map(|&scalar| Intrinsic::Integer(op, scalar)));
    }
}

fn add_conversions(all: &mut Vec<Intrinsic>) {
    let mut in_every_rounding = |from: Number, to: Number| {
        all.extend(Rounding::ALL.iter().map(|&rounding| Intrinsic::Convert { from, to, rounding }));
    };
    in_every_rounding(Number::F64, Number::F32);
    for integer in INTEGERS.map(Number::from) {
        for float in [Number::F32, Number::F64] {
            in_every_rounding(integer, float);
            in_every_rounding(float, integer);
        }
    }
    for narrow in [Number::Half, Number::Bfloat16] {
        for &other in Number::ALL.iter().filter(|other| !other.is_narrow_float()) {
            in_every_rounding(narrow, other);
            in_every_rounding(other, narrow);
        }
    }
}
