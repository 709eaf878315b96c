// A parsed formula, shared by the parser and the evaluator.
#pragma once

#include "model/formula.h"

enum operation {
	OP_NUMBER,
	OP_NAME,
	OP_NEGATE,
	OP_NOT,
	OP_ABS,
	OP_ADD,
	OP_SUBTRACT,
	OP_MULTIPLY,
	OP_DIVIDE,
	OP_MIN,
	OP_MAX,
	OP_LESS,
	OP_AT_MOST,
	OP_GREATER,
	OP_AT_LEAST,
	OP_EQUAL,
	OP_UNEQUAL,
	OP_AND,
	OP_OR,
	OP_IF,
	OP_FIRST,
};

struct node {
	enum operation operation;
	int children[3];
	double number;
	unsigned name, column; // which name it is, and where it stands in the text
};

// Children come before their parent, so names are in the order of the text and the root is last.
struct formula {
	char *text;
	ARRAY(struct node) nodes;
	ARRAY(char *) names;
};
