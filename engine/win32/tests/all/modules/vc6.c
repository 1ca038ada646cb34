/* Makes the calls of Visual C++ 6's static library in its order, and needs what it needs. */
#include "module.h"

#undef GetEnvironmentStrings
#define NEED(condition) if (!(condition)) return failed_line = __LINE__, 1

static int failed_line, constructed;

static void construct(void) { constructed++; }

static int start_heap(HANDLE *heap) {
    OSVERSIONINFOA version = {sizeof version};
    NEED(GetVersion() == 0x0A280105);
    NEED((*heap = HeapCreate(0, 4096, 0)));
    NEED(GetVersionExA(&version) && version.dwMajorVersion == 5 && version.dwPlatformId == 2);
    NEED(!GetEnvironmentVariableA("__MSVCRT_HEAP_SELECT", NULL, 0));
    char *region = VirtualAlloc(NULL, 1 << 20, MEM_RESERVE, PAGE_READWRITE);
    NEED(region && (size_t)region % 65536 == 0);
    NEED(VirtualAlloc(region + 32768, 32768, MEM_COMMIT, PAGE_READWRITE) == region + 32768);
    NEED(region[65535] == 0 && !IsBadWritePtr(region, 65536) && IsBadReadPtr(NULL, 1));
    NEED(!VirtualAlloc(region + (1 << 20), 4096, MEM_COMMIT, PAGE_READWRITE));
    return 0;
}

static int start_thread(HANDLE heap) {
    CRITICAL_SECTION lock;
    InitializeCriticalSection(&lock);
    DWORD index = TlsAlloc();
    char *data = HeapAlloc(heap, HEAP_ZERO_MEMORY, 116);
    NEED(index != TLS_OUT_OF_INDEXES && !TlsGetValue(index) && TlsSetValue(index, data));
    NEED(data && (size_t)data % 8 == 0 && !data[115] && HeapSize(heap, 0, data) == 116);
    NEED(GetCurrentThreadId() && TlsGetValue(index) == data && HeapValidate(heap, 0, data));
    data[115] = 7;
    NEED(!HeapReAlloc(heap, HEAP_REALLOC_IN_PLACE_ONLY, data, 100000));
    NEED((data = HeapReAlloc(heap, 0, data, 100000)) && data[115] == 7);
    EnterCriticalSection(&lock);
    SetLastError(33);
    NEED(GetLastError() == 33);
    LeaveCriticalSection(&lock);
    return 0;
}

static int start_rest(void *base) {
    STARTUPINFOA startup;
    CPINFO page;
    SYSTEMTIME now;
    char name[260];
    NEED(GetCommandLineA() && !GetEnvironmentStringsW());
    char *environment = GetEnvironmentStrings();
    NEED(environment && !environment[0] && !environment[1] && FreeEnvironmentStringsA(environment));
    memset(&startup, 0xCC, sizeof startup);
    GetStartupInfoA(&startup);
    NEED(!startup.cbReserved2 && !startup.hStdError);
    NEED(GetStdHandle(STD_INPUT_HANDLE) == INVALID_HANDLE_VALUE && SetHandleCount(32) == 32);
    NEED(GetACP() == 1252 && !GetCPInfo(1252, &page));
    NEED(GetModuleFileNameA(NULL, name, sizeof name) == strlen(name) && name[0]);
    NEED(GetModuleHandleA(NULL) == base && !memcmp(base, "MZ", 2) && !GetModuleHandleA("KERNEL32"));
    GetLocalTime(&now);
    NEED(now.wYear == 1999 && !LoadLibraryA("user32.dll"));
    return 0;
}

static int attach(void *base) {
    HANDLE heap;
    unsigned chain, before, after;
    unsigned short control;
    __asm__ volatile("mov %%esp, %0; mov %%fs:0, %1; fnstcw %2" : "=r"(before), "=r"(chain), "=m"(control));
    NEED(chain == ~0u && control == 0x27F);
    if (start_heap(&heap) || start_thread(heap) || start_rest(base)) return 1;
    void (*volatile constructor)(void) = construct;
    constructor();
    __asm__ volatile("mov %%esp, %0" : "=r"(after));
    NEED(before == after);
    return 1;
}

static void on_event(int *instance, int id, Event *event) {
    if (id == CREATED) say("line %d, %d constructed", failed_line, constructed);
}
