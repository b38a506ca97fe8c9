// Three ways to get an array to the GPU and back: copy it, let it fault across, or prefetch it.
// Each timing is a whole round trip: the host writes, the kernel squares, the host reads.
//
//   nvcc -O3 -arch=native 03_unified_memory.cu -o 03_unified_memory && ./03_unified_memory [elements]
#include <algorithm>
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
constexpr int DEFAULT_SIZE = 1 << 22, REPEATS = 21;
#endif

constexpr int BLOCK = 256;

// ANCHOR: square
__global__ void square(float* values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] = values[i] * values[i];
}
// ANCHOR_END: square

int cdiv(int a, int b) { return (a + b - 1) / b; }

void fill(float* values, int n) {
    for (int i = 0; i < n; ++i) values[i] = (float)(i % 1024);
}

bool is_squared(const float* values, int n) {
    int wrong = 0;
    for (int i = 0; i < n; ++i) wrong += values[i] != (float)((i % 1024) * (i % 1024));
    return wrong == 0;
}

// ANCHOR: explicit
// Two arrays, `host` from the C++ heap and `device` from cudaMalloc, and copies between them.
bool square_explicit(float* host, float* device, int n) {
    fill(host, n);
    CHECK(cudaMemcpy(device, host, n * sizeof(float), cudaMemcpyHostToDevice));
    square<<<cdiv(n, BLOCK), BLOCK>>>(device, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(host, device, n * sizeof(float), cudaMemcpyDeviceToHost));  // Waits, too.
    return is_squared(host, n);
}
// ANCHOR_END: explicit

// ANCHOR: managed
// One array from cudaMallocManaged. Its pages move when the other side touches them.
bool square_managed(float* values, int n) {
    fill(values, n);
    square<<<cdiv(n, BLOCK), BLOCK>>>(values, n);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());  // No copy is left to do the waiting.
    return is_squared(values, n);
}
// ANCHOR_END: managed

// ANCHOR: prefetch
// `device` is a GPU's number or cudaCpuDeviceId. CUDA 13 changed the call's signature.
void prefetch(const float* values, int n, int device) {
#if CUDART_VERSION >= 13000
    cudaMemLocation place = {};
    place.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    place.id = device == cudaCpuDeviceId ? 0 : device;
    CHECK(cudaMemPrefetchAsync(values, n * sizeof(float), place, 0));
#else
    CHECK(cudaMemPrefetchAsync(values, n * sizeof(float), device));
#endif
}
// ANCHOR_END: prefetch

// ANCHOR: prefetched
// The same array, sent ahead in bulk so that neither side faults.
bool square_prefetched(float* values, int n) {
    fill(values, n);
    prefetch(values, n, 0);
    square<<<cdiv(n, BLOCK), BLOCK>>>(values, n);
    CHECK(cudaGetLastError());
    prefetch(values, n, cudaCpuDeviceId);
    CHECK(cudaDeviceSynchronize());
    return is_squared(values, n);
}
// ANCHOR_END: prefetched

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
    const int n = size_argument(argc, argv, 1 << 26);  // Small: it must fit on any card.
    const size_t bytes = n * sizeof(float);
    std::vector<float> host(n);
    float *device = nullptr, *managed = nullptr;
    CHECK(cudaMalloc(&device, bytes));
    CHECK(cudaMallocManaged(&managed, bytes));
    int can_prefetch = 0;
    CHECK(cudaDeviceGetAttribute(&can_prefetch, cudaDevAttrConcurrentManagedAccess, 0));

    auto run = [&](const char* rung, auto round_trip) {
        bool right = true;
        const Timing time = time_on_device([&] { right = round_trip() && right; });
        print_row(rung, time, 2.0 * bytes / time.median / 1e6, "GB/s", right);
    };

    printf("Squaring %d floats, there and back\n", n);
    print_header();
    run("explicit", [&] { return square_explicit(host.data(), device, n); });
    run("managed", [&] { return square_managed(managed, n); });
    if (can_prefetch)
        run("prefetched", [&] { return square_prefetched(managed, n); });
    else
        printf("This system cannot prefetch managed memory.\n");

    CHECK(cudaFree(device));
    CHECK(cudaFree(managed));
    return all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
// ANCHOR_END: main
