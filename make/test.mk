# Live tests, and the programs that they run. Each tests/programs/NAME.c becomes
# $(BUILD)/tests/bin/NAME. Their flags are fixed, since tests rely on their symbols and frames.
PYTHON ?= /usr/bin/python3
PYTEST = PMUTOP_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest
TEST_BIN := $(BUILD)/tests/bin
PROGRAM_FLAGS := -std=gnu11 -D_GNU_SOURCE -O2 -g -fno-omit-frame-pointer -pthread
TEST_PROGRAMS := $(patsubst tests/programs/%.c,$(TEST_BIN)/%,$(wildcard tests/programs/*.c))

.PHONY: test-programs test-live

test-programs: $(TEST_PROGRAMS) $(TEST_BIN)/standin.so $(TEST_BIN)/with

test-live: all sanitized test-programs
	$(PYTEST) tests/live $(if $(ONLY),-k '$(ONLY)')

$(TEST_BIN)/%: tests/programs/%.c $(wildcard tests/programs/*.h)
	@mkdir -p $(@D)
	$(CC) $(PROGRAM_FLAGS) $(WARNINGS) $(LDFLAGS) -o $@ $< $(PROGRAM_LIBS)

$(TEST_BIN)/standin.so: tests/standin/preload.c
	@mkdir -p $(@D)
	$(CC) $(PROGRAM_FLAGS) $(WARNINGS) $(LDFLAGS) -shared -fPIC -o $@ $< -ldl

$(TEST_BIN)/with: tests/standin/with
	@install -D $< $@
