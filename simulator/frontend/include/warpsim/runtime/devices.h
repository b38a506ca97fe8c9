// Device queries, limits and versions.
#pragma once
enum cudaDeviceAttr {
    cudaDevAttrMaxThreadsPerBlock = 1, cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ,
    cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ, cudaDevAttrMaxSharedMemoryPerBlock,
    cudaDevAttrTotalConstantMemory, cudaDevAttrWarpSize, cudaDevAttrMaxPitch, cudaDevAttrMaxRegistersPerBlock,
    cudaDevAttrClockRate, cudaDevAttrTextureAlignment, cudaDevAttrGpuOverlap, cudaDevAttrMultiProcessorCount,
    cudaDevAttrKernelExecTimeout, cudaDevAttrIntegrated, cudaDevAttrCanMapHostMemory, cudaDevAttrComputeMode,
    cudaDevAttrMaxTexture1DWidth, cudaDevAttrMaxTexture2DWidth, cudaDevAttrMaxTexture2DHeight,
    cudaDevAttrMaxTexture3DWidth, cudaDevAttrMaxTexture3DHeight, cudaDevAttrMaxTexture3DDepth,
    cudaDevAttrMaxTexture2DLayeredWidth, cudaDevAttrMaxTexture2DLayeredHeight, cudaDevAttrMaxTexture2DLayeredLayers,
    cudaDevAttrSurfaceAlignment, cudaDevAttrConcurrentKernels, cudaDevAttrEccEnabled, cudaDevAttrPciBusId,
    cudaDevAttrPciDeviceId, cudaDevAttrTccDriver, cudaDevAttrMemoryClockRate, cudaDevAttrGlobalMemoryBusWidth,
    cudaDevAttrL2CacheSize, cudaDevAttrMaxThreadsPerMultiProcessor, cudaDevAttrAsyncEngineCount,
    cudaDevAttrUnifiedAddressing, cudaDevAttrMaxTexture1DLayeredWidth, cudaDevAttrMaxTexture1DLayeredLayers,
    cudaDevAttrPciDomainId = 50, cudaDevAttrTexturePitchAlignment, cudaDevAttrComputeCapabilityMajor = 75,
    cudaDevAttrComputeCapabilityMinor, cudaDevAttrStreamPrioritiesSupported = 78, cudaDevAttrGlobalL1CacheSupported,
    cudaDevAttrLocalL1CacheSupported, cudaDevAttrMaxSharedMemoryPerMultiprocessor,
    cudaDevAttrMaxRegistersPerMultiprocessor, cudaDevAttrManagedMemory, cudaDevAttrIsMultiGpuBoard,
    cudaDevAttrMultiGpuBoardGroupID, cudaDevAttrHostNativeAtomicSupported,
    cudaDevAttrSingleToDoublePrecisionPerfRatio, cudaDevAttrPageableMemoryAccess,
    cudaDevAttrConcurrentManagedAccess, cudaDevAttrComputePreemptionSupported,
    cudaDevAttrCanUseHostPointerForRegisteredMem, cudaDevAttrCooperativeLaunch = 95,
    cudaDevAttrMaxSharedMemoryPerBlockOptin = 97, cudaDevAttrHostRegisterSupported = 99,
    cudaDevAttrPageableMemoryAccessUsesHostPageTables, cudaDevAttrDirectManagedMemAccessFromHost,
    cudaDevAttrMaxBlocksPerMultiprocessor = 106, cudaDevAttrMaxPersistingL2CacheSize = 108,
    cudaDevAttrMaxAccessPolicyWindowSize, cudaDevAttrReservedSharedMemoryPerBlock = 111,
    cudaDevAttrMemoryPoolsSupported = 115, cudaDevAttrClusterLaunch = 120,
};
enum cudaComputeMode {
    cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited, cudaComputeModeExclusiveProcess
};
enum cudaLimit {
    cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize, cudaLimitDevRuntimeSyncDepth,
    cudaLimitDevRuntimePendingLaunchCount, cudaLimitMaxL2FetchGranularity, cudaLimitPersistingL2CacheSize
};
enum cudaFuncCache { cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual };
enum cudaSharedMemConfig { cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte };
#define cudaDeviceScheduleAuto 0
#define cudaDeviceScheduleSpin 1
#define cudaDeviceScheduleYield 2
#define cudaDeviceScheduleBlockingSync 4
#define cudaDeviceBlockingSync 4
#define cudaDeviceMapHost 8
#define cudaDeviceLmemResizeToMax 16
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

