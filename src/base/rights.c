#include "base/rights.h"

#include <errno.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

struct rights {
	uint64_t effective, permitted;
};

static bool get_rights(struct rights *out)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct halves[_LINUX_CAPABILITY_U32S_3] = { 0 };
	bool known = syscall(SYS_capget, &header, halves) == 0;

	*out = (struct rights){ (uint64_t)halves[1].effective << 32 | halves[0].effective,
				(uint64_t)halves[1].permitted << 32 | halves[0].permitted };
	return known;
}

// None stays inheritable, and so none ambient.
static bool set_rights(struct rights rights)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
	struct __user_cap_data_struct halves[_LINUX_CAPABILITY_U32S_3] = {
		{ rights.effective, rights.permitted },
		{ rights.effective >> 32, rights.permitted >> 32 },
	};

	return syscall(SYS_capset, &header, halves) == 0;
}

bool rights_are_lent(void)
{
	return getauxval(AT_SECURE) && getuid() != 0;
}

bool rights_limit(uint64_t kept)
{
	struct rights now;

	return get_rights(&now) &&
	       set_rights((struct rights){ now.effective & kept, now.permitted & kept });
}

// Lowering cannot fail once rights_limit() has worked, and going on regardless would be unsafe.
uint64_t rights_suspend(void)
{
	struct rights now;

	if (!rights_are_lent())
		return 0;
	if (!get_rights(&now) || !set_rights((struct rights){ 0, now.permitted }))
		abort();
	return now.effective;
}

void rights_resume(const uint64_t *suspended)
{
	int errnum = errno;
	struct rights now;

	if (*suspended && get_rights(&now))
		set_rights((struct rights){ *suspended, now.permitted });
	errno = errnum;
}
