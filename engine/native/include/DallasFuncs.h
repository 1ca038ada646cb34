// The standard functions of DALLAS.
//
// In a module for Adit, each is handed to the host by name, so that it runs the very code that the
// interpreter runs. With ADIT_STANDALONE, and always on Windows, the module has its own, which use
// nothing but the table and so work in the game.
#ifndef DALLASFUNCS_H
#define DALLASFUNCS_H

#include <initializer_list>
#include <stdlib.h>

#include "dallas_state.h"

#if defined(_WIN32) && !defined(ADIT_STANDALONE)
#define ADIT_STANDALONE
#endif

#ifdef ADIT_STANDALONE
#include "dallas_library.h"
#else
#include "dallas_bridge.h"
#endif

// Written from the table of standard functions, by `adit script build` and `adit script headers`.
#include "dallas_standard.h"

#endif
