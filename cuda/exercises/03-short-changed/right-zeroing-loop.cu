__global__ void accumulate(const int *in, int *totals, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) totals[i] += in[i];
}

void solve(int *h_values, int n) {
    int *d_in, *d_totals;
    cudaMalloc(&d_in, n * sizeof(int));
    cudaMalloc(&d_totals, n * sizeof(int));
    int *zeros = new int[n];
    for (int i = 0; i < n; i++) zeros[i] = 0;
    cudaMemcpy(d_totals, zeros, n * sizeof(int), cudaMemcpyHostToDevice);
    delete[] zeros;
    cudaMemcpy(d_in, h_values, n * sizeof(int), cudaMemcpyHostToDevice);
    accumulate<<<(n + 127) / 128, 128>>>(d_in, d_totals, n);
    accumulate<<<(n + 127) / 128, 128>>>(d_in, d_totals, n);
    cudaMemcpy(h_values, d_totals, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_in);
    cudaFree(d_totals);
}
