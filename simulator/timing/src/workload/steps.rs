//! Writes a warp's steps: the instructions of each region that it visits, in their scheduled order.

use rustc_hash::{FxHashMap, FxHashSet};
use warpsim_ir::recording::{RecordedBlock, RecordedWarp, Request, RequestKind, RequestSpace};
use warpsim_ir::{FunctionId, Location};
use warpsim_model::lanes;

use super::path::Visit;
use super::thinning::Fate;
use super::{Functions, Instruction, NONE, Step, Warp, Workload};
use crate::code::{Access, AtomicStyle, Node, Style, Work};
use crate::memory::atomics::Atomics;
use crate::memory::caches::Misses;
use crate::memory::pattern::Patterns;
use crate::memory::traffic::{Pricer, Traffic};

/// How many times over a compare-and-swap loop in shared memory runs when a block's warps all share its words.
const WORST_CONTENTION: f32 = 4.5;

pub struct StepWriter<'a> {
    functions: &'a Functions,
    pricer: Pricer<'a>,
    patterns: Patterns,
    pub atomics: Atomics,
    workload: Workload,
    /// Where each function's nodes start among the workload's instructions.
    offsets: FxHashMap<FunctionId, usize>,
    block: u64,
    /// The words of shared memory that the current block's atomics go to.
    shared_atomic_words: usize,
    steps: Vec<Step>,
    /// For each instruction, the step that last gave its value.
    producers: Vec<u32>,
    /// For each instruction, its own last step.
    issued: Vec<u32>,
}

impl<'a> StepWriter<'a> {
    pub fn new(functions: &'a Functions, pricer: Pricer<'a>, patterns: Patterns) -> Self {
        Self {
            functions,
            pricer,
            patterns,
            atomics: Atomics::default(),
            workload: Workload::default(),
            offsets: FxHashMap::default(),
            block: 0,
            shared_atomic_words: 0,
            steps: Vec::new(),
            producers: Vec::new(),
            issued: Vec::new(),
        }
    }

    pub fn finish(self) -> Workload {
        self.workload
    }

    pub fn start_block(&mut self, block: &RecordedBlock) {
        let mut words = FxHashSet::default();
        for warp in &block.warps {
            let is_shared_atomic = |request: &&Request| {
                (request.space, request.kind) == (RequestSpace::Shared, RequestKind::Atomic)
            };
            for request in warp.requests.iter().filter(is_shared_atomic) {
                let addresses = warp.addresses(request);
                words.extend(lanes(request.mask).map(|lane| addresses[lane]));
            }
        }
        (self.block, self.shared_atomic_words) = (block.index, words.len());
        self.workload.blocks.push(Vec::new());
    }

    pub fn add_warp(&mut self, warp: &RecordedWarp, visits: &[Visit], fates: &[Fate], misses: &[Misses]) {
        self.producers.fill(NONE);
        self.issued.fill(NONE);
        let region =
            |visit: &Visit| (visit.function, self.functions[visit.function].code.blocks[visit.block].region);
        let passes: Vec<_> = visits.chunk_by(|a, b| region(a) == region(b) && a.block < b.block).collect();
        let mut first = 0;
        for pass in passes {
            if let Fate::Kept { weight, optional } = fates[first] {
                self.add_region(pass, optional);
                pass.iter().for_each(|visit| self.add_traffic(warp, visit, misses, weight));
            }
            first += pass.len();
        }
        self.note_splits(visits);
        let lanes = visits.first().map_or(0, |visit| visit.mask.count_ones() as u8);
        let warp = Warp { steps: std::mem::take(&mut self.steps), lanes, recorded_length: warp.steps };
        self.workload.blocks.last_mut().expect("a block was started").push(warp);
    }

    fn offset_of(&mut self, function: FunctionId) -> usize {
        *self.offsets.entry(function).or_insert_with(|| {
            let (code, offset) = (&self.functions[function].code, self.workload.instructions.len());
            let from_data = code.comes_from_data();
            self.workload.instructions.extend(code.nodes.iter().map(|node| instruction(node, &from_data)));
            self.producers.resize(self.workload.instructions.len(), NONE);
            self.issued.resize(self.workload.instructions.len(), NONE);
            offset
        })
    }

