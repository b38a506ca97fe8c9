//! The host's inner loop: arithmetic, jumps, and loads and stores that raise no question.

use super::code::Code;
use super::overruns::set_vector_size;
use super::step::{Place, Step, Three, opcode};
use crate::memory::{Allocation, pointer};
use crate::ops::dispatch::mark;

/// Why the loop stopped, with its step not yet done.
pub enum Interrupt {
    /// Indexes the code's exits.
    Exit(u32),
    /// A load or store needs the full checks.
    Access(u64),
    DivisionByZero,
    /// A checked operation may wrap.
    Overflow,
    /// The result is a NaN.
    Nan,
    /// The fuel ran out at a jump, or one step was asked for.
    Paused,
}

/// A frame's registers, indexed without checks. Each method requires that the frame has the registers named.
struct Registers<'a>(&'a mut [u64]);

impl Registers<'_> {
    #[inline(always)]
    unsafe fn get(&self, register: u32) -> u64 {
        debug_assert!((register as usize) < self.0.len());
        // SAFETY: the caller promised it.
        unsafe { *self.0.get_unchecked(register as usize) }
    }

    #[inline(always)]
    unsafe fn set(&mut self, register: u32, bits: u64) {
        debug_assert!((register as usize) < self.0.len());
        // SAFETY: the caller promised it.
        unsafe { *self.0.get_unchecked_mut(register as usize) = bits }
    }

    #[inline(always)]
    unsafe fn address(&self, place: &Place) -> u64 {
        // SAFETY: the caller promised it.
        place.address(|register| unsafe { self.get(register) })
    }

    #[inline(always)]
    unsafe fn bits(&mut self, three: &Three, operation: impl Fn(u64, u64) -> u64) {
        // SAFETY: the caller promised it.
        unsafe { self.set(three.to, operation(self.get(three.a), self.get(three.b))) }
    }

    #[inline(always)]
    unsafe fn words(&mut self, three: &Three, operation: impl Fn(u32, u32) -> u32) {
        // SAFETY: the caller promised it.
        unsafe { self.bits(three, |a, b| operation(a as u32, b as u32).into()) }
    }
}

/// The offset, if `size` bytes there lie below `limit`. A negative one becomes huge.
#[inline(always)]
fn offset_within(address: u64, size: usize, limit: u64) -> Option<usize> {
    let offset = pointer::offset(address) as u64;
    (offset < limit && limit - offset >= size as u64).then_some(offset as usize)
}

#[inline(always)]
fn read<const SIZE: usize>(table: &[Allocation], address: u64) -> Option<[u8; SIZE]> {
    let allocation = table.get(pointer::id(address) as usize)?;
    let offset = offset_within(address, SIZE, allocation.readable)?;
    let storage = &allocation.storage;
    // SAFETY: `readable` never exceeds the storage's size.
    storage
        .surely_defined(offset, SIZE)
        .then(|| unsafe { storage.pointer().add(offset).cast::<[u8; SIZE]>().read() })
}

#[inline(always)]
fn write<const SIZE: usize>(table: &mut [Allocation], address: u64, bytes: [u8; SIZE]) -> Option<()> {
    let allocation = table.get_mut(pointer::id(address) as usize)?;
    let offset = offset_within(address, SIZE, allocation.writable)?;
    // SAFETY: `writable` never exceeds the storage's size.
    unsafe { allocation.storage.pointer().add(offset).cast::<[u8; SIZE]>().write(bytes) };
    allocation.storage.define_few(offset, SIZE);
    Some(())
}

/// Copies a small object that is wholly defined and open to the host.
pub fn copy(table: &mut [Allocation], to: u64, from: u64, size: usize) -> Option<()> {
    let source = table.get(pointer::id(from) as usize)?;
    let read = offset_within(from, size, source.readable)?;
    source.storage.first_undefined(read..read + size).is_none().then_some(())?;
    let source = source.storage.pointer();
    let target = table.get_mut(pointer::id(to) as usize)?;
    let written = offset_within(to, size, target.writable)?;
    // SAFETY: both ranges were found to be inside their storage.
    unsafe { std::ptr::copy(source.add(read), target.storage.pointer().add(written), size) };
    target.storage.define(written..written + size);
    Some(())
}

