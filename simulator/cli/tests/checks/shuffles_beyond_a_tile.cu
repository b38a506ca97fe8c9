// The asserted values are those of an H200.
#include <cassert>
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void beyond(int *out) {
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    const int lane = threadIdx.x;
    assert(tile.shfl_down(lane, 33) == lane + (lane % 8 < 7));
    assert(tile.shfl_up(lane, 33) == lane - (lane % 8 > 0));
    assert(tile.shfl_xor(lane, 33) == (lane ^ 1));
    if (lane < 8) assert(tile.shfl_xor(lane, 9) == lane);
    out[lane] = tile.shfl_xor(lane, 16); // error: sync
}

int main() {
    int *out;
    cudaMalloc(&out, 32 * sizeof(int));
    beyond<<<1, 32>>>(out);
    cudaDeviceSynchronize();
    cudaFree(out);
}
