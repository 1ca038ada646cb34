// Standard functions that the host carries out. Only Adit provides that, through AditConnect.
#ifndef DALLAS_BRIDGE_H
#define DALLAS_BRIDGE_H

#include <stdlib.h>

#include "dallas_state.h"

namespace adit {

struct Argument {
  enum Kind : int32_t { Whole, Real, Text, Vector } kind;
  int32_t whole = 0;
  float real = 0;
  const void *pointer = nullptr;

  explicit Argument(int value) : kind(Whole), whole(value) {}
  explicit Argument(float value) : kind(Real), real(value) {}
  explicit Argument(const char *value) : kind(Text), pointer(value) {}
  explicit Argument(const vector *value) : kind(Vector), pointer(value) {}
};
OSIRIS_SIZE(Argument, 24);

// What dfSave writes.
struct SavedState {
  SavedArrays arrays;
  char flags_and_clipboard[57];
};

// Later hosts only ever add members at the end.
struct Host {
  // A double holds every int and every float exactly.
  double (*call)(const char *name, const Argument *arguments, int count);
  void (*reset)(const int *integer_variables, int count);
  void (*save)(void *file);
  void (*restore)(void *file);
  void (*fetch_state)(SavedState *copy);
  void (*store_state)(const SavedState *copy);
};

ADIT_STATE const Host *connected;

inline const Host &host() {
  if (!connected) {
    fputs("This script module runs only in Adit. Build it again with --for port.\n", stderr);
    exit(EXIT_FAILURE);
  }
  return *connected;
}

// Custom code changes the module's arrays directly, so the host's are set from them.
inline void give_arrays() {
  SavedState state;
  host().fetch_state(&state);
  state.arrays.take_from_module();
  host().store_state(&state);
}

inline void take_arrays() {
  SavedState state;
  host().fetch_state(&state);
  state.arrays.give_to_module();
}

inline double call(const char *name, std::initializer_list<Argument> arguments) {
  return host().call(name, arguments.begin(), static_cast<int>(arguments.size()));
}

inline double call_with_arrays(const char *name, std::initializer_list<Argument> arguments) {
  give_arrays();
  const double result = call(name, arguments);
  take_arrays();
  return result;
}

} // namespace adit

extern "C" DLLEXPORT __attribute__((weak)) void AditConnect(const adit::Host *host) {
  adit::connected = host;
}

// Resets the shared state. The user variables with these numbers hold integers from then on.
inline void dfInit(std::initializer_list<int> integer_variables = {}) {
  adit::reset_arrays(integer_variables);
  adit::host().reset(integer_variables.begin(), static_cast<int>(integer_variables.size()));
}
inline void dfSave(void *file) { adit::give_arrays(), adit::host().save(file); }
inline void dfRestore(void *file) { adit::host().restore(file), adit::take_arrays(); }

#endif
