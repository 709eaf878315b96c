// The last lines that a command wrote, as plain text: escape sequences are taken out, and a
// carriage return starts its line again.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TRANSCRIPT_LINES = 1000, TRANSCRIPT_LINE_BYTES = 512 };

// All zeros is an empty one.
struct transcript {
	char *lines[TRANSCRIPT_LINES]; // a ring
	size_t finished;	       // lines so far, with those that it has forgotten
	char open_line[TRANSCRIPT_LINE_BYTES];
	size_t length;
	bool returned; // the next character replaces the open line
	enum { IN_TEXT, IN_ESCAPE, IN_PARAMETERS, IN_STRING } state;
};

void transcript_clear(struct transcript *transcript);
// The bytes may end anywhere.
void transcript_add(struct transcript *transcript, const char *bytes, size_t size);
size_t transcript_count(const struct transcript *transcript);
const char *transcript_line(const struct transcript *transcript, size_t index); // 0 is the oldest
