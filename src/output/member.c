#include "member.h"

#include "base/text.h"

#include <errno.h>
#include <inttypes.h>

json_t *wide_encode(uint64_t number)
{
	return number <= INT64_MAX ? json_integer((json_int_t)number)
				   : json_sprintf("%" PRIu64, number);
}

bool wide_decode(const json_t *value, uint64_t *number)
{
	const char *digits = json_string_value(value);

	if (!digits) {
		*number = json_integer_value(value);
		return json_is_integer(value) && *number <= INT64_MAX;
	}
	errno = 0;
	*number = strtoull(digits, NULL, 10);
	return *digits && !digits[strspn(digits, "0123456789")] && !errno;
}

void line_put_number(json_t *line, const char *key, uint64_t number)
{
	json_object_set_new_nocheck(line, key, wide_encode(number));
}

bool line_refuse(const char *key, struct error *err)
{
	return fail(err, 0, "\"%s\" is wrong", key);
}

static json_t *encode_text(const char *text)
{
	if (!text || strlen(text) < RECORDING_MAX_STRING_BYTES)
		return json_string(text);
	AUTO_FREE char *cut = xmalloc(RECORDING_MAX_STRING_BYTES);
	return json_string(text_clean_into(cut, RECORDING_MAX_STRING_BYTES, text));
}

static uint64_t load_unsigned(const void *at, size_t size)
{
	if (size == sizeof(uint8_t))
		return *(const uint8_t *)at;
	return size == sizeof(uint32_t) ? *(const uint32_t *)at : *(const uint64_t *)at;
}

static json_t *encode(const struct member *member, const void *at)
{
	switch (member->kind) {
	case MEMBER_TEXT:
	case MEMBER_BORROWED:
		return encode_text(*(const char *const *)at);
	case MEMBER_CHARS:
		return encode_text(at);
	case MEMBER_UNSIGNED:
		return member->sparse && !load_unsigned(at, member->size)
			       ? NULL
			       : wide_encode(load_unsigned(at, member->size));
	case MEMBER_INT:
		return json_integer(*(const int *)at);
	case MEMBER_REAL:
		return json_real(*(const double *)at);
	case MEMBER_FLAG:
		return *(const bool *)at ? json_true() : NULL;
	default: {
		const char *name = member->names[*(const unsigned *)at];

		return *name ? json_string(name) : NULL;
	}
	}
}

void members_encode(const struct member *members, const void *item, json_t *object)
{
	for (const struct member *member = members; member->key; member++) {
		json_t *value = encode(member, (const char *)item + member->offset);

		if (value)
			json_object_set_new_nocheck(object, member->key, value);
	}
}

static bool decode_text(const struct member *member, const char *text, void *at)
{
	if (!text || strlen(text) >= RECORDING_MAX_STRING_BYTES)
		return false;
	if (member->kind == MEMBER_TEXT)
		string_set(at, text);
	else if (member->kind == MEMBER_BORROWED)
		*(const char **)at = text;
	else
		text_clean_into(at, member->size, text);
	return true;
}

static bool decode_unsigned(const struct member *member, const json_t *value, void *at)
{
	uint64_t number;

	if (!wide_decode(value, &number) || (double)number > member->most)
		return false;
	if (member->size == sizeof(uint8_t))
		*(uint8_t *)at = number;
	else if (member->size == sizeof(uint32_t))
		*(uint32_t *)at = number;
	else
		*(uint64_t *)at = number;
	return true;
}

static bool decode_signed(const struct member *member, const json_t *value, void *at)
{
	double number = json_number_value(value);

	if (!json_is_number(value) || number < member->least || number > member->most)
		return false;
	if (member->kind == MEMBER_REAL)
		*(double *)at = number;
	else
		*(int *)at = (int)number;
	return true;
}

static bool decode_choice(const struct member *member, const char *name, unsigned *at)
{
	int choice = name ? text_to_choice(name, member->names, member->name_count) : -1;

	*at = MAX(choice, 0);
	return choice >= 0;
}

static bool decode(const struct member *member, const json_t *value, void *at)
{
	switch (member->kind) {
	case MEMBER_UNSIGNED:
		return decode_unsigned(member, value, at);
	case MEMBER_INT:
	case MEMBER_REAL:
		return decode_signed(member, value, at);
	case MEMBER_FLAG:
		*(bool *)at = json_is_true(value);
		return json_is_boolean(value);
	case MEMBER_CHOICE:
		return decode_choice(member, json_string_value(value), at);
	default:
		return decode_text(member, json_string_value(value), at);
	}
}

bool members_decode(const struct member *members, const json_t *object, void *item,
		    struct error *err)
{
	for (const struct member *member = members; member->key; member++) {
		const json_t *value = json_object_get(object, member->key);

		if (value && !decode(member, value, (char *)item + member->offset))
			return line_refuse(member->key, err);
	}
	return true;
}
