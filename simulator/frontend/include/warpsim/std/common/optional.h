struct nullopt_t { explicit constexpr nullopt_t(int) {} };
inline constexpr nullopt_t nullopt(0);

// An optional of a plain type is plain too, and can be a constant.
template <class T, bool IsPlain = __is_trivially_copyable(T)> struct __optional_storage {
    union {
        char none_;
        remove_const_t<T> value_;
    };
    bool engaged_;
    constexpr __optional_storage() : none_(), engaged_(false) {}
    template <class... A> constexpr __optional_storage(in_place_t, A &&...arguments) : value_(std::forward<A>(arguments)...), engaged_(true) {}
    constexpr T &held() const { return (T &)value_; }
    void reset() noexcept { engaged_ = false; }
};
template <class T> struct __optional_storage<T, false> {
    alignas(alignof(T)) char bytes_[sizeof(T)];
    bool engaged_ = false;
    __optional_storage() {}
    template <class... A> __optional_storage(in_place_t, A &&...arguments) { make(std::forward<A>(arguments)...); }
    __optional_storage(const __optional_storage &other) {
        if (other.engaged_) make((const T &)other.held());
    }
    __optional_storage(__optional_storage &&other) noexcept(__is_nothrow_constructible(T, T)) {
        if (other.engaged_) make(std::move(other.held()));
    }
    ~__optional_storage() { reset(); }
    __optional_storage &operator=(const __optional_storage &other) { return take(other.engaged_, (const T &)other.held()); }
    __optional_storage &operator=(__optional_storage &&other) { return take(other.engaged_, std::move(other.held())); }
    template <class... A> void make(A &&...arguments) {
        new (bytes_) T(std::forward<A>(arguments)...);
        engaged_ = true;
    }
    template <class U> __optional_storage &take(bool is_present, U &&value) {
        if (!is_present) reset();
        else if (engaged_) held() = std::forward<U>(value);
        else make(std::forward<U>(value));
        return *this;
    }
    T &held() const { return *(T *)bytes_; }
    void reset() noexcept {
        if (std::exchange(engaged_, false)) held().~T();
    }
};

template <class T> class optional;
template <class T> struct __is_optional : false_type {};
template <class T> struct __is_optional<optional<T>> : true_type {};
template <> struct __is_optional<nullopt_t> : true_type {};

template <class T> class optional : public __optional_storage<T> {
    typedef __optional_storage<T> Storage;
    template <class U> using if_value = enable_if_t<!__is_optional<decay_t<U>>::value && __is_constructible(T, U)>;

    constexpr T &checked() const {
        if (!has_value()) __bad_optional_access();
        return this->held();
    }

public:
    typedef T value_type;
    constexpr optional() noexcept {}
    constexpr optional(nullopt_t) {}
    template <class... A> constexpr explicit optional(in_place_t, A &&...arguments) : Storage(in_place_t(), std::forward<A>(arguments)...) {}
    template <class U = T, class = if_value<U>> constexpr optional(U &&value) : Storage(in_place_t(), std::forward<U>(value)) {}
    template <class U, class = enable_if_t<__is_constructible(T, const U &)>> optional(const optional<U> &other) {
        if (other) emplace(*other);
    }
    // `held = {}` empties it, so a number must not match that.
    template <class U = T, class = if_value<U>, class = enable_if_t<!(is_scalar<T>::value && __is_same(U, T))>>
    optional &operator=(U &&value) {
        if (has_value()) this->held() = std::forward<U>(value);
        else emplace(std::forward<U>(value));
        return *this;
    }
    template <class... A> T &emplace(A &&...arguments) {
        this->reset();
        new ((void *)std::addressof(this->held())) T(std::forward<A>(arguments)...);
        this->engaged_ = true;
        return this->held();
    }
    void swap(optional &other) { std::swap(*this, other); }

    constexpr bool has_value() const noexcept { return this->engaged_; }
    constexpr explicit operator bool() const noexcept { return has_value(); }
    constexpr T &operator*() & { return this->held(); }
    constexpr const T &operator*() const & { return this->held(); }
    constexpr T &&operator*() && { return std::move(this->held()); }
    constexpr T *operator->() { return std::addressof(this->held()); }
    constexpr const T *operator->() const { return std::addressof(this->held()); }
    constexpr T &value() & { return checked(); }
    constexpr const T &value() const & { return checked(); }
    constexpr T &&value() && { return std::move(checked()); }
    template <class U = T> constexpr T value_or(U &&otherwise) const { return has_value() ? **this : static_cast<T>(std::forward<U>(otherwise)); }
};
template <class T> optional(T) -> optional<T>;
template <class T> constexpr optional<decay_t<T>> make_optional(T &&value) { return optional<decay_t<T>>(std::forward<T>(value)); }
template <class T, class... A> constexpr optional<T> make_optional(A &&...arguments) { return optional<T>(in_place_t(), std::forward<A>(arguments)...); }

// An empty optional comes before every value, as `false` comes before `true`.
#define __WS_OPTIONAL_COMPARISON(OP) \
    template <class A, class B> constexpr bool operator OP(const optional<A> &a, const optional<B> &b) { \
        return a && b ? *a OP *b : a.has_value() OP b.has_value(); \
    } \
    template <class A> constexpr bool operator OP(const optional<A> &a, nullopt_t) { return a.has_value() OP false; } \
    template <class B> constexpr bool operator OP(nullopt_t, const optional<B> &b) { return false OP b.has_value(); } \
    template <class A, class B, class = enable_if_t<!__is_optional<B>::value>> \
    constexpr bool operator OP(const optional<A> &a, const B &b) { return a ? *a OP b : false OP true; } \
    template <class A, class B, class = enable_if_t<!__is_optional<A>::value>> \
    constexpr bool operator OP(const A &a, const optional<B> &b) { return b ? a OP *b : true OP false; }
__WS_OPTIONAL_COMPARISON(==) __WS_OPTIONAL_COMPARISON(!=) __WS_OPTIONAL_COMPARISON(<)
__WS_OPTIONAL_COMPARISON(<=) __WS_OPTIONAL_COMPARISON(>) __WS_OPTIONAL_COMPARISON(>=)
