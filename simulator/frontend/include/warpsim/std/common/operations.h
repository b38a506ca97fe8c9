// less, plus and their like, and reference_wrapper.

#define __WS_OPERATION(name, RESULT, OP) \
    template <class T = void> struct name { \
        constexpr RESULT operator()(const T &a, const T &b) const { return a OP b; } \
    }; \
    template <> struct name<void> { \
        typedef void is_transparent; \
        template <class A, class B> constexpr auto operator()(const A &a, const B &b) const { return a OP b; } \
    };
__WS_OPERATION(plus, T, +) __WS_OPERATION(minus, T, -) __WS_OPERATION(multiplies, T, *) __WS_OPERATION(divides, T, /)
__WS_OPERATION(modulus, T, %) __WS_OPERATION(bit_and, T, &) __WS_OPERATION(bit_or, T, |) __WS_OPERATION(bit_xor, T, ^)
__WS_OPERATION(less, bool, <) __WS_OPERATION(greater, bool, >) __WS_OPERATION(less_equal, bool, <=)
__WS_OPERATION(greater_equal, bool, >=) __WS_OPERATION(equal_to, bool, ==) __WS_OPERATION(not_equal_to, bool, !=)
__WS_OPERATION(logical_and, bool, &&) __WS_OPERATION(logical_or, bool, ||)

#define __WS_UNARY_OPERATION(name, RESULT, OP) \
    template <class T = void> struct name { constexpr RESULT operator()(const T &a) const { return OP a; } }; \
    template <> struct name<void> { template <class A> constexpr auto operator()(const A &a) const { return OP a; } };
__WS_UNARY_OPERATION(negate, T, -) __WS_UNARY_OPERATION(bit_not, T, ~) __WS_UNARY_OPERATION(logical_not, bool, !)

template <class T> class reference_wrapper {
    T *target_;

public:
    typedef T type;
    constexpr reference_wrapper(T &target) : target_(std::addressof(target)) {}
    constexpr operator T &() const { return *target_; }
    constexpr T &get() const { return *target_; }
    template <class... A> decltype(auto) operator()(A &&...arguments) const { return (*target_)(std::forward<A>(arguments)...); }
};
template <class T> constexpr reference_wrapper<T> ref(T &target) { return reference_wrapper<T>(target); }
template <class T> constexpr reference_wrapper<const T> cref(const T &target) { return reference_wrapper<const T>(target); }
