// What the machine executes itself. The other headers wrap these in CUDA's names.
//
// The machine also runs, on both sides, every <math.h> function that takes and returns only numbers,
// under its C name (`sinf`, `pow`, `ldexp`, `lround`, `ilogb`), and CUDA's `rsqrt`, `rcbrt`, `exp10`,
// `sinpi`, `cospi`, `erfinv`, `erfcinv` and `normcdf`, each with its `f` form.
#pragma once

// Barriers. `__ws_barrier_count` gives the number of the block's threads whose predicate is non-zero.
__device__ void __ws_barrier();
__device__ int __ws_barrier_count(int predicate);
__device__ int __ws_barrier_and(int predicate);
__device__ int __ws_barrier_or(int predicate);
__device__ void __ws_syncwarp(unsigned mask);
// Whether the launch lets its whole grid synchronise. The second faults if it does not.
__device__ bool __ws_is_cooperative();
__device__ void __ws_require_cooperative();
__device__ void __ws_fence_block();
__device__ void __ws_fence();

// Warp operations. T is a 32- or 64-bit integer, float or double.
__device__ unsigned __ws_activemask();
__device__ unsigned __ws_lane();
template <class T> __device__ T __ws_shfl(unsigned mask, T value, int lane, int width);
template <class T> __device__ T __ws_shfl_up(unsigned mask, T value, unsigned delta, int width);
template <class T> __device__ T __ws_shfl_down(unsigned mask, T value, unsigned delta, int width);
template <class T> __device__ T __ws_shfl_xor(unsigned mask, T value, int lanes, int width);
__device__ unsigned __ws_ballot(unsigned mask, int predicate);
__device__ int __ws_all(unsigned mask, int predicate);
__device__ int __ws_any(unsigned mask, int predicate);
template <class T> __device__ unsigned __ws_match_any(unsigned mask, T value);
// The mask if every lane has the same value, else zero.
template <class T> __device__ unsigned __ws_match_all(unsigned mask, T value);
__device__ unsigned __ws_reduce_add(unsigned mask, unsigned value);
__device__ int __ws_reduce_min(unsigned mask, int value);
__device__ int __ws_reduce_max(unsigned mask, int value);
__device__ unsigned __ws_reduce_umin(unsigned mask, unsigned value);
__device__ unsigned __ws_reduce_umax(unsigned mask, unsigned value);
__device__ unsigned __ws_reduce_and(unsigned mask, unsigned value);
__device__ unsigned __ws_reduce_or(unsigned mask, unsigned value);
__device__ unsigned __ws_reduce_xor(unsigned mask, unsigned value);

// Atomics give the old value. T is a 32- or 64-bit integer; add and exch also take float and double.
// min and max compare as signed, umin and umax as unsigned.
template <class T> __device__ T __ws_atomic_add(T *address, T value);
template <class T> __device__ T __ws_atomic_exch(T *address, T value);
template <class T> __device__ T __ws_atomic_min(T *address, T value);
template <class T> __device__ T __ws_atomic_max(T *address, T value);
template <class T> __device__ T __ws_atomic_umin(T *address, T value);
template <class T> __device__ T __ws_atomic_umax(T *address, T value);
template <class T> __device__ T __ws_atomic_and(T *address, T value);
template <class T> __device__ T __ws_atomic_or(T *address, T value);
template <class T> __device__ T __ws_atomic_xor(T *address, T value);
template <class T> __device__ T __ws_atomic_cas(T *address, T expected, T value);
__device__ unsigned __ws_atomic_inc(unsigned *address, unsigned limit);
__device__ unsigned __ws_atomic_dec(unsigned *address, unsigned limit);
__device__ unsigned short __ws_atomic_cas16(unsigned short *address, unsigned short expected, unsigned short value);
__device__ unsigned short __ws_atomic_add_half(unsigned short *address, unsigned short bits);
__device__ unsigned short __ws_atomic_add_bfloat16(unsigned short *address, unsigned short bits);

// Bits. The count of leading zeros of zero is the width.
__host__ __device__ int __ws_popc(unsigned value);
__host__ __device__ int __ws_popcll(unsigned long long value);
__host__ __device__ int __ws_clz(unsigned value);
__host__ __device__ int __ws_clzll(unsigned long long value);
__host__ __device__ unsigned __ws_brev(unsigned value);
__host__ __device__ unsigned long long __ws_brevll(unsigned long long value);
__host__ __device__ long long __ws_mul64hi(long long a, long long b);
__host__ __device__ unsigned long long __ws_umul64hi(unsigned long long a, unsigned long long b);

// Without a branch, so that they never count as divergence.
__host__ __device__ int __ws_min(int a, int b);
__host__ __device__ int __ws_max(int a, int b);
__host__ __device__ unsigned __ws_umin(unsigned a, unsigned b);
__host__ __device__ unsigned __ws_umax(unsigned a, unsigned b);

// 16-bit floats as their bits, rounded to nearest even.
__host__ __device__ unsigned short __ws_float_to_half(float value);
__host__ __device__ unsigned short __ws_double_to_half(double value);
__host__ __device__ float __ws_half_to_float(unsigned short bits);
__host__ __device__ unsigned short __ws_float_to_bfloat16(float value);
__host__ __device__ unsigned short __ws_double_to_bfloat16(double value);
__host__ __device__ float __ws_bfloat16_to_float(unsigned short bits);

// WMMA, called by a whole warp. A fragment of a rows x columns matrix is rows * columns / 32 elements
// in each lane: lane 0 has the first of them in row-major order, lane 1 the next, and so on.
enum { __ws_wmma_f16, __ws_wmma_bf16, __ws_wmma_f32, __ws_wmma_f64, __ws_wmma_s8, __ws_wmma_u8, __ws_wmma_s32 };
__device__ void __ws_wmma_load(void *fragment, const void *matrix, unsigned stride, int rows, int columns,
                               int type, int column_major);
__device__ void __ws_wmma_store(const void *fragment, void *matrix, unsigned stride, int rows, int columns,
                                int type, int column_major);
// d = a * b + c, where a is m x k and b is k x n.
__device__ void __ws_wmma_mma(void *d, const void *a, const void *b, const void *c, int m, int n, int k,
                              int input_type, int c_type, int d_type);

// cp.async: `size` is 4, 8 or 16, of which the last `zeros` bytes are zero-filled. The bytes land when
// a wait leaves at most `pending` newer committed groups in flight.
__device__ void __ws_async_copy(void *shared, const void *global, unsigned size, unsigned zeros);
__device__ void __ws_async_commit();
__device__ void __ws_async_wait(unsigned pending);

// Counts simulated instructions: it rises, and measures nothing.
__device__ long long __ws_clock();
__device__ void __ws_trap();
