#include "json_print.h"

#include "base/memory.h"

// json_dumpf() makes a stdio call for each token, which takes a fifth of its time.
void json_print(json_t *value, size_t flags, FILE *out)
{
	char text[8192];
	size_t size = json_dumpb(value, text, sizeof text, flags);

	if (size == 0 || (size > sizeof text && json_dumpf(value, out, flags) < 0))
		xmalloc_failed(size);
	if (size <= sizeof text)
		fwrite(text, 1, size, out);
	json_decref(value);
}
