// Time that no kernel can win back: copies that wait for each other, and launches that cost
// more than the work that they start. Streams hide the first and a CUDA Graph the second.
//
//   nvcc -O3 -arch=native 08_streams.cu -o 08_streams && ./08_streams [elements]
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
constexpr int DEFAULT_SIZE = 4096, REPEATS = 1;
#else
constexpr int DEFAULT_SIZE = 1 << 26, REPEATS = 21;
#endif

constexpr int BLOCK = 256;
constexpr int ROUNDS = 128;  // Enough arithmetic to take about as long as a copy.
constexpr int STREAMS = 4, CHUNKS = 16;
constexpr int LAUNCHES = 200;

// ANCHOR: polish
// Replaces each value with its square root, by Newton's method.
__global__ void polish(float* values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const float value = values[i];
    float root = 1.0f;
    for (int round = 0; round < ROUNDS; ++round) root = 0.5f * (root + value / root);
    values[i] = root;
}
// ANCHOR_END: polish

// ANCHOR: nudge
// So little work that launching it is the whole cost.
__global__ void nudge(float* values, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] += 1.0f;
}
// ANCHOR_END: nudge

int cdiv(int a, int b) { return (a + b - 1) / b; }

// ANCHOR: serial
void serial(const float* in, float* out, float* device, int n) {
    CHECK(cudaMemcpy(device, in, n * sizeof(float), cudaMemcpyHostToDevice));
    polish<<<cdiv(n, BLOCK), BLOCK>>>(device, n);
    CHECK(cudaMemcpy(out, device, n * sizeof(float), cudaMemcpyDeviceToHost));
}
// ANCHOR_END: serial

// ANCHOR: overlapped
// A chunk's three steps stay in order within its stream. Different streams run side by side.
void overlapped(const float* in, float* out, float* device, int n, const cudaStream_t* streams) {
    const int chunk = cdiv(n, CHUNKS);
    for (int at = 0; at < n; at += chunk) {
        const cudaStream_t stream = streams[at / chunk % STREAMS];
        const int count = std::min(chunk, n - at);
        const size_t bytes = count * sizeof(float);
        CHECK(cudaMemcpyAsync(device + at, in + at, bytes, cudaMemcpyHostToDevice, stream));
        polish<<<cdiv(count, BLOCK), BLOCK, 0, stream>>>(device + at, count);
        CHECK(cudaMemcpyAsync(out + at, device + at, bytes, cudaMemcpyDeviceToHost, stream));
    }
    CHECK(cudaDeviceSynchronize());
}
// ANCHOR_END: overlapped

// ANCHOR: launches
void launch_all(float* device, cudaStream_t stream) {
    for (int i = 0; i < LAUNCHES; ++i) nudge<<<1, BLOCK, 0, stream>>>(device, BLOCK);
}
// ANCHOR_END: launches

// ANCHOR: graph
// While a stream is being captured its launches are recorded, not run.
cudaGraphExec_t capture_launches(float* device, cudaStream_t stream) {
    cudaGraph_t graph;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch_all(device, stream);
    CHECK(cudaStreamEndCapture(stream, &graph));
    cudaGraphExec_t replay;
    CHECK(cudaGraphInstantiate(&replay, graph, 0));
    CHECK(cudaGraphDestroy(graph));
    return replay;  // cudaGraphLaunch(replay, stream) starts them all with one call.
}
// ANCHOR_END: graph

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

void compare_pipelines(int n, const cudaStream_t* streams) {
    const size_t bytes = n * sizeof(float);
    // ANCHOR: pinned
    std::vector<float> pageable(n);  // The driver must stage this through a buffer of its own.
    float *in = nullptr, *out = nullptr;
    CHECK(cudaMallocHost(&in, bytes));  // Pinned: the GPU's copy engines reach it directly.
    CHECK(cudaMallocHost(&out, bytes));
    // ANCHOR_END: pinned
    float* device = nullptr;
    CHECK(cudaMalloc(&device, bytes));
    for (int i = 0; i < n; ++i) in[i] = pageable[i] = 3.0f + random_float();

    // The single steps are checked by the two pipelines that are made of them.
    auto step = [&](const char* rung, auto work) {
        const Timing time = time_on_device(work);
        print_row(rung, time, bytes / time.median / 1e6, "GB/s", true);
    };
    step("copy_pageable",
         [&] { CHECK(cudaMemcpy(device, pageable.data(), bytes, cudaMemcpyHostToDevice)); });
    step("copy_pinned", [&] { CHECK(cudaMemcpy(device, in, bytes, cudaMemcpyHostToDevice)); });
    step("kernel", [&] { polish<<<cdiv(n, BLOCK), BLOCK>>>(device, n); });
    step("copy_out", [&] { CHECK(cudaMemcpy(out, device, bytes, cudaMemcpyDeviceToHost)); });

    auto pipeline = [&](const char* rung, auto work) {
        std::fill(out, out + n, -1.0f);
        const Timing time = time_on_device(work);
        bool right = true;
        for (int i = 0; i < n; ++i) right = right && fabsf(out[i] - sqrtf(in[i])) <= 1e-6f;
        print_row(rung, time, bytes / time.median / 1e6, "GB/s", right);
    };
    pipeline("serial", [&] { serial(in, out, device, n); });
    pipeline("overlapped", [&] { overlapped(in, out, device, n, streams); });

    CHECK(cudaFreeHost(in));
    CHECK(cudaFreeHost(out));
    CHECK(cudaFree(device));
}

void compare_launches(cudaStream_t stream) {
    float values[BLOCK];
    float* device = nullptr;
    CHECK(cudaMalloc(&device, sizeof(values)));
    const cudaGraphExec_t replay = capture_launches(device, stream);

    auto run = [&](const char* rung, auto work) {
        CHECK(cudaMemset(device, 0, sizeof(values)));
        const Timing time = time_on_device(work);
        CHECK(cudaMemcpy(values, device, sizeof(values), cudaMemcpyDeviceToHost));
        bool right = true;
        for (float value : values) right = right && value == (REPEATS + 1) * LAUNCHES;
        print_row(rung, time, 1000.0 * time.median / LAUNCHES, "us/launch", right);
    };
    run("launches", [&] { launch_all(device, stream); });
    run("graph", [&] { CHECK(cudaGraphLaunch(replay, stream)); });

    CHECK(cudaGraphExecDestroy(replay));
    CHECK(cudaFree(device));
}

// ANCHOR: main
int main(int argc, char** argv) {
    const int n = size_argument(argc, argv, 1 << 28);
    cudaStream_t streams[STREAMS];
    for (cudaStream_t& stream : streams) CHECK(cudaStreamCreate(&stream));

    printf("%d floats in %d chunks, then %d tiny launches\n", n, CHUNKS, LAUNCHES);
    print_header();
    compare_pipelines(n, streams);
    compare_launches(streams[0]);

    for (cudaStream_t stream : streams) CHECK(cudaStreamDestroy(stream));
    return all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
// ANCHOR_END: main
