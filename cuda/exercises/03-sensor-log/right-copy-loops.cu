struct Log {
    float *readings;
    int count;
    float gain, offset;
};

__global__ void calibrate(Log *log) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < log->count)
        log->readings[i] = log->gain * log->readings[i] + log->offset;
}

void solve(float *readings, int n, float gain, float offset) {
    Log *log;
    cudaMallocManaged(&log, sizeof(Log));
    *log = {nullptr, n, gain, offset};
    cudaMallocManaged(&log->readings, n * sizeof(float));
    for (int i = 0; i < n; i++) log->readings[i] = readings[i];
    calibrate<<<(n + 127) / 128, 128>>>(log);
    cudaDeviceSynchronize();
    for (int i = 0; i < log->count; i++) readings[i] = log->readings[i];
    cudaFree(log->readings);
    cudaFree(log);
}
