#include "formula_tree.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>

enum { NO_NODE = -1, LOOSEST = 1 };

struct parser {
	struct formula *formula;
	const char *at;
	int depth;
	struct error *err;
	const char *const *odd_names;
};

// Longer spellings come before their beginnings.
static const struct infix {
	const char *text;
	int binding;
	enum operation operation;
} infixes[] = {
	{ "||", 1, OP_OR },	 { "&&", 2, OP_AND },	  { "==", 3, OP_EQUAL },
	{ "!=", 3, OP_UNEQUAL }, { "<=", 4, OP_AT_MOST }, { ">=", 4, OP_AT_LEAST },
	{ "<", 4, OP_LESS },	 { ">", 4, OP_GREATER },  { "+", 5, OP_ADD },
	{ "-", 5, OP_SUBTRACT }, { "*", 6, OP_MULTIPLY }, { "/", 6, OP_DIVIDE },
};

static const struct builtin_function {
	const char *name;
	int arguments;
	enum operation operation;
} functions[] = {
	{ "min", 2, OP_MIN }, { "max", 2, OP_MAX },	{ "abs", 1, OP_ABS },
	{ "if", 3, OP_IF },   { "first", 2, OP_FIRST },
};

static int parse_expression(struct parser *parser, int binding);

static int expected(struct parser *parser, const char *what)
{
	int column = (int)(parser->at - parser->formula->text) + 1;

	if (*parser->at)
		fail_usage(parser->err, "expected %s at column %d, before '%.*s'", what, column,
			   (int)text_fit(parser->at, 20), parser->at);
	else
		fail_usage(parser->err, "expected %s at column %d, where the formula ends", what,
			   column);
	return NO_NODE;
}

static void skip_space(struct parser *parser)
{
	parser->at += strspn(parser->at, " \t\r\n");
}

static bool take_text(struct parser *parser, const char *text)
{
	skip_space(parser);
	if (strncmp(parser->at, text, strlen(text)) != 0)
		return false;
	parser->at += strlen(text);
	return true;
}

static int add_node(struct parser *parser, struct node node)
{
	*ARRAY_ADD(&parser->formula->nodes) = node;
	return (int)parser->formula->nodes.count - 1;
}

static int parse_call(struct parser *parser, const char *name)
{
	const struct builtin_function *function = functions;

	while (function < functions + COUNT_OF(functions) && strcmp(function->name, name) != 0)
		function++;
	if (function == functions + COUNT_OF(functions)) {
		fail_usage(parser->err, "there is no function '%.40s'", name);
		error_suggest(parser->err, "use min, max, abs, if or first");
		return NO_NODE;
	}

	struct node node = { function->operation };
	for (int i = 0; i < function->arguments; i++) {
		bool last = i + 1 == function->arguments;

		if ((node.children[i] = parse_expression(parser, LOOSEST)) == NO_NODE)
			return NO_NODE;
		if (!take_text(parser, last ? ")" : ","))
			return expected(parser, last ? "')'" : "','");
	}
	return add_node(parser, node);
}

static size_t name_length(const struct parser *parser)
{
	size_t longest = 0;

	while (text_is_name_character(parser->at[longest]))
		longest++;
	for (const char *const *name = parser->odd_names; *name; name++) {
		size_t length = strlen(*name);

		if (strncasecmp(parser->at, *name, length) == 0 &&
		    !text_is_name_character(parser->at[length]))
			longest = MAX(longest, length);
	}
	return longest;
}

static int parse_name(struct parser *parser)
{
	struct formula *formula = parser->formula;
	struct node node = { OP_NAME, .column = parser->at - formula->text };
	const char *start = parser->at;

	parser->at += name_length(parser);
	AUTO_FREE char *name = text_lower(xstrndup(start, parser->at - start));
	if (take_text(parser, "("))
		return parse_call(parser, name);

	while (node.name < formula->names.count &&
	       strcmp(formula->names.items[node.name], name) != 0)
		node.name++;
	if (node.name == FORMULA_MAX_NAMES) {
		fail_usage(parser->err, "a formula may use %d names at most", FORMULA_MAX_NAMES);
		return NO_NODE;
	}
	if (node.name == formula->names.count)
		*ARRAY_ADD(&formula->names) = TAKE(name);
	return add_node(parser, node);
}

