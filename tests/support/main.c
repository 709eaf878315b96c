// Runs the tests that TEST() registered; an argument is a pattern that picks some.
#include "support/test.h"

#include <locale.h>

static ARRAY(struct CMUnitTest) tests;

void test_register(const char *name, void (*run)(void **state))
{
	*ARRAY_ADD(&tests) = (struct CMUnitTest){ .name = name, .test_func = run };
}

uint64_t test_random(uint64_t *seed, uint64_t bound)
{
	*seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
	return (*seed ^ *seed >> 33) % bound;
}

int main(int argc, char **argv)
{
	setlocale(LC_CTYPE, "C.UTF-8");
	if (argc > 1)
		cmocka_set_test_filter(argv[1]);
	return _cmocka_run_group_tests(argv[0], tests.items, tests.count, NULL, NULL) != 0;
}
