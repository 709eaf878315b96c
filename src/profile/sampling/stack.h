// From a sample's addresses to frames.
#pragma once

#include "spaces.h"

// It holds a reference to each module.
struct stack {
	struct frame frames[MAX_STACK_DEPTH];
	unsigned depth; // at least 1
	bool cut;
};

void stack_resolve(struct stack *stack, struct spaces *spaces, struct library *library,
		   const struct ring_record *sample);
void stack_release(const struct frame *frames, unsigned depth);
