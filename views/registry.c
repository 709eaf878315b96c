#include "code/code.h"
#include "state.h"

const struct view_entry view_registry[] = {
	{ &processes_view, TAB_PROCESSES },
	{ &attached_view },
	{ &cpus_view, TAB_CPUS },
	{ &symbols_view, TAB_SYMBOLS },
	{ &callers_view },
	{ &flame_view },
	{ &annotation_view },
	{ &counters_view, TAB_COUNTERS },
	{ &events_view, TAB_EVENTS },
	{ &explain_view },
	{ &output_view, TAB_OUTPUT },
	{ &menu_view },
	{ &signal_view },
	{ &help_view },
	{ &notices_view },
	{ 0 },
};
