//! Global memory: a warp's request is served in aligned 32-byte sectors.
//!
//! An access is 1, 2, 4, 8 or 16 bytes wide and aligned to its width, so it lies in one sector.

use crate::WARP_SIZE;
use crate::access::count_distinct;

/// Bytes in a sector, the smallest amount that global memory moves.
pub const SECTOR_BYTES: u32 = 32;

/// Bytes in a cache line of four sectors.
pub const LINE_BYTES: u32 = 128;

/// The sectors that one request touches.
#[inline]
pub fn count(addresses: &[u64; WARP_SIZE], mask: u32) -> u32 {
    count_distinct(addresses, mask, SECTOR_BYTES.ilog2())
}

/// The cache lines that one request touches.
#[inline]
pub fn lines(addresses: &[u64; WARP_SIZE], mask: u32) -> u32 {
    count_distinct(addresses, mask, LINE_BYTES.ilog2())
}

/// The bytes that the lanes asked for; a byte that several lanes share counts once.
#[inline]
pub fn used_bytes(addresses: &[u64; WARP_SIZE], mask: u32, width: u32) -> u32 {
    count_distinct(addresses, mask, 0) * width
}

/// The sectors that the same bytes would need if they were packed and aligned.
#[inline]
pub fn ideal(addresses: &[u64; WARP_SIZE], mask: u32, width: u32) -> u32 {
    used_bytes(addresses, mask, width).div_ceil(SECTOR_BYTES)
}

/// The share of the fetched bytes that the lanes asked for, from 0 to 1.
pub fn efficiency(addresses: &[u64; WARP_SIZE], mask: u32, width: u32) -> f64 {
    match count(addresses, mask) {
        0 => 1.0,
        sectors => f64::from(used_bytes(addresses, mask, width)) / f64::from(sectors * SECTOR_BYTES),
    }
}

/// The byte addresses of `array[offset + lane * stride]`, for elements of `width` bytes.
pub fn strided(stride: u32, offset: u32, width: u32) -> [u64; WARP_SIZE] {
    std::array::from_fn(|lane| (u64::from(offset) + lane as u64 * u64::from(stride)) * u64::from(width))
}
