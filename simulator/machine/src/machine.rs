//! The machine's state, and the memory operations that the runtime builds its libraries from.

use std::ops::Range;

use warpsim_ir::{self as ir, FunctionId, GlobalId, Program};

use crate::budget::{Budget, ProgressFn};
use crate::device::Device;
use crate::finding::Findings;
use crate::host::Host;
use crate::memory::{Footprint, Memory, Reach, Touch, Usage, pointer};
use crate::undefined::{Cause, Origin};
use crate::{
    Action, Actor, Agent, BadAccess, Clock, Finding, Order, Party, Problem, Region, Settings, Space, Stop,
};

/// Copying this many bytes is charged as one step.
const BYTES_PER_STEP: u64 = 16;

pub struct Machine<'a> {
    pub(crate) program: &'a Program,
    pub(crate) settings: Settings,
    pub(crate) memory: Memory,
    pub(crate) globals: Vec<u64>,
    /// Lower ids are global variables.
    first_dynamic: u32,
    pub(crate) findings: Findings,
    pub(crate) budget: Budget<'a>,
    pub(crate) host: Host,
    /// Queued work that the running host code follows, though the host has not waited for it.
    followed: Clock,
    pub(crate) device: Device,
}

impl<'a> Machine<'a> {
    /// `progress` is called every few milliseconds, and stops the run by returning false.
    pub fn new(
        program: &'a Program,
        settings: Settings,
        progress: Box<ProgressFn<'a>>,
    ) -> Result<Self, Stop> {
        let mut memory = Memory::new(&settings);
        let globals = place_globals(program, &mut memory)?;
        let budget = Budget::new(settings.limits.work, progress);
        let (host, device) = (Host::new(program), Device::default());
        let first_dynamic = memory.table.len() as u32;
        Ok(Self {
            program,
            settings,
            memory,
            globals,
            first_dynamic,
            findings: Findings::default(),
            budget,
            host,
            followed: Clock::default(),
            device,
        })
    }

    pub fn findings(&self) -> &[Finding] {
        &self.findings.list
    }

    /// The steps taken so far, which depend only on the program, its input and the seed.
    pub fn work(&self) -> u64 {
        self.budget.work
    }

    /// Counts work done outside the machine.
    pub fn charge(&mut self, steps: u64) -> Result<(), Stop> {
        self.budget.work = self.budget.work.saturating_add(steps);
        if self.budget.work <= self.budget.due {
            return Ok(());
        }
        let location = self.location();
        self.budget.check(None, location)
    }

    pub fn global_address(&self, global: GlobalId) -> u64 {
        self.globals[global.index()]
    }

    pub fn function_at(&self, address: u64) -> Option<FunctionId> {
        pointer::function(address).filter(|function| function.index() < self.program.functions.len())
    }

    /// The new bytes are uninitialised, and read as zeros.
    pub fn allocate(&mut self, space: Space, size: u64, name: &str) -> Result<u64, Stop> {
        let location = self.location();
        self.memory.allocate(space, size, name, location)
    }

    pub fn free(&mut self, address: u64, allowed: &[Space]) -> Result<(), BadAccess> {
        let (name, location) = (self.subject(), self.location());
        let is_variable = pointer::id(address) < self.first_dynamic;
        let allowed = if is_variable { &[] } else { allowed };
        self.memory.free(address, allowed, name, location).map_err(|problem| self.refuse(*problem))
    }

    /// What the address points into, even if it has strayed outside or has been freed.
    pub fn region(&self, address: u64) -> Option<Region> {
        self.memory.find(address).map(|allocation| allocation.region.clone())
    }

    pub fn set_space(&mut self, address: u64, space: Space) {
        if self.memory.find(address).is_some() {
            let allocation = &mut self.memory[pointer::id(address)];
            allocation.region.space = space;
            allocation.open_to_host();
        }
    }

    /// The host has waited for everything that `host` counts.
    pub fn synchronize(&mut self, host: &Clock) {
        self.memory.synchronize(host);
    }

    /// Puts host code after the work that `clock` counts until the next call, as a stream's callback is.
    pub fn follow(&mut self, clock: Clock) {
        self.followed = clock;
    }

    /// Reports the queued work that a stream would race with by freeing the allocation that starts here.
    pub fn check_free(&mut self, address: u64, order: &Order) {
        let Some(Region { size, .. }) = self.region(address) else { return };
        let agent = Agent::Copy { stream: order.stream };
        let party = Party { action: Action::Free, location: self.location(), agent };
        let (bytes, touch) = (Footprint::of(0..size as usize), Touch::bytes(Action::Free, size));
        let usage = Usage { id: pointer::id(address), party, bytes, touch };
        self.memory.check_queued(&usage, &order.clock, &mut self.findings);
    }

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

    /// The bytes before the terminator, or the first `most`.
    pub fn read_string(&mut self, address: u64, most: u64) -> Result<&[u8], BadAccess> {
        let bytes = self.memory.find(address).map_or(&[][..], |allocation| allocation.storage.bytes());
        let rest = usize::try_from(pointer::offset(address)).ok().and_then(|start| bytes.get(start..));
        let before_end = rest.unwrap_or_default().iter().zip(0..most).take_while(|(byte, _)| **byte != 0);
        let length = before_end.count();
        Ok(&self.read(address, most.min(length as u64 + 1))?[..length])
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), BadAccess> {
        let (id, range) =
            self.admit(address, Touch::bytes(Action::Write, bytes.len() as u64), Actor::Host)?;
        let storage = &mut self.memory[id].storage;
        storage.bytes_mut()[range.clone()].copy_from_slice(bytes);
        storage.define(range);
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
        for page in storage.bytes_mut()[range.clone()].chunks_mut(4096) {
            if page.len() < 4096 || page.iter().fold(0, |differs, old| differs | (old ^ byte)) != 0 {
                page.fill(byte);
            }
        }
        storage.define(range);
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
                        usage(Agent::Copy { stream: order.stream }),
                        order,
                        &mut self.findings,
                    );
                }
            }
        }
        Ok((id, range))
    }

    pub(crate) fn refuse(&mut self, problem: Problem) -> BadAccess {
        self.findings.add(Finding { problem, location: self.location(), thread: None });
        BadAccess
    }
}

fn place_globals(program: &Program, memory: &mut Memory) -> Result<Vec<u64>, Stop> {
    let mut dynamic_shared = None;
    let mut addresses = Vec::with_capacity(program.globals.len());
    for global in &program.globals {
        let is_dynamic = global.space == ir::Space::DynamicShared;
        if let Some(address) = dynamic_shared.filter(|_| is_dynamic) {
            addresses.push(address);
            continue;
        }
        let space = match global.space {
            ir::Space::Host => Space::Static,
            ir::Space::Device => Space::Device,
            ir::Space::Constant => Space::Constant,
            ir::Space::Managed => Space::Managed,
            ir::Space::Shared | ir::Space::DynamicShared => Space::Shared,
            ir::Space::Literal => Space::Literal,
        };
        let address = memory.allocate(space, global.size, &global.name, global.location)?;
        let storage = &mut memory[pointer::id(address)].storage;
        let given = global.bytes.len().min(storage.size());
        storage.bytes_mut()[..given].copy_from_slice(&global.bytes[..given]);
        storage.define(0..storage.size());
        if is_dynamic {
            dynamic_shared = Some(address);
        }
        addresses.push(address);
    }
    Ok(addresses)
}
