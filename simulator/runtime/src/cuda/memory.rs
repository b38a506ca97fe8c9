//! Allocating, freeing and registering memory.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use warpsim_machine::{Region, Space};

use super::errors::{Error, Status, invalid_argument, require};
use super::time::HostCall;
use super::work::Work;
use crate::Runtime;
use crate::call::Halt;
use crate::external::{External, externals};
use crate::libc::HOST_MEMORY;
use crate::messages::{causes, findings};

/// `cudaMemoryType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MemoryType {
    Pageable,
    Pinned,
    Device,
    Managed,
}

const ALL_REGISTER_FLAGS: u32 = 0b1111;

/// What the driver keeps for itself.
const RESERVED_BYTES: u64 = 512 << 20;

#[derive(Default)]
pub(super) struct Memory {
    live: BTreeMap<u64, (Space, u64)>,
    device_bytes: u64,
    /// The space that each registered range had before, and its size.
    registered: BTreeMap<u64, (Space, u64)>,
    /// What was allocated in a capture, and so may be freed in one.
    captured: FxHashSet<u64>,
}

pub(super) const EXTERNALS: &[External] = externals! { runtime;
    Cuda __ws_allocate(_call: u64, out: u64, size: u64, memory_type: i32, has_valid_flags: bool) => {
        require(has_valid_flags || size == 0)?;
        runtime.forbid_during_capture(false)?;
        runtime.finish_uploads();
        let space = match memory_type {
            given if given == MemoryType::Pinned as i32 => Space::Pinned,
            given if given == MemoryType::Managed as i32 => Space::Managed,
            _ => Space::Device,
        };
        runtime.spend_on(HostCall::Allocate { pinned: (space == Space::Pinned).then_some(size) });
        runtime.allocate_into(out, size, space).map(drop)
    };
    Cuda __ws_allocate_in_stream(_call: u64, out: u64, size: u64, stream: u64) => {
        let address = runtime.allocate_into(out, size, Space::Device)?;
        if runtime.is_capturing(stream)? {
            runtime.cuda.memory.captured.insert(address);
        }
        runtime.submit(stream, Work::Allocate(address)).map(drop)
    };
    Cuda cudaFree(address: u64) => runtime.wait_and_release(address, &[Space::Device, Space::Managed]);
    Cuda cudaFreeHost(address: u64) => runtime.wait_and_release(address, &[Space::Pinned]);
    Cuda cudaFreeAsync(address: u64, stream: u64) => {
        require(address == 0 || !runtime.is_capturing(stream)? || runtime.cuda.memory.captured.contains(&address))?;
        runtime.submit(stream, Work::Free(address)).map(drop)
    };
    Cuda cudaMemGetInfo(free_out: u64, total_out: u64) => {
        let answers = [(free_out, runtime.free_device_bytes()), (total_out, runtime.config.card.memory_bytes)];
        answers.into_iter().filter(|&(out, _)| out != 0).try_for_each(|(out, bytes)| runtime.give(out, 8, bytes))
    };
    Cuda cudaHostRegister(address: u64, size: u64, flags: u32) => {
        require(flags <= ALL_REGISTER_FLAGS)?;
        runtime.forbid_during_capture(false)?;
        runtime.register(address, size)
    };
    Cuda cudaHostUnregister(address: u64) => runtime.unregister(address);
    Plain __ws_memory_type(address: u64) => Ok(runtime.memory_type(address) as u64);
};

pub(super) fn holds(region: &Region, address: u64, bytes: u64) -> bool {
    address >= region.start && address.saturating_add(bytes) <= region.start + region.size
}

