//! The host's heap, and the functions that work on blocks of its memory.

use warpsim_machine::{Actor, Space};

use crate::Runtime;
use crate::call::{Answer, Function, Halt, int};

/// What the imagined host has. A larger request fails as it would there, and is no matter for a limit.
pub(crate) const HOST_MEMORY: u64 = 1 << 38;
const BYTES_A_STEP: u64 = 32;

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        "malloc" => |runtime, arguments| runtime.malloc(arguments.get(0)),
        "calloc" => |runtime, arguments| {
            let size = arguments.get(0).saturating_mul(arguments.get(1));
            let address = runtime.malloc(size)?;
            if address != 0 {
                runtime.fill_host(address, 0, size)?;
            }
            Ok(address)
        },
        "realloc" => |runtime, arguments| runtime.realloc(arguments.get(0), arguments.get(1)),
        "free" => |runtime, arguments| runtime.free(arguments.get(0)),
        "memcpy" | "memmove" => {
            |runtime, arguments| runtime.copy_host(arguments.get(0), arguments.get(1), arguments.get(2))
        }
        "memset" => {
            |runtime, arguments| runtime.fill_host(arguments.get(0), arguments.get(1) as u8, arguments.get(2))
        }
        "memcmp" => |runtime, arguments| runtime.memcmp(arguments.get(0), arguments.get(1), arguments.get(2)),
        "strlen" => |runtime, arguments| {
            let length = runtime.machine.read_string(arguments.get(0), u64::MAX)?.len() as u64;
            runtime.charge_bytes(length)?;
            Ok(length)
        },
        _ => return None,
    })
}

impl Runtime<'_> {
    /// Counts bulk work against the limit, so that a loop of large copies cannot outlast it.
    pub(crate) fn charge_bytes(&mut self, bytes: u64) -> Result<(), Halt> {
        Ok(self.machine.charge(bytes / BYTES_A_STEP)?)
    }

    fn malloc(&mut self, size: u64) -> Answer {
        if size > HOST_MEMORY { Ok(0) } else { Ok(self.machine.allocate(Space::Heap, size, "")?) }
    }

    fn free(&mut self, address: u64) -> Answer {
        if address != 0 {
            self.forget_registration(address);
            self.machine.free(address, &[Space::Heap])?;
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
