//! A tree reduction that drops a partial result.
//!
//! In `if (t < stride) a[t] += a[t + stride]`, every element but the first is at some time the *partner*
//! `a[t + stride]` of another. An element that is never a partner, and that no other code reads, was left out of
//! the total. That happens when a count that is not a power of two is halved, or when the loop starts too low or
//! stops too early. Following each word is slow, so only a launch's first and last blocks are watched.

use rustc_hash::FxHashMap;
use warpsim_ir::FunctionId;
use warpsim_model::lanes;

use super::partials::Partials;
use super::shuffles::ShuffledTotals;
use crate::device::Outcome;
use crate::device::access::{Area, Request};
use crate::device::code::{ReductionLoop, ReductionPart};
use crate::device::warp::Executor;
use crate::memory::pointer;
use crate::ops::little_endian;
use crate::{Action, DropCause, Finding, Launch, Machine, Problem};

/// The watch ends after this many requests.
const MOST_REQUESTS: u32 = 4096;

#[derive(Default)]
pub struct Reductions {
    /// By the address of the first element.
    trees: FxHashMap<u64, Tree>,
    /// By address. A word that is absent has not been read since it was written.
    words: FxHashMap<u64, Word>,
    partials: Partials,
    pub shuffled: Box<ShuffledTotals>,
    requests: u32,
}

/// The launch that would follow one with an odd `count`, if the host rounded its half down.
pub struct Halving {
    kernel: FunctionId,
    arguments: Vec<u64>,
    count: u64,
}

/// One run of the loop over one array, or over one row of it.
#[derive(Clone, Copy)]
struct Tree {
    site: u32,
    code: ReductionLoop,
    area: Area,
    /// The bytes that each load takes.
    size: u32,
    first_stride: u32,
    last_stride: u32,
    strides: u32,
    partners: u32,
    highest_partner: u32,
    /// The thread that has the first element.
    thread: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Word {
    is_read: bool,
    /// Other code wrote it during the reduction or after it. Holds the value that was there, if nothing had read that.
    replaced: Option<Option<u64>>,
}

/// Spare threads store a value that does not change the result, and that may go unread.
pub(super) fn is_neutral(bits: u64, size: u32, adds: bool) -> bool {
    let is_one_or_extreme = if size == 4 {
        let number = f32::from_bits(bits as u32).abs();
        number == 1.0 || number >= 1e20 || matches!(bits as u32, 1 | 0x7fff_ffff | 0x8000_0000 | u32::MAX)
    } else {
        let number = f64::from_bits(bits).abs();
        number == 1.0 || number >= 1e20 || bits == 1 || bits == u64::MAX || bits.abs_diff(1 << 63) <= 1
    };
    bits == 0 || (!adds && is_one_or_extreme)
}

impl Executor<'_, '_> {
    /// Call before each access of a watched block.
    #[inline(never)]
    pub(crate) fn watch_reductions(&mut self, request: Request) -> Outcome {
        let (Request { array, span, info, .. }, Some(mut watch)) = (request, self.block.reductions.take())
        else {
            return Ok(());
        };
        let is_watched = matches!(array.area, Area::Shared(_))
            || info.in_reduction.is_some()
            || watch.trees.values().any(|tree| tree.area == array.area);
        for lane in lanes(if is_watched { span.mask } else { 0 }) {
            if let Some(ReductionPart::Partner(code)) = info.in_reduction {
                self.add_partner(&mut watch, request, code, lane)?;
            }
            for address in (span.address(lane) & !3..span.address(lane) + u64::from(span.size)).step_by(4) {
                let word = watch.words.entry(address).or_default();
                match info.in_reduction {
                    Some(ReductionPart::Partner(_)) => *word = Word { is_read: true, replaced: None },
                    Some(ReductionPart::Store) => *word = Word::default(),
                    Some(ReductionPart::Other) => {}
                    None if info.action != Action::Write => word.is_read = true,
                    None if watch.trees.is_empty() => word.is_read = false,
                    None => {
                        let unread =
                            if word.is_read { None } else { self.value_at(array.area, address, span.size) };
                        *word = Word { is_read: false, replaced: word.replaced.or(Some(unread)) };
                    }
                }
            }
        }
        if matches!(array.area, Area::Shared(_)) {
            self.watch_partials(&mut watch.partials, request);
        }
        self.watch_shuffled(&mut watch.shuffled, request);
        watch.requests += u32::from(is_watched);
        self.block.reductions = Some(watch).filter(|watch| watch.requests < MOST_REQUESTS);
        Ok(())
    }

