//! A warp's registers: rows of 32 words, in loops that the compiler vectorises.
//! A 64-bit register is two rows, low words first, so a pointer's offsets are a row of their own.

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};

use warpsim_ir::Type;
use warpsim_model::WARP_SIZE;

use super::alarms::{Alarms, Class, has_non_finite};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, align(64))]
pub struct Row(pub [u32; WARP_SIZE]);

impl Deref for Row {
    type Target = [u32; WARP_SIZE];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Row {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Row {
    #[inline(always)]
    pub fn splat(value: u32) -> Self {
        Self([value; WARP_SIZE])
    }

    /// Unlike `array::from_fn`, sure to be inlined into code that has wider vectors.
    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(usize) -> u32) -> Self {
        // Code that is built for size would not see that zeroing it first is needless.
        let mut row = MaybeUninit::<Self>::uninit();
        for lane in 0..WARP_SIZE {
            // SAFETY: a row starts with this many words.
            unsafe { row.as_mut_ptr().cast::<u32>().add(lane).write(value(lane)) };
        }
        // SAFETY: every word has been written.
        unsafe { row.assume_init() }
    }

    /// All ones in the lanes of the mask.
    #[inline(always)]
    pub fn select(mask: u32) -> Self {
        let bits = lane_bits();
        Self::from_fn(|lane| u32::from(mask & bits[lane] != 0).wrapping_neg())
    }

    /// Takes the selected lanes of `new`, or all of them.
    #[inline(always)]
    pub fn assign(&mut self, new: &Self, select: Option<&Self>) {
        *self = match select {
            None => new.copied(),
            Some(select) => {
                Self::from_fn(|lane| new[lane] & select[lane] | self[lane] & !select[lane]).copied()
            }
        };
    }

    /// A copy that stays in vector registers. In WASM that is built for size, a plain copy becomes `memory.copy`,
    /// for which a browser leaves the compiled code.
    #[inline(always)]
    pub fn copied(&self) -> Self {
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        return {
            let &[a, b, c, d, e, f, g, h] = bytemuck::cast_slice::<_, std::arch::wasm32::v128>(&self.0)
            else {
                unreachable!()
            };
            Self(bytemuck::cast([a, b, c, d, e, f, g, h]))
        };
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        *self
    }
}

/// Each lane's number, and its bit. The compiler vectorises badly if it can see that lanes differ.
static LANES: [Row; 2] = {
    let mut rows = [Row([0; WARP_SIZE]); 2];
    let mut lane = 0;
    while lane < WARP_SIZE {
        (rows[0].0[lane], rows[1].0[lane]) = (lane as u32, 1 << lane);
        lane += 1;
    }
    rows
};

#[inline(always)]
pub fn lane_numbers() -> &'static Row {
    std::hint::black_box(&LANES[0])
}

#[inline(always)]
fn lane_bits() -> &'static Row {
    std::hint::black_box(&LANES[1])
}

#[inline(always)]
pub fn or_all(mut value: impl FnMut(usize) -> u32) -> u32 {
    let mut all = 0;
    for lane in 0..WARP_SIZE {
        all |= value(lane);
    }
    all
}

/// It goes by eights, since the compiler does not vectorise one running maximum.
#[inline(always)]
pub fn greatest(value: impl Fn(usize) -> i32) -> i32 {
    let mut best = [i32::MIN; 8];
    for lane in 0..WARP_SIZE {
        best[lane % 8] = best[lane % 8].max(value(lane));
    }
    let [a, b, c, d, e, f, g, h] = best;
    a.max(e).max(c.max(g)).max(b.max(f).max(d.max(h)))
}

/// Whether any lane gives a bit.
#[inline(always)]
pub fn differs(value: impl FnMut(usize) -> u32) -> bool {
    or_all(value) != 0
}

