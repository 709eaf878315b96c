#include "state.h"

const struct view_entry view_registry[] = {
	{ &processes_view, TAB_PROCESSES },
	{ &attached_view },
	{ &cpus_view, TAB_CPUS },
	{ &output_view, TAB_OUTPUT },
	{ &menu_view },
	{ &signal_view },
	{ &help_view },
	{ &notices_view },
	{ 0 },
};
