// How tensors and c10's small types pass to and from a caller outside the program. See <warpsim/exports.h>.
#pragma once
#include <warpsim/exports.h>
#include <warpsim/torch/factories.h>

// An argument borrows the caller's memory. A result stays alive until the next call.
template <> struct __ws_binding<at::Tensor> {
    static const char *type() { return "Tensor"; }
    static at::Tensor read(const __ws_value &value) {
        __ws_expect(value.kind == __ws_array, "a tensor", value);
        const at::TensorOptions options = at::dtype((at::ScalarType)value.dtype).device(value.on_device ? at::kCUDA : at::kCPU);
        const at::IntArrayRef sizes(value.sizes, value.count), strides(value.strides, value.count);
        // An empty array has no memory, and `from_blob` refuses a null pointer.
        return value.data ? at::from_blob(value.data, sizes, strides, options) : at::empty_strided(sizes, strides, options);
    }
    static __ws_value write(const at::Tensor &given) {
        if (!given.defined()) return __ws_value_of(__ws_none);
        const at::Tensor &tensor = __ws_keep(given);
        __ws_value value = __ws_value_of(__ws_array);
        value.data = tensor.data_ptr();
        value.dtype = (long)tensor.scalar_type();
        value.on_device = tensor.is_cuda();
        value.count = tensor.dim();
        value.sizes = tensor.__impl().sizes.data();
        value.strides = tensor.__impl().strides.data();
        return value;
    }
};

template <class T> struct __ws_binding<c10::ArrayRef<T>> {
    static const char *type() { return "list"; }
    static c10::ArrayRef<T> read(const __ws_value &value) { return __ws_keep(__ws_binding<std::vector<T>>::read(value)); }
    static __ws_value write(c10::ArrayRef<T> values) { return __ws_binding<std::vector<T>>::write(values.vec()); }
};

template <> struct __ws_binding<c10::Scalar> {
    static const char *type() { return "float"; }
    static c10::Scalar read(const __ws_value &value) {
        if (value.kind == __ws_bool) return value.integer != 0;
        if (value.kind == __ws_int) return value.integer;
        return __ws_binding<double>::read(value);
    }
    static __ws_value write(const c10::Scalar &value) {
        if (value.isBoolean()) return __ws_binding<bool>::write(value.toBool());
        return value.isFloatingPoint() ? __ws_binding<double>::write(value.toDouble()) : __ws_binding<long>::write(value.toLong());
    }
};
