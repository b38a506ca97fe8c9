#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include "expect.h"
namespace cg = cooperative_groups;

__device__ int rank_in(cg::thread_group group) {
    group.sync();
    return group.thread_rank();
}

__global__ void tiles() {
    int t = threadIdx.x;
    unsigned lower;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lower));
    EXPECT(__popc(lower) == t % 32);
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
    int whole = rank_in(block), part = rank_in(tile), dynamic = rank_in(cg::tiled_partition(block, 4));
    EXPECT(whole == t && part == t % 8 && dynamic == t % 4 && tile.meta_group_rank() == t / 8);
    int before = cg::exclusive_scan(tile, 2), up = tile.shfl_up(t, 3);
    float2 pair = tile.shfl(make_float2(t, -t), 7);
    unsigned same = tile.match_any(t / 4);
    EXPECT(before == t % 8 * 2 && up == (t % 8 < 3 ? t : t - 3) && pair.y == -(t | 7) && same == (t & 4 ? 0xf0 : 0x0f));

    auto thirds = cg::binary_partition(cg::tiled_partition<32>(block), t % 32 % 3 == 0);
    int members = cg::reduce(thirds, 1, cg::plus<int>()), first = thirds.shfl(t % 32, 0);
    EXPECT(members == thirds.size() && members == (t % 32 % 3 ? 21 : 11) && first == (t % 32 % 3 != 0));
}

__device__ int slots[4];

__global__ void whole_grid() {
    cg::grid_group grid = cg::this_grid();
    if (threadIdx.x == 0) slots[blockIdx.x] = blockIdx.x + 1;
    grid.sync();
    __shared__ int copy[4];
    cg::memcpy_async(cg::this_thread_block(), copy, slots, sizeof copy);
    cg::wait(cg::this_thread_block());
    EXPECT(copy[0] + copy[1] + copy[2] + copy[3] == 10 && grid.size() == 256);
}

int main() {
    tiles<<<1, 64>>>();
    cudaLaunchCooperativeKernel((void *)whole_grid, 4, 64, nullptr);
    return finish();
}
