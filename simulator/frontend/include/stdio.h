#pragma once
#include <stdarg.h>
#include <sys/types.h>

typedef struct _IO_FILE FILE;
#define stdin ((FILE *)1)
#define stdout ((FILE *)2)
#define stderr ((FILE *)3)
#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

__host__ __device__ int printf(const char *format, ...);
int fprintf(FILE *file, const char *format, ...);
int sprintf(char *to, const char *format, ...);
int snprintf(char *to, size_t size, const char *format, ...);
int vprintf(const char *format, va_list arguments);
int vfprintf(FILE *file, const char *format, va_list arguments);
int vsprintf(char *to, const char *format, va_list arguments);
int vsnprintf(char *to, size_t size, const char *format, va_list arguments);
int scanf(const char *format, ...);
int fscanf(FILE *file, const char *format, ...);
int sscanf(const char *text, const char *format, ...);

FILE *fopen(const char *path, const char *mode);
int fclose(FILE *file);
int fflush(FILE *file);
size_t fread(void *to, size_t size, size_t count, FILE *file);
size_t fwrite(const void *from, size_t size, size_t count, FILE *file);
int fgetc(FILE *file);
int ungetc(int c, FILE *file);
int fputc(int c, FILE *file);
int fputs(const char *text, FILE *file);
int fseek(FILE *file, long offset, int origin);
long ftell(FILE *file);
int feof(FILE *file);
int ferror(FILE *file);
void clearerr(FILE *file);
void perror(const char *prefix);
int remove(const char *path);
int rename(const char *from, const char *to);

inline int getc(FILE *file) { return fgetc(file); }
inline int getchar() { return fgetc(stdin); }
inline int putc(int c, FILE *file) { return fputc(c, file); }
inline int putchar(int c) { return fputc(c, stdout); }
inline int puts(const char *text) { return printf("%s\n", text); }
inline void rewind(FILE *file) { fseek(file, 0, SEEK_SET); clearerr(file); }
inline int fileno(FILE *file) { return (int)(size_t)file - 1; }
// Output always appears in the order it was written, so buffering has nothing to change.
inline int setvbuf(FILE *, char *, int, size_t) { return 0; }
inline void setbuf(FILE *, char *) {}

inline char *fgets(char *to, int size, FILE *file) {
    int length = 0, c = 0;
    while (length + 1 < size && c != '\n' && (c = fgetc(file)) != EOF) to[length++] = (char)c;
    if (size < 1 || (length == 0 && c == EOF)) return nullptr;
    to[length] = 0;
    return to;
}

void *realloc(void *pointer, size_t size);
inline ssize_t getline(char **line, size_t *room, FILE *file) {
    size_t length = 0;
    if (!*line) *room = 0;
    for (int c = 0; c != '\n' && (c = fgetc(file)) != EOF;) {
        if (length + 2 > *room) *line = (char *)realloc(*line, *room = 2 * length + 120);
        (*line)[length++] = (char)c;
        (*line)[length] = 0;
    }
    return length ? (ssize_t)length : -1;
}

namespace std {
using ::FILE; using ::printf; using ::fprintf; using ::sprintf; using ::snprintf; using ::vprintf;
using ::vfprintf; using ::vsprintf; using ::vsnprintf; using ::scanf; using ::fscanf; using ::sscanf;
using ::fopen; using ::fclose; using ::fflush; using ::fread; using ::fwrite; using ::fgetc; using ::ungetc;
using ::fputc; using ::fputs; using ::fseek; using ::ftell; using ::feof; using ::ferror; using ::clearerr;
using ::perror; using ::remove; using ::rename; using ::getc; using ::getchar; using ::putc; using ::putchar;
using ::puts; using ::rewind; using ::setvbuf; using ::setbuf; using ::fgets;
}
