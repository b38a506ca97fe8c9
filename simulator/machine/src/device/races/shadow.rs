//! Who last wrote and read each element of an array.
//!
//! Elements go in chunks of 32. When consecutive threads touch consecutive elements, which is the usual
//! case, one stamp stands for the whole chunk and the check costs no more than one lane's.

use warpsim_model::lanes;

use crate::Action;
use crate::device::access::Span;
use crate::device::code::Strength;

/// One thread's access: when, at which site, how strongly and by whom. Zero is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp(u64);

const THREAD_MASK: u64 = 1023;

impl Stamp {
    #[inline(always)]
    pub fn new(time: u32, site: u32, strength: Strength, thread: u32) -> Self {
        Self(u64::from(time) << 32 | u64::from(site << 12) | (strength as u64) << 10 | u64::from(thread))
    }

    #[inline(always)]
    pub fn time(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub fn site(self) -> u32 {
        self.0 as u32 >> 12
    }

    #[inline(always)]
    pub fn thread(self) -> u32 {
        (self.0 & THREAD_MASK) as u32
    }

    #[inline(always)]
    fn strength(self) -> u64 {
        self.0 >> 10 & 3
    }

    pub fn is_synchronizing(self) -> bool {
        self.strength() == Strength::Synchronizing as u64
    }

    #[inline(always)]
    fn cooperates_with(self, other: Self) -> bool {
        self.strength() & other.strength() != 0 && (self.is_synchronizing() || other.is_synchronizing())
    }

    /// The same access by a later thread.
    #[inline(always)]
    fn plus(self, threads: i64) -> Self {
        Self(self.0.wrapping_add_signed(threads))
    }
}

/// What the running block can tell about a stamp from its time alone.
#[derive(Clone, Copy)]
pub struct Horizon {
    /// Stamps from here on are this block's.
    pub resumed: u32,
    /// Its last barrier.
    pub epoch: u32,
    /// Stamps before this can never matter again.
    pub expired: u32,
}

impl Horizon {
    /// Zero if `old` surely happens before `new`; otherwise larger the less the two threads share.
    #[inline(always)]
    fn distance(self, old: Stamp, new: Stamp) -> u32 {
        if old.time() < self.resumed {
            return if old.0 == 0 { 0 } else { 3 };
        }
        let apart = old.thread() ^ new.thread();
        if old.time() < self.epoch { 0 } else { u32::from(apart != 0) + u32::from(apart >= 32) }
    }
}

/// An earlier access that only `__syncwarp` or a fence could have ordered before a lane's.
#[derive(Clone, Copy)]
pub struct Suspect {
    pub lane: usize,
    pub old: Stamp,
}

/// The elements in `mask` have the stamps `head + position`, unless the chunk is expanded. Then `head`
/// is its newest stamp, and each element's is in `cells`.
#[derive(Clone, Copy, Default)]
struct Chunk {
    head: u64,
    mask: u32,
    /// One more than the index of its cells, if it has any, with `EXPANDED`.
    cell: u32,
}

const EXPANDED: u32 = 1 << 31;

impl Chunk {
    fn expand(&mut self, cells: &mut Vec<[Stamp; 32]>) {
        if self.cell == 0 {
            cells.push([Stamp(0); 32]);
            self.cell = cells.len() as u32;
        }
        let stamps = &mut cells[self.cell as usize - 1];
        stamps.fill(Stamp(0));
        let mut newest = Stamp(0);
        for position in lanes(self.mask) {
            newest = Stamp(self.head).plus(position as i64);
            stamps[position] = newest;
        }
        *self = Self { head: newest.0, mask: 1, cell: self.cell | EXPANDED };
    }

    #[inline(always)]
    fn is_expanded(self) -> bool {
        self.cell & EXPANDED != 0
    }

    #[inline(always)]
    fn is_vacant(self, horizon: Horizon) -> bool {
        self.mask == 0 || Stamp(self.head).plus(self.mask.trailing_zeros().into()).time() < horizon.expired
    }
}

const PAGE: usize = 64;

#[derive(Default)]
struct Plane {
    /// Chunks, in pages that exist once something is recorded there.
    pages: Vec<Option<Box<[Chunk; PAGE]>>>,
    used_pages: usize,
    cells: Vec<[Stamp; 32]>,
}

impl Plane {
    #[inline(always)]
    fn chunk(&self, index: usize) -> Option<Chunk> {
        Some(self.pages.get(index / PAGE)?.as_ref()?[index % PAGE])
    }

