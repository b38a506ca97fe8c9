// Every point meets every other, a tile at a time. The work between two barriers is long, and all of it is needed.
constexpr int TILE = 128, N = 1024;

__global__ void nearness(const float2 *points, float *out) {
    __shared__ float2 tile[TILE];
    float2 mine = points[blockIdx.x * TILE + threadIdx.x];
    float sum = 0;
    for (int start = 0; start < N; start += TILE) {
        tile[threadIdx.x] = points[start + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < TILE; j++) {
            float dx = tile[j].x - mine.x, dy = tile[j].y - mine.y;
            sum += rsqrtf(dx * dx + dy * dy + 1);
        }
        __syncthreads();
    }
    out[blockIdx.x * TILE + threadIdx.x] = sum;
}

int main() {
    float2 *points;
    float *out;
    cudaMalloc(&points, N * sizeof(float2));
    cudaMalloc(&out, N * sizeof(float));
    cudaMemset(points, 0, N * sizeof(float2));
    nearness<<<N / TILE, TILE>>>(points, out);
    cudaDeviceSynchronize();
}
