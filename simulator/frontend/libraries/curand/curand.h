// cuRAND's host API, for XORWOW and Philox in their default order.
//
// A generator visits its subsequences in a ring, taking one turn from each. XORWOW has 4,096 of them, and a turn gives
// one uniform number or two normal ones. Philox has 65,536, and a turn gives four numbers of any kind.
#pragma once
#define CURAND_H_
#include <warpsim/curand/distributions.h>

#define CURAND_VERSION 10400

typedef enum curandStatus {
    CURAND_STATUS_SUCCESS = 0, CURAND_STATUS_VERSION_MISMATCH = 100, CURAND_STATUS_NOT_INITIALIZED, CURAND_STATUS_ALLOCATION_FAILED,
    CURAND_STATUS_TYPE_ERROR, CURAND_STATUS_OUT_OF_RANGE, CURAND_STATUS_LENGTH_NOT_MULTIPLE, CURAND_STATUS_DOUBLE_PRECISION_REQUIRED,
    CURAND_STATUS_LAUNCH_FAILURE = 201, CURAND_STATUS_PREEXISTING_FAILURE, CURAND_STATUS_INITIALIZATION_FAILED,
    CURAND_STATUS_ARCH_MISMATCH, CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;
typedef enum curandRngType {
    CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW = 101, CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161
} curandRngType_t;
typedef enum curandOrdering {
    CURAND_ORDERING_PSEUDO_BEST = 100, CURAND_ORDERING_PSEUDO_DEFAULT = 101, CURAND_ORDERING_PSEUDO_LEGACY = 103
} curandOrdering_t;

struct curandGenerator_st {
    bool is_philox, on_host;
    cudaStream_t stream;
    unsigned long long seed, offset;
    // Since the last change of seed or offset: XORWOW's turns, or Philox's numbers.
    unsigned long long used;
    // For each subsequence, from its first turn on: XORWOW's state, or the count of Philox's words that it has used.
    void *states;
};
typedef curandGenerator_st *curandGenerator_t;

namespace curand_detail {

constexpr unsigned xorwow_ring = 4096, philox_ring = 65536;

// A distribution makes `outputs` numbers from `words` of a generator's.
struct Bits {
    typedef unsigned Number;
    static constexpr int outputs = 1, words = 1;
    template <class State> __host__ __device__ void draw(State *state, unsigned *out) const { *out = curand(state); }
};
template <class Real> struct Uniform {
    typedef Real Number;
    static constexpr int outputs = 1, words = sizeof(Real) / 4;
    template <class State> __host__ __device__ void draw(State *state, Real *out) const {
        const unsigned first = curand(state);
        if constexpr (words == 1) *out = _curand_uniform(first);
        else *out = _curand_uniform_double_hq(first, curand(state));
    }
};
template <class Real> struct Normal {
    typedef Real Number;
    static constexpr int outputs = 2, words = sizeof(Real) / 2;
    Real mean, deviation;
    bool is_logarithmic;
    __host__ __device__ Real scaled(Real normal) const { return is_logarithmic ? exp(mean + deviation * normal) : mean + deviation * normal; }
    template <class State> __host__ __device__ void draw(State *state, Real *out) const {
        if constexpr (words == 2) store(curand_normal2(state), out);
        else store(curand_normal2_double(state), out);
    }
    template <class Pair> __host__ __device__ void store(Pair pair, Real *out) const {
        out[0] = scaled(pair.x);
        out[1] = scaled(pair.y);
    }
};

// A task takes all of one subsequence's turns in this call.
template <class Distribution> struct XorwowTask {
    curandGenerator_st generator;
    Distribution distribution;
    typename Distribution::Number *out;
    size_t turns;
    __host__ __device__ void operator()(size_t first) const {
        const unsigned long long position = generator.offset + generator.used + first;
        curandState state, &saved = ((curandState *)generator.states)[position % xorwow_ring];
        if (generator.used + first >= xorwow_ring) state = saved;
        else curand_init(generator.seed, position % xorwow_ring, position / xorwow_ring, &state);
        for (size_t turn = first; turn < turns; turn += xorwow_ring) distribution.draw(&state, out + turn * Distribution::outputs);
        saved = state;
    }
};

// A call may want only part of its first and last turns. A subsequence moves on once a turn's last number is taken.
template <class Distribution> struct PhiloxTask {
    curandGenerator_st generator;
    Distribution distribution;
    typename Distribution::Number *out;
    size_t count;
    __host__ __device__ void operator()(size_t task) const {
        const unsigned long long start = generator.offset + generator.used, end = start + count, first = start / 4 + task;
        unsigned long long &saved = ((unsigned long long *)generator.states)[first % philox_ring];
        unsigned long long words_used = first - generator.offset / 4 < philox_ring ? first / philox_ring * 4 : saved;
        for (unsigned long long turn = first; 4 * turn < end; turn += philox_ring) {
            curandStatePhilox4_32_10 state;
            curand_init(generator.seed, turn % philox_ring, words_used, &state);
            typename Distribution::Number numbers[4];
            for (int i = 0; i < 4; i += Distribution::outputs) distribution.draw(&state, numbers + i);
            for (int i = 0; i < 4; i++)
                if (4 * turn + i >= start && 4 * turn + i < end) out[4 * turn + i - start] = numbers[i];
            if (4 * turn + 4 <= end) words_used += 4 / Distribution::outputs * Distribution::words;
        }
        saved = words_used;
    }
};

template <class Task> __global__ void generate_kernel(size_t tasks, Task task) {
    const size_t index = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (index < tasks) task(index);
}

template <class Task> void run(curandGenerator_t generator, size_t tasks, const Task &task) {
    if (!generator->on_host) generate_kernel<<<(tasks + 63) / 64, 64, 0, generator->stream>>>(tasks, task);
    for (size_t index = 0; generator->on_host && index < tasks; index++) task(index);
}

template <class Distribution>
curandStatus_t generate(curandGenerator_t generator, typename Distribution::Number *out, size_t count, Distribution distribution) {
    if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
    if (count == 0) return CURAND_STATUS_SUCCESS;
    if (generator->is_philox) {
        const size_t turns = ((generator->offset + generator->used) % 4 + count + 3) / 4;
        run(generator, turns < philox_ring ? turns : philox_ring, PhiloxTask<Distribution>{*generator, distribution, out, count});
        generator->used += count;
    } else {
        if (count % Distribution::outputs) return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
        const size_t turns = count / Distribution::outputs;
        run(generator, turns < xorwow_ring ? turns : xorwow_ring, XorwowTask<Distribution>{*generator, distribution, out, turns});
        generator->used += turns;
    }
    return CURAND_STATUS_SUCCESS;
}

inline curandStatus_t create(curandGenerator_t *out, curandRngType_t type, bool on_host) {
    const bool is_philox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
    if (!is_philox && type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW) return CURAND_STATUS_TYPE_ERROR;
    const size_t bytes = is_philox ? philox_ring * sizeof(long long) : xorwow_ring * sizeof(curandState);
    void *states = nullptr;
    if (on_host) states = malloc(bytes);
    else if (cudaMalloc(&states, bytes) != cudaSuccess) return CURAND_STATUS_ALLOCATION_FAILED;
    *out = new curandGenerator_st{is_philox, on_host, nullptr, 0, 0, 0, states};
    return CURAND_STATUS_SUCCESS;
}

// As in cuRAND, a new seed does not start over: the offset grows by the turns taken.
inline curandStatus_t restart(curandGenerator_t generator, unsigned long long curandGenerator_st::*setting, unsigned long long value) {
    if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
    generator->offset += generator->is_philox ? generator->used / 4 : generator->used;
    generator->used = 0;
    generator->*setting = value;
    return CURAND_STATUS_SUCCESS;
}

inline curandStatus_t checked(curandGenerator_t generator) { return generator ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED; }

}

inline curandStatus_t curandCreateGenerator(curandGenerator_t *out, curandRngType_t type) { return curand_detail::create(out, type, false); }
inline curandStatus_t curandCreateGeneratorHost(curandGenerator_t *out, curandRngType_t type) { return curand_detail::create(out, type, true); }
inline curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
    if (generator->on_host) free(generator->states);
    else cudaFree(generator->states);
    delete generator;
    return CURAND_STATUS_SUCCESS;
}
inline curandStatus_t curandGetVersion(int *version) {
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}
inline curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    if (generator) generator->stream = stream;
    return curand_detail::checked(generator);
}
inline curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
    return curand_detail::restart(generator, &curandGenerator_st::seed, seed);
}
inline curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
    return curand_detail::restart(generator, &curandGenerator_st::offset, offset);
}
inline curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t) { return curand_detail::checked(generator); }
inline curandStatus_t curandGenerateSeeds(curandGenerator_t generator) { return curand_detail::checked(generator); }

inline curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *out, size_t count) {
    return curand_detail::generate(generator, out, count, curand_detail::Bits());
}
#define __WS_CURAND_GENERATORS(Real, SUFFIX) \
    inline curandStatus_t curandGenerateUniform##SUFFIX(curandGenerator_t generator, Real *out, size_t count) { \
        return curand_detail::generate(generator, out, count, curand_detail::Uniform<Real>()); \
    } \
    inline curandStatus_t curandGenerateNormal##SUFFIX(curandGenerator_t generator, Real *out, size_t count, Real mean, Real deviation) { \
        return curand_detail::generate(generator, out, count, curand_detail::Normal<Real>{mean, deviation, false}); \
    } \
    inline curandStatus_t curandGenerateLogNormal##SUFFIX(curandGenerator_t generator, Real *out, size_t count, Real mean, Real deviation) { \
        return curand_detail::generate(generator, out, count, curand_detail::Normal<Real>{mean, deviation, true}); \
    }
__WS_CURAND_GENERATORS(float, )
__WS_CURAND_GENERATORS(double, Double)
