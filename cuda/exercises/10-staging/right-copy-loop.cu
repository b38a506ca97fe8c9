const int CHUNK = 512;

__global__ void twice(float *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] *= 2;
}

void solve(const float *host, float *staging, float *device, int n,
           cudaStream_t streams[2]) {
    cudaEvent_t sent[2];
    for (cudaEvent_t &event : sent)
        cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    for (int first = 0; first < n; first += CHUNK) {
        int side = first / CHUNK % 2, count = min(CHUNK, n - first);
        float *half = staging + side * CHUNK;
        if (first >= 2 * CHUNK) cudaEventSynchronize(sent[side]);
        for (int i = 0; i < count; ++i) half[i] = host[first + i];
        cudaMemcpyAsync(device + first, half, count * sizeof(float),
                        cudaMemcpyHostToDevice, streams[side]);
        cudaEventRecord(sent[side], streams[side]);
        twice<<<(count + 255) / 256, 256, 0, streams[side]>>>(device + first,
                                                              count);
    }
    for (cudaEvent_t event : sent) cudaEventDestroy(event);
}
