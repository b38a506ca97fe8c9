//! The machine's state, and its allocations.

use rustc_hash::FxHashMap;
use warpsim_ir::{self as ir, FunctionId, GlobalId, Location, Program};

use crate::budget::{Budget, ProgressFn};
use crate::device::Device;
use crate::finding::Findings;
use crate::host::Host;
use crate::memory::{Footprint, Memory, Touch, Usage, pointer};
use crate::{Action, Agent, BadAccess, Clock, Finding, Order, Party, Problem, Region, Settings, Space, Stop};

pub struct Machine<'a> {
    pub(crate) program: &'a Program,
    pub(crate) settings: Settings,
    pub(crate) memory: Memory,
    pub(crate) globals: Vec<u64>,
    /// Lower ids are global variables.
    pub(crate) first_dynamic: u32,
    pub(crate) findings: Findings,
    pub(crate) budget: Budget<'a>,
    pub(crate) host: Host,
    /// Queued work that the running host code follows, though the host has not waited for it.
    pub(crate) followed: Clock,
    pub(crate) device: Device,
    /// The device's allocations that hold results which were not computed, each with the launch that was sampled.
    pub(crate) uncomputed: FxHashMap<u32, Location>,
    pub(crate) has_sampled: bool,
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
            uncomputed: FxHashMap::default(),
            has_sampled: false,
        })
    }

    pub fn findings(&self) -> &[Finding] {
        &self.findings.list
    }

    /// The steps taken so far, which depend only on the program, its input and the seed.
    pub fn work(&self) -> u64 {
        self.budget.work
    }

    /// Starts the work limit afresh, for the next call from outside the program.
    pub fn renew_work_limit(&mut self) {
        self.budget.renew(self.settings.limits.work);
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

    /// The size of the allocation that a recorded address numbers.
    pub fn allocation_size(&self, id: u32) -> u64 {
        self.region(pointer::start(id)).map_or(0, |region| region.size)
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
        let agent = Agent::Copy { stream: order.stream, operation: order.operation };
        let party = Party { action: Action::Free, location: self.location(), agent };
        let (bytes, touch) = (Footprint::of(0..size as usize), Touch::bytes(Action::Free, size));
        let usage = Usage { id: pointer::id(address), party, bytes, touch };
        self.memory.check_queued(&usage, &order.clock, &mut self.findings);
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
