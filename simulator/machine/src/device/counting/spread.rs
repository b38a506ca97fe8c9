//! Counts how a launch's memory accesses are shared among its threads.

use warpsim_ir::recording::RequestSpace;

/// What one warp has done since its block began.
#[derive(Clone, Copy, Default)]
pub struct WarpShare {
    requests: u64,
    lane_accesses: u64,
    /// The lanes that have accessed global memory.
    working: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Spread {
    pub working_threads: u64,
    pub lane_accesses: u64,
    pub busiest_warp_requests: u64,
}

impl WarpShare {
    #[inline(always)]
    pub fn add_request(&mut self, mask: u32, space: RequestSpace) {
        self.requests += 1;
        self.lane_accesses += u64::from(mask.count_ones());
        self.working |= if space == RequestSpace::Global { mask } else { 0 };
    }
}

impl Spread {
    #[inline]
    pub fn add_warp(&mut self, warp: &WarpShare) {
        self.merge(Self {
            working_threads: warp.working.count_ones().into(),
            lane_accesses: warp.lane_accesses,
            busiest_warp_requests: warp.requests,
        });
    }

    /// Takes in what a worker on other blocks counted.
    pub fn merge(&mut self, other: Self) {
        self.working_threads += other.working_threads;
        self.lane_accesses += other.lane_accesses;
        self.busiest_warp_requests = self.busiest_warp_requests.max(other.busiest_warp_requests);
    }
}
