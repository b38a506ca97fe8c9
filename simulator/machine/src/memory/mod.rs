//! Every allocation and variable that has one address for the whole program.

mod bits;
mod footprint;
pub mod pointer;
mod queued;
mod storage;

use std::collections::VecDeque;
use std::ops::{Index, IndexMut, Range};

use warpsim_ir::{Location, Program, SubjectId};

pub use self::{bits::Bits, footprint::Footprint, queued::Usage, storage::Storage};
use crate::{Action, Limit, Problem, Region, Settings, Space, Stop, Target};

/// A freed id is used again only after this many later frees, so stale pointers are recognised.
const QUARANTINE: usize = 1 << 16;
/// What an allocation's record costs, charged so that endless tiny allocations meet the limit too.
const RECORD_BYTES: u64 = 256;

pub struct Allocation {
    /// How many bytes the host may read, and write, with no further check.
    pub readable: u64,
    pub writable: u64,
    /// The bytes before a `vector`'s spare capacity; in any other allocation, all of them.
    pub in_use: u64,
    pub storage: Storage,
    pub region: Region,
    queued: Vec<queued::Queued>,
}

impl Allocation {
    #[inline]
    pub fn open_to_host(&mut self) {
        let open =
            self.region.freed.is_none() && self.queued.is_empty() && Reach::Host.has(self.region.space);
        self.readable = if open { self.in_use.min(self.storage.size() as u64) } else { 0 };
        self.writable = if self.region.space == Space::Literal { 0 } else { self.readable };
    }
}

/// Who makes an access, which decides the spaces that it may touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Host,
    Device,
    Copy,
    /// The code that gives globals their first values.
    Initializer,
}

impl Reach {
    #[inline]
    fn has(self, space: Space) -> bool {
        match space {
            Space::Literal | Space::Pinned | Space::Managed => true,
            Space::Heap | Space::Stack | Space::Static => self != Self::Device,
            Space::Device | Space::Constant => self != Self::Host,
            Space::DeviceHeap => self == Self::Device,
            Space::Shared | Space::Local => false,
        }
    }

    fn writes(self, space: Space) -> bool {
        match space {
            Space::Literal => self == Self::Initializer,
            Space::Constant => self != Self::Device,
            _ => true,
        }
    }
}

/// An access as the source wrote it.
#[derive(Clone, Copy, Debug)]
pub struct Touch<'a> {
    pub action: Action,
    pub bytes: u64,
    pub name: &'a str,
    pub element_size: u64,
}

impl<'a> Touch<'a> {
    pub fn bytes(action: Action, bytes: u64) -> Self {
        Self { action, bytes, name: "", element_size: 1 }
    }

    pub fn of(program: &'a Program, subject: SubjectId, action: Action, bytes: u64) -> Self {
        let subject = program.subjects.get(subject.index());
        let name = subject.map_or("", |subject| &subject.name);
        let element_size = subject.map(|subject| subject.element_size).filter(|&size| size > 0);
        Self { action, bytes, name, element_size: element_size.unwrap_or(bytes) }
    }

    pub fn target(self, region: Region, address: u64) -> Target {
        let name = if self.name.is_empty() { &region.name } else { self.name }.to_owned();
        let element_size = self.element_size.max(1);
        Target { name, region, offset: pointer::offset(address), bytes: self.bytes, element_size }
    }

    /// The bytes, if they lie inside a region of this size.
    pub fn range(self, address: u64, size: u64) -> Option<Range<usize>> {
        let start = u64::try_from(pointer::offset(address)).ok()?;
        let end = start.checked_add(self.bytes).filter(|&end| end <= size)?;
        Some(start as usize..end as usize)
    }
}

pub struct Memory {
    pub table: Vec<Allocation>,
    freed: VecDeque<u32>,
    /// The allocations that have queued work.
    busy: Vec<u32>,
    pub in_use: u64,
    /// What kernels have taken of the device's heap.
    pub device_heap: u64,
    limit: u64,
    checks: bool,
    streams: bool,
}

impl Memory {
    pub fn new(settings: &Settings) -> Self {
        let Settings { checks, streams, .. } = *settings;
        let limit = settings.limits.memory;
        let mut memory = Self {
            table: Vec::new(),
            freed: VecDeque::new(),
            busy: Vec::new(),
            in_use: 0,
            device_heap: 0,
            limit,
            checks,
            streams,
        };
        let null = nameless(Space::Heap, 0);
        memory.table.push(Allocation {
            readable: 0,
            writable: 0,
            in_use: 0,
            storage: Storage::default(),
            region: null,
            queued: Vec::new(),
        });
        memory
    }

