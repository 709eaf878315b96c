// --format folded: "row;outermost;...;innermost weight", as flame graph tools read it.
#include "report.h"

#include <math.h>

struct folded {
	bool had_table, had_sampling;
	char reason[sizeof((struct error *)NULL)->remedy];
};

// A ';' would start a frame, and a number after the last space would be read as a weight.
static void print_frame(const char *name, FILE *out)
{
	const char *space = strrchr(name, ' ');

	if (space && space[1 + strspn(space + 1, "0123456789.")])
		space = NULL;
	for (const char *at = name; *at; at++)
		fputc(*at == ';' ? ':' : at == space ? '_' : *at, out);
	if (!*name)
		fputc('?', out);
}

static void print_stack(const struct report *report, const struct row *row,
			const struct call_node *node, FILE *out)
{
	if (node->parent) {
		print_stack(report, row, node->parent, out);
		fputc(';', out);
		print_frame(node->function ? node->function->name : node->module->name, out);
		if (node->module->kernel)
			fputs("_[k]", out);
		return;
	}
	if (report->schema->simulation) {
		fputs(SIMULATED, out);
		print_frame(report->schema->simulation, out);
		fputc(';', out);
	}
	print_frame(row->name, out);
}

static void print_tree(const struct report *report, const struct row *row,
		       const struct call_node *node, FILE *out)
{
	if (round(node->self_weight) > 0) {
		print_stack(report, row, node, out);
		fprintf(out, " %.0f\n", node->self_weight);
	}
	for (const struct call_node *child = node->first_child; child; child = child->next_sibling)
		print_tree(report, row, child, out);
}

static void write_folded(void *state, const struct report *report, FILE *out)
{
	struct folded *folded = state;

	folded->had_table = true;
	FOR_EACH (notice, &report->snapshot->notices)
		if (notice->topic == NOTICE_SAMPLING && !*folded->reason)
			snprintf(folded->reason, sizeof folded->reason, "%s", notice->text);
	if (!report->window)
		return;
	folded->had_sampling |= report->snapshot->samples.count || !*folded->reason;
	FOR_EACH (row, &report->table->rows) {
		AUTO(call_node) struct call_node *root = call_tree_build(report->window, *row, 0);

		print_tree(report, *row, root, out);
	}
}

// The format has no place for a notice, and an empty file would pass for an idle machine.
static bool finish_folded(void *state, struct error *err)
{
	const struct folded *folded = state;

	if (!folded->had_table || folded->had_sampling)
		return true;
	fail(err, 0, "there are no samples to fold");
	return error_suggest(err, "%s",
			     *folded->reason ? folded->reason : "sample with -g or --symbols");
}

const struct writer folded_writer = { sizeof(struct folded), write_folded, finish_folded };
