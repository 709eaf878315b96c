#include "model/request.h"

#include "base/text.h"

static const char *copy_of(const char *text)
{
	return text ? xstrdup(text) : NULL;
}

void request_keep(struct request *kept, const struct request *request)
{
	struct request old = *kept;

	*kept = *request;
	kept->set = copy_of(kept->set);
	kept->events = copy_of(kept->events);
	kept->sample_events = copy_of(kept->sample_events);
	request_clear(&old);
}

void request_clear(struct request *kept)
{
	free((char *)kept->set);
	free((char *)kept->events);
	free((char *)kept->sample_events);
	*kept = (struct request){ 0 };
}

void offers_add(struct offers *offers, const char *name, const char *description,
		const char *origin, const char *refusal)
{
	*ARRAY_ADD(offers) =
		(struct offer){ text_clean(name), text_clean(description), text_clean(origin),
				refusal ? text_clean(refusal) : NULL };
}

void offers_clear(struct offers *offers)
{
	FOR_EACH (offer, offers) {
		free(offer->name);
		free(offer->description);
		free(offer->origin);
		free(offer->refusal);
	}
	free(offers->items);
	*offers = (struct offers){ 0 };
}