static int parse_number(struct parser *parser)
{
	char *end;
	double number = strtod(parser->at, &end);

	if (end == parser->at || !isfinite(number) || text_is_name_character(*end))
		return expected(parser, "a number");
	parser->at = end;
	return add_node(parser, (struct node){ OP_NUMBER, .number = number });
}

static int parse_operand(struct parser *parser);

static int parse_prefixed(struct parser *parser, enum operation operation)
{
	int operand = parse_operand(parser);

	return operand == NO_NODE ? NO_NODE
				  : add_node(parser, (struct node){ operation, { operand } });
}

static int parse_primary(struct parser *parser)
{
	if (take_text(parser, "-"))
		return parse_prefixed(parser, OP_NEGATE);
	if (take_text(parser, "!"))
		return parse_prefixed(parser, OP_NOT);
	if (take_text(parser, "(")) {
		int inner = parse_expression(parser, LOOSEST);

		return inner == NO_NODE || take_text(parser, ")") ? inner : expected(parser, "')'");
	}
	if (isdigit((unsigned char)*parser->at) || *parser->at == '.')
		return parse_number(parser);
	if (text_is_name_character(*parser->at))
		return parse_name(parser);
	return expected(parser, "a name or a number");
}

static int parse_operand(struct parser *parser)
{
	if (parser->depth > FORMULA_MAX_DEPTH) {
		fail_usage(parser->err, "a formula may nest %d deep at most", FORMULA_MAX_DEPTH);
		return NO_NODE;
	}
	parser->depth++;
	int node = parse_primary(parser);
	parser->depth--;
	return node;
}

static const struct infix *take_infix(struct parser *parser, int binding)
{
	for (const struct infix *infix = infixes; infix < infixes + COUNT_OF(infixes); infix++)
		if (infix->binding >= binding && take_text(parser, infix->text))
			return infix;
	return NULL;
}

static int parse_expression(struct parser *parser, int binding)
{
	int left = parse_operand(parser);

	for (const struct infix *infix; left != NO_NODE && (infix = take_infix(parser, binding));) {
		int right = parse_expression(parser, infix->binding + 1);

		if (right == NO_NODE)
			return NO_NODE;
		left = add_node(parser, (struct node){ infix->operation, { left, right } });
	}
	return left;
}

static void refuse_rest(struct parser *parser)
{
	expected(parser, "an operator");
	if (*parser->at == '=')
		error_suggest(parser->err, "compare with ==");
	else if (*parser->at == ',')
		error_suggest(parser->err, "write numbers with a decimal point and no separators");
	else if (text_is_name_character(*parser->at))
		error_suggest(parser->err, "join conditions with && or ||");
}

struct formula *formula_parse_naming(const char *text, const char *const *names, struct error *err)
{
	if (strlen(text) > FORMULA_MAX_BYTES) {
		fail_usage(err, "a formula may be %d bytes long at most", FORMULA_MAX_BYTES);
		return NULL;
	}

	AUTO(formula) struct formula *formula = NEW(struct formula);
	formula->text = xstrdup(text);
	struct parser parser = { formula, formula->text, .err = err, .odd_names = names };
	if (parse_expression(&parser, LOOSEST) == NO_NODE)
		return NULL;
	skip_space(&parser);
	if (!*parser.at)
		return TAKE(formula);
	refuse_rest(&parser);
	return NULL;
}

struct formula *formula_parse(const char *text, struct error *err)
{
	return formula_parse_naming(text, (const char *[]){ NULL }, err);
}
