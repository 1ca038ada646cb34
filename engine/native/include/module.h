/* How a module marks its entry points, and the Windows names that older scripts use. */
#ifndef MODULE_H
#define MODULE_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STDCALLPTR *

typedef signed char sbyte;
typedef unsigned char ubyte;
typedef unsigned short ushort;
typedef unsigned int uint;

#ifdef _WIN32

#define DLLEXPORT __declspec(dllexport)
#ifndef STDCALL
#define STDCALL __attribute__((stdcall))
#endif
#define OSIRIS_HIDDEN
/* All the files of a module share one variable that is marked so. */
#define OSIRIS_SHARED __declspec(selectany)
#define OSIRIS_BY_ABI(port, win32) win32

#else

#include <strings.h>

#define DLLEXPORT __attribute__((visibility("default")))
#ifndef STDCALL
#define STDCALL
#endif
#define OSIRIS_HIDDEN __attribute__((visibility("hidden")))
#define OSIRIS_SHARED __attribute__((weak)) OSIRIS_HIDDEN
#define OSIRIS_BY_ABI(port, win32) port

#define _MAX_PATH 260
#define stricmp strcasecmp
#define strnicmp strncasecmp

/* Scripts only ever split their own identifier, which is a bare stem already. */
static inline void _splitpath(const char *path, char *drive, char *folder, char *stem,
                              char *extension) {
  if (drive) *drive = 0;
  if (folder) *folder = 0;
  if (stem) snprintf(stem, _MAX_PATH, "%s", path);
  if (extension) *extension = 0;
}

#endif

#endif
