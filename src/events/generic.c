// The names that perf gives to the kernel's generic events.
#include "spelling.h"

// Each `names` lists the usual name and then its aliases.
static const struct generic_event {
	uint32_t type;
	uint64_t config;
	const char *names, *description;
} generic_events[] = {
#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define SOFTWARE(name) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name
	{ HARDWARE(CPU_CYCLES), "cycles cpu-cycles", "Clock cycles of the core while it runs" },
	{ HARDWARE(INSTRUCTIONS), "instructions", "Instructions completed" },
	{ HARDWARE(CACHE_REFERENCES), "cache-references",
	  "Cache accesses; the level depends on the CPU" },
	{ HARDWARE(CACHE_MISSES), "cache-misses", "Cache misses; the level depends on the CPU" },
	{ HARDWARE(BRANCH_INSTRUCTIONS), "branches branch-instructions", "Branch instructions" },
	{ HARDWARE(BRANCH_MISSES), "branch-misses", "Mispredicted branches" },
	{ HARDWARE(BUS_CYCLES), "bus-cycles", "Cycles of the bus clock" },
	{ HARDWARE(STALLED_CYCLES_FRONTEND), "stalled-cycles-frontend idle-cycles-frontend",
	  "Cycles in which the front end supplied no work" },
	{ HARDWARE(STALLED_CYCLES_BACKEND), "stalled-cycles-backend idle-cycles-backend",
	  "Cycles in which the back end could take no work" },
	{ HARDWARE(REF_CPU_CYCLES), "ref-cycles", "Cycles at the nominal frequency" },
	{ SOFTWARE(CPU_CLOCK), "cpu-clock", "Nanoseconds on a CPU, by the CPU's timer" },
	{ SOFTWARE(TASK_CLOCK), "task-clock", "Nanoseconds on a CPU, by the task's clock" },
	{ SOFTWARE(PAGE_FAULTS), "page-faults faults", "Page faults" },
	{ SOFTWARE(PAGE_FAULTS_MIN), "minor-faults", "Page faults served from memory" },
	{ SOFTWARE(PAGE_FAULTS_MAJ), "major-faults", "Page faults that waited for storage" },
	{ SOFTWARE(CONTEXT_SWITCHES), "context-switches cs", "Context switches" },
	{ SOFTWARE(CPU_MIGRATIONS), "cpu-migrations migrations", "Moves to another CPU" },
	{ SOFTWARE(ALIGNMENT_FAULTS), "alignment-faults",
	  "Unaligned accesses fixed by the kernel" },
	{ SOFTWARE(EMULATION_FAULTS), "emulation-faults", "Instructions emulated by the kernel" },
	{ SOFTWARE(CGROUP_SWITCHES), "cgroup-switches", "Context switches to another cgroup" },
};

// These three are indexed by the kernel's numbers for caches, operations and results.
static const struct cache {
	const char *names, *description;
	unsigned operations; // a bit for each that makes sense
} caches[] = {
	{ "L1-dcache l1-d l1d L1-data", "Level 1 data cache", 7 },
	{ "L1-icache l1-i l1i L1-instruction", "Level 1 instruction cache", 5 },
	{ "LLC", "Last-level cache", 7 },
	{ "dTLB d-tlb Data-TLB", "Data TLB", 7 },
	{ "iTLB i-tlb Instruction-TLB", "Instruction TLB", 1 },
	{ "branch bpu btb bpc", "Branch predictor", 1 },
	{ "node", "Memory of the local node", 7 },
};
static const char *const operations[] = { "load loads read", "store stores write",
					  "prefetch prefetches speculative-read speculative-load" };
static const char *const results[] = { "refs reference ops access", "misses miss" };
static const char *const usual_endings[][2] = { { "loads", "load-misses" },
						{ "stores", "store-misses" },
						{ "prefetches", "prefetch-misses" } };

// If *text starts with one of `words`, whole, moves past it and the dash that follows.
static bool skip_word(const char **text, const char *words)
{
	for (size_t length; *words; words += length + (words[length] == ' ')) {
		length = strcspn(words, " ");
		if (strncasecmp(*text, words, length) != 0)
			continue;

		const char *end = *text + length;
		if (!*end || (*end == '-' && end[1])) {
			*text = end + (*end == '-');
			return true;
		}
	}
	return false;
}

// The index of the entry that *text starts with; 0, which is the default, if there is none.
static uint64_t skip_choice(const char **text, const char *const choices[], size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (skip_word(text, choices[i]))
			return i;
	return 0;
}

static bool find_cache_event(const char *name, uint64_t *config)
{
	for (size_t cache = 0; cache < COUNT_OF(caches); cache++) {
		const char *rest = name;

		if (!skip_word(&rest, caches[cache].names) || !*rest)
			continue;

		uint64_t operation = skip_choice(&rest, operations, COUNT_OF(operations));
		uint64_t result = skip_choice(&rest, results, COUNT_OF(results));
		*config = cache | operation << 8 | result << 16;
		return !*rest && caches[cache].operations >> operation & 1;
	}
	return false;
}

bool generic_find(const char *name, uint32_t *type, uint64_t *config)
{
	for (size_t i = 0; i < COUNT_OF(generic_events); i++) {
		const char *rest = name;

		if (skip_word(&rest, generic_events[i].names) && !*rest) {
			*type = generic_events[i].type;
			*config = generic_events[i].config;
			return true;
		}
	}
	*type = PERF_TYPE_HW_CACHE;
	return find_cache_event(name, config);
}

bool is_generic(const char *name)
{
	uint32_t type;
	uint64_t config;

	return generic_find(name, &type, &config);
}

static void offer_cache_events(const struct cache *cache, struct offers *out)
{
	for (size_t i = 0; i < 2 * COUNT_OF(usual_endings); i++) {
		const char *ending = usual_endings[i / 2][i % 2];
		AUTO_FREE char *name =
			xasprintf("%.*s-%s", (int)strcspn(cache->names, " "), cache->names, ending);
		AUTO_FREE char *description = xasprintf("%s: %s", cache->description, ending);

		if (cache->operations >> i / 2 & 1)
			offers_add(out, name, description, "cache", NULL);
	}
}

void generic_offer(struct offers *out)
{
	for (size_t i = 0; i < COUNT_OF(generic_events); i++) {
		const struct generic_event *event = &generic_events[i];
		AUTO_FREE char *name = xstrndup(event->names, strcspn(event->names, " "));
		const char *alias = strchr(event->names, ' ');
		AUTO_FREE char *description =
			xasprintf(alias ? "%s (also%s)" : "%s%s", event->description, alias ?: "");

		offers_add(out, name, description,
			   event->type == PERF_TYPE_SOFTWARE ? "software" : "hardware", NULL);
	}
	for (size_t i = 0; i < COUNT_OF(caches); i++)
		offer_cache_events(&caches[i], out);
}
