// What a recording has defined so far: schemas, processes, modules and functions.
#pragma once

#include "output/recording.h"

struct names;

struct names *names_create(void);
void names_destroy(struct names *names); // accepts NULL
// Forgets the functions, and whatever no snapshot holds any longer.
void names_start_chunk(struct names *names);

// Takes in a line from LINE_SCHEMA to LINE_FUNCTION, which was `length` bytes of text.
MUST_USE bool names_define(struct names *names, enum line_type type, const json_t *line,
			   size_t length, struct error *err);

// Each gives what the line refers to, borrowed, or fails.
const struct schema *names_schema(struct names *names, const json_t *line, struct error *err);
struct process *names_process(const struct names *names, const json_t *line, struct error *err);
const struct frame *names_frame(const struct names *names, const json_t *index, struct error *err);
