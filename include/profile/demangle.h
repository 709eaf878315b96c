// Symbols as people read them. Each result is to be freed.
#pragma once

// C++ and Rust in full: "std::vector<int>::push_back(int const&)". A symbol's version is dropped.
char *demangle_full(const char *symbol);
// Without types, so that the method stays visible: "std::vector::push_back".
char *demangle_short(const char *symbol);
// A JIT's name without what surrounds the method: "Main.spin" for "long Main.spin(int)".
char *shorten_generated(const char *name);
// The part of a JIT's name that is the same for each compilation of a function. Borrowed.
const char *generated_without_tier(const char *name);
