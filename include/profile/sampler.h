// Samples instruction addresses and files them under a snapshot's records.
#pragma once

#include "events/plan.h"
#include "model/selection.h"
#include "model/snapshot.h"

struct sampler;

// Opens nothing until it is configured. `selection` is borrowed; `command_pid` is as for an engine.
struct sampler *sampler_create(const struct selection *selection, int command_pid,
			       struct error *err);
void sampler_destroy(struct sampler *sampler); // accepts NULL

// Samples by these events from now on; none turns sampling off. A refusal for want of privilege
// or of the event is no failure: snapshots then carry a notice.
MUST_USE bool sampler_configure(struct sampler *sampler, const struct sample_event *events,
				size_t count, const struct request *request, struct error *err);

// Readable when a ring is filling up or names have arrived. It stays the same.
int sampler_descriptor(const struct sampler *sampler);
// Does that work. True if names arrived, so that the screen should be drawn again.
bool sampler_pump(struct sampler *sampler);
// Reads the rings if that is due, and returns when it next will be, or UINT64_MAX.
uint64_t sampler_tend(struct sampler *sampler);

// Adds the interval's samples to a snapshot that already has its records. Where only own tasks
// can be sampled, it also chooses the next ones from those records and the request.
void sampler_collect(struct sampler *sampler, const struct request *request,
		     struct snapshot *snapshot);
