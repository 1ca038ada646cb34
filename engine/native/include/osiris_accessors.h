// The port's scripts write v.x() where those of 1999 write v.x. A member cannot be both, so empty
// brackets after these names are dropped.
#pragma once
#pragma GCC system_header

#define x(...) x __VA_OPT__((__VA_ARGS__))
#define y(...) y __VA_OPT__((__VA_ARGS__))
#define z(...) z __VA_OPT__((__VA_ARGS__))
