// Events that a PMU describes in sysfs: "cpu/event=0x3c,umask=1/" and "cpu/topdown-retiring/".
#include "spelling.h"

#include "base/text.h"
#include "kernel/kernel.h"

#include <errno.h>

struct encoder {
	const struct machine *machine;
	unsigned kind;
	const char *pmu;
	struct encoding *out;
	struct error *err;
};

static bool apply_terms(struct encoder *encoder, char *terms, bool names_allowed);

// The text of PMU/FOLDER/NAME and SUFFIX, with NAME in any letter case.
static char *read_entry(const char *pmu, const char *folder, const char *name, const char *suffix)
{
	AUTO_FREE char *directory = xasprintf(PMU_DIRECTORY "/%s/%s", pmu, folder);
	AUTO_FREE char *entry = strchr(name, '.') ? NULL : directory_find(directory, name);

	return entry ? kernel_read("%s/%s%s", directory, entry, suffix) : NULL;
}

static __u64 *config_word(struct perf_event_attr *attr, const char *name)
{
	static const char *const names[] = { "config", "config1", "config2" };
	__u64 *words[] = { &attr->config, &attr->config1, &attr->config2 };
	int index = text_to_choice(name, names, COUNT_OF(names));

	return index < 0 ? NULL : words[index];
}

// Spreads `value` over the bits that a format such as "config:0-7,32-35" lists.
static bool place_bits(struct perf_event_attr *attr, char *format, uint64_t value)
{
	__u64 *word = config_word(attr, strsep(&format, ":"));
	struct ranges bits = { 0 };
	struct error ignored;

	if (word && format && ranges_parse(&bits, format, &ignored)) {
		for (int bit = 0; bit < 64; bit++) {
			if (ranges_contain(&bits, bit)) {
				*word = (*word & ~(1ULL << bit)) | (value & 1) << bit;
				value >>= 1;
			}
		}
	}
	ranges_clear(&bits);
	return value == 0;
}

static bool parse_value(const char *text, uint64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
	return *text >= '0' && *text <= '9' && !*end && !errno;
}

static bool apply_named_event(struct encoder *encoder, const char *name)
{
	AUTO_FREE char *terms = read_entry(encoder->pmu, "events", name, "");
	uint32_t type;
	uint64_t config;

	if (terms) {
		AUTO_FREE char *scale = read_entry(encoder->pmu, "events", name, ".scale");

		if (scale && !text_to_number(scale, 1e-12, 1e12, &encoder->out->scale))
			encoder->out->scale = 1;
		return apply_terms(encoder, terms, false);
	}
	if (generic_find(name, &type, &config) && type != PERF_TYPE_SOFTWARE) {
		encoder->out->attr = machine_generic(encoder->machine, encoder->kind, type, config);
		return true;
	}
	if ((*name == 'r' || *name == 'R') && name[1]) {
		AUTO_FREE char *hex =
			concat(strncasecmp(name, "r0x", 3) ? "0x" : "", name + 1, NULL);

		if (parse_value(hex, &config)) {
			encoder->out->attr.config = config;
			return true;
		}
	}
	fail_usage(encoder->err, "the PMU %s has no event '%s'", encoder->pmu, name);
	encoder->err->errnum = ENOENT;
	return false;
}

static bool refuse_field(struct encoder *encoder, const char *key)
{
	char **fields = kernel_list(PMU_DIRECTORY "/%s/format", encoder->pmu);

	fail_usage(encoder->err, "the PMU %s has no field '%s'", encoder->pmu, key);
	if (fields && *fields)
		error_suggest_choices(encoder->err, "use %s", (const char *const *)fields,
				      countargv(fields));
	freeargv(fields);
	return false;
}

// These change nothing in what is counted.
static bool is_idle_term(const char *key)
{
	static const char *const keys[] = { "", "name", "period", "freq" };

	return text_to_choice(key, keys, COUNT_OF(keys)) >= 0;
}

static bool apply_term(struct encoder *encoder, char *term, bool names_allowed)
{
	const char *key = text_trim(strsep(&term, "="));
	const char *text = term ? text_trim(term) : "1";
	__u64 *word = config_word(&encoder->out->attr, key);
	uint64_t value;

	if (is_idle_term(key))
		return true;

	AUTO_FREE char *format = word ? NULL : read_entry(encoder->pmu, "format", key, "");
	if (!word && !format)
		return !term && names_allowed ? apply_named_event(encoder, key)
					      : refuse_field(encoder, key);
	if (!parse_value(text, &value))
		return fail_usage(encoder->err, "%s needs a number, not '%s'", key, text);
	if (word)
		*word = value;
	else if (!place_bits(&encoder->out->attr, format, value))
		return fail_usage(encoder->err, "%s is too large for the field %s", text, key);
	return true;
}

static bool apply_terms(struct encoder *encoder, char *terms, bool names_allowed)
{
	while (terms)
		if (!apply_term(encoder, strsep(&terms, ","), names_allowed))
			return false;
	return true;
}

static int find_kind(const struct machine *machine, const char *pmu)
{
	for (unsigned kind = 0; kind < machine->kind_count; kind++)
		if (strcasecmp(machine->kinds[kind].name, pmu) == 0)
			return kind;
	return -1;
}

