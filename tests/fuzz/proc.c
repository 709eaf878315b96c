// The kernel's text: a task's stat and status, kallsyms, and lists of CPUs.
#include "tasks/proc.h"
#include "../../src/profile/names/kallsyms.h"
#include "base/ranges.h"
#include "support/fuzz.h"

static void read_kallsyms(char *text, size_t size)
{
	FILE *file = fmemopen(text, size, "r");
	struct symtab symbols = { 0 };

	REQUIRE(file);
	kallsyms_parse(file, &symbols, &(struct kernel_text){ 0 });
	fclose(file);
	FOR_EACH (symbol, &symbols.all)
		free(symtab_copy_name(&symbols, symbol));
	symtab_clear(&symbols);
}

void fuzz(char *text, size_t size)
{
	struct ranges ranges = { 0 };
	struct proc_stat status;
	struct error err;

	if (proc_parse_stat(text, &status))
		REQUIRE(memchr(status.name, '\0', sizeof status.name));
	if (proc_field(text, "Tgid", 10, &(uint64_t){ 0 }))
		REQUIRE(strstr(text, "Tgid"));
	if (!ranges_parse(&ranges, text, &err))
		fuzz_refused(&err);
	FOR_EACH (range, &ranges)
		REQUIRE(range->first >= 0 && range->first <= range->last);
	ranges_clear(&ranges);
	read_kallsyms(text, size);
}
