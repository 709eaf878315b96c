#include "formula_tree.h"

#include <math.h>

void formula_destroy(struct formula *formula)
{
	if (!formula)
		return;
	FOR_EACH (name, &formula->names)
		free(*name);
	free(formula->names.items);
	free(formula->nodes.items);
	free(formula->text);
	free(formula);
}

size_t formula_name_count(const struct formula *formula)
{
	return formula->names.count;
}

const char *formula_name(const struct formula *formula, size_t index)
{
	return formula->names.items[index];
}

static double calculate(enum operation operation, double a, double b)
{
	// clang-format off
	switch (operation) {
	case OP_NEGATE:   return -a;
	case OP_NOT:      return a == 0;
	case OP_ABS:      return fabs(a);
	case OP_ADD:      return a + b;
	case OP_SUBTRACT: return a - b;
	case OP_MULTIPLY: return a * b;
	case OP_DIVIDE:   return b == 0 ? NAN : a / b;
	case OP_MIN:      return fmin(a, b);
	case OP_MAX:      return fmax(a, b);
	case OP_LESS:     return a < b;
	case OP_AT_MOST:  return a <= b;
	case OP_GREATER:  return a > b;
	case OP_AT_LEAST: return a >= b;
	case OP_EQUAL:    return a == b;
	case OP_UNEQUAL:  return a != b;
	default:          return NAN;
	}
	// clang-format on
}

static struct value combine(enum operation operation, struct value a, struct value b)
{
	if (a.missing || b.missing)
		return operation >= OP_LESS ? value_of(0)
					    : value_missing(MAX(a.missing, b.missing));

	double number = calculate(operation, a.number, b.number);
	if (!isfinite(number))
		return value_missing(REASON_IDLE);
	return (struct value){ number, MIN(a.coverage, b.coverage) };
}

// A verdict is no better covered than what it rests on.
static struct value truth(struct value value, float most_coverage)
{
	return value.missing
		       ? value_of(0)
		       : (struct value){ value.number != 0, MIN(value.coverage, most_coverage) };
}

static struct value evaluate(const struct node *nodes, int index, const struct value *operands)
{
	const struct node *node = &nodes[index];

	if (node->operation == OP_NUMBER)
		return value_of(node->number);
	if (node->operation == OP_NAME)
		return operands[node->name];

	struct value a = evaluate(nodes, node->children[0], operands);
	switch (node->operation) {
	case OP_NEGATE:
	case OP_NOT:
	case OP_ABS:
		return combine(node->operation, a, a);
	case OP_AND:
	case OP_OR:
		if (value_is_true(a) != (node->operation == OP_AND))
			return truth(a, 1);
		return truth(evaluate(nodes, node->children[1], operands),
			     node->operation == OP_AND ? a.coverage : 1);
	case OP_IF:
		return a.missing ? a
				 : evaluate(nodes, node->children[a.number != 0 ? 1 : 2], operands);
	case OP_FIRST:
		return a.missing ? evaluate(nodes, node->children[1], operands) : a;
	default:
		return combine(node->operation, a, evaluate(nodes, node->children[1], operands));
	}
}

struct value formula_evaluate(const struct formula *formula, const struct value *operands)
{
	return evaluate(formula->nodes.items, (int)formula->nodes.count - 1, operands);
}

char *formula_substitute(const struct formula *formula, const char *const *replacements)
{
	char *result = xstrdup("");
	size_t done = 0;

	FOR_EACH (node, &formula->nodes) {
		if (node->operation != OP_NAME)
			continue;

		AUTO_FREE char *between = xstrndup(formula->text + done, node->column - done);
		result = reconcat(result, result, between, replacements[node->name], NULL);
		done = node->column + strlen(formula->names.items[node->name]);
	}
	return reconcat(result, result, formula->text + done, NULL);
}
