//! Records what the warps of chosen blocks do, for the time estimate.

use std::ops::Range;

use warpsim_ir::recording::{self as record, Addresses, RecordedWarp, RequestKind, RequestSpace, Run};
use warpsim_model::{WARP_SIZE, lanes};

use super::access::{Request, SplitRequest};
use super::code::{Code, Site};
use crate::Action;

/// One warp's recording in progress.
pub struct Recorder {
    warp: RecordedWarp,
    most_events: usize,
    is_full: bool,
}

impl Recorder {
    pub fn new(most_events: usize) -> Self {
        Self { warp: RecordedWarp::default(), most_events, is_full: false }
    }

    /// Call after the steps' requests have been added.
    #[inline(never)]
    pub fn add_run(&mut self, code: &Code, steps: Range<u32>, mask: u32) {
        if self.is_full {
            return;
        }
        // A routine's last step is a return that its function's code does not have.
        let routine = code.routine_of(steps.start);
        let instructions =
            steps.start - routine.first_step..steps.end.min(routine.last_step) - routine.first_step;
        let (function, requests) = (routine.function, self.warp.requests.len() as u32);
        if !instructions.is_empty() {
            self.warp.runs.push(Run { function, code: instructions, mask, requests });
        }
        self.is_full = self.warp.runs.len().max(self.warp.requests.len()) >= self.most_events;
    }

    /// A run is recorded whole, unless one long `memcpy` in it would take unbounded room.
    fn has_room(&self) -> bool {
        !self.is_full && self.warp.requests.len() < self.most_events.saturating_mul(2)
    }

    #[inline(never)]
    pub fn add_request(&mut self, code: &Code, request: Request) {
        if !self.has_room() {
            return;
        }
        let Request { info, array, span, .. } = request;
        let first = array.address(span.first);
        let addresses = if span.is_uniform() {
            Addresses::Strided { base: first, stride: 0 }
        } else if span.is_dense() {
            let before_first = u64::from(span.mask.trailing_zeros() * span.size);
            Addresses::Strided { base: first.wrapping_sub(before_first), stride: span.size as i32 }
        } else {
            self.compact(&request.addresses(), span.mask)
        };
        self.push(code, info, array.space, span.size, span.mask, addresses);
    }

    pub fn add_split_request(&mut self, code: &Code, request: &SplitRequest) {
        if self.has_room() {
            let addresses = self.compact(&request.addresses, request.mask);
            self.push(code, request.info, request.array.space, request.size, request.mask, addresses);
        }
    }

    /// All the lanes name the same bytes of their local memory.
    #[inline(never)]
    pub fn add_field(&mut self, code: &Code, site: u32, byte: usize, mask: u32) {
        if self.has_room() {
            let (info, addresses) =
                (&code.sites[site as usize], Addresses::Strided { base: byte as u64, stride: 0 });
            self.push(code, info, RequestSpace::Local, info.scalar.size() as u32, mask, addresses);
        }
    }

    fn push(
        &mut self,
        code: &Code,
        site: &Site,
        space: RequestSpace,
        size: u32,
        mask: u32,
        addresses: Addresses,
    ) {
        let kind = match site.action {
            Action::Read => RequestKind::Load,
            Action::Atomic => RequestKind::Atomic,
            _ => RequestKind::Store,
        };
        let pc = site.step - code.routine_of(site.step).first_step;
        self.warp.requests.push(record::Request { pc, space, kind, width: size as u8, mask, addresses });
    }

    fn compact(&mut self, addresses: &[u64; WARP_SIZE], mask: u32) -> Addresses {
        strided(addresses, mask).unwrap_or_else(|| self.list(addresses, mask))
    }

    /// Notes that the warp has helped to end an mbarrier's phase, or has waited for it.
    pub fn add_phase(&mut self, code: &Code, step: u32, kind: RequestKind, barrier: u32, phase: u32) {
        if !self.is_full {
            let addresses =
                Addresses::Strided { base: u64::from(barrier) << 32 | u64::from(phase), stride: 0 };
            let pc = step - code.routine_of(step).first_step;
            self.warp.requests.push(record::Request {
                pc,
                space: RequestSpace::Phase,
                kind,
                width: 8,
                mask: 1,
                addresses,
            });
        }
    }

    /// A loop's requests mostly repeat a few shapes at moving addresses, so a shape is stored once.
    fn list(&mut self, addresses: &[u64; WARP_SIZE], mask: u32) -> Addresses {
        const RECENT: usize = 8;
        let base = addresses[mask.trailing_zeros() as usize % WARP_SIZE];
        let shape: [u64; WARP_SIZE] =
            std::array::from_fn(
                |lane| if mask >> lane & 1 == 0 { 0 } else { addresses[lane].wrapping_sub(base) },
            );
        let listed = &mut self.warp.listed;
        // `==` would call `memcmp`, which in WASM goes byte by byte.
        let is_same = |known: &[u64; WARP_SIZE]| known.iter().zip(&shape).all(|(a, b)| a == b);
        let known = (0..listed.len()).rev().take(RECENT).find(|&index| is_same(&listed[index]));
        let offsets = known.unwrap_or_else(|| {
            listed.push(shape);
            listed.len() - 1
        });
        Addresses::Listed { base, offsets: offsets as u32 }
    }

    pub fn finish(self, steps: u64) -> RecordedWarp {
        RecordedWarp { steps, ..self.warp }
    }
}

/// The compact form, if the active lanes are evenly spaced.
fn strided(addresses: &[u64; WARP_SIZE], mask: u32) -> Option<Addresses> {
    let mut active = lanes(mask);
    let first = active.next()?;
    let spacing =
        |second: usize| addresses[second].wrapping_sub(addresses[first]) as i64 / (second - first) as i64;
    let stride = i32::try_from(active.next().map_or(0, spacing)).ok()?;
    let distance = |lane: usize| lane as i64 * i64::from(stride);
    let base = addresses[first].wrapping_add_signed(-distance(first));
    let is_regular = lanes(mask).all(|lane| addresses[lane] == base.wrapping_add_signed(distance(lane)));
    is_regular.then_some(Addresses::Strided { base, stride })
}
