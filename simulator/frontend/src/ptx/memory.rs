//! Addresses, loads, stores and atomics.
//!
//! Only shared memory has addresses of its own. In every other space an address is the generic pointer.

use warpsim_ir::ptx::{Mbarrier, Ptx, Window};
use warpsim_ir::{
    self as ir, Access, Address, Atomic, AtomicOp, Base, Binary, Cache, Intrinsic, MemoryOrder, Op, Operand,
    Scalar, Scope,
};
use warpsim_model::float::Format;
use warpsim_model::tensor::Number;

use super::Lowering;
use super::syntax::Argument;
use super::types::Type;
use super::values::{constant, word};
use crate::{Result, problems};

const WINDOWS: [(&str, Window); 6] = [
    ("global", Window::Global),
    ("shared", Window::Shared),
    ("shared::cta", Window::Shared),
    ("shared::cluster", Window::ClusterShared),
    ("const", Window::Constant),
    ("local", Window::Local),
];
pub const SCOPES: [(&str, Scope); 4] =
    [("cta", Scope::Block), ("cluster", Scope::Cluster), ("gpu", Scope::Device), ("sys", Scope::System)];
pub const ORDERS: [(&str, MemoryOrder); 4] = [
    ("relaxed", MemoryOrder::Relaxed),
    ("acquire", MemoryOrder::Acquire),
    ("release", MemoryOrder::Release),
    ("acq_rel", MemoryOrder::AcquireRelease),
];
pub const ATOMICS: [(&str, AtomicOp); 10] = [
    ("add", AtomicOp::Add),
    ("min", AtomicOp::Min),
    ("max", AtomicOp::Max),
    ("and", AtomicOp::And),
    ("or", AtomicOp::Or),
    ("xor", AtomicOp::Xor),
    ("inc", AtomicOp::Increment),
    ("dec", AtomicOp::Decrement),
    ("exch", AtomicOp::Exchange),
    ("cas", AtomicOp::CompareSwap),
];
const CACHES: [(&str, Cache); 8] = [
    ("nc", Cache::ReadOnly),
    ("ca", Cache::Normal),
    ("wb", Cache::Normal),
    ("cg", Cache::Global),
    ("cs", Cache::Streaming),
    ("lu", Cache::Streaming),
    ("cv", Cache::Uncached),
    ("wt", Cache::Uncached),
];
/// A cluster's shared address has the block's rank from this bit up.
const RANK_SHIFT: u32 = 24;

fn is_shared(window: Option<Window>) -> bool {
    matches!(window, Some(Window::Shared | Window::ClusterShared))
}

