// Readable names for the cgroups of systemd and of container runtimes.
#include "model/process.h"

#include "base/text.h"

enum { CONTAINER_ID_DIGITS = 64, SHORT_ID_DIGITS = 12 };

// What a path holds, and the runtime that it gives away. The first match counts.
static const struct {
	const char *mark, *runtime;
} runtimes[] = {
	{ "kubepods", "k8s" }, { "docker", "docker" },	       { "libpod", "podman" },
	{ "crio", "cri-o" },   { "containerd", "containerd" }, { "", "container" },
};

// Machines whose own name follows the mark.
static const struct {
	const char *mark, *runtime;
} machines[] = { { "/lxc.payload.", "lxc" }, { "/lxc/", "lxc" } };

static const char *container_id(const char *path)
{
	while (*path) {
		size_t digits = strspn(path, "0123456789abcdef");

		if (digits == CONTAINER_ID_DIGITS)
			return path;
		path += MAX(digits, 1);
	}
	return NULL;
}

// systemd writes '-' and other bytes inside a unit's name as \xNN.
static void unescape(char *text)
{
	for (char *at = text; (at = strstr(at, "\\x")); at++) {
		if (strspn(at + 2, "0123456789abcdef") < 2)
			continue;
		*at = (char)strtol((char[]){ at[2], at[3], '\0' }, NULL, 16);
		memmove(at + 1, at + 4, strlen(at + 4) + 1);
	}
}

// From the innermost service or scope onwards; the whole path if there is none.
static const char *unit_of(const char *path)
{
	const char *unit = path;

	for (const char *part = path; *part; part += strspn(part, "/")) {
		size_t length = strcspn(part, "/");

		if (memmem(part, length, ".service", 8) || memmem(part, length, ".scope", 6))
			unit = part;
		part += length;
	}
	return unit;
}

static char *raw_label(const char *path)
{
	const char *id = container_id(path);

	for (size_t i = 0; id && i < COUNT_OF(runtimes); i++)
		if (strstr(path, runtimes[i].mark))
			return xasprintf("%s %.*s", runtimes[i].runtime, SHORT_ID_DIGITS, id);
	for (size_t i = 0; i < COUNT_OF(machines); i++) {
		const char *name = strstr(path, machines[i].mark);

		if (!name)
			continue;
		name += strlen(machines[i].mark);
		return xasprintf("%s %.*s%s%s", machines[i].runtime, (int)strcspn(name, "/"), name,
				 unit_of(name) == name ? "" : " ",
				 unit_of(name) == name ? "" : unit_of(name));
	}
	return xstrdup(unit_of(path));
}

const char *cgroup_label(const char *path, char *out, size_t size)
{
	AUTO_FREE char *label = raw_label(path);

	unescape(label);
	return text_clean_into(out, size, label);
}
