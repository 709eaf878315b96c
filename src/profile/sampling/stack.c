#include "stack.h"

static void push(struct stack *stack, struct frame frame)
{
	stack->frames[stack->depth++] = (struct frame){ module_share(frame.module), frame.offset };
}

static struct frame locate_first(struct spaces *spaces, struct library *library,
				 const struct ring_record *sample)
{
	unsigned mode = sample->sample.mode;
	struct frame frame = { 0 };

	if (mode == PERF_RECORD_MISC_KERNEL)
		return spaces_locate_kernel(spaces, sample->sample.address);
	if (mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
		return library_standin(library, STANDIN_GUEST);
	if (sample->pid == 0)
		return library_standin(library, STANDIN_OUTSIDE);
	if (mode == PERF_RECORD_MISC_USER)
		frame = spaces_locate_user(spaces, sample, sample->sample.address);
	return frame.module ? frame : library_standin(library, STANDIN_UNKNOWN);
}

// Most C libraries keep no frame pointers, so even a whole stack runs into rubbish where they
// start a program or a thread.
static bool ends_at_start(const struct stack *stack)
{
	static const char *const starters[] = { "libc.so", "libc-", "libpthread", "ld-" };
	const char *name = stack->frames[stack->depth - 1].module->name;

	for (size_t i = 0; i < COUNT_OF(starters); i++)
		if (strncmp(name, starters[i], strlen(starters[i])) == 0)
			return true;
	return false;
}

// A chain has a part for each mode: a marker, the interrupted instruction, then return addresses.
// A precise sample is older than its interrupt, by when the task may have changed its mode.
static void add_callers(struct stack *stack, struct spaces *spaces,
			const struct ring_record *sample)
{
	const uint64_t *chain = sample->data, *end = chain + sample->data_size / sizeof *chain;
	unsigned in_part = 0, in_all = 0;
	bool user = false, sampled_user = sample->sample.mode == PERF_RECORD_MISC_USER;

	for (; chain < end && stack->depth < MAX_STACK_DEPTH; chain++) {
		if (*chain >= (uint64_t)PERF_CONTEXT_MAX) {
			user = *chain == (uint64_t)PERF_CONTEXT_USER;
			in_part = 0;
			continue;
		}
		if (sampled_user && !user)
			continue;
		// A call may be the last instruction of its line, or of its function.
		uint64_t address = *chain - (in_part > 0);

		if (in_all++ > 0 || (user && sample->sample.mode == PERF_RECORD_MISC_KERNEL)) {
			struct frame frame = user ? spaces_locate_user(spaces, sample, address)
						  : spaces_locate_kernel(spaces, address);
			if (!frame.module)
				break;
			push(stack, frame);
		}
		in_part++;
	}
	stack->cut = in_all >= PERF_MAX_STACK_DEPTH || (user && in_part == 1) ||
		     (chain < end && !ends_at_start(stack));
}

void stack_resolve(struct stack *stack, struct spaces *spaces, struct library *library,
		   const struct ring_record *sample)
{
	stack->depth = 0;
	stack->cut = false;
	push(stack, locate_first(spaces, library, sample));
	if (sample->data_size > 0)
		add_callers(stack, spaces, sample);
}

void stack_release(const struct frame *frames, unsigned depth)
{
	for (unsigned i = 0; i < depth; i++)
		module_release(frames[i].module);
}
