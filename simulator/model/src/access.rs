//! What global and shared accesses have in common: a warp's lanes and their mask.

/// Threads in a warp.
pub const WARP_SIZE: usize = 32;

/// The mask with every lane active.
pub const FULL_MASK: u32 = u32::MAX;

/// Whether an access reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Load,
    Store,
}

/// The lanes of `mask`, lowest first.
#[inline]
pub fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = mask.trailing_zeros() as usize;
        mask &= mask.wrapping_sub(1);
        (lane < WARP_SIZE).then_some(lane)
    })
}

/// How many different values `address >> shift` takes among the lanes of `mask`.
#[inline]
pub(crate) fn count_distinct(addresses: &[u64; WARP_SIZE], mask: u32, shift: u32) -> u32 {
    if mask == FULL_MASK {
        // Ascending addresses are the usual case, and this loop has no branch to stop vectorising.
        let (mut descents, mut changes) = (0, 0);
        for pair in addresses.windows(2) {
            descents |= pair[1].wrapping_sub(pair[0]) >> 63;
            changes += u64::from((pair[0] ^ pair[1]) >> shift != 0);
        }
        if descents == 0 {
            return 1 + changes as u32;
        }
    }
    let mut seen = [0; WARP_SIZE];
    let (mut count, mut hashes) = (0, 0u64);
    for lane in lanes(mask) {
        let unit = addresses[lane] >> shift;
        let hash = 1 << (unit.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 58);
        if hashes & hash == 0 || !seen[..count].iter().rev().any(|&other| other == unit) {
            hashes |= hash;
            seen[count] = unit;
            count += 1;
        }
    }
    count as u32
}
