// The standard functions of DALLAS. Each is handed to the host by name, so a module runs the very
// code that the interpreter runs. Only Adit provides that, through AditConnect.
#ifndef DALLASFUNCS_H
#define DALLASFUNCS_H

#include <initializer_list>
#include <stdlib.h>

#include "osiris_import.h"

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

// Later hosts only ever add members at the end.
struct Host {
  // A double holds every int and every float exactly.
  double (*call)(const char *name, const Argument *arguments, int count);
  void (*reset)(const int *integer_variables, int count);
  void (*save)(void *file);
  void (*restore)(void *file);
};

OSIRIS_SHARED const Host *connected;

inline const Host &host() {
  if (!connected) {
    fputs("This script module was built by adit script build, and runs only in Adit.\n", stderr);
    exit(EXIT_FAILURE);
  }
  return *connected;
}

inline double call(const char *name, std::initializer_list<Argument> arguments) {
  return host().call(name, arguments.begin(), static_cast<int>(arguments.size()));
}

} // namespace adit

extern "C" DLLEXPORT __attribute__((weak)) void AditConnect(const adit::Host *host) {
  adit::connected = host;
}

// Resets the shared state. The user variables with these numbers hold integers from then on.
inline void dfInit(std::initializer_list<int> integer_variables = {}) {
  adit::host().reset(integer_variables.begin(), static_cast<int>(integer_variables.size()));
}
inline void dfSave(void *file) { adit::host().save(file); }
inline void dfRestore(void *file) { adit::host().restore(file); }

// Written from the table of standard functions, by `adit script build` and `adit script headers`.
#include "dallas_standard.h"

#endif
