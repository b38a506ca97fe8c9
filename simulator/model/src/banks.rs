//! Shared memory: 32 banks, each of which serves one 4-byte word per wavefront.
//!
//! A request is split into phases of neighbouring lanes that ask for at most 128 bytes: the whole
//! warp up to 4 bytes a lane, halves at 8 bytes, quarters at 16. A phase takes as many wavefronts
//! as its busiest bank has different words. An access is aligned to its width.
//!
//! Two phases of a wide load can become one. That rule gives Nsight Compute's count for every pattern in
//! tests/wide_shared.csv, its oddities included.

use crate::{Direction, WARP_SIZE, lanes};

/// Banks in shared memory.
pub const BANKS: usize = 32;

/// Bytes in one bank's word.
pub const WORD_BYTES: u32 = 4;

/// A wavefront delivers this many bytes to lanes that all load one address.
const BROADCAST_BYTES: u32 = 256;

/// The bank that holds the byte at `address`.
#[inline]
pub fn bank(address: u64) -> usize {
    (address / u64::from(WORD_BYTES)) as usize % BANKS
}

/// The wavefronts that one request takes.
#[inline]
pub fn wavefronts(addresses: &[u64; WARP_SIZE], mask: u32, width: u32, direction: Direction) -> u32 {
    phases(addresses, mask, width, direction).map(|phase| phase_wavefronts(addresses, phase)).sum()
}

/// The wavefronts that the request would take with no bank conflict.
#[inline]
pub fn ideal(addresses: &[u64; WARP_SIZE], mask: u32, width: u32, direction: Direction) -> u32 {
    phases(addresses, mask, width, direction).count() as u32
}

/// The wavefront that serves each lane, counted from 0; `None` for an inactive lane.
pub fn schedule(
    addresses: &[u64; WARP_SIZE],
    mask: u32,
    width: u32,
    direction: Direction,
) -> [Option<u32>; WARP_SIZE] {
    let mut served = [None; WARP_SIZE];
    let mut first = 0;
    for phase in phases(addresses, mask, width, direction) {
        let turns = turns(addresses, phase);
        for lane in lanes(phase) {
            served[lane] = Some(first + u32::from(turns[lane]));
        }
        first += phase_wavefronts(addresses, phase);
    }
    served
}

/// The masks of the phases that have an active lane.
#[inline]
fn phases(
    addresses: &[u64; WARP_SIZE],
    mask: u32,
    width: u32,
    direction: Direction,
) -> impl Iterator<Item = u32> {
    let mut phases = match width {
        ..=WORD_BYTES => [mask, 0, 0, 0],
        5..=8 => [mask & 0xFFFF, mask & 0xFFFF_0000, 0, 0],
        _ => [0, 8, 16, 24].map(|shift| mask & 0xFF << shift),
    };
    if width > WORD_BYTES && direction == Direction::Load {
        merge_phases(addresses, mask, width, &mut phases);
    }
    phases.into_iter().filter(|&phase| phase != 0)
}

/// Two phases of a wide load become one if their lanes pair up on addresses and do not conflict.
fn merge_phases(addresses: &[u64; WARP_SIZE], mask: u32, width: u32, phases: &mut [u32; 4]) {
    let first = addresses[mask.trailing_zeros() as usize % WARP_SIZE];
    if lanes(mask).all(|lane| addresses[lane] == first) {
        let served =
            lanes(mask).take((BROADCAST_BYTES / width) as usize).fold(0, |served, lane| served | 1 << lane);
        *phases = [served, mask & !served, 0, 0];
        return;
    }
    for (half, pair) in phases.chunks_exact_mut(2).enumerate() {
        let both = pair[0] | pair[1];
        let pairs_up = |distance: usize| {
            lanes(both).all(|lane| {
                let (partner, is_active) = (lane ^ distance, |lane: usize| mask >> lane & 1 != 0);
                // A lane needs no partner if that is inactive. In the lower half of a 16-byte load, Nsight asks that of lane 31.
                let alone = !is_active(if width > 8 && half == 0 { WARP_SIZE - 1 } else { partner });
                alone || (is_active(partner) && addresses[lane] == addresses[partner])
            })
        };
        if (pairs_up(1) || pairs_up(2)) && phase_wavefronts(addresses, both) == 1 {
            pair.copy_from_slice(&[both, 0]);
        }
    }
}

/// Aligned accesses of one width overlap in all their banks or in none, so first words decide.
#[inline]
fn phase_wavefronts(addresses: &[u64; WARP_SIZE], phase: u32) -> u32 {
    let mut word_in_bank = [0; BANKS];
    for lane in lanes(phase) {
        word_in_bank[bank(addresses[lane])] = word(addresses[lane]);
    }
    if lanes(phase).all(|lane| word_in_bank[bank(addresses[lane])] == word(addresses[lane])) {
        return 1;
    }
    1 + u32::from(turns(addresses, phase).into_iter().max().unwrap_or(0))
}

/// For each lane of a phase, how many other words of its bank are served before its own.
fn turns(addresses: &[u64; WARP_SIZE], phase: u32) -> [u8; WARP_SIZE] {
    let mut turns = [0; WARP_SIZE];
    let mut first_askers = [0u32; BANKS];
    for lane in lanes(phase) {
        let askers = &mut first_askers[bank(addresses[lane])];
        match lanes(*askers).find(|&other| word(addresses[other]) == word(addresses[lane])) {
            Some(other) => turns[lane] = turns[other],
            None => {
                turns[lane] = askers.count_ones() as u8;
                *askers |= 1 << lane;
            }
        }
    }
    turns
}

#[inline]
fn word(address: u64) -> u64 {
    address / u64::from(WORD_BYTES)
}

/// A tile of 32 columns, as `__shared__ T tile[rows][32 + padding]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// Unused elements at the end of each row.
    pub padding: u32,
    /// Whether element (row, column) is kept at column `column ^ (row % 32)`.
    pub swizzle: bool,
    /// Bytes in an element.
    pub width: u32,
}

impl Tile {
    /// Elements of data in a row.
    pub const COLUMNS: u32 = 32;

    /// The byte offset of an element.
    pub fn address(&self, row: u32, column: u32) -> u64 {
        let stored_column = if self.swizzle { column ^ (row % Self::COLUMNS) } else { column };
        let index = u64::from(row) * u64::from(Self::COLUMNS + self.padding) + u64::from(stored_column);
        index * u64::from(self.width)
    }
}
