#include "transcript.h"

#include "base/memory.h"

enum { ESCAPE = 27, TAB_STOP = 8 };

void transcript_clear(struct transcript *transcript)
{
	for (size_t i = 0; i < TRANSCRIPT_LINES; i++)
		free(transcript->lines[i]);
}

static void set_length(struct transcript *transcript, size_t length)
{
	transcript->length = length;
	transcript->open_line[length] = '\0';
	transcript->returned = false;
}

static void finish_line(struct transcript *transcript)
{
	string_set(&transcript->lines[transcript->finished++ % TRANSCRIPT_LINES],
		   transcript->open_line);
	set_length(transcript, 0);
}

static void append(struct transcript *transcript, char byte)
{
	bool starts_character = (byte & 0xc0) != 0x80;

	if (transcript->returned)
		set_length(transcript, 0);
	if (transcript->length >= TRANSCRIPT_LINE_BYTES - (starts_character ? 4U : 1U))
		finish_line(transcript);
	transcript->open_line[transcript->length] = byte;
	set_length(transcript, transcript->length + 1);
}

static void add_text(struct transcript *transcript, unsigned char byte)
{
	if (byte == ESCAPE) {
		transcript->state = IN_ESCAPE;
	} else if (byte == '\r') {
		transcript->returned = true;
	} else if (byte == '\b' && transcript->length > 0) {
		set_length(transcript, transcript->length - 1);
	} else if (byte == '\t') {
		for (size_t i = transcript->length % TAB_STOP; i < TAB_STOP; i++)
			append(transcript, ' ');
	} else if (byte >= ' ') {
		append(transcript, (char)byte);
	}
}

// Follows ECMA-48 only far enough to find where a sequence ends.
static void skip_sequence(struct transcript *transcript, unsigned char byte)
{
	if (byte == ESCAPE)
		transcript->state = IN_ESCAPE;
	else if (transcript->state == IN_ESCAPE && byte == '[')
		transcript->state = IN_PARAMETERS;
	else if (transcript->state == IN_ESCAPE && byte && strchr("]PX^_", byte))
		transcript->state = IN_STRING;
	else if (transcript->state == IN_STRING
			 ? byte == '\a'
			 : byte >= (transcript->state == IN_ESCAPE ? '0' : '@'))
		transcript->state = IN_TEXT;
}

void transcript_add(struct transcript *transcript, const char *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++) {
		if (bytes[i] == '\n') {
			transcript->state = IN_TEXT;
			finish_line(transcript);
		} else if (transcript->state == IN_TEXT) {
			add_text(transcript, bytes[i]);
		} else {
			skip_sequence(transcript, bytes[i]);
		}
	}
}

static size_t kept(const struct transcript *transcript)
{
	return MIN(transcript->finished, (size_t)TRANSCRIPT_LINES);
}

size_t transcript_count(const struct transcript *transcript)
{
	return kept(transcript) + (transcript->length > 0);
}

const char *transcript_line(const struct transcript *transcript, size_t index)
{
	size_t oldest = transcript->finished - kept(transcript);

	return index < kept(transcript) ? transcript->lines[(oldest + index) % TRANSCRIPT_LINES]
					: transcript->open_line;
}
