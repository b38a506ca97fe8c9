//! One launch's time, put together from the simulated SM and the limits that concern the whole GPU.

use std::cell::Cell;

use warpsim_ir::Location;

use crate::causes::Fix;
use crate::code::Work;
use crate::sample::Sample;
use crate::sm::{self, ByUnit, Outcome, Setting, Unit};
use crate::workload::Workload;
use crate::{Hardware, Pipe, Registers};

/// A unit this busy bounds the kernel. If none is, warps are mostly waiting.
const BOUNDING_LOAD: f64 = 0.7;

/// A block that waits for another sees the signal, loads the data, stores its own, fences, and signals in turn.
const L2_TRIPS_PER_TURN: f64 = 5.0;

/// What sets a launch's time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Unit(Unit),
    /// Atomics that queue at one place.
    Atomics,
    /// No unit is busy, because too few warps are ready to issue.
    Latency,
    /// The fixed cost of starting a kernel.
    Launch,
}

#[derive(Clone, Debug)]
pub struct Estimate {
    pub seconds: f64,
    pub bound: Bound,
    /// The share of the time for which each unit is busy, averaged over the whole GPU.
    pub loads: ByUnit,
    pub atomic_load: f64,
    pub registers: Registers,
    /// The share of an SM's warp slots that the launch could fill, and the share that it does on average.
    pub occupancy: f64,
    pub achieved_occupancy: f64,
    /// Its blocks over those that the GPU holds at once.
    pub waves: f64,
    /// The share of the GPU's SMs that get a block.
    pub sms_used: f64,
    pub warp_instructions: f64,
    pub l2_read_sectors: f64,
    pub dram_bytes: f64,
    /// Whether data decides any of its branches or addresses.
    pub depends_on_data: bool,
    /// The time divided among lines, by how long warps spend on each or wait for it.
    pub lines: Vec<(Location, f64)>,
}

pub struct Model<'a> {
    pub(crate) hardware: &'a Hardware,
    pub(crate) sample: &'a Sample,
    pub(crate) workload: Workload,
    pub(crate) registers: Registers,
    /// The most instructions that any warp of the launch ran.
    pub(crate) longest_warp: u64,
    pub(crate) simulated_steps: Cell<u64>,
}

/// A simulated SM's outcome, and the launch's time that follows.
pub(crate) struct Timed {
    pub outcome: Outcome,
    pub seconds: f64,
    pub atomic_seconds: f64,
    /// How many SMs' worth of such work the launch is.
    pub sms: f64,
}