#[inline(always)]
pub fn mask_where(mut holds: impl FnMut(usize) -> bool) -> u32 {
    sign_bits(&Row::from_fn(|lane| u32::from(holds(lane)).wrapping_neg()))
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn sign_bits(row: &Row) -> u32 {
    use std::arch::x86_64::{__m128, __m256, _mm_movemask_ps, _mm256_movemask_ps};
    if super::vectors::has_wide_vectors() {
        let [a, b, c, d]: [__m256; 4] = bytemuck::cast(row.0);
        // SAFETY: the processor has AVX.
        let [a, b, c, d] = unsafe {
            [_mm256_movemask_ps(a), _mm256_movemask_ps(b), _mm256_movemask_ps(c), _mm256_movemask_ps(d)]
        };
        return (a | b << 8 | c << 16 | d << 24) as u32;
    }
    let fours: [__m128; 8] = bytemuck::cast(row.0);
    // SAFETY: every x86-64 processor has SSE.
    fours.into_iter().rfold(0, |mask, four| mask << 4 | unsafe { _mm_movemask_ps(four) } as u32)
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn sign_bits(row: &Row) -> u32 {
    use std::arch::wasm32::{i8x16_bitmask, i8x16_narrow_i16x8, i16x8_narrow_i32x4, u32x4};
    let four = |at: usize| u32x4(row[at], row[at + 1], row[at + 2], row[at + 3]);
    let eight = |at: usize| i16x8_narrow_i32x4(four(at), four(at + 4));
    let half = |at: usize| u32::from(i8x16_bitmask(i8x16_narrow_i16x8(eight(at), eight(at + 8))));
    half(0) | half(16) << 16
}

#[cfg(not(any(target_arch = "x86_64", all(target_arch = "wasm32", target_feature = "simd128"))))]
#[inline(always)]
fn sign_bits(row: &Row) -> u32 {
    let bits = lane_bits();
    or_all(|lane| row[lane] & bits[lane])
}

#[inline(always)]
pub fn first_lane(mask: u32) -> usize {
    mask.trailing_zeros() as usize % WARP_SIZE
}

/// The rows of an operation's result and inputs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Operands {
    pub to: u32,
    pub from: [u32; 3],
}

/// A frame's rows, for the inner loop, which indexes them without checks.
pub struct Rows {
    first: *mut Row,
    count: usize,
}

impl Rows {
    #[inline(always)]
    pub fn new(rows: &mut Vec<Row>) -> Self {
        Self { first: rows.as_mut_ptr(), count: rows.len() }
    }

    /// # Safety
    /// The frame has this row, has not been moved or dropped, and is not borrowed meanwhile.
    #[inline(always)]
    pub unsafe fn get(&self, row: u32) -> &Row {
        debug_assert!((row as usize) < self.count);
        // SAFETY: the caller promised it.
        unsafe { &*self.first.add(row as usize) }
    }

    /// # Safety
    /// As for `get`.
    #[inline(always)]
    pub unsafe fn get_mut(&mut self, row: u32) -> &mut Row {
        debug_assert!((row as usize) < self.count);
        // SAFETY: the caller promised it.
        unsafe { &mut *self.first.add(row as usize) }
    }

    /// An operation on values of one row each. If a result is infinite or a NaN, it writes nothing and gives false.
    ///
    /// # Safety
    /// As for `get`, for each of the operands.
    #[inline(always)]
    pub unsafe fn compute<T: Lane>(
        &mut self,
        operands: &Operands,
        select: Option<&Row>,
        operation: impl Fn(T, T, T) -> u32,
    ) -> bool {
        let [a, b, c] = operands.from;
        // SAFETY: the caller promised it.
        let input = |row: u32, lane: usize| T::from_bits(unsafe { self.get(row) }[lane].into());
        let result = Row::from_fn(
            #[inline(always)]
            |lane| operation(input(a, lane), input(b, lane), input(c, lane)),
        );
        if T::TYPE == Type::F32 && has_non_finite(Type::F32, &result) {
            return false;
        }
        // SAFETY: the caller promised it.
        unsafe { self.get_mut(operands.to) }.assign(&result, select);
        true
    }
}

/// A type that an operation takes or gives.
pub trait Lane: Copy {
    const ROWS: usize;
    /// Any integer type stands for all that are not floating point.
    const TYPE: Type;
    fn from_bits(bits: u64) -> Self;
    fn to_bits(self) -> u64;
}

macro_rules! lane {
    ($($ty:ty, $rows:literal, $type:ident, |$bits:ident| $from:expr, |$value:ident| $to:expr;)*) => {$(
        impl Lane for $ty {
            const ROWS: usize = $rows;
            const TYPE: Type = Type::$type;

            #[inline(always)]
            fn from_bits($bits: u64) -> Self {
                $from
            }

            #[inline(always)]
            fn to_bits(self) -> u64 {
                let $value = self;
                $to
            }
        }
    )*};
}

lane! {
    (), 0, I32, |_bits| (), |_value| 0;
    bool, 1, I32, |bits| bits != 0, |value| u64::from(value);
    u32, 1, I32, |bits| bits as u32, |value| u64::from(value);
    i32, 1, I32, |bits| bits as i32, |value| u64::from(value as u32);
    u64, 2, I64, |bits| bits, |value| value;
    i64, 2, I64, |bits| bits as i64, |value| value as u64;
    // A GPU gives this one NaN, whatever made it.
    f32, 1, F32, |bits| f32::from_bits(bits as u32), |value| u64::from(if value.is_nan() { 0x7fff_ffff } else { value.to_bits() });
    f64, 2, F64, |bits| f64::from_bits(bits), |value| value.to_bits();
}

#[inline(always)]
pub fn input<T: Lane>(rows: &[Row], at: u32) -> impl Fn(usize) -> T {
    let rows = if T::ROWS == 0 { &[] } else { &rows[at as usize..at as usize + T::ROWS] };
    #[inline(always)]
    move |lane| {
        T::from_bits(match rows {
            [low, high] => u64::from(high[lane]) << 32 | u64::from(low[lane]),
            [low] => u64::from(low[lane]),
            _ => 0,
        })
    }
}

#[inline(always)]
pub fn apply<A: Lane, B: Lane, C: Lane, R: Lane>(
    rows: &mut [Row],
    operands: &Operands,
    select: Option<&Row>,
    operation: impl Fn(A, B, C) -> R,
) -> Alarms {
    let mut high = Row::splat(0);
    let low = {
        let [a, b, c] = operands.from;
        let (a, b, c) = (input::<A>(rows, a), input::<B>(rows, b), input::<C>(rows, c));
        Row::from_fn(
            #[inline(always)]
            |lane| {
                let bits = operation(a(lane), b(lane), c(lane)).to_bits();
                if R::ROWS == 2 {
                    high[lane] = (bits >> 32) as u32;
                }
                bits as u32
            },
        )
    };
    let is_unusual = match R::TYPE {
        Type::F32 => has_non_finite(Type::F32, &low),
        Type::F64 => has_non_finite(Type::F64, &high),
        Type::I32 | Type::I64 => false,
    };
    let alarms = if is_unusual {
        classify(
            rows,
            operands,
            [A::TYPE, B::TYPE, C::TYPE],
            R::TYPE,
            [&low, if R::ROWS == 2 { &high } else { &low }],
        )
    } else {
        Alarms::default()
    };
    rows[operands.to as usize].assign(&low, select);
    if R::ROWS == 2 {
        rows[operands.to as usize + 1].assign(&high, select);
    }
    alarms
}

#[inline(never)]
pub fn classify(
    rows: &[Row],
    operands: &Operands,
    inputs: [Type; 3],
    result: Type,
    [low, high]: [&Row; 2],
) -> Alarms {
    let class = |ty, low: &Row, high: &Row, lane: usize| {
        Class::of(ty, u64::from(high[lane]) << 32 | u64::from(low[lane]))
    };
    let mut worst = [Class::Finite; WARP_SIZE];
    for (ty, row) in
        inputs.into_iter().zip(operands.from).filter(|(ty, _)| matches!(ty, Type::F32 | Type::F64))
    {
        let (low, high) = (&rows[row as usize], &rows[row as usize + usize::from(ty.is_wide())]);
        (0..WARP_SIZE).for_each(|lane| worst[lane] = worst[lane].max(class(ty, low, high, lane)));
    }
    let mut alarms = Alarms::default();
    (0..WARP_SIZE).for_each(|lane| alarms.add(lane, class(result, low, high, lane), worst[lane]));
    alarms
}
