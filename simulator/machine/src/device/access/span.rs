//! The part of a request that lies in one array, and the pattern that its lanes make there.
//!
//! An instruction mostly repeats one pattern at different places: `a[i]` reads 32 neighbours in every warp. So
//! each site remembers how far its lanes were from the first one, and how far the pattern reaches on each side.
//! If the next request has the same distances, which one vector comparison shows, only its first lane needs
//! checking for bounds and alignment. The way to move the data and the count of sectors or banks are reused too.

use std::ops::{Deref, Range};

use warpsim_model::{FULL_MASK, lanes};

use crate::device::warp::Lanes;
use crate::memory::Storage;
use crate::ops::rows::{Row, differs, first_lane, greatest, lane_numbers, or_all};

/// The rows and columns of a 2D block make groups of at least this many lanes.
pub const GROUP: usize = 8;
const GROUP_LEADERS: u32 = 0x0101_0101;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// The active lanes are neighbours, and so are their elements.
    Dense,
    /// Each group of a whole warp is dense.
    DenseGroups,
    Uniform,
    UniformGroups,
    #[default]
    Scattered,
}

/// How the lanes of a request lie relative to the first active one.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// In bytes, wrapping. Zero for an inactive lane, so that loops need no mask.
    pub distances: Row,
    pub mask: u32,
    pub size: u32,
    pub layout: Layout,
    /// Changes whenever the site's pattern or array does, so that what was worked out for them can be kept till then.
    pub version: u64,
}

/// A shape at a place.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub shape: Shape,
    pub high: u32,
    pub first: u32,
}

impl Deref for Span {
    type Target = Shape;

    #[inline(always)]
    fn deref(&self) -> &Shape {
        &self.shape
    }
}

impl Span {
    #[inline(always)]
    pub fn is_dense(&self) -> bool {
        self.layout == Layout::Dense
    }

    #[inline(always)]
    pub fn is_uniform(&self) -> bool {
        self.layout == Layout::Uniform || self.mask.is_power_of_two()
    }

    #[inline(always)]
    pub fn offset(&self, lane: usize) -> u32 {
        self.first.wrapping_add(self.distances[lane])
    }

    #[inline(always)]
    pub fn offsets(&self) -> Row {
        Row::from_fn(|lane| self.offset(lane))
    }

    #[inline(always)]
    pub fn address(&self, lane: usize) -> u64 {
        crate::memory::pointer::join(self.high, self.offset(lane))
    }

    #[inline(always)]
    pub fn range(&self, lane: usize) -> Range<usize> {
        self.offset(lane) as usize..self.offset(lane) as usize + self.size as usize
    }

    /// All of its bytes, if it is dense.
    #[inline(always)]
    pub fn whole(&self) -> Range<usize> {
        self.first as usize..self.first as usize + (self.mask.count_ones() * self.size) as usize
    }

    /// Marks its bytes as having values.
    #[inline(always)]
    pub fn define_in(&self, storage: &mut Storage) {
        if self.is_dense() {
            storage.define(self.whole());
        } else if !storage.all_defined() {
            lanes(self.mask)
                .for_each(|lane| storage.define_few(self.offset(lane) as usize, self.size as usize));
        }
    }

    /// Ranges that together are its bytes.
    #[inline(always)]
    pub fn for_each_range(&self, mut visit: impl FnMut(Range<usize>)) {
        if self.is_dense() {
            return visit(self.whole());
        }
        let (leaders, elements) = match self.layout {
            Layout::DenseGroups => (GROUP_LEADERS, GROUP),
            Layout::UniformGroups => (GROUP_LEADERS, 1),
            _ => (if self.is_uniform() { 1 << first_lane(self.mask) } else { self.mask }, 1),
        };
        for start in lanes(leaders).map(|lane| self.offset(lane) as usize) {
            visit(start..start + elements * self.size as usize);
        }
    }
}

#[derive(Default)]
pub struct Pattern {
    /// Its shape, at the place where it was last found to fit.
    pub span: Span,
    /// Each lane's index less that of the first active lane. Zero if inactive.
    steps: Row,
    scale: u32,
    /// The least distance, and that of the end of the last element. A misaligned pattern reaches beyond any array.
    lowest: i64,
    end: i64,
}