impl Model<'_> {
    /// The launch as it is.
    pub(crate) fn actual(&self) -> Setting {
        let blocks = self.sample.blocks_per_sm;
        Setting {
            blocks,
            resident: self.sample.resident_blocks(),
            share: blocks as f64 / self.sample.shape.blocks() as f64,
            block_interval: self.hardware.sm.block_interval,
            written_back: self.workload.written_back,
            fix: None,
            only_block: None,
            one_wave: false,
        }
    }

    /// The same kernel on a grid that keeps the GPU full.
    pub(crate) fn at_scale(&self) -> Setting {
        const WAVES: u64 = 256;
        /// A wave of this many steps is so long that its start and its end hardly show in its time.
        const LONG_WAVE: f64 = 20_000.0;
        let resident = u64::from(self.sample.occupancy.blocks).max(1);
        Setting {
            blocks: WAVES * resident,
            resident,
            share: 1.0 / self.hardware.sm_count(),
            written_back: 1.0,
            one_wave: self.workload.steps_per_block() * resident as f64 >= LONG_WAVE,
            ..self.actual()
        }
    }

    pub(crate) fn launch_seconds(&self) -> f64 {
        self.hardware.host.kernel * 1e-6
    }

    pub(crate) fn simulate(&self, setting: &Setting) -> Outcome {
        let outcome = sm::run(&self.workload, setting, self.hardware);
        self.simulated_steps.update(|steps| steps + outcome.simulated_steps);
        outcome
    }

    pub(crate) fn time(&self, setting: &Setting) -> Timed {
        let mut outcome = self.simulate(setting);
        let uneven = self.busiest_sm_cycles(setting, &outcome);
        if setting.blocks == self.sample.blocks_per_sm && setting.blocks > setting.resident {
            outcome.scale(self.workload.bias);
        }
        if setting.blocks == self.sample.blocks_per_sm {
            outcome.cycles = outcome.cycles.max(self.longest_warp_cycles(setting)).max(uneven);
        }
        let sms = 1.0 / setting.share;
        let blocks_each = sms * setting.blocks as f64 / self.sample.shape.blocks() as f64;
        let queue = self.workload.queue.filter(|_| setting.fix != Some(Fix::Atomics));
        let atomic_seconds = queue.map_or(0.0, |queue| queue.ns * 1e-9 * blocks_each);
        let chain = self.workload.chain.filter(|_| setting.fix != Some(Fix::Chain));
        let turns = chain.map_or(0.0, |chain| chain.turns_per_block * sms * setting.blocks as f64);
        let cycles = outcome.cycles.max(turns * L2_TRIPS_PER_TURN * self.hardware.l2.latency);
        let seconds = self.launch_seconds() + self.hardware.seconds(cycles).max(atomic_seconds);
        Timed { outcome, seconds, atomic_seconds, sms }
    }

    /// The launch lasts at least as long as the SM with the most work keeps one of its own units busy.
    fn busiest_sm_cycles(&self, setting: &Setting, outcome: &Outcome) -> f64 {
        let Some(blocks) = self.workload.busiest_sm.filter(|_| setting.fix != Some(Fix::Balance)) else {
            return 0.0;
        };
        let mut own = outcome.busy;
        for shared in [Unit::L2, Unit::Dram, Unit::Blocks] {
            own[shared] = 0.0;
        }
        own.most() * self.workload.bias * blocks / setting.blocks as f64
    }

    /// The launch lasts at least as long as its longest warp, which may not be in the sample.
    fn longest_warp_cycles(&self, setting: &Setting) -> f64 {
        let lengths =
            self.workload.blocks.iter().map(|warps| warps.iter().map(|warp| warp.recorded_length).max());
        let Some((block, Some(length))) = lengths.enumerate().max_by_key(|&(_, length)| length) else {
            return 0.0;
        };
        let ratio = self.longest_warp as f64 / length as f64;
        if ratio < 1.2 || setting.fix == Some(Fix::Balance) {
            return 0.0;
        }
        let alone = Setting { blocks: 1, resident: 1, share: 1.0, only_block: Some(block), ..*setting };
        self.simulate(&alone).cycles * ratio
    }

    pub(crate) fn bound(&self, timed: &Timed) -> Bound {
        let pipes = [
            Pipe::Fp32,
            Pipe::Integer,
            Pipe::IntegerMultiply,
            Pipe::Fp16,
            Pipe::Fp64,
            Pipe::Special,
            Pipe::Tensor,
        ];
        let units = [
            Unit::Issue,
            Unit::Control,
            Unit::L1,
            Unit::Inbound,
            Unit::Outbound,
            Unit::L2,
            Unit::Dram,
            Unit::Blocks,
        ];
        let busy = units
            .into_iter()
            .chain(pipes.map(Unit::Pipe))
            .map(|unit| (Bound::Unit(unit), self.hardware.seconds(timed.outcome.busy[unit])));
        // Blocks start at a fixed pace, which sets no limit until it is reached.
        let busy = busy.filter(|&(bound, seconds)| {
            bound != Bound::Unit(Unit::Blocks) || seconds > 0.9 * self.hardware.seconds(timed.outcome.cycles)
        });
        let others = [(Bound::Atomics, timed.atomic_seconds)];
        let (bound, seconds) =
            busy.chain(others).max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are units");
        match timed.seconds - self.launch_seconds() {
            running if running < self.launch_seconds() => Bound::Launch,
            running if seconds >= BOUNDING_LOAD * running => bound,
            _ => Bound::Latency,
        }
    }

    pub(crate) fn describe(&self, timed: &Timed) -> Estimate {
        let (hardware, sample, outcome) = (self.hardware, self.sample, &timed.outcome);
        let cycles = timed.seconds * 1e9 * hardware.cycles_per_ns();
        let mut loads = outcome.busy.scaled(timed.sms / hardware.sm_count() / cycles);
        for shared in [Unit::L2, Unit::Dram] {
            loads[shared] = outcome.busy[shared] / cycles;
        }
        let blocks = sample.shape.blocks() as f64;
        Estimate {
            seconds: timed.seconds,
            bound: self.bound(timed),
            loads,
            atomic_load: timed.atomic_seconds / timed.seconds,
            registers: self.registers,
            occupancy: sample.occupancy.ratio(),
            achieved_occupancy: (outcome.warp_cycles
                / outcome.cycles
                / f64::from(sample.occupancy.max_warps))
            .min(sample.occupancy.ratio()),
            waves: blocks / hardware.sm_count() / f64::from(sample.occupancy.blocks.max(1)),
            sms_used: (blocks / hardware.sm_count()).min(1.0),
            warp_instructions: outcome.instructions * timed.sms,
            l2_read_sectors: outcome.l2_read_sectors * timed.sms,
            dram_bytes: outcome.dram_bytes * timed.sms,
            depends_on_data: self.workload.instructions.iter().any(|instruction| {
                matches!(instruction.work, Work::Access(_) | Work::Branch) && !instruction.takes_indexes
            }),
            lines: self.lines(timed),
        }
    }

    fn lines(&self, timed: &Timed) -> Vec<(Location, f64)> {
        let running = timed.seconds - self.launch_seconds();
        let simulated = self.hardware.seconds(timed.outcome.cycles).min(running);
        let per_stall = simulated / timed.outcome.stalls.iter().sum::<f64>().max(1.0);
        let stalls = self.workload.instructions.iter().zip(&timed.outcome.stalls);
        let stalls = stalls.map(|(instruction, stall)| (instruction.location, stall * per_stall));
        let queue = self.workload.chain.map_or(self.workload.queue_location, |chain| chain.location);
        let queued = [(queue, running - simulated)];
        let mut lines = std::collections::BTreeMap::new();
        for (location, seconds) in stalls.chain(queued).filter(|&(_, seconds)| seconds > 0.0) {
            *lines.entry(Location { column: 0, ..location }).or_default() += seconds;
        }
        lines.into_iter().collect()
    }

    /// About how many steps it has simulated so far.
    pub fn cost(&self) -> u64 {
        /// Making a step takes about as long as simulating it this often.
        const BUILDING: u64 = 4;
        self.simulated_steps.get() + BUILDING * self.workload.steps().count() as u64
    }

    pub fn estimate(&self) -> Estimate {
        self.describe(&self.time(&self.actual()))
    }
}
