//! What a kernel may have and needs: its attributes and its occupancy.

use rustc_hash::FxHashMap;
use warpsim_ir::{FunctionId, Kernel};
use warpsim_model::limits;
use warpsim_model::occupancy::{self, Occupancy};

use warpsim_timing::registers_for;

use super::errors::{Error, Status, require};
use crate::Runtime;
use crate::external::{External, externals};
use crate::messages::{causes, estimates};

const MAX_DYNAMIC_SHARED_ATTRIBUTE: i32 = 8;
const CARVEOUT_ATTRIBUTE: i32 = 9;
const LARGE_CLUSTERS_ATTRIBUTE: i32 = 14;
/// A carveout is a percentage, or -1 for the default.
const CARVEOUTS: std::ops::RangeInclusive<i32> = -1..=100;

/// The dynamic shared bytes allowed to each kernel that set its own limit.
pub(super) type SharedLimits = FxHashMap<FunctionId, u64>;

/// The percentage of an SM's shared memory that each kernel asked to have.
pub(super) type Carveouts = FxHashMap<FunctionId, u32>;

pub(super) const EXTERNALS: &[External] = externals! { runtime;
    Cuda __ws_kernel_attributes(_call: u64, out: u64, kernel: u64) => runtime.kernel_attributes(out, kernel);
    Cuda __ws_set_kernel_attribute(_call: u64, kernel: u64, attribute: i32, value: i32) => {
        let (kernel, _) = runtime.kernel(kernel)?;
        match attribute {
            MAX_DYNAMIC_SHARED_ATTRIBUTE => runtime.allow_dynamic_shared(kernel, u64::from(value as u32)),
            LARGE_CLUSTERS_ATTRIBUTE if value != 0 => {
                runtime.cuda.large_clusters.insert(kernel);
                Ok(())
            }
            CARVEOUT_ATTRIBUTE if CARVEOUTS.contains(&value) => {
                runtime.cuda.carveouts.remove(&kernel);
                runtime.cuda.carveouts.extend(u32::try_from(value).map(|percent| (kernel, percent)));
                Ok(())
            }
            _ => require(CARVEOUTS.contains(&value)),
        }
    };
    Cuda __ws_resident_blocks(_call: u64, out: u64, kernel: u64, threads: i32, shared_bytes: u64) => {
        let (kernel, _) = runtime.kernel(kernel)?;
        require(threads > 0)?;
        // An estimate that is too high must not make a block seem not to fit.
        let registers = runtime.tell_registers(kernel).min(registers_for(threads as u32, 1));
        let blocks = runtime.blocks_per_sm(kernel, threads as u64, shared_bytes, registers);
        runtime.give(out, 4, blocks.into())
    };
};

impl<'a> Runtime<'a> {
    pub(super) fn kernel(&self, address: u64) -> Status<(FunctionId, &'a Kernel)> {
        let program = self.program;
        let function = self.machine.function_at(address);
        let error =
            if function.is_some() { Error::InvalidResourceHandle } else { Error::InvalidDeviceFunction };
        function
            .and_then(|id| Some((id, program.functions[id.index()].kernel.as_ref()?)))
            .ok_or_else(|| error.because(causes::not_a_kernel()))
    }

    pub(super) fn most_threads(&self, kernel: FunctionId) -> u32 {
        let bound =
            self.program.functions[kernel.index()].kernel.as_ref().and_then(|kernel| kernel.max_threads);
        bound.unwrap_or(limits::THREADS_PER_BLOCK)
    }

    pub(super) fn most_dynamic_shared(&self, kernel: FunctionId) -> u64 {
        let unraised =
            u64::from(limits::DEFAULT_SHARED_PER_BLOCK).saturating_sub(self.machine.static_shared(kernel));
        self.cuda.shared_limits.get(&kernel).copied().unwrap_or(unraised)
    }

    pub(super) fn allow_dynamic_shared(&mut self, kernel: FunctionId, bytes: u64) -> Status {
        let most = self.config.card.architecture.max_shared_per_block();
        if bytes.saturating_add(self.machine.static_shared(kernel)) > most.into() {
            return Err(Error::InvalidValue.because(causes::too_much_shared(most)));
        }
        self.cuda.shared_limits.insert(kernel, bytes);
        Ok(())
    }

    /// With 0 for `registers`, they set no limit.
    pub(super) fn blocks_per_sm(
        &self,
        kernel: FunctionId,
        threads: u64,
        dynamic_shared: u64,
        registers: u32,
    ) -> u32 {
        if threads > limits::THREADS_PER_BLOCK.into() || dynamic_shared > self.most_dynamic_shared(kernel) {
            return 0;
        }
        let shared_bytes = (self.machine.static_shared(kernel) + dynamic_shared) as u32;
        let needs = occupancy::Kernel { threads: threads as u32, registers, shared_bytes };
        let architecture = self.config.card.architecture;
        let occupancy = Occupancy::of(architecture, needs);
        let room = self.cuda.carveouts.get(&kernel).and_then(|&percent| {
            architecture
                .carveout(percent, occupancy.shared_per_block as u32)
                .checked_div(occupancy.shared_per_block as u32)
        });
        occupancy.blocks.min(room.unwrap_or(u32::MAX))
    }

    /// The kernel's registers per thread, for a program that asks about them.
    fn tell_registers(&mut self, kernel: FunctionId) -> u32 {
        let registers = self.estimates.estimator.registers(kernel);
        if !registers.from_ptxas {
            self.log.note(estimates::estimated_registers());
        }
        registers.count
    }

    fn kernel_attributes(&mut self, out: u64, kernel: u64) -> Status {
        let (kernel, _) = self.kernel(kernel)?;
        let registers = self.tell_registers(kernel);
        self.give(out, 8, self.machine.static_shared(kernel))?;
        let (sm, dynamic) = (self.config.card.architecture.sm, self.most_dynamic_shared(kernel) as u32);
        // The rest of `cudaFuncAttributes`: two sizes of zero, then its `int` fields.
        let carveout = self.cuda.carveouts.get(&kernel).copied().unwrap_or(u32::MAX);
        let words = [0, 0, 0, 0, self.most_threads(kernel), registers, sm, sm, 0, dynamic, carveout];
        Ok(self.machine.write(out + 8, words.map(u32::to_le_bytes).as_flattened())?)
    }
}
