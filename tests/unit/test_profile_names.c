#include "../../src/profile/names/jit_map.h"
#include "../../src/profile/names/kallsyms.h"
#include "profile/demangle.h"
#include "support/test.h"

#define AUTO_SYMBOLS __attribute__((cleanup(symtab_clear)))

static const char *name_of(const struct symtab *symbols, const struct symbol *symbol)
{
	const char *name = symbol ? symtab_name(symbols, symbol) : "(none)";

	return name ? name : "(nameless)";
}

static const char *name_at(const struct symtab *symbols, uint64_t offset)
{
	return name_of(symbols, symtab_find(symbols, offset));
}

static void add(struct symtab *symbols, const char *name, struct symbol symbol)
{
	assert_true(symtab_add_named(symbols, symbol, name, strlen(name)));
}

TEST(short_names_keep_the_method)
{
	static const char *const cases[][2] = {
		{ "main", "main" },
		{ "touch.constprop.0", "touch" },
		{ "touch.part.0.constprop.1.isra.0", "touch.part.0" },
		{ "touch.constprop.0.cold", "touch.cold" },
		{ "xfs_iget.isra.0 [xfs]", "xfs_iget [xfs]" },
		{ "memcpy@@GLIBC_2.14", "memcpy" },
		{ "_Znwm@plt", "operator new@plt" },
		{ "_ZNSt6vectorIiSaIiEE9push_backERKi", "std::vector::push_back" },
		{ "_ZN12_GLOBAL__N_14Pass3runEv", "Pass::run" },
		{ "_ZN3MapIiEixEi", "Map::operator[]" },
		{ "_ZNK4LessIiEclEii", "Less::operator()" },
		{ "_ZN3PtrIiEptEv", "Ptr::operator->" },
		{ "_ZN3LoglsIiEEvT_", "Log::operator<<" },
		{ "_ZN3KeygtIiEEbT_", "Key::operator>" },
		{ "_ZN3Foo4nameB5cxx11Ev", "Foo::name" },
		{ "_ZZNK3Foo3runEiENKUliE_clEi", "Foo::run::{lambda#1}::operator()" },
		{ "_Z3maxIiET_S0_S0_.isra.0", "max" },
		{ "_ZN4core3ptr13drop_in_place17h0123456789abcdefE", "core::ptr::drop_in_place" },
		{ "_ZN40_$LT$a..Vec$LT$T$GT$$u20$as$u20$Drop$GT$4drop17h0123456789abcdefE",
		  "a::Vec::drop" },
		{ "_RINvNtC3std3mem8align_ofjE", "std::mem::align_of" },
		{ "_RNvCsaDGx81b_3net12SOCK_DGRAM_x", "net::SOCK_DGRAM_x" },
		{ "_RINvC1a1fFG0_EuE", "a::f" },
		{ "_RXC0tB0_", "u16" },
		{ "_Znonsense", "_Znonsense" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		AUTO_FREE char *name = demangle_short(cases[i][0]);

		assert_string_equal(name, cases[i][1]);
	}
}

TEST(the_full_name_has_its_types)
{
	AUTO_FREE char *name = demangle_full("_ZNSt6vectorIiSaIiEE9push_backERKi");

	assert_string_equal(name, "std::vector<int, std::allocator<int> >::push_back(int const&)");

	AUTO_FREE char *clone = demangle_full("touch.constprop.0");
	assert_string_equal(clone, "touch.constprop.0");
}

TEST(a_name_that_doubles_at_each_step_is_left_mangled)
{
	char whole[512] = "_Z1f1AIiiE";

	for (const char *step = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *step; step++)
		snprintf(whole + strlen(whole), 16, "S_IS%c_S%c_E", *step, *step);

	AUTO_FREE char *name = demangle_full(whole);
	assert_string_equal(name, whole);
}

TEST(a_name_that_would_keep_a_demangler_busy_is_left_mangled)
{
	char pack[512] = "_Z1fDp1BI1AIiiE";

	for (const char *step = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *step; step++)
		snprintf(pack + strlen(pack), 16, "S0_IS%c_S%c_E%s", *step, *step,
			 step[1] ? "" : "E");

	const char *symbols[] = { pack, pack, "_RC1aIC1bFGzzzzzzzzzz_EuE" };
	for (size_t i = 0; i < COUNT_OF(symbols); i++) {
		AUTO_FREE char *name = demangle_full(symbols[i]);

		assert_string_equal(name, symbols[i]);
	}
}

TEST(generated_names_keep_the_method)
{
	static const char *const cases[][2] = {
		{ "JS:*spin /app/main.js:3:14", "spin" },
		{ "LazyCompile:~ /app/main.js:3:14", "main.js:3:14" },
		{ "JS:^get size /my app/main.js:3:14", "get size" },
		{ "JS:~get size node:buffer:3:14", "get size" },
		{ "long Hot.spin(long, int)", "Hot.spin" },
		{ "StubRoutines (1)", "StubRoutines (1)" },
		{ "py::run:/app/x.py", "py::run:/app/x.py" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		AUTO_FREE char *name = shorten_generated(cases[i][0]);

		assert_string_equal(name, cases[i][1]);
	}
}

TEST(a_table_settles_aliases_labels_and_holes)
{
	AUTO_SYMBOLS struct symtab symbols = { 0 };

	add(&symbols, "unsized", (struct symbol){ 0x300, 0x1000, .rank = RANK_LOCAL, .open = 1 });
	add(&symbols, "__libc_malloc", (struct symbol){ 0x100, 0x40, .rank = RANK_GLOBAL });
	add(&symbols, "malloc", (struct symbol){ 0x100, 0x40, .rank = RANK_WEAK });
	add(&symbols, "loop", (struct symbol){ 0x110, 0x1000, .rank = RANK_LABEL, .open = 1 });
	add(&symbols, "inner", (struct symbol){ 0x120, 0x8, .rank = RANK_LOCAL });
	symtab_add(&symbols, (struct symbol){ 0x100, 0x80 });
	symtab_add(&symbols, (struct symbol){ 0x400, 0x10 });
	symtab_finish(&symbols);

	assert_string_equal(name_at(&symbols, 0xff), "(none)");
	assert_string_equal(name_at(&symbols, 0x118), "malloc");
	assert_string_equal(name_at(&symbols, 0x120), "inner");
	assert_string_equal(name_at(&symbols, 0x13f), "malloc");
	assert_string_equal(name_at(&symbols, 0x140), "(none)");
	assert_string_equal(name_at(&symbols, 0x3ff), "unsized");
	assert_string_equal(name_at(&symbols, 0x400), "(nameless)");
	assert_string_equal(name_at(&symbols, 0x410), "(none)");
}

TEST(a_packed_table_is_smaller_and_keeps_every_name)
{
	AUTO_SYMBOLS struct symtab symbols = { 0 };
	char name[256];

	for (int i = 0; i < 4000; i++) {
		snprintf(name, sizeof name, "%0*d", 100 + i % 99, i);
		add(&symbols, name, (struct symbol){ i, 1, .rank = RANK_GLOBAL });
	}
	size_t before = symtab_bytes(&symbols);
	symtab_pack(&symbols);
	assert_true(symtab_bytes(&symbols) < before / 2);
	for (int i = 0; i < 4000; i++) {
		AUTO_FREE char *copy = symtab_copy_name(&symbols, symtab_find(&symbols, i));

		snprintf(name, sizeof name, "%0*d", 100 + i % 99, i);
		assert_string_equal(copy, name);
	}
}

static bool parse_kallsyms(const char *text, struct symtab *symbols)
{
	FILE *file = fmemopen((void *)text, strlen(text), "r");
	bool visible = kallsyms_parse(file, symbols, &(struct kernel_text){ 0 });

	fclose(file);
	return visible;
}

TEST(kernel_symbols_include_modules_and_bpf_programs)
{
	AUTO_SYMBOLS struct symtab symbols = { 0 };

	symtab_add(&symbols, (struct symbol){ 0xffffffffc0001000, 0x20 });
	assert_true(parse_kallsyms("0000000000000000 A fixed_percpu_data\n"
				   "ffffffff81000000 T _stext\n"
				   "ffffffff81000000 T startup\n"
				   "ffffffff81000100 t schedule\n"
				   "ffffffff81000200 T _etext\n"
				   "ffffffff81000300 D jiffies\n"
				   "ffffffffc0a01000 t xfs_iget\t[xfs]\n"
				   "ffffffffc0a03800 t xfs_last\t[xfs]\n"
				   "ffffffffc0a09000 t nfs_first\t[nfs]\n"
				   "ffffffffc0001000 t bpf_prog_0123_filter\t[bpf]\n"
				   "ffffffffc0002000 t bpf_prog_4567_unbounded\t[bpf]\n",
				   &symbols));
	assert_string_equal(name_at(&symbols, 0xffffffff810000ff), "startup");
	assert_string_equal(name_at(&symbols, 0xffffffff810001ff), "schedule");
	assert_string_equal(name_at(&symbols, 0xffffffff81000300), "(none)");
	assert_string_equal(name_at(&symbols, 0xffffffffc0001010), "bpf_prog_0123_filter");
	assert_string_equal(name_at(&symbols, 0xffffffffc0001020), "(none)");
	assert_string_equal(name_at(&symbols, 0xffffffffc0002010), "(none)");
	assert_string_equal(name_at(&symbols, 0xffffffffc0500000), "(none)");
	assert_string_equal(name_at(&symbols, 0xffffffffc0a01010), "xfs_iget [xfs]");
	assert_string_equal(name_at(&symbols, 0xffffffffc0a037ff), "xfs_iget [xfs]");
	assert_string_equal(name_at(&symbols, 0xffffffffc0a03fff), "xfs_last [xfs]");
	assert_string_equal(name_at(&symbols, 0xffffffffc0a04000), "(none)");
	assert_string_equal(name_at(&symbols, 0xffffffffc0a0a000), "(none)");
}

TEST(hidden_kernel_addresses_name_nothing)
{
	AUTO_SYMBOLS struct symtab symbols = { 0 };

	assert_false(parse_kallsyms("0000000000000000 T _stext\n0000000000000000 t f\n", &symbols));
}

// Returns the table's age afterwards.
static size_t append_map(struct symtab *symbols, const char *text, size_t unread)
{
	struct symtab later = { 0 };

	assert_int_equal(jit_map_parse(text, strlen(text), &later), strlen(text) - unread);
	symtab_sort(&later);
	jit_map_merge(symbols, &later);
	return symbols->text.count;
}

TEST(a_jit_map_remembers_what_was_at_an_address)
{
	AUTO_SYMBOLS struct symtab map = { 0 };
	size_t early =
		append_map(&map, "0x3000 0x10 far away\r\nzz 1 a\n1000 80 old\n5 0 b\n20", 2);
	size_t late = append_map(&map, "1010 10 new\n2000 10 later\n", 0);

	assert_int_equal(map.all.count, 4);
	assert_string_equal(name_of(&map, jit_map_find(&map, 0x3000, late)), "far away");
	assert_string_equal(name_of(&map, jit_map_find(&map, 0x1010, early)), "old");
	assert_string_equal(name_of(&map, jit_map_find(&map, 0x1010, late)), "new");
	assert_string_equal(name_of(&map, jit_map_find(&map, 0x2000, early)), "later");
	assert_string_equal(name_of(&map, jit_map_find(&map, 0x2010, late)), "(none)");
}