// Each property that is also an attribute: its type, its field and the attribute.
#define __WS_PROPERTIES(X) \
    X(size_t, sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock) \
    X(int, regsPerBlock, cudaDevAttrMaxRegistersPerBlock) \
    X(int, warpSize, cudaDevAttrWarpSize) \
    X(size_t, memPitch, cudaDevAttrMaxPitch) \
    X(int, maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock) \
    X(size_t, totalConstMem, cudaDevAttrTotalConstantMemory) \
    X(int, major, cudaDevAttrComputeCapabilityMajor) \
    X(int, minor, cudaDevAttrComputeCapabilityMinor) \
    X(size_t, textureAlignment, cudaDevAttrTextureAlignment) \
    X(size_t, texturePitchAlignment, cudaDevAttrTexturePitchAlignment) \
    X(size_t, surfaceAlignment, cudaDevAttrSurfaceAlignment) \
    X(int, multiProcessorCount, cudaDevAttrMultiProcessorCount) \
    X(int, integrated, cudaDevAttrIntegrated) \
    X(int, canMapHostMemory, cudaDevAttrCanMapHostMemory) \
    X(int, maxTexture1D, cudaDevAttrMaxTexture1DWidth) \
    X(int, concurrentKernels, cudaDevAttrConcurrentKernels) \
    X(int, ECCEnabled, cudaDevAttrEccEnabled) \
    X(int, pciBusID, cudaDevAttrPciBusId) \
    X(int, pciDeviceID, cudaDevAttrPciDeviceId) \
    X(int, pciDomainID, cudaDevAttrPciDomainId) \
    X(int, tccDriver, cudaDevAttrTccDriver) \
    X(int, asyncEngineCount, cudaDevAttrAsyncEngineCount) \
    X(int, unifiedAddressing, cudaDevAttrUnifiedAddressing) \
    X(int, memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth) \
    X(int, l2CacheSize, cudaDevAttrL2CacheSize) \
    X(int, persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize) \
    X(int, maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor) \
    X(int, streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported) \
    X(int, globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported) \
    X(int, localL1CacheSupported, cudaDevAttrLocalL1CacheSupported) \
    X(size_t, sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor) \
    X(int, regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor) \
    X(int, managedMemory, cudaDevAttrManagedMemory) \
    X(int, isMultiGpuBoard, cudaDevAttrIsMultiGpuBoard) \
    X(int, multiGpuBoardGroupID, cudaDevAttrMultiGpuBoardGroupID) \
    X(int, hostNativeAtomicSupported, cudaDevAttrHostNativeAtomicSupported) \
    X(int, pageableMemoryAccess, cudaDevAttrPageableMemoryAccess) \
    X(int, concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess) \
    X(int, computePreemptionSupported, cudaDevAttrComputePreemptionSupported) \
    X(int, canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem) \
    X(int, cooperativeLaunch, cudaDevAttrCooperativeLaunch) \
    X(size_t, sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin) \
    X(int, pageableMemoryAccessUsesHostPageTables, cudaDevAttrPageableMemoryAccessUsesHostPageTables) \
    X(int, directManagedMemAccessFromHost, cudaDevAttrDirectManagedMemAccessFromHost) \
    X(int, maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor) \
    X(int, accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize) \
    X(size_t, reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock) \
    X(int, hostRegisterSupported, cudaDevAttrHostRegisterSupported) \
    X(int, memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported) \
    X(int, clusterLaunch, cudaDevAttrClusterLaunch)
#define __WS_REMOVED_PROPERTIES(X) \
    X(int, clockRate, cudaDevAttrClockRate) \
    X(int, memoryClockRate, cudaDevAttrMemoryClockRate) \
    X(int, deviceOverlap, cudaDevAttrGpuOverlap) \
    X(int, kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout) \
    X(int, computeMode, cudaDevAttrComputeMode) \
    X(int, singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio)
#define __WS_FIELD(type, field, attribute) type field;
#define __WS_REMOVED_FIELD(type, field, attribute) \
    __attribute__((removed("cudaDeviceGetAttribute"))) type field;
#define __WS_READ_FIELD(type, field, attribute) out->field = __ws_attribute(attribute);

struct cudaUUID_t { char bytes[16]; };
struct cudaDeviceProp {
    char name[256];
    cudaUUID_t uuid;
    size_t totalGlobalMem;
    int maxThreadsDim[3], maxGridSize[3];
    int maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2], maxTexture2DLayered[3];
    __WS_PROPERTIES(__WS_FIELD)
    __WS_REMOVED_PROPERTIES(__WS_REMOVED_FIELD)
};

cudaError_t __ws_device(const char *call, int device);
int __ws_attribute(int attribute);
size_t __ws_device_memory();

