#include "kallsyms.h"

#include "base/map.h"
#include "base/text.h"
#include "kernel/kernel.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <stdio_ext.h>

// The list gives no sizes, so this is how far the last symbol before a hole reaches.
enum { LONGEST_FUNCTION = 64 << 10, ZEROS_WHEN_HIDDEN = 16, MAX_BPF_FUNCTIONS = 256 };
enum { LEAST_PAGE = 4096 };

static bool ends_text(const char *name)
{
	return strcmp(name, "_etext") == 0 || strcmp(name, "_einittext") == 0;
}

// "ffffffffc0a01000 t xfs_iget\t[xfs]". False for code at address 0.
static bool parse_line(char *line, struct symtab *symbols, struct kernel_text *core)
{
	char *at;
	struct symbol symbol = { strtoull(line, &at, 16), LONGEST_FUNCTION, .open = true };

	if (at[0] != ' ' || !at[1] || !strchr("tTwW", at[1]) || at[2] != ' ')
		return true;
	if (!symbol.start)
		return false;

	char *name = at + 3, *tab = strchr(name, '\t');
	name[strcspn(name, "\n")] = '\0';
	// Seccomp and socket filters lie between BPF programs, and are not listed.
	if (tab && strcmp(tab, "\t[bpf]") == 0) {
		*tab = '\0';
		symbol.size = 1;
	} else if (tab) {
		*tab = ' ';
	}
	symbol.rank = at[1] == 'T' ? RANK_GLOBAL : RANK_LOCAL;
	if (strcmp(name, "_stext") == 0)
		core->start = symbol.start;
	if (strcmp(name, "_etext") == 0)
		core->end = symbol.start;
	if (ends_text(name))
		symtab_add(symbols, (struct symbol){ .start = symbol.start });
	else if (strncmp(name, "__pfx_", 6) != 0 && *name != '$') // padding, and arm64's markers
		symtab_add_named(symbols, symbol, name, strlen(name));
	return true;
}

static const char *module_of(const struct symtab *symbols, const struct symbol *symbol)
{
	const char *name = symtab_name(symbols, symbol);

	return name ? strchr(name, '[') : NULL;
}

// Only the page in which a module's last function starts is sure to be the module's.
static void end_modules(struct symtab *symbols)
{
	FOR_EACH (symbol, &symbols->all) {
		const char *module = symbol->open ? module_of(symbols, symbol) : NULL;
		bool has_next = symbol + 1 < symbols->all.items + symbols->all.count;

		if (module && !(has_next && text_equal(module, module_of(symbols, symbol + 1))))
			symbol->size = MIN(symbol->size, LEAST_PAGE - symbol->start % LEAST_PAGE);
	}
}

bool kallsyms_parse(FILE *file, struct symtab *symbols, struct kernel_text *core)
{
	char line[1024];
	unsigned zeros = 0;
	size_t bounds = symbols->all.count;

	__fsetlocking(file, FSETLOCKING_BYCALLER);
	while (zeros < ZEROS_WHEN_HIDDEN && fgets(line, sizeof line, file))
		zeros += !parse_line(line, symbols, core);

	bool visible = symbols->all.count > bounds;
	symtab_finish(symbols);
	end_modules(symbols);
	return visible;
}

static void add_bpf_program(uint32_t id, struct symtab *symbols)
{
	AUTO_CLOSE int fd = bpf_prog_get_fd_by_id(id);
	uint64_t starts[MAX_BPF_FUNCTIONS] = { 0 };
	uint32_t sizes[MAX_BPF_FUNCTIONS] = { 0 };
	struct bpf_prog_info info = { .nr_jited_ksyms = MAX_BPF_FUNCTIONS,
				      .nr_jited_func_lens = MAX_BPF_FUNCTIONS,
				      .jited_ksyms = (uintptr_t)starts,
				      .jited_func_lens = (uintptr_t)sizes };

	if (fd < 0 || bpf_obj_get_info_by_fd(fd, &info, &(uint32_t){ sizeof info }) != 0)
		return;
	for (size_t i = 0; i < MAX_BPF_FUNCTIONS && starts[i]; i++)
		symtab_add(symbols, (struct symbol){ starts[i], sizes[i] });
}

bool kallsyms_load(struct symtab *symbols, struct kernel_text *core, struct error *err)
{
	FILE *file = fopen("/proc/kallsyms", "re");
	char buffer[1 << 15];

	if (!file)
		return fail(err, errno, "cannot read /proc/kallsyms");
	setvbuf(file, buffer, _IOFBF, sizeof buffer);
	for (uint32_t id = 0; bpf_prog_get_next_id(id, &id) == 0;)
		add_bpf_program(id, symbols);

	bool visible = kallsyms_parse(file, symbols, core);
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
