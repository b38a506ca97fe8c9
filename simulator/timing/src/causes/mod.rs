//! What holds a launch back. A cause's weight is what the estimate falls by when it is simulated without it.

mod fix;
mod suspects;

use std::cell::LazyCell;

use warpsim_ir::recording::RequestSpace;
use warpsim_model::occupancy::Resource;

pub use self::fix::Fix;
pub use self::suspects::{Detail, Place};
use self::suspects::{Mix, USUAL_BLOCK};
use crate::code::Work;
use crate::model::{Bound, Estimate, Model, Timed};
use crate::sm::{Setting, Unit};

/// A gain below this is within the model's noise.
const LEAST_SPEEDUP: f64 = 1.04;
/// A gain below this is a trifle.
pub const WORTH_FIXING: f64 = 1.15;

#[derive(Clone, Debug)]
pub struct Cause {
    pub fix: Fix,
    /// The time as it is over the time with the fix.
    pub speedup: f64,
    /// The weightiest first.
    pub places: Vec<Place>,
}

#[derive(Clone, Debug)]
pub struct Diagnosis {
    /// The largest gain first.
    pub causes: Vec<Cause>,
    /// The launch is too small to keep the GPU busy however it is written. Its causes are then judged on a
    /// grid that fills the GPU, since that is where the reader will meet them.
    pub is_small: bool,
    /// What bounds the launch that was judged, and its units' loads.
    pub judged: Estimate,
    /// The launch's share of the judged one's time, without the fixed cost of starting a kernel.
    pub seconds_at_scale: f64,
}