/// Lane `n` is at `first + (index[n] - index[first lane]) * scale`, in the array whose pointers have `high`.
/// Indexes are taken to differ by less than 2^31.
pub struct Indexes<'a> {
    pub high: u32,
    pub first: u32,
    pub index: &'a Row,
    pub scale: u32,
    pub size: u32,
}

impl Pattern {
    /// Moves the span to these indexes. True if every lane is aligned and inside an array of `length` bytes.
    #[inline(always)]
    pub fn place(&mut self, indexes: &Indexes, active: &Lanes, length: usize) -> bool {
        let &Indexes { high, first, index, scale, size } = indexes;
        if self.span.shape.size != size || !self.holds(index, scale, active, false) {
            (self.span.shape.mask, self.scale, self.span.shape.size) = (active.mask, scale, size);
            outlined!(self.learn(index, &active.select));
        }
        (self.span.high, self.span.first) = (high, first);
        self.fits(first.into(), length) && first & (size - 1) == 0
    }

    /// Whether the lanes' indexes, at this scale, are as in the pattern. `some` allows fewer lanes after the same first.
    #[inline(always)]
    pub fn holds(&self, index: &Row, scale: u32, active: &Lanes, some: bool) -> bool {
        let (known, mask) = (self.span.shape.mask, active.mask);
        let lead = index[first_lane(mask)];
        (mask == known || (some && mask & !known == 0 && first_lane(mask) == first_lane(known)))
            && self.scale == scale
            && !differs(|lane| (index[lane].wrapping_sub(self.steps[lane]) ^ lead) & active.select[lane])
    }

    /// Whether all its lanes are inside an array of `length` bytes, and aligned if the first is.
    #[inline(always)]
    pub fn fits(&self, first: i64, length: usize) -> bool {
        first + self.lowest >= 0 && first + self.end <= length as i64
    }

    #[inline(always)]
    fn learn(&mut self, index: &Row, select: &Row) {
        let lead = index[first_lane(self.span.shape.mask)];
        self.steps = Row::from_fn(|lane| index[lane].wrapping_sub(lead) & select[lane]);
        let (steps, scale) = (&self.steps, self.scale);
        self.span.shape.distances = Row::from_fn(|lane| steps[lane].wrapping_mul(scale));
        self.span.shape.version += 1;
        if self.is_dense(select) {
            (self.lowest, self.end) = (0, (self.span.mask.count_ones() * self.span.size).into());
            self.span.shape.layout = Layout::Dense;
            return;
        }
        let (lowest, highest) = (!greatest(|lane| !steps[lane] as i32), greatest(|lane| steps[lane] as i32));
        self.lowest = i64::from(lowest) * i64::from(scale);
        self.end = i64::from(highest) * i64::from(scale) + i64::from(self.span.size);
        if or_all(|lane| self.span.shape.distances[lane]) & (self.span.shape.size - 1) != 0 {
            self.end = i64::MAX / 2;
        }
        self.span.shape.layout = self.other_layout();
    }

    /// It goes by the steps, since distances that are gigabytes apart can wrap round and seem close.
    #[inline(always)]
    fn is_dense(&self, select: &Row) -> bool {
        let &Shape { mask, size, .. } = &self.span.shape;
        let (numbers, lead) = (lane_numbers(), first_lane(mask) as u32);
        let unbroken = (mask >> lead).wrapping_add(1) & mask >> lead == 0;
        let step = size.unbounded_shr(self.scale.trailing_zeros());
        let if_dense = |lane: usize| numbers[lane].wrapping_sub(lead).wrapping_mul(step) & select[lane];
        mask.is_power_of_two()
            || (unbroken && step * self.scale == size && !differs(|lane| self.steps[lane] ^ if_dense(lane)))
    }

    #[inline(always)]
    fn other_layout(&self) -> Layout {
        let &Shape { ref distances, mask, size, .. } = &self.span.shape;
        let groups_rise_by = |step: u32| {
            let rises = |group: &[u32]| group.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == step);
            mask == FULL_MASK && distances.chunks_exact(GROUP).all(rises)
        };
        if self.end - self.lowest == i64::from(size) {
            Layout::Uniform
        } else if groups_rise_by(size) {
            Layout::DenseGroups
        } else if groups_rise_by(0) {
            Layout::UniformGroups
        } else {
            Layout::Scattered
        }
    }
}