impl Runtime<'_> {
    pub(super) fn live_region(&self, address: u64) -> Option<Region> {
        self.machine.region(address).filter(|region| region.freed.is_none())
    }

    pub(super) fn memory_type(&self, address: u64) -> MemoryType {
        match self.live_region(address).map(|region| region.space) {
            Some(Space::Pinned) => MemoryType::Pinned,
            Some(Space::Managed) => MemoryType::Managed,
            Some(Space::Device | Space::DeviceHeap | Space::Constant) => MemoryType::Device,
            _ => MemoryType::Pageable,
        }
    }

    fn free_device_bytes(&self) -> u64 {
        self.config.card.memory_bytes - RESERVED_BYTES - self.cuda.memory.device_bytes
    }

    fn allocate_into(&mut self, out: u64, size: u64, space: Space) -> Status<u64> {
        self.give(out, 8, 0)?;
        let address = self.allocate(space, size, self.machine.subject())?;
        self.give(out, 8, address)?;
        // A graph owns what is allocated while it is captured.
        if address != 0 && self.cuda.graphs.captures.is_empty() {
            self.watch_for_leak(address, size, space);
        }
        Ok(address)
    }

    /// Whether the address is that of a host variable that holds a pointer to the device's memory.
    pub(super) fn is_address_of_device_pointer(&self, address: u64) -> bool {
        let held = self.machine.inspect(address, 8).and_then(|bytes| bytes.try_into().ok());
        self.memory_type(address) == MemoryType::Pageable
            && held.is_some_and(|held| self.cuda.memory.live.contains_key(&u64::from_le_bytes(held)))
    }

    pub(super) fn allocate(&mut self, space: Space, size: u64, name: &str) -> Status<u64> {
        let room = if space == Space::Device { self.free_device_bytes() } else { HOST_MEMORY };
        if size > room {
            return Err(Error::MemoryAllocation.because(if (size as i64) < 0 {
                let signed = size as i64;
                causes::negative_size(signed)
            } else {
                causes::out_of_memory(size, room)
            }));
        }
        if size == 0 {
            return Ok(0);
        }
        let address = self.machine.allocate(space, size, name)?;
        self.cuda.memory.live.insert(address, (space, size));
        self.cuda.memory.device_bytes += if space == Space::Device { size } else { 0 };
        Ok(address)
    }

    fn wait_and_release(&mut self, address: u64, spaces: &[Space]) -> Status {
        self.forbid_during_capture(false)?;
        if address == 0 {
            return Ok(());
        }
        self.synchronize_device()?;
        let pinned = self.cuda.memory.live.get(&address).filter(|(space, _)| *space == Space::Pinned);
        self.spend_on(HostCall::Free { pinned: pinned.map(|&(_, size)| size) });
        self.release(address, spaces)
    }

    pub(super) fn release(&mut self, address: u64, spaces: &[Space]) -> Status {
        let is_allocation = self.cuda.memory.live.contains_key(&address);
        if !is_allocation && self.is_variable(address, spaces) {
            return Err(Error::InvalidValue.because(causes::freeing_a_variable()));
        }
        self.machine.free(address, spaces).map_err(|_| Error::InvalidValue.because(causes::cannot_free()))?;
        self.leaks.freed(address);
        if let Some((Space::Device, size)) = self.cuda.memory.live.remove(&address) {
            self.cuda.memory.device_bytes -= size;
        }
        Ok(())
    }

    /// Whether live memory in one of the spaces starts here.
    fn is_variable(&self, address: u64, spaces: &[Space]) -> bool {
        self.live_region(address)
            .is_some_and(|region| region.start == address && spaces.contains(&region.space))
    }

    pub(super) fn release_all_memory(&mut self) -> Result<(), Halt> {
        let memory = std::mem::take(&mut self.cuda.memory);
        for (address, (space, _)) in memory.live {
            self.machine.free(address, &[space])?;
            self.leaks.freed(address);
        }
        for (address, (space, _)) in memory.registered {
            self.machine.set_space(address, space);
        }
        Ok(())
    }

    /// The last registered range that has some of these bytes, and the space that it had before.
    fn registration_in(&self, start: u64, size: u64) -> Option<(u64, Space)> {
        let (&address, &(space, bytes)) =
            self.cuda.memory.registered.range(..start.saturating_add(size)).next_back()?;
        (address + bytes > start).then_some((address, space))
    }

    /// The whole allocation counts as pinned while any part of it is registered.
    fn register(&mut self, address: u64, size: u64) -> Status {
        let region = self.live_region(address).ok_or_else(invalid_argument)?;
        if self.registration_in(address, size).is_some() {
            return Err(Error::HostMemoryAlreadyRegistered.because(causes::already_pinned()));
        }
        let earlier = self.registration_in(region.start, region.size).map(|(_, space)| space);
        let is_pageable = earlier.is_some() || self.memory_type(address) == MemoryType::Pageable;
        require(size > 0 && holds(&region, address, size) && is_pageable)?;
        self.cuda.memory.registered.insert(address, (earlier.unwrap_or(region.space), size));
        self.machine.set_space(address, Space::Pinned);
        Ok(())
    }

    /// Lets `free` take memory that is still registered, as it does on a GPU.
    pub(crate) fn forget_registration(&mut self, start: u64) {
        if self.cuda.memory.registered.is_empty() {
            return;
        }
        let size =
            self.live_region(start).filter(|region| region.start == start).map_or(0, |region| region.size);
        while let Some((address, space)) =
            self.registration_in(start, size).filter(|&(address, _)| address >= start)
        {
            self.cuda.memory.registered.remove(&address);
            self.machine.set_space(address, space);
            self.warn(findings::freed_while_registered(self.machine.location()));
        }
    }

    fn unregister(&mut self, address: u64) -> Status {
        let Some((space, _)) = self.cuda.memory.registered.remove(&address) else {
            let is_unknown = address != 0 && self.memory_type(address) == MemoryType::Pageable;
            let error = if is_unknown { Error::HostMemoryNotRegistered } else { Error::InvalidValue };
            return Err(error.because(causes::not_registered()));
        };
        let waited = self.synchronize_device();
        if self
            .live_region(address)
            .is_none_or(|region| self.registration_in(region.start, region.size).is_none())
        {
            self.machine.set_space(address, space);
        }
        waited
    }
}
