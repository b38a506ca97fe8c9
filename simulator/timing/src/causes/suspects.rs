//! Finds the fixes that are worth simulating, and the lines that each would change.

use std::collections::BTreeMap;

use warpsim_ir::Location;
use warpsim_ir::recording::{RequestKind, RequestSpace};
use warpsim_model::WARP_SIZE;
use warpsim_model::occupancy::Resource;

use super::fix::{Fix, USUAL_FACTOR};
use crate::Routine;
use crate::code::{Operation, Pipe, Work};
use crate::memory::traffic::Traffic;
use crate::model::Model;
use crate::workload::{Instruction, Warp};

pub const USUAL_BLOCK: u32 = 256;
/// A step of a tree reduction or a scan has far fewer instructions than this between its barriers.
const LONG_PHASE: f64 = 64.0;

/// A line that a fix would change, with a figure of it and what that would become.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    /// `None` is the launch.
    pub location: Option<Location>,
    pub actual: f64,
    pub ideal: f64,
    pub detail: Detail,
    pub is_store: bool,
    /// Its part of what the fix saves, from 0 to 1.
    pub part: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Detail {
    #[default]
    None,
    /// The addresses come from data.
    DataDependent,
    /// The access is to shared memory.
    Shared,
    /// `float`s are turned into `double`s and back.
    MixedPrecision,
    Routine(Routine),
}

/// Sums over the steps of one line.
#[derive(Clone, Copy, Default)]
struct Tally {
    steps: f64,
    /// About the cycles that the fix would save on the unit concerned.
    weight: f64,
    actual: f64,
    ideal: f64,
    detail: Detail,
    is_store: bool,
    heaviest: f64,
}

impl Tally {
    fn add(&mut self, weight: f64, [actual, ideal]: [f64; 2], detail: Detail, is_store: bool) {
        (self.steps, self.weight) = (self.steps + 1.0, self.weight + weight);
        (self.actual, self.ideal) = (self.actual + actual, self.ideal + ideal);
        if weight > self.heaviest {
            (self.heaviest, self.detail, self.is_store) = (weight, detail, is_store);
        }
    }
}

/// What the workload's warps do in all, which tells what kind of kernel it is.
#[derive(Default)]
pub struct Mix {
    pub warps: f64,
    pub instructions: f64,
    pub global_requests: f64,
    shared_loads: f64,
    pub multiply_adds: f64,
    barriers: f64,
    /// The most times that an allocation's bytes are loaded.
    pub reuse: f64,
}

impl Warp {
    /// Whether it leaves at once while others of its block work.
    pub fn is_idle_in(&self, block: &[Self]) -> bool {
        let has_traffic = |warp: &Self| warp.steps.iter().any(|step| step.traffic != crate::workload::NONE);
        self.steps.len() < 32 && !has_traffic(self) && block.iter().any(has_traffic)
    }
}

