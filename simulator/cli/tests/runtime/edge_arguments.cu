// Flags, pitches, limits and registered ranges at the edges of what the runtime accepts.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <initializer_list>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__global__ void __launch_bounds__(64) bounded() {}
__global__ void tiled() {
    __shared__ volatile int tile[1024];
    tile[threadIdx.x] = 1;
}
__global__ void signs(float a, double b) { printf("%.1f %.1f\n", copysign(a, b), copysign(b, a)); }
void not_a_kernel() {}

void show_blocks(const char *setting, size_t shared_bytes) {
    int blocks;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, tiled, 32, shared_bytes);
    printf("%s, %zu more bytes: %d blocks\n", setting, shared_bytes, blocks);
}

void show_limit(cudaLimit limit, size_t asked) {
    size_t given;
    cudaDeviceSetLimit(limit, asked);
    cudaDeviceGetLimit(&given, limit);
    printf("limit %d: %zu gives %zu\n", limit, asked, given);
}

int main() {
    char *device, *pinned, *host = (char *)calloc(16384, 1);
    void *out;
    size_t size;
    int number;
    cudaEvent_t event;
    cudaGraph_t graph;
    cudaFuncAttributes attributes;
    cudaMalloc(&device, 4096);
    cudaMallocHost(&pinned, 4096);
    cudaEventCreate(&event);

    show_limit(cudaLimitStackSize, 1001);
    show_limit(cudaLimitPrintfFifoSize, 1000);
    show_limit(cudaLimitMallocHeapSize, 1000);
    show_limit(cudaLimitMallocHeapSize, 20000001);

    SHOW(cudaMallocManaged(&out, 8, 0));
    SHOW(cudaMallocManaged(&out, 8, cudaMemAttachSingle));
    SHOW(cudaHostAlloc(&out, 8, 7));
    SHOW(cudaHostAlloc(&out, 8, 8));
    SHOW(cudaHostRegister(host, 64, 99));
    SHOW(cudaStreamWaitEvent(0, event, 1));
    SHOW(cudaStreamWaitEvent(0, event, 9));
    SHOW(cudaGraphCreate(&graph, 1));
    cudaGraphNode_t nodes[2];
    cudaGraphCreate(&graph, 0);
    cudaGraphAddEmptyNode(nodes, graph, nullptr, 0);
    nodes[1] = nodes[0];
    SHOW(cudaGraphAddEmptyNode(nodes, graph, nodes, 2));
    SHOW(cudaSetDeviceFlags(3));
    cudaDeviceGetAttribute(&number, cudaDevAttrClusterLaunch, 0);
    printf("clusters: %d\n", number);
    SHOW(cudaMemGetInfo(nullptr, &size));
    SHOW(cudaDeviceGetAttribute(&number, (cudaDeviceAttr)0, 0));
    SHOW(cudaFuncGetAttributes(&attributes, not_a_kernel));

    SHOW(cudaMemcpy2D(device, 0, host, 0, 16, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 0, host, 16, 16, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemset2D(device, 8, 0, 16, 1));
    SHOW(cudaMemset2D(device, 8, 0, 16, 2));
    SHOW(cudaMallocPitch(&out, &size, 4, 0));
    printf("pitch %zu\n", size);

    SHOW(cudaHostRegister(host, 64, 0));
    SHOW(cudaHostRegister(host + 32, 64, 0));
    SHOW(cudaHostRegister(host + 8192, 64, 0));
    SHOW(cudaHostRegister(pinned, 64, 0));
    SHOW(cudaHostUnregister(host + 8));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaHostGetDevicePointer(&out, host + 8192, 0));
    SHOW(cudaHostUnregister(host + 8192));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaHostUnregister(device));

    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, bounded, 128, 0);
    printf("past its launch bounds: %d blocks\n", number);
    for (int percent : {0, 10, 25, 50, 100, -1}) {
        cudaFuncSetAttribute(tiled, cudaFuncAttributePreferredSharedMemoryCarveout, percent);
        cudaFuncGetAttributes(&attributes, tiled);
        printf("%d ", attributes.preferredShmemCarveout);
        show_blocks("percent", 20000);
    }
    cudaFuncSetCacheConfig(tiled, cudaFuncCachePreferL1);
    show_blocks("L1", 8000);
    cudaFuncSetCacheConfig(tiled, cudaFuncCachePreferEqual);
    show_blocks("equal", 8000);

    cudaGetLastError();
    signs<<<1, 1>>>(2.5f, -1.0);
    cudaDeviceSynchronize();
}
