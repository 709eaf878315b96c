// libpfm4's names for a CPU that this machine need not have.
#include "scripted/trial.h"
#include "support/test.h"

// The codes are those of Intel's table for Sapphire Rapids.
TEST(topdown_names_have_intels_codes)
{
	static const uint64_t codes[] = {
		0x01a4, 0x02a4, 0x04a4, 0x08a4, 0x10a4, 0x10002a4, 0x0400
	};

#ifndef __x86_64__
	skip(); // libpfm4 has Intel's tables only there
#endif
	setenv("LIBPFM_FORCE_PMU", "spr", 1);
	scripted_start(&scripted_icelake);

	AUTO_TRIAL struct trial trial = trial_start((struct request){
		.events = "TOPDOWN:SLOTS_P,TOPDOWN:BACKEND_BOUND_SLOTS,topdown.bad_spec_slots,"
			  "TOPDOWN:BR_MISPREDICT_SLOTS,TOPDOWN:MEMORY_BOUND_SLOTS:u,"
			  "TOPDOWN:BACKEND_BOUND_SLOTS:c=1,TOPDOWN:SLOTS" });

	assert_int_equal(trial.plan->schema->counters.count, COUNT_OF(codes));
	for (size_t i = 0; i < COUNT_OF(codes); i++)
		assert_int_equal(trial.plan->counters[i].attr.config, codes[i]);
}
