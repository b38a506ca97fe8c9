// What a capture allows in each mode, and which failures invalidate it.
#include <stdio.h>
#include <stdlib.h>

#include <initializer_list>

__global__ void __launch_bounds__(64) empty() {}

cudaStream_t captured, other, unblocking;
cudaEvent_t inside, outside;

template <class Call> void during(cudaStreamCaptureMode mode, const char *text, Call call) {
    cudaGraph_t graph;
    cudaStreamBeginCapture(captured, mode);
    cudaEventRecord(inside, captured);
    const char *result = cudaGetErrorName(call());
    printf("%s: %s, then %s\n", text, result, cudaGetErrorName(cudaStreamEndCapture(captured, &graph)));
    cudaGetLastError();
}
#define DURING(...) during(mode, #__VA_ARGS__, [&] { return (__VA_ARGS__); })

int main() {
    char *device, *managed;
    float ms;
    cudaMalloc(&device, 64);
    cudaMallocManaged(&managed, 64);
    cudaStreamCreate(&captured);
    cudaStreamCreate(&other);
    cudaStreamCreateWithFlags(&unblocking, cudaStreamNonBlocking);
    cudaEventCreate(&inside);
    cudaEventCreate(&outside);
    cudaEventRecord(outside, other);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal);
    empty<<<1, 1, 0, captured>>>();
    cudaStreamEndCapture(captured, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaDeviceSynchronize();

    for (cudaStreamCaptureMode mode : {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed}) {
        printf("mode %d\n", mode);
        DURING(cudaStreamSynchronize(other));
        DURING(cudaStreamQuery(unblocking));
        DURING(cudaStreamSynchronize(0));
        DURING(cudaEventSynchronize(outside));
        DURING(cudaEventQuery(outside));
        DURING(cudaEventElapsedTime(&ms, outside, outside));
        DURING(cudaEventQuery(inside));
        DURING(cudaEventSynchronize(inside));
        DURING(cudaEventElapsedTime(&ms, inside, inside));
        DURING(cudaHostRegister(calloc(64, 1), 64, 0));
        DURING(cudaFree(0));
        DURING(cudaFreeAsync(device, captured));
        DURING(cudaMemPrefetchAsync(managed, 64, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0, captured));
        DURING(cudaGraphLaunch(executable, captured));
        DURING(empty<<<0, 1, 0, captured>>>(), cudaGetLastError());
        DURING(empty<<<1, 65, 0, captured>>>(), cudaGetLastError());
        DURING(empty<<<0, 1, 0, unblocking>>>(), cudaGetLastError());
    }
    printf("afterwards: %s\n", cudaGetErrorName(cudaEventQuery(inside)));
}
