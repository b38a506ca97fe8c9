//! Up to 16 bytes for each lane, on their way between registers and memory.
//!
//! Parallel workers find out only afterwards whether their blocks raced. So whatever another worker may be writing
//! is moved with relaxed atomics, always a whole word at a time. Vector instructions serve the other arrays.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use warpsim_model::{FULL_MASK, lanes};

use super::Array;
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

/// What a store writes: a row for each word of a lane's bytes.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub words: &'a [Row],
    pub gaps: Option<&'a Gaps>,
}

impl Piece {
    #[inline(always)]
    pub fn data(&self) -> Data<'_> {
        Data { words: &self.words, gaps: self.gaps.as_deref() }
    }

    /// Zero beyond `size`.
    pub fn bytes(&self, lane: usize, size: u32) -> [u8; 16] {
        self.data().bytes(lane, size)
    }

    pub fn set_bytes(&mut self, lane: usize, bytes: [u8; 16]) {
        let value = u128::from_le_bytes(bytes);
        (0..4).for_each(|word| self.words[word][lane] = (value >> (32 * word)) as u32);
    }

    /// # Safety
    /// The array's `data` is still its storage, and the span is aligned and fits it.
    #[inline(always)]
    pub unsafe fn gather(&mut self, array: &Array, span: &Span) {
        if span.size == 4 {
            // SAFETY: the caller promised it.
            self.words[0] = unsafe { gather_words(array, span.first, span) };
            return;
        }
        // SAFETY: every lane of the span, active or not, has `size` bytes in the array.
        let word = |lane: usize, index: u32| unsafe { load_word(array.data, span.offset(lane) + 4 * index) };
        if span.size < 4 {
            let keep = (1 << (8 * span.size)) - 1;
            self.words[0] = Row::from_fn(|lane| word(lane, 0) >> (span.offset(lane) % 4 * 8) & keep);
            return;
        }
        for (row, index) in self.words.iter_mut().zip(0..span.size / 4) {
            *row = if span.is_uniform() {
                Row::splat(word(0, index))
            } else {
                Row::from_fn(|lane| word(lane, index))
            };
        }
    }
}

impl Data<'_> {
    pub const NONE: Self = Self { words: &[], gaps: None };

    /// Zero beyond `size`.
    pub fn bytes(&self, lane: usize, size: u32) -> [u8; 16] {
        let value = self.words.iter().rfold(0, |value, row| value << 32 | u128::from(row[lane]));
        (value & u128::MAX >> (128 - 8 * size)).to_le_bytes()
    }

    /// # Safety
    /// As for `gather`, and nothing borrows the array's bytes.
    #[inline(always)]
    pub unsafe fn scatter(&self, array: &Array, span: &Span) {
        if span.size == 4 {
            // SAFETY: the caller promised it.
            return unsafe { scatter_words(&self.words[0], span.mask, array, span.first, span) };
        }
        // SAFETY: every active lane has `size` bytes in the array.
        let word = |lane: usize, index: u32| unsafe { word_at(array.data, span.offset(lane) + 4 * index) };
        if span.size >= 4 {
            for (row, index) in self.words.iter().zip(0..span.size / 4) {
                lanes(span.mask).for_each(|lane| word(lane, index).store(row[lane].to_le(), Relaxed));
            }
            return;
        }
        for lane in lanes(span.mask) {
            let (word, shift) = (word(lane, 0), span.offset(lane) % 4 * 8);
            let ours = ((1 << (8 * span.size)) - 1) << shift;
            let merge = |old: u32| (u32::from_le(old) & !ours | self.words[0][lane] << shift & ours).to_le();
            if array.concurrent {
                // Another worker may own the word's other bytes.
                let _ = word.fetch_update(Relaxed, Relaxed, |old| Some(merge(old)));
            } else {
                word.store(merge(word.load(Relaxed)), Relaxed);
            }
        }
    }
}

/// The word that holds the byte at `offset`.
///
/// # Safety
/// `data` is the pointer of a live `Storage`, which has that byte.
#[inline(always)]
unsafe fn word_at<'a>(data: *mut u8, offset: u32) -> &'a AtomicU32 {
    // SAFETY: a storage is made of whole atomic words.
    unsafe { &*data.cast::<AtomicU32>().add(offset as usize / 4) }
}

