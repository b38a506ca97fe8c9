// <math.h> and <cmath> for host and device, with CUDA's additions. The machine runs the declared ones.
#pragma once
#include <stdlib.h>
#include <type_traits>
#include <warpsim/intrinsics.h>

#define __WS_BOTH __host__ __device__ inline

#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define M_PIf 3.14159265358979323846f
#define INFINITY __builtin_bit_cast(float, 0x7f800000u)
#define NAN __builtin_bit_cast(float, 0x7fc00000u)
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define MAXFLOAT __FLT_MAX__
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
typedef float float_t;
typedef double double_t;

// R, if A and B are numbers. Integers, and mixed arguments, compute in double; as under nvcc, only the
// host may pass them, except to pow.
template <class R, class A, class B = A>
using __ws_for_numbers = typename std::enable_if<std::__is_number<A>::value && std::__is_number<B>::value, R>::type;

#define __WS_UNARY_TO(SINGLE, DOUBLE, name) \
    __host__ __device__ SINGLE name##f(float x); \
    __host__ __device__ DOUBLE name(double x); \
    __WS_BOTH SINGLE name(float x) { return name##f(x); } \
    template <class T> __ws_for_numbers<DOUBLE, T> name(T x) { return name((double)x); }
#define __WS_UNARY(name) __WS_UNARY_TO(float, double, name)
#define __WS_BINARY(name) __WS_BINARY_FOR(name, __host__)
#define __WS_BINARY_FOR(name, MIXED) \
    __host__ __device__ float name##f(float x, float y); \
    __host__ __device__ double name(double x, double y); \
    __WS_BOTH float name(float x, float y) { return name##f(x, y); } \
    template <class A, class B> MIXED __ws_for_numbers<double, A, B> name(A x, B y) { \
        return name((double)x, (double)y); \
    }
#define __WS_STANDARD_UNARY(X) \
    X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) X(exp) X(exp2) \
    X(expm1) X(log) X(log2) X(log10) X(log1p) X(logb) X(sqrt) X(cbrt) X(erf) X(erfc) X(lgamma) X(tgamma) X(ceil) \
    X(floor) X(trunc) X(round) X(rint) X(nearbyint) X(fabs)
#define __WS_STANDARD_BINARY(X) X(atan2) X(hypot) X(fmod) X(remainder) X(fmin) X(fmax) X(fdim) X(copysign) X(nextafter)

__WS_STANDARD_UNARY(__WS_UNARY)
__WS_STANDARD_BINARY(__WS_BINARY)
__WS_BINARY_FOR(pow, __WS_BOTH)
__WS_BOTH double copysign(double x, float y) { return copysign(x, (double)y); }
__WS_BOTH double copysign(float x, double y) { return copysign((double)x, y); }
__WS_UNARY(rsqrt) __WS_UNARY(rcbrt) __WS_UNARY(exp10) __WS_UNARY(sinpi) __WS_UNARY(cospi) __WS_UNARY(erfinv)
__WS_UNARY(erfcinv) __WS_UNARY(normcdf)
__WS_UNARY_TO(long, long, lround) __WS_UNARY_TO(long long, long long, llround) __WS_UNARY_TO(int, int, ilogb)
__WS_UNARY_TO(long, long, lrint) __WS_UNARY_TO(long long, long long, llrint)

// The rest of the functions of one precision, whose names end in F.
#define __WS_PRECISION(T, F, SMALLEST) \
    __host__ __device__ T fma##F(T x, T y, T z); \
    __host__ __device__ T ldexp##F(T x, int exponent); \
    __WS_BOTH T abs(T x) { return fabs(x); } \
    __WS_BOTH bool isnan(T x) { return x != x; } \
    __WS_BOTH bool isinf(T x) { return fabs(x) == INFINITY; } \
    __WS_BOTH bool isfinite(T x) { return fabs(x) < INFINITY; } \
    __WS_BOTH bool isnormal(T x) { return isfinite(x) && fabs(x) >= SMALLEST; } \
    __WS_BOTH bool signbit(T x) { return copysign((T)1, x) < 0; } \
    __WS_BOTH int fpclassify(T x) { \
        return isnan(x) ? FP_NAN : isinf(x) ? FP_INFINITE : x == 0 ? FP_ZERO : isnormal(x) ? FP_NORMAL : FP_SUBNORMAL; \
    } \
    __WS_BOTH T nan##F(const char *) { return NAN; } \
    __WS_BOTH T scalbn##F(T x, int exponent) { return ldexp##F(x, exponent); } \
    __WS_BOTH T frexp##F(T x, int *exponent) { \
        *exponent = x != 0 && isfinite(x) ? ilogb(x) + 1 : 0; \
        return ldexp##F(x, -*exponent); \
    } \
    __WS_BOTH T modf##F(T x, T *whole) { \
        *whole = trunc(x); \
        return copysign(isinf(x) ? (T)0 : x - *whole, x); \
    } \
    __WS_BOTH void sincos##F(T x, T *sine, T *cosine) { *sine = sin(x), *cosine = cos(x); } \
    __WS_BOTH void sincospi##F(T x, T *sine, T *cosine) { *sine = sinpi(x), *cosine = cospi(x); } \
    __WS_BOTH T normcdfinv##F(T p) { return (T)(0.0 - M_SQRT2 * erfcinv(2.0 * p)); } \
    __WS_BOTH T rhypot##F(T x, T y) { return (T)(1 / hypot((double)x, (double)y)); } \
    __WS_BOTH T norm3d##F(T x, T y, T z) { return (T)hypot(hypot((double)x, (double)y), (double)z); } \
    __WS_BOTH T rnorm3d##F(T x, T y, T z) { return 1 / norm3d##F(x, y, z); } \
    __WS_BOTH T norm4d##F(T x, T y, T z, T w) { return norm3d##F(x, y, hypot(z, w)); } \
    __WS_BOTH T rnorm4d##F(T x, T y, T z, T w) { return 1 / norm4d##F(x, y, z, w); } \
    __WS_BOTH T norm##F(int count, const T *parts) { \
        double length = 0; \
        for (int i = 0; i < count; i++) length = hypot(length, (double)parts[i]); \
        return (T)length; \
    } \
    __WS_BOTH T rnorm##F(int count, const T *parts) { return 1 / norm##F(count, parts); } \
    __WS_BOTH T scalbln##F(T x, long exponent) { return ldexp##F(x, exponent < -9999 ? -9999 : exponent > 9999 ? 9999 : exponent); } \
    __WS_BOTH T remquo##F(T x, T y, int *quotient) { \
        const T within = fmod(fabs(x), 8 * fabs(y)), rest = remainder(x, y); \
        const int low_bits = isnan(rest) ? 0 : (int)rint((within - (signbit(x) ? -rest : rest)) / fabs(y)) & 7; \
        *quotient = signbit(x) != signbit(y) ? -low_bits : low_bits; \
        return rest; \
    }
