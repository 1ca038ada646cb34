// What scripts from 1999 include.
#include "DallasFuncs.h"
