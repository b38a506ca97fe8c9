//! The warps that can go on, by the time at which they can.
//!
//! It is a tournament tree: each warp has a leaf, and every other node holds the lesser of its two children.
//! Unlike a heap, it is updated without a branch that depends on the times, which a processor cannot predict.

/// A time's bits sort as the time does. Its lowest ones give way to the warp's index, so an entry is one word.
const INDEX_MASK: u64 = (1 << 12) - 1;
const ABSENT: u64 = f64::MAX.to_bits();

/// Node 1 is the root, and node `n` has the children `2n` and `2n + 1`.
pub struct ReadyQueue(Vec<u64>);

impl ReadyQueue {
    pub fn new(warps: usize) -> Self {
        debug_assert!(warps as u64 <= INDEX_MASK);
        Self(vec![ABSENT; 2 * warps.next_power_of_two()])
    }

    #[inline(always)]
    fn set(&mut self, warp: usize, mut entry: u64) {
        let mut node = self.0.len() / 2 + warp;
        while node > 1 {
            self.0[node] = entry;
            let sibling = self.0[node ^ 1];
            entry = std::hint::select_unpredictable(sibling < entry, sibling, entry);
            node /= 2;
        }
        self.0[1] = entry;
    }

    #[inline(always)]
    pub fn push(&mut self, time: f64, warp: usize) {
        self.set(warp, time.to_bits() & !INDEX_MASK | warp as u64);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        let warp = (self.0[1] != ABSENT).then_some((self.0[1] & INDEX_MASK) as usize)?;
        self.set(warp, ABSENT);
        Some(warp)
    }

    #[inline(always)]
    pub fn first_time(&self) -> f64 {
        f64::from_bits(self.0[1] & !INDEX_MASK)
    }
}