/// # Safety
/// As for `word_at`.
#[inline(always)]
unsafe fn load_word(data: *mut u8, offset: u32) -> u32 {
    // SAFETY: the caller promised it.
    u32::from_le(unsafe { word_at(data, offset) }.load(Relaxed))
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
/// The array's `data` is still its storage. The shape's elements are 4 bytes, and at `first` it is aligned and fits.
#[inline(always)]
pub unsafe fn gather_words(array: &Array, first: u32, shape: &Shape) -> Row {
    if array.concurrent {
        prefetch(array.data.wrapping_add(first as usize));
        // SAFETY: each offset is that of some lane.
        return Row::from_fn(|lane| unsafe {
            load_word(array.data, first.wrapping_add(shape.distances[lane]))
        })
        .copied();
    }
    // SAFETY: the caller promised the rest.
    unsafe { gather_unshared(array.data, first, shape) }
}

/// # Safety
/// As for `gather_words`, and no other thread writes the array.
#[inline(always)]
pub unsafe fn gather_unshared(data: *const u8, first: u32, shape: &Shape) -> Row {
    // SAFETY: each offset given is that of some lane.
    let word = |offset: usize| u32::from_le(unsafe { data.add(offset).cast::<u32>().read_unaligned() });
    if let Some([a, b, c, d]) = group_starts(shape.mask, first, shape, [Layout::Dense, Layout::DenseGroups]) {
        prefetch(data.wrapping_add(a));
        // SAFETY: the lanes of the group that starts there have these words.
        let group = |start: usize| unsafe { data.add(start).cast::<Group>().read_unaligned() };
        let words = Row(bytemuck::cast([group(a), group(b), group(c), group(d)]));
        // In WASM the loop would stay, as a copy.
        if cfg!(target_family = "wasm") {
            words.copied()
        } else {
            Row::from_fn(|lane| u32::from_le(words[lane]))
        }
    } else if let Some([a, b, c, d]) =
        group_starts(shape.mask, first, shape, [Layout::Uniform, Layout::UniformGroups])
    {
        let group = |start: usize| [word(start); GROUP];
        Row(bytemuck::cast([group(a), group(b), group(c), group(d)]))
    } else {
        Row::from_fn(|lane| word(first.wrapping_add(shape.distances[lane]) as usize)).copied()
    }
}

/// # Safety
/// As for `gather_words`. The shape has the lanes of `mask`, and nothing borrows the array's bytes.
/// Unless the array is `concurrent`, no other thread touches it.
#[inline(always)]
pub unsafe fn scatter_words(words: &Row, mask: u32, array: &Array, first: u32, shape: &Shape) {
    let data = array.data;
    let starts = group_starts(mask, first, shape, [Layout::Dense, Layout::DenseGroups]);
    if let Some([a, b, c, d]) = starts.filter(|_| !array.concurrent) {
        prefetch(data.wrapping_add(a));
        let [first, second, third, fourth] = bytemuck::cast(Row::from_fn(|lane| words[lane].to_le()).0);
        // SAFETY: the lanes of the group that starts there have these words.
        let put =
            |start: usize, group: Group| unsafe { data.add(start).cast::<Group>().write_unaligned(group) };
        put(a, first);
        put(b, second);
        put(c, third);
        put(d, fourth);
        return;
    }
    if let Some(starts) = starts {
        prefetch(data.wrapping_add(starts[0]));
        for (start, group) in starts.into_iter().zip(words.as_chunks::<GROUP>().0) {
            // SAFETY: as above, and a storage is made of whole atomic words.
            let targets = unsafe { &*data.add(start).cast::<[AtomicU32; GROUP]>() };
            targets.iter().zip(group).for_each(|(target, word)| target.store(word.to_le(), Relaxed));
        }
        return;
    }
    for lane in lanes(mask) {
        // SAFETY: the lane has a word there.
        unsafe { word_at(data, first.wrapping_add(shape.distances[lane])) }
            .store(words[lane].to_le(), Relaxed);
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
