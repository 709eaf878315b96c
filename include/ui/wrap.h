// Word wrap on plain text.
#pragma once

// Breaks each line of `text` at spaces, or inside a word that is too long, so that none is wider
// than `columns`. The rest of an indented line keeps its indent. The result is cleaned, has a
// newline after each line, and is to be freed.
char *wrap_text(const char *text, int columns);
// The number of lines that wrap_text gives.
int wrap_height(const char *text, int columns);
