# The two commands for a fresh machine. Each installs what is missing, then builds in a new make,
# since this one asked pkg-config before the libraries were there.
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: run test run-tests

run:
	@scripts/deps build bpf
	@$(MAKE) --no-print-directory -s $(JOBS) all
	@$(BUILD)/pmutop $(ARGS)

test:
	@scripts/deps build bpf test
	@$(MAKE) --no-print-directory $(JOBS) run-tests

# Another make/*.mk adds a suite with `TEST_TARGETS += test-name`.
run-tests:
	@MAKE=$(MAKE) scripts/run-tests lint test-unit $(sort test-pmu $(TEST_TARGETS)) test-live

# Names a missing library and its package, before the compiler stumbles over its header.
$(OBJECTS) $(BPF_OBJECTS) $(BUILD)/src/app/main.o: | $(BUILD)/libraries-found

$(BUILD)/libraries-found:
	@CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' scripts/deps --check build
	@mkdir -p $(@D) && touch $@