    fn add_region(&mut self, pass: &[Visit], optional: bool) {
        let (code, offset) = (&self.functions[pass[0].function].code, self.offset_of(pass[0].function));
        let region = &code.regions[code.blocks[pass[0].block].region];
        let mut lanes: Vec<_> = vec![None; region.blocks.len()];
        // A predicated block is issued if the warp gets as far as it.
        for block in pass[0].block..pass[pass.len() - 1].block {
            lanes[block - region.blocks.start] = code.blocks[block].predicated.then_some(0);
        }
        pass.iter()
            .for_each(|visit| lanes[visit.block - region.blocks.start] = Some(visit.mask.count_ones() as u8));
        for &id in &region.nodes {
            let node = &code.nodes[id];
            let waits_for = latest(node.inputs.iter().map(|&input| self.producers[offset + input]));
            let lanes = lanes[node.block - region.blocks.start].filter(|_| node.work.instructions() > 0);
            let Some(lanes) = lanes else {
                // What takes no instruction, or did not run, is ready when its last input is.
                (self.producers[offset + id], self.issued[offset + id]) = (waits_for[0], NONE);
                continue;
            };
            let traffic = match node.work {
                Work::Access(Access { style: Style::Spill, kind, .. }) => {
                    self.push_traffic(Traffic::of_spill(kind, self.pricer.hardware))
                }
                _ => NONE,
            };
            self.producers[offset + id] = self.steps.len() as u32;
            self.issued[offset + id] = self.steps.len() as u32;
            self.steps.push(Step { instruction: (offset + id) as u32, waits_for, traffic, lanes, optional });
        }
    }

    fn push_traffic(&mut self, traffic: Traffic) -> u32 {
        self.workload.traffic.push(traffic);
        self.workload.traffic.len() as u32 - 1
    }

    fn add_traffic(&mut self, warp: &RecordedWarp, visit: &Visit, misses: &[Misses], weight: u32) {
        let (compiled, offset) = (&self.functions[visit.function], self.offset_of(visit.function));
        for index in visit.requests.clone() {
            let Some(id) = compiled.access_of(visit, &warp.requests, index) else { continue };
            let Work::Access(access) = compiled.code.nodes[id].work else { continue };
            let Some(step) = self.steps.get(self.issued[offset + id] as usize) else { continue };
            // A load that was moved out of a loop takes the addresses of the first trip.
            if step.traffic != NONE && access.source.nth.is_some() {
                continue;
            }
            let (request, earlier) = (&warp.requests[index], step.traffic);
            let mut traffic = self.price(warp, request, misses[index], &access);
            if let (Style::Atomic(style), RequestSpace::Global) = (access.style, request.space) {
                let packets = self.atomics.add(self.block, warp, request, style, offset + id, weight.into());
                self.pricer.add_packets(&mut traffic, packets);
            }
            match self.workload.traffic.get_mut(earlier as usize) {
                Some(earlier) => earlier.absorb(traffic),
                None => self.steps[self.issued[offset + id] as usize].traffic = self.push_traffic(traffic),
            }
        }
    }

    fn price(&mut self, warp: &RecordedWarp, request: &Request, misses: Misses, access: &Access) -> Traffic {
        let width = if access.style == Style::Widened { access.width } else { request.width };
        let placed = self.patterns.place(warp, &Request { width, ..*request });
        let pattern = &placed.pattern;
        match request.space {
            RequestSpace::Phase => Traffic::of_phase(warp.addresses(request)[0]),
            RequestSpace::Constant => Traffic::of_constant(pattern, request, self.pricer.hardware),
            RequestSpace::Shared if access.style == Style::Atomic(AtomicStyle::Float) => {
                let own_share =
                    (pattern.used_bytes / u32::from(width)) as f32 / self.shared_atomic_words.max(1) as f32;
                Traffic::of_shared(pattern, access.style, 1.0 + (WORST_CONTENTION - 1.0) * own_share.min(1.0))
            }
            RequestSpace::Shared => Traffic::of_shared(pattern, access.style, 1.0),
            RequestSpace::Global | RequestSpace::Local => self.pricer.price(request, &placed, misses, access),
        }
    }

    /// Charges the idle lanes of each visit to the last branch that took lanes away.
    fn note_splits(&mut self, visits: &[Visit]) {
        let mut split = Location::default();
        for (before, visit) in visits.iter().zip(&visits[1.min(visits.len())..]) {
            if visit.mask != before.mask && visit.mask & !before.mask == 0 {
                split = self.functions[before.function].code.blocks[before.block].last_location;
            }
            if visit.mask != visits[0].mask {
                let instructions = f64::from(self.functions[visit.function].sizes[visit.block]);
                let tally = self.workload.splits.entry(Location { column: 0, ..split }).or_default();
                tally.instructions += instructions;
                tally.active_lanes += instructions * f64::from(visit.mask.count_ones());
                tally.idle_lanes += instructions * f64::from((visits[0].mask & !visit.mask).count_ones());
            }
        }
    }
}

fn instruction(node: &Node, from_data: &[bool]) -> Instruction {
    let takes_indexes = node.inputs.first().is_none_or(|&input| !from_data[input]);
    Instruction { work: node.work, location: node.location, uniform: node.uniform, takes_indexes }
}

/// The three latest of some steps, latest first.
fn latest(steps: impl Iterator<Item = u32>) -> [u32; 3] {
    // Adding one makes `NONE` the earliest.
    let mut latest = [0u32; 3];
    for mut step in steps.map(|step| step.wrapping_add(1)) {
        for kept in &mut latest {
            if step == *kept {
                break;
            }
            (*kept, step) = (step.max(*kept), step.min(*kept));
        }
    }
    latest.map(|step| step.wrapping_sub(1))
}
