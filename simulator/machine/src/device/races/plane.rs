//! A stamp for each element of an array.
//!
//! Elements go in chunks of 32. When consecutive threads touch consecutive elements, which is the usual
//! case, one stamp stands for the whole chunk and the check costs no more than one lane's.

use warpsim_model::lanes;

use super::stamp::{Horizon, Stamp};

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
pub struct Plane {
    /// Chunks, in pages that exist once something is recorded there.
    pages: Vec<Option<Box<[Chunk; PAGE]>>>,
    used_pages: usize,
    cells: Vec<[Stamp; 32]>,
}

impl Plane {
    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.used_pages * size_of::<[Chunk; PAGE]>() + size_of_val(&self.cells[..])
    }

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
    pub fn get(&self, element: usize) -> Stamp {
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
    pub fn set(&mut self, element: usize, stamp: Stamp) {
        let (chunk, cells) = self.chunk_mut(element / 32);
        if !chunk.is_expanded() {
            chunk.expand(cells);
        }
        chunk.head = chunk.head.max(stamp.0);
        cells[(chunk.cell & !EXPANDED) as usize - 1][element % 32] = stamp;
    }

    /// Whether everything at these positions surely happens before the run `head`.
    #[inline(always)]
    pub fn precedes(&self, index: usize, positions: u32, head: Stamp, horizon: Horizon) -> bool {
        let Some(chunk) = self.chunk(index).filter(|chunk| !chunk.is_vacant(horizon)) else { return true };
        let common = chunk.mask & positions;
        let at = i64::from(common.trailing_zeros());
        !chunk.is_expanded()
            && (common == 0 || horizon.distance(Stamp(chunk.head).plus(at), head.plus(at)) == 0)
    }

    #[inline(always)]
    pub fn set_run(&mut self, index: usize, positions: u32, head: Stamp, horizon: Horizon) {
        let (chunk, _) = self.chunk_mut(index);
        if chunk.is_vacant(horizon) || (!chunk.is_expanded() && chunk.mask & !positions == 0) {
            *chunk = Chunk { head: head.0, mask: positions, cell: chunk.cell & !EXPANDED };
        } else if !chunk.is_expanded() && chunk.head == head.0 {
            chunk.mask |= positions;
        } else {
            lanes(positions).for_each(|at| self.set(index * 32 + at, head.plus(at as i64)));
        }
    }

    pub fn elements(&self) -> impl Iterator<Item = usize> {
        let used = (0..self.pages.len() * PAGE)
            .filter(|&index| self.chunk(index).is_some_and(|chunk| chunk.mask != 0));
        used.flat_map(|index| index * 32..index * 32 + 32)
    }
}
