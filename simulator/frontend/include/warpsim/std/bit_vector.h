// vector<bool>, whose elements are reached through proxies. Here each takes a whole byte.
#pragma once

namespace std {

class _Bit_reference {
    bool *bit_;

public:
    explicit _Bit_reference(bool &bit) : bit_(&bit) {}
    _Bit_reference(const _Bit_reference &) = default;
    operator bool() const { return *bit_; }
    bool operator~() const { return !*bit_; }
    const _Bit_reference &operator=(bool value) const {
        *bit_ = value;
        return *this;
    }
    const _Bit_reference &operator=(const _Bit_reference &other) const { return *this = (bool)other; }
    void flip() const { *bit_ = !*bit_; }
};
inline void swap(_Bit_reference a, _Bit_reference b) {
    const bool held = a;
    a = b;
    b = held;
}

// Reference is the proxy, or `bool` for a constant iterator.
template <class Reference> struct __bit_iterator {
    typedef random_access_iterator_tag iterator_category;
    typedef bool value_type;
    typedef ptrdiff_t difference_type;
    typedef Reference reference, *pointer;
    bool *__at = nullptr;
    operator __bit_iterator<bool>() const { return {__at}; }
    Reference operator*() const { return Reference(*__at); }
    __bit_iterator &operator+=(ptrdiff_t count) { __at += count; return *this; }
    __bit_iterator &operator++() { return *this += 1; }
    __bit_iterator &operator--() { return *this += -1; }
    template <class R> ptrdiff_t operator-(const __bit_iterator<R> &other) const { return __at - other.__at; }
    template <class R> bool operator==(const __bit_iterator<R> &other) const { return __at == other.__at; }
    __WS_STEPS(__bit_iterator)
    __WS_JUMPS(__bit_iterator)
};

struct __byte_allocator : allocator<bool> {};
template <> class vector<bool, allocator<bool>> {
    typedef vector<bool, __byte_allocator> Bytes;
    Bytes bytes_;
    __like_libstdcxx<16> padding_;

    Bytes::const_iterator place(__bit_iterator<bool> at) const { return Bytes::const_iterator(at.__at); }

public:
    typedef bool value_type, const_reference;
    typedef _Bit_reference reference;
    typedef size_t size_type;
    typedef ptrdiff_t difference_type;
    typedef __bit_iterator<_Bit_reference> iterator;
    typedef __bit_iterator<bool> const_iterator;
    typedef std::reverse_iterator<iterator> reverse_iterator;
    typedef std::reverse_iterator<const_iterator> const_reverse_iterator;

    vector() noexcept {}
    explicit vector(size_t count) : bytes_(count) {}
    vector(size_t count, bool value, const allocator<bool> & = {}) : bytes_(count, value) {}
    template <class I, class = __if_iterator<I>> vector(I first, I last) : bytes_(first, last) {}
    vector(initializer_list<bool> values) : bytes_(values) {}
    template <class A, class B> void assign(A first, B second) { bytes_.assign(first, second); }
    void assign(initializer_list<bool> values) { bytes_.assign(values); }

    size_t size() const { return bytes_.size(); }
    size_t capacity() const { return (bytes_.capacity() + 63) / 64 * 64; }
    iterator begin() { return {bytes_.data()}; }
    iterator end() { return begin() + size(); }
    const_iterator begin() const { return {(bool *)bytes_.data()}; }
    const_iterator end() const { return begin() + size(); }
    __WS_CONTAINER_VIEWS
#define __WS_BIT_ACCESS(CONST, Reference) \
    Reference operator[](size_t index) CONST { return Reference(bytes_[index]); } \
    Reference front() CONST { return (*this)[0]; } \
    Reference back() CONST { return (*this)[size() - 1]; } \
    Reference at(size_t index) CONST { \
        if (index >= size()) __out_of_range("vector<bool>::_M_range_check: __n (which is %zu) >= this->size() (which is %zu)", index, size()); \
        return (*this)[index]; \
    }
    __WS_BIT_ACCESS(, reference)
    __WS_BIT_ACCESS(const, bool)

    void reserve(size_t capacity) { bytes_.reserve(capacity); }
    void shrink_to_fit() { bytes_.shrink_to_fit(); }
    void resize(size_t size, bool value = false) { bytes_.resize(size, value); }
    void clear() { bytes_.clear(); }
    void swap(vector &other) { bytes_.swap(other.bytes_); }
    void flip() {
        for (bool &bit : bytes_) bit = !bit;
    }
    void push_back(bool value) { bytes_.push_back(value); }
    reference emplace_back(bool value = false) { return reference(bytes_.emplace_back(value)); }
    void pop_back() { bytes_.pop_back(); }
    template <class... A> iterator insert(const_iterator before, A... what) { return {bytes_.insert(place(before), what...).__at}; }
    iterator erase(const_iterator first, const_iterator last) { return {bytes_.erase(place(first), place(last)).__at}; }
    iterator erase(const_iterator at) { return erase(at, at + 1); }
};

}