impl Model<'_> {
    /// The estimate, and what holds the launch back.
    pub fn diagnose(&self) -> (Estimate, Diagnosis) {
        let actual = self.time(&self.actual());
        let estimate = self.describe(&actual);
        // The time of the launch's work if it kept the busiest unit of the whole GPU busy.
        let spread = estimate.loads.most() * estimate.seconds;
        let is_small = spread < self.launch_seconds() * if estimate.sms_used < 0.25 { 2.0 } else { 0.5 };
        let mix = self.mix();
        let at_scale = LazyCell::new(|| self.time(&self.at_scale()));
        let more_blocks = self.can_spread(is_small, &mix).then(|| self.more_blocks(&actual, &at_scale));
        let imbalance = self.imbalance(&self.actual(), &actual);
        let (setting, base) = if is_small { (self.at_scale(), &*at_scale) } else { (self.actual(), &actual) };
        let weigh = |(fix, places)| Cause {
            fix,
            speedup: base.seconds / self.time_with(fix, &setting, base),
            places,
        };
        let mut causes: Vec<_> = self.suspects(&mix).into_iter().map(weigh).chain(more_blocks).collect();
        causes.extend(self.latency(&setting, base));
        causes.extend(imbalance);
        // These two change the kernel's whole shape, and so also gain some of what a plainer fix would. They are credited
        // only with what is left after that one.
        for general in [Fix::Barriers, Fix::LoadsInFlight] {
            let plainer =
                causes.iter().filter(|cause| cause.fix != general && cause.fix != Fix::LoadsInFlight);
            let best = plainer.map(|cause| cause.speedup).fold(1.0, f64::max);
            causes
                .iter_mut()
                .filter(|cause| cause.fix == general && best >= WORTH_FIXING)
                .for_each(|cause| cause.speedup /= best);
        }
        causes.retain(|cause| cause.speedup >= LEAST_SPEEDUP);
        tiny_sort::stable::sort_by(&mut causes, |a, b| b.speedup.total_cmp(&a.speedup));
        let share = self.sample.shape.blocks() as f64 / (base.sms * setting.blocks as f64);
        let seconds_at_scale = (base.seconds - self.launch_seconds()) * share;
        (estimate, Diagnosis { causes, is_small, judged: self.describe(base), seconds_at_scale })
    }

    fn time_with(&self, fix: Fix, setting: &Setting, base: &Timed) -> f64 {
        if fix == Fix::WholeWarps {
            let threads = self.sample.shape.threads();
            let filled = f64::from(threads) / f64::from(32 * self.sample.shape.warps_per_block());
            let least = self.hardware.seconds(base.outcome.busy[Unit::Dram]);
            return self.launch_seconds() + ((base.seconds - self.launch_seconds()) * filled).max(least);
        }
        let changed = self.changed(fix, setting);
        let gains_nothing = matches!(fix, Fix::Occupancy(_))
            && (changed.resident == setting.resident || self.is_saturated(base));
        if gains_nothing || self.stays_busy(setting, &changed, base) {
            return base.seconds;
        }
        self.time(&changed).seconds
    }

    /// Whether some unit's work leaves the fix nothing to gain. One block shows that, at a small part of a wave's cost.
    fn stays_busy(&self, setting: &Setting, changed: &Setting, base: &Timed) -> bool {
        let running = base.seconds - self.launch_seconds();
        let room = running / self.hardware.seconds(base.outcome.busy.most());
        let busiest = |setting: &Setting| self.simulate(&Setting { resident: 1, ..*setting }).busy.most();
        setting.one_wave
            && changed.resident > 2
            && room < LEAST_SPEEDUP
            && room * busiest(setting) / busiest(changed) < LEAST_SPEEDUP
    }

    fn changed(&self, fix: Fix, setting: &Setting) -> Setting {
        let (shape, occupancy) = (&self.sample.shape, &self.sample.occupancy);
        let without = |lifted: Resource| {
            let others = Resource::ALL.into_iter().filter(|&resource| resource != lifted);
            others.filter_map(|resource| occupancy.limit(resource)).min().map_or(1, u64::from)
        };
        let mut changed = Setting { fix: Some(fix), ..*setting };
        match fix {
            Fix::Occupancy(resource) => changed.resident = without(resource),
            Fix::LargerBlocks => {
                changed.resident = without(Resource::Blocks);
                changed.block_interval *= f64::from(shape.warps_per_block() * 32) / f64::from(USUAL_BLOCK);
            }
            Fix::IdleWarps => {
                let working = (f64::from(shape.warps_per_block()) - self.idle_warps_per_block()).max(1.0);
                let by_warps = (f64::from(occupancy.warps) / working) as u64;
                let limits = [Resource::Shared, Resource::Blocks]
                    .map(|resource| occupancy.limit(resource).map_or(u64::MAX, u64::from));
                changed.resident = by_warps.min(limits[0]).min(limits[1]);
            }
            _ => {}
        }
        changed.resident = changed.resident.clamp(1, setting.blocks);
        changed
    }

    /// The blocks that the GPU can hold at once.
    fn room(&self) -> f64 {
        self.hardware.sm_count() * f64::from(self.sample.occupancy.blocks.max(1))
    }

    /// Whether the grid leaves the GPU part empty, and its work could be shared among more blocks.
    fn can_spread(&self, is_small: bool, mix: &Mix) -> bool {
        const MANY_REQUESTS: f64 = 16.0;
        let (blocks, sms) = (self.sample.shape.blocks() as f64, self.hardware.sm_count());
        let requests_per_warp = mix.global_requests / mix.warps * self.workload.stretch.unwrap_or(1.0);
        // Threads that walk through data can share it out. Those that compute for long may have one job each.
        let walks = requests_per_warp >= MANY_REQUESTS;
        let only_streams = mix.reuse < 2.0
            && mix.multiply_adds < 8.0 * mix.global_requests
            && mix.instructions < 24.0 * mix.global_requests;
        let can_spread =
            if is_small { walks && only_streams && blocks < sms / 4.0 } else { walks || blocks < sms };
        can_spread && blocks < 0.75 * self.room()
    }

    /// What spreading the work over the whole GPU would gain.
    fn more_blocks(&self, actual: &Timed, at_scale: &Timed) -> Cause {
        let (blocks, room) = (self.sample.shape.blocks() as f64, self.room());
        let at_full_rate = at_scale.seconds * blocks / (at_scale.sms * self.at_scale().blocks as f64);
        let seconds =
            self.launch_seconds() + self.hardware.seconds(self.hardware.dram.latency) + at_full_rate;
        let places = vec![Place { actual: blocks, ideal: room, part: 1.0, ..Place::default() }];
        Cause { fix: Fix::MoreBlocks, speedup: actual.seconds / seconds, places }
    }

    /// What sharing out the longest warp's work would gain.
    fn imbalance(&self, setting: &Setting, base: &Timed) -> Option<Cause> {
        let least_times = if self.workload.busiest_sm.is_some() { 2.0 } else { 4.0 };
        let lengths = || self.workload.blocks.iter().flatten().map(|warp| warp.recorded_length as f64);
        let mean = lengths().sum::<f64>() * self.workload.bias / lengths().count() as f64;
        let actual = Some(self.longest_warp as f64 / mean).filter(|&times| times >= least_times)?;
        let speedup = base.seconds / self.time(&Setting { fix: Some(Fix::Balance), ..*setting }).seconds;
        let location = self.longest_wait(base).and_then(|place| place.location);
        Some(Cause {
            fix: Fix::Balance,
            speedup,
            places: vec![Place { location, actual, ideal: 1.0, part: 1.0, ..Place::default() }],
        })
    }

    /// Whether some unit is so busy that more warps or more loads in flight could gain only a trifle.
    fn is_saturated(&self, timed: &Timed) -> bool {
        timed.outcome.busy.most() > 0.9 * timed.outcome.cycles
            && self.bound(timed) != Bound::Unit(Unit::Blocks)
    }

    /// What more loads in flight would gain.
    fn latency(&self, setting: &Setting, base: &Timed) -> Option<Cause> {
        if self.is_saturated(base) {
            return None;
        }
        let place = self.longest_wait(base)?;
        let mut changed = Setting { fix: Some(Fix::LoadsInFlight), ..*setting };
        changed.block_interval *= Fix::LoadsInFlight.scale_of_waits();
        let speedup = base.seconds / self.time(&changed).seconds;

        Some(Cause { fix: Fix::LoadsInFlight, speedup, places: vec![place] })
    }

    /// The global load that warps wait for longest, with the bytes that an SM has in flight and would need.
    fn longest_wait(&self, base: &Timed) -> Option<Place> {
        let mut is_global = vec![false; self.workload.instructions.len()];
        for (_, step, traffic) in self.workload.steps() {
            is_global[step.instruction as usize] |=
                traffic.is_some_and(|traffic| traffic.space == RequestSpace::Global);
        }
        let waits = self.workload.instructions.iter().zip(&base.outcome.stalls).zip(is_global);
        let loads = waits.filter(|((instruction, _), is_global)| {
            *is_global && matches!(instruction.work, Work::Access(_))
        });
        let ((instruction, _), _) = loads.max_by(|a, b| a.0.1.total_cmp(b.0.1))?;
        let load = base.outcome.busy[Unit::Dram] / base.outcome.cycles;
        Some(Place {
            location: Some(instruction.location),
            actual: 100.0 * load,
            ideal: 100.0,
            part: 1.0,
            ..Place::default()
        })
    }
}
