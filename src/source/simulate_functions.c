#include "simulate_functions.h"

#include "base/text.h"
#include "profile/demangle.h"

enum { MAX_KEPT_MODULES = 1024 };

struct kept_module {
	char *path;
	struct module *module;
};

struct function_costs {
	struct frame frame; // the key
	struct costs costs;
};

// perf's spelling of a generic event differs from the quantity's name only in its dashes.
static bool add_sampled(struct sampled *sampled, char *name, struct error *err)
{
	for (char *dash; (dash = strchr(name, '-'));)
		*dash = '_';

	int quantity = text_to_choice(name, quantity_names, QUANTITY_COUNT);

	if (quantity < 0) {
		fail_usage(err, "the simulator has no event '%s'", name);
		return error_suggest_choices(err, "choose from %s", quantity_names, QUANTITY_COUNT);
	}
	if (sampled->count == MAX_SAMPLE_EVENTS)
		return fail_usage(err, "at most %d events can be sampled", MAX_SAMPLE_EVENTS);
	sampled->quantities[sampled->count++] = quantity;
	return true;
}

bool sampled_parse(struct sampled *out, const char *list, struct error *err)
{
	AUTO_FREE char *copy = xstrdup(list ?: "instructions,l1d_misses,llc_misses,branch_misses");

	out->count = 0;
	for (char *rest = copy, *name; (name = strsep(&rest, ","));)
		if (!add_sampled(out, text_trim(name), err))
			return false;
	return true;
}

static void free_module(void *item)
{
	struct kept_module *kept = item;

	module_release(kept->module);
	free(kept->path);
	free(kept);
}

struct map *modules_create(void)
{
	return map_create(MAP_STRING, free_module);
}

static struct module *module_at(struct map *modules, const char *path)
{
	struct kept_module *kept = map_find(modules, &path);

	if (kept)
		return kept->module;
	if (map_count(modules) == MAX_KEPT_MODULES)
		map_clear(modules);
	kept = NEW(struct kept_module);
	kept->path = xstrdup(path);
	kept->module = strcmp(path, "???") == 0 ? named_module_create("[unknown]", "", false)
						: named_module_create(lbasename(path), path, false);
	map_add(modules, kept);
	return kept->module;
}

// callgrind calls a function that has no symbol by its offset.
static uint64_t offset_of(struct module *module, const char *symbol)
{
	if (strncmp(symbol, "0x", 2) == 0) {
		AUTO_FREE char *name =
			xasprintf("%s+0x%llx", module->name, strtoull(symbol, NULL, 16));

		return named_module_offset(module, name, name, 0);
	}

	AUTO_FREE char *name = demangle_short(symbol);
	AUTO_FREE char *full_name = demangle_full(symbol);

	return named_module_offset(module, name, full_name, 0);
}

static void free_function(void *item)
{
	struct function_costs *function = item;

	module_release(function->frame.module);
	free(function);
}

struct map *functions_create(void)
{
	return map_create(MAP_PAIR, free_function);
}

void functions_add(struct map *functions, struct map *modules, const struct dump *dump)
{
	FOR_EACH (listed, &dump->functions) {
		struct module *module = module_at(modules, listed->object);
		struct frame frame = { module, offset_of(module, listed->name) };
		struct function_costs *function = map_find(functions, &frame);

		if (!function) {
			function = NEW(struct function_costs);
			function->frame = (struct frame){ module_share(module), frame.offset };
			map_add(functions, function);
		}
		costs_add(&function->costs, &listed->costs);
	}
}

struct report {
	const struct sampled *sampled;
	struct snapshot *snapshot;
};

static bool report_function(void *item, void *context)
{
	const struct function_costs *function = item;
	const struct report *report = context;
	struct sample sample = {
		.record = report->snapshot->records.count - 1,
		.cpu = -1,
		.depth = 1,
		.frames = &function->frame,
	};

	for (; sample.event < report->sampled->count; sample.event++) {
		sample.count = function->costs.of[report->sampled->quantities[sample.event]];
		sample.weight = sample.count;
		if (sample.count)
			snapshot_add_sample(report->snapshot, &sample);
	}
	return false;
}

void functions_report(struct map *functions, const struct sampled *sampled,
		      struct snapshot *snapshot)
{
	map_retain(functions, report_function, &(struct report){ sampled, snapshot });
}
