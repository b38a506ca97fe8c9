// Algorithms that keep some elements, or put them in another order, and searches of sorted ranges. All but
// `partition` are stable.
#pragma once
#include <warpsim/thrust/reductions.h>

namespace thrust {

namespace detail {

// Gives the number kept.
template <bool D, class I, class Keep, class Place> long select(__WS_POLICY, I first, I last, Keep keep, Place place) {
    Executor<D> executor(policy);
    return executor.template fetch<long>([&](auto finish) { parallel::select<value_of<I>>(executor, last - first, reader(first), keep, place, finish); });
}
template <bool D, class I, class O, class Keep> O copy_kept(__WS_POLICY, I first, I last, O out, Keep keep) {
    if constexpr (D) {
        return out + detail::select(policy, first, last, keep, parallel::keep_in(out));
    } else {
        // One at a time, since the output may be a stream or an inserter.
        detail::select(policy, first, last, keep, [&](const value_of<I> &value, bool is_kept, long, long) {
            if (is_kept) *out++ = value;
        });
        return out;
    }
}
template <class S, class P> auto tested(S stencil, P holds) {
    return [=](long i) mutable -> bool { return holds(at(stencil, i)); };
}

}

template <bool D, class I, class S, class O, class P> O copy_if(__WS_POLICY, I first, I last, S stencil, O out, P holds) {
    return detail::copy_kept(policy, first, last, out, detail::tested(stencil, holds));
}
template <bool D, class I, class O, class P> O copy_if(__WS_POLICY, I first, I last, O out, P holds) { return thrust::copy_if(policy, first, last, first, out, holds); }
template <bool D, class I, class S, class O, class P> O remove_copy_if(__WS_POLICY, I first, I last, S stencil, O out, P holds) {
    return thrust::copy_if(policy, first, last, stencil, out, thrust::not_fn(holds));
}
template <bool D, class I, class O, class P> O remove_copy_if(__WS_POLICY, I first, I last, O out, P holds) {
    return thrust::remove_copy_if(policy, first, last, first, out, holds);
}
template <bool D, class I, class O, class T> O remove_copy(__WS_POLICY, I first, I last, O out, T value) {
    return thrust::remove_copy_if(policy, first, last, out, detail::EqualTo<T>{value});
}
template <bool D, class I, class S, class P> I remove_if(__WS_POLICY, I first, I last, S stencil, P holds) {
    return thrust::remove_copy_if(policy, first, last, stencil, first, holds);
}
template <bool D, class I, class P> I remove_if(__WS_POLICY, I first, I last, P holds) { return thrust::remove_copy_if(policy, first, last, first, holds); }
template <bool D, class I, class T> I remove(__WS_POLICY, I first, I last, T value) { return thrust::remove_copy(policy, first, last, first, value); }

template <bool D, class I, class O, class Same = equal_to<>> O unique_copy(__WS_POLICY, I first, I last, O out, Same same = Same()) {
    return detail::copy_kept(policy, first, last, out, detail::parallel::heads_of(first, same));
}
template <bool D, class I, class... Same> I unique(__WS_POLICY, I first, I last, Same... same) { return thrust::unique_copy(policy, first, last, first, same...); }
template <bool D, class I, class... Same> ptrdiff_t unique_count(__WS_POLICY, I first, I last, Same... same) {
    return thrust::unique_copy(policy, first, last, make_discard_iterator(), same...) - make_discard_iterator();
}
template <bool D, class K, class I, class KO, class O, class Same = equal_to<>>
pair<KO, O> unique_by_key_copy(__WS_POLICY, K keys, K keys_last, I values, KO keys_out, O out, Same same = Same()) {
    return thrust::reduce_by_key(policy, keys, keys_last, values, keys_out, out, same, project1st<>());
}
template <bool D, class K, class I, class... Same> pair<K, I> unique_by_key(__WS_POLICY, K keys, K keys_last, I values, Same... same) {
    return thrust::unique_by_key_copy(policy, keys, keys_last, values, keys, values, same...);
}

template <bool D, class I, class S, class A, class B, class P> pair<A, B> partition_copy(__WS_POLICY, I first, I last, S stencil, A kept, B others, P holds) {
    const long count = detail::select(policy, first, last, detail::tested(stencil, holds), [=](const detail::value_of<I> &value, bool is_kept, long rank, long) {
        if (is_kept) at(kept, rank) = value;
        else at(others, rank) = value;
    });
    return {kept + count, others + (last - first - count)};
}
template <bool D, class I, class A, class B, class P> pair<A, B> partition_copy(__WS_POLICY, I first, I last, A kept, B others, P holds) {
    return thrust::partition_copy(policy, first, last, first, kept, others, holds);
}
template <bool D, class I, class S, class P> I stable_partition(__WS_POLICY, I first, I last, S stencil, P holds) {
    return first + detail::select(policy, first, last, detail::tested(stencil, holds), [=](const detail::value_of<I> &value, bool is_kept, long rank, long kept) {
        at(first, is_kept ? rank : kept + rank) = value;
    });
}
template <bool D, class I, class P> I stable_partition(__WS_POLICY, I first, I last, P holds) { return thrust::stable_partition(policy, first, last, first, holds); }
// Leaves the rejected elements in the order that Thrust does: reversed on the device, and swapped along on the host.
template <bool D, class I, class S, class P> I partition(__WS_POLICY, I first, I last, S stencil, P holds) {
    if constexpr (D) {
        const I middle = thrust::stable_partition(policy, first, last, stencil, holds);
        thrust::reverse(policy, middle, last);
        return middle;
    } else {
        long kept = 0;
        for (long i = 0; i < last - first; i++) {
            if (!holds(at(stencil, i))) continue;
            const detail::value_of<I> value = at(first, i);
            at(first, i) = at(first, kept);
            at(first, kept++) = value;
        }
        return first + kept;
    }
}
template <bool D, class I, class P> I partition(__WS_POLICY, I first, I last, P holds) { return thrust::partition(policy, first, last, first, holds); }
template <bool D, class I, class P> I partition_point(__WS_POLICY, I first, I last, P holds) { return thrust::find_if_not(policy, first, last, holds); }
template <bool D, class I, class P> bool is_partitioned(__WS_POLICY, I first, I last, P holds) {
    return thrust::none_of(policy, thrust::partition_point(policy, first, last, holds), last, holds);
}

template <bool D, class I, class Less = less<detail::value_of<I>>> void sort(__WS_POLICY, I first, I last, Less less = Less()) {
    detail::Executor<D> executor(policy);
    detail::parallel::sort_keys(executor, last - first, first, first, less);
}
template <bool D, class K, class I, class Less = less<detail::value_of<K>>> void sort_by_key(__WS_POLICY, K keys, K keys_last, I values, Less less = Less()) {
    detail::Executor<D> executor(policy);
    detail::parallel::sort_pairs(executor, keys_last - keys, keys, keys, values, values, less);
}

// A stable sort of two sorted ranges, one after the other, is their merge.
template <bool D, class I, class J, class O, class Less = less<detail::value_of<I>>> O merge(__WS_POLICY, I first, I last, J second, J second_last, O out, Less less = Less()) {
    typedef detail::value_of<I> T;
    detail::Executor<D> executor(policy);
    const long split = last - first, count = split + (second_last - second);
    const T *merged = detail::parallel::sort<T>(executor, count, [=](long i) { return i < split ? (T)at(first, i) : (T)at(second, i - split); }, less);
    return thrust::copy_n(policy, merged, count, out);
}
template <bool D, class K, class L, class I, class J, class KO, class O, class Less = less<detail::value_of<K>>>
pair<KO, O> merge_by_key(__WS_POLICY, K keys, K keys_last, L others, L others_last, I values, J other_values, KO keys_out, O out, Less less = Less()) {
    const auto first = thrust::make_zip_iterator(keys, values);
    const auto second = thrust::make_zip_iterator(others, other_values);
    const long split = keys_last - keys, rest = others_last - others;
    thrust::merge(policy, first, first + split, second, second + rest, thrust::make_zip_iterator(keys_out, out),
                  [=](const auto &a, const auto &b) mutable { return less(thrust::get<0>(a), thrust::get<0>(b)); });
    return {keys_out + (split + rest), out + (split + rest)};
}

namespace detail {

template <class I, class T, class Less> long lower_bound(I first, long count, const T &value, Less less) {
    return parallel::partition_point(0, count, [&](long i) { return less(at(first, i), value); });
}
template <class I, class T, class Less> long upper_bound(I first, long count, const T &value, Less less) {
    return parallel::partition_point(0, count, [&](long i) { return !less(value, at(first, i)); });
}
template <class I, class T, class Less> bool binary_search(I first, long count, const T &value, Less less) {
    return detail::upper_bound(first, count, value, less) > detail::lower_bound(first, count, value, less);
}

// The n-th of some equal elements is matched if the other range has at least n of them.
template <bool D, class I, class J, class O, class Less> O copy_by_match(__WS_POLICY, I first, I last, J other, long count, O out, Less less, bool wanted) {
    return detail::copy_kept(policy, first, last, out, [=](long i) {
        const value_of<I> value = at(first, i);
        const long matches = detail::upper_bound(other, count, value, less) - detail::lower_bound(other, count, value, less);
        return (i - detail::lower_bound(first, i, value, less) < matches) == wanted;
    });
}

}

// Each searches for one value, or for every value of a range. BASE is added to the answer for one value.
#define __WS_THRUST_SEARCH(name, Result, BASE) \
    template <bool D, class I, class T, class Less = less<>> Result name(__WS_POLICY, I first, I last, T value, Less less = Less()) { \
        detail::Executor<D> executor(policy); \
        const long count = last - first; \
        return BASE + executor.template fetch<long>([&](auto finish) { \
            executor.run(1, [=](long) { finish(detail::name(first, count, value, less)); }); \
        }); \
    } \
    template <bool D, class I, class V, class O, class Less = less<>> O name(__WS_POLICY, I first, I last, V values, V values_last, O out, Less less = Less()) { \
        const long count = last - first; \
        return detail::each(policy, out, values_last - values, [=](long i) { at(out, i) = detail::name(first, count, at(values, i), less); }); \
    }
__WS_THRUST_SEARCH(lower_bound, I, first)
__WS_THRUST_SEARCH(upper_bound, I, first)
__WS_THRUST_SEARCH(binary_search, bool, 0)
template <bool D, class I, class... A> pair<I, I> equal_range(__WS_POLICY, I first, I last, A... wanted) {
    return {thrust::lower_bound(policy, first, last, wanted...), thrust::upper_bound(policy, first, last, wanted...)};
}

#define __WS_THRUST_SET(name) \
    template <bool D, class I, class J, class O, class Less = less<detail::value_of<I>>> \
    O name(__WS_POLICY, I first, I last, J second, J second_last, O out, Less less = Less())
__WS_THRUST_SET(set_intersection) { return detail::copy_by_match(policy, first, last, second, second_last - second, out, less, true); }
__WS_THRUST_SET(set_difference) { return detail::copy_by_match(policy, first, last, second, second_last - second, out, less, false); }
__WS_THRUST_SET(set_union) {
    detail::Executor<D> executor(policy);
    auto *extra = executor.template allocate<detail::value_of<J>>(second_last - second);
    return thrust::merge(policy, first, last, extra, thrust::set_difference(policy, second, second_last, first, last, extra, less), out, less);
}
__WS_THRUST_SET(set_symmetric_difference) {
    detail::Executor<D> executor(policy);
    auto *left = executor.template allocate<detail::value_of<I>>(last - first);
    auto *right = executor.template allocate<detail::value_of<J>>(second_last - second);
    return thrust::merge(policy, left, thrust::set_difference(policy, first, last, second, second_last, left, less), right,
                         thrust::set_difference(policy, second, second_last, first, last, right, less), out, less);
}

__WS_THRUST_DISPATCH_4(copy_if, remove_copy_if, remove_copy, remove_if) __WS_THRUST_DISPATCH_4(remove, unique_copy, unique, unique_count)
__WS_THRUST_DISPATCH_4(unique_by_key_copy, unique_by_key, partition_copy, partition) __WS_THRUST_DISPATCH_4(partition_point, is_partitioned, sort, sort_by_key)
__WS_THRUST_DISPATCH_4(merge, merge_by_key, lower_bound, upper_bound) __WS_THRUST_DISPATCH(binary_search) __WS_THRUST_DISPATCH(equal_range)
__WS_THRUST_DISPATCH_4(set_intersection, set_difference, set_union, set_symmetric_difference)

#define __WS_THRUST_STABLE(name) template <class... A> auto stable_##name(A... arguments) { return thrust::name(arguments...); }
__WS_THRUST_STABLE(sort) __WS_THRUST_STABLE(sort_by_key) __WS_THRUST_STABLE(partition_copy) __WS_THRUST_DISPATCH(stable_partition)

}
