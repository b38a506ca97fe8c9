//! The host interpreter's instruction: an opcode, and five numbers that it reads in its own way.

use crate::ops::ScalarFn;
use crate::ops::dispatch::CallSite;

/// `COUNT_UP` adds the register in the last field to the test's `a`, and is then `LESS_32`. `GENERAL` and
/// `DIVIDE` call the step's function; its result is a NaN if, shifted left by `shift`, it exceeds the register in the
/// last field. `LEAVE` names one of its code's exits. `MAY_WRAP` is a rare checked operation, left to the caller.
///
/// The commonest come first, where the dispatch finds them with the fewest tests.
pub mod opcode {
    numbered! { 0;
        LOAD_32 STORE_32 LOAD_64 COUNT_UP CHECKED_ADD_32 ADD_F32 MULTIPLY_F32 GENERAL
        EQUAL LESS_32 LESS_64 BELOW LEAVE MOVE STORE_64 ADD_64
        JUMP LOAD_8 STORE_8 ADDRESS_OF ADD_32 CHECKED_MULTIPLY_32 WIDEN DIVIDE
        SUBTRACT_F32 ADD_F64 MULTIPLY_F64 INT_TO_F32 F32_TO_F64 CHECKED_SUBTRACT_32 MULTIPLY_32 AND
        SUBTRACT_32 SUBTRACT_64 MULTIPLY_64 OR XOR DIVIDE_F32 VECTOR_SIZE SUBTRACT_F64
        LOAD_SIGNED_8 LOAD_16 LOAD_SIGNED_16 STORE_16
        CHECKED_ADD_64 CHECKED_SUBTRACT_64 CHECKED_MULTIPLY_64 MAY_WRAP
    }
}

#[derive(Clone, Copy)]
pub struct Step {
    pub opcode: u8,
    pub shift: u8,
    pub call_site: CallSite,
    pub fields: [u32; 5],
    pub general: ScalarFn,
}

#[derive(Clone, Copy)]
pub struct Three {
    pub to: u32,
    pub a: u32,
    pub b: u32,
}

#[derive(Clone, Copy)]
pub struct Test {
    pub a: u32,
    pub b: u32,
    pub then: u32,
    pub otherwise: u32,
}

/// `base + index * scale + offset`. A 32-bit signed index is widened by shifting left and right by `shift`.
#[derive(Clone, Copy)]
pub struct Place {
    pub base: u32,
    pub index: u32,
    /// The register after this one holds the largest index that needs no check, as an unsigned number.
    pub scale: u32,
    pub offset: u32,
    pub shift: u8,
}

impl Step {
    pub fn with(opcode: u8, fields: [u32; 5]) -> Self {
        Self { opcode, shift: 0, call_site: CallSite::default(), fields, general: |a, _, _| a }
    }

    pub fn test(opcode: u8, Test { a, b, then, otherwise }: Test) -> Self {
        Self::with(opcode, [a, b, then, otherwise, 0])
    }

    /// `register` is loaded or stored.
    pub fn access(opcode: u8, register: u32, Place { base, index, scale, offset, shift }: Place) -> Self {
        Self { shift, ..Self::with(opcode, [register, base, index, scale, offset]) }
    }

    pub fn is_test(&self) -> bool {
        (opcode::EQUAL..=opcode::BELOW).contains(&self.opcode)
    }

    #[inline(always)]
    pub fn three(&self) -> Three {
        Three { to: self.fields[0], a: self.fields[1], b: self.fields[2] }
    }

    #[inline(always)]
    pub fn as_test(&self) -> Test {
        let [a, b, then, otherwise, _] = self.fields;
        Test { a, b, then, otherwise }
    }

    #[inline(always)]
    pub fn place(&self) -> Place {
        let [_, base, index, scale, offset] = self.fields;
        Place { base, index, scale, offset, shift: self.shift }
    }
}

impl Place {
    #[inline(always)]
    pub fn index(&self, register: impl Fn(u32) -> u64) -> u64 {
        ((register(self.index) << self.shift) as i64 >> self.shift) as u64
    }

    #[inline(always)]
    pub fn address(&self, register: impl Fn(u32) -> u64) -> u64 {
        let index = self.index(&register);
        let start = register(self.base).wrapping_add(register(self.offset));
        start.wrapping_add(index.wrapping_mul(register(self.scale)))
    }
}

/// Panics unless each step names only these registers and leads only to another of the steps. The inner loop
/// relies on that, and it can fail only through a bug in the decoder.
pub fn verify(steps: &[Step], registers: usize) {
    let is_register = |&field: &u32| (field as usize) < registers;
    let is_step = |&field: &u32| (field as usize) < steps.len();
    for (position, step) in steps.iter().enumerate() {
        let [a, b, then, otherwise, last] = &step.fields;
        let is_sound = match step.opcode {
            opcode::LEAVE => true,
            opcode::JUMP => is_step(a),
            opcode::EQUAL..=opcode::BELOW | opcode::COUNT_UP => {
                [a, b, last].into_iter().all(is_register) && is_step(then) && is_step(otherwise)
            }
            _ => {
                step.fields.iter().all(is_register)
                    && is_register(&(step.fields[3] + 1))
                    && position + 1 < steps.len()
            }
        };
        assert!(is_sound, "host step {position} was decoded wrongly");
    }
}
