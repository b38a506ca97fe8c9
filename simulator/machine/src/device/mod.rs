//! Runs kernels.
//!
//! A launch decodes its kernel once (`code`) and fixes what stays the same (`plan`). One `worker`, or several in
//! `parallel`, then runs each `block`, whose `warp`s take turns. Every `access` to memory becomes a request, which
//! is shown to three independent observers: `races`, `counting` and `recording`.

mod access;
mod block;
mod checks;
mod cluster;
mod code;
mod counting;
mod global;
mod parallel;
mod plan;
mod ptx;
mod races;
mod recording;
mod sampling;
mod summary;
mod tracer;
mod warp;
mod worker;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use warpsim_ir::{self as ir, FunctionId};
use warpsim_model::indexing::volume;
use warpsim_model::{WARP_SIZE, limits};

use self::access::Locals;
use self::code::Code;
use self::global::{MemoryAccess, View};
use self::plan::Plan;
use self::summary::Summary;
use self::worker::Worker;
use crate::memory::{Usage, pointer};
use crate::ops::arithmetic::extend;
use crate::ops::little_endian;
use crate::{Action, Agent, Fault, Launch, LaunchResult, Limit, Machine, Order, Party, Space, Stop};

/// What setting up a launch is charged, so that endless empty launches meet the limit in good time.
const LAUNCH_STEPS: u64 = 2000;
/// Of each kernel, this many launches have their reductions watched.
const WATCHED_LAUNCHES: u32 = 16;

/// Why a launch ends early.
pub enum Halt {
    Fault(Fault),
    Stop(Stop),
    /// Parallel workers met something that depends on the order of blocks.
    NeedsSequentialRun,
}

type Outcome<T = ()> = Result<T, Box<Halt>>;

#[derive(Default)]
pub(crate) struct Device {
    kernels: FxHashMap<FunctionId, Rc<Code>>,
    /// The kernels whose parallel run once had to be undone. It is not tried again.
    sequential: FxHashSet<FunctionId>,
    /// How many launches of each kernel have had their reductions watched.
    watched: FxHashMap<FunctionId, u32>,
    next_halving: Option<checks::Halving>,
    launches: u32,
}

