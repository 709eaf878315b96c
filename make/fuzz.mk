# Each tests/fuzz/NAME.c is a libFuzzer target, under ASan and UBSan. `make fuzz` runs each for
# FUZZ_SECONDS; test-fuzz is a short pass from a fixed seed. ONLY="set cpu" picks some.
FUZZ_SECONDS ?= 600
FUZZ_NAMES := $(basename $(notdir $(wildcard $(patsubst %,tests/fuzz/%.c,$(or $(ONLY),*)))))
FUZZ_PROGRAMS := $(FUZZ_NAMES:%=$(BUILD)/tests/fuzz/%)
# FORCE keeps it from building everything when ONLY picks no target.
FUZZ_MAKE = $(MAKE) --no-print-directory -k FORCE BUILD=$(BUILD)/fuzz CC=$(CLANG) \
	CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link'
FUZZ_SUPPORT := $(wildcard tests/fuzz/support/*.c tests/scripted/*.c) \
	tests/support/screen.c tests/support/picture.c
# The short pass gives fewer runs to the targets that plan, replay or draw.
FUZZ_RUNS = $(if $(filter $*,events set cpu lines recording),500,$(if $(filter $*,elf theme),3000,30000))

TEST_TARGETS += test-fuzz
.PHONY: fuzz test-fuzz

fuzz:
	+@$(FUZZ_MAKE) $(FUZZ_NAMES:%=fuzz-long-%)

test-fuzz:
	+@$(FUZZ_MAKE) $(FUZZ_NAMES:%=fuzz-short-%)

fuzz-long-%: $(BUILD)/tests/fuzz/% $(BUILD)/seeds/made
	@CORPUS=$(BUILD)/corpus tests/fuzz/run $(BUILD) $* -max_total_time=$(FUZZ_SECONDS)

fuzz-short-%: $(BUILD)/tests/fuzz/% $(BUILD)/seeds/made
	@tests/fuzz/run $(BUILD) $* -seed=1 -runs=$(FUZZ_RUNS)

$(BUILD)/seeds/made: tests/fuzz/seed $(DATA) $(wildcard tests/data/*)
	@CLANG=$(CLANG) $< $(@D) && touch $@

$(BUILD)/libfuzz.a: $(FUZZ_SUPPORT:%.c=$(BUILD)/%.o)
	@rm -f $@
	@$(AR) rcs $@ $^

# The scripted PMU comes first and takes the kernel's place, so no target opens a real event.
$(FUZZ_PROGRAMS): %: %.o $(addprefix $(BUILD)/tests/,fuzz/support/fuzz.o scripted/pmu.o) \
		$(BUILD)/libfuzz.a $(BUILD)/libpmutop.a
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS) -lcmocka
