//! A value that a thread loads for a reduction by shuffles, and that never reaches the thread that stores the total.
//!
//! Each lane keeps the set of lanes whose values it may hold, which a shuffle widens. The rule applies only to a block
//! in which nothing but first lanes write to memory, so that a value has no other way out of its register.

use rustc_hash::FxHashSet;
use warpsim_model::{WARP_SIZE, lanes};

use super::reductions::is_neutral;
use crate::device::Outcome;
use crate::device::access::{Area, Request};
use crate::device::warp::Executor;
use crate::ops::rows::Row;
use crate::{Action, DropCause, Finding, Problem};

/// Fewer shuffles than this exchange values with neighbours, and are no reduction.
const LEAST_SHUFFLES: u32 = 3;

#[derive(Default)]
pub struct ShuffledTotals {
    warps: [WarpTotal; 32],
    /// What each thread first loaded at each site, and the sites and warps that have been seen.
    inputs: Vec<Input>,
    seen: FxHashSet<u64>,
    /// The site of the first write.
    store: Option<u32>,
    is_other_pattern: bool,
}

#[derive(Clone, Copy, Default)]
struct WarpTotal {
    /// For each lane, the other lanes whose values have reached it.
    reached: [u32; WARP_SIZE],
    shuffles: u32,
    /// The lanes whose values had reached the first lane when it wrote.
    stored: u32,
}

struct Input {
    thread: usize,
    site: u32,
    area: Area,
    address: u64,
    size: u32,
}

impl ShuffledTotals {
    /// With `is_narrow`, the shuffle divides the warp into groups on purpose.
    pub fn add_shuffle(&mut self, first_thread: u32, sources: &Row, is_narrow: bool) {
        self.is_other_pattern |= is_narrow;
        let warp = &mut self.warps[first_thread as usize / WARP_SIZE];
        let before = warp.reached;
        for (lane, reached) in warp.reached.iter_mut().enumerate() {
            let source = sources[lane] as usize % WARP_SIZE;
            *reached |= before[source] | 1 << source;
        }
        warp.shuffles += 1;
    }
}

impl Executor<'_, '_> {
    /// Call before each access of a watched block.
    pub(super) fn watch_shuffled(
        &self,
        watch: &mut ShuffledTotals,
        Request { site, info, array, span }: Request,
    ) {
        let first = self.warp.first_thread as usize;
        if info.action != Action::Read {
            let warp = &mut watch.warps[first / WARP_SIZE];
            warp.stored |= warp.reached[0] | 1;
            watch.is_other_pattern |= span.mask != 1;
            watch.store = watch.store.or((warp.shuffles > 0).then_some(site));
        } else if info.feeds_shuffles
            && matches!(array.area, Area::Global(_))
            && watch.seen.insert(u64::from(site) << 32 | first as u64)
        {
            for lane in lanes(span.mask) {
                let (area, address, size) = (array.area, span.address(lane), span.size);
                if self.value_at(area, address, size).is_some_and(|bits| !is_neutral(bits, size, true)) {
                    watch.inputs.push(Input { thread: first + lane, site, area, address, size });
                }
            }
        }
    }

    /// Call when the block has finished.
    pub(super) fn judge_shuffled(&mut self, watch: &ShuffledTotals) -> Outcome {
        let Some(store) = watch.store.filter(|_| !watch.is_other_pattern) else { return Ok(()) };
        let warp_of = |input: &Input| &watch.warps[input.thread / WARP_SIZE];
        let is_stored = |input: &&Input| warp_of(input).stored >> (input.thread % WARP_SIZE) & 1 != 0;
        // Several threads may load one value, and then one of them is enough.
        let stored: FxHashSet<_> = watch.inputs.iter().filter(is_stored).map(|input| input.address).collect();
        let blames_warps = self.plan.code.traits.picks_first_thread && watch.warps[0].stored != 0;
        let is_dropped = |input: &&Input| {
            let warp = warp_of(input);
            warp.shuffles >= LEAST_SHUFFLES
                && (warp.stored != 0 || blames_warps)
                && !stored.contains(&input.address)
        };
        let Some(input) = watch.inputs.iter().filter(is_dropped).min_by_key(|input| input.thread) else {
            return Ok(());
        };
        let cause =
            if warp_of(input).stored == 0 { DropCause::OnlyFirstWarp } else { DropCause::TooFewShuffles };
        let target = self.target(input.site, input.area, input.address, input.size);
        self.worker.report(Finding {
            problem: Problem::DroppedPartialResult { target, cause },
            location: self.plan.site_location(store),
            thread: Some(self.plan.thread(self.block.index, input.thread as u32)),
        })
    }
}