    #[inline(always)]
    fn chunk_mut(&mut self, index: usize) -> (&mut Chunk, &mut Vec<[Stamp; 32]>) {
        if index / PAGE >= self.pages.len() {
            self.pages.resize(index / PAGE + 1, None);
        }
        let page = self.pages[index / PAGE].get_or_insert_with(|| {
            self.used_pages += 1;
            Box::new([Chunk::default(); PAGE])
        });
        (&mut page[index % PAGE], &mut self.cells)
    }

    #[inline(always)]
    fn get(&self, element: usize) -> Stamp {
        match self.chunk(element / 32) {
            Some(chunk) if chunk.is_expanded() => {
                self.cells[(chunk.cell & !EXPANDED) as usize - 1][element % 32]
            }
            Some(chunk) if chunk.mask >> (element % 32) & 1 != 0 => {
                Stamp(chunk.head).plus(element as i64 % 32)
            }
            _ => Stamp(0),
        }
    }

    #[inline(always)]
    fn set(&mut self, element: usize, stamp: Stamp) {
        let (chunk, cells) = self.chunk_mut(element / 32);
        if !chunk.is_expanded() {
            chunk.expand(cells);
        }
        chunk.head = chunk.head.max(stamp.0);
        cells[(chunk.cell & !EXPANDED) as usize - 1][element % 32] = stamp;
    }

    /// Whether everything at these positions surely happens before the run `head`.
    #[inline(always)]
    fn precedes(&self, index: usize, positions: u32, head: Stamp, horizon: Horizon) -> bool {
        let Some(chunk) = self.chunk(index).filter(|chunk| !chunk.is_vacant(horizon)) else { return true };
        let common = chunk.mask & positions;
        let at = i64::from(common.trailing_zeros());
        !chunk.is_expanded()
            && (common == 0 || horizon.distance(Stamp(chunk.head).plus(at), head.plus(at)) == 0)
    }

    #[inline(always)]
    fn set_run(&mut self, index: usize, positions: u32, head: Stamp, horizon: Horizon) {
        let (chunk, _) = self.chunk_mut(index);
        if chunk.is_vacant(horizon) || (!chunk.is_expanded() && chunk.mask & !positions == 0) {
            *chunk = Chunk { head: head.0, mask: positions, cell: chunk.cell & !EXPANDED };
        } else if !chunk.is_expanded() && chunk.head == head.0 {
            chunk.mask |= positions;
        } else {
            lanes(positions).for_each(|at| self.set(index * 32 + at, head.plus(at as i64)));
        }
    }

    fn elements(&self) -> impl Iterator<Item = usize> {
        let used = (0..self.pages.len() * PAGE)
            .filter(|&index| self.chunk(index).is_some_and(|chunk| chunk.mask != 0));
        used.flat_map(|index| index * 32..index * 32 + 32)
    }
}

const WRITE: usize = 0;
const ATOMIC: usize = 1;
const READ: usize = 2;
/// A second reader, the hardest to order of those that the newest displaced. A writer may be one
/// of the readers, but it cannot be both.
const OTHER_READ: usize = 3;

pub struct Shadow {
    /// Elements are `1 << shift` bytes: the narrowest access so far.
    shift: u32,
    planes: [Plane; 4],
}

impl Default for Shadow {
    fn default() -> Self {
        Self { shift: 4, planes: Default::default() }
    }
}

/// One warp's access. `stamp` is lane 0's.
#[derive(Clone, Copy)]
pub struct Visit {
    pub action: Action,
    pub stamp: Stamp,
    pub horizon: Horizon,
}

impl Shadow {
    pub fn bytes(&self) -> usize {
        self.planes
            .iter()
            .map(|plane| plane.used_pages * size_of::<[Chunk; PAGE]>() + size_of_val(&plane.cells[..]))
            .sum()
    }