impl Lowering<'_> {
    /// None for generic addressing.
    pub(super) fn take_window(&mut self) -> Option<Window> {
        self.take_one(&WINDOWS)
    }

    /// The generic pointer for `[base + offset]` in a window.
    pub(super) fn pointer(&mut self, argument: &Argument, window: Option<Window>) -> Result<Operand> {
        let Argument::Address { base, offset, .. } = argument else { return Err(self.misplaced()) };
        let width = self.width(base).unwrap_or(64);
        if width != 64 && !(width == 32 && is_shared(window)) {
            return Err(problems::ptx_address_width(self.statement.span, &self.opcode.text, width));
        }
        let ty = Type::unsigned(width);
        let mut address = self.read(base, ty)?;
        if *offset != 0 {
            address = self.binary(Binary::Add, ty.scalar(), address, constant(ty.scalar(), *offset as u64));
        }
        Ok(self.generic_address(address, ty, window))
    }

    fn generic_address(&mut self, address: Operand, ty: Type, window: Option<Window>) -> Operand {
        let address = self.convert(ty.scalar(), Scalar::U64, address);
        if !is_shared(window) {
            return address;
        }
        self.call(Ptx::SharedPointer { in_cluster: window == Some(Window::ClusterShared) }, &[address])
    }

    /// `cvta`.
    pub(super) fn convert_address(&mut self) -> Result<()> {
        let (from_generic, window) = (self.take("to"), self.take_window());
        self.ignore(&["param"]);
        self.expect(&["u64"])?;
        self.assign(Type::U64, [Type::U64], |this, [address]| {
            if !from_generic || !is_shared(window) {
                return this.generic_address(address, Type::U64, window);
            }
            let address = this.call(Ptx::SharedAddress, &[address]);
            this.convert(Scalar::U32, Scalar::U64, address)
        })
    }

    pub(super) fn test_window(&mut self) -> Result<()> {
        let window = self.take_window().ok_or_else(|| self.unsupported())?;
        self.assign(Type::PREDICATE, [Type::U64], |this, pointer| {
            this.call(Ptx::PointsInto(window), &pointer)
        })
    }

    /// An address of the cluster's shared memory, as 32 bits.
    fn cluster_address(&mut self, address: Operand, ty: Type, window: Option<Window>) -> Operand {
        if window.is_some() {
            self.convert(ty.scalar(), Scalar::U32, address)
        } else {
            self.call(Ptx::SharedAddress, &[address])
        }
    }

    /// `mapa` and `getctarank`.
    pub(super) fn map_address(&mut self) -> Result<()> {
        let (window, ty) = (self.take_window(), self.take_type()?);
        self.require(ty == Type::U64 || (ty == Type::U32 && window.is_some()))?;
        if self.name() == "getctarank" {
            return self.assign(Type::U32, [ty], |this, [address]| {
                let address = this.cluster_address(address, ty, window);
                this.with(address, Binary::ShiftRight, word(RANK_SHIFT))
            });
        }
        self.assign(ty, [ty, Type::U32], |this, [address, rank]| {
            let address = this.cluster_address(address, ty, window);
            let within = this.with(address, Binary::And, word((1 << RANK_SHIFT) - 1));
            let block = this.with(rank, Binary::ShiftLeft, word(RANK_SHIFT));
            let mapped = this.with(block, Binary::Or, within);
            match window {
                Some(_) => this.convert(Scalar::U32, ty.scalar(), mapped),
                None => this.generic_address(mapped, Type::U32, Some(Window::ClusterShared)),
            }
        })
    }

    /// Takes the hints about eviction and prefetching, with the policy that may be the last argument.
    pub(super) fn take_cache_hints(&mut self) {
        if self.take("L2::cache_hint") {
            self.arguments.pop();
        }
        while self
            .take_with(|word| (word.starts_with("L1::") || word.starts_with("L2::")).then_some(()))
            .is_some()
        {}
    }

    pub(super) fn take_vector(&mut self) -> usize {
        self.take_one(&[("v2", 2), ("v4", 4), ("v8", 8)]).unwrap_or(1)
    }

    fn access(&mut self, address: &Argument) -> Result<Access> {
        let window = self.take_window();
        let address = Address { base: Base::Pointer(self.pointer(address, window)?), index: None, offset: 0 };
        let (first, second) = (self.take_one(&CACHES), self.take_one(&CACHES));
        self.ignore(&["weak", "mmio"]);
        let cache = if second == Some(Cache::ReadOnly) { second } else { first };
        Ok(Access {
            address,
            subject: self.target.subject(""),
            volatile: self.take("volatile"),
            cache: cache.unwrap_or_default(),
        })
    }

    /// The order and scope of a load or store that has them.
    fn ordered_access(&mut self, op: AtomicOp, ty: Type) -> Result<Option<Intrinsic>> {
        let Some(order) = self.take_one(&ORDERS) else { return Ok(None) };
        Ok(Some(Intrinsic::Atomic(Atomic {
            op,
            number: ty.stored().into(),
            scope: self.expect_one(&SCOPES)?,
            order,
        })))
    }

    fn vector_bytes(&self, ty: Type, count: usize) -> Result<u64> {
        let (bytes, most) =
            (ty.stored().size() * count as u64, if self.statement.architecture >= 100 { 32 } else { 16 });
        self.require(ty.bits() >= 8 && bytes <= most).map(|()| bytes)
    }

    pub(super) fn load(&mut self) -> Result<()> {
        self.take_cache_hints();
        let (count, ty, [to, from]) = (self.take_vector(), self.take_type()?, self.arguments()?);
        let (scalar, size) = (ty.stored(), self.vector_bytes(ty, count)?);
        let (mut from, ordered) = (self.access(&from)?, self.ordered_access(AtomicOp::Load, ty)?);
        if count > 1 && ordered.is_none() {
            // A vector is one request, as a copy of a `float4` is.
            let parts = self.target.scratch(scalar, count);
            self.target.emit(Op::Copy { to: parts, from, size, align: size });
            from = parts;
        }
        let mut values = Vec::new();
        for from in elements_of(from, scalar, count) {
            values.push(match ordered {
                Some(load) => {
                    let pointer = self.address_of(from);
                    self.call(load, &[pointer])
                }
                None => self.compute(scalar, |to| Op::Load { scalar, to, from }),
            });
        }
        self.write_vector(&to, ty, &values)
    }

    pub(super) fn store(&mut self) -> Result<()> {
        self.take_cache_hints();
        let is_async = self.take("async");
        let (count, ty, [to, from]) = (self.take_vector(), self.take_type()?, self.first_arguments()?);
        let (scalar, size, values) =
            (ty.stored(), self.vector_bytes(ty, count)?, self.read_vector(&from, ty, count)?);
        let (to, ordered) = (self.access(&to)?, self.ordered_access(AtomicOp::Store, ty)?);
        let parts = if count > 1 && ordered.is_none() { self.target.scratch(scalar, count) } else { to };
        for (to, value) in elements_of(parts, scalar, count).zip(values) {
            match ordered {
                Some(store) => {
                    let pointer = self.address_of(to);
                    self.effect(store, &[pointer, value]);
                }
                None => self.target.emit(Op::Store { scalar, to, value }),
            }
        }
        if parts != to {
            self.target.emit(Op::Copy { to, from: parts, size, align: size });
        }
        if is_async { self.complete_bytes(size) } else { self.no_more_arguments() }
    }

    /// `st.async` and `red.async` count their bytes on an mbarrier.
    fn complete_bytes(&mut self, size: u64) -> Result<()> {
        if !self.take("mbarrier::complete_tx::bytes") {
            return Err(self.unsupported());
        }
        let [barrier] = self.arguments()?;
        let barrier = self.pointer(&barrier, Some(Window::ClusterShared))?;
        self.effect(Ptx::Mbarrier(Mbarrier::CompleteBytes), &[barrier, word(size as u32)]);
        Ok(())
    }

    fn address_of(&mut self, access: Access) -> Operand {
        self.compute(Scalar::U64, |to| Op::AddressOf { to, address: access.address, inner: None })
    }

    /// `atom` and `red`. Each element of a vector or a pair is atomic on its own.
    pub(super) fn atomic(&mut self) -> Result<()> {
        self.take_cache_hints();
        self.ignore(&["noftz"]);
        let (op, count, ty, is_async) =
            (self.expect_one(&ATOMICS)?, self.take_vector(), self.take_type()?, self.take("async"));
        let number = match (ty.number, op) {
            (Number::Float(Format::F16), AtomicOp::Add) => ir::Number::Half,
            (Number::Float(Format::Bf16), AtomicOp::Add) => ir::Number::Bfloat16,
            (Number::Float(_), AtomicOp::Add) | (Number::Signed(_) | Number::Unsigned(_), _)
                if ty.bits() >= 32 =>
            {
                ty.stored().into()
            }
            (Number::Unsigned(16), AtomicOp::CompareSwap) => ir::Number::U16,
            _ if count > 1 => return Err(self.unsupported()),
            _ => return Err(self.malformed()),
        };
        let (scope, order) = (self.take_one(&SCOPES), self.take_one(&ORDERS));
        let (scope, order) = (scope.unwrap_or(Scope::Device), order.unwrap_or(MemoryOrder::Relaxed));
        let atomic = Intrinsic::Atomic(Atomic { op, number, scope, order });
        let to = if self.name() == "atom" { Some(self.next_argument()?) } else { None };
        let [address, values] = self.first_arguments()?;
        let (access, values) = (self.access(&address)?, self.read_vector(&values, ty, count)?);
        let replacement = match op {
            AtomicOp::CompareSwap => Some(self.next_argument().and_then(|new| self.read(&new, ty))?),
            _ => None,
        };
        let mut old = Vec::new();
        for (access, value) in elements_of(access, ty.stored(), count).zip(values) {
            old.push(if ty.paired {
                self.atomic_on_pair(atomic, access, value)
            } else {
                let pointer = self.address_of(access);
                self.call(atomic, &[pointer, value].into_iter().chain(replacement).collect::<Vec<_>>())
            });
        }
        to.map_or(Ok(()), |to| self.write_vector(&to, ty, &old))?;
        if is_async { self.complete_bytes(ty.stored().size()) } else { self.no_more_arguments() }
    }

    fn atomic_on_pair(&mut self, atomic: Intrinsic, access: Access, pair: Operand) -> Operand {
        let (halves, mut old) = (self.unpack(pair, Scalar::U32, Type::unsigned(16), 2), Vec::new());
        for (access, half) in elements_of(access, Scalar::U16, 2).zip(halves) {
            let pointer = self.address_of(access);
            old.push(self.call(atomic, &[pointer, half]));
        }
        self.pack(&old, Type::unsigned(16), Scalar::U32)
    }

    /// `createpolicy` makes a value that only the caches read.
    pub(super) fn create_policy(&mut self) -> Result<()> {
        let to = self.next_argument()?;
        self.hint().and_then(|()| self.write(&to, Type::U64, constant(Scalar::U64, 0)))
    }
}

fn elements_of(whole: Access, scalar: Scalar, count: usize) -> impl Iterator<Item = Access> {
    let at = move |index: i64| Address {
        offset: whole.address.offset + index * scalar.size() as i64,
        ..whole.address
    };
    (0..count as i64).map(move |index| Access { address: at(index), ..whole })
}