    pub fn allocate(&mut self, space: Space, size: u64, name: &str, created: Location) -> Result<u64, Stop> {
        let refusal = Stop::Limit { limit: Limit::Memory { requested: size }, location: created };
        // Each block has its own shared memory, so the table holds only its name.
        let backed = if space == Space::Shared { 0 } else { size };
        let fits = size <= u64::from(u32::MAX) && self.in_use + backed + RECORD_BYTES <= self.limit;
        let id = if self.freed.len() > QUARANTINE { self.freed[0] } else { self.table.len() as u32 };
        if !fits || id >= pointer::FUNCTIONS {
            return Err(refusal);
        }
        let storage = Storage::new(backed as usize, self.checks).ok_or(refusal)?;
        let start = pointer::start(id);
        let region = Region { name: name.to_owned(), space, start, size, created, freed: None };
        let mut allocation =
            Allocation { readable: 0, writable: 0, in_use: size, storage, region, queued: Vec::new() };
        allocation.open_to_host();
        match self.table.get_mut(id as usize) {
            Some(old) => {
                *old = allocation;
                self.freed.pop_front();
            }
            None => self.table.push(allocation),
        }
        self.in_use += backed + RECORD_BYTES;
        if space == Space::DeviceHeap {
            self.device_heap += heap_bytes(size);
        }
        Ok(start)
    }

    pub fn free(
        &mut self,
        address: u64,
        allowed: &[Space],
        name: &str,
        at: Location,
    ) -> Result<(), Box<Problem>> {
        let action = Action::Free;
        let touch = Touch { name, ..Touch::bytes(action, 0) };
        let region = self.region_or_problem(address, touch)?;
        let target = || touch.target(region.clone(), address);
        if region.freed.is_some() {
            return Err(Problem::UseAfterFree { action, target: target() }.into());
        }
        if !allowed.contains(&region.space) {
            return Err(Problem::WrongSpace { action, target: target() }.into());
        }
        if address != region.start {
            return Err(Problem::FreeInside { target: target() }.into());
        }
        self.release(pointer::id(address), at);
        Ok(())
    }

    pub fn release(&mut self, id: u32, at: Location) {
        let allocation = &mut self.table[id as usize];
        self.in_use -= std::mem::take(&mut allocation.storage).size() as u64 + RECORD_BYTES;
        if allocation.region.space == Space::DeviceHeap {
            self.device_heap -= heap_bytes(allocation.region.size);
        }
        allocation.region.freed = Some(at);
        allocation.queued.clear();
        allocation.open_to_host();
        self.freed.push_back(id);
    }

    pub fn find(&self, address: u64) -> Option<&Allocation> {
        let id = pointer::id(address);
        self.table.get(id as usize).filter(|_| id != 0)
    }

    fn region_or_problem(&self, address: u64, touch: Touch) -> Result<&Region, Box<Problem>> {
        let action = touch.action;
        match self.find(address) {
            Some(allocation) => Ok(&allocation.region),
            None if pointer::local(address).is_some() => {
                let target = touch.target(nameless(Space::Local, address), address);
                Err(Problem::WrongSpace { action, target }.into())
            }
            None => Err(Problem::WildPointer { action, name: touch.name.to_owned(), address }.into()),
        }
    }

    /// The allocation and the bytes in it, or what is wrong with touching them.
    pub fn locate(
        &self,
        address: u64,
        touch: Touch,
        reach: Reach,
    ) -> Result<(u32, Range<usize>), Box<Problem>> {
        let action = touch.action;
        let region = self.region_or_problem(address, touch)?;
        let target = || touch.target(region.clone(), address);
        let problem = if !reach.has(region.space) {
            Problem::WrongSpace { action, target: target() }
        } else if region.freed.is_some() {
            Problem::UseAfterFree { action, target: target() }
        } else if action != Action::Read && !reach.writes(region.space) {
            Problem::ReadOnly { target: target() }
        } else if let Some(range) = touch.range(address, region.size) {
            return Ok((pointer::id(address), range));
        } else {
            Problem::OutOfBounds { action, target: target() }
        };
        Err(problem.into())
    }
}

/// What a request takes of the device's heap, which aligns to 16 bytes.
pub fn heap_bytes(size: u64) -> u64 {
    size.saturating_add(15) & !15
}

fn nameless(space: Space, start: u64) -> Region {
    Region { name: String::new(), space, start, size: 0, created: Location::default(), freed: None }
}

impl Index<u32> for Memory {
    type Output = Allocation;

    #[inline(always)]
    fn index(&self, id: u32) -> &Allocation {
        &self.table[id as usize]
    }
}

impl IndexMut<u32> for Memory {
    #[inline(always)]
    fn index_mut(&mut self, id: u32) -> &mut Allocation {
        &mut self.table[id as usize]
    }
}
