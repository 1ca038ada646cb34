// What a Windows module needs of a C++ library, so that it imports only the C one.
#include <stddef.h>
#include <stdlib.h>

void *operator new(size_t size) { return malloc(size); }
void *operator new[](size_t size) { return malloc(size); }
void operator delete(void *block) noexcept { free(block); }
void operator delete[](void *block) noexcept { free(block); }
void operator delete(void *block, size_t) noexcept { free(block); }
void operator delete[](void *block, size_t) noexcept { free(block); }

#ifdef _MSC_VER
// Clang's Microsoft target has no start-up code here, so this runs the static constructors.
using Constructor = void (*)();
#pragma section(".CRT$XCA", read)
#pragma section(".CRT$XCZ", read)
__declspec(allocate(".CRT$XCA")) Constructor before_constructors[] = {nullptr};
__declspec(allocate(".CRT$XCZ")) Constructor after_constructors[] = {nullptr};

extern "C" {
int _fltused;
int atexit(void (*)()) { return 0; }
int __stdcall _DllMainCRTStartup(void *, unsigned reason, void *) {
  if (reason == 1) _initterm(before_constructors, after_constructors);
  return 1;
}
}
#else
extern "C" void __cxa_pure_virtual() { abort(); }
#endif
