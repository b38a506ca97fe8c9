//! Shuffles, votes, matches, reductions and `__syncwarp`: the lanes of a mask wait for each other, even
//! at different places in the code, and then exchange values.

use warpsim_ir::{Collective, Intrinsic, Op, Operand, Shuffle};
use warpsim_model::{WARP_SIZE, lanes};

use super::run::Next;
use super::{Executor, Group, Wait};
use crate::Problem;
use crate::device::Outcome;
use crate::device::access::combine;
use crate::device::code::{Call, Step, Target};
use crate::ops::rows::{Row, first_lane, lane_numbers, mask_where, or_all};
use crate::ops::vectors::vectorized;
use crate::undefined::{Cause, Origin, Taint};

/// What each lane brought.
#[derive(Default)]
struct Offer {
    masks: Row,
    /// Low and high words.
    values: [Row; 2],
    parameters: Row,
    widths: Row,
    present: u32,
}

impl Offer {
    #[inline(always)]
    fn add(&mut self, call: &Call, rows: &[Row], mask: u32) {
        let select = Row::select(mask);
        let row = |index: usize| &rows[call.arguments[index].row as usize];
        self.masks.assign(row(0), Some(&select));
        if let Some(value) = call.arguments.get(1) {
            self.values[0].assign(row(1), Some(&select));
            if value.ty.is_wide() {
                self.values[1].assign(&rows[value.row as usize + 1], Some(&select));
            }
        }
        if let [_, _, _parameter, _width] = call.arguments[..] {
            self.parameters.assign(row(2), Some(&select));
            self.widths.assign(row(3), Some(&select));
        }
        self.present |= mask;
    }

    /// The lane that each lane reads.
    #[inline(always)]
    fn sources(&self, mode: Shuffle) -> Row {
        let numbers = lane_numbers();
        Row::from_fn(
            #[inline(always)]
            |lane| {
                let (last, parameter, lane) =
                    (self.widths[lane].wrapping_sub(1) % 32, self.parameters[lane] % 32, numbers[lane]);
                let (start, end) = (lane & !last, lane | last);
                match mode {
                    Shuffle::Index => start | parameter & last,
                    Shuffle::Up if lane - start >= parameter => lane - parameter,
                    Shuffle::Down if lane + parameter <= end => lane + parameter,
                    Shuffle::Xor if lane ^ parameter <= end => lane ^ parameter,
                    _ => lane,
                }
            },
        )
    }

    /// The result of everything but a shuffle.
    #[inline(always)]
    fn poll(&self, kind: Collective) -> Row {
        let [low, high] = &self.values;
        let members = |lane: usize| self.masks[lane] & self.present;
        let yes = mask_where(|lane| low[lane] != 0);
        let equal =
            |to: usize| members(to) & mask_where(|lane| low[lane] == low[to] && high[lane] == high[to]);
        match kind {
            Collective::Ballot => Row::from_fn(|lane| members(lane) & yes),
            Collective::All => Row::from_fn(|lane| u32::from(members(lane) & !yes == 0)),
            Collective::Any => Row::from_fn(|lane| u32::from(members(lane) & yes != 0)),
            Collective::MatchAny(_) => Row::from_fn(equal),
            Collective::MatchAll(_) => {
                Row::from_fn(|lane| if equal(lane) == members(lane) { self.masks[lane] } else { 0 })
            }
            Collective::Reduce(operation, scalar) => {
                let mut last = (0, 0);
                Row::from_fn(|lane| {
                    if last.0 != members(lane) {
                        let values = lanes(members(lane)).map(|member| u64::from(low[member]));
                        last = (
                            members(lane),
                            values.reduce(|a, b| combine(operation, scalar.into(), a, b, 0)).unwrap_or(0),
                        );
                    }
                    last.1 as u32
                })
            }
            Collective::Sync | Collective::Shuffle(..) => Row::splat(0),
        }
    }
}

/// Lanes can meet in two shuffles of different types, since both are one instruction.
fn same_operation(a: Collective, b: Collective) -> bool {
    a == b || matches!((a, b), (Collective::Shuffle(a, _), Collective::Shuffle(b, _)) if a == b)
}

