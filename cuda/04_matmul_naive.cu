// C = A B with one thread for each element of C. A is m x k, B is k x n, all are row-major.
// The two kernels differ only in which of row and column follows threadIdx.x.
//
//   nvcc -O3 -arch=native 04_matmul_naive.cu -o 04_matmul_naive && ./04_matmul_naive [side]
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
constexpr int DEFAULT_SIZE = 40, REPEATS = 1;
#else
constexpr int DEFAULT_SIZE = 2048, REPEATS = 21;
#endif

constexpr int SIDE = 32;  // A block is SIDE x SIDE threads.

// ANCHOR: matmul_uncoalesced
// A warp's lanes take 32 different rows, so their loads from A lie a whole row apart.
__global__ void matmul_uncoalesced(const float* a, const float* b, float* c, int m, int n, int k) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    const int col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}
// ANCHOR_END: matmul_uncoalesced

// ANCHOR: matmul_coalesced
// The lanes take 32 neighbouring columns: one shared element of A, 32 adjacent ones of B.
__global__ void matmul_coalesced(const float* a, const float* b, float* c, int m, int n, int k) {
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= m || col >= n) return;
    float sum = 0.0f;
    for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}
// ANCHOR_END: matmul_coalesced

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

// If C = A B then C x = A (B x). That tests every element of C in n * n steps, not n * n * n.
bool is_product(const std::vector<float>& a, const std::vector<float>& b,
                const std::vector<float>& c, int n) {
    std::vector<double> x(n), bx(n);
    for (int i = 0; i < n; ++i) x[i] = 1.0 + 0.5 * random_float();
    for (int row = 0; row < n; ++row)
        for (int col = 0; col < n; ++col) bx[row] += b[row * n + col] * x[col];
    for (int row = 0; row < n; ++row) {
        double difference = 0.0;
        for (int col = 0; col < n; ++col)
            difference += c[row * n + col] * x[col] - a[row * n + col] * bx[col];
        if (!(fabs(difference) <= 1e-5 * n)) return false;  // A NaN fails too.
    }
    return true;
}

// ANCHOR: main
int main(int argc, char** argv) {
    const int n = size_argument(argc, argv, 16384);
    std::vector<float> a(n * n), b(n * n), c(n * n);
    for (float& value : a) value = random_float();
    for (float& value : b) value = random_float();
    float* d_a = copy_to_device(a);
    float* d_b = copy_to_device(b);
    float* d_c = copy_to_device(c);
    const size_t bytes = c.size() * sizeof(float);

    auto run = [&](const char* rung, auto launch) {
        CHECK(cudaMemset(d_c, 0xff, bytes));  // NaNs, so that a missed element shows.
        const Timing time = time_on_device(launch);
        CHECK(cudaMemcpy(c.data(), d_c, bytes, cudaMemcpyDeviceToHost));
        print_row(rung, time, 2.0 * n * n * n / time.median / 1e9, "TFLOP/s",
                  is_product(a, b, c, n));
    };

    printf("C = A B, each %d x %d\n", n, n);
    print_header();
    const dim3 block(SIDE, SIDE), grid(cdiv(n, SIDE), cdiv(n, SIDE));
    run("uncoalesced", [&] { matmul_uncoalesced<<<grid, block>>>(d_a, d_b, d_c, n, n, n); });
    run("coalesced", [&] { matmul_coalesced<<<grid, block>>>(d_a, d_b, d_c, n, n, n); });

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    return all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
// ANCHOR_END: main
