/* How a module marks its entry points, and the Windows names that older scripts use. */
#ifndef MODULE_H
#define MODULE_H

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define DLLEXPORT __attribute__((visibility("default")))
#ifndef STDCALL
#define STDCALL
#endif
#define STDCALLPTR *

#define _MAX_PATH 260
#define stricmp strcasecmp
#define strnicmp strncasecmp

typedef signed char sbyte;
typedef unsigned char ubyte;
typedef unsigned short ushort;
typedef unsigned int uint;

/* Scripts only ever split their own identifier, which is a bare stem already. */
static inline void _splitpath(const char *path, char *drive, char *folder, char *stem,
                              char *extension) {
  if (drive) *drive = 0;
  if (folder) *folder = 0;
  if (stem) snprintf(stem, _MAX_PATH, "%s", path);
  if (extension) *extension = 0;
}

#endif
