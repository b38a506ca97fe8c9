//! From a thread's coordinates to its element, warp and lane.

use crate::WARP_SIZE;

/// An extent or a position, as `[x, y, z]`.
pub type Dim3 = [u32; 3];

/// How many positions an extent has.
pub fn volume(extent: Dim3) -> u64 {
    extent.iter().fold(1, |product: u64, &side| product.saturating_mul(u64::from(side)))
}

/// A position's place in an extent, with x varying fastest.
pub fn flatten(position: Dim3, extent: Dim3) -> u64 {
    let [x, y, z] = position.map(u64::from);
    x + u64::from(extent[0]) * (y + u64::from(extent[1]) * z)
}

/// The position at `index` in an extent, with x varying fastest.
pub fn unflatten(index: u64, extent: Dim3) -> Dim3 {
    let [width, height, _] = extent.map(|side| u64::from(side.max(1)));
    // Most extents have one row, which spares the divisions.
    if index < width {
        return [index as u32, 0, 0];
    }
    [index % width, index / width % height, index / width / height].map(|value| value as u32)
}

/// A launch's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    pub grid: Dim3,
    pub block: Dim3,
}

/// One thread of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thread {
    /// `blockIdx * blockDim + threadIdx` on each axis.
    pub global: [u64; 3],
    /// The thread's place in its block.
    pub rank: u32,
    pub warp: u32,
    pub lane: u32,
}

impl Launch {
    /// The smallest grid of such blocks with a thread for each element of `size`.
    pub fn covering(size: Dim3, block: Dim3) -> Self {
        Self { grid: std::array::from_fn(|axis| size[axis].div_ceil(block[axis].max(1))), block }
    }

    /// Threads launched.
    pub fn threads(&self) -> u64 {
        volume(self.grid).saturating_mul(volume(self.block))
    }

    /// Warps in each block; the last may be partly filled.
    pub fn warps_per_block(&self) -> u64 {
        volume(self.block).div_ceil(WARP_SIZE as u64)
    }

    /// Threads that pass the bounds check against `size`, one element each.
    pub fn working(&self, size: Dim3) -> u64 {
        let span = |axis: usize| self.grid[axis].saturating_mul(self.block[axis]).min(size[axis]);
        volume(std::array::from_fn(span))
    }

    /// Threads that the bounds check rejects.
    pub fn idle(&self, size: Dim3) -> u64 {
        self.threads() - self.working(size)
    }

    /// Elements of `size` that no thread reaches.
    pub fn missed(&self, size: Dim3) -> u64 {
        volume(size) - self.working(size)
    }

    /// The thread with this `blockIdx` and `threadIdx`.
    pub fn thread(&self, block_index: Dim3, thread_index: Dim3) -> Thread {
        let rank = flatten(thread_index, self.block) as u32;
        let global = std::array::from_fn(|axis| {
            u64::from(block_index[axis]) * u64::from(self.block[axis]) + u64::from(thread_index[axis])
        });
        Thread { global, rank, warp: rank / WARP_SIZE as u32, lane: rank % WARP_SIZE as u32 }
    }
}

impl Thread {
    /// The row-major index of the thread's element, or `None` if the bounds check rejects it.
    pub fn element(&self, size: Dim3) -> Option<u64> {
        let inside = self.global.iter().zip(size).all(|(&position, side)| position < u64::from(side));
        inside.then(|| flatten(self.global.map(|position| position as u32), size))
    }
}
