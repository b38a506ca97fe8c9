//! The host's heap, and the functions that work on blocks of its memory.

use warpsim_machine::{Actor, Space};

use crate::Runtime;
use crate::call::{Answer, Halt, int};
use crate::external::{External, externals};

/// What the imagined host has. A larger request fails as it would there, and is no matter for a limit.
pub(crate) const HOST_MEMORY: u64 = 1 << 38;
const BYTES_PER_STEP: u64 = 32;

pub(super) const EXTERNALS: &[External] = externals! { runtime;
    Plain malloc(size: u64) => runtime.malloc(size);
    Plain calloc(count: u64, size: u64) => runtime.calloc(count.saturating_mul(size));
    Plain realloc(old: u64, size: u64) => runtime.realloc(old, size);
    Plain free(address: u64) => runtime.free(address);
    Plain memcpy(to: u64, from: u64, size: u64) => runtime.copy_host(to, from, size);
    Plain memmove(to: u64, from: u64, size: u64) => runtime.copy_host(to, from, size);
    Plain memset(to: u64, value: i32, size: u64) => {
        runtime.check_fill_value("memset", value);
        runtime.fill_host(to, value as u8, size)
    };
    Plain __ws_field(field: u64, size: u64, struct_size: u64) => {
        runtime.machine.note_field(field, size, struct_size);
        Ok(0)
    };
    Plain memcmp(left: u64, right: u64, size: u64) => runtime.memcmp(left, right, size);
    Plain strlen(text: u64) => {
        let length = runtime.machine.read_string(text, u64::MAX)?.len() as u64;
        runtime.charge_bytes(length).and(Ok(length))
    };
};

impl Runtime<'_> {
    /// Counts bulk work against the limit, so that a loop of large copies cannot outlast it.
    pub(crate) fn charge_bytes(&mut self, bytes: u64) -> Result<(), Halt> {
        Ok(self.machine.charge(bytes / BYTES_PER_STEP)?)
    }

    fn malloc(&mut self, size: u64) -> Answer {
        if size > HOST_MEMORY {
            return Ok(0);
        }
        let address = self.machine.allocate(Space::Heap, size, "")?;
        self.watch_for_leak(address, size, Space::Heap);
        Ok(address)
    }

    fn calloc(&mut self, size: u64) -> Answer {
        let address = self.malloc(size)?;
        if address == 0 { Ok(0) } else { self.fill_host(address, 0, size) }
    }

    fn free(&mut self, address: u64) -> Answer {
        if address != 0 {
            self.forget_registration(address);
            self.machine.free(address, &[Space::Heap])?;
            self.leaks.freed(address);
        }
        Ok(0)
    }

    fn realloc(&mut self, old: u64, size: u64) -> Answer {
        if old != 0 && size == 0 {
            return self.free(old);
        }
        let new = self.malloc(size)?;
        if old != 0 && new != 0 {
            let kept = self.machine.region(old).map_or(0, |region| region.size.min(size));
            self.copy_host(new, old, kept)?;
            self.free(old)?;
        }
        Ok(new)
    }

    fn copy_host(&mut self, to: u64, from: u64, size: u64) -> Answer {
        if size > 0 {
            self.machine.copy(to, from, size, Actor::Host)?;
        }
        self.charge_bytes(size).and(Ok(to))
    }

    fn fill_host(&mut self, to: u64, byte: u8, size: u64) -> Answer {
        if size > 0 {
            self.machine.fill(to, byte, size, Actor::Host)?;
        }
        self.charge_bytes(size).and(Ok(to))
    }

    fn memcmp(&mut self, left: u64, right: u64, size: u64) -> Answer {
        if size == 0 {
            return Ok(0);
        }
        let left = self.machine.peek(left, size)?.to_vec();
        let right = self.machine.peek(right, size)?;
        let order =
            left.iter().zip(right).map(|(&a, &b)| i32::from(a) - i32::from(b)).find(|&order| order != 0);
        self.charge_bytes(size)?;
        int(order.unwrap_or(0))
    }
}
