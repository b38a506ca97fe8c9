//! Counts each site's requests, with their sectors or wavefronts.

use rustc_hash::FxHashMap;
use warpsim_model::sectors::SECTOR_BYTES;
use warpsim_model::{Direction, WARP_SIZE, banks, lanes, sectors};

use super::shortcut::Shortcut;
use super::span::Pattern;
use super::{Addresses, Area, Span};
use crate::device::warp::Executor;
use crate::ops::rows::first_lane;
use crate::{Action, Counters, Sample};

/// A site follows the atomics at this many addresses. A hot one is among the first that it meets.
const FOLLOWED_ADDRESSES: usize = 1 << 14;

/// What a worker knows of one site.
#[derive(Default)]
pub struct SiteState {
    /// The last high word, with its area and that area's size.
    pub last_area: Option<(u32, Area, usize)>,
    pub shortcut: Option<Shortcut>,
    /// Global memory's, then shared memory's.
    tallies: [Tally; 2],
    /// That of its last request.
    pub pattern: Pattern,
    pub sample: Option<Box<Sample>>,
    pub atomics: FxHashMap<u64, u64>,
    pub tensor_flops: u64,
    pub overran: bool,
    /// It has read an undefined value that is already a finding.
    pub blamed: bool,
    /// Threads race here, but with one value.
    pub stores_one_value: bool,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    requests: u64,
    /// Sectors or wavefronts; for atomics, lanes.
    cost: u64,
    /// For atomics, distinct addresses.
    ideal: u64,
    bytes: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Cost {
    actual: u8,
    ideal: u8,
}

fn cost_of(addresses: &[u64; WARP_SIZE], mask: u32, size: u32, shared: bool, action: Action) -> Cost {
    let direction = if action == Action::Read { Direction::Load } else { Direction::Store };
    let (actual, ideal) = if shared {
        (banks::wavefronts(addresses, mask, size, direction), banks::ideal(addresses, mask, size, direction))
    } else {
        (sectors::count(addresses, mask), sectors::ideal(addresses, mask, size))
    };
    Cost { actual: actual as u8, ideal: ideal as u8 }
}

impl SiteState {
    #[inline(always)]
    fn cost(&mut self, span: &Span, base: u32, shared: bool, action: Action) -> Cost {
        if span.is_dense() && !shared {
            let bytes = span.mask.count_ones() * span.size;
            let actual = (span.first % SECTOR_BYTES + bytes).div_ceil(SECTOR_BYTES);
            return Cost { actual: actual as u8, ideal: bytes.div_ceil(SECTOR_BYTES) as u8 };
        }
        if span.is_dense() && span.size <= banks::WORD_BYTES {
            return Cost { actual: 1, ideal: 1 };
        }
        let cost = &mut self.pattern.costs[(base.wrapping_add(span.first) % SECTOR_BYTES) as usize];
        if cost.actual == 0 {
            *cost = cost_of(
                &span.offsets().map(|offset| u64::from(base) + u64::from(offset)),
                span.mask,
                span.size,
                shared,
                action,
            );
        }
        *cost
    }

    /// Whether the request is the most wasteful so far.
    #[inline(always)]
    fn add(&mut self, cost: Cost, shared: bool, bytes: u32) -> bool {
        let tally = &mut self.tallies[usize::from(shared)];
        tally.requests += 1;
        tally.cost += u64::from(cost.actual);
        tally.ideal += u64::from(cost.ideal);
        tally.bytes += u64::from(bytes);
        self.is_worst(cost.actual.into(), cost.ideal.into())
    }

    #[inline(always)]
    fn is_worst(&self, cost: u32, ideal: u32) -> bool {
        self.sample.as_ref().is_none_or(|sample| cost + sample.ideal > sample.cost + ideal)
    }

    /// Takes in what a worker on later blocks counted.
    pub fn merge(&mut self, later: Self) {
        for (tally, more) in self.tallies.iter_mut().zip(later.tallies) {
            tally.requests += more.requests;
            tally.cost += more.cost;
            tally.ideal += more.ideal;
            tally.bytes += more.bytes;
        }
        self.tensor_flops += later.tensor_flops;
        if later.sample.as_ref().is_some_and(|sample| self.is_worst(sample.cost, sample.ideal)) {
            self.sample = later.sample;
        }
    }