impl Model<'_> {
    pub(super) fn mix(&self) -> Mix {
        let mut mix =
            Mix { warps: self.workload.blocks.iter().map(Vec::len).sum::<usize>() as f64, ..Mix::default() };
        for (_, step, traffic) in self.workload.steps() {
            let work = self.workload.instructions[step.instruction as usize].work;
            mix.instructions += f64::from(work.instructions());
            match (work, traffic) {
                (_, Some(traffic)) if traffic.space == RequestSpace::Global => {
                    (mix.global_requests, mix.reuse) =
                        (mix.global_requests + 1.0, mix.reuse.max(traffic.reuse.into()));
                }
                (Work::Access(access), Some(traffic))
                    if traffic.space == RequestSpace::Shared && access.kind == RequestKind::Load =>
                {
                    mix.shared_loads += f64::from(access.width.div_ceil(4));
                }
                (Work::Compute(Operation::Simple(Pipe::Fp32 | Pipe::Fp64 | Pipe::Fp16, _)), _) => {
                    mix.multiply_adds += 1.0
                }
                (Work::Compute(Operation::Simple(Pipe::Tensor, _)), _) => mix.multiply_adds += 16.0,
                (Work::Barrier, _) => mix.barriers += 1.0,
                _ => {}
            }
        }
        mix
    }

    /// Each fix that would change something, with its lines, the weightiest first.
    pub(super) fn suspects(&self, mix: &Mix) -> BTreeMap<Fix, Vec<Place>> {
        let mut suspects = self.suspect_instructions(mix);
        let splits = self.workload.splits.iter().map(|(&location, split)| {
            let (steps, weight) = (split.instructions, split.idle_lanes / WARP_SIZE as f64);
            let tally = Tally {
                steps,
                weight,
                actual: split.active_lanes,
                ideal: split.active_lanes + split.idle_lanes,
                ..Tally::default()
            };
            (location, tally)
        });
        let mut tallies = BTreeMap::new();
        tallies.extend(splits);
        suspects.insert(Fix::Divergence, places(tallies));
        if let Some(queue) = self.workload.queue {
            let (actual, location) = (queue.at_one_address, Some(self.workload.queue_location));
            let place = Place {
                location,
                actual,
                ideal: (actual / WARP_SIZE as f64).ceil(),
                part: 1.0,
                ..Place::default()
            };
            let others = suspects.entry(Fix::Atomics).or_default();
            others.retain(|other| other.detail == Detail::Shared);
            others.insert(
                if others.is_empty() || queue.ns * 1e-9 > self.launch_seconds() { 0 } else { others.len() },
                place,
            );
        }
        suspects.extend(self.workload.chain.map(|chain| {
            let turns = chain.turns_per_block * self.sample.shape.blocks() as f64;
            (
                Fix::Chain,
                vec![Place { location: Some(chain.location), actual: turns, part: 1.0, ..Place::default() }],
            )
        }));
        suspects.extend(self.suspect_shape().map(|(fix, [actual, ideal])| {
            (fix, vec![Place { actual, ideal, part: 1.0, ..Place::default() }])
        }));
        suspects.retain(|_, places| !places.is_empty());
        suspects
    }

    fn suspect_instructions(&self, mix: &Mix) -> BTreeMap<Fix, Vec<Place>> {
        let instructions = &self.workload.instructions;
        let mut tallies: BTreeMap<Fix, BTreeMap<Location, Tally>> = BTreeMap::new();
        let changes_work = |instruction: &Instruction| {
            Fix::OF_INSTRUCTIONS.into_iter().find(|fix| fix.change_work(instruction.work) != instruction.work)
        };
        let changed: Vec<_> = instructions.iter().map(changes_work).collect();
        for (_, step, traffic) in self.workload.steps() {
            let instruction = &instructions[step.instruction as usize];
            let is_store =
                matches!(instruction.work, Work::Access(access) if access.kind == RequestKind::Store);
            let mut add = |fix, (weight, figures, detail)| {
                let location = Location { column: 0, ..instruction.location };
                tallies
                    .entry(fix)
                    .or_default()
                    .entry(location)
                    .or_default()
                    .add(weight, figures, detail, is_store);
            };
            if let Some(fix) = changed[step.instruction as usize]
                .or((instruction.work == Work::Barrier).then_some(Fix::Barriers))
            {
                add(fix, self.weigh_work(fix, instruction.work, mix));
            }
            let Some(traffic) = traffic else { continue };
            for fix in Fix::OF_INSTRUCTIONS.into_iter().filter(|fix| fix.concerns(instruction, traffic)) {
                add(fix, self.weigh_traffic(fix, instruction, traffic, mix));
            }
        }
        // Shared memory that only passes data on is not loaded often enough to be reused.
        if mix.shared_loads < 3.0 * mix.global_requests
            || mix.multiply_adds < mix.shared_loads / 4.0
            || mix.barriers > mix.shared_loads / 4.0
        {
            tallies.remove(&Fix::SharedReuse);
        }
        // A barrier or two around a tile cannot be done without, and nor can long work between two barriers.
        if mix.barriers <= 2.0 * mix.warps
            || mix.barriers < 1.5 * mix.global_requests
            || mix.instructions > LONG_PHASE * mix.barriers
        {
            tallies.remove(&Fix::Barriers);
        }
        let mut suspects = BTreeMap::new();
        suspects.extend(tallies.into_iter().map(|(fix, tallies)| (fix, places(tallies))));
        suspects
    }

    fn weigh_work(&self, fix: Fix, work: Work, mix: &Mix) -> (f64, [f64; 2], Detail) {
        let [now, fixed] = [work, fix.change_work(work)].map(|work| f64::from(work.instructions()));
        match (fix, work) {
            (Fix::Precision, Work::Compute(Operation::ChangePrecision)) => {
                (1000.0, [now, fixed], Detail::MixedPrecision)
            }
            (_, Work::Compute(Operation::Routine(routine))) => (now, [now, fixed], Detail::Routine(routine)),
            (Fix::Barriers, _) => (1.0, [mix.barriers / mix.global_requests.max(1.0), 1.0], Detail::None),
            (Fix::Spills, _) => (1.0, [self.registers.spilled_bytes.into(), 0.0], Detail::None),
            _ => (1.0, [now, fixed], Detail::None),
        }
    }

    fn weigh_traffic(
        &self,
        fix: Fix,
        instruction: &Instruction,
        traffic: &Traffic,
        mix: &Mix,
    ) -> (f64, [f64; 2], Detail) {
        let (now, fixed) = (traffic.demand, fix.change_demand(instruction, traffic));
        let shared_units = f64::from(now.l2 - fixed.l2 + now.dram - fixed.dram) * self.hardware.sm_count();
        let left_out =
            if fix == Fix::Reuse { 1.0 - Fix::share_still_loaded(instruction, traffic) } else { 0.0 };
        let weight = f64::from(now.l1 - fixed.l1 + now.control - fixed.control)
            + left_out * f64::from(now.l1)
            + shared_units;
        let figures = match fix {
            Fix::Reuse => [traffic.reuse.into(), 1.0],
            Fix::SharedReuse => {
                [1.0, USUAL_FACTOR.into()].map(|factor| factor * 2.0 * mix.multiply_adds / mix.shared_loads)
            }
            _ => [traffic.count, traffic.ideal_count].map(f64::from),
        };
        let detail = match traffic.space {
            RequestSpace::Shared => Detail::Shared,
            _ if instruction.takes_indexes => Detail::None,
            _ => Detail::DataDependent,
        };
        (weight, figures, detail)
    }

    /// The fixes that change the launch, with their figures.
    fn suspect_shape(&self) -> impl Iterator<Item = (Fix, [f64; 2])> {
        let (shape, occupancy) = (&self.sample.shape, &self.sample.occupancy);
        let (threads, mut found) = (shape.threads(), Vec::new());
        for resource in
            occupancy.limiters().filter(|resource| matches!(resource, Resource::Registers | Resource::Shared))
        {
            if occupancy.limit(Resource::Warps) > Some(occupancy.blocks)
                && occupancy.blocks < self.hardware.card.architecture.blocks_per_sm
            {
                found.push((Fix::Occupancy(resource), [occupancy.warps, occupancy.max_warps].map(f64::from)));
            }
        }
        if threads < USUAL_BLOCK && shape.blocks() > 1 {
            found.push((Fix::LargerBlocks, [threads, USUAL_BLOCK].map(f64::from)));
        }
        let lanes = threads.next_multiple_of(WARP_SIZE as u32);
        if 4 * threads < 3 * lanes && shape.blocks() > 1 {
            found.push((Fix::WholeWarps, [threads, lanes].map(f64::from)));
        }
        let idle = self.idle_warps_per_block();
        if idle >= f64::from(shape.warps_per_block()) / 4.0 {
            found.push((Fix::IdleWarps, [idle, shape.warps_per_block().into()]));
        }
        found.into_iter()
    }

    pub(super) fn idle_warps_per_block(&self) -> f64 {
        let blocks = &self.workload.blocks;
        let idle = blocks.iter().map(|block| block.iter().filter(|warp| warp.is_idle_in(block)).count());
        idle.sum::<usize>() as f64 / blocks.len() as f64
    }
}

fn places(tallies: BTreeMap<Location, Tally>) -> Vec<Place> {
    let total: f64 = tallies.values().map(|tally| tally.weight).sum();
    let place = |(&location, tally): (&Location, &Tally)| Place {
        location: Some(location),
        actual: tally.actual / tally.steps,
        ideal: tally.ideal / tally.steps,
        detail: tally.detail,
        is_store: tally.is_store,
        part: tally.weight / total,
    };
    let mut places: Vec<_> = tallies.iter().filter(|(_, tally)| tally.weight > 0.0).map(place).collect();
    tiny_sort::stable::sort_by(&mut places, |a, b| b.part.total_cmp(&a.part));
    places
}
