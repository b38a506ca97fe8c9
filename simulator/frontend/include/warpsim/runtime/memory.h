// Allocating, copying and filling memory.
#pragma once
enum cudaMemcpyKind {
    cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault
};
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };
#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4
#define cudaHostRegisterDefault 0
#define cudaHostRegisterPortable 1
#define cudaHostRegisterMapped 2
#define cudaHostRegisterReadOnly 8
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaMemAttachSingle 4

struct cudaExtent { size_t width, height, depth; };
struct cudaPos { size_t x, y, z; };
struct cudaPitchedPtr { void *ptr; size_t pitch, xsize, ysize; };
struct cudaMemcpy3DParms {
    struct cudaArray *srcArray;
    cudaPos srcPos;
    cudaPitchedPtr srcPtr;
    struct cudaArray *dstArray;
    cudaPos dstPos;
    cudaPitchedPtr dstPtr;
    cudaExtent extent;
    cudaMemcpyKind kind;
};
inline cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) { return {width, height, depth}; }
inline cudaPos make_cudaPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
inline cudaPitchedPtr make_cudaPitchedPtr(void *pointer, size_t pitch, size_t width, size_t height) {
    return {pointer, pitch, width, height};
}

// Allocation

cudaError_t __ws_allocate(const char *call, void **out, size_t size, cudaMemoryType type, bool has_valid_flags = true);
inline cudaError_t cudaMalloc(void **out, size_t size) { return __ws_allocate("cudaMalloc", out, size, cudaMemoryTypeDevice); }
template <class T> cudaError_t cudaMalloc(T **out, size_t size) { return cudaMalloc((void **)out, size); }
inline cudaError_t cudaMallocManaged(void **out, size_t size, unsigned flags = cudaMemAttachGlobal) {
    return __ws_allocate("cudaMallocManaged", out, size, cudaMemoryTypeManaged, flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
}
template <class T> cudaError_t cudaMallocManaged(T **out, size_t size, unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged((void **)out, size, flags);
}
template <class T> cudaError_t cudaMallocHost(T **out, size_t size, unsigned flags = 0) {
    return __ws_allocate("cudaMallocHost", (void **)out, size, cudaMemoryTypeHost, flags < 8);
}
template <class T> cudaError_t cudaHostAlloc(T **out, size_t size, unsigned flags) {
    return __ws_allocate("cudaHostAlloc", (void **)out, size, cudaMemoryTypeHost, flags < 8);
}
template <class T> cudaError_t cudaMallocPitch(T **out, size_t *pitch, size_t width, size_t height) {
    if (!pitch) return __ws_status("cudaMallocPitch", false);
    *pitch = height ? (width + 511) / 512 * 512 : 0;
    return __ws_allocate("cudaMallocPitch", (void **)out, *pitch * height, cudaMemoryTypeDevice);
}
inline cudaError_t cudaMalloc3D(cudaPitchedPtr *out, cudaExtent extent) {
    *out = {nullptr, 0, extent.width, extent.height};
    return cudaMallocPitch(&out->ptr, &out->pitch, extent.width, extent.height * extent.depth);
}
cudaError_t cudaFree(void *pointer);
cudaError_t cudaFreeHost(void *pointer);
cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes);

cudaError_t __ws_allocate_in_stream(const char *call, void **out, size_t size, cudaStream_t stream);
template <class T> cudaError_t cudaMallocAsync(T **out, size_t size, cudaStream_t stream) {
    return __ws_allocate_in_stream("cudaMallocAsync", (void **)out, size, stream);
}
cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream);

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned flags);
cudaError_t cudaHostUnregister(void *pointer);

struct cudaPointerAttributes { cudaMemoryType type; int device; void *devicePointer, *hostPointer; };
cudaMemoryType __ws_memory_type(const void *pointer);
inline cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *out, const void *pointer) {
    cudaMemoryType type = __ws_memory_type(pointer);
    *out = {type, type ? 0 : cudaInvalidDeviceId, type ? (void *)pointer : nullptr,
            type == cudaMemoryTypeDevice ? nullptr : (void *)pointer};
    return __ws_status("cudaPointerGetAttributes");
}
template <class T> cudaError_t cudaHostGetDevicePointer(T **out, void *host, unsigned flags) {
    bool mapped = __ws_memory_type(host) == cudaMemoryTypeHost && !flags;
    if (mapped) *out = (T *)host;
    return __ws_status("cudaHostGetDevicePointer", mapped);
}

// Copies. Each is a box of `depth` slices of `height` rows of `width` bytes.

