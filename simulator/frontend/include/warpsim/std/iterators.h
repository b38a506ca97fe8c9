// Iterator traits and adaptors, and what every container shares.
#pragma once

namespace std {

// Pads a class to the size that libstdc++ gives it, which a program can print.
template <int Bytes> struct __like_libstdcxx { long words[Bytes / 8]; };

struct input_iterator_tag {};
struct output_iterator_tag {};
struct forward_iterator_tag : input_iterator_tag {};
struct bidirectional_iterator_tag : forward_iterator_tag {};
struct random_access_iterator_tag : bidirectional_iterator_tag {};

#define __WS_ITERATOR_TYPES(CATEGORY, T) \
    typedef CATEGORY iterator_category; \
    typedef remove_cv_t<T> value_type; \
    typedef ptrdiff_t difference_type; \
    typedef T *pointer; \
    typedef T &reference;
template <class I> struct iterator_traits {
    typedef typename I::iterator_category iterator_category;
    typedef typename I::value_type value_type;
    typedef typename I::difference_type difference_type;
    typedef typename I::pointer pointer;
    typedef typename I::reference reference;
};
template <class Category, class T, class Difference = ptrdiff_t, class Pointer = T *, class Reference = T &> struct iterator {
    typedef Category iterator_category;
    typedef T value_type;
    typedef Difference difference_type;
    typedef Pointer pointer;
    typedef Reference reference;
};
template <class T> struct iterator_traits<T *> { __WS_ITERATOR_TYPES(random_access_iterator_tag, T) };
template <class I> using __value_of = typename iterator_traits<I>::value_type;
// Tells a pair of iterators from a count and a value.
template <class I> using __if_iterator = enable_if_t<!__is_number<I>::value>;
template <class Tag, class I> struct __is_iterator_of {
    static constexpr bool value = __is_base_of(Tag, typename iterator_traits<I>::iterator_category);
};

template <class I> ptrdiff_t distance(I first, I last) {
    if constexpr (__is_iterator_of<random_access_iterator_tag, I>::value) {
        return last - first;
    } else {
        ptrdiff_t count = 0;
        for (; first != last; ++first) count++;
        return count;
    }
}
template <class I> void advance(I &at, ptrdiff_t count) {
    if constexpr (__is_iterator_of<random_access_iterator_tag, I>::value) {
        at += count;
    } else {
        for (; count > 0; count--) ++at;
        if constexpr (__is_iterator_of<bidirectional_iterator_tag, I>::value)
            for (; count < 0; count++) --at;
    }
}
template <class I> I next(I at, ptrdiff_t count = 1) {
    std::advance(at, count);
    return at;
}
template <class I> I prev(I at, ptrdiff_t count = 1) { return std::next(at, -count); }

// What follows from an iterator's *, prefix ++ and --, and ==.
#define __WS_STEPS(I) \
    pointer operator->() const { return std::addressof(**this); } \
    I operator++(int) { I old = *this; ++*this; return old; } \
    I operator--(int) { I old = *this; --*this; return old; } \
    template <class Other> bool operator!=(const Other &other) const { return !(*this == other); }
// What follows from a random-access iterator's *, += and difference.
#define __WS_JUMPS(I) \
    I &operator-=(ptrdiff_t count) { return *this += -count; } \
    I operator+(ptrdiff_t count) const { I moved = *this; return moved += count; } \
    I operator-(ptrdiff_t count) const { return *this + -count; } \
    reference operator[](ptrdiff_t index) const { return *(*this + index); } \
    template <class Other> bool operator<(const Other &other) const { return *this - other < 0; } \
    template <class Other> bool operator>(const Other &other) const { return *this - other > 0; } \
    template <class Other> bool operator<=(const Other &other) const { return *this - other <= 0; } \
    template <class Other> bool operator>=(const Other &other) const { return *this - other >= 0; }

#define __WS_POINTER_OPERATOR(RESULT, OP) \
    template <class U> RESULT operator OP(const __pointer_iterator<U> &other) const { return __at OP other.__at; }
template <class T> struct __pointer_iterator {
    __WS_ITERATOR_TYPES(random_access_iterator_tag, T)
    T *__at;
    constexpr __pointer_iterator() : __at(nullptr) {}
    constexpr explicit __pointer_iterator(T *at) : __at(at) {}
    template <class U, class = enable_if_t<__is_same(const U, T)>>
    __pointer_iterator(const __pointer_iterator<U> &other) : __at(other.__at) {}
    T &operator*() const { return *__at; }
    __pointer_iterator &operator++() { ++__at; return *this; }
    __pointer_iterator &operator--() { --__at; return *this; }
    __pointer_iterator &operator+=(ptrdiff_t count) { __at += count; return *this; }
    __WS_POINTER_OPERATOR(ptrdiff_t, -)
    __WS_POINTER_OPERATOR(bool, ==)
    __WS_STEPS(__pointer_iterator)
    __WS_JUMPS(__pointer_iterator)
};
template <class T> __pointer_iterator<T> operator+(ptrdiff_t count, __pointer_iterator<T> at) { return at += count; }

#define __WS_ADAPTED_TYPES(I, REFERENCE) \
    typedef typename iterator_traits<I>::iterator_category iterator_category; \
    typedef typename iterator_traits<I>::value_type value_type; \
    typedef ptrdiff_t difference_type; \
    typedef REFERENCE reference; \
    typedef remove_reference_t<reference> *pointer;
template <class I> class reverse_iterator {
    I base_;

public:
    __WS_ADAPTED_TYPES(I, typename iterator_traits<I>::reference)
    reverse_iterator() : base_() {}
    explicit reverse_iterator(I base) : base_(base) {}
    template <class Other> reverse_iterator(const reverse_iterator<Other> &other) : base_(other.base()) {}
    I base() const { return base_; }
    reference operator*() const { I before = base_; return *--before; }
    reverse_iterator &operator++() { --base_; return *this; }
    reverse_iterator &operator--() { ++base_; return *this; }
    reverse_iterator &operator+=(ptrdiff_t count) { base_ -= count; return *this; }
    ptrdiff_t operator-(const reverse_iterator &other) const { return other.base_ - base_; }
    template <class Other> bool operator==(const reverse_iterator<Other> &other) const { return base_ == other.base(); }
    __WS_STEPS(reverse_iterator)
    __WS_JUMPS(reverse_iterator)
};
template <class I> reverse_iterator<I> make_reverse_iterator(I base) { return reverse_iterator<I>(base); }

template <class I> class move_iterator {
    I base_;

public:
    __WS_ADAPTED_TYPES(I, remove_reference_t<typename iterator_traits<I>::reference> &&)
    explicit move_iterator(I base = I()) : base_(base) {}
    I base() const { return base_; }
    reference operator*() const { return std::move(*base_); }
    move_iterator &operator++() { ++base_; return *this; }
    move_iterator &operator--() { --base_; return *this; }
    move_iterator &operator+=(ptrdiff_t count) { base_ += count; return *this; }
    ptrdiff_t operator-(const move_iterator &other) const { return base_ - other.base_; }
    bool operator==(const move_iterator &other) const { return base_ == other.base_; }
    __WS_STEPS(move_iterator)
    __WS_JUMPS(move_iterator)
};
template <class I> move_iterator<I> make_move_iterator(I base) { return move_iterator<I>(base); }

#define __WS_OUTPUT_ITERATOR(I) \
    __WS_ITERATOR_TYPES(output_iterator_tag, char) \
    I &operator*() { return *this; } \
    I &operator++() { return *this; } \
    I &operator++(int) { return *this; }
#define __WS_INSERTER(END) \
    template <class C> struct END##_insert_iterator { \
        C *container; \
        void operator=(const typename C::value_type &value) { container->push_##END(value); } \
        void operator=(typename C::value_type &&value) { container->push_##END(std::move(value)); } \
        __WS_OUTPUT_ITERATOR(END##_insert_iterator) \
    }; \
    template <class C> END##_insert_iterator<C> END##_inserter(C &container) { return {&container}; }
__WS_INSERTER(back)
__WS_INSERTER(front)
template <class C> struct insert_iterator {
    C *container;
    typename C::iterator at;
    void operator=(const typename C::value_type &value) { at = std::next(container->insert(at, value)); }
    __WS_OUTPUT_ITERATOR(insert_iterator)
};
template <class C> insert_iterator<C> inserter(C &container, typename C::iterator at) { return {&container, at}; }

#define __WS_ACCESS(name, RESULT, OF_ARRAY) \
    template <class C> constexpr auto name(C &&container) -> decltype(container.name()) { return container.name(); } \
    template <class T, size_t N> constexpr RESULT name(T (&array)[N]) { return OF_ARRAY; }
__WS_ACCESS(begin, T *, array) __WS_ACCESS(end, T *, array + N)
__WS_ACCESS(cbegin, const T *, array) __WS_ACCESS(cend, const T *, array + N)
__WS_ACCESS(rbegin, reverse_iterator<T *>, reverse_iterator<T *>(array + N))
__WS_ACCESS(rend, reverse_iterator<T *>, reverse_iterator<T *>(array))
__WS_ACCESS(crbegin, reverse_iterator<const T *>, reverse_iterator<const T *>(array + N))
__WS_ACCESS(crend, reverse_iterator<const T *>, reverse_iterator<const T *>(array))
__WS_ACCESS(size, size_t, N) __WS_ACCESS(data, T *, array) __WS_ACCESS(empty, bool, false)

#define __WS_CONTAINER_TYPES(T, ITERATOR, CONST_ITERATOR) \
    typedef T value_type; \
    typedef T &reference; \
    typedef const T &const_reference; \
    typedef T *pointer; \
    typedef const T *const_pointer; \
    typedef size_t size_type; \
    typedef ptrdiff_t difference_type; \
    typedef ITERATOR iterator; \
    typedef CONST_ITERATOR const_iterator; \
    typedef std::reverse_iterator<iterator> reverse_iterator; \
    typedef std::reverse_iterator<const_iterator> const_reverse_iterator;
// What follows from a container's begin(), end() and size().
#define __WS_CONTAINER_VIEWS \
    constexpr bool empty() const { return size() == 0; } \
    constexpr const_iterator cbegin() const { return begin(); } \
    constexpr const_iterator cend() const { return end(); } \
    reverse_iterator rbegin() { return reverse_iterator(end()); } \
    reverse_iterator rend() { return reverse_iterator(begin()); } \
    const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); } \
    const_reverse_iterator rend() const { return const_reverse_iterator(begin()); } \
    const_reverse_iterator crbegin() const { return rbegin(); } \
    const_reverse_iterator crend() const { return rend(); }
// The accessors of size() elements that lie at DATA. RANGE_ERROR words a bad at().
#define __WS_CONTIGUOUS(CONST, ITERATOR, DATA, RANGE_ERROR) \
    constexpr CONST value_type *data() CONST { return DATA; } \
    constexpr ITERATOR begin() CONST { return ITERATOR(DATA); } \
    constexpr ITERATOR end() CONST { return ITERATOR(DATA + size()); } \
    constexpr CONST value_type &front() CONST { return DATA[0]; } \
    constexpr CONST value_type &back() CONST { return DATA[size() - 1]; } \
    constexpr CONST value_type &operator[](size_t index) CONST { return DATA[index]; } \
    constexpr CONST value_type &at(size_t index) CONST { \
        if (index >= size()) __out_of_range(RANGE_ERROR, index, size()); \
        return DATA[index]; \
    }
#define __WS_SEQUENCE_COMPARISONS(HEAD, C) \
    HEAD bool operator==(const C &a, const C &b) { \
        return a.size() == b.size() && std::equal(a.begin(), a.end(), b.begin()); \
    } \
    HEAD bool operator<(const C &a, const C &b) { \
        return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end()); \
    } \
    __WS_COMPARISONS(__WS_ALL(HEAD), __WS_ALL(const C &), __WS_ALL(const C &))

}
