//! Reads, writes, fills and copies by the host or a stream, which the runtime builds its libraries from.

use std::ops::Range;

use crate::memory::{Footprint, Reach, Touch, Usage, pointer};
use crate::undefined::{Cause, Origin};
use crate::{Action, Actor, Agent, BadAccess, Machine, Order, Party, Space};

/// Copying this many bytes is charged as one step.
const BYTES_PER_STEP: u64 = 16;

const PAGE_BYTES: usize = 4096;

impl Machine<'_> {
    /// Reads bytes whose values matter, so uninitialised ones are a finding.
    pub fn read(&mut self, address: u64, length: u64) -> Result<&[u8], BadAccess> {
        let touch = Touch::bytes(Action::Read, length);
        let (id, range) = self.admit(address, touch, Actor::Host)?;
        if let Some(origin) = self.undefined_origin(id, range.clone(), touch) {
            self.findings.add(origin.finding(self.location()));
        }
        Ok(&self.memory[id].storage.bytes()[range])
    }

    /// Reads bytes that may include padding.
    pub fn peek(&mut self, address: u64, length: u64) -> Result<&[u8], BadAccess> {
        let (id, range) = self.admit(address, Touch::bytes(Action::Read, length), Actor::Host)?;
        Ok(&self.memory[id].storage.bytes()[range])
    }

    /// Reads bytes for a stream's work. With `used`, uninitialised ones are a finding.
    pub fn read_in_stream(
        &mut self,
        address: u64,
        length: u64,
        order: &Order,
        used: bool,
    ) -> Result<&[u8], BadAccess> {
        let touch = Touch::bytes(Action::Read, length);
        let (id, range) = self.admit(address, touch, Actor::Stream(order))?;
        if let Some(origin) = self.undefined_origin(id, range.clone(), touch).filter(|_| used) {
            self.findings.add(origin.finding(self.location()));
        }
        Ok(&self.memory[id].storage.bytes()[range])
    }

    /// Looks at live bytes without checking or reporting anything, for the wording of advice.
    pub fn inspect(&self, address: u64, length: u64) -> Option<&[u8]> {
        let storage = &self.memory.find(address)?.storage;
        let range = Touch::bytes(Action::Read, length).range(address, storage.size() as u64)?;
        Some(&storage.bytes()[range])
    }

    /// How many bytes of the allocation have no value.
    pub fn uninitialized_bytes(&self, address: u64) -> u64 {
        let Some(allocation) = self.memory.find(address) else { return 0 };
        allocation.storage.undefined_runs(0..allocation.storage.size()).map(|run| run.len() as u64).sum()
    }

    /// The bytes that have no value, counted from `address`.
    pub fn uninitialized_ranges(&self, address: u64, length: u64) -> impl Iterator<Item = Range<usize>> {
        self.memory.find(address).into_iter().flat_map(move |allocation| {
            let range = Touch::bytes(Action::Read, length)
                .range(address, allocation.storage.size() as u64)
                .unwrap_or_default();
            allocation
                .storage
                .undefined_runs(range.clone())
                .map(move |run| run.start - range.start..run.end - range.start)
        })
    }

    /// Makes an allocation part of a stream's work, so that using it any earlier is a race.
    pub fn allocate_in_stream(&mut self, address: u64, order: &Order) {
        let Some(region) = self.region(address).filter(|region| region.freed.is_none()) else { return };
        let agent = Agent::Copy { stream: order.stream, operation: order.operation };
        let party = Party { action: Action::Write, location: region.created, agent };
        let (bytes, touch) =
            (Footprint::of(0..region.size as usize), Touch::bytes(Action::Write, region.size));
        self.memory.enqueue(
            Usage { id: pointer::id(address), party, bytes, touch },
            order,
            &mut self.findings,
        );
    }

    /// The bytes before the terminator, or the first `most`.
    pub fn read_string(&mut self, address: u64, most: u64) -> Result<&[u8], BadAccess> {
        let bytes = self.memory.find(address).map_or(&[][..], |allocation| allocation.storage.bytes());
        let rest = usize::try_from(pointer::offset(address)).ok().and_then(|start| bytes.get(start..));
        let before_end = rest.unwrap_or_default().iter().zip(0..most).take_while(|(byte, _)| **byte != 0);
        let length = before_end.count();
        Ok(&self.read(address, most.min(length as u64 + 1))?[..length])
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), BadAccess> {
        self.write_as(address, bytes, Actor::Host)
    }

    pub fn write_as(&mut self, address: u64, bytes: &[u8], actor: Actor) -> Result<(), BadAccess> {
        let (id, range) = self.admit(address, Touch::bytes(Action::Write, bytes.len() as u64), actor)?;
        let storage = &mut self.memory[id].storage;
        storage.bytes_mut()[range.clone()].copy_from_slice(bytes);
        storage.define(range.clone());
        self.pass_on_uncomputed(None, id, range);
        Ok(())
    }

    pub fn fill(&mut self, to: u64, byte: u8, length: u64, actor: Actor) -> Result<(), BadAccess> {
        self.fill_object(to, byte, Touch::bytes(Action::Write, length), actor)
    }

    pub(crate) fn fill_object(
        &mut self,
        to: u64,
        byte: u8,
        touch: Touch,
        actor: Actor,
    ) -> Result<(), BadAccess> {
        let (id, range) = self.admit(to, touch, actor)?;
        let storage = &mut self.memory[id].storage;
        // Zeroing pages that were never touched would only make them cost memory.
        for page in storage.bytes_mut()[range.clone()].chunks_mut(PAGE_BYTES) {
            if page.len() < PAGE_BYTES || page.iter().fold(0, |differs, old| differs | (old ^ byte)) != 0 {
                page.fill(byte);
            }
        }
        storage.define(range.clone());
        self.pass_on_uncomputed(None, id, range);
        Ok(())
    }

    /// The two ranges may overlap. Uninitialised bytes stay so.
    pub fn copy(&mut self, to: u64, from: u64, length: u64, actor: Actor) -> Result<(), BadAccess> {
        self.copy_object(
            (to, Touch::bytes(Action::Write, length)),
            (from, Touch::bytes(Action::Read, length)),
            actor,
        )
    }

    pub(crate) fn copy_object(
        &mut self,
        to: (u64, Touch),
        from: (u64, Touch),
        actor: Actor,
    ) -> Result<(), BadAccess> {
        let (source, read) = self.admit(from.0, from.1, actor)?;
        let (target, written) = self.admit(to.0, to.1, actor)?;
        if (self.memory[source].region.space == Space::Device)
            != (self.memory[target].region.space == Space::Device)
        {
            self.note_transfer(source, read.clone());
        }
        let gaps: Vec<_> = self.memory[source].storage.undefined_runs(read.clone()).collect();
        let origin = gaps.first().and_then(|_| self.copied_origin(source, target, read.clone(), from.1));
        match self.memory.table.get_disjoint_mut([source as usize, target as usize]) {
            Ok([source, target]) => {
                target.storage.bytes_mut()[written.clone()]
                    .copy_from_slice(&source.storage.bytes()[read.clone()]);
            }
            Err(_) => self.memory[target].storage.bytes_mut().copy_within(read.clone(), written.start),
        }
        let storage = &mut self.memory[target].storage;
        storage.define(written.clone());
        for (index, gap) in gaps.into_iter().enumerate() {
            let start = written.start + (gap.start - read.start);
            storage.undefine(start..start + gap.len(), origin.as_ref().filter(|_| index == 0));
        }
        self.pass_on_uncomputed(Some(source), target, written);
        Ok(())
    }

    /// Results that the device never wrote are blamed on the copy that brings them to the host.
    fn copied_origin(&self, source: u32, target: u32, read: Range<usize>, touch: Touch) -> Option<Origin> {
        let on_device = |id: u32| self.memory[id].region.space == Space::Device;
        let blamed =
            self.memory[source].storage.inherited.is_some() || (on_device(source) && !on_device(target));
        blamed.then(|| self.undefined_origin(source, read, touch)).flatten()
    }

    pub(crate) fn undefined_origin(&self, id: u32, range: Range<usize>, touch: Touch) -> Option<Origin> {
        let allocation = &self.memory[id];
        let offset = allocation.storage.first_undefined(range)?;
        Some(allocation.storage.inherited.as_deref().cloned().unwrap_or_else(|| {
            let target = touch.target(allocation.region.clone(), pointer::start(id) + offset as u64);
            Origin::new(Cause::Memory(target), Some(self.location()), None)
        }))
    }

    /// Checks an access by the host or by a stream, races included.
    pub(crate) fn admit(
        &mut self,
        address: u64,
        touch: Touch,
        actor: Actor,
    ) -> Result<(u32, Range<usize>), BadAccess> {
        if touch.bytes == 0 {
            return Ok((0, 0..0));
        }
        let reach = if let Actor::Host = actor { self.host.reach } else { Reach::Copy };
        let (id, range) =
            self.memory.locate(address, touch, reach).map_err(|problem| self.refuse(*problem))?;
        self.budget.work += touch.bytes / BYTES_PER_STEP;
        self.check_inner_overrun(address, &range);
        if self.memory.is_contested(self.memory[id].region.space) {
            let location = self.location();
            let bytes = Footprint::of(range.clone());
            let usage =
                |agent| Usage { id, party: Party { action: touch.action, location, agent }, bytes, touch };
            match actor {
                Actor::Host => {
                    self.memory.check_queued(&usage(Agent::Host), &self.followed, &mut self.findings)
                }
                Actor::Stream(order) => {
                    self.memory.enqueue(
                        usage(Agent::Copy { stream: order.stream, operation: order.operation }),
                        order,
                        &mut self.findings,
                    );
                }
            }
        }
        Ok((id, range))
    }
}
