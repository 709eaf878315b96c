# `make bench`: pmutop beside its peers (docs/performance.md). ONLY="crowd switch" picks parts.
.PHONY: bench run-bench

bench:
	@scripts/deps build bpf bench
	@$(MAKE) --no-print-directory run-bench

run-bench: all test-programs recording-tools
	@cd tests && PMUTOP_BUILD=$(abspath $(BUILD)) $(PYTHON) -m bench $(ONLY)
