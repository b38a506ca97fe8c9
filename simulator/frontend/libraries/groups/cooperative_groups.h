// Cooperative groups: the grid, the cluster, the block, tiles of a warp or less, and coalesced threads.
#pragma once

namespace cooperative_groups {

__WS_DEVICE unsigned __block_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__WS_DEVICE unsigned __block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__WS_DEVICE unsigned __lanes_below(unsigned count) { return (unsigned)((1ull << count) - 1); }
__WS_DEVICE unsigned __tile_mask(unsigned size) { return __lanes_below(size) << (__ws_lane() & ~(size - 1)); }

// Any group within a block. Its mask has its lanes, or is zero for the whole block.
class thread_group {
public:
    unsigned __mask;
    __device__ explicit thread_group(unsigned mask) : __mask(mask) {}
    __device__ unsigned long long size() const { return __mask ? __popc(__mask) : __block_size(); }
    __device__ unsigned long long num_threads() const { return size(); }
    __device__ unsigned long long thread_rank() const {
        return __mask ? __popc(__mask & __lanes_below(__ws_lane())) : __block_rank();
    }
    __device__ void sync() const {
        if (__mask) __syncwarp(__mask);
        else __syncthreads();
    }
};

class thread_block : public thread_group {
public:
    __device__ thread_block() : thread_group(0) {}
    __device__ static void sync() { __syncthreads(); }
    __device__ static unsigned size() { return __block_size(); }
    __device__ static unsigned num_threads() { return __block_size(); }
    __device__ static unsigned thread_rank() { return __block_rank(); }
    __device__ static dim3 group_index() { return blockIdx; }
    __device__ static dim3 thread_index() { return threadIdx; }
    __device__ static dim3 group_dim() { return blockDim; }
    __device__ static dim3 dim_threads() { return blockDim; }
};

// Shuffles a value of any type, a word at a time.
template <class T> __WS_DEVICE T __from_lane(unsigned mask, T value, unsigned lane) {
    if constexpr (std::is_arithmetic<T>::value) {
        return (T)__shfl_sync(mask, value, lane);
    } else {
        unsigned words[(sizeof(T) + 3) / 4] = {};
        memcpy(words, &value, sizeof(T));
        for (unsigned i = 0; i < (sizeof(T) + 3) / 4; i++) words[i] = __shfl_sync(mask, words[i], lane);
        memcpy(&value, words, sizeof(T));
        return value;
    }
}

// A group within a warp. Self gives size(), thread_rank(), __lane(rank), and __ranks(lanes) for a ballot.
template <class Self> class __warp_group : public thread_group {
    unsigned meta_rank_, meta_size_;
    __device__ const Self &self() const { return *static_cast<const Self *>(this); }

public:
    __device__ __warp_group(unsigned mask, unsigned meta_rank, unsigned meta_size)
        : thread_group(mask), meta_rank_(meta_rank), meta_size_(meta_size) {}
    __device__ unsigned meta_group_rank() const { return meta_rank_; }
    __device__ unsigned meta_group_size() const { return meta_size_; }
    __device__ void sync() const { __syncwarp(__mask); }
    template <class T> __device__ T shfl(T value, unsigned rank) const {
        return __from_lane(__mask, value, self().__lane(rank % self().size()));
    }
    template <class T> __device__ T shfl_down(T value, unsigned delta) const {
        unsigned rank = self().thread_rank();
        return shfl(value, rank + delta * (rank + delta < self().size()));
    }
    template <class T> __device__ T shfl_up(T value, unsigned delta) const {
        unsigned rank = self().thread_rank();
        return shfl(value, rank - delta * (delta <= rank));
    }
    __device__ int any(int predicate) const { return __any_sync(__mask, predicate); }
    __device__ int all(int predicate) const { return __all_sync(__mask, predicate); }
    __device__ unsigned ballot(int predicate) const { return self().__ranks(__ballot_sync(__mask, predicate)); }
    template <class T> __device__ unsigned match_any(T value) const {
        return self().__ranks(__match_any_sync(__mask, value));
    }
    template <class T> __device__ unsigned match_all(T value, int &all_equal) const {
        return self().__ranks(__match_all_sync(__mask, value, &all_equal));
    }
};

// A tile's parent changes nothing here, so every thread_block_tile<Size, Parent> converts to the plain one.
template <unsigned Size, class Parent = void>
class thread_block_tile : public __warp_group<thread_block_tile<Size, Parent>> {
    static_assert(Size >= 1 && (Size & (Size - 1)) == 0, "a tile's size must be a power of two");
    static_assert(Size <= 32, "thread_block_tile<N>");  // A row of unsupported.txt.

public:
    __device__ thread_block_tile(unsigned meta_rank, unsigned meta_size)
        : __warp_group<thread_block_tile<Size, Parent>>(__tile_mask(Size), meta_rank, meta_size) {}
    template <class Other>
    __device__ thread_block_tile(const thread_block_tile<Size, Other> &tile)
        : __warp_group<thread_block_tile<Size, Parent>>(tile.__mask, tile.meta_group_rank(), tile.meta_group_size()) {}
    __device__ static constexpr unsigned size() { return Size; }
    __device__ static constexpr unsigned num_threads() { return Size; }
    __device__ static unsigned thread_rank() { return __ws_lane() & (Size - 1); }
    __device__ static unsigned __lane(unsigned rank) { return (__ws_lane() & ~(Size - 1)) + rank; }
    __device__ static unsigned __ranks(unsigned lanes) { return lanes >> __lane(0); }
    // The instruction reads five bits of a distance. Its xor can reach an earlier tile, but not a later one.
    template <class T> __device__ T shfl_xor(T value, unsigned ranks) const {
        unsigned lane = __ws_lane(), flipped = ranks & 31;
        return __from_lane(this->__mask, value, lane ^ flipped * ((lane ^ flipped) <= (lane | (Size - 1))));
    }
    template <class T> __device__ T shfl_down(T value, unsigned delta) const {
        return __warp_group<thread_block_tile>::shfl_down(value, delta & 31);
    }
    template <class T> __device__ T shfl_up(T value, unsigned delta) const {
        return __warp_group<thread_block_tile>::shfl_up(value, delta & 31);
    }
};

class coalesced_group : public __warp_group<coalesced_group> {
public:
    __device__ coalesced_group(unsigned mask, unsigned meta_rank, unsigned meta_size)
        : __warp_group<coalesced_group>(mask, meta_rank, meta_size) {}
    __device__ unsigned size() const { return __popc(__mask); }
    __device__ unsigned num_threads() const { return size(); }
    __device__ unsigned thread_rank() const { return __popc(__mask & __lanes_below(__ws_lane())); }
    __device__ unsigned __lane(unsigned rank) const {
        unsigned lane = 0;
        for (unsigned step = 16; step; step /= 2) lane += step * (__popc(__mask & __lanes_below(lane + step)) <= rank);
        return lane;
    }
    __device__ unsigned __ranks(unsigned lanes) const {
        unsigned ranks = 0;
        for (unsigned rank = 0; rank < size(); rank++) ranks |= (lanes >> __lane(rank) & 1) << rank;
        return ranks;
    }
};

__device__ unsigned __grid_arrivals, __grid_generation;

class grid_group {
public:
    __device__ static bool is_valid() { return __ws_is_cooperative(); }
    __device__ static unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
    __device__ static unsigned long long block_rank() {
        return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    __device__ static unsigned long long size() { return num_blocks() * __block_size(); }
    __device__ static unsigned long long num_threads() { return size(); }
    __device__ static unsigned long long thread_rank() { return block_rank() * __block_size() + __block_rank(); }
    __device__ static dim3 group_dim() { return gridDim; }
    __device__ static dim3 dim_blocks() { return gridDim; }
    __device__ static dim3 block_index() { return blockIdx; }
    __device__ static dim3 dim_clusters() { return __clusterGridDimInClusters(); }
    __device__ static dim3 cluster_index() { return __clusterIdx(); }
    __device__ static unsigned long long num_clusters() { return num_blocks() / __clusterSizeInBlocks(); }
    __device__ static unsigned long long cluster_rank() {
        const dim3 at = cluster_index(), size = dim_clusters();
        return ((unsigned long long)at.z * size.y + at.y) * size.x + at.x;
    }
    // One thread of each block waits for the last block to arrive, as on a card.
    __device__ static void sync() {
        __ws_require_cooperative();
        __syncthreads();
        if (__block_rank() == 0) {
            unsigned generation = atomicAdd(&__grid_generation, 0u), last = num_blocks() - 1;
            __threadfence();
            if (atomicInc(&__grid_arrivals, last) == last) {
                __threadfence();
                atomicAdd(&__grid_generation, 1u);
            }
            while (atomicAdd(&__grid_generation, 0u) == generation) {}
            __threadfence();
        }
        __syncthreads();
    }
};

class cluster_group {
public:
    struct arrival_token {};
    __device__ static arrival_token barrier_arrive() { return __cluster_barrier_arrive(), arrival_token(); }
    __device__ static void barrier_wait(arrival_token && = {}) { __cluster_barrier_wait(); }
    __device__ static void sync() { barrier_wait(barrier_arrive()); }
    __device__ static unsigned block_rank() { return __clusterRelativeBlockRank(); }
    __device__ static unsigned num_blocks() { return __clusterSizeInBlocks(); }
    __device__ static unsigned thread_rank() { return block_rank() * __block_size() + __block_rank(); }
    __device__ static unsigned num_threads() { return num_blocks() * __block_size(); }
    __device__ static unsigned size() { return num_threads(); }
    __device__ static dim3 block_index() { return __clusterRelativeBlockIdx(); }
    __device__ static dim3 dim_blocks() { return __clusterDim(); }
    __device__ static dim3 dim_threads() {
        const dim3 blocks = dim_blocks();
        return dim3(blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z);
    }
    __device__ static dim3 thread_index() {
        const dim3 at = block_index();
        return dim3(at.x * blockDim.x + threadIdx.x, at.y * blockDim.y + threadIdx.y, at.z * blockDim.z + threadIdx.z);
    }
    __device__ static unsigned query_shared_rank(const void *pointer) { return __cluster_query_shared_rank(pointer); }
    template <class T> __device__ static T *map_shared_rank(T *pointer, int rank) {
        return (T *)__cluster_map_shared_rank((const void *)pointer, rank);
    }
};
__WS_DEVICE cluster_group this_cluster() { return cluster_group(); }

__WS_DEVICE grid_group this_grid() { return grid_group(); }
__WS_DEVICE thread_block this_thread_block() { return thread_block(); }
__WS_DEVICE thread_block_tile<1> this_thread() { return thread_block_tile<1>(__block_rank(), __block_size()); }
__WS_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask(), 0, 1); }

