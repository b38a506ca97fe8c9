#include "exercise.h"

void exercise::test() {
    int n = size("n");
    Buffer<float> data(n), device(n);
    data.random_floats(-1, 1, 1e30);
    float *staging;
    cuda(cudaMallocHost((void **)&staging, 2 * 512 * sizeof(float)));
    memset(staging, 0xFE, 2 * 512 * sizeof(float));
    cudaStream_t streams[2];
    for (int s = 0; s < 2; ++s) cuda(cudaStreamCreate(&streams[s]));
    run_answer([&] { solve(data.host, staging, device.device, n, streams); });
    for (int s = 0; s < 2; ++s) cuda(cudaStreamSynchronize(streams[s]));
    expect("device", device, [&](size_t i) { return 2 * data[i]; });
    int staged = 0;
    for (int i = 0; i < 2 * 512; ++i) staged += !is_poison(staging[i]);
    require(staged > 0, "staged");
    for (int s = 0; s < 2; ++s) cuda(cudaStreamDestroy(streams[s]));
    cuda(cudaFreeHost(staging));
}
