// The three ways in which pmutop runs. Each returns false with *err filled on failure.
#pragma once

#include "app/session.h"
#include "ui/theme.h"

MUST_USE bool run_screen(struct session *session, const struct theme *theme, struct error *err);
MUST_USE bool run_batch(struct session *session, struct error *err);

// --help, --version, --check, --list-sets, --list-events and --explain.
bool is_inquiry(const struct options *options);
MUST_USE bool run_inquiry(const struct options *options, struct error *err);
