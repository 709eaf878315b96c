#include "kallsyms.h"

#include "base/map.h"
#include "kernel/kernel.h"

#include <errno.h>
#include <stdio_ext.h>

// The list gives no sizes, so this is how far the last symbol before a hole reaches.
enum { LONGEST_FUNCTION = 64 << 10, ZEROS_WHEN_HIDDEN = 16 };

static bool ends_text(const char *name)
{
	return strcmp(name, "_etext") == 0 || strcmp(name, "_einittext") == 0;
}

// "ffffffffc0a01000 t xfs_iget\t[xfs]". False for code at address 0.
static bool parse_line(char *line, struct symtab *symbols)
{
	char *at;
	struct symbol symbol = { strtoull(line, &at, 16), LONGEST_FUNCTION, .open = true };

	if (at[0] != ' ' || !at[1] || !strchr("tTwW", at[1]) || at[2] != ' ')
		return true;
	if (!symbol.start)
		return false;

	char *name = at + 3, *tab = strchr(name, '\t');
	name[strcspn(name, "\n")] = '\0';
	if (tab)
		*tab = strcmp(tab, "\t[bpf]") == 0 ? '\0' : ' ';
	symbol.rank = at[1] == 'T' ? RANK_GLOBAL : RANK_LOCAL;
	if (ends_text(name))
		symtab_add(symbols, (struct symbol){ .start = symbol.start });
	else if (strncmp(name, "__pfx_", 6) != 0 && *name != '$') // padding, and arm64's markers
		symtab_add_named(symbols, symbol, name, strlen(name));
	return true;
}

bool kallsyms_parse(FILE *file, struct symtab *symbols)
{
	char line[1024];
	unsigned zeros = 0;

	__fsetlocking(file, FSETLOCKING_BYCALLER);
	while (zeros < ZEROS_WHEN_HIDDEN && fgets(line, sizeof line, file))
		zeros += !parse_line(line, symbols);
	symtab_finish(symbols);
	return symbols->all.count > 0;
}

bool kallsyms_load(struct symtab *symbols, struct error *err)
{
	FILE *file = fopen("/proc/kallsyms", "re");
	char buffer[1 << 15];

	if (!file)
		return fail(err, errno, "cannot read /proc/kallsyms");
	setvbuf(file, buffer, _IOFBF, sizeof buffer);

	bool visible = kallsyms_parse(file, symbols);
	fclose(file);
	if (visible)
		return true;

	AUTO_FREE char *restriction = kernel_read("/proc/sys/kernel/kptr_restrict");
	fail(err, 0, "kernel addresses are hidden");
	return error_suggest(err, restriction && *restriction == '2'
					  ? "set sysctl kernel.kptr_restrict=1 and run as root"
					  : "run as root, or grant CAP_SYSLOG");
}

// Each line has a name, then counts of users that keep changing, then the address.
uint64_t kallsyms_fingerprint(void)
{
	AUTO_FREE char *modules = kernel_read("/proc/modules");
	uint64_t hash = 0;

	for (char *rest = modules, *line; (line = strsep(&rest, "\n"));) {
		const char *address = strstr(line, " 0x");

		hash = hash_bytes(line, strcspn(line, " "), hash);
		hash = address ? hash_string(address, hash) : hash;
	}
	return hash;
}