cudaError_t __ws_copy(const char *call, bool blocking, cudaStream_t stream, cudaMemcpyKind kind, void *to,
                      const void *from, size_t width, size_t height = 1, size_t to_pitch = ~0UL,
                      size_t from_pitch = ~0UL, size_t depth = 1, size_t to_slice = 0, size_t from_slice = 0);
inline cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
    return __ws_copy("cudaMemcpy", true, 0, kind, to, from, size);
}
inline cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind, cudaStream_t stream = 0) {
    return __ws_copy("cudaMemcpyAsync", false, stream, kind, to, from, size);
}
inline cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
    return __ws_copy("cudaMemcpy2D", true, 0, kind, to, from, width, height, to_pitch, from_pitch);
}
inline cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                                     size_t height, cudaMemcpyKind kind, cudaStream_t stream = 0) {
    return __ws_copy("cudaMemcpy2DAsync", false, stream, kind, to, from, width, height, to_pitch, from_pitch);
}
inline char *__ws_corner(const cudaPitchedPtr &box, const cudaPos &at) {
    return (char *)box.ptr + (at.z * box.ysize + at.y) * box.pitch + at.x;
}
inline cudaError_t __ws_copy_box(const char *call, bool blocking, cudaStream_t stream, const cudaMemcpy3DParms *p) {
    const cudaPitchedPtr &to = p->dstPtr, &from = p->srcPtr;
    return __ws_copy(call, blocking, stream, p->kind, __ws_corner(to, p->dstPos), __ws_corner(from, p->srcPos),
                     p->extent.width, p->extent.height, to.pitch, from.pitch, p->extent.depth, to.pitch * to.ysize,
                     from.pitch * from.ysize);
}
inline cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *p) { return __ws_copy_box("cudaMemcpy3D", true, 0, p); }
inline cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *p, cudaStream_t stream = 0) {
    return __ws_copy_box("cudaMemcpy3DAsync", false, stream, p);
}
inline cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t size,
                                       cudaStream_t stream = 0) {
    if (to_device || from_device) return __ws_device("cudaMemcpyPeer", to_device | from_device);
    return __ws_copy("cudaMemcpyPeer", false, stream, cudaMemcpyDeviceToDevice, to, from, size);
}
inline cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size) {
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, size);
}

// Symbols: a variable may be named, or given by its address as `const void *`.

bool __ws_is_symbol(const void *symbol);
cudaError_t __ws_symbol(const char *call, const void *symbol, size_t *size);
inline cudaError_t __ws_copy_symbol(const char *call, bool blocking, cudaStream_t stream, cudaMemcpyKind kind,
                                    bool to_symbol, const void *symbol, size_t offset, const void *other, size_t size) {
    if (!__ws_is_symbol(symbol)) return __ws_symbol(call, symbol, nullptr);
    // The symbol's end of the copy is on the device, so a direction that says otherwise is none at all.
    if (kind != cudaMemcpyDefault && !(kind & (to_symbol ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost)))
        kind = (cudaMemcpyKind)(cudaMemcpyDefault + 1);
    char *at = (char *)symbol + offset;
    return __ws_copy(call, blocking, stream, kind, to_symbol ? at : (char *)other, to_symbol ? (char *)other : at, size);
}
inline const void *__ws_symbol_address(const void *address) { return address; }
template <class T> const void *__ws_symbol_address(const T &variable) { return (const void *)&variable; }

template <class T>
cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return __ws_copy_symbol("cudaMemcpyToSymbol", true, 0, kind, true, __ws_symbol_address(symbol), offset, from, size);
}
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size, size_t offset = 0,
                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
    return __ws_copy_symbol("cudaMemcpyToSymbolAsync", false, stream, kind, true, __ws_symbol_address(symbol), offset,
                            from, size);
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return __ws_copy_symbol("cudaMemcpyFromSymbol", true, 0, kind, false, __ws_symbol_address(symbol), offset, to, size);
}
template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
    return __ws_copy_symbol("cudaMemcpyFromSymbolAsync", false, stream, kind, false, __ws_symbol_address(symbol), offset,
                            to, size);
}
template <class T> cudaError_t cudaGetSymbolAddress(void **out, const T &symbol) {
    const void *address = __ws_symbol_address(symbol);
    if (__ws_is_symbol(address)) *out = (void *)address;
    return __ws_symbol("cudaGetSymbolAddress", address, nullptr);
}
template <class T> cudaError_t cudaGetSymbolSize(size_t *out, const T &symbol) {
    return __ws_symbol("cudaGetSymbolSize", __ws_symbol_address(symbol), out);
}

