// The state that a level's scripts share, under the names that custom code knows.
#ifndef DALLAS_STATE_H
#define DALLAS_STATE_H

#include <initializer_list>

#include "osiris_import.h"

enum { MAX_USER_VARS = 25, MAX_SPEW_HANDLES = 50, MAX_SAVED_OBJECT_HANDLES = 20 };

namespace adit {

// A float, or an integer if dfInit says so. Assigning to it keeps its kind.
struct Variable {
  float real = 0;
  int32_t whole = 0;
  bool is_integer = false;

  operator double() const { return is_integer ? static_cast<double>(whole) : real; }
  Variable &operator=(double value) {
    const double most = INT32_MAX;
    real = static_cast<float>(value);
    const double beyond = value > 0 ? most : value < 0 ? -most : 0;
    whole = static_cast<int32_t>(fabs(value) <= most ? value : beyond);
    return *this;
  }
  Variable() = default;
  Variable(const Variable &) = default;
  Variable &operator=(const Variable &other) { return *this = static_cast<double>(other); }
  Variable &operator+=(double value) { return *this = *this + value; }
  Variable &operator-=(double value) { return *this = *this - value; }
  Variable &operator++() { return *this += 1; }
  Variable &operator--() { return *this -= 1; }
  double operator++(int) { return ++*this - 1; }
  double operator--(int) { return --*this + 1; }
  float &as(float) { return real; }
  int32_t &as(int32_t) { return whole; }
  void *bits() { return is_integer ? static_cast<void *>(&whole) : &real; }
};

} // namespace adit

// In the port a variable is a std::variant, which scripts read with this.
namespace std {
template <class Kind> Kind &get(adit::Variable &variable) { return variable.as(Kind()); }
} // namespace std

#define ADIT_STATE inline OSIRIS_HIDDEN
ADIT_STATE adit::Variable User_vars[MAX_USER_VARS];
ADIT_STATE int Spew_handles[MAX_SPEW_HANDLES];
ADIT_STATE int Saved_object_handles[MAX_SAVED_OBJECT_HANDLES];

namespace adit {

// The start of what dfSave writes.
struct SavedArrays {
  int32_t emitters[MAX_SPEW_HANDLES], sounds[10], variables[MAX_USER_VARS];
  int32_t objects[MAX_SAVED_OBJECT_HANDLES];

  void take_from_module() {
    memcpy(emitters, Spew_handles, sizeof emitters);
    memset(sounds, -1, sizeof sounds);
    for (int at = 0; at < MAX_USER_VARS; at++) memcpy(variables + at, User_vars[at].bits(), 4);
    memcpy(objects, Saved_object_handles, sizeof objects);
  }
  void give_to_module() const {
    memcpy(Spew_handles, emitters, sizeof emitters);
    for (int at = 0; at < MAX_USER_VARS; at++) {
      memcpy(User_vars[at].bits(), variables + at, 4);
      User_vars[at] += 0;
    }
    memcpy(Saved_object_handles, objects, sizeof objects);
  }
};

inline void reset_arrays(std::initializer_list<int> integer_variables) {
  memset(Spew_handles, -1, sizeof Spew_handles);
  memset(Saved_object_handles, -1, sizeof Saved_object_handles);
  for (Variable &variable : User_vars) variable.is_integer = false, variable = 0;
  for (int slot : integer_variables)
    if (slot >= 0 && slot < MAX_USER_VARS) User_vars[slot].is_integer = true;
}

} // namespace adit

#endif
