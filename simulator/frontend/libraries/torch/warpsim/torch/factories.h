// The functions that make a tensor.
#pragma once
#include <warpsim/torch/copies.h>

namespace at {

inline Tensor empty(IntArrayRef sizes, TensorOptions options = {}, optional<MemoryFormat> format = nullopt) {
    return native::allocate("torch::empty", sizes, format ? options.memory_format(*format) : options);
}
inline Tensor empty_strided(IntArrayRef sizes, IntArrayRef strides, TensorOptions options = {}) {
    return native::allocate("torch::empty_strided", sizes, strides, options);
}
inline Tensor empty_like(const Tensor &model, TensorOptions options = {}, optional<MemoryFormat> format = nullopt) {
    return native::allocate_like("torch::empty_like", model, format ? options.memory_format(*format) : options);
}

#define __WS_CONSTANT_FACTORY(name, VALUE) \
    inline Tensor name(IntArrayRef sizes, TensorOptions options = {}) { \
        return native::allocate("torch::" #name, sizes, options).fill_(VALUE); \
    } \
    inline Tensor name##_like(const Tensor &model, TensorOptions options = {}, optional<MemoryFormat> format = nullopt) { \
        return native::allocate_like("torch::" #name "_like", model, format ? options.memory_format(*format) : options).fill_(VALUE); \
    }
__WS_CONSTANT_FACTORY(zeros, 0)
__WS_CONSTANT_FACTORY(ones, 1)

// Without a dtype, a whole number gives int64 and any other float.
inline TensorOptions __typed_for(const Scalar &value, TensorOptions options) {
    return TensorOptions(value.isFloatingPoint() ? kFloat : value.type()).merge_in(options);
}
inline Tensor full(IntArrayRef sizes, const Scalar &value, TensorOptions options = {}) {
    return native::allocate("torch::full", sizes, __typed_for(value, options)).fill_(value);
}
inline Tensor full_like(const Tensor &model, const Scalar &value, TensorOptions options = {}) {
    return native::allocate_like("torch::full_like", model, options).fill_(value);
}
inline Tensor scalar_tensor(const Scalar &value, TensorOptions options = {}) { return empty({}, options).fill_(value); }

inline Tensor eye(int64_t rows, int64_t columns, TensorOptions options = {}) {
    const Tensor matrix = zeros({rows, columns}, options);
    matrix.as_strided(std::min(rows, columns), columns + 1).fill_(1);
    return matrix;
}
inline Tensor eye(int64_t size, TensorOptions options = {}) { return eye(size, size, options); }

namespace native {
struct Ramp {
    Numbers to;
    Scalar start, step;
    C10_HOST_DEVICE void operator()(int64_t i) const {
        if (isFloatingType(to.type)) to.write(i, start.toDouble() + step.toDouble() * i);
        else to.write(i, start.toLong() + step.toLong() * i);
    }
};
}
inline Tensor arange(const Scalar &start, const Scalar &end, const Scalar &step, TensorOptions options = {}) {
    TORCH_CHECK(step.toDouble() != 0, "step must be nonzero");
    const double count = ::ceil((end.toDouble() - start.toDouble()) / step.toDouble());
    TORCH_CHECK(count >= 0, "upper bound and lower bound inconsistent with step sign");
    const bool is_real = start.isFloatingPoint() || end.isFloatingPoint() || step.isFloatingPoint();
    const Tensor result = native::allocate("torch::arange", (int64_t)count, TensorOptions(is_real ? kFloat : kLong).merge_in(options));
    native::for_each_element(result, native::Ramp{result, start, step});
    return result;
}
inline Tensor arange(const Scalar &start, const Scalar &end, TensorOptions options = {}) { return arange(start, end, 1, options); }
inline Tensor arange(const Scalar &end, TensorOptions options = {}) { return arange(0, end, 1, options); }

inline Tensor from_blob(void *data, IntArrayRef sizes, IntArrayRef strides, std::function<void(void *)> deleter, TensorOptions options = {}) {
    if (options.device().is_cuda()) {
        cudaPointerAttributes attributes;
        C10_CUDA_CHECK(cudaPointerGetAttributes(&attributes, data));
        TORCH_CHECK(attributes.type != cudaMemoryTypeUnregistered,
                    "The specified pointer resides on host memory and is not registered with any CUDA device.");
    }
    const auto storage = std::make_shared<StorageImpl>(data, __span_of(sizes, strides) * options.dtype().itemsize(), options.device());
    storage->deleter = deleter;
    return Tensor(TensorImpl{storage, options.dtype().toScalarType(), sizes.vec(), strides.vec()});
}
inline Tensor from_blob(void *data, IntArrayRef sizes, IntArrayRef strides, TensorOptions options = {}) {
    return from_blob(data, sizes, strides, nullptr, options);
}
inline Tensor from_blob(void *data, IntArrayRef sizes, std::function<void(void *)> deleter, TensorOptions options = {}) {
    return from_blob(data, sizes, contiguous_strides(sizes), deleter, options);
}
inline Tensor from_blob(void *data, IntArrayRef sizes, TensorOptions options = {}) {
    return from_blob(data, sizes, contiguous_strides(sizes), options);
}

inline Tensor cat(TensorList parts, int64_t dim = 0) {
    TORCH_CHECK(!parts.empty(), "torch.cat(): expected a non-empty list of Tensors");
    DimVector sizes = parts[0].sizes().vec();
    ScalarType type = parts[0].scalar_type();
    for (const Tensor &part : parts.slice(1)) {
        native::require_same_device(parts[0], part);
        sizes[maybe_wrap_dim(dim, sizes.size())] += part.size(dim);
        type = promoteTypes(type, part.scalar_type());
    }
    const Tensor joined = native::allocate("torch::cat", sizes, parts[0].options().dtype(type));
    int64_t filled = 0;
    for (const Tensor &part : parts) {
        const Tensor place = joined.narrow(dim, filled, part.size(dim));
        TORCH_CHECK(place.is_same_size(part), "Sizes of tensors must match except in dimension ", dim);
        place.copy_(part);
        filled += part.size(dim);
    }
    return joined;
}
inline Tensor stack(TensorList parts, int64_t dim = 0) {
    std::vector<Tensor> slices;
    for (const Tensor &part : parts) slices.push_back(part.unsqueeze(dim));
    return cat(slices, dim);
}

}

namespace torch {

// What `torch::tensor` takes: a number, a vector, or lists of numbers nested to any depth.
struct __TensorData {
    std::vector<Scalar> values;
    DimVector sizes;

    template <class T, class = std::enable_if_t<__is_convertible(T, Scalar)>> __TensorData(T value) : values(1, Scalar(value)) {}
    template <class T> __TensorData(const std::vector<T> &list) : values(list.begin(), list.end()), sizes(1, list.size()) {}
    template <class T> __TensorData(ArrayRef<T> list) : __TensorData(list.vec()) {}
    __TensorData(std::initializer_list<__TensorData> rows) {
        for (const __TensorData &row : rows) {
            TORCH_CHECK(row.sizes == rows.begin()->sizes, "Expected all sub-lists to have the same sizes");
            values.insert(values.end(), row.values.begin(), row.values.end());
            sizes = row.sizes;
        }
        sizes.insert(sizes.begin(), rows.size());
    }
};

inline Tensor tensor(const __TensorData &data, TensorOptions given = {}) {
    const TensorOptions options = __typed_for(data.values.empty() ? Scalar(0.0) : data.values[0], given);
    const Tensor on_host = native::allocate("torch::tensor", data.sizes, options.device(kCPU));
    const native::Numbers numbers(on_host);
    for (size_t i = 0; i < data.values.size(); i++) numbers.write(i, data.values[i]);
    return on_host.to(options.device());
}

}
