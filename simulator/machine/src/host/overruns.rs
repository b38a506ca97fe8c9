//! Overruns by the host that stay inside their allocation: into a `vector`'s spare capacity, and by a library
//! function from a struct's array into the next field.

use std::ops::Range;

use warpsim_ir::Location;

use crate::memory::{Allocation, pointer};
use crate::{Finding, Machine, Problem};

/// A struct's array that a library function has been given.
#[derive(Clone, Copy, Default)]
pub(crate) struct Field {
    address: u64,
    size: u64,
    /// Zero unless the array starts its struct.
    struct_size: u64,
    call: Location,
}

/// The bundled `<vector>` says how many bytes its elements take, whenever that changes.
#[inline(never)]
pub(super) fn set_vector_size(table: &mut [Allocation], address: u64, size: u64, capacity: u64) {
    // A pool's allocation holds more than this vector.
    let is_own = |found: &&mut Allocation| (found.region.start, found.region.size) == (address, capacity);
    if let Some(allocation) = table.get_mut(pointer::id(address) as usize).filter(is_own) {
        allocation.in_use = size;
        allocation.open_to_host();
    }
}

impl Machine<'_> {
    pub fn note_field(&mut self, address: u64, size: u64, struct_size: u64) {
        if self.settings.checks {
            self.host.field = Field { address, size, struct_size, call: self.location() };
        }
    }

    /// Call for an access that lies inside its allocation.
    pub(crate) fn check_inner_overrun(&mut self, address: u64, range: &Range<usize>) {
        let (allocation, end) = (&mut self.memory[pointer::id(address)], range.end as u64);
        let (field, length) = (self.host.field, range.len() as u64);
        let into_field = address.wrapping_sub(field.address);
        let problem = if end > allocation.in_use {
            let size = std::mem::replace(&mut allocation.in_use, allocation.region.size);
            // One finding is enough, so the spare bytes are not reported again, or as unset.
            allocation.storage.define(size as usize..allocation.storage.size());
            allocation.open_to_host();
            Problem::SpareCapacity { size, end }
        } else if into_field < field.size && into_field + length > field.size {
            // The first array of a struct can stand for the whole struct, or for an array of them.
            let is_whole = into_field == 0 && length.checked_rem(field.struct_size) == Some(0);
            if is_whole || self.location() != field.call {
                return;
            }
            Problem::FieldOverrun { size: field.size, end: into_field + length }
        } else {
            return;
        };
        self.findings.add(Finding { problem, location: self.location(), thread: None });
    }
}
