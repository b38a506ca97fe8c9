// c = a + b, three ways. One addition for twelve bytes moved: memory sets the speed.
//
//   nvcc -O3 -arch=native 02_vector_add.cu -o 02_vector_add && ./02_vector_add [elements]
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
constexpr int DEFAULT_SIZE = 1000, REPEATS = 1;
#else
constexpr int DEFAULT_SIZE = 1 << 26, REPEATS = 21;
#endif

constexpr int BLOCK = 256;
constexpr int STRIDE_BLOCKS = 4096;  // The most that the grid-stride rung launches.

// ANCHOR: add_plain
__global__ void add_plain(const float* a, const float* b, float* c, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
// ANCHOR_END: add_plain

// ANCHOR: add_grid_stride
// Any grid covers any n: each thread steps on by the size of the whole grid.
__global__ void add_grid_stride(const float* a, const float* b, float* c, int n) {
    const size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        c[i] = a[i] + b[i];
}
// ANCHOR_END: add_grid_stride

// ANCHOR: add_wide
// Four floats a thread in one 16-byte access. cudaMalloc's pointers are aligned for it.
__global__ void add_wide(const float* a, const float* b, float* c, int n) {
    const int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    if (i + 4 <= n) {
        const float4 x = *reinterpret_cast<const float4*>(a + i);
        const float4 y = *reinterpret_cast<const float4*>(b + i);
        *reinterpret_cast<float4*>(c + i) = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    } else {
#pragma unroll 1
        for (int j = i; j < n; ++j) c[j] = a[j] + b[j];  // Up to three are left over.
    }
}
// ANCHOR_END: add_wide

int cdiv(int a, int b) { return (a + b - 1) / b; }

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
    std::vector<float> a(n), b(n), c(n);
    for (float& value : a) value = random_float();
    for (float& value : b) value = random_float();
    float* d_a = copy_to_device(a);
    float* d_b = copy_to_device(b);
    float* d_c = copy_to_device(c);
    const size_t bytes = n * sizeof(float);

    auto run = [&](const char* rung, auto launch) {
        CHECK(cudaMemset(d_c, 0xff, bytes));  // NaNs, so that a missed element shows.
        const Timing time = time_on_device(launch);
        CHECK(cudaMemcpy(c.data(), d_c, bytes, cudaMemcpyDeviceToHost));
        bool right = true;
        for (int i = 0; i < n; ++i) right = right && c[i] == a[i] + b[i];
        print_row(rung, time, 3.0 * bytes / time.median / 1e6, "GB/s", right);
    };

    printf("c = a + b, %d floats each\n", n);
    print_header();
    // ANCHOR: launches
    const int blocks = cdiv(n, BLOCK);
    const int few_blocks = std::min(cdiv(blocks, 4), STRIDE_BLOCKS);
    run("plain", [&] { add_plain<<<blocks, BLOCK>>>(d_a, d_b, d_c, n); });
    run("grid_stride", [&] { add_grid_stride<<<few_blocks, BLOCK>>>(d_a, d_b, d_c, n); });
    run("wide", [&] { add_wide<<<cdiv(n, 4 * BLOCK), BLOCK>>>(d_a, d_b, d_c, n); });
    // ANCHOR_END: launches

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    return all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
// ANCHOR_END: main
