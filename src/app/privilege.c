#include "app/privilege.h"

#include "base/memory.h"
#include "base/text.h"

#include <linux/capability.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <sys/syscall.h>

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

bool privilege_drop(void)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = { 0 };

	if (getegid() != getgid() && setregid(getgid(), getgid()) != 0)
		return false;
	if (geteuid() != getuid() && setreuid(getuid(), getuid()) != 0)
		return false;
	// Ambient capabilities go with the permitted ones.
	return getuid() == 0 || syscall(SYS_capset, &header, none) == 0;
}
