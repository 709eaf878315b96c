#include "model/request.h"

#include "base/text.h"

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
