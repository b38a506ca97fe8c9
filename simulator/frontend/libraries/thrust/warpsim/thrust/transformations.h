// Algorithms that handle each element on its own.
#pragma once
#include <vector>
#include <warpsim/thrust/iterators.h>

namespace thrust {

using detail::at;

namespace detail {
// Runs `step` for each index below `count`, and gives the end of a range of that length.
template <bool D, class I, class Step> I each(__WS_POLICY, I first, long count, Step step) {
    Executor<D>(policy).run(count, step);
    return first + ::max(count, 0L);
}
}

template <bool D, class I, class F> I for_each_n(__WS_POLICY, I first, long count, F action) {
    return detail::each(policy, first, count, [=](long i) mutable { action(at(first, i)); });
}
template <bool D, class I, class F> I for_each(__WS_POLICY, I first, I last, F action) { return thrust::for_each_n(policy, first, last - first, action); }

template <bool D, class I, class F> void tabulate(__WS_POLICY, I first, I last, F make) {
    detail::each(policy, first, last - first, [=](long i) mutable { at(first, i) = make(i); });
}
template <bool D, class I, class F> I generate_n(__WS_POLICY, I first, long count, F make) {
    return detail::each(policy, first, count, [=](long i) mutable { at(first, i) = make(); });
}
template <bool D, class I, class F> void generate(__WS_POLICY, I first, I last, F make) { thrust::generate_n(policy, first, last - first, make); }
template <bool D, class I, class T> I fill_n(__WS_POLICY, I first, long count, T value) {
    return detail::each(policy, first, count, [=](long i) { at(first, i) = value; });
}
template <bool D, class I, class T> void fill(__WS_POLICY, I first, I last, T value) { thrust::fill_n(policy, first, last - first, value); }
template <bool D, class I, class T> void uninitialized_fill(__WS_POLICY, I first, I last, T value) { thrust::fill(policy, first, last, value); }
template <bool D, class I, class T> void sequence(__WS_POLICY, I first, I last, T start, T step) {
    thrust::tabulate(policy, first, last, [=](long i) { return (T)(start + step * (T)i); });
}
template <bool D, class I, class T = detail::value_of<I>> void sequence(__WS_POLICY, I first, I last, T start = T()) {
    thrust::sequence(policy, first, last, start, T(1));
}

template <bool D, class I, class O, class F> O transform(__WS_POLICY, I first, I last, O out, F change) {
    return detail::each(policy, out, last - first, [=](long i) mutable { at(out, i) = change(at(first, i)); });
}
template <bool D, class I, class J, class O, class F> O transform(__WS_POLICY, I first, I last, J second, O out, F combine) {
    return detail::each(policy, out, last - first, [=](long i) mutable { at(out, i) = combine(at(first, i), at(second, i)); });
}
template <bool D, class I, class S, class O, class F, class P> O transform_if(__WS_POLICY, I first, I last, S stencil, O out, F change, P holds) {
    return detail::each(policy, out, last - first, [=](long i) mutable {
        if (holds(at(stencil, i))) at(out, i) = change(at(first, i));
    });
}
template <bool D, class I, class O, class F, class P> O transform_if(__WS_POLICY, I first, I last, O out, F change, P holds) {
    return thrust::transform_if(policy, first, last, first, out, change, holds);
}
template <bool D, class I, class J, class S, class O, class F, class P>
O transform_if(__WS_POLICY, I first, I last, J second, S stencil, O out, F combine, P holds) {
    return detail::each(policy, out, last - first, [=](long i) mutable {
        if (holds(at(stencil, i))) at(out, i) = combine(at(first, i), at(second, i));
    });
}

namespace detail {

template <class T> struct EqualTo {
    T value;
    template <class U> bool operator()(const U &other) const { return other == value; }
};

template <class I> struct is_contiguous : std::bool_constant<std::is_pointer<I>::value || std::__wraps_pointer<I>::value> {};
template <class T, bool IsManaged> struct is_contiguous<device_ptr<T, IsManaged>> : std::true_type {};

// Goes through contiguous buffers on whichever side needs one.
template <class I, class O> __host__ O copy_across(I first, I last, O out) {
    typedef value_of<I> T;
    constexpr bool is_upload = space_of<O>::value == device_space;
    const long count = std::distance(first, last);
    if (count == 0) return out;
    Executor<!is_upload> source(execution_policy<!is_upload>{nullptr, true});
    Executor<is_upload> target(execution_policy<is_upload>{nullptr, true});
    const T *from;
    if constexpr (is_contiguous<I>::value) {
        from = &at(first, 0);
    } else if constexpr (is_upload) {
        from = parallel::gather<T>(source, count, [&](long) -> T { return *first++; });
    } else {
        from = parallel::gather<T>(source, count, reader(first));
    }
    const auto move_to = [&](T *to) {
        check(cudaMemcpy(to, from, count * sizeof(T), is_upload ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost), "failed to copy");
        return to;
    };
    if constexpr (is_contiguous<O>::value && __is_same(value_of<O>, T)) {
        move_to(&at(out, 0));
    } else {
        const T *moved = move_to(target.template allocate<T>(count));
        if constexpr (is_upload) target.run(count, [=](long i) { at(out, i) = moved[i]; });
        else return std::copy(moved, moved + count, out);
    }
    if constexpr (is_upload || is_contiguous<O>::value) return out + count;
}

}

template <bool D, class I, class O> O copy(__WS_POLICY, I first, I last, O out) {
    if constexpr (D) {
        return detail::each(policy, out, last - first, [=](long i) { at(out, i) = at(first, i); });
    } else {
        for (; first != last; ++first, ++out) *out = *first;
        return out;
    }
}
template <class I, class O> O copy(I first, I last, O out) {
    constexpr detail::Space from = detail::space_of<I>::value, to = detail::space_of<O>::value;
    if constexpr (from != to && from != detail::anywhere && to != detail::anywhere) return detail::copy_across(first, last, out);
    else return thrust::copy(execution_policy<detail::common_space<I, O>() != detail::host_space>{nullptr, true}, first, last, out);
}
template <bool D, class I, class O> O copy_n(__WS_POLICY, I first, long count, O out) { return thrust::copy(policy, first, first + count, out); }
template <class I, class O> O copy_n(I first, long count, O out) { return thrust::copy(first, first + count, out); }
template <class... A> auto uninitialized_copy(A... arguments) { return thrust::copy(arguments...); }

template <bool D, class I, class S, class O, class P, class T> O replace_copy_if(__WS_POLICY, I first, I last, S stencil, O out, P holds, T value) {
    return detail::each(policy, out, last - first, [=](long i) mutable {
        if (holds(at(stencil, i))) at(out, i) = value;
        else at(out, i) = at(first, i);
    });
}
template <bool D, class I, class O, class P, class T> O replace_copy_if(__WS_POLICY, I first, I last, O out, P holds, T value) {
    return thrust::replace_copy_if(policy, first, last, first, out, holds, value);
}
template <bool D, class I, class O, class T> O replace_copy(__WS_POLICY, I first, I last, O out, T old, T value) {
    return thrust::replace_copy_if(policy, first, last, out, detail::EqualTo<T>{old}, value);
}
template <bool D, class I, class S, class P, class T> void replace_if(__WS_POLICY, I first, I last, S stencil, P holds, T value) {
    thrust::replace_copy_if(policy, first, last, stencil, first, holds, value);
}
template <bool D, class I, class P, class T> void replace_if(__WS_POLICY, I first, I last, P holds, T value) {
    thrust::replace_copy_if(policy, first, last, first, holds, value);
}
template <bool D, class I, class T> void replace(__WS_POLICY, I first, I last, T old, T value) { thrust::replace_copy(policy, first, last, first, old, value); }

template <bool D, class I, class J> J swap_ranges(__WS_POLICY, I first, I last, J other) {
    return detail::each(policy, other, last - first, [=](long i) {
        const detail::value_of<I> held = at(first, i);
        at(first, i) = at(other, i);
        at(other, i) = held;
    });
}
template <bool D, class I> void reverse(__WS_POLICY, I first, I last) {
    thrust::swap_ranges(policy, first, first + (last - first) / 2, thrust::make_reverse_iterator(last));
}
template <bool D, class I, class O> O reverse_copy(__WS_POLICY, I first, I last, O out) {
    return thrust::copy_n(policy, thrust::make_reverse_iterator(last), last - first, out);
}

template <bool D, class M, class I, class O> O gather(__WS_POLICY, M map, M map_last, I in, O out) {
    return detail::each(policy, out, map_last - map, [=](long i) { at(out, i) = at(in, at(map, i)); });
}
template <bool D, class M, class S, class I, class O, class P = ::cuda::std::identity>
O gather_if(__WS_POLICY, M map, M map_last, S stencil, I in, O out, P holds = P()) {
    return detail::each(policy, out, map_last - map, [=](long i) mutable {
        if (holds(at(stencil, i))) at(out, i) = at(in, at(map, i));
    });
}
template <bool D, class I, class M, class O> void scatter(__WS_POLICY, I first, I last, M map, O out) {
    detail::each(policy, first, last - first, [=](long i) { at(out, at(map, i)) = at(first, i); });
}
template <bool D, class I, class M, class S, class O, class P = ::cuda::std::identity>
void scatter_if(__WS_POLICY, I first, I last, M map, S stencil, O out, P holds = P()) {
    detail::each(policy, first, last - first, [=](long i) mutable {
        if (holds(at(stencil, i))) at(out, at(map, i)) = at(first, i);
    });
}

template <bool D, class I, class O, class Op = minus<detail::value_of<I>>> O adjacent_difference(__WS_POLICY, I first, I last, O out, Op op = Op()) {
    detail::Executor<D> executor(policy);
    const auto *saved = detail::parallel::gather<detail::value_of<I>>(executor, last - first, detail::reader(first));
    executor.run(last - first, [=](long i) mutable {
        if (i == 0) at(out, i) = saved[i];
        else at(out, i) = op(saved[i], saved[i - 1]);
    });
    return out + (last - first);
}

#define __WS_THRUST_DISPATCH_4(a, b, c, d) __WS_THRUST_DISPATCH(a) __WS_THRUST_DISPATCH(b) __WS_THRUST_DISPATCH(c) __WS_THRUST_DISPATCH(d)
__WS_THRUST_DISPATCH_4(for_each_n, for_each, tabulate, generate_n) __WS_THRUST_DISPATCH_4(generate, fill_n, fill, uninitialized_fill)
__WS_THRUST_DISPATCH_4(sequence, transform, transform_if, replace_copy_if) __WS_THRUST_DISPATCH_4(replace_copy, replace_if, replace, swap_ranges)
__WS_THRUST_DISPATCH_4(reverse, reverse_copy, gather, gather_if)
__WS_THRUST_DISPATCH(scatter) __WS_THRUST_DISPATCH(scatter_if) __WS_THRUST_DISPATCH(adjacent_difference)

}