impl<'w> Executor<'_, 'w> {
    fn collective_at(&self, step: u32) -> Option<(Collective, &'w Call)> {
        let Step::Call(call) = self.plan.code.steps[step as usize] else { return None };
        let call = &self.plan.code.calls[call as usize];
        let Target::Intrinsic(Intrinsic::Collective(kind)) = call.target else { return None };
        Some((kind, call))
    }

    /// The living lanes that these lanes' masks name.
    #[inline(always)]
    fn named(&self, call: &Call, mask: u32) -> u32 {
        let (masks, select) = (&self.warp.frame.rows[call.arguments[0].row as usize], Row::select(mask));
        or_all(|lane| masks[lane] & select[lane]) & self.warp.alive
    }

    pub(super) fn arrive(&mut self, call: &Call, step: u32, mask: u32) -> Outcome<Next> {
        if self.named(call, mask) & !mask == 0 {
            self.exchange(&[Group { step, mask, wait: Wait::Collective }], 0)?;
            return Ok(Next::Review);
        }
        self.warp.frame.park(step, mask, Wait::Collective);
        Ok(Next::Reschedule)
    }

    /// Completes one waiting operation whose lanes have all come, or with `anyway`, one whose lanes never will.
    pub(super) fn complete_collective(&mut self, anyway: bool) -> Outcome<bool> {
        let waiting = self.warp.frame.groups.iter().rev().filter(|group| group.wait == Wait::Collective);
        let waiting: Vec<_> =
            waiting.filter_map(|&group| Some((group, self.collective_at(group.step)?))).collect();
        for &(first, (kind, call)) in &waiting {
            let (mut parts, mut present, mut named) = (vec![first], first.mask, self.named(call, first.mask));
            while let Some(&(group, (_, call))) = waiting
                .iter()
                .find(|(group, other)| same_operation(other.0, kind) && group.mask & named & !present != 0)
            {
                parts.push(group);
                present |= group.mask;
                named |= self.named(call, group.mask);
            }
            if anyway || named & !present == 0 {
                let exited_while_awaited = self.warp.exited_while_awaited;
                self.exchange(&parts, exited_while_awaited)?;
                self.warp.frame.wake(Wait::Collective, present, 1);
                if waiting.len() == parts.len() {
                    self.warp.exited_while_awaited = 0;
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn exchange(&mut self, parts: &[Group], exited_while_awaited: u32) -> Outcome {
        vectorized(
            #[inline(always)]
            || {
                let Some((kind, _)) = self.collective_at(parts[0].step) else { return Ok(()) };
                let mut offer = Offer::default();
                for part in parts {
                    let Some((_, call)) = self.collective_at(part.step) else { continue };
                    offer.add(call, &self.warp.frame.rows, part.mask);
                }
                if self.plan.checks {
                    self.check_masks(kind, parts, &offer, exited_while_awaited)?;
                    self.order_lanes(kind, &offer);
                }
                let mut pointer_sources = None;
                let results = match kind {
                    Collective::Sync => return Ok(()),
                    Collective::Shuffle(mode, _) => {
                        let sources = offer.sources(mode);
                        if self.plan.checks {
                            self.check_sources(parts, &offer, &sources)?;
                        }
                        if let Some(watch) = &mut self.block.reductions {
                            let is_narrow = offer.widths[first_lane(offer.present)] < WARP_SIZE as u32;
                            watch.shuffled.add_shuffle(self.warp.first_thread, &sources, is_narrow);
                        }
                        let pick =
                            |values: &Row| Row::from_fn(|lane| values[sources[lane] as usize % WARP_SIZE]);
                        let wide = or_all(|lane| offer.values[1][lane]) != 0;
                        pointer_sources = (wide && self.plan.checks).then_some(sources);
                        [pick(&offer.values[0]), if wide { pick(&offer.values[1]) } else { Row::splat(0) }]
                    }
                    _ => [offer.poll(kind), Row::splat(0)],
                };
                for part in parts {
                    let Some((_, call)) = self.collective_at(part.step) else { continue };
                    let (rows, select) =
                        (&mut self.warp.frame.rows[call.to.row as usize..], Row::select(part.mask));
                    rows[0].assign(&results[0], Some(&select));
                    if call.to.ty.is_wide() {
                        rows[1].assign(&results[1], Some(&select));
                    }
                    if let Some(sources) = &pointer_sources {
                        self.check_shuffled_pointers(part.step, &results[1], sources, part.mask);
                    }
                }
                Ok(())
            },
        )
    }

    fn report_at(&mut self, problem: Problem, parts: &[Group], lane: usize) -> Outcome {
        let part = parts.iter().find(|part| part.mask >> lane & 1 != 0).unwrap_or(&parts[0]);
        self.report(problem, self.plan.code.locations[part.step as usize], lane)
    }

    #[inline(always)]
    fn check_masks(
        &mut self,
        kind: Collective,
        parts: &[Group],
        offer: &Offer,
        exited_while_awaited: u32,
    ) -> Outcome {
        let outsiders = offer.present & mask_where(|lane| offer.masks[lane] >> lane & 1 == 0);
        if outsiders != 0 {
            let lane = first_lane(outsiders);
            return self.report_at(
                Problem::MaskOmitsCaller { mask: offer.masks[lane], lane: lane as u32 },
                parts,
                lane,
            );
        }
        let mut left = offer.present;
        while left != 0 {
            let lane = first_lane(left);
            let mask = offer.masks[lane];
            let agreeing = offer.present & mask_where(|other| offer.masks[other] == mask);
            left &= !agreeing;
            let (missing, gone) = (mask & self.warp.alive & !agreeing, mask & exited_while_awaited);
            let skipped = missing != 0 || self.warp.worked_past(gone, parts[0].step);
            if skipped || (gone != 0 && kind != Collective::Sync) {
                self.report_at(
                    Problem::MaskNamesAbsentLanes { mask, absent: missing | gone, exited: !skipped },
                    parts,
                    lane,
                )?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn order_lanes(&mut self, kind: Collective, offer: &Offer) {
        let (now, order) = (self.worker.races.tick(), &mut self.warp.order);
        order.last_exchange = now;
        let mut left = offer.present;
        while left != 0 {
            let members = (offer.masks[first_lane(left)] | 1 << first_lane(left)) & left;
            left &= !members;
            if kind == Collective::Sync {
                order.synchronize(members, members == self.warp.alive, now);
            }
            order.share_acquired(members);
        }
    }

    /// A value from a lane that took no part is undefined, which is a bug only if it is used.
    #[inline(always)]
    fn check_sources(&mut self, parts: &[Group], offer: &Offer, sources: &Row) -> Outcome {
        let odd = offer.present
            & mask_where(|lane| !offer.widths[lane].is_power_of_two() | (offer.widths[lane] > 32));
        if odd != 0 {
            self.report_at(
                Problem::ShuffleWidth { width: offer.widths[first_lane(odd)] },
                parts,
                first_lane(odd),
            )?;
        }
        let strays = offer.present
            & mask_where(|lane| (offer.masks[lane] & offer.present) >> (sources[lane] % 32) & 1 == 0);
        let outsiders = mask_where(|lane| offer.masks[lane] >> lane & 1 == 0);
        if strays != 0 || !self.warp.frame.taints.is_empty() {
            self.shuffle_taints(parts, offer, sources, strays & !outsiders);
        }
        Ok(())
    }

    #[cold]
    fn shuffle_taints(&mut self, parts: &[Group], offer: &Offer, sources: &Row, strays: u32) {
        let mut moved = Vec::new();
        for part in parts {
            let (function, pc) = self.instruction_at(part.step);
            let Op::Intrinsic { arguments, .. } = &function.code[pc].op else { continue };
            let Some(&Operand::Reg(value)) = arguments.get(1) else { continue };
            for taint in self.warp.frame.taints.of(value) {
                let readers = mask_where(|lane| (taint.lanes & part.mask) >> (sources[lane] % 32) & 1 != 0);
                let mut taint = Taint { lanes: readers, ..taint.clone() };
                taint.origin.read.get_or_insert(self.plan.code.locations[part.step as usize]);
                moved.push(taint);
            }
        }
        for part in parts {
            let Some(to) = self.written_by(part.step) else { continue };
            let lane = first_lane(strays & part.mask);
            let cause = Cause::Shuffle { mask: offer.masks[lane], source: sources[lane] };
            let origin = Origin::new(
                cause,
                Some(self.plan.code.locations[part.step as usize]),
                Some(self.thread(lane)),
            );
            let taints = &mut self.warp.frame.taints;
            taints.remove(to, part.mask);
            for taint in moved.iter().cloned().chain([Taint { lanes: strays, origin, computed: true }]) {
                taints.add(to, Taint { lanes: taint.lanes & part.mask, ..taint });
            }
        }
    }
}