/// Runs from `*next`, counting steps in `*work`, until something needs the caller or `*work` passes `due`.
#[inline(never)]
pub fn run<const ONE_STEP: bool>(
    code: &Code,
    registers: &mut [u64],
    table: &mut [Allocation],
    next: &mut u32,
    work: &mut u64,
    due: u64,
) -> Interrupt {
    let steps = if ONE_STEP { code.single_steps() } else { code.steps() };
    assert!(registers.len() == code.registers().len() && (*next as usize) < steps.len());
    let (mut registers, mut pc, mut done) = (Registers(registers), *next, *work);
    let interrupt = loop {
        // SAFETY: the first step was checked above, and the code was verified to lead only to its own steps.
        let step = unsafe { steps.get_unchecked(pc as usize) };
        done += 1;
        macro_rules! leaf {
            ($opcode:expr) => {
                // SAFETY: the code was verified to name only its own registers, and the frame has as many.
                match unsafe { execute::<{ $opcode }>(step, &mut registers, table) } {
                    Ok(None) => pc += 1,
                    Ok(Some(target)) if std::mem::replace(&mut pc, target) >= target && done > due => {
                        break Interrupt::Paused
                    }
                    Ok(Some(_)) => {}
                    Err(interrupt) => break interrupt,
                }
            };
        }
        let opcode = step.opcode;
        if opcode < 8 {
            bisect!(opcode, leaf, 0, [4 2 1])
        } else if opcode < 16 {
            bisect!(opcode, leaf, 8, [4 2 1])
        } else {
            bisect!(opcode, leaf, 16, [16 8 4 2 1])
        }
        if ONE_STEP {
            break Interrupt::Paused;
        }
    };
    (*next, *work) = (pc, done);
    interrupt
}

