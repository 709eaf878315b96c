// Snapshots as the JSON lines of a recording.
#pragma once

#include "model/snapshot.h"

struct encoder;

struct encoder *encoder_create(void);
void encoder_destroy(struct encoder *encoder); // accepts NULL

// Writes the line that starts a chunk, after which everything is defined anew.
void encoder_start_chunk(struct encoder *encoder, uint64_t interval, FILE *out);
// Writes one interval, with the definitions that this chunk still lacks. Waits for names.
void encoder_write(struct encoder *encoder, const struct snapshot *snapshot, FILE *out);
