#include "source/simulate_dump.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>

enum { MAX_COLUMNS = 32 };

const char *const quantity_names[QUANTITY_COUNT] = {
	[QUANTITY_INSTRUCTIONS] = "instructions",
	[QUANTITY_LOADS] = "loads",
	[QUANTITY_STORES] = "stores",
	[QUANTITY_L1I_MISSES] = "l1i_misses",
	[QUANTITY_L1D_ACCESSES] = "l1d_accesses",
	[QUANTITY_L1D_MISSES] = "l1d_misses",
	[QUANTITY_LLC_ACCESSES] = "llc_accesses",
	[QUANTITY_LLC_MISSES] = "llc_misses",
	[QUANTITY_CACHE_REFERENCES] = "cache_references",
	[QUANTITY_CACHE_MISSES] = "cache_misses",
	[QUANTITY_BRANCHES] = "branches",
	[QUANTITY_BRANCH_MISSES] = "branch_misses",
};

const char *const quantity_events[QUANTITY_COUNT] = {
	[QUANTITY_INSTRUCTIONS] = "Ir",
	[QUANTITY_LOADS] = "Dr",
	[QUANTITY_STORES] = "Dw",
	[QUANTITY_L1I_MISSES] = "I1mr",
	[QUANTITY_L1D_ACCESSES] = "Dr Dw",
	[QUANTITY_L1D_MISSES] = "D1mr D1mw",
	[QUANTITY_LLC_ACCESSES] = "I1mr D1mr D1mw",
	[QUANTITY_LLC_MISSES] = "ILmr DLmr DLmw",
	[QUANTITY_CACHE_REFERENCES] = "I1mr D1mr D1mw",
	[QUANTITY_CACHE_MISSES] = "ILmr DLmr DLmw",
	[QUANTITY_BRANCHES] = "Bc Bi",
	[QUANTITY_BRANCH_MISSES] = "Bcm Bim",
};

struct parser {
	struct dump *dump;
	unsigned columns[MAX_COLUMNS]; // for each, a bit for every quantity that it adds to
	unsigned column_count;
	const char *object, *function;
	bool listed;	 // the function is the last of the dump's
	bool after_call; // the next costs are those of a callee, which has them as its own too
	bool complete;
};

void costs_add(struct costs *sum, const struct costs *more)
{
	for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
		sum->of[quantity] += more->of[quantity];
}

void dump_clear(struct dump *dump)
{
	free(dump->functions.items);
	*dump = (struct dump){ 0 };
}

static const char *cut_name(char *name)
{
	name[strnlen(name, DUMP_MAX_NAME_BYTES)] = '\0';
	return name;
}

static unsigned column_of(const char *event, size_t length, char *const names[], unsigned count)
{
	unsigned column = 0;

	while (column < count &&
	       (strncmp(names[column], event, length) != 0 || names[column][length]))
		column++;
	return column;
}

// Every event must be there, since a missing one would read as 0.
static bool find_columns(struct parser *parser, enum quantity quantity, char *const names[],
			 struct error *err)
{
	for (const char *event = quantity_events[quantity]; *event;) {
		size_t length = strcspn(event, " ");
		unsigned column = column_of(event, length, names, parser->column_count);

		if (column == parser->column_count)
			return fail(err, 0, "the event %.*s is missing", (int)length, event);
		parser->columns[column] |= 1U << quantity;
		event += length + (event[length] == ' ');
	}
	return true;
}

static bool read_events(struct parser *parser, char *text, struct error *err)
{
	char *names[MAX_COLUMNS], *rest;

	if (parser->column_count)
		return fail(err, 0, "the events are listed twice");
	for (char *name = strtok_r(text, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
		if (parser->column_count == MAX_COLUMNS)
			return fail(err, 0, "more than %d events", MAX_COLUMNS);
		names[parser->column_count++] = name;
	}
	for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++)
		if (!find_columns(parser, quantity, names, err))
			return false;
	return true;
}

