// The format of a recording (docs/recording.md), as the recorder and the replay both see it.
#pragma once

#include "model/snapshot.h"

#include <jansson.h>

enum {
	RECORDING_VERSION = 1,
	RECORDING_MAX_WINDOW_LOG = 23,
	RECORDING_MAX_STRING_BYTES = 32 << 10,
	RECORDING_MAX_LINE_BYTES = 512 << 10,
	RECORDING_MAX_SCHEMA_BYTES = 2 << 20,	  // of text
	RECORDING_MAX_INTERVAL_BYTES = 128 << 20, // of text, and of memory
	RECORDING_MAX_NAME_BYTES = 128 << 20,	  // of memory for all definitions in use
	RECORDING_MAX_CPUS = 8192,
	RECORDING_MAX_NOTICES = 256,
};

#define RECORDING_FORMAT "pmutop"

// The memory that counts towards RECORDING_MAX_INTERVAL_BYTES.
size_t recording_interval_bytes(const struct snapshot *snapshot);

// A zstd skippable frame, in little-endian order. A reader can start at any of them.
struct marker {
	uint32_t magic, size;
	char tag[8];
	uint64_t offset;   // its own, in the file
	uint64_t interval; // the index of the next one
};

enum { MARKER_SIGNATURE_SIZE = offsetof(struct marker, offset) };

struct marker marker_create(uint64_t offset, uint64_t interval);
bool marker_is_at(const struct marker *marker, uint64_t offset);

// What each line is, by its "type".
enum line_type {
	LINE_RECORDING,
	LINE_SCHEMA,
	LINE_KIND,
	LINE_COUNTER,
	LINE_TERM,
	LINE_METRIC,
	LINE_HINT,
	LINE_PROCESS,
	LINE_MODULE,
	LINE_FUNCTION,
	LINE_INTERVAL,
	LINE_NOTICE,
	LINE_CPU,
	LINE_TASK,
	LINE_SAMPLE,
	LINE_END,
	LINE_TYPE_COUNT
};
extern const char *const line_type_names[LINE_TYPE_COUNT];

// A line with the plain members of the model's struct for that type: a struct record for
// LINE_TASK, a struct snapshot for LINE_INTERVAL. What it refers to is for the caller to add.
json_t *line_encode(enum line_type type, const void *item);
// The reverse, checking types and ranges. A schema and its parts get copies of the strings, and
// the rest borrow them from `line`.
MUST_USE bool line_decode(enum line_type type, const json_t *line, void *item, struct error *err);

// The same for parts of a line.
void line_put_counts(json_t *line, const struct counts *counts, const struct schema *schema);
MUST_USE bool line_get_counts(const json_t *line, struct counts *counts,
			      const struct schema *schema, struct error *err);
void line_put_states(json_t *line, const struct snapshot *snapshot); // of counters and sampling
MUST_USE bool line_get_states(const json_t *line, struct snapshot *snapshot, struct error *err);

// JSON's integers end at 2^63, so a larger number is a string of digits.
json_t *wide_encode(uint64_t number);
MUST_USE bool wide_decode(const json_t *value, uint64_t *number);
void line_put_number(json_t *line, const char *key, uint64_t number);
// Fills *err with "KEY is wrong" and returns false.
bool line_refuse(const char *key, struct error *err);
