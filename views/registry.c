#include "views/view.h"

const struct view_entry view_registry[] = {
	{ 0 },
};
