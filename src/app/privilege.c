#include "app/privilege.h"

#include "base/memory.h"
#include "base/rights.h"
#include "base/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <linux/capability.h>
#include <sys/fsuid.h>
#include <sys/stat.h>

#define BIT(capability) (1ULL << (capability))

// All that counting, sampling and naming can use.
static const uint64_t USEFUL_CAPABILITIES = BIT(CAP_PERFMON) | BIT(CAP_BPF) | BIT(CAP_SYS_ADMIN) |
					    BIT(CAP_IPC_LOCK) | BIT(CAP_SYS_RESOURCE) |
					    BIT(CAP_SYSLOG) | BIT(CAP_SYS_PTRACE) |
					    BIT(CAP_DAC_READ_SEARCH) | BIT(CAP_CHECKPOINT_RESTORE);

static bool is_sudo_user(uid_t uid)
{
	const char *text = secure_getenv("SUDO_UID");
	long long number;

	return text && text_to_integer(text, 0, UINT32_MAX, &number) && number == uid;
}

void privilege_act_as_owner(const char *path, bool only_sudo_user)
{
	AUTO_FREE char *here = *path == '/' ? xstrdup("") : getcwd(NULL, 0);
	AUTO_FREE char *whole = here ? concat(here, "/", path, NULL) : NULL;
	struct stat status;

	if (geteuid() != 0 || !whole)
		return;
	for (char *slash; (slash = strrchr(whole, '/')) && slash > whole;) {
		*slash = '\0';
		bool exists = stat(whole, &status) == 0;

		if (exists && status.st_uid != 0 &&
		    (!only_sudo_user || is_sudo_user(status.st_uid))) {
			setfsgid(status.st_gid);
			setfsuid(status.st_uid);
			return;
		}
		if (only_sudo_user)
			return;
	}
}

void privilege_act_as_self(void)
{
	setfsuid(geteuid());
	setfsgid(getegid());
}

// These describe the terminal and the language. A slash would make one of them name a file.
static bool is_harmless(const char *variable)
{
	static const char *const patterns[] = { "TERM=*", "NO_COLOR=*", "LANG=*", "LC_*", "TZ=*" };

	for (size_t i = 0; i < COUNT_OF(patterns); i++)
		if (fnmatch(patterns[i], variable, FNM_PATHNAME) == 0)
			return true;
	return false;
}

// The array that main() was given stays as it is, for the command.
static void hide_environment(void)
{
	char **variables = environ;

	clearenv();
	for (; *variables; variables++)
		if (is_harmless(*variables))
			putenv(*variables);
}

bool privilege_confine(bool measuring, struct error *err)
{
	if (getuid() != geteuid() || getgid() != getegid()) {
		fail(err, 0, "it is not safe to run set-user-ID or set-group-ID");
		return error_suggest(err, "use sudo, or setcap cap_perfmon,cap_bpf+ep");
	}
	if (!rights_are_lent())
		return true;
	if (measuring)
		hide_environment();
	return rights_limit(measuring ? USEFUL_CAPABILITIES : 0) ||
	       fail(err, errno, "cannot give up capabilities");
}

bool privilege_drop(void)
{
	return getuid() == 0 || rights_limit(0);
}