// Such a PMU's events are never opened: their counts cannot be charged to tasks.
static void refuse_outside_pmu(const char *pmu, struct encoding *out)
{
	AUTO_FREE char *cpumask = kernel_read(PMU_DIRECTORY "/%s/cpumask", pmu);

	encoding_refuse(out, REASON_UNSUPPORTED,
			cpumask ? "the PMU %s counts for a whole socket or core, not for each task"
				: "the PMU %s is not a core's; use perf stat for it",
			pmu);
}

static enum lookup encode_terms(struct encoder *encoder, char *terms)
{
	uint32_t type = 0;

	if (!machine_pmu_type(encoder->pmu, &type))
		return encoding_refuse(encoder->out, REASON_UNSUPPORTED,
				       "this machine offers no hardware counters");
	encoder->out->attr.type = type;
	if (find_kind(encoder->machine, encoder->pmu) >= 0 || attr_is_software(&encoder->out->attr))
		return apply_terms(encoder, terms, true) ? LOOKUP_FOUND : LOOKUP_FAILED;
	refuse_outside_pmu(encoder->pmu, encoder->out);
	return LOOKUP_FOUND;
}

// As in "cycles/period=1000/".
static enum lookup check_idle_terms(struct encoder *encoder, const char *event, char *terms)
{
	while (terms) {
		char *term = strsep(&terms, ",");
		const char *key = text_trim(strsep(&term, "="));

		if (!is_idle_term(key)) {
			fail_usage(encoder->err, "the generic event %s has no field '%s'", event,
				   key);
			return LOOKUP_FAILED;
		}
	}
	return LOOKUP_FOUND;
}

// "cpu" stands for the core PMU whatever its name, and so for each kind of core.
static enum lookup encode_on_pmu(struct encoder *encoder, const char *pmu, char *terms)
{
	static const char *const hybrid_names[] = { "cpu_core", "cpu_atom", "cpu_lowpower" };
	int kind =
		strcasecmp(pmu, "cpu") == 0 ? (int)encoder->kind : find_kind(encoder->machine, pmu);

	if (kind >= 0) {
		encoder->out->elsewhere = kind != (int)encoder->kind;
		return encoder->out->elsewhere ? LOOKUP_FOUND : encode_terms(encoder, terms);
	}

	AUTO_FREE char *entry = directory_find(PMU_DIRECTORY, pmu);
	if (entry) {
		encoder->pmu = entry;
		return encode_terms(encoder, terms);
	}
	if (encode_generic(encoder->machine, encoder->kind, pmu, encoder->out))
		return check_idle_terms(encoder, pmu, terms);
	if (text_to_choice(pmu, hybrid_names, COUNT_OF(hybrid_names)) >= 0)
		return encoding_refuse(encoder->out, REASON_UNSUPPORTED,
				       "this machine has no PMU %s", pmu);
	fail_usage(encoder->err, "this machine has no PMU '%s'", pmu);
	encoder->err->errnum = ENOENT;
	return LOOKUP_FAILED;
}

static enum lookup encode_bare_name(struct encoder *encoder, char *name)
{
	const struct machine *machine = encoder->machine;
	AUTO_FREE char *here = read_entry(encoder->pmu, "events", name, "");

	if (here)
		return encode_terms(encoder, name);
	for (unsigned kind = 0; kind < machine->kind_count; kind++) {
		AUTO_FREE char *there = read_entry(machine->kinds[kind].name, "events", name, "");

		encoder->out->elsewhere |= there != NULL;
	}
	return encoder->out->elsewhere ? LOOKUP_FOUND : LOOKUP_UNKNOWN;
}

enum lookup sysfs_encode(const struct machine *machine, unsigned kind, const char *name,
			 struct encoding *out, struct error *err)
{
	struct encoder encoder = { machine, kind, machine->kinds[kind].name, out, err };
	AUTO_FREE char *copy = xstrdup(name);
	char *rest = copy;

	if (!strchr(name, '/'))
		return name_is_plain(name) ? encode_bare_name(&encoder, copy) : LOOKUP_UNKNOWN;

	char *pmu = strsep(&rest, "/"), *terms = text_trim(strsep(&rest, "/"));
	if (rest && !*rest && *terms && name_is_plain(pmu))
		return encode_on_pmu(&encoder, pmu, terms);
	fail_usage(err, "cannot read the event '%s'", name);
	error_suggest(err, "write it like cpu/event=0x3c,umask=0x1/u");
	return LOOKUP_FAILED;
}

static void offer_pmu(const struct machine *machine, const char *pmu, struct offers *out)
{
	char **events = kernel_list(PMU_DIRECTORY "/%s/events", pmu);
	struct encoding outside = { 0 };

	if (events && find_kind(machine, pmu) < 0)
		refuse_outside_pmu(pmu, &outside);
	for (char **event = events; event && *event; event++) {
		if (strchr(*event, '.'))
			continue;

		AUTO_FREE char *name = xasprintf("%s/%s/", pmu, *event);
		AUTO_FREE char *terms = kernel_read(PMU_DIRECTORY "/%s/events/%s", pmu, *event);
		offers_add(out, name, terms ?: "", pmu, outside.missing ? outside.why : NULL);
	}
	freeargv(events);
}

void sysfs_offer(const struct machine *machine, struct offers *out)
{
	char **pmus = kernel_list(PMU_DIRECTORY);

	for (char **pmu = pmus; pmu && *pmu; pmu++)
		offer_pmu(machine, *pmu, out);
	freeargv(pmus);
}
