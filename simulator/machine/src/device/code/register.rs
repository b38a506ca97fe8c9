//! A register as the rows that hold it.

use warpsim_ir::Type;
use warpsim_model::WARP_SIZE;

use crate::ops::rows::Row;

#[derive(Clone, Copy, Debug)]
pub struct Register {
    pub row: u32,
    pub ty: Type,
}

impl Register {
    #[inline(always)]
    pub fn get(self, rows: &[Row], lane: usize) -> u64 {
        let row = self.row as usize;
        u64::from(rows[row][lane]) | if self.ty.is_wide() { u64::from(rows[row + 1][lane]) << 32 } else { 0 }
    }

    #[inline(always)]
    pub fn set(self, rows: &mut [Row], lane: usize, bits: u64) {
        rows[self.row as usize][lane] = bits as u32;
        if self.ty.is_wide() {
            rows[self.row as usize + 1][lane] = (bits >> 32) as u32;
        }
    }

    #[inline(always)]
    pub fn all(self, rows: &[Row]) -> [u64; WARP_SIZE] {
        let (low, mut values) = (&rows[self.row as usize], [0; WARP_SIZE]);
        let high = if self.ty.is_wide() { rows[self.row as usize + 1] } else { Row::splat(0) };
        for (lane, value) in values.iter_mut().enumerate() {
            *value = u64::from(high[lane]) << 32 | u64::from(low[lane]);
        }
        values
    }

    #[inline(always)]
    pub fn set_all(self, rows: &mut [Row], values: &[u64; WARP_SIZE], select: &Row) {
        rows[self.row as usize].assign(&Row::from_fn(|lane| values[lane] as u32), Some(select));
        if self.ty.is_wide() {
            rows[self.row as usize + 1]
                .assign(&Row::from_fn(|lane| (values[lane] >> 32) as u32), Some(select));
        }
    }

    #[inline(always)]
    pub fn fill(self, rows: &mut [Row], bits: u64, select: Option<&Row>) {
        rows[self.row as usize].assign(&Row::splat(bits as u32), select);
        if self.ty.is_wide() {
            rows[self.row as usize + 1].assign(&Row::splat((bits >> 32) as u32), select);
        }
    }
}
