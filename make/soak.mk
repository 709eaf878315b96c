# A long run of both engines on the screen, under churn and random keys. It needs root.
SOAK_SECONDS ?= 900
SOAK_SEED ?= 1

.PHONY: soak

soak: all test-programs
	SOAK_SECONDS=$(SOAK_SECONDS) SOAK_SEED=$(SOAK_SEED) $(PYTEST) -s tests/soak.py