// Fills. `width` counts elements of `element_size` bytes.

cudaError_t __ws_fill(const char *call, bool blocking, cudaStream_t stream, void *to, int value, size_t width,
                      size_t height = 1, size_t pitch = ~0UL, unsigned element_size = 1);
inline cudaError_t cudaMemset(void *to, int byte, size_t size) { return __ws_fill("cudaMemset", true, 0, to, byte, size); }
inline cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream = 0) {
    return __ws_fill("cudaMemsetAsync", false, stream, to, byte, size);
}
// A floating-point value converts to a byte without complaint from nvcc, but the elements never get that value.
void __ws_fill_with_real(const char *call);
template <class T> struct __ws_if_real {};
template <> struct __ws_if_real<float> { typedef cudaError_t type; };
template <> struct __ws_if_real<double> { typedef cudaError_t type; };
template <class T> typename __ws_if_real<T>::type cudaMemset(void *to, T value, size_t size) {
    if (value != 0) __ws_fill_with_real("cudaMemset");
    return cudaMemset(to, value > -2e9 && value < 2e9 ? (int)value & 255 : 0, size);
}
template <class T> typename __ws_if_real<T>::type cudaMemsetAsync(void *to, T value, size_t size, cudaStream_t stream = 0) {
    if (value != 0) __ws_fill_with_real("cudaMemsetAsync");
    return cudaMemsetAsync(to, value > -2e9 && value < 2e9 ? (int)value & 255 : 0, size, stream);
}
inline cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height) {
    return __ws_fill("cudaMemset2D", true, 0, to, byte, width, height, pitch);
}
inline cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t stream = 0) {
    return __ws_fill("cudaMemset2DAsync", false, stream, to, byte, width, height, pitch);
}
inline cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int byte, cudaExtent extent, cudaStream_t stream = 0) {
    cudaError_t error = cudaSuccess;
    for (size_t z = 0; z < extent.depth; z++)
        error = __ws_fill("cudaMemset3D", false, stream, __ws_corner(to, make_cudaPos(0, 0, z)), byte, extent.width,
                          extent.height, to.pitch);
    return error;
}
inline cudaError_t cudaMemset3D(cudaPitchedPtr to, int byte, cudaExtent extent) { return cudaMemset3DAsync(to, byte, extent); }

// Hints. Pages do not migrate in a simulation, so these only check their arguments.

enum cudaMemLocationType {
    cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost, cudaMemLocationTypeHostNuma,
    cudaMemLocationTypeHostNumaCurrent
};
struct cudaMemLocation { cudaMemLocationType type; int id; };
enum cudaMemoryAdvise {
    cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly, cudaMemAdviseSetPreferredLocation,
    cudaMemAdviseUnsetPreferredLocation, cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy
};
cudaError_t __ws_uncapturable(const char *call, cudaStream_t stream, bool valid);
inline cudaError_t __ws_hint(const char *call, const void *pointer, size_t size, int device, cudaStream_t stream = 0) {
    if (device != 0 && device != cudaCpuDeviceId) return __ws_device(call, device);
    return __ws_uncapturable(call, stream, size && __ws_memory_type(pointer) == cudaMemoryTypeManaged &&
                                               __ws_memory_type((const char *)pointer + size - 1) == cudaMemoryTypeManaged);
}
inline cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, cudaMemLocation where, unsigned, cudaStream_t stream = 0) {
    return __ws_hint("cudaMemPrefetchAsync", pointer, size, where.type == cudaMemLocationTypeDevice ? where.id : 0, stream);
}
inline cudaError_t cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise, cudaMemLocation) {
    return __ws_hint("cudaMemAdvise", pointer, size, 0);
}
inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void *pointer, size_t = 0, unsigned = cudaMemAttachSingle) {
    return __ws_hint("cudaStreamAttachMemAsync", pointer, 1, 0);
}

typedef struct CUmemPoolHandle_st *cudaMemPool_t;
enum cudaMemPoolAttr { cudaMemPoolAttrReleaseThreshold = 4 };
inline cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *out, int device) {
    *out = (cudaMemPool_t)1;
    return __ws_device("cudaDeviceGetDefaultMemPool", device);
}
inline cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr, void *value) {
    return __ws_status("cudaMemPoolSetAttribute", pool && value);
}
inline cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) { return __ws_status("cudaMemPoolTrimTo", pool != nullptr); }
