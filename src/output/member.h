// Struct members described once, so that writing and reading a recording cannot disagree.
#pragma once

#include "output/recording.h"

enum member_kind {
	MEMBER_TEXT,	 // a char * that owns its string
	MEMBER_BORROWED, // one that does not
	MEMBER_CHARS,	 // an array
	MEMBER_UNSIGNED,
	MEMBER_INT,
	MEMBER_REAL,
	MEMBER_FLAG,
	MEMBER_CHOICE, // an enum, written as its name
};

// A list of these ends with a NULL key.
struct member {
	const char *key;
	size_t offset, size;
	enum member_kind kind;
	double least, most;	  // of a number
	const char *const *names; // of the choices
	size_t name_count;
	bool sparse; // a number that is left out when it is 0
};

// NULL, false and a choice with no name are left out, and whatever is left out stays as it was.
void members_encode(const struct member *members, const void *item, json_t *object);
MUST_USE bool members_decode(const struct member *members, const json_t *object, void *item,
			     struct error *err);
