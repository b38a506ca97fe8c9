#pragma once
#include <ctype.h>
#include <stdlib.h>

__host__ __device__ void *memset(void *to, int byte, size_t size);
void *memmove(void *to, const void *from, size_t size);
int memcmp(const void *a, const void *b, size_t size);
size_t strlen(const char *text);
char *strerror(int number);

inline void bzero(void *to, size_t size) { memset(to, 0, size); }
inline void *memchr(const void *bytes, int byte, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (((const char *)bytes)[i] == (char)byte) return (char *)bytes + i;
    return nullptr;
}
inline size_t strnlen(const char *text, size_t most) {
    size_t length = 0;
    while (length < most && text[length]) length++;
    return length;
}
inline char *strcpy(char *to, const char *from) { return (char *)memcpy(to, from, strlen(from) + 1); }
inline char *strncpy(char *to, const char *from, size_t size) {
    size_t length = strnlen(from, size);
    memset(to + length, 0, size - length);
    return (char *)memcpy(to, from, length);
}
inline char *strcat(char *to, const char *from) {
    strcpy(to + strlen(to), from);
    return to;
}
inline char *strncat(char *to, const char *from, size_t most) {
    char *end = to + strlen(to);
    size_t length = strnlen(from, most);
    memcpy(end, from, length);
    end[length] = 0;
    return to;
}
inline char *strdup(const char *text) { return strcpy((char *)malloc(strlen(text) + 1), text); }
inline char *strndup(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    return (char *)memcpy(calloc(length + 1, 1), text, length);
}

inline int strncmp(const char *a, const char *b, size_t most) {
    for (size_t i = 0; i < most; i++)
        if (a[i] != b[i] || !a[i]) return (unsigned char)a[i] - (unsigned char)b[i];
    return 0;
}
inline int strncasecmp(const char *a, const char *b, size_t most) {
    for (size_t i = 0; i < most; i++) {
        int order = tolower((unsigned char)a[i]) - tolower((unsigned char)b[i]);
        if (order || !a[i]) return order;
    }
    return 0;
}
inline int strcmp(const char *a, const char *b) { return strncmp(a, b, ~0UL); }
inline int strcasecmp(const char *a, const char *b) { return strncasecmp(a, b, ~0UL); }

inline char *strchr(const char *text, int c) { return (char *)memchr(text, c, strlen(text) + 1); }
inline char *strrchr(const char *text, int c) {
    for (size_t i = strlen(text) + 1; i-- > 0;)
        if (text[i] == (char)c) return (char *)text + i;
    return nullptr;
}
inline char *strstr(const char *text, const char *part) {
    for (size_t length = strlen(part); strncmp(text, part, length); text++)
        if (!*text) return nullptr;
    return (char *)text;
}
inline size_t strspn(const char *text, const char *set) {
    size_t length = 0;
    while (text[length] && strchr(set, text[length])) length++;
    return length;
}
inline size_t strcspn(const char *text, const char *set) {
    size_t length = 0;
    while (!strchr(set, text[length])) length++;
    return length;
}
inline char *strpbrk(const char *text, const char *set) {
    text += strcspn(text, set);
    return *text ? (char *)text : nullptr;
}
inline char *strtok_r(char *text, const char *separators, char **rest) {
    if (!text) text = *rest;
    text += strspn(text, separators);
    *rest = text + strcspn(text, separators);
    if (!*text) return nullptr;
    if (**rest) *(*rest)++ = 0;
    return text;
}
inline char *strtok(char *text, const char *separators) {
    static char *rest;
    return strtok_r(text, separators, &rest);
}

namespace std {
using ::memcpy; using ::memset; using ::memmove; using ::memcmp; using ::memchr; using ::strlen;
using ::strerror; using ::strcpy; using ::strncpy; using ::strcat; using ::strncat; using ::strncmp;
using ::strcmp; using ::strchr; using ::strrchr; using ::strstr; using ::strspn; using ::strcspn;
using ::strpbrk; using ::strtok;
}
