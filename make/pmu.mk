# Tests on the kernel's real Arm PMU driver, in an emulator: see tests/pmu/README.md.
LAB := tests/pmu/pmu-lab
GUEST := $(BUILD)/arm64
GUEST_PROGRAMS := pmutop $(addprefix tests/bin/,loop spinner pingpong)

.PHONY: guest-programs test-pmu

# The lab's variables go on the command line, to override any that were given for this machine.
guest-programs:
	$(LAB) setup
	@eval "$$($(LAB) env)" && $(MAKE) --no-print-directory BUILD=$(GUEST) CC="$$CC" AR="$$AR" \
		CPPFLAGS= CFLAGS="$$CFLAGS" LDFLAGS="$$LDFLAGS" $(GUEST_PROGRAMS:%=$(GUEST)/%)

test-pmu: guest-programs
	$(PYTEST) tests/pmu $(if $(ONLY),-k '$(ONLY)')

# Static, so that starting it takes few instructions.
$(BUILD)/tests/bin/loop: tests/pmu/loop.c
	@mkdir -p $(@D)
	$(CC) $(PROGRAM_FLAGS) $(WARNINGS) $(LDFLAGS) -static -o $@ $<
