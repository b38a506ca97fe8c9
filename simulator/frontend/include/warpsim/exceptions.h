// What `throw` and `catch` are compiled into. The compiler numbers the types.
#pragma once
#include <stdlib.h>

static bool __ws_unwinding;

// The thrown object as one of the types that can catch it.
struct __ws_view {
    long type;
    void *object;
    __ws_view *next;
    void *pointer;
};
struct __ws_exception {
    void *object;
    void (*destroy)(void *);
    const char *what;
    __ws_view *views;
    int holds, thrown_at;
};
// An exception lives while it is in flight or being handled, and after `throw;` it is both.
struct __ws_hold {
    __ws_exception *exception;
    __ws_hold *next;
};
static __ws_hold *__ws_in_flight, *__ws_handled;

inline void __ws_send(__ws_exception *exception) {
    exception->holds++;
    __ws_in_flight = new __ws_hold{exception, __ws_in_flight};
}
template <class T> void __ws_delete_thrown(void *object) {
    ((T *)object)->~T();
    free(object);
}
template <class T> void __ws_throw(T *object, const char *what) {
    __ws_send(new __ws_exception{object, __ws_delete_thrown<T>, what, nullptr, 0, __ws_this_line()});
}
inline void __ws_throw_as(long type, void *object) {
    __ws_view *&views = __ws_in_flight->exception->views;
    views = new __ws_view{type, object, views};
}
inline void __ws_throw_pointer_as(long type, void *pointer) {
    __ws_throw_as(type, nullptr);
    __ws_view *view = __ws_in_flight->exception->views;
    view->object = &(view->pointer = pointer);
}
inline void __ws_rethrow() {
    if (!__ws_handled) __ws_terminate("`throw;` outside a handler", __ws_this_line());
    __ws_send(__ws_handled->exception);
}

inline void *__ws_match(long type, long other) {
    __ws_view *view = __ws_in_flight->exception->views;
    while (view && view->type != type && view->type != other) view = view->next;
    return view ? view->object : nullptr;
}
inline void __ws_begin_catch() {
    __ws_hold *hold = __ws_in_flight;
    __ws_in_flight = hold->next;
    hold->next = __ws_handled;
    __ws_handled = hold;
}
inline void __ws_end_catch() {
    __ws_hold *hold = __ws_handled;
    __ws_exception *exception = hold->exception;
    __ws_handled = hold->next;
    delete hold;
    if (--exception->holds > 0) return;
    exception->destroy(exception->object);
    while (__ws_view *view = exception->views) {
        exception->views = view->next;
        delete view;
    }
    delete exception;
}

inline void __ws_uncaught() { __ws_terminate(__ws_in_flight->exception->what, __ws_in_flight->exception->thrown_at); }

namespace std {
inline int uncaught_exceptions() noexcept {
    int count = 0;
    for (__ws_hold *hold = __ws_in_flight; hold; hold = hold->next) count++;
    return count;
}
inline bool uncaught_exception() noexcept { return __ws_in_flight; }
}