// Zeros at the end of a line are left out.
static bool add_costs(const struct parser *parser, char *text, struct costs *sum, struct error *err)
{
	for (unsigned column = 0; *(text += strspn(text, " ")); column++) {
		if (column == parser->column_count)
			return fail(err, 0, "more counts than events");
		if (!isdigit((unsigned char)*text))
			return fail(err, 0, "a count is no number");
		errno = 0;
		uint64_t count = strtoull(text, &text, 10);

		if (errno)
			return fail(err, 0, "a count is too large");
		for (unsigned bits = parser->columns[column]; bits; bits &= bits - 1)
			sum->of[__builtin_ctz(bits)] += count;
	}
	return true;
}

static bool list_function(struct parser *parser, struct error *err)
{
	if (!parser->function)
		return fail(err, 0, "counts come before any function");
	if (parser->dump->functions.count == DUMP_MAX_FUNCTIONS)
		return fail(err, 0, "more than %d functions", DUMP_MAX_FUNCTIONS);
	*ARRAY_ADD(&parser->dump->functions) =
		(struct dump_function){ .object = parser->object, .name = parser->function };
	return parser->listed = true;
}

// A source position, then counts.
static bool read_costs(struct parser *parser, char *line, struct error *err)
{
	struct dump *dump = parser->dump;

	if (parser->after_call) {
		parser->after_call = false;
		return true;
	}
	if (!parser->listed && !list_function(parser, err))
		return false;
	return add_costs(parser, strchrnul(line, ' '),
			 &dump->functions.items[dump->functions.count - 1].costs, err);
}

static bool read_totals(struct parser *parser, char *text, struct error *err)
{
	if (!parser->column_count || !parser->dump->pid || !parser->dump->command_line)
		return fail(err, 0, "the header lacks the events, the pid or the command");
	parser->complete = true;
	return add_costs(parser, text, &parser->dump->totals, err);
}

static bool read_pid(struct parser *parser, char *text, struct error *err)
{
	long long pid;

	if (!text_to_integer(text_trim(text), 1, INT_MAX, &pid))
		return fail(err, 0, "the pid is no number");
	parser->dump->pid = pid;
	return true;
}

// The rest of the line if it begins with `key`, else NULL.
static char *after(char *line, const char *key)
{
	return strncmp(line, key, strlen(key)) == 0 ? line + strlen(key) : NULL;
}

// Lines that say nothing of who ran what, such as source files and call targets, are passed over.
static void read_context(struct parser *parser, char *line)
{
	char *rest;

	if (after(line, "calls=")) {
		parser->after_call = true;
	} else if ((rest = after(line, "fn="))) {
		parser->function = cut_name(rest);
		parser->listed = false;
	} else if ((rest = after(line, "ob="))) {
		parser->object = cut_name(rest);
		parser->listed = false;
	} else if ((rest = after(line, "cmd:"))) {
		parser->dump->command_line = cut_name(text_trim(rest));
	} else if (after(line, "desc: Trigger: Program termination")) {
		parser->dump->last = true;
	}
}

static bool read_line(struct parser *parser, char *line, struct error *err)
{
	char *rest;

	if (parser->complete)
		return !*line || fail(err, 0, "text follows the totals");
	if (*line && strchr("0123456789+-*", *line))
		return read_costs(parser, line, err);
	if ((rest = after(line, "events:")))
		return read_events(parser, rest, err);
	if ((rest = after(line, "totals:")))
		return read_totals(parser, rest, err);
	if ((rest = after(line, "pid:")))
		return read_pid(parser, rest, err);
	read_context(parser, line);
	return true;
}

bool dump_parse(char *text, struct dump *dump, struct error *err)
{
	struct parser parser = { .dump = dump, .object = "???" };
	char *end;

	if (strnlen(text, DUMP_MAX_BYTES + 1) > DUMP_MAX_BYTES)
		return fail(err, 0, "it is larger than %d bytes", DUMP_MAX_BYTES);
	for (int number = 1; (end = strchr(text, '\n')); text = end + 1, number++) {
		*end = '\0';
		if (!read_line(&parser, text, err))
			return error_prefix(err, "line %d", number);
	}
	return parser.complete || fail(err, 0, "it is cut short");
}
