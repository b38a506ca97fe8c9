// The transpose of a rows x cols matrix. It computes nothing, so a copy is its speed limit,
// and all that it loses is lost to access patterns.
//
//   nvcc -O3 -arch=native 07_transpose.cu -o 07_transpose && ./07_transpose [side]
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
constexpr int DEFAULT_SIZE = 100, REPEATS = 1;
#else
constexpr int DEFAULT_SIZE = 8192, REPEATS = 21;
#endif

constexpr int TILE = 32;
constexpr int ROWS = 8;  // A block is TILE x ROWS threads.

// ANCHOR: transpose_naive
// A warp reads along a row but writes down a column: a sector for every float.
__global__ void transpose_naive(const float* in, float* out, int rows, int cols) {
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows && col < cols) out[col * rows + row] = in[row * cols + col];
}
// ANCHOR_END: transpose_naive

// ANCHOR: transpose_tiled
// Turn the tile in shared memory, so that both global accesses run along rows.
__global__ void transpose_tiled(const float* in, float* out, int rows, int cols) {
    __shared__ float tile[TILE][TILE];
    const int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    const int x = threadIdx.x;
    for (int pass = 0; pass < TILE / ROWS; ++pass) {
        const int y = pass * ROWS + threadIdx.y;
        if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
    }
    __syncthreads();
    for (int pass = 0; pass < TILE / ROWS; ++pass) {
        const int y = pass * ROWS + threadIdx.y;
        if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
    }
}
// ANCHOR_END: transpose_tiled

// ANCHOR: transpose_padded
// One spare float a row puts a column's 32 elements in 32 different banks.
__global__ void transpose_padded(const float* in, float* out, int rows, int cols) {
    __shared__ float tile[TILE][TILE + 1];
    const int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    const int x = threadIdx.x;
    for (int pass = 0; pass < TILE / ROWS; ++pass) {
        const int y = pass * ROWS + threadIdx.y;
        if (top + y < rows && left + x < cols) tile[y][x] = in[(top + y) * cols + left + x];
    }
    __syncthreads();
    for (int pass = 0; pass < TILE / ROWS; ++pass) {
        const int y = pass * ROWS + threadIdx.y;
        if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
    }
}
// ANCHOR_END: transpose_padded

// ANCHOR: transpose_swizzled
// The same effect with no spare floats: row y keeps its element x at x ^ y.
__global__ void transpose_swizzled(const float* in, float* out, int rows, int cols) {
    __shared__ float tile[TILE][TILE];
    const int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    const int x = threadIdx.x;
    for (int pass = 0; pass < TILE / ROWS; ++pass) {
        const int y = pass * ROWS + threadIdx.y;
        if (top + y < rows && left + x < cols) tile[y][x ^ y] = in[(top + y) * cols + left + x];
    }
    __syncthreads();
    for (int pass = 0; pass < TILE / ROWS; ++pass) {
        const int y = pass * ROWS + threadIdx.y;
        if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y ^ x];
    }
}
// ANCHOR_END: transpose_swizzled

// ANCHOR: transpose_tuned
constexpr int BIG_TILE = 64;
constexpr int BIG_ROWS = 8;  // A block is BIG_TILE x BIG_ROWS threads.

// A bigger tile keeps more loads in flight. Consecutive blocks go down the input, and so along
// the output: memory takes scattered reads better than scattered writes.
__global__ void transpose_tuned(const float* in, float* out, int rows, int cols) {
    __shared__ float tile[BIG_TILE][BIG_TILE + 1];
    const int top = blockIdx.x * BIG_TILE, left = blockIdx.y * BIG_TILE;
    const int x = threadIdx.x;
#pragma unroll
    for (int pass = 0; pass < BIG_TILE / BIG_ROWS; ++pass) {
        const int y = pass * BIG_ROWS + threadIdx.y;
        tile[y][x] = top + y < rows && left + x < cols ? in[(top + y) * cols + left + x] : 0.0f;
    }
    __syncthreads();
#pragma unroll
    for (int pass = 0; pass < BIG_TILE / BIG_ROWS; ++pass) {
        const int y = pass * BIG_ROWS + threadIdx.y;
        if (left + y < cols && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
    }
}
// ANCHOR_END: transpose_tuned

int cdiv(int a, int b) { return (a + b - 1) / b; }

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
    const int n = size_argument(argc, argv, 32768);
    std::vector<float> in(n * n), out(n * n);
    for (float& value : in) value = (float)rand();
    float* d_in = copy_to_device(in);
    float* d_out = copy_to_device(out);
    const size_t bytes = in.size() * sizeof(float);

    auto run = [&](const char* rung, auto launch) {
        CHECK(cudaMemset(d_out, 0xff, bytes));  // NaNs, so that a missed element shows.
        const Timing time = time_on_device(launch);
        CHECK(cudaMemcpy(out.data(), d_out, bytes, cudaMemcpyDeviceToHost));
        bool right = true;
        for (int row = 0; row < n; ++row)
            for (int col = 0; col < n; ++col) right = right && out[col * n + row] == in[row * n + col];
        print_row(rung, time, 2.0 * bytes / time.median / 1e6, "GB/s", right);
    };

    printf("The transpose of %d x %d floats\n", n, n);
    print_header();
    const dim3 block(TILE, ROWS), big_block(BIG_TILE, BIG_ROWS);
    const dim3 strips(cdiv(n, TILE), cdiv(n, ROWS)), tiles(cdiv(n, TILE), cdiv(n, TILE));
    const dim3 big_tiles(cdiv(n, BIG_TILE), cdiv(n, BIG_TILE));
    run("naive", [&] { transpose_naive<<<strips, block>>>(d_in, d_out, n, n); });
    run("tiled", [&] { transpose_tiled<<<tiles, block>>>(d_in, d_out, n, n); });
    run("padded", [&] { transpose_padded<<<tiles, block>>>(d_in, d_out, n, n); });
    run("swizzled", [&] { transpose_swizzled<<<tiles, block>>>(d_in, d_out, n, n); });
    run("tuned", [&] { transpose_tuned<<<big_tiles, big_block>>>(d_in, d_out, n, n); });

    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    return all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
// ANCHOR_END: main
