/* Linked into every module that Adit builds, so that the host can stop a loop or a recursion that
 * never calls it. The compiler makes each basic block of the module call the hook below. */
#include <stdint.h>

enum { BLOCKS_PER_POLL = 4096, STACK_PER_POLL = 16 * 1024 };

static void (*poll_host)(void);

__attribute__((visibility("default"))) void AditWatch(void (*poll)(void)) { poll_host = poll; }

/* As in osiris_import.h, for a module that does not include it. */
__attribute__((weak, visibility("default"))) void AditSecondHeaders(void) {}

__attribute__((visibility("hidden"))) void __sanitizer_cov_trace_pc(void) {
  static unsigned blocks;
  static uintptr_t stack_at_poll;
  const uintptr_t stack = (uintptr_t)__builtin_frame_address(0);
  if (poll_host && (++blocks % BLOCKS_PER_POLL == 0 || stack + STACK_PER_POLL < stack_at_poll)) {
    stack_at_poll = stack;
    poll_host();
  } else if (stack > stack_at_poll) {
    stack_at_poll = stack;
  }
}
