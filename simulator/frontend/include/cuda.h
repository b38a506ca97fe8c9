// Of the driver API, only tensor maps are simulated.
#pragma once
#define __cuda_cuda_h__
#include <cuda_runtime.h>
#define CUDA_VERSION CUDART_VERSION
#define CUDAAPI

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef enum cudaError_enum { CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE } CUresult;

inline CUresult cuInit(unsigned flags) { return flags ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS; }
inline CUresult __ws_describe(CUresult error, const char **out, const char *success, const char *invalid) {
    *out = error == CUDA_SUCCESS ? success : error == CUDA_ERROR_INVALID_VALUE ? invalid : nullptr;
    return *out ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
inline CUresult cuGetErrorName(CUresult error, const char **out) {
    return __ws_describe(error, out, "CUDA_SUCCESS", "CUDA_ERROR_INVALID_VALUE");
}
inline CUresult cuGetErrorString(CUresult error, const char **out) {
    return __ws_describe(error, out, "no error", "invalid argument");
}

typedef struct alignas(64) CUtensorMap_st { cuuint64_t opaque[16]; } CUtensorMap;

enum CUtensorMapDataType {
    CU_TENSOR_MAP_DATA_TYPE_UINT8, CU_TENSOR_MAP_DATA_TYPE_UINT16, CU_TENSOR_MAP_DATA_TYPE_UINT32,
    CU_TENSOR_MAP_DATA_TYPE_INT32, CU_TENSOR_MAP_DATA_TYPE_UINT64, CU_TENSOR_MAP_DATA_TYPE_INT64,
    CU_TENSOR_MAP_DATA_TYPE_FLOAT16, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
    CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ, CU_TENSOR_MAP_DATA_TYPE_TFLOAT32,
    CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ
};
enum CUtensorMapInterleave { CU_TENSOR_MAP_INTERLEAVE_NONE };
enum CUtensorMapSwizzle {
    CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_SWIZZLE_32B, CU_TENSOR_MAP_SWIZZLE_64B, CU_TENSOR_MAP_SWIZZLE_128B
};
enum CUtensorMapL2promotion {
    CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_L2_PROMOTION_L2_64B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
    CU_TENSOR_MAP_L2_PROMOTION_L2_256B
};
enum CUtensorMapFloatOOBfill { CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA };

CUresult cuTensorMapEncodeTiled(CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank, void *address,
                                const cuuint64_t *sizes, const cuuint64_t *strides, const cuuint32_t *box,
                                const cuuint32_t *steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill);
CUresult cuTensorMapReplaceAddress(CUtensorMap *map, void *address);

// The way to reach those two without linking to the driver.
enum cudaDriverEntryPointQueryResult {
    cudaDriverEntryPointSuccess, cudaDriverEntryPointSymbolNotFound, cudaDriverEntryPointVersionNotSufficent
};
enum cudaGetDriverEntryPointFlags { cudaEnableDefault, cudaEnableLegacyStream, cudaEnablePerThreadDefaultStream };
// No runtime has this, so a call stops the run as unsupported.
void __ws_other_driver_functions();
inline cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long,
                                           cudaDriverEntryPointQueryResult *result = nullptr) {
    if (!strcmp(name, "cuTensorMapEncodeTiled")) *function = (void *)cuTensorMapEncodeTiled;
    else if (!strcmp(name, "cuTensorMapReplaceAddress")) *function = (void *)cuTensorMapReplaceAddress;
    else __ws_other_driver_functions();
    if (result) *result = cudaDriverEntryPointSuccess;
    return cudaSuccess;
}
inline cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned, unsigned long long flags,
                                                    cudaDriverEntryPointQueryResult *result = nullptr) {
    return cudaGetDriverEntryPoint(name, function, flags, result);
}
