// The manual page lists exactly the keys that the tables bind.
#include "base/files.h"
#include "support/test.h"
#include "ui/wrap.h"
#include "views/keys.h"

static void write_key(FILE *out, const struct binding *binding)
{
	char label[64];
	AUTO_FREE char *sentence = xasprintf("%s.", binding->help);
	AUTO_FREE char *help = wrap_text(sentence, 78);

	binding_keys_label(binding, label, sizeof label);
	fprintf(out, ".It Ic \"\\&%s\\&\"\n%s", label, help);
}

static char *keys_in_mdoc(void)
{
	struct key_table table;
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	assert_non_null(out);
	fputs(".Sh KEYS\n", out);
	for (size_t i = 0; key_table_at(i, &table); i++) {
		fprintf(out, ".Ss %s\n.Bl -tag -width Left_Right -compact\n", table.name);
		for (const struct binding *binding = table.keys; binding->keys[0]; binding++)
			write_key(out, binding);
		fputs(".El\n", out);
	}
	fputs(".Sh ", out);
	fclose(out);
	return text;
}

TEST(the_manual_has_every_key)
{
	struct error err;
	AUTO_FREE char *manual = file_read("man/pmutop.1", 1 << 20, NULL, &err);
	AUTO_FREE char *expected = keys_in_mdoc();

	assert_ok(manual, &err);
	if (!strstr(manual, expected)) {
		puts(expected);
		fflush(stdout);
		fail_msg("man/pmutop.1 should have the section above");
	}
}
