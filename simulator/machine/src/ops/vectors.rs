//! Chooses at run time between code for the widest vectors that the processor has, and code for any.

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn has_wide_vectors() -> bool {
    use std::sync::atomic::AtomicBool;
    use std::sync::atomic::Ordering::Relaxed;
    // Every access asks, so a yes takes one load.
    static KNOWN_WIDE: AtomicBool = AtomicBool::new(false);
    #[cold]
    fn detect() -> bool {
        use std::arch::is_x86_feature_detected as has;
        let is_wide =
            has!("avx2") && has!("fma") && has!("popcnt") && has!("bmi1") && has!("bmi2") && has!("lzcnt");
        if is_wide {
            KNOWN_WIDE.store(true, Relaxed);
        }
        is_wide
    }
    KNOWN_WIDE.load(Relaxed) || detect()
}

/// A pointer to an `#[inline(always)]` function, compiled for the widest vectors that this processor
/// has. The results are the same.
macro_rules! widest {
    ($function:ident($($name:ident: $ty:ty),*) $(-> $result:ty)?) => {{
        #[allow(unused_mut, reason = "only x86 has a choice")]
        let mut chosen: fn($($ty),*) $(-> $result)? = $function;
        #[cfg(target_arch = "x86_64")]
        if $crate::ops::vectors::has_wide_vectors() {
            #[target_feature(enable = "avx2,fma,popcnt,bmi1,bmi2,lzcnt")]
            fn wide($($name: $ty),*) $(-> $result)? {
                $function($($name),*)
            }
            let wide: unsafe fn($($ty),*) $(-> $result)? = wide;
            // SAFETY: it is unsafe only on a processor that lacks its features.
            chosen = unsafe { std::mem::transmute::<unsafe fn($($ty),*) $(-> $result)?, fn($($ty),*) $(-> $result)?>(wide) };
        }
        chosen
    }};
}

/// Runs a closure marked `#[inline(always)]` with the widest vectors.
#[inline(always)]
pub fn vectorized<R, F: FnOnce() -> R>(work: F) -> R {
    #[inline(never)]
    fn narrow<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    #[cfg(target_arch = "x86_64")]
    if has_wide_vectors() {
        #[target_feature(enable = "avx2,fma,popcnt,bmi1,bmi2,lzcnt")]
        #[inline(never)]
        fn wide<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: the processor has its features.
        return unsafe { wide(work) };
    }
    narrow(work)
}

/// Evaluates a call to an `#[inline(always)]` function in a function of its own, with the widest vectors.
macro_rules! outlined {
    ($call:expr) => {
        $crate::ops::vectors::vectorized(
            #[inline(always)]
            || $call,
        )
    };
}
