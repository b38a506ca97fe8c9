#include "support.h"

__global__ void accumulator(const float *in, float *out) {
    float sum;
    for (int k = 0; k < 4; k++) sum += in[k]; // error: uninitialized
    out[threadIdx.x] = sum;
}

__global__ void oneBranchSetsIt(int *out) {
    int value;
    if (threadIdx.x % 2) value = 1;
    out[threadIdx.x] = value; // error: uninitialized
}

__global__ void tailOfTheTile(const int *in, int *out, int n) {
    __shared__ int s[64];
    int t = threadIdx.x;
    if (t < n) s[t] = in[t];
    __syncthreads();
    for (int d = 32; d > 0; d /= 2) {
        if (t < d) s[t] += s[t + d]; // error: uninitialized
        __syncthreads();
    }
    if (t == 0) *out = s[0];
}

__global__ void localBins(const int *in, int *out) {
    int bins[4];
    for (int k = 0; k < 8; k++) bins[in[k] % 4]++; // error: uninitialized
    out[threadIdx.x] = bins[0];
}

__global__ void onlyTheFirstBlockSetsIt(int *out) {
    __shared__ int scale;
    if (globalId() == 0) scale = 2;
    __syncthreads();
    out[globalId()] = scale * 3; // error: uninitialized
}

__global__ void decides(const int *flags, int *out) {
    if (flags[threadIdx.x]) out[threadIdx.x] = 1; // error: uninitialized
}

__global__ void throughAShuffle(int *out) {
    int value;
    if (threadIdx.x < 20) value = 1;
    for (int d = 16; d > 0; d /= 2) value += __shfl_down_sync(FULL, value, d); // error: uninitialized
    if (threadIdx.x == 0) *out = value;
}

struct Particle { float position, velocity; };

__global__ void forgottenField(float *out) {
    Particle particles[2];
    particles[threadIdx.x % 2].position = 1;
    Particle copy = particles[threadIdx.x % 2]; // error: uninitialized
    out[threadIdx.x] = copy.position + copy.velocity;
}

__global__ void mirrorsAnUnsetTail(const int *in, int *out, int n) {
    __shared__ int s[64];
    int t = threadIdx.x;
    if (t < n) s[t] = in[t];
    __syncthreads();
    if (t < n) out[t] = s[63 - t]; // error: uninitialized
}

__global__ void writesHalf(int *out) {
    if (threadIdx.x < 16) out[threadIdx.x] = 1;
}

int main() {
    accumulator<<<1, 32>>>(zeros<float>(4), zeros<float>(32));
    oneBranchSetsIt<<<1, 32>>>(zeros<int>(32));
    int *total = zeros<int>(1), *bins = zeros<int>(32);
    tailOfTheTile<<<1, 64>>>(zeros<int>(64), total, 50);
    localBins<<<1, 32>>>(ramp(8, 0, 1), bins);
    onlyTheFirstBlockSetsIt<<<2, 32>>>(zeros<int>(64));
    decides<<<1, 32>>>(unset<int>(32), zeros<int>(32));
    throughAShuffle<<<1, 32>>>(zeros<int>(1));
    forgottenField<<<1, 32>>>(zeros<float>(32));
    mirrorsAnUnsetTail<<<1, 64>>>(zeros<int>(50), zeros<int>(50), 50);
    finish();
    printf("%d %d\n", *total, bins[0]);

    int *half = unset<int>(32), back[32];
    writesHalf<<<1, 32>>>(half);
    cudaMemcpy(back, half, sizeof back, cudaMemcpyDeviceToHost); // error: uninitialized
    printf("%d\n", back[20]);

    int *never = (int *)malloc(8 * sizeof(int)), sum;
    if (never[3] > 0) puts("positive"); // error: uninitialized
    for (int i = 0; i < 4; i++) sum += i; // error: uninitialized
    printf("%d\n", sum);
}
