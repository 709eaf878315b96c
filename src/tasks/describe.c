#include "describe.h"

#include "base/map.h"

#include <libproc2/pids.h>
#include <pwd.h>

enum { MAX_USERS = 4096 };
enum { ITEM_START, ITEM_STATE, ITEM_COMMAND, ITEM_ARGUMENTS, ITEM_COUNT };

struct describer {
	struct pids_info *library; // NULL until it is needed
	struct map *users;
};

struct user {
	uint64_t uid;
	char name[64];
};

struct describer *describer_create(void)
{
	struct describer *describer = NEW(struct describer);

	describer->users = map_create(MAP_WORD, free);
	return describer;
}

void describer_destroy(struct describer *describer)
{
	if (describer->library)
		procps_pids_unref(&describer->library);
	map_destroy(describer->users);
	free(describer);
}

static const struct pids_result *ask_library(struct describer *describer, unsigned pid)
{
	enum pids_item items[ITEM_COUNT] = {
		[ITEM_START] = PIDS_TICS_BEGAN,
		[ITEM_STATE] = PIDS_STATE,
		[ITEM_COMMAND] = PIDS_CMD,
		// Unlike PIDS_CMDLINE_V, this reads a bounded amount.
		[ITEM_ARGUMENTS] = PIDS_CMDLINE,
	};

	if (!describer->library && procps_pids_new(&describer->library, items, ITEM_COUNT) < 0)
		return NULL;

	const struct pids_fetch *found =
		procps_pids_select(describer->library, &pid, 1, PIDS_SELECT_PID);

	return found && found->counts->total == 1 ? found->stacks[0]->head : NULL;
}

bool describe_process(struct describer *describer, int pid, struct description *out)
{
	const struct pids_result *items = ask_library(describer, pid);

	if (!items || items[ITEM_STATE].result.s_ch == 'Z' || !items[ITEM_COMMAND].result.str ||
	    !items[ITEM_ARGUMENTS].result.str)
		return false;
	out->start_ns = items[ITEM_START].result.ull_int * proc_tick_ns();
	snprintf(out->command, sizeof out->command, "%s", items[ITEM_COMMAND].result.str);
	snprintf(out->command_line, sizeof out->command_line, "%s",
		 items[ITEM_ARGUMENTS].result.str);
	return true;
}

static struct user *look_up_user(uint32_t uid)
{
	struct user *user = NEW(struct user);
	struct passwd entry, *found = NULL;
	char strings[4096];

	user->uid = uid;
	if (getpwuid_r(uid, &entry, strings, sizeof strings, &found) == 0 && found)
		snprintf(user->name, sizeof user->name, "%s", found->pw_name);
	else
		snprintf(user->name, sizeof user->name, "%u", uid);
	return user;
}

const char *describe_user(struct describer *describer, uint32_t uid)
{
	struct user *user = map_find(describer->users, &(uint64_t){ uid });

	if (!user) {
		if (map_count(describer->users) >= MAX_USERS)
			map_clear(describer->users);
		user = look_up_user(uid);
		map_add(describer->users, user);
	}
	return user->name;
}
