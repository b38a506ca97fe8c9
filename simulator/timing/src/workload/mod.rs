//! The instructions that each warp of the simulated SM issues, with what each waits for and asks of memory.

mod chain;
mod dispatch;
mod path;
mod steps;
mod thinning;

use rustc_hash::FxHashMap;
use warpsim_ir::Location;
use warpsim_ir::recording::{RecordedBlock, RecordedWarp, Recording, Request, RequestSpace};

use self::path::Visit;
pub use self::path::{Compiled, Functions};
use self::steps::StepWriter;
use self::thinning::{Fate, Thinning};
use crate::Hardware;
use crate::code::Work;
use crate::memory::atomics::Queue;
use crate::memory::caches::{Caches, Misses};
use crate::memory::footprint::Footprints;
use crate::memory::pattern::Patterns;
use crate::memory::traffic::{Pricer, Traffic};
use crate::sample::Sample;

/// Stands for no step or no traffic.
pub const NONE: u32 = u32::MAX;

/// One simulation of the SM aims at no more steps than this, nor more than a part of what the launch took to run.
const MOST_STEPS: f64 = 250_000.0;
const LEAST_STEPS: f64 = 30_000.0;
const PART_OF_THE_RUN: f64 = 1.0 / 64.0;

/// One instruction that a warp issues.
#[derive(Clone, Copy)]
pub struct Step {
    /// Indexes [`Workload::instructions`].
    pub instruction: u32,
    /// The earlier steps whose results it needs.
    pub waits_for: [u32; 3],
    /// Indexes [`Workload::traffic`].
    pub traffic: u32,
    /// Its active lanes. With none, it is predicated off.
    pub lanes: u8,
    /// It is left out of the shorter simulation of a thinned loop.
    pub optional: bool,
}

#[derive(Clone, Copy)]
pub struct Instruction {
    pub work: Work,
    pub location: Location,
    /// It runs on the uniform datapath, and not on a pipe.
    pub uniform: bool,
    /// Its address or condition comes from indexes and from no data.
    pub takes_indexes: bool,
}

pub struct Warp {
    pub steps: Vec<Step>,
    pub lanes: u8,
    /// The simulator's instructions, which compare it with the launch's other warps.
    pub recorded_length: u64,
}

/// What a branch that splits warps leaves idle.
#[derive(Clone, Copy, Default)]
pub struct Split {
    pub instructions: f64,
    pub active_lanes: f64,
    pub idle_lanes: f64,
}

#[derive(Default)]
pub struct Workload {
    pub instructions: Vec<Instruction>,
    pub traffic: Vec<Traffic>,
    pub blocks: Vec<Vec<Warp>>,
    pub splits: FxHashMap<Location, Split>,
    /// If loops were thinned: the trips that the shorter simulation lacks, over those that the longer one adds.
    pub stretch: Option<f64>,
    /// A block's whole work over what was recorded of it.
    pub unrecorded: f64,
    /// The work of the launch's average block over that of the sample's.
    pub bias: f64,
    /// If the launch's blocks are uneven, the work of its busiest SM, in average blocks.
    pub busiest_sm: Option<f64>,
    pub queue: Option<Queue>,
    /// Where the longest queue of atomics forms.
    pub queue_location: Location,
    pub chain: Option<chain::Chain>,
    /// Whether it uses mbarriers.
    pub has_phases: bool,
    pub write_share: f64,
    pub written_back: f64,
    /// How many steps one simulation should take.
    pub budget: f64,
}

