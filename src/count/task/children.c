#include "children.h"

#include "base/map.h"
#include "charge.h"

// A parent may be read before its child is reaped, and the child after.
enum { ROUNDS_TO_SETTLE = 2 };
// User and kernel time are each cut to whole ticks.
enum { ROUNDING_TICKS = 2 };

struct parent {
	uint64_t id;
	struct process *process;
	struct usage reaped; // in this round
	struct usage known;  // the part of it that rows have shown, or that came before the start
	int rounds_left;
};

struct children {
	struct map *parents;
	uint64_t rounds;
	int blind_rounds; // a process with an unknown past has gone, and any parent may have reaped
			  // it
};

static void free_parent(void *parent)
{
	process_release(((struct parent *)parent)->process);
	free(parent);
}

struct children *children_create(void)
{
	struct children *children = NEW(struct children);

	children->parents = map_create(MAP_WORD, free_parent);
	return children;
}

void children_destroy(struct children *children)
{
	if (children)
		map_destroy(children->parents);
	free(children);
}

static bool settle(void *item, __attribute__((unused)) void *context)
{
	struct parent *parent = item;

	parent->known = usage_since(&parent->known, &parent->reaped);
	parent->reaped = (struct usage){ 0 };
	return --parent->rounds_left > 0;
}

void children_begin_round(struct children *children)
{
	children->rounds++;
	map_retain(children->parents, settle, NULL);
	children->blind_rounds -= children->blind_rounds > 0;
}

static struct parent *parent_of(struct children *children, const struct process *process)
{
	struct parent *parent = map_find(children->parents, &process->id);

	if (!parent) {
		parent = NEW(struct parent);
		*parent = (struct parent){ process->id, process_share(process) };
		map_add(children->parents, parent);
	}
	return parent;
}

// A brief child that was there at the start may have gone before it could be read.
static bool had_no_past(const struct children *children, const struct watched_process *last)
{
	if (last->followed)
		return last->family.builtin[BUILTIN_CPU_NS] <= proc_tick_ns();
	return children->rounds <= ROUNDS_TO_SETTLE && last->clock_ns <= proc_tick_ns();
}

// `first` is the first of the records that have told of its end.
static void note_gone(struct children *children, const struct watched_process *last,
		      const struct process *identity, const struct round *round, size_t first)
{
	const struct process *elder = identity ? identity->parent : NULL;

	if (elder && !selection_has_process(round->setup->selection, elder))
		return;
	if (last->followed && elder) {
		struct parent *parent = parent_of(children, elder);

		usage_add(&parent->known, last->family.builtin);
		for (size_t i = first; i < round->snapshot->records.count; i++) {
			const struct record *record = &round->snapshot->records.items[i];

			if (record->process->id == identity->id)
				usage_add(&parent->known, record->counts->builtin);
		}
		parent->rounds_left = ROUNDS_TO_SETTLE;
	} else if (last->timed && !had_no_past(children, last)) {
		children->blind_rounds = ROUNDS_TO_SETTLE;
	}
}

bool children_watch(struct children *children, struct watched_process *process,
		    const struct round *round)
{
	struct watched_process last = *process;
	AUTO(process) struct process *identity = process_share(process->identity);
	size_t first = round->snapshot->records.count;
	bool there = watched_refresh(process, round);

	if (!there || (last.id && last.id != process->id)) {
		note_gone(children, &last, identity, round, first);
	} else if ((last.followed || process->newborn) && process->followed &&
		   process->reaped.builtin[BUILTIN_CPU_NS] > last.reaped.builtin[BUILTIN_CPU_NS]) {
		parent_of(children, process->identity)->reaped =
			usage_since(&process->reaped, &last.reaped);
	}
	return there;
}

struct filing {
	struct snapshot *snapshot;
	uint64_t room_ns;
	const struct selection *selection;
	bool denied;
};

static struct process *create_standin(const struct process *parent)
{
	AUTO_FREE char *name = xasprintf("[%s children]", parent->command);
	struct process standin = *parent;

	standin.id = hash_string("children", parent->id);
	standin.kind = PROCESS_CHILDREN;
	standin.pid = 0;
	standin.exited = false;
	standin.parent = (struct process *)parent;
	standin.command = name;
	standin.command_line = NULL;
	return process_create(&standin);
}

static bool add_record(void *item, void *context)
{
	const struct parent *parent = item;
	struct filing *filing = context;
	struct usage used = usage_since(&parent->reaped, &parent->known);
	uint64_t cpu_ns = used.builtin[BUILTIN_CPU_NS],
		 rounding_ns = ROUNDING_TICKS * proc_tick_ns();

	if (cpu_ns <= rounding_ns || cpu_ns > filing->room_ns + filing->room_ns / 4 + rounding_ns)
		return true;
	filing->room_ns -= MIN(cpu_ns, filing->room_ns);

	AUTO(process) struct process *standin = create_standin(parent->process);
	if (!selection_has_process(filing->selection, standin))
		return true;

	bool denied = filing->denied && standin->uid != geteuid();
	struct counts *counts =
		snapshot_add_record(filing->snapshot, standin, standin->id, 0, standin->command)
			->counts;

	// The kernel books all of a life that met no tick as user time, which skews the split.
	used.absent |= BUILTIN_BIT(BUILTIN_USER_NS) | BUILTIN_BIT(BUILTIN_KERNEL_NS);
	used.builtin[BUILTIN_USER_NS] = used.builtin[BUILTIN_KERNEL_NS] = 0;
	usage_store(&used, counts);
	counts_mark_uncounted(counts, filing->snapshot->schema,
			      denied ? REASON_DENIED : REASON_NOT_COUNTED);
	return true;
}

void children_add_records(const struct children *children, const struct selection *selection,
			  uint64_t room_ns, bool denied, struct snapshot *snapshot)
{
	if (!children->blind_rounds)
		map_retain(children->parents, add_record,
			   &(struct filing){ snapshot, room_ns, selection, denied });
}
