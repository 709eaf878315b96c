# `make lint`. Each C file has a stamp for each check, so only what changed is looked at again.
CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
STAMPS := $(BUILD)/lint

LINT_FILES := $(shell find $(wildcard include src ui views lessons tests scripts contrib .ci) -type f \
	-not -path '*/__pycache__/*')
LINT_C := $(filter %.c,$(LINT_FILES))
LINT_HEADERS := $(filter %.h,$(LINT_FILES))
LINT_HOST_C := $(filter-out %.bpf.c,$(LINT_C))
scripts_for = $(shell awk 'FNR == 1 && /^\#!.*$(1)/ { print FILENAME } { nextfile }' $(LINT_FILES))
LINT_PYTHON = $(sort $(filter %.py,$(LINT_FILES)) $(call scripts_for,python))

LINT_FLAGS = $(PROJECT_FLAGS) -Itests $(filter-out -Wno-format-truncation,$(WARNINGS)) -Werror
$(STAMPS)/%.bpf.c.clang: LINT_FLAGS = $(BPF_FLAGS) -Werror

.PHONY: lint lint-layers lint-python lint-shell lint-man

lint: lint-layers lint-python lint-shell lint-man \
	$(patsubst %,$(STAMPS)/%.format,$(LINT_C) $(LINT_HEADERS)) \
	$(LINT_HOST_C:%=$(STAMPS)/%.gcc) $(LINT_C:%=$(STAMPS)/%.clang)

$(STAMPS)/%.format: % .clang-format
	@mkdir -p $(@D)
	$(CLANG_FORMAT) --dry-run --Werror $<
	@touch $@

# Several of gcc's warnings come only from its optimizer.
$(STAMPS)/%.gcc: %
	@mkdir -p $(@D)
	gcc $(LINT_FLAGS) -Wno-format-truncation -O2 -MMD -MP -MT $@ -MF $@.d -S -o /dev/null $<
	@touch $@

$(STAMPS)/%.clang: % .clang-tidy
	@mkdir -p $(@D)
	$(CLANG) $(LINT_FLAGS) -MMD -MP -MT $@ -MF $@.d -fsyntax-only $<
	$(CLANG_TIDY) --quiet $< -- $(LINT_FLAGS) -fno-caret-diagnostics
	@touch $@

lint-layers:
	scripts/check-layers

lint-python:
	$(PYTHON) -m flake8 $(LINT_PYTHON)
	$(foreach file,$(filter-out tests/%,$(LINT_PYTHON)), \
		$(PYTHON) -m mypy --strict --cache-dir $(STAMPS)/mypy $(file) &&) true

lint-shell:
	shellcheck $(call scripts_for,sh) completions/pmutop.bash

lint-man:
	mandoc -Tlint -Wwarning $(wildcard man/*.[1-8]) </dev/null