    /// Records the access. False if it needed no lane-by-lane work.
    #[inline(always)]
    pub fn visit(&mut self, span: &Span, visit: Visit, suspects: &mut Vec<Suspect>) -> bool {
        let shift = span.size.trailing_zeros();
        if shift < self.shift {
            self.refine(shift);
        }
        let mut left = span.mask;
        if span.is_dense() && shift == self.shift && visit.action != Action::Atomic {
            left &= !self.visit_dense(span.mask, (span.first >> shift) as usize, visit);
        }
        if left != 0 {
            self.visit_lanes(span, left, visit, suspects);
        }
        left != 0
    }

    /// For neighbouring lanes whose elements start at `element`. Gives those that it could deal with.
    #[inline(always)]
    fn visit_dense(&mut self, mask: u32, element: usize, visit: Visit) -> u32 {
        let lane = mask.trailing_zeros();
        let positions = u64::from(mask >> lane) << (element % 32);
        let mut done = 0;
        for (half, positions) in [positions as u32, (positions >> 32) as u32].into_iter().enumerate() {
            let ahead = i64::from(lane) - element as i64 % 32 + 32 * half as i64;
            if positions != 0
                && self.visit_run(element / 32 + half, positions, visit.stamp.plus(ahead), visit)
            {
                done |= positions.rotate_left(ahead.rem_euclid(32) as u32);
            }
        }
        done
    }

    #[inline(always)]
    fn visit_run(&mut self, index: usize, positions: u32, head: Stamp, visit: Visit) -> bool {
        let (checked, own) =
            if visit.action == Action::Read { (READ + 1, READ) } else { (OTHER_READ + 1, WRITE) };
        let ordered =
            self.planes[..checked].iter().all(|plane| plane.precedes(index, positions, head, visit.horizon));
        if ordered {
            self.planes[own].set_run(index, positions, head, visit.horizon);
        }
        ordered
    }

    #[inline(never)]
    fn visit_lanes(&mut self, span: &Span, mask: u32, visit: Visit, suspects: &mut Vec<Suspect>) {
        let Visit { action, horizon, .. } = visit;
        let rivals: &[usize] = match action {
            Action::Read => &[WRITE, ATOMIC],
            Action::Atomic => &[WRITE, READ, OTHER_READ],
            _ => &[ATOMIC, READ, OTHER_READ],
        };
        for part in 0..(span.size >> self.shift) as usize {
            let shift = self.shift;
            let each = || {
                lanes(mask).map(|lane| {
                    (lane, (span.offset(lane) >> shift) as usize + part, visit.stamp.plus(lane as i64))
                })
            };
            let mut examine = |lane, old: Stamp, new| {
                if horizon.distance(old, new) != 0 && !old.cooperates_with(new) {
                    suspects.push(Suspect { lane, old });
                }
            };
            for plane in
                rivals.iter().map(|&plane| &self.planes[plane]).filter(|plane| !plane.pages.is_empty())
            {
                each().for_each(|(lane, element, new)| examine(lane, plane.get(element), new));
            }
            for (lane, element, new) in each() {
                match action {
                    Action::Read => self.record_read(element, new, horizon),
                    Action::Atomic => self.planes[ATOMIC].set(element, new),
                    _ => {
                        examine(lane, self.planes[WRITE].get(element), new);
                        self.planes[WRITE].set(element, new);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn record_read(&mut self, element: usize, new: Stamp, horizon: Horizon) {
        let old = self.planes[READ].get(element);
        let distance = horizon.distance(old, new);
        if distance != 0 && distance >= horizon.distance(self.planes[OTHER_READ].get(element), new) {
            self.planes[OTHER_READ].set(element, old);
        }
        self.planes[READ].set(element, new);
    }

    /// Changes to narrower elements, each of which inherits its stamps.
    #[cold]
    fn refine(&mut self, shift: u32) {
        let old = std::mem::replace(self, Self { shift, planes: Default::default() });
        let parts = 1 << (old.shift - shift);
        for (plane, old_plane) in self.planes.iter_mut().zip(&old.planes) {
            for element in old_plane.elements().filter(|&element| old_plane.get(element).0 != 0) {
                (element * parts..(element + 1) * parts)
                    .for_each(|part| plane.set(part, old_plane.get(element)));
            }
        }
    }
}
