#include "fuzz.h"

#include "base/files.h"
#include "base/text.h"

#include <fcntl.h>
#include <ftw.h>
#include <locale.h>

static char *home;

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
			__attribute__((unused)) int type, __attribute__((unused)) struct FTW *place)
{
	return remove(path);
}

static void remove_home(void)
{
	nftw(home, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

// NOLINTNEXTLINE(readability-non-const-parameter)
int LLVMFuzzerInitialize(__attribute__((unused)) int *argc, __attribute__((unused)) char ***argv)
{
	static const char *const folders[] = { "", "cpus" };

	setlocale(LC_CTYPE, "C.UTF-8");
	home = concat(getenv("TMPDIR") ?: "/tmp", "/pmutop-fuzz-XXXXXX", NULL);
	REQUIRE(mkdtemp(home));
	atexit(remove_home);
	setenv("XDG_CONFIG_HOME", home, 1);
	for (size_t i = 0; i < COUNT_OF(folders); i++) {
		AUTO_FREE char *folder = config_path(folders[i]);

		REQUIRE(mkdir(folder, 0700) == 0);
	}
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_FREE char *text = xmemdup(data, size, size + 1);

	fuzz(text, size);
	return 0;
}

void fuzz_refused(const struct error *err)
{
	char line[ERROR_LINE_SIZE];
	AUTO_FREE char *clean = text_clean(error_line(err, line));

	REQUIRE(*err->cause && strcmp(clean, line) == 0);
}

const char *fuzz_home(void)
{
	return home;
}

char *fuzz_file(const char *name, const void *data, size_t size)
{
	char *path = concat(home, "/pmutop/", name, NULL);
	AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

	// Emptying it first would make the file system flush it on each close.
	REQUIRE(file_write_all(fd, data, size) && ftruncate(fd, (off_t)size) == 0);
	return path;
}
