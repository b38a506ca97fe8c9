//! The device's attributes and limits, and waiting for it or resetting it.

use warpsim_model::{Card, WARP_SIZE, limits};

use super::errors::{Error, Status, invalid_argument, require};
use crate::Runtime;
use crate::external::{External, externals};
use crate::messages::causes;

/// The least value and the step of the stack, the `printf` buffer and the heap, as an H200 rounds them.
const LIMIT_ROUNDING: [(u64, u64); 3] = [(0, 16), (512 << 10, 1), (4 << 20, 64 << 10)];

pub(super) struct Settings {
    /// Indexed by `cudaLimit`: the stack, the `printf` buffer, the heap, launch depth and count, and two of L2.
    limits: [u64; 7],
}

impl Settings {
    /// `cudaLimitMallocHeapSize`.
    pub(super) fn heap_bytes(&self) -> u64 {
        self.limits[2]
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { limits: [1024, 8_650_752, 8 << 20, 2, 2048, 64, 0] }
    }
}

pub(super) const EXTERNALS: &[External] = externals! { runtime;
    Cuda __ws_status(_call: u64, valid: bool) => require(valid);
    CudaWithoutContext __ws_device(_call: u64, device: i32) => check_device(device);
    Plain __ws_attribute(wanted: i32) => Ok(attribute(runtime.config.card, wanted).into());
    Plain __ws_device_memory() => Ok(runtime.config.card.memory_bytes);
    Cuda cudaDeviceEnablePeerAccess(peer: i32, _flags: u32) => refuse_peer(peer);
    Cuda cudaDeviceDisablePeerAccess(peer: i32) => refuse_peer(peer);
    Cuda cudaDeviceSetLimit(limit: u32, value: u64) => {
        let (least, step) = LIMIT_ROUNDING.get(limit as usize).copied().unwrap_or((0, 1));
        *runtime.limit(limit)? = value.max(least).checked_next_multiple_of(step).ok_or_else(invalid_argument)?;
        Ok(())
    };
    Cuda cudaDeviceGetLimit(out: u64, limit: u32) => {
        let value = *runtime.limit(limit)?;
        runtime.give(out, 8, value)
    };
    Cuda cudaDeviceSynchronize() => {
        runtime.forbid_during_capture(true)?;
        runtime.synchronize_device()
    };
    CudaWithoutContext cudaDeviceReset() => runtime.reset();
};

fn refuse_peer(peer: i32) -> Status {
    check_device(peer)?;
    Err(Error::PeerAccessUnsupported.because(causes::own_peer()))
}

fn check_device(device: i32) -> Status {
    if device == 0 {
        return Ok(());
    }
    Err(Error::InvalidDevice.because(causes::no_such_device()))
}

/// The value of a `cudaDeviceAttr`, numbered as in warpsim/runtime/devices.h; zero for a feature that the simulated device lacks.
fn attribute(card: &Card, attribute: i32) -> u32 {
    let architecture = card.architecture;
    let since = |sm, value| if architecture.sm >= sm { value } else { 0 };
    match attribute {
        1 => limits::THREADS_PER_BLOCK,
        2..=4 => limits::BLOCK_DIM[attribute as usize - 2],
        5..=7 => limits::GRID_DIM[attribute as usize - 5],
        8 => limits::DEFAULT_SHARED_PER_BLOCK,
        9 => limits::CONSTANT_BYTES,
        10 => WARP_SIZE as u32,
        12 => limits::REGISTERS_PER_BLOCK,
        13 => card.clock_khz,
        16 => card.sm_count,
        36 => card.memory_clock_khz,
        37 => card.memory_bus_bits,
        38 => card.l2_bytes,
        39 => architecture.threads_per_sm,
        75 => architecture.major(),
        76 => architecture.minor(),
        81 => architecture.shared_per_sm,
        82 => limits::REGISTERS_PER_SM,
        97 => architecture.max_shared_per_block(),
        106 => architecture.blocks_per_sm,
        111 => architecture.reserved_shared_per_block,
        // The widest pitch.
        11 => i32::MAX as u32,
        // Texture and surface alignments and sizes.
        14 | 30 => 512,
        51 => 32,
        21 | 22 => 1 << 17,
        23 => 1 << 16,
        24..=26 => 1 << 14,
        27 | 28 | 42 => 1 << 15,
        29 | 43 => 1 << 11,
        // Copy engines, the ratio of float to double speed, and the persisting part of L2.
        40 => 3,
        87 => match (architecture.minor(), architecture.sm) {
            (0, ..=100) => 2,
            (_, 75) => 32,
            _ => 64,
        },
        108 => since(80, card.l2_bytes / 8 * 5),
        109 => since(80, 1 << 27),
        // Clusters.
        120 => since(90, 1),
        // Overlap, mapping, concurrency, priorities, caching, managed memory, cooperation and pools.
        15 | 19 | 31 | 41 | 78..=80 | 83 | 89..=91 | 95 | 99 | 115 => 1,
        // Only the GPUs made for data centres correct errors in memory.
        32 => u32::from(!matches!(architecture.sm, 86 | 89 | 120)),
        _ => 0,
    }
}

impl Runtime<'_> {
    fn limit(&mut self, limit: u32) -> Status<&mut u64> {
        let unknown = || Error::UnsupportedLimit.because(causes::no_such_limit());
        self.cuda.device.limits.get_mut(limit as usize).ok_or_else(unknown)
    }

    fn reset(&mut self) -> Status {
        self.drain_device()?;
        self.release_all_memory()?;
        let cuda = &mut self.cuda;
        (cuda.errors.fault, cuda.errors.sticky) = (None, None);
        (cuda.device, cuda.events, cuda.graphs) = Default::default();
        cuda.shared_limits.clear();
        cuda.carveouts.clear();
        cuda.streams.destroy_all();
        self.restore_symbols()
    }
}