template <unsigned Size, class Parent> __WS_DEVICE thread_block_tile<Size> tiled_partition(const Parent &parent) {
    return thread_block_tile<Size>(parent.thread_rank() / Size, (parent.size() + Size - 1) / Size);
}
__WS_DEVICE thread_group tiled_partition(const thread_group &, unsigned size) {
    return thread_group(__tile_mask(size) & __lanes_below(min(__block_size() - (__block_rank() & ~31u), 32u)));
}
__WS_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
    unsigned tile = parent.thread_rank() / size;
    return coalesced_group(__match_any_sync(parent.__mask, tile), tile, (parent.size() + size - 1) / size);
}
template <class Label> __WS_DEVICE coalesced_group labeled_partition(const thread_group &parent, Label label) {
    unsigned mask = __match_any_sync(parent.__mask, label), first = __ffs(mask) - 1;
    unsigned firsts = __ballot_sync(parent.__mask, __ws_lane() == first);
    return coalesced_group(mask, __popc(firsts & __lanes_below(first)), __popc(firsts));
}
__WS_DEVICE coalesced_group binary_partition(const thread_group &parent, bool predicate) {
    unsigned mask = __match_any_sync(parent.__mask, predicate);
    return coalesced_group(mask, predicate, 2);
}

template <class Group, class F, class... A> __WS_DEVICE void invoke_one(const Group &group, F &&function, A &&...arguments) {
    if (group.thread_rank() == 0) function(std::forward<A>(arguments)...);
}
template <class Group, class F, class... A> __WS_DEVICE auto invoke_one_broadcast(const Group &group, F &&function, A &&...arguments) {
    std::decay_t<decltype(function(std::forward<A>(arguments)...))> result = {};
    if (group.thread_rank() == 0) result = function(std::forward<A>(arguments)...);
    return group.shfl(result, 0);
}

template <class Group> __WS_DEVICE void sync(const Group &group) { group.sync(); }
template <class Group> __WS_DEVICE void synchronize(const Group &group) { group.sync(); }
template <class Group> __WS_DEVICE unsigned long long thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> __WS_DEVICE unsigned long long group_size(const Group &group) { return group.size(); }

#define __WS_GROUP_OPERATION(name, RESULT) \
    template <class T> struct name { __device__ T operator()(T a, T b) const { return RESULT; } };
__WS_GROUP_OPERATION(plus, a + b)
__WS_GROUP_OPERATION(less, b < a ? b : a)
__WS_GROUP_OPERATION(greater, a < b ? b : a)
__WS_GROUP_OPERATION(bit_and, a & b)
__WS_GROUP_OPERATION(bit_or, a | b)
__WS_GROUP_OPERATION(bit_xor, a ^ b)

}
