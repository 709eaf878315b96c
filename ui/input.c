#include "ui/input.h"

#include "base/text.h"

enum { BAR_GAP = 2, INPUT_LABEL_SIZE = 16 };

static const struct {
	int key;
	const char *name;
} key_names[] = {
	{ ' ', "Space" },
	{ INPUT_TAB, "Tab" },
	{ INPUT_ENTER, "Enter" },
	{ INPUT_ESCAPE, "Esc" },
	{ INPUT_BACKSPACE, "Bksp" },
	{ INPUT_UP, "Up" },
	{ INPUT_DOWN, "Down" },
	{ INPUT_LEFT, "Left" },
	{ INPUT_RIGHT, "Right" },
	{ INPUT_PAGE_UP, "PgUp" },
	{ INPUT_PAGE_DOWN, "PgDn" },
	{ INPUT_HOME, "Home" },
	{ INPUT_END, "End" },
	{ INPUT_DELETE, "Del" },
	{ INPUT_BACK_TAB, "Shift-Tab" },
	{ INPUT_CLICK, "Click" },
	{ INPUT_WHEEL_UP, "Wheel-up" },
	{ INPUT_WHEEL_DOWN, "Wheel-down" },
};

// "q", "Enter", "Space", "F10", "Ctrl-L". Returns `label`.
static const char *input_label(int key, char label[INPUT_LABEL_SIZE])
{
	if (key >= INPUT_F1)
		snprintf(label, INPUT_LABEL_SIZE, "F%d", key - INPUT_F(0));
	else if (key < ' ')
		snprintf(label, INPUT_LABEL_SIZE, "Ctrl-%c", key + '@');
	else
		*text_encode(label, key) = '\0';
	for (size_t i = 0; i < COUNT_OF(key_names); i++)
		if (key_names[i].key == key)
			snprintf(label, INPUT_LABEL_SIZE, "%s", key_names[i].name);
	return label;
}

bool keys_dispatch(const struct binding *keys, int key, void *context)
{
	for (; key && keys && keys->keys[0]; keys++) {
		for (size_t i = 0; i < COUNT_OF(keys->keys); i++) {
			if (keys->keys[i] == key && keys->run) {
				keys->run(context);
				return true;
			}
		}
	}
	return false;
}

// Empty for a row that has no label or does not fit.
static struct area take_bar_entry(struct area *line, const struct binding *binding)
{
	char key[INPUT_LABEL_SIZE];

	if (!binding->label)
		return (struct area){ 0 };

	int width = text_width(input_label(binding->keys[0], key)) + 1 + text_width(binding->label);
	return area_take_left(line, width <= line->width ? width + BAR_GAP : 0);
}

void keys_draw_bar(struct area *line, const struct binding *keys)
{
	char key[INPUT_LABEL_SIZE];

	for (; keys && keys->keys[0]; keys++) {
		struct area entry = take_bar_entry(line, keys);

		area_put(&entry, STYLE_KEY, input_label(keys->keys[0], key));
		area_put(&entry, STYLE_TEXT, " ");
		area_put(&entry, STYLE_TEXT, keys->label);
	}
}

int keys_bar_key_at(struct area *line, const struct binding *keys, int x)
{
	for (; keys && keys->keys[0]; keys++)
		if (area_contains(take_bar_entry(line, keys), x, line->y))
			return keys->keys[0];
	return 0;
}

const char *binding_keys_label(const struct binding *binding, char *out, size_t size)
{
	char key[INPUT_LABEL_SIZE];
	size_t used = 0;

	*out = '\0';
	for (size_t i = 0; i < COUNT_OF(binding->keys) && binding->keys[i] && used < size; i++)
		used += snprintf(out + used, size - used, "%s%s", i ? " " : "",
				 input_label(binding->keys[i], key));
	return out;
}