__WS_PRECISION(float, f, __FLT_MIN__)
__WS_PRECISION(double, , __DBL_MIN__)

__WS_BOTH float fma(float x, float y, float z) { return fmaf(x, y, z); }
template <class A, class B, class C> __ws_for_numbers<double, A, B> fma(A x, B y, C z) {
    return fma((double)x, (double)y, (double)z);
}
#define __WS_SCALE(name) \
    __WS_BOTH float name(float x, int exponent) { return ldexpf(x, exponent); } \
    template <class T> __ws_for_numbers<double, T> name(T x, int exponent) { return name((double)x, exponent); }
__WS_SCALE(ldexp) __WS_SCALE(scalbn)
__WS_BOTH float frexp(float x, int *exponent) { return frexpf(x, exponent); }
__WS_BOTH float modf(float x, float *whole) { return modff(x, whole); }
__WS_BOTH void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
__WS_BOTH float remquo(float x, float y, int *quotient) { return remquof(x, y, quotient); }
__WS_BOTH float fdividef(float x, float y) { return x / y; }
#define __WS_CLASSIFY(name) template <class T> __ws_for_numbers<bool, T> name(T x) { return name((double)x); }
__WS_CLASSIFY(isnan) __WS_CLASSIFY(isinf) __WS_CLASSIFY(isfinite) __WS_CLASSIFY(signbit)
#define __WS_QUIET(name, HOLDS) template <class A, class B> __WS_BOTH __ws_for_numbers<bool, A, B> name(A x, B y) { return HOLDS; }
__WS_QUIET(isgreater, x > y) __WS_QUIET(isgreaterequal, x >= y) __WS_QUIET(isless, x < y) __WS_QUIET(islessequal, x <= y)
__WS_QUIET(islessgreater, x < y || x > y) __WS_QUIET(isunordered, x != x || y != y)
#define __WS_LONG(name) inline long double name##l(long double x) { return name((double)x); }
__WS_LONG(fabs) __WS_LONG(sqrt) __WS_LONG(exp) __WS_LONG(log) __WS_LONG(sin) __WS_LONG(cos) __WS_LONG(floor) __WS_LONG(ceil)
inline long double powl(long double x, long double y) { return pow((double)x, (double)y); }
template <class T> __WS_BOTH typename std::enable_if<__is_same(T, long double), T>::type abs(T x) { return fabs(x); }

namespace std {
template <class A, class B, class C> auto hypot(A x, B y, C z) { return ::hypot(::hypot(x, y), z); }
#define __WS_USING(name) using ::name; using ::name##f;
__WS_STANDARD_UNARY(__WS_USING)
__WS_STANDARD_BINARY(__WS_USING)
__WS_USING(lround) __WS_USING(llround) __WS_USING(lrint) __WS_USING(llrint) __WS_USING(ilogb) __WS_USING(fma)
__WS_USING(pow) __WS_USING(ldexp) __WS_USING(scalbn) __WS_USING(frexp) __WS_USING(modf) __WS_USING(nan)
__WS_USING(remquo) __WS_USING(scalbln)
using ::isgreater; using ::isgreaterequal; using ::isless; using ::islessequal; using ::islessgreater; using ::isunordered;
using ::abs; using ::isnan; using ::isinf; using ::isfinite; using ::isnormal; using ::signbit; using ::fpclassify;
}
