// NaNs that the host makes, and NaNs that it does or does not fetch.
#include <cstdio>
#include "support.h"

__global__ void in_padding(const float *in, float *out) { out[threadIdx.x] = 1 / in[threadIdx.x] * in[threadIdx.x]; }

__global__ void in_a_result(const float *in, float *out) {
    out[threadIdx.x] = in[threadIdx.x] / in[threadIdx.x]; // warning: arithmetic
}

__global__ void first_of(const float *in, float *out) { *out = in[31]; }

int main(int argc, char **) {
    float *input = zeros<float>(32), *padded = unset<float>(32), *results = unset<float>(32), *last = unset<float>(1);
    for (int i = 0; i < 20; i++) input[i] = i + 1;
    float fetched[32];
    in_a_result<<<1, 32>>>(input, results);
    first_of<<<1, 1>>>(results, last);
    cudaMemcpy(fetched, results, 20 * sizeof(float), cudaMemcpyDeviceToHost);
    cudaMemcpy(fetched, last, sizeof(float), cudaMemcpyDeviceToHost);
    in_padding<<<1, 32>>>(input, padded);
    cudaMemcpy(fetched, padded, 20 * sizeof(float), cudaMemcpyDeviceToHost);

    float *weights = zeros<float>(8), total = 0, worst = 0;
    for (int i = 0; i < 8; i++) total += weights[i];
    for (int i = 0; i < 8; i++) {
        float error = fabsf(weights[i] - total) / total;
        if (error > worst) worst = error;
        worst = fmaxf(worst, error);
        weights[i] = total > 0 ? weights[i] / total : 0;
    }
    printf("%f %f\n", worst, total / total);
    for (int i = 0; i < 8; i++) input[i] = NAN;
    for (int i = 0; i < 8; i++) input[i] = input[i] * 2 + sqrtf(-1.0f);
    for (int i = 0; i < 8; i++) weights[i] /= total; // warning: arithmetic
    float errors[8], uploaded[8];
    for (int i = 0; i < 8; i++) errors[i] = input[20 + i] / total;
    for (int i = 0; i < 8; i++) uploaded[i] = input[20 + i] / total; // warning: arithmetic
    cudaMemcpy(results, uploaded, sizeof uploaded, cudaMemcpyHostToDevice);
    input[0] = total / total;
    double *logs = zeros<double>(8);
    for (int i = 0; i < 8; i++) {
        double value = log(i - 2.0 * argc); // warning: arithmetic
        logs[i] = 2 * value;
    }
}