/// Gives the step to jump to, if not the next.
///
/// # Safety
/// The frame has the registers that the step names.
#[inline(always)]
unsafe fn execute<const OPCODE: u8>(
    step: &Step,
    registers: &mut Registers,
    table: &mut [Allocation],
) -> Result<Option<u32>, Interrupt> {
    use opcode::*;
    macro_rules! branch {
        (|$a:ident, $b:ident| $holds:expr) => {{
            let test = step.as_test();
            let ($a, $b) = (registers.get(test.a), registers.get(test.b));
            // A real branch lets the processor run ahead, where a conditional move would make it wait.
            return Ok(Some(if $holds {
                mark::<0>();
                test.then
            } else {
                test.otherwise
            }));
        }};
    }
    macro_rules! address_in_row {
        () => {{
            let (place, address) = (step.place(), registers.address(&step.place()));
            if place.index(|register| registers.get(register)) > registers.get(place.scale + 1) {
                return Err(Interrupt::Access(address));
            }
            address
        }};
    }
    macro_rules! checked {
        ($ty:ty, $register:ty, $method:ident) => {{
            let Three { to, a, b } = step.three();
            let result =
                (registers.get(a) as $ty).$method(registers.get(b) as $ty).ok_or(Interrupt::Overflow)?;
            registers.set(to, result as $register as u64);
        }};
    }
    macro_rules! real {
        ($ty:ty, $bits:ty, $operator:tt) => {{
            let Three { to, a, b } = step.three();
            let result = <$ty>::from_bits(registers.get(a) as $bits) $operator <$ty>::from_bits(registers.get(b) as $bits);
            if result.is_nan() {
                return Err(Interrupt::Nan);
            }
            registers.set(to, result.to_bits().into());
        }};
    }
    macro_rules! load {
        ($ty:ty, $register:ty) => {{
            let address = address_in_row!();
            let bytes = read(table, address).ok_or(Interrupt::Access(address))?;
            registers.set(step.fields[0], <$ty>::from_le_bytes(bytes) as $register as u64);
        }};
    }
    macro_rules! store {
        ($ty:ty) => {{
            let address = address_in_row!();
            write(table, address, (registers.get(step.fields[0]) as $ty).to_le_bytes())
                .ok_or(Interrupt::Access(address))?;
        }};
    }
    let three = &step.three();
    // SAFETY: the caller promised it.
    unsafe {
        match OPCODE {
            EQUAL => branch!(|a, b| a == b),
            LESS_32 => branch!(|a, b| (a as i32) < b as i32),
            LESS_64 => branch!(|a, b| (a as i64) < b as i64),
            BELOW => branch!(|a, b| a < b),
            COUNT_UP => {
                registers.words(
                    &Three { to: step.fields[0], a: step.fields[0], b: step.fields[4] },
                    u32::wrapping_add,
                );
                branch!(|a, b| (a as i32) < b as i32)
            }
            JUMP => return Ok(Some(step.fields[0])),
            MOVE => registers.bits(three, |a, _| a),
            ADD_32 => registers.words(three, u32::wrapping_add),
            SUBTRACT_32 => registers.words(three, u32::wrapping_sub),
            MULTIPLY_32 => registers.words(three, u32::wrapping_mul),
            ADD_64 => registers.bits(three, u64::wrapping_add),
            SUBTRACT_64 => registers.bits(three, u64::wrapping_sub),
            MULTIPLY_64 => registers.bits(three, u64::wrapping_mul),
            AND => registers.bits(three, |a, b| a & b),
            OR => registers.bits(three, |a, b| a | b),
            XOR => registers.bits(three, |a, b| a ^ b),
            ADD_F32 => real!(f32, u32, +),
            SUBTRACT_F32 => real!(f32, u32, -),
            MULTIPLY_F32 => real!(f32, u32, *),
            DIVIDE_F32 => real!(f32, u32, /),
            ADD_F64 => real!(f64, u64, +),
            SUBTRACT_F64 => real!(f64, u64, -),
            MULTIPLY_F64 => real!(f64, u64, *),
            WIDEN => registers.bits(three, |a, _| a as i32 as u64),
            INT_TO_F32 => registers.words(three, |a, _| (a as i32 as f32).to_bits()),
            F32_TO_F64 => registers.bits(three, |a, _| f64::from(f32::from_bits(a as u32)).to_bits()),
            DIVIDE if registers.get(three.b) == 0 => return Err(Interrupt::DivisionByZero),
            GENERAL | DIVIDE => {
                let (a, b, c) =
                    (registers.get(three.a), registers.get(three.b), registers.get(step.fields[3]));
                let result = step.call_site.call(|| (step.general)(a, b, c));
                if result << step.shift > registers.get(step.fields[4]) {
                    return Err(Interrupt::Nan);
                }
                registers.set(three.to, result);
            }
            ADDRESS_OF => {
                let address = address_in_row!();
                registers.set(three.to, address)
            }
            LOAD_8 => load!(u8, u32),
            LOAD_SIGNED_8 => load!(i8, u32),
            LOAD_16 => load!(u16, u32),
            LOAD_SIGNED_16 => load!(i16, u32),
            LOAD_32 => load!(u32, u32),
            LOAD_64 => load!(u64, u64),
            CHECKED_ADD_32 => checked!(i32, u32, checked_add),
            CHECKED_SUBTRACT_32 => checked!(i32, u32, checked_sub),
            CHECKED_MULTIPLY_32 => checked!(i32, u32, checked_mul),
            VECTOR_SIZE => set_vector_size(
                table,
                registers.get(three.to),
                registers.get(three.a),
                registers.get(three.b),
            ),
            MAY_WRAP => return Err(Interrupt::Overflow),
            CHECKED_ADD_64 => checked!(i64, u64, checked_add),
            CHECKED_SUBTRACT_64 => checked!(i64, u64, checked_sub),
            CHECKED_MULTIPLY_64 => checked!(i64, u64, checked_mul),
            STORE_8 => store!(u8),
            STORE_16 => store!(u16),
            STORE_32 => store!(u32),
            STORE_64 => store!(u64),
            _ => return Err(Interrupt::Exit(step.fields[0])),
        }
    }
    Ok(None)
}
