//! Up to 16 bytes for each lane, on their way between registers and memory.

use warpsim_model::{FULL_MASK, lanes};

use super::span::{GROUP, Layout, Shape, Span};
use crate::ops::rows::Row;
use crate::undefined::Origin;

#[derive(Clone, Default)]
pub struct Piece {
    pub words: [Row; 4],
    pub gaps: Option<Box<Gaps>>,
}

/// The bytes of a piece that are undefined.
#[derive(Clone)]
pub struct Gaps {
    /// For each byte, the lanes.
    pub lanes: [u32; 16],
    pub origin: Origin,
    /// Memory that receives them should remember the origin, which padding does not deserve.
    pub blamed: bool,
}

impl Piece {
    /// Zero beyond `size`.
    pub fn bytes(&self, lane: usize, size: u32) -> [u8; 16] {
        let value = (0..4).fold(0, |value, word| value | u128::from(self.words[word][lane]) << (32 * word));
        (value & u128::MAX >> (128 - 8 * size)).to_le_bytes()
    }

    pub fn set_bytes(&mut self, lane: usize, bytes: [u8; 16]) {
        let value = u128::from_le_bytes(bytes);
        (0..4).for_each(|word| self.words[word][lane] = (value >> (32 * word)) as u32);
    }

    /// # Safety
    /// The span fits the memory at `data`.
    #[inline(always)]
    pub unsafe fn gather(&mut self, data: *const u8, span: &Span) {
        let at = |lane: usize| data.wrapping_add(span.offset(lane) as usize);
        // SAFETY: every lane of the span, active or not, has `size` bytes there.
        unsafe {
            let word =
                |from: *const u8, word: usize| u32::from_le(from.cast::<u32>().add(word).read_unaligned());
            match span.size {
                1 => self.words[0] = Row::from_fn(|lane| at(lane).read().into()),
                2 => {
                    self.words[0] =
                        Row::from_fn(|lane| u16::from_le(at(lane).cast::<u16>().read_unaligned()).into())
                }
                4 => self.words[0] = gather_words(data, span.first, span),
                size => {
                    let uniform = span.is_uniform();
                    for (index, row) in self.words.iter_mut().enumerate().take(size as usize / 4) {
                        *row = if uniform {
                            Row::splat(word(at(0), index))
                        } else {
                            Row::from_fn(|lane| word(at(lane), index))
                        };
                    }
                }
            }
        }
    }

    /// # Safety
    /// The span fits the memory at `data`, which nothing borrows.
    #[inline(always)]
    pub unsafe fn scatter(&self, data: *mut u8, span: &Span) {
        let at = |lane: usize| data.wrapping_add(span.offset(lane) as usize);
        let low = &self.words[0];
        // SAFETY: every active lane has `size` bytes there.
        unsafe {
            let put = |to: *mut u8, word: usize, value: u32| {
                to.cast::<u32>().add(word).write_unaligned(value.to_le())
            };
            match span.size {
                1 => lanes(span.mask).for_each(|lane| at(lane).write(low[lane] as u8)),
                2 => lanes(span.mask)
                    .for_each(|lane| at(lane).cast::<u16>().write_unaligned((low[lane] as u16).to_le())),
                4 => scatter_words(low, span.mask, data, span.first, span),
                size => {
                    for (index, row) in self.words.iter().enumerate().take(size as usize / 4) {
                        lanes(span.mask).for_each(|lane| put(at(lane), index, row[lane]));
                    }
                }
            }
        }
    }
}

type Group = [u32; GROUP];

/// Where each group of lanes starts, if every one is whole and has this layout or the plainer one.
#[inline(always)]
fn group_starts(mask: u32, first: u32, shape: &Shape, layouts: [Layout; 2]) -> Option<[usize; 4]> {
    let start = |group: usize| first.wrapping_add(shape.distances[group * GROUP]) as usize;
    (mask == FULL_MASK && (shape.layout == layouts[0] || shape.layout == layouts[1]))
        .then(|| [start(0), start(1), start(2), start(3)])
}

/// # Safety
/// The shape's elements are 4 bytes, and at `first` it fits the memory at `data`.
#[inline(always)]
pub unsafe fn gather_words(data: *const u8, first: u32, shape: &Shape) -> Row {
    // SAFETY: each offset given is that of some lane.
    let word = |offset: usize| u32::from_le(unsafe { data.add(offset).cast::<u32>().read_unaligned() });
    if let Some([a, b, c, d]) = group_starts(shape.mask, first, shape, [Layout::Dense, Layout::DenseGroups]) {
        prefetch(data.wrapping_add(a));
        // SAFETY: the lanes of the group that starts there have these words.
        let group = |start: usize| unsafe { data.add(start).cast::<Group>().read_unaligned() };
        let words = Row(bytemuck::cast([group(a), group(b), group(c), group(d)]));
        Row::from_fn(|lane| u32::from_le(words[lane]))
    } else if let Some([a, b, c, d]) =
        group_starts(shape.mask, first, shape, [Layout::Uniform, Layout::UniformGroups])
    {
        let group = |start: usize| [word(start); GROUP];
        Row(bytemuck::cast([group(a), group(b), group(c), group(d)]))
    } else {
        Row::from_fn(|lane| word(first.wrapping_add(shape.distances[lane]) as usize))
    }
}

/// # Safety
/// As for `gather_words`. The shape has the lanes of `mask`, and nothing borrows the memory.
#[inline(always)]
pub unsafe fn scatter_words(words: &Row, mask: u32, data: *mut u8, first: u32, shape: &Shape) {
    if let Some(starts) = group_starts(mask, first, shape, [Layout::Dense, Layout::DenseGroups]) {
        prefetch(data.wrapping_add(starts[0]));
        let ([a, b, c, d], [first, second, third, fourth]) =
            (starts, bytemuck::cast(Row::from_fn(|lane| words[lane].to_le()).0));
        // SAFETY: the lanes of the group that starts there have these words.
        let put =
            |start: usize, group: Group| unsafe { data.add(start).cast::<Group>().write_unaligned(group) };
        put(a, first);
        put(b, second);
        put(c, third);
        put(d, fourth);
        return;
    }
    for lane in lanes(mask) {
        let offset = first.wrapping_add(shape.distances[lane]) as usize;
        // SAFETY: the lane has a word there.
        unsafe { data.add(offset).cast::<u32>().write_unaligned(words[lane].to_le()) };
    }
}

/// Asks for the words that a later warp is likely to want. A processor's own guessing stops at each page's end.
#[inline(always)]
fn prefetch(_words: *const u8) {
    #[cfg(target_arch = "x86_64")]
    for ahead in [2048, 2048 + 64] {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: every x86-64 processor has it, and it may name any address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(_words.wrapping_add(ahead).cast()) };
    }
}
