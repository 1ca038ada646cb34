/* Stands in for the C and C++ headers with Clang's Microsoft target, which brings none. Each
 * IMPORT is taken from msvcrt.dll. */
#ifndef ADIT_LIBC_H
#define ADIT_LIBC_H
#pragma GCC system_header

#include <stdarg.h>
#include <stddef.h>

#define IMPORT(name, result, ...) result name(__VA_ARGS__);
#define RAND_MAX 32767
#define _MAX_PATH 260
#define assert(holds) ((void)0)
#define snprintf _snprintf
#define stricmp _stricmp

#ifdef __cplusplus
namespace std {
template <class T> class initializer_list {
  const T *first = nullptr, *last = nullptr;

public:
  constexpr const T *begin() const { return first; }
  constexpr const T *end() const { return last; }
  constexpr size_t size() const { return last - first; }
};
} // namespace std
extern "C" {
#endif

IMPORT(malloc, void *, size_t)
IMPORT(calloc, void *, size_t, size_t)
IMPORT(free, void, void *)
IMPORT(rand, int, void)
IMPORT(atoi, int, const char *)
IMPORT(strtol, long, const char *, char **, int)
IMPORT(memcpy, void *, void *, const void *, size_t)
IMPORT(memmove, void *, void *, const void *, size_t)
IMPORT(memset, void *, void *, int, size_t)
IMPORT(memcmp, int, const void *, const void *, size_t)
IMPORT(memchr, void *, const void *, int, size_t)
IMPORT(strlen, size_t, const char *)
IMPORT(strcpy, char *, char *, const char *)
IMPORT(strncpy, char *, char *, const char *, size_t)
IMPORT(strcat, char *, char *, const char *)
IMPORT(strcmp, int, const char *, const char *)
IMPORT(strncmp, int, const char *, const char *, size_t)
IMPORT(_stricmp, int, const char *, const char *)
IMPORT(strchr, char *, const char *, int)
IMPORT(isspace, int, int)
IMPORT(sprintf, int, char *, const char *, ...)
IMPORT(_snprintf, int, char *, size_t, const char *, ...)
IMPORT(_splitpath, void, const char *, char *, char *, char *, char *)
IMPORT(sqrt, double, double)
IMPORT(sin, double, double)
IMPORT(cos, double, double)
IMPORT(fabs, double, double)
IMPORT(_purecall, int, void)
IMPORT(_initterm, void, void (**)(void), void (**)(void))
#undef IMPORT

#define sqrtf(value) ((float)sqrt(value))

#ifdef __cplusplus
}
#else
#define static_assert _Static_assert
#endif

#endif
