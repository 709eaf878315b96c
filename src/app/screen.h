// The state of the screen's loop, shared by its parts.
#pragma once

#include "app/run.h"
#include "ui/terminal.h"

struct screen {
	struct session *session;
	struct dashboard *dashboard;
	struct terminal *terminal;
	double delay;
	bool delay_chosen;
	bool paused, quit;
	bool ended;	   // the source will give no more
	bool jumped;	   // a replay has sought
	bool output_ended; // the command's
	uint64_t listing;  // the parts of the request that say which tasks are listed
	uint64_t draw_ns;  // when the screen needs drawing; UINT64_MAX for not at all
};

static inline bool is_replay(const struct screen *screen)
{
	return screen->session->options->replay;
}

void screen_draw_within(struct screen *screen, unsigned ms);
PRINTF_LIKE(2) void screen_tell(struct screen *screen, const char *format, ...);
void screen_tell_error(struct screen *screen, const struct error *err);

// Brings the next snapshot forward, so that a change shows quickly.
void screen_schedule_soon(struct screen *screen);
// Hands the next snapshot to the dashboard and the recording.
MUST_USE bool screen_take(struct screen *screen, struct error *err);
// `snapshot` may be NULL, to write those that were waiting for names.
void screen_record(struct screen *screen, const struct snapshot *snapshot);

void screen_grant_wishes(struct screen *screen);
