// C = A B from a textbook tiling up to the speed of cuBLAS, one idea a rung.
// A is m x k, B is k x n, all are row-major, and any sizes work.
//
//   nvcc -O3 -arch=native 05_matmul_tiled.cu -o 05_matmul_tiled && ./05_matmul_tiled [side]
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
constexpr int DEFAULT_SIZE = 128, REPEATS = 1;
#else
constexpr int DEFAULT_SIZE = 4096, REPEATS = 21;
#endif

constexpr int TILE = 32;

// ANCHOR: matmul_tiled
// Each element is fetched once a block and then read TILE times from shared memory.
__global__ void matmul_tiled(const float* a, const float* b, float* c, int m, int n, int k) {
    __shared__ float a_tile[TILE][TILE];
    __shared__ float b_tile[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * TILE + y;
    const int col = blockIdx.x * TILE + x;

    float sum = 0.0f;
    for (int k0 = 0; k0 < k; k0 += TILE) {
        a_tile[y][x] = row < m && k0 + x < k ? a[row * k + k0 + x] : 0.0f;
        b_tile[y][x] = k0 + y < k && col < n ? b[(k0 + y) * n + col] : 0.0f;
        __syncthreads();  // The tiles are complete.
        for (int i = 0; i < TILE; ++i) sum += a_tile[y][i] * b_tile[i][x];
        __syncthreads();  // Nobody is still reading them.
    }
    if (row < m && col < n) c[row * n + col] = sum;
}
// ANCHOR_END: matmul_tiled

// ANCHOR: shape
// From here on a block computes BM x BN of C, BK deep at a time, and a thread TM x TN of that.
constexpr int BM = 128, BN = 128, BK = 16;
constexpr int TM = 8, TN = 8;
constexpr int THREADS = (BM / TM) * (BN / TN);
// ANCHOR_END: shape

// ANCHOR: register_blocked_body
__device__ __forceinline__ void register_blocked(const float* a, const float* b, float* c, int m,
                                                 int n, int k) {
    __shared__ float a_tile[BM][BK];
    __shared__ float b_tile[BK][BN];
    const int top = blockIdx.y * BM, left = blockIdx.x * BN;
    const int y = threadIdx.x / (BN / TN) * TM, x = threadIdx.x % (BN / TN) * TN;

    float sum[TM][TN] = {};
    for (int k0 = 0; k0 < k; k0 += BK) {
        // ANCHOR: register_blocked_load
#pragma unroll
        for (int first = 0; first < BM * BK; first += THREADS) {
            const int row = (first + threadIdx.x) / BK, col = (first + threadIdx.x) % BK;
            a_tile[row][col] = top + row < m && k0 + col < k ? a[(top + row) * k + k0 + col] : 0.0f;
        }
#pragma unroll
        for (int first = 0; first < BK * BN; first += THREADS) {
            const int row = (first + threadIdx.x) / BN, col = (first + threadIdx.x) % BN;
            b_tile[row][col] = k0 + row < k && left + col < n ? b[(k0 + row) * n + left + col] : 0.0f;
        }
        __syncthreads();
        // ANCHOR_END: register_blocked_load
        // ANCHOR: register_blocked_compute
        // TM + TN loads from shared memory feed TM * TN multiply-adds.
#pragma unroll
        for (int depth = 0; depth < BK; ++depth) {
            float a_part[TM], b_part[TN];
            for (int i = 0; i < TM; ++i) a_part[i] = a_tile[y + i][depth];
            for (int j = 0; j < TN; ++j) b_part[j] = b_tile[depth][x + j];
            for (int i = 0; i < TM; ++i)
                for (int j = 0; j < TN; ++j) sum[i][j] += a_part[i] * b_part[j];
        }
        __syncthreads();
        // ANCHOR_END: register_blocked_compute
    }
#pragma unroll
    for (int i = 0; i < TM; ++i)
#pragma unroll
        for (int j = 0; j < TN; ++j)
            if (top + y + i < m && left + x + j < n) c[(top + y + i) * n + left + x + j] = sum[i][j];
}
// ANCHOR_END: register_blocked_body

// ANCHOR: matmul_register_blocked
__global__ void __launch_bounds__(THREADS)
matmul_register_blocked(const float* a, const float* b, float* c, int m, int n, int k) {
    register_blocked(a, b, c, m, n, k);
}
// ANCHOR_END: matmul_register_blocked

// ANCHOR: matmul_spilled
// Spills on purpose. Asking for 1,024 threads an SM leaves each 64 registers: too few for its sums.
__global__ void __launch_bounds__(THREADS, 1024 / THREADS)
matmul_spilled(const float* a, const float* b, float* c, int m, int n, int k) {
    register_blocked(a, b, c, m, n, k);
}
// ANCHOR_END: matmul_spilled

// ANCHOR: load4
// Four neighbours in a row, with zeros past the matrix's edges. `whole` promises that
// they are all inside and aligned, which allows one 16-byte load.
__device__ __forceinline__ float4 load4(const float* matrix, int rows, int cols, int row, int col,
                                        bool whole) {
    const int at = row * cols + col;
    if (whole) return *reinterpret_cast<const float4*>(matrix + at);
    const int inside = row < rows ? cols - col : 0;
    return make_float4(inside > 0 ? matrix[at] : 0.0f, inside > 1 ? matrix[at + 1] : 0.0f,
                       inside > 2 ? matrix[at + 2] : 0.0f, inside > 3 ? matrix[at + 3] : 0.0f);
}
// ANCHOR_END: load4

// ANCHOR: stage
// A's tile is kept transposed, so that a thread's rows are neighbours and load as float4s too.
struct __align__(16) Tiles {
    float a[BK][BM + 4];  // The padding spreads the transposing stores over the banks.
    float b[BK][BN];
};

// One thread's share of the two tiles, on its way from global to shared memory.
constexpr int A_LOADS = BM * BK / 4 / THREADS, B_LOADS = BK * BN / 4 / THREADS;
struct Share {
    float4 a[A_LOADS], b[B_LOADS];
};

// Where this thread's i-th float4 lies in a tile that is `cols` floats wide.
__device__ __forceinline__ int share_row(int i, int cols) {
    return i * (4 * THREADS / cols) + threadIdx.x / (cols / 4);
}
__device__ __forceinline__ int share_col(int cols) { return threadIdx.x % (cols / 4) * 4; }

__device__ __forceinline__ Share fetch(const float* a, const float* b, int m, int n, int k, int k0) {
    const int top = blockIdx.y * BM, left = blockIdx.x * BN;
    const bool whole = top + BM <= m && left + BN <= n && k % BK == 0 && n % 4 == 0;
    Share share;
    for (int i = 0; i < A_LOADS; ++i)
        share.a[i] = load4(a, m, k, top + share_row(i, BK), k0 + share_col(BK), whole);
    for (int i = 0; i < B_LOADS; ++i)
        share.b[i] = load4(b, k, n, k0 + share_row(i, BN), left + share_col(BN), whole);
    return share;
}

__device__ __forceinline__ void stash(const Share& share, Tiles& tiles) {
    for (int i = 0; i < A_LOADS; ++i) {
        const int row = share_row(i, BK), col = share_col(BK);
        tiles.a[col + 0][row] = share.a[i].x;
        tiles.a[col + 1][row] = share.a[i].y;
        tiles.a[col + 2][row] = share.a[i].z;
        tiles.a[col + 3][row] = share.a[i].w;
    }
    for (int i = 0; i < B_LOADS; ++i)
        *reinterpret_cast<float4*>(&tiles.b[share_row(i, BN)][share_col(BN)]) = share.b[i];
}
// ANCHOR_END: stage

// ANCHOR: multiply
// A thread's part of the block's tile is made of 4 x 4 patches: where the first is, and how far
// apart they start.
struct Layout {
    int y, x, y_step, x_step;
};

__device__ __forceinline__ void read4(const float* from, float* to) {
    const float4 four = *reinterpret_cast<const float4*>(from);
    to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
}

__device__ __forceinline__ void multiply(const Tiles& tiles, Layout at, float (&sum)[TM][TN]) {
#pragma unroll
    for (int depth = 0; depth < BK; ++depth) {
        float a_part[TM], b_part[TN];
        for (int i = 0; i < TM / 4; ++i) read4(&tiles.a[depth][at.y + i * at.y_step], &a_part[4 * i]);
        for (int j = 0; j < TN / 4; ++j) read4(&tiles.b[depth][at.x + j * at.x_step], &b_part[4 * j]);
#pragma unroll
        for (int i = 0; i < TM; ++i)
            for (int j = 0; j < TN; ++j) sum[i][j] += a_part[i] * b_part[j];
    }
}
// ANCHOR_END: multiply

// ANCHOR: write_back
__device__ __forceinline__ void write_back(const float (&sum)[TM][TN], Layout at, float* c, int m,
                                           int n) {
#pragma unroll
    for (int i = 0; i < TM; ++i) {
        const int row = blockIdx.y * BM + at.y + i / 4 * at.y_step + i % 4;
#pragma unroll
        for (int j = 0; j < TN; j += 4) {
            const int col = blockIdx.x * BN + at.x + j / 4 * at.x_step;
            if (row < m && col < n && n % 4 == 0) {
                *reinterpret_cast<float4*>(&c[row * n + col]) =
                    make_float4(sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]);
            } else if (row < m) {
                for (int one = 0; one < 4; ++one)
                    if (col + one < n) c[row * n + col + one] = sum[i][j + one];
            }
        }
    }
}
// ANCHOR_END: write_back