    /// `idle` shared requests were issued with no active lane.
    pub fn counters(&self, action: Action, idle: u64) -> Counters {
        let [global, shared] = self.tallies;
        let base =
            Counters { flops: self.tensor_flops, tensor_flops: self.tensor_flops, ..Counters::default() };
        match action {
            Action::Read => Counters {
                global_load_requests: global.requests,
                global_load_sectors: global.cost,
                global_load_ideal_sectors: global.ideal,
                global_load_bytes: global.bytes,
                shared_load_requests: shared.requests + idle,
                shared_load_idle_requests: idle,
                shared_load_wavefronts: shared.cost,
                shared_load_ideal_wavefronts: shared.ideal,
                ..base
            },
            Action::Write => Counters {
                global_store_requests: global.requests,
                global_store_sectors: global.cost,
                global_store_ideal_sectors: global.ideal,
                global_store_bytes: global.bytes,
                shared_store_requests: shared.requests + idle,
                shared_store_idle_requests: idle,
                shared_store_wavefronts: shared.cost,
                shared_store_ideal_wavefronts: shared.ideal,
                ..base
            },
            _ => Counters {
                global_atomic_requests: global.requests,
                global_atomics: global.cost,
                global_atomic_conflicts: global.cost - global.ideal,
                shared_atomic_requests: shared.requests,
                shared_atomics: shared.cost,
                shared_atomic_conflicts: shared.cost - shared.ideal,
                ..base
            },
        }
    }
}

impl Executor<'_, '_> {
    /// Whether the area is shared memory, and where it starts there. None if its accesses are not counted.
    #[inline(always)]
    fn counted(&self, area: Area) -> Option<(bool, u32)> {
        match area {
            Area::Global(view) => self.worker.views[view].counted.then_some((false, 0)),
            Area::Shared(array) => Some((true, self.plan.shared[array].base)),
            Area::Local(_) => None,
        }
    }

    #[inline(always)]
    pub(super) fn count(&mut self, site: u32, area: Area, span: &Span) {
        if !self.plan.checks || self.worker.uncounted {
            return;
        }
        let Some((shared, base)) = self.counted(area) else { return };
        let state = &mut self.worker.sites[site as usize];
        let cost = state.cost(span, base, shared, self.plan.code.sites[site as usize].action);
        if state.add(cost, shared, span.mask.count_ones() * span.size) {
            self.keep_sample(
                site,
                area,
                &span.offsets().map(|offset| base + offset),
                span.mask,
                span.size,
                cost,
            );
        }
    }

    /// A request that touches several arrays of one space is still one request.
    pub(super) fn count_parts(&mut self, site: u32, at: &Addresses, parts: &[(Area, u32)], size: u32) {
        for shared in [false, true] {
            let (mut addresses, mut mask, mut named) = ([0; WARP_SIZE], 0, None);
            for &(area, part) in parts {
                let Some((_, base)) = self.counted(area).filter(|kind| kind.0 == shared) else { continue };
                lanes(part).for_each(|lane| {
                    addresses[lane] = if shared { (base + at.low[lane]).into() } else { at.get(lane) }
                });
                mask |= part;
                named.get_or_insert(area);
            }
            let Some(area) = named.filter(|_| !self.worker.uncounted) else { continue };
            let cost = cost_of(&addresses, mask, size, shared, self.plan.code.sites[site as usize].action);
            if self.worker.sites[site as usize].add(cost, shared, mask.count_ones() * size) {
                self.keep_sample(site, area, &addresses.map(|address| address as u32), mask, size, cost);
            }
        }
    }

    #[cold]
    fn keep_sample(
        &mut self,
        site: u32,
        area: Area,
        offsets: &[u32; WARP_SIZE],
        mask: u32,
        size: u32,
        cost: Cost,
    ) {
        self.worker.sites[site as usize].sample = Some(Box::new(Sample {
            name: self.target(site, area, 0, size).name,
            shared: matches!(area, Area::Shared(_)),
            store: self.plan.code.sites[site as usize].action != Action::Read,
            size,
            block: self.thread(first_lane(mask)).block,
            warp: self.warp.first_thread / WARP_SIZE as u32,
            offsets: std::array::from_fn(|lane| (mask >> lane & 1 != 0).then_some(offsets[lane])),
            cost: cost.actual.into(),
            ideal: cost.ideal.into(),
        }));
    }

    pub(super) fn count_atomic(&mut self, site: u32, area: Area, span: &Span, new_request: bool) {
        let shared = matches!(area, Area::Shared(_));
        let state = &mut self.worker.sites[site as usize];
        let tally = &mut state.tallies[usize::from(shared)];
        let (count, uniform) = (span.mask.count_ones(), span.is_uniform());
        let distinct = if uniform {
            1
        } else {
            sectors::used_bytes(&span.offsets().map(u64::from), span.mask, span.size) / span.size
        };
        tally.requests += u64::from(new_request);
        tally.cost += u64::from(count);
        tally.ideal += u64::from(distinct);
        let (turns, each) = if uniform { (1 << first_lane(span.mask), count) } else { (span.mask, 1) };
        for address in lanes(if shared { 0 } else { turns }).map(|lane| span.address(lane)) {
            if let Some(total) = state.atomics.get_mut(&address) {
                *total += u64::from(each);
            } else if state.atomics.len() < FOLLOWED_ADDRESSES {
                state.atomics.insert(address, each.into());
            }
        }
    }
}
