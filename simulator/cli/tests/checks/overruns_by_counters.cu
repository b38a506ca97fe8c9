// A counter or a thread's index that surely stays in its row is not checked, so these are the ones that only seem to.
__global__ void counters(int *out, int three) {
    int own[3][4];
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 4; k++) own[i][k] = k;
    for (int k = 0; k < 5; k++) own[1][k] = 1; // warning: out-of-bounds
    for (int k = 0; k <= 4; k++) own[1][k] = 2; // warning: out-of-bounds
    for (int k = -1; k < 4; k++) own[1][k] = 3; // warning: out-of-bounds
    for (int k = 0; k < 4; k++) {
        k += three - 1;
        own[1][k] = 4; // warning: out-of-bounds
    }
    int after = 0;
    for (after = 0; after < 4; after++) own[1][after] = 5;
    own[1][after] = 6; // warning: out-of-bounds
    int entered = three + 1;
    if (three == 3) goto inside;
    for (entered = 0; entered < 4; entered++) {
    inside:
        own[1][entered] = 7; // warning: out-of-bounds
    }
    int once = 4;
    do own[1][once] = 8; // warning: out-of-bounds
    while (++once < 4);
    *out = own[1][0];
}

__global__ void threads() {
    __shared__ int tile[3][4];
    tile[1][threadIdx.y] = 1; // warning: out-of-bounds
}

int main() {
    int *out;
    cudaMalloc(&out, sizeof(int));
    counters<<<1, 1>>>(out, 3);
    threads<<<1, dim3(1, 4)>>>();
    threads<<<1, dim3(1, 5)>>>();
    cudaFree(out);
}
