# The programs with which the benchmark makes long recordings and times their replay.
RECORDING_TOOLS := $(BUILD)/tests/bench/make_recording $(BUILD)/tests/bench/time_replay

.PHONY: recording-tools

recording-tools: $(RECORDING_TOOLS)

$(RECORDING_TOOLS): %: %.o $(BUILD)/tests/support/scene.o $(BUILD)/libpmutop.a
	$(LINK) -o $@ $^ $(LIBS) -lcmocka
