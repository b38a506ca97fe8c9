// Reductions, the searches that are built on them, and scans.
#pragma once
#include <warpsim/thrust/transformations.h>

namespace thrust {

namespace detail {

template <bool D, class Source, class T, class Op> T reduce(__WS_POLICY, long count, Source source, T initial, Op op) {
    Executor<D> executor(policy);
    // On the device, numbers accumulate in the operator's type, whatever the initial value's is.
    using Result = ::std::decay_t<decltype(op(initial, source(0)))>;
    using Total = ::std::conditional_t<D && ::std::is_arithmetic_v<T> && ::std::is_arithmetic_v<Result>, Result, T>;
    return executor.template fetch<Total>([&](auto finish) { parallel::reduce<Total>(executor, count, source, initial, op, finish); });
}
template <class Result, class T> using Term = ::std::conditional_t<::std::is_arithmetic_v<Result> && ::std::is_arithmetic_v<T>, Result, T>;
// The first index for which `holds` is true, or else `count`.
template <bool D, class Holds> long first_index(__WS_POLICY, long count, Holds holds) {
    return detail::reduce(policy, count, [=](long i) mutable { return holds(i) ? i : count; }, count, minimum<long>());
}
// The index of the first element that no later one beats.
template <bool D, class I, class Beats> I best(__WS_POLICY, I first, I last, Beats beats) {
    const auto better = [=](long a, long b) mutable { return beats(at(first, b), at(first, a)) ? b : a; };
    return first + detail::reduce(policy, last - first, [](long i) { return i; }, 0L, better);
}

}

template <bool D, class I, class T = detail::value_of<I>, class Op = plus<T>> T reduce(__WS_POLICY, I first, I last, T initial = T(), Op op = Op()) {
    return detail::reduce(policy, last - first, detail::reader(first), initial, op);
}
template <bool D, class I, class F, class T, class Op> T transform_reduce(__WS_POLICY, I first, I last, F change, T initial, Op op) {
    return detail::reduce(policy, last - first, [=](long i) mutable -> detail::Term<decltype(change(at(first, i))), T> { return change(at(first, i)); }, initial, op);
}
template <bool D, class I, class J, class T, class Add = plus<T>, class Multiply = multiplies<T>>
T inner_product(__WS_POLICY, I first, I last, J second, T initial, Add add = Add(), Multiply multiply = Multiply()) {
    return detail::reduce(policy, last - first, [=](long i) mutable -> T { return multiply(at(first, i), at(second, i)); }, initial, add);
}
template <bool D, class I, class P> ptrdiff_t count_if(__WS_POLICY, I first, I last, P holds) {
    return detail::reduce(policy, last - first, [=](long i) mutable { return holds(at(first, i)) ? 1L : 0L; }, 0L, plus<long>());
}
template <bool D, class I, class T> ptrdiff_t count(__WS_POLICY, I first, I last, T value) {
    return thrust::count_if(policy, first, last, detail::EqualTo<T>{value});
}
template <bool D, class I, class Less = less<detail::value_of<I>>> I min_element(__WS_POLICY, I first, I last, Less less = Less()) {
    return detail::best(policy, first, last, less);
}
template <bool D, class I, class Less = less<detail::value_of<I>>> I max_element(__WS_POLICY, I first, I last, Less less = Less()) {
    return detail::best(policy, first, last, [=](const detail::value_of<I> &a, const detail::value_of<I> &b) mutable { return less(b, a); });
}
template <bool D, class I, class... Less> pair<I, I> minmax_element(__WS_POLICY, I first, I last, Less... less) {
    return {thrust::min_element(policy, first, last, less...), thrust::max_element(policy, first, last, less...)};
}

template <bool D, class I, class P> I find_if(__WS_POLICY, I first, I last, P holds) {
    return first + detail::first_index(policy, last - first, [=](long i) mutable { return holds(at(first, i)); });
}
template <bool D, class I, class P> I find_if_not(__WS_POLICY, I first, I last, P holds) { return thrust::find_if(policy, first, last, thrust::not_fn(holds)); }
template <bool D, class I, class T> I find(__WS_POLICY, I first, I last, T value) { return thrust::find_if(policy, first, last, detail::EqualTo<T>{value}); }
template <bool D, class I, class P> bool any_of(__WS_POLICY, I first, I last, P holds) { return thrust::find_if(policy, first, last, holds) != last; }
template <bool D, class I, class P> bool none_of(__WS_POLICY, I first, I last, P holds) { return !thrust::any_of(policy, first, last, holds); }
template <bool D, class I, class P> bool all_of(__WS_POLICY, I first, I last, P holds) { return thrust::find_if_not(policy, first, last, holds) == last; }
template <bool D, class I, class J, class Same = equal_to<>> pair<I, J> mismatch(__WS_POLICY, I first, I last, J second, Same same = Same()) {
    const long index = detail::first_index(policy, last - first, [=](long i) mutable { return !same(at(first, i), at(second, i)); });
    return {first + index, second + index};
}
template <bool D, class I, class J, class... Same> bool equal(__WS_POLICY, I first, I last, J second, Same... same) {
    return thrust::mismatch(policy, first, last, second, same...).first == last;
}
template <bool D, class I, class Less = less<detail::value_of<I>>> I is_sorted_until(__WS_POLICY, I first, I last, Less less = Less()) {
    return first + detail::first_index(policy, last - first, [=](long i) mutable { return i > 0 && less(at(first, i), at(first, i - 1)); });
}
template <bool D, class I, class... Less> bool is_sorted(__WS_POLICY, I first, I last, Less... less) {
    return thrust::is_sorted_until(policy, first, last, less...) == last;
}

template <bool D, class K, class I, class KO, class O, class Same = equal_to<>, class Op = plus<>>
pair<KO, O> reduce_by_key(__WS_POLICY, K keys, K keys_last, I values, KO keys_out, O out, Same same = Same(), Op op = Op()) {
    detail::Executor<D> executor(policy);
    const long count = executor.template fetch<long>([&](auto finish) {
        detail::parallel::reduce_by_key<detail::value_of<I>>(executor, keys_last - keys, keys, detail::reader(values), keys_out, out, same, op, finish);
    });
    return {keys_out + count, out + count};
}

#define __WS_THRUST_SCAN(name, T, ...) \
    { \
        detail::Executor<D> executor(policy); \
        detail::parallel::name<T>(executor, last - first, __VA_ARGS__); \
        return out + (last - first); \
    }
template <bool D, class I, class O, class Op = plus<>> O inclusive_scan(__WS_POLICY, I first, I last, O out, Op op = Op())
__WS_THRUST_SCAN(inclusive_scan, detail::value_of<I>, detail::reader(first), out, op)
template <bool D, class I, class O, class T, class Op> O inclusive_scan(__WS_POLICY, I first, I last, O out, T initial, Op op)
__WS_THRUST_SCAN(inclusive_scan_from, std::decay_t<decltype(op(initial, at(first, 0)))>, detail::reader(first), out, initial, op)
template <bool D, class I, class O, class T = detail::value_of<I>, class Op = plus<>>
O exclusive_scan(__WS_POLICY, I first, I last, O out, T initial = T(), Op op = Op())
__WS_THRUST_SCAN(exclusive_scan, T, detail::reader(first), out, initial, op)
template <bool D, class K, class I, class O, class Same = equal_to<>, class Op = plus<>>
O inclusive_scan_by_key(__WS_POLICY, K first, K last, I values, O out, Same same = Same(), Op op = Op())
__WS_THRUST_SCAN(inclusive_scan_by_key, detail::value_of<I>, detail::parallel::heads_of(first, same), detail::reader(values), out, op)
template <bool D, class K, class I, class O, class T = detail::value_of<I>, class Same = equal_to<>, class Op = plus<>>
O exclusive_scan_by_key(__WS_POLICY, K first, K last, I values, O out, T initial = T(), Same same = Same(), Op op = Op())
__WS_THRUST_SCAN(exclusive_scan_by_key, T, detail::parallel::heads_of(first, same), detail::reader(values), out, initial, op)

template <bool D, class I, class O, class F, class... Rest> O transform_inclusive_scan(__WS_POLICY, I first, I last, O out, F change, Rest... rest) {
    return thrust::inclusive_scan(policy, thrust::make_transform_iterator(first, change), thrust::make_transform_iterator(last, change), out, rest...);
}
template <bool D, class I, class O, class F, class T, class Op> O transform_exclusive_scan(__WS_POLICY, I first, I last, O out, F change, T initial, Op op) {
    return thrust::exclusive_scan(policy, thrust::make_transform_iterator(first, change), thrust::make_transform_iterator(last, change), out, initial, op);
}

__WS_THRUST_DISPATCH_4(reduce, transform_reduce, inner_product, count_if) __WS_THRUST_DISPATCH_4(count, min_element, max_element, minmax_element)
__WS_THRUST_DISPATCH_4(find_if, find_if_not, find, any_of) __WS_THRUST_DISPATCH_4(none_of, all_of, mismatch, equal)
__WS_THRUST_DISPATCH_4(is_sorted_until, is_sorted, reduce_by_key, inclusive_scan)
__WS_THRUST_DISPATCH_4(exclusive_scan, inclusive_scan_by_key, exclusive_scan_by_key, transform_inclusive_scan)
__WS_THRUST_DISPATCH(transform_exclusive_scan)

}
