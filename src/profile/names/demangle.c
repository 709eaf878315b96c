#include "profile/demangle.h"

#include "base/memory.h"
#include "demanglers.h"

#include <ctype.h>
#include <demangle.h>
#include <stdbool.h>

enum { MAX_SYMBOL_BYTES = 4096 };

static bool skip(const char **text, const char *prefix)
{
	bool found = strncmp(*text, prefix, strlen(prefix)) == 0;

	*text += found ? strlen(prefix) : 0;
	return found;
}

// Past the bracket that closes the one at `text`. The arrow of a Rust function type closes none.
static const char *past_brackets(const char *text)
{
	int depth = 0;

	do {
		if (strchr("<([", *text))
			depth++;
		else if (strchr(">)]", *text) && !(*text == '>' && text[-1] == '-'))
			depth--;
	} while (*++text && depth > 0);
	return text;
}

// Rust's "<Type as Trait>::method" and "<impl Trait for Type>::method" keep only the type.
static void find_self_type(const char **start, const char **end)
{
	for (const char *at = *start; at < *end;) {
		if (skip(&at, " for "))
			*start = at;
		else if (strncmp(at, " as ", 4) == 0)
			*end = at;
		else
			at = strchr("<([", *at) ? past_brackets(at) : at + 1;
	}
	skip(start, "impl ");
}

static char *copy_operator(char *out, const char **text)
{
	size_t length = strncmp(*text, "()", 2) == 0 ? 2 : strspn(*text, "<>=-*");

	// "operator><int>" has no space before its template arguments, as "operator< <int>" has.
	if (length > 1 && (*text)[length - 1] == '<' && **text != '<')
		length--;
	out = mempcpy(stpcpy(out, "operator"), *text, length);
	*text += length + ((*text)[length] == ' ' && (*text)[length + 1] == '<');
	return out;
}

// Copies what lies outside brackets, and returns the end of the copy.
static char *copy_outline(char *out, const char *first, const char *end, int depth)
{
	enum { MAX_DEPTH = 8 };

	for (const char *text = first; text < end;) {
		bool at_word =
			text == first || !(isalnum((unsigned char)text[-1]) || text[-1] == '_');
		const char *next = strchr("<(", *text) ? past_brackets(text) : text + 1;

		if (skip(&text, "(anonymous namespace)::") || skip(&text, " const::")) {
			out = text[-3] == 't' ? stpcpy(out, "::") : out;
		} else if (at_word && skip(&text, "operator")) {
			out = copy_operator(out, &text);
		} else if (strncmp(text, "[abi:", 5) == 0) {
			text = past_brackets(text);
		} else if (strncmp(text, "::<", 3) == 0 &&
			   !skip(&(const char *){ text }, "::<impl ")) {
			text = past_brackets(text + 2);
		} else if (*text == '<' && (text == first || text[-1] == ':') &&
			   depth < MAX_DEPTH) {
			const char *start = text + 1, *stop = next - 1;

			find_self_type(&start, &stop);
			out = copy_outline(out, start, stop, depth + 1);
			text = next;
		} else {
			if (!strchr("<(", *text))
				*out++ = *text;
			text = next;
		}
	}
	return out;
}

static char *outline(const char *name)
{
	char *text = xmalloc(strlen(name) + 1);

	*copy_outline(text, name, name + strlen(name), 0) = '\0';
	return text;
}

// The compiler's marks on a function that it has specialized or renamed.
static void cut_clone_marks(char *name)
{
	static const char *const marks[] = { ".constprop.", ".isra.", ".lto_priv.", ".llvm." };

	for (size_t i = 0; i < COUNT_OF(marks); i++) {
		char *mark = strstr(name, marks[i]);

		if (!mark || mark == name)
			continue;

		const char *number = mark + strlen(marks[i]),
			   *rest = number + strcspn(number, ". ");
		memmove(mark, rest, strlen(rest) + 1);
	}
}

static char *demangle(const char *symbol, bool full)
{
	size_t length = strcspn(symbol, "@");
	const char *suffix = strcmp(symbol + length, "@plt") == 0 ? "@plt" : "";
	AUTO_FREE char *bare =
		xstrndup(symbol, MIN(length ? length : strlen(symbol), MAX_SYMBOL_BYTES));

	if (!full)
		cut_clone_marks(bare);

	AUTO_FREE char *whole = demanglers_run(bare, full ? DMGL_PARAMS | DMGL_ANSI : 0);
	if (!whole)
		return concat(bare, suffix, NULL);

	AUTO_FREE char *name = full ? NULL : outline(whole);
	return concat(name && *name ? name : whole, suffix, NULL);
}

char *demangle_full(const char *symbol)
{
	return demangle(symbol, true);
}

char *demangle_short(const char *symbol)
{
	return demangle(symbol, false);
}

// node: "JS:*spin /app/main.js:3:14", where the mark tells the compiler's tier.
const char *generated_without_tier(const char *name)
{
	if (skip(&name, "JS:") || skip(&name, "LazyCompile:") || skip(&name, "Function:"))
		name += strspn(name, "*~^+'");
	return name;
}

char *shorten_generated(const char *name)
{
	const char *space = strchr(name, ' '), *arguments = strchr(name, '(');
	const char *script = generated_without_tier(name);

	if (script != name) {
		// A name may have spaces, as "get length" has, and is empty for an anonymous
		// function.
		const char *place = strstr(script, " /");

		place = place ? place : strrchr(script, ' ');
		if (place == script)
			return xstrdup(lbasename(place + 1));
		return xstrndup(script, place ? (size_t)(place - script) : strlen(script));
	}
	// Java: "long Main.spin(int)"
	if (space && arguments > space + 1 && !memchr(space + 1, ' ', arguments - space - 1) &&
	    name[strlen(name) - 1] == ')')
		return xstrndup(space + 1, arguments - space - 1);
	return xstrdup(name);
}
