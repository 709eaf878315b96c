#include "support/picture.h"
#include "support/test.h"
#include "ui/widgets.h"
#include "ui/wrap.h"

#include <locale.h>

static void expect_text(const struct canvas *canvas, const char *expected)
{
	AUTO_FREE char *text = canvas_to_text(canvas);

	assert_string_equal(text, expected);
}

static void expect_wrap(const char *text, int columns, const char *expected)
{
	AUTO_FREE char *wrapped = wrap_text(text, columns);

	assert_string_equal(wrapped, expected);
}

TEST(text_wraps_at_spaces_and_keeps_its_indent)
{
	assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
	expect_wrap("one two three", 7, "one two\nthree\n");
	expect_wrap("a\n\n  one two three\n", 9, "a\n\n  one two\n  three\n");
	expect_wrap("abcdefg h", 3, "abc\ndef\ng h\n");
	expect_wrap("日本語", 1, "日\n本\n語\n");
	expect_wrap("a\033b", 0, "a\n?\nb\n");
	expect_wrap("", 5, "");
	assert_int_equal(wrap_height("one two three", 7), 2);
}

static void press(struct list *list, int key)
{
	assert_true(list_input(list, (struct input){ key }));
	list_layout(list, list->area, list->count);
}

TEST(a_list_keeps_its_cursor_in_view)
{
	struct list list = { 0 };

	list_layout(&list, (struct area){ NULL, 0, 2, 10, 5 }, 20);
	press(&list, INPUT_UP);
	assert_int_equal(list.selected, 0);
	press(&list, INPUT_END);
	assert_int_equal(list.selected, 19);
	assert_int_equal(list.top, 15);
	press(&list, INPUT_PAGE_UP);
	assert_int_equal(list.selected, 15);
	assert_true(list_input(&list, (struct input){ INPUT_CLICK, 3, 4 }));
	assert_int_equal(list.selected, 17);
	assert_false(list_input(&list, (struct input){ INPUT_CLICK, 3, 1 }));

	list_layout(&list, list.area, 3);
	assert_int_equal(list.selected, 2);
	assert_int_equal(list.top, 0);
	assert_false(list_input(&list, (struct input){ INPUT_CLICK, 3, 6 }));
	list_layout(&list, list.area, 0);
	press(&list, INPUT_DOWN);
	assert_int_equal(list.end, 0);
}

static enum editor_result type(struct editor *editor, int key)
{
	return editor_input(editor, (struct input){ key });
}

TEST(the_editor_works_on_whole_characters)
{
	struct editor editor;

	editor_set(&editor, "naïve 日");
	assert_int_equal(type(&editor, INPUT_BACKSPACE), EDITOR_CHANGED);
	assert_int_equal(type(&editor, INPUT_HOME), EDITOR_UNCHANGED);
	assert_int_equal(type(&editor, INPUT_BACKSPACE), EDITOR_UNCHANGED);
	type(&editor, INPUT_RIGHT);
	type(&editor, INPUT_RIGHT);
	type(&editor, INPUT_DELETE);
	type(&editor, 0x672c);
	assert_string_equal(editor.text, "na本ve ");
	type(&editor, INPUT_CONTROL('w'));
	assert_string_equal(editor.text, "ve ");
	assert_int_equal(type(&editor, INPUT_F(2)), EDITOR_UNCHANGED);
	assert_int_equal(type(&editor, INPUT_ENTER), EDITOR_ACCEPTED);
	assert_int_equal(type(&editor, INPUT_ESCAPE), EDITOR_CANCELLED);
}

TEST(a_full_editor_takes_no_more_and_shows_its_cursor)
{
	AUTO(canvas) struct canvas *canvas = canvas_create(8, 1, false);
	struct editor editor = { 0 };

	for (int i = 0; i < 2 * EDITOR_SIZE; i++)
		type(&editor, '0' + i % 10);
	assert_int_equal(strlen(editor.text), EDITOR_SIZE - 1);
	editor_draw(&editor, canvas_area(canvas), "> ");
	expect_text(canvas, "> 89012\n");
	assert_int_equal(canvas_cell(canvas, 7, 0)->style, STYLE_SELECTION);
}

TEST(a_menu_scrolls_in_a_small_area_and_survives_any)
{
	const struct menu_item items[] = { { "one", "first", true }, { "two" }, { "three" } };
	AUTO(canvas) struct canvas *canvas = canvas_create(18, 4, false);
	struct list list = { 0 };

	for (int size = 0; size < 19 * 5; size++) {
		AUTO(canvas) struct canvas *small = canvas_create(size % 19, size / 19, false);

		menu_draw(&list, canvas_area(small), "Pick", items, COUNT_OF(items));
	}
	menu_draw(&list, canvas_area(canvas), "Pick", items, COUNT_OF(items));
	expect_text(canvas, "┌─ Pick ─────────┐\n"
			    "│ * one    first │\n"
			    "│   two         ▼│\n"
			    "└────────────────┘\n");
}

static void count_call(void *calls)
{
	++*(int *)calls;
}

TEST(one_key_table_dispatches_and_writes_the_bar_and_the_help)
{
	const struct binding keys[] = {
		{ { '?', INPUT_F(1) }, "Help", "List the keys", count_call },
		{ { INPUT_CONTROL('l') }, NULL, "Only described" },
		{ { INPUT_ENTER }, "Open", "", count_call },
		{ { ' ' }, "Pause", "", count_call },
		{ { 0 } },
	};
	AUTO(canvas) struct canvas *canvas = canvas_create(28, 3, false);
	struct area area = canvas_area(canvas), bar = area_take_top(&area, 1), clicked = bar;
	int calls = 0;

	assert_true(keys_dispatch(keys, INPUT_F(1), &calls));
	assert_false(keys_dispatch(keys, INPUT_CONTROL('l'), &calls));
	assert_false(keys_dispatch(keys, 0, &calls));
	assert_int_equal(calls, 1);
	keys_draw_bar(&bar, keys);
	expect_text(canvas, "? Help  Enter Open\n");
	assert_string_equal(binding_keys_label(&keys[0], (char[32]){ 0 }, 32), "? F1");
	assert_string_equal(binding_keys_label(&keys[1], (char[32]){ 0 }, 32), "Ctrl-L");
	assert_int_equal(keys_bar_key_at(&clicked, keys, 9), INPUT_ENTER);
}
