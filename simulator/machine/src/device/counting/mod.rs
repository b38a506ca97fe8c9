//! The counters. They are kept for each step and each site while a launch runs, and added up by line at its end.

mod lines;
mod site;
mod spread;

use std::ops::Range;

use warpsim_ir::recording::RequestSpace;

use self::site::SiteCounts;
use self::spread::Spread;
pub use self::spread::WarpShare;
use super::access::{Request, SplitRequest};
use super::code::Code;

#[derive(Clone, Copy)]
pub struct WarpId {
    pub block: u64,
    pub warp: u32,
}

pub struct Counting {
    /// For each step, how its counts differ from the step before. A straight run then changes only two entries.
    differences: Vec<Executions>,
    /// For each step, how often it split a warp's lanes.
    divergences: Vec<u64>,
    sites: Vec<SiteCounts>,
    spread: Spread,
    pub async_copy_bytes: u64,
}

#[derive(Clone, Copy, Default)]
struct Executions {
    warps: i64,
    lanes: i64,
}

impl Executions {
    #[inline(always)]
    fn add(&mut self, more: Self) {
        self.warps += more.warps;
        self.lanes += more.lanes;
    }
}

/// Constant and local memory have no counters.
#[inline(always)]
fn is_counted(space: RequestSpace) -> bool {
    matches!(space, RequestSpace::Global | RequestSpace::Shared)
}

impl Counting {
    pub fn new(code: &Code) -> Self {
        Self {
            differences: vec![Executions::default(); code.steps.len() + 1],
            divergences: vec![0; code.steps.len()],
            sites: code.sites.iter().map(|_| SiteCounts::default()).collect(),
            spread: Spread::default(),
            async_copy_bytes: 0,
        }
    }

    #[inline(always)]
    pub fn add_run(&mut self, steps: Range<u32>, mask: u32) {
        let lanes = i64::from(mask.count_ones());
        self.differences[steps.start as usize].add(Executions { warps: 1, lanes });
        self.differences[steps.end as usize].add(Executions { warps: -1, lanes: -lanes });
    }

    /// The step made its lanes wait, and they will run it again.
    pub fn remove_retry(&mut self, step: u32, mask: u32) {
        let lanes = i64::from(mask.count_ones());
        self.differences[step as usize].add(Executions { warps: -1, lanes: -lanes });
        self.differences[step as usize + 1].add(Executions { warps: 1, lanes });
    }

    pub fn add_bulk_bytes(&mut self, site: u32, bytes: u64) {
        self.sites[site as usize].bulk_bytes += bytes;
    }

    pub fn add_divergence(&mut self, step: u32) {
        self.divergences[step as usize] += 1;
    }

    #[inline(always)]
    pub fn add_request(&mut self, request: Request, by: WarpId, share: &mut WarpShare) {
        if is_counted(request.array.space) {
            share.add_request(request.span.mask, request.array.space);
            self.sites[request.site as usize].add_request(request, by);
        }
    }

    pub fn add_split_request(&mut self, request: &SplitRequest, by: WarpId, share: &mut WarpShare) {
        if is_counted(request.array.space) {
            share.add_request(request.mask, request.array.space);
            self.sites[request.site as usize].add_split_request(request, by);
        }
    }

    /// `is_first` is false for the lanes that went to a second array.
    pub fn add_atomics(&mut self, request: Request, is_first: bool, share: &mut WarpShare) {
        share.add_request(request.span.mask, request.array.space);
        self.sites[request.site as usize].add_atomics(request, is_first);
    }

    /// Call when the warp's block has ended.
    #[inline]
    pub fn add_warp(&mut self, share: &WarpShare) {
        self.spread.add_warp(share);
    }

    pub fn add_tensor_flops(&mut self, site: u32, flops: u64) {
        self.sites[site as usize].tensor_flops += flops;
    }

    /// Takes in what a worker on later blocks counted.
    pub fn merge(&mut self, later: Self) {
        self.spread.merge(later.spread);
        self.async_copy_bytes += later.async_copy_bytes;
        self.differences.iter_mut().zip(later.differences).for_each(|(all, more)| all.add(more));
        self.divergences.iter_mut().zip(later.divergences).for_each(|(all, more)| *all += more);
        self.sites.iter_mut().zip(later.sites).for_each(|(all, more)| all.merge(more));
    }
}
