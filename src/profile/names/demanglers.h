// libiberty's demanglers, made safe for any user's symbols: a few dozen bytes can stand for a
// name of gigabytes, or keep a demangler busy for years without any output.
#pragma once

enum { MAX_DEMANGLED_BYTES = 16384 };

// The C++ or Rust name, to be freed. NULL if it is neither, or takes too much room or time.
char *demanglers_run(const char *symbol, int options);
