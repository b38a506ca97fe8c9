// Every clock here follows the simulator's count of work. None is a measurement.
#pragma once
#include <stdio.h>

#define CLOCKS_PER_SEC 1000000L
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4
#define TIME_UTC 1

long long __ws_nanoseconds();
long long __ws_wall_nanoseconds();
void __ws_sleep(long long nanoseconds);
__device__ long long clock64();

__host__ __device__ inline clock_t clock() {
    if (__builtin_is_device()) return clock64();
    else return __ws_nanoseconds() / 1000;
}
// Reads the date, as seeding does, without counting as a use of a timer.
time_t __ws_seconds();
inline time_t time(time_t *out) {
    time_t now = __ws_seconds();
    if (out) *out = now;
    return now;
}
inline double difftime(time_t end, time_t start) { return (double)(end - start); }
inline int clock_gettime(clockid_t id, timespec *out) {
    long long now = id == CLOCK_REALTIME ? __ws_wall_nanoseconds() : __ws_nanoseconds();
    out->tv_sec = now / 1000000000;
    out->tv_nsec = now % 1000000000;
    return 0;
}
inline int timespec_get(timespec *out, int base) {
    clock_gettime(CLOCK_REALTIME, out);
    return base;
}
inline int nanosleep(const timespec *span, timespec *) {
    __ws_sleep(span->tv_sec * 1000000000 + span->tv_nsec);
    return 0;
}

struct tm { int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst; };

inline tm *gmtime(const time_t *when) {
    static tm date;
    int days = (int)(*when / 86400), seconds = (int)(*when % 86400), year = 1970, leap = 0;
    date = {seconds % 60, seconds / 60 % 60, seconds / 3600, 0, 0, 0, (days + 4) % 7, 0, 0};
    for (; days >= 365 + leap; leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)) {
        days -= 365 + leap;
        year++;
    }
    date.tm_year = year - 1900;
    date.tm_yday = days;
    const int lengths[] = {31, 28 + leap, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    while (days >= lengths[date.tm_mon]) days -= lengths[date.tm_mon++];
    date.tm_mday = days + 1;
    return &date;
}
inline tm *localtime(const time_t *when) { return gmtime(when); }

// Knows the numeric fields and the short names. Any other conversion is copied as it stands.
inline size_t strftime(char *to, size_t size, const char *format, const tm *t) {
    size_t length = 0;
    for (char piece[32]; *format && length < size; format++) {
        switch (*format == '%' && format[1] ? *++format : 0) {
        case 0: case '%': sprintf(piece, "%c", *format); break;
        case 'a': sprintf(piece, "%.3s", "SunMonTueWedThuFriSat" + 3 * t->tm_wday); break;
        case 'b': sprintf(piece, "%.3s", "JanFebMarAprMayJunJulAugSepOctNovDec" + 3 * t->tm_mon); break;
        case 'Y': sprintf(piece, "%d", t->tm_year + 1900); break;
        case 'y': sprintf(piece, "%02d", t->tm_year % 100); break;
        case 'm': sprintf(piece, "%02d", t->tm_mon + 1); break;
        case 'd': sprintf(piece, "%02d", t->tm_mday); break;
        case 'e': sprintf(piece, "%2d", t->tm_mday); break;
        case 'H': sprintf(piece, "%02d", t->tm_hour); break;
        case 'M': sprintf(piece, "%02d", t->tm_min); break;
        case 'S': sprintf(piece, "%02d", t->tm_sec); break;
        case 'F': strftime(piece, sizeof piece, "%Y-%m-%d", t); break;
        case 'T': case 'X': strftime(piece, sizeof piece, "%H:%M:%S", t); break;
        case 'c': strftime(piece, sizeof piece, "%a %b %e %T %Y", t); break;
        default: sprintf(piece, "%%%c", *format);
        }
        length += snprintf(to + length, size - length, "%s", piece);
    }
    if (length >= size) return 0;
    to[length] = 0;
    return length;
}
inline char *asctime(const tm *t) {
    static char text[32];
    strftime(text, sizeof text, "%c\n", t);
    return text;
}
inline char *ctime(const time_t *when) { return asctime(gmtime(when)); }

namespace std {
using ::time_t; using ::clock_t; using ::timespec; using ::tm; using ::clock; using ::time; using ::difftime;
using ::timespec_get; using ::gmtime; using ::localtime; using ::strftime; using ::asctime; using ::ctime;
}
