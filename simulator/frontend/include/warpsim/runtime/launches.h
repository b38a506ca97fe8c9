// Launches, kernel attributes and occupancy.
#pragma once
__host__ __device__ cudaError_t __ws_launch(const void *kernel, const dim3 *grid, const dim3 *block, size_t shared_bytes,
                                            cudaStream_t stream, void **arguments);
// `cluster` is null, or points to three sizes.
cudaError_t __ws_launch_configured(const void *kernel, const dim3 *grid, const dim3 *block, size_t shared_bytes,
                                   cudaStream_t stream, void **arguments, const void *cluster, bool cooperative);

template <class K>
cudaError_t cudaLaunchKernel(K kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes = 0,
                             cudaStream_t stream = 0) {
    return __ws_launch((const void *)kernel, &grid, &block, shared_bytes, stream, arguments);
}
template <class K>
cudaError_t cudaLaunchCooperativeKernel(K kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes = 0,
                                        cudaStream_t stream = 0) {
    return __ws_launch_configured((const void *)kernel, &grid, &block, shared_bytes, stream, arguments, nullptr, true);
}

struct cudaLaunchAttribute { cudaLaunchAttributeID id; cudaLaunchAttributeValue val; };
struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute *attrs;
    unsigned numAttrs;
};
inline const cudaLaunchAttributeValue *__ws_launch_attribute(const cudaLaunchConfig_t *c, cudaLaunchAttributeID id) {
    for (unsigned i = 0; i < c->numAttrs; i++)
        if (c->attrs[i].id == id) return &c->attrs[i].val;
    return nullptr;
}
inline cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *c, const void *kernel, void **arguments) {
    const cudaLaunchAttributeValue *cooperative = __ws_launch_attribute(c, cudaLaunchAttributeCooperative);
    return __ws_launch_configured(kernel, &c->gridDim, &c->blockDim, c->dynamicSmemBytes, c->stream, arguments,
                                  __ws_launch_attribute(c, cudaLaunchAttributeClusterDimension),
                                  cooperative && cooperative->cooperative);
}
template <class... Parameters>
cudaError_t __ws_launch_converted(const cudaLaunchConfig_t *config, const void *kernel, Parameters... values) {
    void *arguments[] = {(void *)&values..., nullptr};
    return cudaLaunchKernelExC(config, kernel, arguments);
}
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...), Arguments... values) {
    return __ws_launch_converted<Parameters...>(config, (const void *)kernel, values...);
}

enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8, cudaFuncAttributePreferredSharedMemoryCarveout,
    cudaFuncAttributeNonPortableClusterSizeAllowed = 14, cudaFuncAttributeClusterSchedulingPolicyPreference
};
enum cudaSharedCarveout {
    cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1, cudaSharedmemCarveoutMaxShared = 100
};
struct cudaFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA, maxDynamicSharedSizeBytes;
    int preferredShmemCarveout;
};
cudaError_t __ws_kernel_attributes(const char *call, cudaFuncAttributes *out, const void *kernel);
cudaError_t __ws_set_kernel_attribute(const char *call, const void *kernel, int attribute, int value);
template <class K> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *out, K kernel) {
    return __ws_kernel_attributes("cudaFuncGetAttributes", out, (const void *)kernel);
}
template <class K> cudaError_t cudaFuncSetAttribute(K kernel, cudaFuncAttribute attribute, int value) {
    return __ws_set_kernel_attribute("cudaFuncSetAttribute", (const void *)kernel, attribute, value);
}
template <class K> cudaError_t cudaFuncSetCacheConfig(K kernel, cudaFuncCache cache) {
    const int carveout = cache == cudaFuncCachePreferL1 ? 0 : cache == cudaFuncCachePreferEqual ? 50 : -1;
    return __ws_set_kernel_attribute("cudaFuncSetCacheConfig", (const void *)kernel, cudaFuncAttributePreferredSharedMemoryCarveout, carveout);
}
template <class K> cudaError_t cudaFuncSetSharedMemConfig(K, cudaSharedMemConfig) {
    return __ws_status("cudaFuncSetSharedMemConfig");
}

#define cudaOccupancyDefault 0
#define cudaOccupancyDisableCachingOverride 1
cudaError_t __ws_resident_blocks(const char *call, int *out, const void *kernel, int threads, size_t shared_bytes);
template <class K>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *out, K kernel, int threads, size_t shared_bytes) {
    return __ws_resident_blocks("cudaOccupancyMaxActiveBlocksPerMultiprocessor", out, (const void *)kernel, threads,
                                shared_bytes);
}
template <class K>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *out, K kernel, int threads, size_t shared_bytes,
                                                                   unsigned) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(out, kernel, threads, shared_bytes);
}

// The largest block among those that keep the most threads resident.
template <class K, class SharedBytes>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid, int *block, K kernel, SharedBytes shared_bytes,
                                                           int limit = 0) {
    cudaFuncAttributes attributes;
    attributes.maxThreadsPerBlock = 0;
    cudaError_t error = cudaFuncGetAttributes(&attributes, kernel);
    if (limit <= 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;
    int most_threads = 0;
    *grid = *block = 0;
    for (int rounded = (limit + 31) / 32 * 32; rounded > 0; rounded -= 32) {
        int threads = rounded < limit ? rounded : limit, blocks = 0;
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes(threads));
        if (blocks * threads <= most_threads) continue;
        most_threads = blocks * threads;
        *grid = blocks * __ws_attribute(cudaDevAttrMultiProcessorCount);
        *block = threads;
    }
    return error;
}
struct __ws_fixed_bytes {
    size_t bytes;
    size_t operator()(int) const { return bytes; }
};
template <class K>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, K kernel, size_t shared_bytes = 0, int limit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid, block, kernel, __ws_fixed_bytes{shared_bytes}, limit);
}

cudaError_t __ws_cluster_limits(const char *call, const void *kernel, const void *cluster, int *blocks, int *most_blocks);
template <class K> cudaError_t cudaOccupancyMaxPotentialClusterSize(int *out, K kernel, const cudaLaunchConfig_t *) {
    int blocks;
    return __ws_cluster_limits("cudaOccupancyMaxPotentialClusterSize", (const void *)kernel, nullptr, &blocks, out);
}
// A GPU may hold fewer, because a cluster's blocks must run on neighbouring SMs.
template <class K> cudaError_t cudaOccupancyMaxActiveClusters(int *out, K kernel, const cudaLaunchConfig_t *c) {
    int blocks = 1, most_blocks, per_sm = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, kernel, c->blockDim.x * c->blockDim.y * c->blockDim.z, c->dynamicSmemBytes);
    const cudaError_t error = __ws_cluster_limits("cudaOccupancyMaxActiveClusters", (const void *)kernel,
                                                  __ws_launch_attribute(c, cudaLaunchAttributeClusterDimension), &blocks, &most_blocks);
    *out = per_sm * __ws_attribute(cudaDevAttrMultiProcessorCount) / blocks;
    return error;
}
