//! Reads a launch, and checks that the device would accept it.

use warpsim_machine::{Launch, Space};
use warpsim_model::limits;
use warpsim_text::Text;

use super::clusters;
use super::errors::{Error, Status, require};
use super::work::Work;
use crate::external::{External, externals};
use crate::messages::causes;
use crate::wording::triple;
use crate::{Runtime, volume};

pub(super) const EXTERNALS: &[External] = externals! { runtime;
    Cuda __ws_launch(kernel: u64, grid: u64, block: u64, shared_bytes: u64, stream: u64, arguments: u64) => {
        let launch = runtime.read_launch(kernel, [grid, block], shared_bytes, arguments);
        let launch = launch.and_then(|launch| runtime.in_clusters(launch, None).map_err(clusters::refused));
        runtime.submit_launch(stream, launch)
    };
    Cuda __ws_launch_configured(
        kernel: u64, grid: u64, block: u64, shared_bytes: u64, stream: u64, arguments: u64, cluster: u64,
        is_cooperative: bool
    ) => {
        let launch = runtime.read_launch(kernel, [grid, block], shared_bytes, arguments).and_then(|launch| {
            let cluster = runtime.requested_cluster(cluster)?;
            let launch = runtime.in_clusters(launch, cluster).map_err(clusters::refused)?;
            if is_cooperative { cooperative(launch) } else { Ok(launch) }
        });
        runtime.submit_launch(stream, launch)
    };
};

/// Why no kernel can have this shape.
fn shape_fault(grid: [u32; 3], block: [u32; 3]) -> Option<Text> {
    let (threads, most, grid_shape, block_shape) =
        (volume(block), limits::THREADS_PER_BLOCK, triple(grid), triple(block));
    let over = |size: [u32; 3], most: [u32; 3]| {
        (0..3)
            .find(|&axis| size[axis] > most[axis])
            .map(|axis| (["x", "y", "z"][axis], size[axis], most[axis]))
    };
    Some(if volume(grid) == 0 {
        causes::empty_grid(grid_shape)
    } else if threads == 0 {
        causes::empty_block(block_shape)
    } else if threads > most.into() {
        causes::too_many_threads(block_shape, threads, most)
    } else if let Some((axis, size, most)) = over(block, limits::BLOCK_DIM) {
        causes::block_too_long(axis, size, most)
    } else {
        let (axis, size, most) = over(grid, limits::GRID_DIM)?;
        causes::grid_too_long(axis, size, most)
    })
}

fn cooperative(launch: Launch) -> Status<Launch> {
    let (blocks, resident) = (volume(launch.grid), launch.resident_blocks);
    if blocks > resident.into() {
        return Err(Error::CooperativeLaunchTooLarge.because(causes::cooperative_too_large(blocks, resident)));
    }
    Ok(Launch { cooperative: true, ..launch })
}

impl Runtime<'_> {
    /// A launch that is refused also invalidates its stream's capture.
    fn submit_launch(&mut self, stream: u64, launch: Status<Launch>) -> Status {
        if launch.is_err()
            && let Ok(stream) = self.stream(stream)
        {
            self.invalidate_capture(stream);
        }
        self.submit(stream, Work::Kernel(launch?)).map(drop)
    }

    pub(super) fn dim3(&mut self, address: u64) -> Status<[u32; 3]> {
        let mut size = [0; 3];
        for (axis, offset) in size.iter_mut().zip([0, 4, 8]) {
            *axis = self.load(address.wrapping_add(offset), 4)? as u32;
        }
        Ok(size)
    }

    /// Reads a launch from the addresses of its kernel, its two `dim3` and its list of arguments.
    fn read_launch(&mut self, kernel: u64, shape: [u64; 2], shared_bytes: u64, list: u64) -> Status<Launch> {
        let (kernel, definition) = self.kernel(kernel)?;
        let shape = [self.dim3(shape[0])?, self.dim3(shape[1])?];
        // A launch from outside the program has no line of its own.
        let head = self.program.functions[kernel.index()].location;
        let location = Some(self.machine.location()).filter(|at| at.line != 0).unwrap_or(head);
        let written = Launch::new(kernel, shape, shared_bytes, location);
        let mut launch = self.admit(written).map_err(|cause| Error::InvalidValue.because(cause))?;
        self.check_registers(&launch)?;
        require(definition.parameters.is_empty() || list != 0)?;
        for (parameter, index) in definition.parameters.iter().zip(0..) {
            let address = self.load(list.wrapping_add(8 * index), 8)?;
            if parameter.is_pointer {
                let pointer = self.load(address, 8)?;
                // A GPU accepts the launch, so only the finding stands.
                self.report_host_shadow(pointer);
                // Both sides can name a literal, but the host's pointer to one is a host pointer.
                if self.machine.region(pointer).is_some_and(|region| region.space == Space::Literal) {
                    self.machine.set_space(pointer, Space::Static);
                }
            }
            let unset = self.machine.uninitialized_ranges(address, parameter.size);
            launch.unset.extend(unset.map(|range| (index as usize, range)));
            launch.arguments.push(match parameter.scalar {
                Some(_) => self.machine.read(address, parameter.size)?.to_vec(),
                None => self.machine.peek(address, parameter.size)?.to_vec(),
            });
        }
        Ok(launch)
    }

    /// The launch, ready to run, or why the device refuses it.
    pub(super) fn admit(&self, launch: Launch) -> Result<Launch, Text> {
        let Launch { kernel, grid, block, dynamic_shared, .. } = launch;
        let (threads, bound, most) =
            (volume(block), self.most_threads(kernel), self.most_dynamic_shared(kernel));
        if let Some(cause) = shape_fault(grid, block) {
            return Err(cause);
        }
        if threads > bound.into() {
            return Err(causes::past_launch_bounds(threads, bound));
        }
        if dynamic_shared > most {
            return Err(causes::too_much_dynamic_shared(dynamic_shared, most));
        }
        let blocks_per_sm = self.blocks_per_sm(kernel, threads, dynamic_shared, 0).max(1);
        let sm_count = self.config.card.sm_count;
        let heap_bytes = self.cuda.device.heap_bytes();
        Ok(Launch { resident_blocks: blocks_per_sm * sm_count, sm_count, heap_bytes, ..launch })
    }
}
