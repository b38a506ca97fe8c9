// The headers in this folder have no namespace and no guard. Each is included inside `std`, and again inside
// `cuda::std`, where the compiler lets its functions run on the device too.

template <class T> __host__ __device__ constexpr remove_reference_t<T> &&move(T &&value) noexcept {
    return static_cast<remove_reference_t<T> &&>(value);
}
template <class T> __host__ __device__ constexpr T &&forward(remove_reference_t<T> &value) noexcept { return static_cast<T &&>(value); }
template <class T> __host__ __device__ constexpr T &&forward(remove_reference_t<T> &&value) noexcept { return static_cast<T &&>(value); }
template <class T>
constexpr conditional_t<!__is_nothrow_constructible(T, T) && __is_constructible(T, const T &), const T &, T &&> move_if_noexcept(T &value) {
    return std::move(value);
}
template <class T> constexpr const T &as_const(T &value) { return value; }
template <class T> constexpr T *addressof(T &value) { return (T *)&(char &)value; }

template <class T> constexpr void swap(T &a, T &b) {
    T held = static_cast<T &&>(a);
    a = static_cast<T &&>(b);
    b = static_cast<T &&>(held);
}
template <class T, size_t N> constexpr void swap(T (&a)[N], T (&b)[N]) {
    for (size_t i = 0; i < N; i++) swap(a[i], b[i]);
}
template <class T, class U = T> constexpr T exchange(T &place, U &&value) {
    T old = std::move(place);
    place = std::forward<U>(value);
    return old;
}

struct __less { template <class A, class B> constexpr bool operator()(const A &a, const B &b) const { return a < b; } };
struct __equal { template <class A, class B> constexpr bool operator()(const A &a, const B &b) const { return a == b; } };
template <class T> constexpr const T &min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> constexpr const T &max(const T &a, const T &b) { return a < b ? b : a; }
template <class T, class Less> constexpr const T &min(const T &a, const T &b, Less less) { return less(b, a) ? b : a; }
template <class T, class Less> constexpr const T &max(const T &a, const T &b, Less less) { return less(a, b) ? b : a; }

template <class T> struct tuple_size;
template <class T> struct tuple_size<const T> : tuple_size<T> {};
template <class T> inline constexpr size_t tuple_size_v = tuple_size<T>::value;
template <size_t I, class T> struct tuple_element;
template <size_t I, class T> struct tuple_element<I, const T> { typedef const typename tuple_element<I, T>::type type; };
template <size_t I, class T> using tuple_element_t = typename tuple_element<I, T>::type;

template <class... T> class tuple;
template <class T> class reference_wrapper;
template <class T> struct __unwrapped { typedef T type; };
template <class T> struct __unwrapped<reference_wrapper<T>> { typedef T &type; };
template <class T> using __stored = typename __unwrapped<decay_t<T>>::type;
template <class T, class Tuple> constexpr T make_from_tuple(Tuple &&arguments);

template <class A, class B> struct pair {
    typedef A first_type;
    typedef B second_type;
    A first;
    B second;
    constexpr pair() : first(), second() {}
    constexpr pair(const A &a, const B &b) : first(a), second(b) {}
    template <class X = A, class Y = B, class = enable_if_t<__is_constructible(A, X) && __is_constructible(B, Y)>>
    constexpr pair(X &&a, Y &&b) : first(std::forward<X>(a)), second(std::forward<Y>(b)) {}
    template <class X, class Y, class = enable_if_t<__is_constructible(A, const X &) && __is_constructible(B, const Y &)>>
    constexpr pair(const pair<X, Y> &other) : first(other.first), second(other.second) {}
    template <class X, class Y, class = enable_if_t<__is_constructible(A, X) && __is_constructible(B, Y)>>
    constexpr pair(pair<X, Y> &&other) : first(std::forward<X>(other.first)), second(std::forward<Y>(other.second)) {}
    template <class... X, class... Y> pair(piecewise_construct_t, tuple<X...> a, tuple<Y...> b)
        : first(std::make_from_tuple<A>(std::move(a))), second(std::make_from_tuple<B>(std::move(b))) {}
    template <class X, class Y, class = enable_if_t<__is_assignable(A &, const X &) && __is_assignable(B &, const Y &)>>
    constexpr pair &operator=(const pair<X, Y> &other) {
        first = other.first;
        second = other.second;
        return *this;
    }
    void swap(pair &other) {
        std::swap(first, other.first);
        std::swap(second, other.second);
    }
};
template <class A, class B> pair(A, B) -> pair<A, B>;
template <class A, class B> constexpr pair<__stored<A>, __stored<B>> make_pair(A &&a, B &&b) {
    return pair<__stored<A>, __stored<B>>(std::forward<A>(a), std::forward<B>(b));
}
template <class A, class B> constexpr bool operator==(const pair<A, B> &a, const pair<A, B> &b) {
    return a.first == b.first && a.second == b.second;
}
template <class A, class B> constexpr bool operator<(const pair<A, B> &a, const pair<A, B> &b) {
    return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
}
__WS_COMPARISONS(__WS_ALL(template <class A, class B> constexpr), __WS_ALL(const pair<A, B> &), __WS_ALL(const pair<A, B> &))

template <class A, class B> struct tuple_size<pair<A, B>> : integral_constant<size_t, 2> {};
template <size_t I, class A, class B> struct tuple_element<I, pair<A, B>> { typedef conditional_t<I == 0, A, B> type; };
#define __WS_PAIR_GET(CONST, REFERENCE) \
    template <size_t I, class A, class B> constexpr CONST conditional_t<I == 0, A, B> REFERENCE get(CONST pair<A, B> REFERENCE both) { \
        if constexpr (I == 0) return static_cast<CONST A REFERENCE>(both.first); \
        else return static_cast<CONST B REFERENCE>(both.second); \
    } \
    template <class T, class A, class B> constexpr CONST T REFERENCE get(CONST pair<A, B> REFERENCE both) { \
        return static_cast<CONST T REFERENCE>(std::get<__is_same(T, A) ? 0 : 1>(both)); \
    }
__WS_PAIR_GET(, &) __WS_PAIR_GET(const, &) __WS_PAIR_GET(, &&)