// ANCHOR: matmul_vectorised
// The register-blocked kernel with every access 16 bytes wide.
__global__ void __launch_bounds__(THREADS, 2)
matmul_vectorised(const float* a, const float* b, float* c, int m, int n, int k) {
    __shared__ Tiles tiles;
    const int thread = threadIdx.x;
    const Layout at = {thread / (BN / TN) * TM, thread % (BN / TN) * TN, 4, 4};
    float sum[TM][TN] = {};
    for (int k0 = 0; k0 < k; k0 += BK) {
        stash(fetch(a, b, m, n, k, k0), tiles);
        __syncthreads();
        multiply(tiles, at, sum);
        __syncthreads();
    }
    write_back(sum, at, c, m, n);
}
// ANCHOR_END: matmul_vectorised

// ANCHOR: warp_layout
// Each warp owns a compact part of the tile, and its lanes stand 4 x 8 within it. Neighbouring
// lanes now read neighbouring float4s, which lie in different banks.
__device__ __forceinline__ Layout warp_layout() {
    constexpr int WARP_ROWS = 4 * TM, WARP_COLS = 8 * TN;
    const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    return {warp / (BN / WARP_COLS) * WARP_ROWS + lane / 8 * 4,
            warp % (BN / WARP_COLS) * WARP_COLS + lane % 8 * 4, 4 * 4, 8 * 4};
}
// ANCHOR_END: warp_layout