inline void __ws_attributes(int *out, int first, int count) {
    for (int i = 0; i < count; i++) out[i] = __ws_attribute(first + i);
}

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *out, int device) {
    if (!out) return __ws_status("cudaGetDeviceProperties", false);
    if (device) return __ws_device("cudaGetDeviceProperties", device);
    memset(out, 0, sizeof *out);
    __WS_PROPERTIES(__WS_READ_FIELD)
    __WS_REMOVED_PROPERTIES(__WS_READ_FIELD)
    snprintf(out->name, sizeof out->name, "warpsim sm_%d%d (simulated)", out->major, out->minor);
    out->totalGlobalMem = __ws_device_memory();
    __ws_attributes(out->maxThreadsDim, cudaDevAttrMaxBlockDimX, 3);
    __ws_attributes(out->maxGridSize, cudaDevAttrMaxGridDimX, 3);
    __ws_attributes(out->maxTexture2D, cudaDevAttrMaxTexture2DWidth, 2);
    __ws_attributes(out->maxTexture3D, cudaDevAttrMaxTexture3DWidth, 3);
    __ws_attributes(out->maxTexture1DLayered, cudaDevAttrMaxTexture1DLayeredWidth, 2);
    __ws_attributes(out->maxTexture2DLayered, cudaDevAttrMaxTexture2DLayeredWidth, 3);
    return cudaSuccess;
}

inline cudaError_t __ws_answer(const char *call, int *out, int value, int device = 0) {
    if (!out) return __ws_status(call, false);
    if (!device) *out = value;
    return __ws_device(call, device);
}
inline cudaError_t cudaDeviceGetAttribute(int *out, cudaDeviceAttr attribute, int device) {
    const int last_attribute = 147;
    if (attribute < 1 || attribute > last_attribute) return __ws_status("cudaDeviceGetAttribute", false);
    return __ws_answer("cudaDeviceGetAttribute", out, __ws_attribute(attribute), device);
}
inline cudaError_t cudaGetDeviceCount(int *out) { return __ws_answer("cudaGetDeviceCount", out, 1); }
inline cudaError_t cudaGetDevice(int *out) { return __ws_answer("cudaGetDevice", out, 0); }
inline cudaError_t cudaChooseDevice(int *out, const cudaDeviceProp *) { return __ws_answer("cudaChooseDevice", out, 0); }
inline cudaError_t cudaSetDevice(int device) { return __ws_device("cudaSetDevice", device); }
inline cudaError_t cudaInitDevice(int device, unsigned, unsigned) { return __ws_device("cudaInitDevice", device); }
inline cudaError_t cudaDriverGetVersion(int *out) { return __ws_answer("cudaDriverGetVersion", out, CUDART_VERSION); }
inline cudaError_t cudaRuntimeGetVersion(int *out) { return __ws_answer("cudaRuntimeGetVersion", out, CUDART_VERSION); }
inline cudaError_t cudaDeviceGetPCIBusId(char *out, int size, int device) {
    snprintf(out, size, "0000:00:00.0");
    return __ws_device("cudaDeviceGetPCIBusId", device);
}

// There is one device, and it is not its own peer.
inline cudaError_t cudaDeviceCanAccessPeer(int *out, int device, int peer) {
    return __ws_answer("cudaDeviceCanAccessPeer", out, 0, device | peer);
}
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
cudaError_t cudaDeviceDisablePeerAccess(int peer);

// Settings that change only speed are remembered, and have no other effect.
struct __ws_device_settings { unsigned flags; cudaFuncCache cache; };
inline __ws_device_settings &__ws_settings() {
    static __ws_device_settings settings;
    return settings;
}
inline cudaError_t cudaSetDeviceFlags(unsigned flags) {
    // The three lowest bits each choose a way to wait.
    const unsigned schedule = flags & 7;
    const bool valid = flags < 256 && !(schedule & (schedule - 1));
    if (valid) __ws_settings().flags = flags;
    return __ws_status("cudaSetDeviceFlags", valid);
}
inline cudaError_t cudaGetDeviceFlags(unsigned *out) {
    return __ws_answer("cudaGetDeviceFlags", (int *)out, __ws_settings().flags | cudaDeviceMapHost);
}
inline cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cache) {
    __ws_settings().cache = cache;
    return __ws_status("cudaDeviceSetCacheConfig");
}
inline cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *out) {
    return __ws_answer("cudaDeviceGetCacheConfig", (int *)out, __ws_settings().cache);
}
inline cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return __ws_status("cudaDeviceSetSharedMemConfig"); }
inline cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *out) {
    return __ws_answer("cudaDeviceGetSharedMemConfig", (int *)out, cudaSharedMemBankSizeFourByte);
}
inline cudaError_t cudaCtxResetPersistingL2Cache() { return __ws_status("cudaCtxResetPersistingL2Cache"); }

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaDeviceGetLimit(size_t *out, cudaLimit limit);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDeviceReset();
