// What [metric] and [hint] sections have in common: inheritance, and the names in their formulas.
#pragma once

#include "draft.h"
#include "model/formula.h"

// The section of that name in one file; or NULL.
const struct section *section_in(const struct definitions *file, bool hint, const char *name);
// The set's section over the CPU's and the shared one, unless it has a formula of its own.
// The result borrows its strings, and has no name if there is no such section.
struct section section_look_up(const struct draft *draft, bool hint, const char *name);

struct formula *section_formula(const struct section *section, bool hint, struct error *err);
// A key's text, to be freed; NULL if it is absent or empty.
char *section_copy(const struct section *section, enum key key);

// Adds to the draft the metrics and quantities that the formula names, and the latter to *use.
MUST_USE bool section_bind(struct draft *draft, const struct section *section,
			   const struct formula *formula, enum purpose purpose, struct use *use,
			   struct error *err);
// True if the formula needs only facts and quantities that the draft already has.
bool section_is_covered(struct draft *draft, const struct section *section, bool countable);
// `sample` names a quantity or an event. Without it, the formula's first quantity is sampled.
char *section_sample_event(const struct draft *draft, const struct section *section,
			   const struct use *use);