// ANCHOR: matmul_warp_tiled
__global__ void __launch_bounds__(THREADS, 2)
matmul_warp_tiled(const float* a, const float* b, float* c, int m, int n, int k) {
    __shared__ Tiles tiles;
    const Layout at = warp_layout();
    float sum[TM][TN] = {};
    for (int k0 = 0; k0 < k; k0 += BK) {
        stash(fetch(a, b, m, n, k, k0), tiles);
        __syncthreads();
        multiply(tiles, at, sum);
        __syncthreads();
    }
    write_back(sum, at, c, m, n);
}
// ANCHOR_END: matmul_warp_tiled

// ANCHOR: matmul_double_buffered
// The next tiles travel while this pair is multiplied. They land in the other buffer, so one
// barrier a step is enough.
__global__ void __launch_bounds__(THREADS, 2)
matmul_double_buffered(const float* a, const float* b, float* c, int m, int n, int k) {
    __shared__ Tiles tiles[2];
    const Layout at = warp_layout();
    float sum[TM][TN] = {};
    stash(fetch(a, b, m, n, k, 0), tiles[0]);
    __syncthreads();
    int current = 0;
    for (int k0 = BK; k0 < k; k0 += BK) {
        const Share next = fetch(a, b, m, n, k, k0);
        multiply(tiles[current], at, sum);
        current ^= 1;
        stash(next, tiles[current]);
        __syncthreads();
    }
    multiply(tiles[current], at, sum);
    write_back(sum, at, c, m, n);
}
// ANCHOR_END: matmul_double_buffered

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
    const dim3 tiles(cdiv(n, TILE), cdiv(n, TILE)), grid(cdiv(n, BN), cdiv(n, BM));
    run("tiled", [&] { matmul_tiled<<<tiles, dim3(TILE, TILE)>>>(d_a, d_b, d_c, n, n, n); });
    run("register_blocked",
        [&] { matmul_register_blocked<<<grid, THREADS>>>(d_a, d_b, d_c, n, n, n); });
    run("spilled", [&] { matmul_spilled<<<grid, THREADS>>>(d_a, d_b, d_c, n, n, n); });
    run("vectorised", [&] { matmul_vectorised<<<grid, THREADS>>>(d_a, d_b, d_c, n, n, n); });
    run("warp_tiled", [&] { matmul_warp_tiled<<<grid, THREADS>>>(d_a, d_b, d_c, n, n, n); });
    run("double_buffered",
        [&] { matmul_double_buffered<<<grid, THREADS>>>(d_a, d_b, d_c, n, n, n); });

    CHECK(cudaFree(d_a));
    CHECK(cudaFree(d_b));
    CHECK(cudaFree(d_c));
    return all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
// ANCHOR_END: main