impl Workload {
    pub fn build(
        sample: &Sample,
        recording: &Recording,
        functions: &Functions,
        size_of: &dyn Fn(u32) -> u64,
        hardware: &Hardware,
    ) -> Option<Self> {
        let evened = evened(recording);
        let recording = evened.as_ref().unwrap_or(recording);
        let is_typical = |block: &&RecordedBlock| sample.typical.contains(&block.index);
        let typical: Vec<_> = recording.blocks.iter().filter(is_typical).collect();
        let warps = || typical.iter().flat_map(|block| &block.warps);
        let whole: f64 = warps().map(|warp| warp.steps as f64).sum();
        let recorded: f64 = warps().flat_map(|warp| &warp.runs).map(|run| run.code.len() as f64).sum();
        if recorded == 0.0 {
            return None;
        }
        let unrecorded = if whole > 1.05 * recorded { whole / recorded } else { 1.0 };
        let paths: Vec<_> = warps().map(|warp| path::follow(warp, functions)).collect();

        let mut patterns = Patterns::default();
        let footprints =
            Footprints::estimate(sample, recording, unrecorded, size_of, hardware, &mut patterns);
        let misses = replay(
            sample,
            &typical,
            &paths,
            functions,
            Caches::new(sample, &footprints, hardware),
            &mut patterns,
        );

        let size = |visit: &Visit| f64::from(functions[visit.function].sizes[visit.block]);
        let all_steps: f64 = paths.iter().flatten().map(size).sum();
        let mean_block = recording.steps as f64 / recording.blocks_run as f64;
        let budget =
            (mean_block * sample.shape.blocks() as f64 * PART_OF_THE_RUN).clamp(LEAST_STEPS, MOST_STEPS);
        let simulated_blocks = sample
            .blocks_per_sm
            .clamp(2 * u64::from(sample.occupancy.blocks), 3 * u64::from(sample.occupancy.blocks));
        let thinning = Thinning::plan(
            &paths,
            functions,
            all_steps / typical.len() as f64 * simulated_blocks as f64 / budget,
        );

        let mut writer = StepWriter::new(functions, Pricer { hardware, footprints: &footprints }, patterns);
        let (mut paths, mut misses, mut kept) = (paths.iter(), misses.iter(), [0.0; 2]);
        for block in &typical {
            writer.start_block(block);
            for (warp, (visits, misses)) in block.warps.iter().zip(paths.by_ref().zip(misses.by_ref())) {
                let fates = thinning.fates(visits, functions);
                for (visit, fate) in visits.iter().zip(&fates) {
                    if let Fate::Kept { optional, .. } = *fate {
                        kept[usize::from(optional)] += size(visit);
                    }
                }
                writer.add_warp(warp, visits, &fates, misses);
            }
        }
        let blocks_each = sample.shape.blocks() as f64 / typical.len() as f64;
        let queue = writer.atomics.longest_queue(blocks_each * unrecorded, &footprints, hardware);
        let workload = writer.finish();
        Some(Self {
            stretch: (kept[1] > 0.0).then(|| (all_steps - kept[0]) / kept[1]),
            unrecorded,
            bias: mean_block * typical.len() as f64 / whole,
            busiest_sm: dispatch::busiest_sm(
                recording,
                sample.shape.blocks(),
                hardware.card.sm_count as usize,
                sample.resident_blocks(),
            ),
            queue_location: queue.map(|queue| workload.instructions[queue.node].location).unwrap_or_default(),
            queue,
            chain: chain::find(recording, functions),
            has_phases: workload.traffic.iter().any(|traffic| traffic.phase.is_some()),
            write_share: footprints.write_share,
            written_back: footprints.written_back,
            budget,
            ..workload
        })
    }

    pub fn steps_per_block(&self) -> f64 {
        self.blocks.iter().flatten().map(|warp| warp.steps.len()).sum::<usize>() as f64
            / self.blocks.len() as f64
    }

    /// Every step, with its warp and its traffic.
    pub fn steps(&self) -> impl Iterator<Item = (&Warp, &Step, Option<&Traffic>)> {
        let warps = self.blocks.iter().flatten();
        warps.flat_map(move |warp| {
            warp.steps.iter().map(move |step| (warp, step, self.traffic.get(step.traffic as usize)))
        })
    }
}

/// A producer and its consumers fill their recordings at different rates. This cuts them all at the same share of
/// their work, if any was cut short.
fn evened(recording: &Recording) -> Option<Recording> {
    let warps = || recording.blocks.iter().flat_map(|block| &block.warps).filter(|warp| warp.steps > 0);
    let recorded = |warp: &RecordedWarp| warp.runs.iter().map(|run| run.code.len() as f64).sum::<f64>();
    let share = warps().map(|warp| recorded(warp) / warp.steps as f64).fold(1.0, f64::min);
    let has_phases =
        || warps().flat_map(|warp| &warp.requests).any(|request| request.space == RequestSpace::Phase);
    let mut evened = (share < 0.95 && has_phases()).then(|| recording.clone())?;
    for warp in evened.blocks.iter_mut().flat_map(|block| &mut block.warps) {
        let mut left = share * warp.steps as f64;
        warp.runs.retain(|run| {
            left -= run.code.len() as f64;
            left >= 0.0
        });
        warp.requests.truncate(warp.runs.last().map_or(0, |run| run.requests as usize));
    }
    Some(evened)
}

/// The misses of each warp's requests, with the blocks resident in groups as they would be.
fn replay(
    sample: &Sample,
    blocks: &[&RecordedBlock],
    paths: &[Vec<Visit>],
    functions: &Functions,
    mut caches: Caches<'_>,
    patterns: &mut Patterns,
) -> Vec<Vec<Misses>> {
    let is_cached = |request: &Request| matches!(request.space, RequestSpace::Global | RequestSpace::Local);
    let mut misses = Vec::new();
    for group in blocks.chunks(sample.resident_blocks() as usize) {
        let warps = group.iter().flat_map(|block| &block.warps).zip(&paths[misses.len()..]);
        let in_flight: Vec<Vec<u8>> = warps
            .map(|(warp, visits)| {
                let mut in_flight = vec![0; warp.requests.len()];
                for visit in visits {
                    let compiled = &functions[visit.function];
                    for index in visit.requests.clone().filter(|&index| is_cached(&warp.requests[index])) {
                        if compiled.access_of(visit, &warp.requests, index).is_some() {
                            in_flight[index] =
                                compiled.loads_together[compiled.code.blocks[visit.block].region];
                        }
                    }
                }
                in_flight
            })
            .collect();
        misses.extend(caches.replay(group, &in_flight, patterns));
    }
    misses
}