impl Machine<'_> {
    /// The bytes of `__shared__` variables that each of the kernel's blocks has.
    pub fn static_shared(&self, kernel: FunctionId) -> u64 {
        let variables = plan::shared_variables(self.program, kernel)
            .filter(|(_, global)| global.space == ir::Space::Shared);
        variables.fold(0, |end: u64, (_, global)| end.next_multiple_of(global.align.max(1)) + global.size)
    }

    /// Runs a launch to its end. One with no threads, or with too many in a block, does nothing.
    /// An error means that it could not start. One that is stopped on the way has [`LaunchResult::stop`].
    pub fn launch(&mut self, launch: &Launch, order: &Order) -> Result<LaunchResult, Stop> {
        let (threads, blocks) = (volume(launch.block), volume(launch.grid));
        self.charge(LAUNCH_STEPS)?;
        if blocks == 0 || threads == 0 || threads > u64::from(limits::THREADS_PER_BLOCK) {
            return Ok(LaunchResult::default());
        }
        // Each warp takes a step at least.
        if launch.warps() > self.settings.limits.work && launch.sample_past.is_none() {
            return Err(Stop::Limit { limit: Limit::Work, location: launch.location });
        }
        self.check_block_memory(launch, threads)?;
        let decode =
            || Rc::new(code::decode(self.program, launch.kernel, &self.globals, self.settings.checks));
        let code = Rc::clone(self.device.kernels.entry(launch.kernel).or_insert_with(decode));
        let (arguments, copies) = self.pass_arguments(launch)?;
        self.check_halving(launch, code.traits.stride_parameter, &arguments);
        self.device.launches = (self.device.launches + 1) % pointer::LAUNCH_TAGS;
        let watches_reductions = code.traits.reduces && volume(launch.cluster) == 1 && {
            let count = self.device.watched.entry(launch.kernel).or_default();
            *count = count.saturating_add(1);
            *count <= WATCHED_LAUNCHES
        };
        let globals = std::mem::take(&mut self.globals);
        let plan = Plan {
            program: self.program,
            shared: plan::lay_out_shared(self.program, &code, launch, &globals),
            code: &code,
            launch,
            globals: &globals,
            limits: self.settings.limits,
            checks: self.settings.checks,
            counts: self.settings.counts,
            measures: self.settings.counts || launch.record.is_some(),
            seed: self.settings.seed,
            tag: self.device.launches,
            threads: threads as u32,
            cluster_blocks: volume(launch.cluster) as u32,
            watches_shared: code.traits.async_memory || volume(launch.cluster) > 1,
            watches_reductions,
            blocks,
            arguments,
        };
        let summary = self.run_blocks(&plan);
        let result = self.conclude(&plan, summary, order);
        self.globals = globals;
        copies.into_iter().for_each(|id| self.memory.release(id, launch.location));
        Ok(result)
    }

    fn check_block_memory(&self, launch: &Launch, threads: u64) -> Result<(), Stop> {
        let kernel = &self.program.functions[launch.kernel.index()];
        let local = Locals::bytes_for(kernel).saturating_mul(threads.div_ceil(WARP_SIZE as u64));
        let requested =
            local.saturating_add(launch.dynamic_shared).saturating_add(self.static_shared(launch.kernel));
        let requested = requested.saturating_mul(volume(launch.cluster));
        let room = self.settings.limits.memory.saturating_sub(self.memory.in_use).min(1 << 30);
        if requested > room || kernel.slots.len() > pointer::MAX_LOCAL_SLOTS {
            return Err(Stop::Limit { limit: Limit::Memory { requested }, location: launch.location });
        }
        Ok(())
    }

    /// Each parameter's register, and the allocations that hold the parameters that are objects.
    fn pass_arguments(&mut self, launch: &Launch) -> Result<(Vec<u64>, Vec<u32>), Stop> {
        let parameters =
            self.program.functions[launch.kernel.index()].kernel.iter().flat_map(|kernel| &kernel.parameters);
        let (mut registers, mut copies) = (Vec::new(), Vec::new());
        for (index, (parameter, bytes)) in parameters.zip(&launch.arguments).enumerate() {
            if let Some(scalar) = parameter.scalar {
                registers
                    .push(extend(little_endian(bytes.iter().copied().take(scalar.size() as usize)), scalar));
                continue;
            }
            let address = self.memory.allocate(
                Space::Constant,
                bytes.len() as u64,
                &parameter.name,
                launch.location,
            )?;
            let storage = &mut self.memory[pointer::id(address)].storage;
            storage.bytes_mut().copy_from_slice(bytes);
            storage.define(0..bytes.len());
            for (_, range) in launch.unset.iter().filter(|(argument, _)| *argument == index) {
                storage.undefine(range.clone(), None);
            }
            registers.push(address);
            copies.push(pointer::id(address));
        }
        Ok((registers, copies))
    }

    fn run_blocks(&mut self, plan: &Plan) -> Summary {
        let workers = parallel::workers(plan, self.settings.jobs);
        if workers > 1 && !self.device.sequential.contains(&plan.launch.kernel) {
            if let Some(summary) = parallel::run(plan, workers, &mut self.memory, &mut self.budget) {
                return summary;
            }
            self.device.sequential.insert(plan.launch.kernel);
        }
        let worker = Worker::new(plan, MemoryAccess::Exclusive(&mut self.memory), self.budget.lend());
        Summary::of(worker, 0..plan.blocks)
    }

    fn conclude(&mut self, plan: &Plan, summary: Summary, order: &Order) -> LaunchResult {
        let Summary { halt, mut findings, views, counting, mut result } = summary;
        self.budget.work += result.work;
        let read = plan.allocations(plan.code.read).filter(|_| self.has_sampled);
        let is_read =
            |view: &&View| self.has_sampled && read.as_ref().is_none_or(|ids| ids.contains(&view.id));
        result.reads_uncomputed =
            views.iter().filter(is_read).find_map(|view| self.uncomputed_since(view.id));
        if let Some(read) = plan.allocations(plan.code.read) {
            let outputs = views.iter().filter(|view| view.writable && !read.contains(&view.id));
            result.outputs = outputs.map(|view| pointer::start(view.id)).collect();
        }
        self.withdraw_replaced_nans(&mut findings.list, |_| true);
        if plan.code.traits.tests_nan {
            let mut earlier = std::mem::take(&mut self.findings.list);
            self.withdraw_replaced_nans(&mut earlier, |id| views.iter().any(|view| view.id == id));
            self.findings.list = earlier;
        }
        if result.reads_uncomputed.is_none() {
            findings.list.into_iter().for_each(|finding| self.findings.add(finding));
        }
        let is_sampled = halt.is_none() && result.finished_blocks < plan.blocks;
        if let Some(since) = result.reads_uncomputed.or(is_sampled.then_some(plan.launch.location)) {
            self.has_sampled = true;
            views
                .iter()
                .filter(|view| view.writable)
                .for_each(|view| self.mark_uncomputed(view.id, 0..view.size, since));
        }
        if let Some(counting) = counting {
            counting.finish(plan, &self.memory, &mut result);
            result.counters.allocation_bytes =
                views.iter().filter(|view| !view.is_constant).map(|view| view.size as u64).sum();
        }
        if let Some(recording) = &mut result.recording {
            tiny_sort::stable::sort_by_key(&mut recording.blocks, |block| block.index);
        }
        match halt.map(|halt| *halt) {
            Some(Halt::Stop(stop)) => {
                return LaunchResult { stop: Some(stop), prints: Vec::new(), children: Vec::new(), ..result };
            }
            Some(Halt::Fault(fault)) => result.fault = result.reads_uncomputed.is_none().then_some(fault),
            Some(Halt::NeedsSequentialRun) | None => {}
        }
        let agent = Agent::Kernel { kernel: plan.launch.kernel, stream: order.stream };
        for view in views {
            for (action, touched) in
                [Action::Read, Action::Write, Action::Atomic].into_iter().zip(view.touched)
            {
                let Some(site) = touched.first_site else { continue };
                let party = Party { action, location: plan.site_location(site), agent };
                let mut touch = plan.touch(site, 1);
                touch.bytes = touch.element_size;
                let usage = Usage { id: view.id, party, bytes: touched.bytes, touch };
                self.memory.enqueue(usage, order, &mut self.findings);
            }
        }
        result
    }
}
