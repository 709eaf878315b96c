# C tests, under ASan and UBSan. Each tests/unit/test_*.c and tests/screen/test_*.c is a cmocka
# program; test_scripted_*.c get the scripted PMU in place of the kernel. ONLY=word picks some.
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
C_TESTS := $(basename $(sort $(foreach word,$(or $(ONLY),*), \
	$(wildcard tests/unit/test_*$(word)*.c tests/screen/test_*$(word)*.c))))
SCRIPTED := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/scripted/*.c))
SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))

.PHONY: test-unit run-c-tests sanitized

test-unit:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)' run-c-tests

sanitized:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/asan CFLAGS='$(SANITIZE)' $(BUILD)/asan/pmutop

run-c-tests: $(C_TESTS:%=$(BUILD)/%)
	@failed=; for test in $^; do $$test || failed="$$failed $$test"; done; \
	[ -z "$$failed" ] || { echo "failed:$$failed"; exit 1; }

$(BUILD)/tests/%.o: PROJECT_FLAGS += -Itests

$(BUILD)/libsupport.a: $(SUPPORT)
	@rm -f $@
	@$(AR) rcs $@ $^

$(addprefix $(BUILD)/,$(filter tests/unit/test_scripted_%,$(C_TESTS))): $(SCRIPTED)

$(C_TESTS:%=$(BUILD)/%): %: %.o $(BUILD)/libsupport.a $(BUILD)/libpmutop.a
	$(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIBS) -lcmocka
