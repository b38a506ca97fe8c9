// The sum of an array in seven steps. Every kernel leaves one partial sum for each block,
// and the host launches it again on those until one number is left.
//
//   nvcc -O3 -arch=native 06_reduction.cu -o 06_reduction && ./06_reduction [elements]
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

// ANCHOR: check
#define CHECK(call)                                                          \
    do {                                                                     \
        const cudaError_t status = (call);                                   \
        if (status != cudaSuccess) {                                         \
            fprintf(stderr, "%s:%d: %s: %s\n", __FILE__, __LINE__, #call,    \
                    cudaGetErrorString(status));                             \
            exit(EXIT_FAILURE);                                              \
        }                                                                    \
    } while (0)
// ANCHOR_END: check

#ifdef __WARPSIM_ARCH__  // One small run is enough for the simulator to count and to estimate.
constexpr int DEFAULT_SIZE = 5000, REPEATS = 1;
#else
constexpr int DEFAULT_SIZE = 1 << 26, REPEATS = 21;
#endif

constexpr int BLOCK = 256;
constexpr unsigned FULL_MASK = 0xffffffff;

// ANCHOR: reduce_interleaved
// 1. The working threads are scattered, so every warp stays busy with few lanes active.
__global__ void reduce_interleaved(const float* in, float* out, int n) {
    __shared__ float partial[BLOCK];
    const int t = threadIdx.x;
    const int i = blockIdx.x * BLOCK + t;
    partial[t] = i < n ? in[i] : 0.0f;
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        if (t % (2 * step) == 0) partial[t] += partial[t + step];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = partial[0];
}
// ANCHOR_END: reduce_interleaved

// ANCHOR: reduce_strided
// 2. The same pairs, added by the first threads. Whole warps now rest, but banks conflict.
__global__ void reduce_strided(const float* in, float* out, int n) {
    __shared__ float partial[BLOCK];
    const int t = threadIdx.x;
    const int i = blockIdx.x * BLOCK + t;
    partial[t] = i < n ? in[i] : 0.0f;
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        const int at = 2 * step * t;
        if (at < blockDim.x) partial[at] += partial[at + step];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = partial[0];
}
// ANCHOR_END: reduce_strided

// ANCHOR: reduce_sequential
// 3. Fold the upper half onto the lower: neighbouring threads touch neighbouring banks.
__global__ void reduce_sequential(const float* in, float* out, int n) {
    __shared__ float partial[BLOCK];
    const int t = threadIdx.x;
    const int i = blockIdx.x * BLOCK + t;
    partial[t] = i < n ? in[i] : 0.0f;
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (t < step) partial[t] += partial[t + step];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = partial[0];
}
// ANCHOR_END: reduce_sequential

// ANCHOR: reduce_first_add
// 4. Half the threads used to load and then retire. Add two elements while loading.
__global__ void reduce_first_add(const float* in, float* out, int n) {
    __shared__ float partial[BLOCK];
    const int t = threadIdx.x;
    const int i = blockIdx.x * 2 * BLOCK + t;
    partial[t] = (i < n ? in[i] : 0.0f) + (i + BLOCK < n ? in[i + BLOCK] : 0.0f);
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (t < step) partial[t] += partial[t + step];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = partial[0];
}
// ANCHOR_END: reduce_first_add

// ANCHOR: reduce_last_warp
// 5. The last six steps fit in one warp, which need not wait for the whole block.
__global__ void reduce_last_warp(const float* in, float* out, int n) {
    __shared__ float partial[BLOCK];
    const int t = threadIdx.x;
    const int i = blockIdx.x * 2 * BLOCK + t;
    partial[t] = (i < n ? in[i] : 0.0f) + (i + BLOCK < n ? in[i + BLOCK] : 0.0f);
    __syncthreads();
    for (int step = blockDim.x / 2; step > 32; step /= 2) {
        if (t < step) partial[t] += partial[t + step];
        __syncthreads();
    }
    if (t >= 32) return;
    for (int step = 32; step > 0; step /= 2) {
        if (t < step) partial[t] += partial[t + step];
        __syncwarp();  // Lanes do not move in lockstep unless told to.
    }
    if (t == 0) out[blockIdx.x] = partial[0];
}
// ANCHOR_END: reduce_last_warp

// ANCHOR: reduce_unrolled
// 6. With the block size known at compile time, the loop becomes straight-line code.
__global__ void reduce_unrolled(const float* in, float* out, int n) {
    __shared__ float partial[BLOCK];
    const int t = threadIdx.x;
    const int i = blockIdx.x * 2 * BLOCK + t;
    partial[t] = (i < n ? in[i] : 0.0f) + (i + BLOCK < n ? in[i + BLOCK] : 0.0f);
    __syncthreads();
#pragma unroll
    for (int step = BLOCK / 2; step > 32; step /= 2) {
        if (t < step) partial[t] += partial[t + step];
        __syncthreads();
    }
    if (t >= 32) return;
#pragma unroll
    for (int step = 32; step > 0; step /= 2) {
        if (t < step) partial[t] += partial[t + step];
        __syncwarp();
    }
    if (t == 0) out[blockIdx.x] = partial[0];
}
// ANCHOR_END: reduce_unrolled

// ANCHOR: warp_sum
// Lane 0 gets the sum of all 32 lanes' values. Every lane must call it.
__device__ float warp_sum(float value) {
    for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(FULL_MASK, value, step);
    return value;
}
// ANCHOR_END: warp_sum

