//! The architectures that the course covers.

/// Limits that are the same on every architecture here.
pub mod limits {
    pub const THREADS_PER_BLOCK: u32 = 1024;
    pub const BLOCK_DIM: [u32; 3] = [1024, 1024, 64];
    pub const GRID_DIM: [u32; 3] = [i32::MAX as u32, 65_535, 65_535];
    pub const REGISTERS_PER_THREAD: u32 = 255;
    pub const REGISTERS_PER_BLOCK: u32 = 65_536;
    pub const REGISTERS_PER_SM: u32 = 65_536;
    /// Shared bytes that a block may use without opting in to more.
    pub const DEFAULT_SHARED_PER_BLOCK: u32 = 48 * 1024;
    pub const CONSTANT_BYTES: u32 = 64 * 1024;
}

/// What one streaming multiprocessor of a compute capability holds.
#[derive(Debug, PartialEq, Eq)]
pub struct Architecture {
    /// The number in `sm_90`.
    pub sm: u32,
    pub name: &'static str,
    pub threads_per_sm: u32,
    pub blocks_per_sm: u32,
    pub shared_per_sm: u32,
    /// Shared bytes that the system keeps for each resident block.
    pub reserved_shared_per_block: u32,
    /// Shared memory is handed out in multiples of this many bytes.
    pub shared_granularity: u32,
    pub fp32_cores_per_sm: u32,
}

impl Architecture {
    /// The architecture numbered `sm`, as in `sm_90`.
    pub fn find(sm: u32) -> Option<&'static Self> {
        ARCHITECTURES.iter().find(|architecture| architecture.sm == sm)
    }

    pub fn major(&self) -> u32 {
        self.sm / 10
    }

    pub fn minor(&self) -> u32 {
        self.sm % 10
    }

    pub fn warps_per_sm(&self) -> u32 {
        self.threads_per_sm / crate::WARP_SIZE as u32
    }

    /// The shared bytes that an SM has for a kernel which asks for this percentage. It always has room for one block.
    pub fn carveout(&self, percent: u32, block_bytes: u32) -> u32 {
        const SIZES_KIB: [u32; 9] = [0, 8, 16, 32, 64, 100, 132, 164, 196];
        let least = if self.sm == 75 { 32 << 10 } else { 0 };
        let wanted = (self.shared_per_sm / 100 * percent).max(block_bytes).max(least);
        let fitting = SIZES_KIB.into_iter().map(|kib| kib << 10).find(|&bytes| bytes >= wanted);
        fitting.unwrap_or(u32::MAX).min(self.shared_per_sm)
    }

    /// Shared bytes that a block may use after opting in.
    pub fn max_shared_per_block(&self) -> u32 {
        self.shared_per_sm - self.reserved_shared_per_block
    }
}

const fn architecture(sm: u32, name: &'static str, per_sm: [u32; 4]) -> Architecture {
    let [threads_per_sm, blocks_per_sm, shared_kib, fp32_cores_per_sm] = per_sm;
    Architecture {
        sm,
        name,
        threads_per_sm,
        blocks_per_sm,
        shared_per_sm: shared_kib * 1024,
        reserved_shared_per_block: if sm >= 80 { 1024 } else { 0 },
        shared_granularity: if sm >= 80 { 128 } else { 256 },
        fp32_cores_per_sm,
    }
}

/// Every architecture, oldest first.
#[rustfmt::skip]
pub static ARCHITECTURES: [Architecture; 8] = [
    //                              threads, blocks, KiB, cores
    architecture(70,  "Volta",     [2048, 32, 96,  64]),
    architecture(75,  "Turing",    [1024, 16, 64,  64]),
    architecture(80,  "Ampere",    [2048, 32, 164, 64]),
    architecture(86,  "Ampere",    [1536, 16, 100, 128]),
    architecture(89,  "Ada",       [1536, 24, 100, 128]),
    architecture(90,  "Hopper",    [2048, 32, 228, 128]),
    architecture(100, "Blackwell", [2048, 32, 228, 128]),
    architecture(120, "Blackwell", [1536, 24, 100, 128]),
];
