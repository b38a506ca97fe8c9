//! A partial result in shared memory that nothing reads, in the three reductions that have no halving loop.
//!
//! One has each warp reduce with shuffles and store its result, and then adds those up. Another combines
//! neighbours, with a stride that doubles. The third has its steps written out. Scans and several reductions side by side
//! look much the same and may leave values unread, so each rule also demands the pattern of reads that a single total has.

use rustc_hash::{FxHashMap, FxHashSet};
use warpsim_model::lanes;

use super::reductions::is_neutral;
use crate::device::Outcome;
use crate::device::access::{Area, Request};
use crate::device::code::PartialAccess;
use crate::device::warp::Executor;
use crate::{Action, DropCause, Finding, Problem};

#[derive(Default)]
pub struct Partials {
    /// By address.
    stored: FxHashMap<u64, Partial>,
    /// The addresses that were read by anything but a step of the reduction.
    results: FxHashSet<u64>,
}

#[derive(Clone, Copy)]
struct Partial {
    site: u32,
    area: Area,
    size: u32,
    thread: u32,
    reads: u32,
    /// The last load that took it into a total.
    gathered_by: Option<u32>,
}

impl Executor<'_, '_> {
    /// Call before each access to shared memory of a watched block.
    pub(super) fn watch_partials(&self, watch: &mut Partials, Request { site, info, array, span }: Request) {
        for lane in lanes(span.mask) {
            let (address, thread) = (span.address(lane), self.warp.first_thread + lane as u32);
            match (info.action, info.partial) {
                (Action::Write, Some(_)) => {
                    let partial = Partial {
                        site,
                        area: array.area,
                        size: span.size,
                        thread,
                        reads: 0,
                        gathered_by: None,
                    };
                    watch.stored.insert(address, partial);
                }
                (Action::Write, None) => _ = watch.stored.remove(&address),
                // A wide load takes several at once.
                (_, role) => (address..address + u64::from(span.size)).step_by(4).for_each(|address| {
                    let Some(partial) = watch.stored.get_mut(&address) else { return };
                    partial.reads += 1;
                    partial.gathered_by = (role == Some(PartialAccess::Gathers)).then_some(site);
                    watch.results.extend((role != Some(PartialAccess::LoadsPair)).then_some(address));
                }),
            }
        }
    }

    /// Call when the block has finished.
    pub(super) fn judge_partials(&mut self, watch: &Partials) -> Outcome {
        let sites: FxHashSet<_> = watch.stored.values().map(|partial| partial.site).collect();
        let first = sites
            .into_iter()
            .filter_map(|site| self.dropped_partial(watch, site))
            .min_by_key(|found| found.0);
        // Without its barriers, the steps come in any order, and the race is the better finding.
        let Some((address, site, cause)) = first.filter(|_| self.worker.races.reported.is_empty()) else {
            return Ok(());
        };
        let Partial { area, size, thread, .. } = watch.stored[&address];
        self.worker.report(Finding {
            problem: Problem::DroppedPartialResult { target: self.target(site, area, address, size), cause },
            location: self.plan.site_location(site),
            thread: Some(self.plan.thread(self.block.index, thread)),
        })
    }

    /// The address of the first result that this store left for nothing, and the site to blame.
    fn dropped_partial(&self, watch: &Partials, site: u32) -> Option<(u64, u32, DropCause)> {
        let (read, unread): (Vec<_>, Vec<_>) = watch
            .stored
            .iter()
            .filter(|(_, partial)| partial.site == site)
            .partition(|(_, partial)| partial.reads > 0);
        let matters = |(address, partial): &(&u64, &Partial)| {
            let value = self.value_at(partial.area, **address, partial.size);
            value.is_some_and(|bits| !is_neutral(bits, partial.size, false))
        };
        let dropped = unread.iter().copied().filter(matters).map(|(&address, _)| address).min()?;
        let [(_, first), _, ..] = read[..] else { return None };
        let role = |site: u32| self.plan.code.sites[site as usize].partial;
        if role(site) == Some(PartialAccess::StoresInput) {
            // Steps for a smaller block leave at least half of the values, all beyond those that they take.
            let is_beyond =
                unread.len() >= 2 * read.len() && read.iter().all(|(address, _)| **address < dropped);
            let steps =
                watch.stored.values().filter(|other| role(other.site) == Some(PartialAccess::StoresPair));
            let step = steps.filter(|other| other.area == first.area).map(|other| other.site).min();
            return step.filter(|_| is_beyond).map(|step| (dropped, step, DropCause::Stride));
        }
        if role(site) == Some(PartialAccess::StoresPair) {
            let results = read.iter().filter(|(address, _)| watch.results.contains(*address)).count();
            return (results == 1 && unread.len() < read.len()).then_some((
                dropped,
                site,
                DropCause::Doubling,
            ));
        }
        let is_one_total =
            read.iter().all(|(_, other)| other.reads == first.reads && other.gathered_by.is_some());
        let gather = read.iter().filter_map(|(_, partial)| partial.gathered_by).max();
        gather.filter(|_| is_one_total).map(|gather| (dropped, gather, DropCause::TooFewWarps))
    }
}