// ANCHOR: reduce_shuffle
// 7. Each thread first sums many elements in a register, so the tree is a small part of the work.
// What is left of it runs on shuffles.
__global__ void reduce_shuffle(const float* in, float* out, int n) {
    const int t = threadIdx.x;
    const int first = blockIdx.x * BLOCK + t;
    float sum = first < n % 4 ? in[n - 1 - first] : 0.0f;  // What the float4s leave over.
#pragma unroll 4
    for (int i = first; i < n / 4; i += gridDim.x * BLOCK) {
        const float4 four = reinterpret_cast<const float4*>(in)[i];
        sum += (four.x + four.y) + (four.z + four.w);
    }

    __shared__ float warp_sums[BLOCK / 32];
    sum = warp_sum(sum);
    if (t % 32 == 0) warp_sums[t / 32] = sum;
    __syncthreads();
    if (t >= 32) return;
    sum = warp_sum(t < BLOCK / 32 ? warp_sums[t] : 0.0f);
    if (t == 0) out[blockIdx.x] = sum;
}
// ANCHOR_END: reduce_shuffle

constexpr int PER_THREAD = 256;  // Elements for each thread of reduce_shuffle.

int cdiv(int a, int b) { return (a + b - 1) / b; }

// ANCHOR: passes
using Kernel = void (*)(const float*, float*, int);

// Shrinks the array `span` times a pass, between two scratch arrays. Returns where the sum is.
const float* reduce(Kernel kernel, int span, const float* in, int n, float* out, float* spare) {
    do {
        const int blocks = cdiv(n, span);
        kernel<<<blocks, BLOCK>>>(in, out, n);
        in = out;
        n = blocks;
        std::swap(out, spare);
    } while (n > 1);
    return in;
}
// ANCHOR_END: passes

// A number in [-1, 1).
float random_float() { return (rand() % 32768) / 16384.0f - 1.0f; }

int size_argument(int argc, char** argv, int largest) {
    if (argc < 2) return DEFAULT_SIZE;
    char* end = nullptr;
    const long size = strtol(argv[1], &end, 10);
    if (argc > 2 || *end != '\0' || size < 1 || size > largest) {
        fprintf(stderr, "usage: %s [size], a whole number from 1 to %d\n", argv[0], largest);
        exit(EXIT_FAILURE);
    }
    return (int)size;
}

template <typename T>
T* copy_to_device(const std::vector<T>& values) {
    T* device = nullptr;
    CHECK(cudaMalloc(&device, values.size() * sizeof(T)));
    CHECK(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

// ANCHOR: timing
struct Timing {
    float median, fastest, slowest;  // milliseconds
};

template <typename Work>
Timing time_on_device(Work work) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    work();  // Warm up: the first launch also loads the kernel.
    float ms[REPEATS];
    for (int i = 0; i < REPEATS; ++i) {
        CHECK(cudaEventRecord(start));
        work();
        CHECK(cudaGetLastError());
        CHECK(cudaEventRecord(stop));
        CHECK(cudaEventSynchronize(stop));
        CHECK(cudaEventElapsedTime(&ms[i], start, stop));
    }
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    std::sort(ms, ms + REPEATS);
    return {ms[REPEATS / 2], ms[0], ms[REPEATS - 1]};
}
// ANCHOR_END: timing

bool all_right = true;

void print_header() {
    printf("%-24s %10s %10s %10s %10s %-9s %s\n", "rung", "median_ms", "min_ms", "max_ms", "rate",
           "unit", "result");
}

void print_row(const char* rung, Timing time, double rate, const char* unit, bool right) {
    printf("%-24s %10.4f %10.4f %10.4f %10.2f %-9s %s\n", rung, time.median, time.fastest,
           time.slowest, rate, unit, right ? "ok" : "WRONG");
    all_right = all_right && right;
}

// ANCHOR: main
int main(int argc, char** argv) {
    const int n = size_argument(argc, argv, 1 << 30);
    std::vector<float> values(n);
    double expected = 0.0;
    for (float& value : values) {
        value = 2.0f + random_float();
        expected += value;
    }
    float* d_in = copy_to_device(values);
    const size_t scratch_bytes = cdiv(n, BLOCK) * sizeof(float);
    float *d_out = nullptr, *d_spare = nullptr;
    CHECK(cudaMalloc(&d_out, scratch_bytes));
    CHECK(cudaMalloc(&d_spare, scratch_bytes));

    auto run = [&](const char* rung, Kernel kernel, int span) {
        CHECK(cudaMemset(d_out, 0xff, scratch_bytes));  // NaNs, so that a missed sum shows.
        CHECK(cudaMemset(d_spare, 0xff, scratch_bytes));
        const float* d_sum = nullptr;
        const Timing time =
            time_on_device([&] { d_sum = reduce(kernel, span, d_in, n, d_out, d_spare); });
        float sum = 0.0f;
        CHECK(cudaMemcpy(&sum, d_sum, sizeof(float), cudaMemcpyDeviceToHost));
        print_row(rung, time, n * sizeof(float) / time.median / 1e6, "GB/s",
                  fabs(sum - expected) <= 1e-6 * expected);
    };

    printf("The sum of %d floats\n", n);
    print_header();
    run("interleaved", reduce_interleaved, BLOCK);
    run("strided", reduce_strided, BLOCK);
    run("sequential", reduce_sequential, BLOCK);
    run("first_add", reduce_first_add, 2 * BLOCK);
    run("last_warp", reduce_last_warp, 2 * BLOCK);
    run("unrolled", reduce_unrolled, 2 * BLOCK);
    run("shuffle", reduce_shuffle, PER_THREAD * BLOCK);

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaFree(d_spare));
    return all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
// ANCHOR_END: main
