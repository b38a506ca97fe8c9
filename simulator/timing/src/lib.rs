//! Estimates how long a launch takes on a GPU, what bounds it, and what each fix would gain.
//!
//! The crate is pure: it takes a program, a [`Recording`] of a few of a launch's blocks, and a GPU's figures.
//!
//! | Module | Does |
//! |---|---|
//! | `code` | compiles the kernel as nvcc would, for its instructions and registers |
//! | `sample` | chooses the blocks to record |
//! | `memory` | replays their addresses through the caches |
//! | `workload` | lists each warp's instructions, with their dependences and traffic |
//! | `sm` | simulates one SM that runs them |
//! | `model` | makes a launch's time of that |
//! | `causes` | simulates again with each fault removed |
//! | `hardware` | holds each GPU's figures |

mod causes;
mod code;
pub mod hardware;
mod memory;
mod model;
mod sample;
mod sm;
mod workload;

use rustc_hash::FxHashMap;
use warpsim_ir::recording::Recording;
use warpsim_ir::{FunctionId, Kernel, Program};
use warpsim_model::{Card, WARP_SIZE, limits};

pub use self::causes::{Cause, Detail, Diagnosis, Fix, Place, WORTH_FIXING};
pub use self::code::{Pipe, Registers, Routine};
pub use self::hardware::Hardware;
pub use self::model::{Bound, Estimate, Model};
pub use self::sample::{Sample, Shape};
pub use self::sm::{ByUnit, Unit};
use self::workload::{Compiled, Functions, Workload};

/// The median error on an H200 of the kernels that played no part in building the model.
pub const MEDIAN_ERROR_PERCENT: u32 = 10;

/// Estimates the launches of one program on one GPU.
pub struct Estimator<'a> {
    program: &'a Program,
    pub hardware: Hardware,
    functions: Functions,
    /// What ptxas said of some kernels.
    known_registers: FxHashMap<FunctionId, Registers>,
}

impl<'a> Estimator<'a> {
    pub fn new(program: &'a Program, card: &'static Card) -> Self {
        Self {
            program,
            hardware: Hardware::of(card),
            functions: Functions::new(program),
            known_registers: FxHashMap::default(),
        }
    }

    /// Uses ptxas's figures for a kernel in place of estimated ones.
    pub fn set_registers(&mut self, kernel: FunctionId, registers: Registers) {
        self.known_registers.insert(kernel, registers);
    }

    pub fn registers(&mut self, kernel: FunctionId) -> Registers {
        self.known_registers.get(&kernel).copied().unwrap_or_else(|| self.compile(kernel).code.registers)
    }

    fn compile(&mut self, function: FunctionId) -> &Compiled {
        let kernel = self.program.functions[function.index()].kernel.as_ref();
        let limit = kernel.map_or(limits::REGISTERS_PER_THREAD, register_limit);
        let spilled = self.known_registers.get(&function).map(|known| known.spilled_bytes);
        self.functions.get_or_compile(function, || Compiled::new(self.program, function, limit, spilled))
    }

    /// Chooses the blocks that must be recorded for an estimate. The launch must have at least one thread.
    /// If `may_run_alone`, the other blocks may be skipped, so none of the chosen ones may wait for those.
    pub fn sample(&mut self, shape: Shape, may_run_alone: bool) -> Sample {
        let is_prefix = may_run_alone && !self.compile(shape.kernel).watches.is_empty();
        // An estimate that is too high must not make a launch that ran seem impossible.
        let registers = self.registers(shape.kernel).count.min(registers_for(shape.threads(), 1));
        Sample::choose(shape, self.hardware.card, registers, is_prefix)
    }

    /// `size_of` gives an allocation's bytes. There is no model of a launch whose sampled blocks did not run.
    pub fn model<'m>(
        &'m mut self,
        sample: &'m mut Sample,
        recording: &Recording,
        size_of: &dyn Fn(u32) -> u64,
    ) -> Option<Model<'m>> {
        let runs = recording.blocks.iter().flat_map(|block| &block.warps).flat_map(|warp| &warp.runs);
        for run in runs.filter(|run| run.code.start == 0) {
            self.compile(run.function);
        }
        let registers = self.registers(sample.shape.kernel);
        sample.prefer_longest(recording);
        let workload = Workload::build(sample, recording, &self.functions, size_of, &self.hardware)?;
        Some(Model {
            hardware: &self.hardware,
            sample,
            workload,
            registers,
            longest_warp: recording.longest_warp,
            simulated_steps: Default::default(),
        })
    }
}

/// The most registers that each thread can have if an SM is to hold this many such blocks.
pub fn registers_for(threads: u32, blocks: u32) -> u32 {
    // A scheduler has a quarter of the registers for its warps, and hands them out in eights.
    let warps_per_scheduler = (threads.div_ceil(WARP_SIZE as u32) * blocks).div_ceil(4).max(1);
    (limits::REGISTERS_PER_SM / 4 / WARP_SIZE as u32 / warps_per_scheduler / 8 * 8)
        .min(limits::REGISTERS_PER_THREAD)
}

/// What `__launch_bounds__` and `__maxnreg__` leave to a kernel.
fn register_limit(kernel: &Kernel) -> u32 {
    let by_bounds = kernel.max_threads.map(|threads| registers_for(threads, kernel.min_blocks.unwrap_or(1)));
    by_bounds.into_iter().chain(kernel.max_registers).fold(limits::REGISTERS_PER_THREAD, u32::min).max(16)
}