    fn add_partner(
        &mut self,
        watch: &mut Reductions,
        request: Request,
        code: ReductionLoop,
        lane: usize,
    ) -> Outcome {
        let [position, stride] =
            [code.position, code.stride].map(|row| self.warp.frame.rows[row as usize][lane]);
        let index = position.wrapping_add(stride);
        let start = request.span.address(lane).wrapping_sub(u64::from(index) * u64::from(code.element_size));
        if watch.trees.get(&start).is_none_or(|tree| tree.last_stride < stride || tree.site != request.site) {
            // Earlier reductions are over, though code after this one may yet read what they left unfinished.
            self.judge_trees(watch, |tree| tree.last_stride == 1)?;
            watch.trees.retain(|_, tree| tree.last_stride >= stride);
            watch.words.values_mut().for_each(|word| word.replaced = None);
            let tree = Tree {
                site: request.site,
                code,
                area: request.array.area,
                size: request.span.size.clamp(4, 8),
                first_stride: stride,
                last_stride: stride,
                strides: 1,
                partners: 0,
                highest_partner: 0,
                thread: None,
            };
            watch.trees.insert(start, tree);
            // Starting a tree costs about as much as a request, and unusual indexes can start one in each lane.
            watch.requests += 8;
        }
        let Some(tree) = watch.trees.get_mut(&start) else { return Ok(()) };
        tree.strides += u32::from(stride < tree.last_stride);
        (tree.last_stride, tree.partners) = (stride, tree.partners + 1);
        tree.highest_partner = tree.highest_partner.max(index);
        tree.thread = tree.thread.or((position == 0).then_some(self.warp.first_thread + lane as u32));
        Ok(())
    }

    /// None outside the array, and where nothing has been written.
    pub(super) fn value_at(&self, area: Area, address: u64, size: u32) -> Option<u64> {
        let (storage, start) = (self.storage(area)?, usize::try_from(pointer::offset(address)).ok()?);
        let range = start..start + size.min(8) as usize;
        let is_set = range.end <= storage.size() && storage.first_undefined(range.clone()).is_none();
        is_set.then(|| little_endian(range.map(|offset| storage.byte(offset))))
    }

    /// Call when the block has finished.
    pub(crate) fn report_dropped_results(&mut self) -> Outcome {
        let Some(watch) = self.block.reductions.take() else { return Ok(()) };
        self.judge_trees(&watch, |_| true)?;
        self.judge_partials(&watch.partials)?;
        self.judge_shuffled(&watch.shuffled)
    }

    fn judge_trees(&mut self, watch: &Reductions, is_over: impl Fn(&Tree) -> bool) -> Outcome {
        let dropped =
            |(&start, tree): (&u64, &Tree)| Some((self.dropped_element(watch, start, tree)?, *tree));
        let first = watch
            .trees
            .iter()
            .filter(|(_, tree)| is_over(tree))
            .filter_map(dropped)
            .min_by_key(|found| found.0);
        // Without its barriers, a loop's steps come in any order, and the race is the better finding.
        let Some((address, tree)) = first.filter(|_| self.worker.races.reported.is_empty()) else {
            return Ok(());
        };
        let target = self.target(tree.site, tree.area, address, tree.size);
        let is_power_of_two =
            tree.first_stride.is_power_of_two() && self.plan.launch.block[0].is_power_of_two();
        let cause = if is_power_of_two { DropCause::Stride } else { DropCause::OddCount };
        self.worker.report(Finding {
            problem: Problem::DroppedPartialResult { target, cause },
            location: self.plan.site_location(tree.site),
            thread: tree.thread.map(|thread| self.plan.thread(self.block.index, thread)),
        })
    }

    /// The address of the first element that the tree left out.
    fn dropped_element(&self, watch: &Reductions, start: u64, tree: &Tree) -> Option<u64> {
        let Tree { code, first_stride, last_stride, highest_partner, .. } = *tree;
        // Anything less only looks like a reduction.
        tree.thread.filter(|_| tree.strides > 1 && tree.partners > tree.strides)?;
        let address = |index: u32| start.wrapping_add(u64::from(index) * u64::from(code.element_size));
        let is_dropped = |&index: &u32| {
            let word = watch.words.get(&address(index)).copied().unwrap_or_default();
            let unread = || self.value_at(tree.area, address(index), tree.size).filter(|_| !word.is_read);
            word.replaced.unwrap_or_else(unread).is_some_and(|bits| !is_neutral(bits, tree.size, code.adds))
        };
        // What a loop leaves in global memory may be for a later launch or for the host.
        let is_shared = matches!(tree.area, Area::Shared(_));
        let lowest = if is_shared && !code.keeps_result { 1 } else { last_stride };
        let gap = (lowest..highest_partner.min(lowest + (1 << 12))).find(is_dropped);
        // Elements past the loop's reach count if they are one for each thread, unless the loop was told how many to take.
        let (next, threads) = (highest_partner.saturating_add(1), self.plan.launch.block[0]);
        let is_last = || next + 1 == threads || !is_dropped(&(next + 1));
        let is_beyond =
            is_shared && code.is_per_thread && next / 2 == first_stride && next % 2 == 0 && next < threads;
        gap.or_else(|| {
            Some(next).filter(|next| is_beyond && is_dropped(next) && (code.has_fixed_start || is_last()))
        })
        .map(address)
    }
}

impl Machine<'_> {
    /// For a reduction with a launch for each step, where halving an odd count leaves out the last value.
    pub(crate) fn check_halving(&mut self, launch: &Launch, parameter: Option<usize>, arguments: &[u64]) {
        let next = self.device.next_halving.take();
        let Some(parameter) = parameter else { return };
        if let Some(Halving { count, .. }) =
            next.filter(|next| next.kernel == launch.kernel && next.arguments == arguments)
        {
            self.findings.add(Finding {
                problem: Problem::OddHalving { count },
                location: launch.location,
                thread: None,
            });
        }
        let (count, mut arguments) = (arguments[parameter], arguments.to_vec());
        arguments[parameter] /= 2;
        self.device.next_halving =
            (count % 2 == 1 && count > 1).then_some(Halving { kernel: launch.kernel, arguments, count });
    }
}
