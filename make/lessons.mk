# pmutop-lesson: the pairs of programs that docs/course.md measures.
all: $(BUILD)/pmutop-lesson

$(BUILD)/pmutop-lesson: $(patsubst %.c,$(BUILD)/%.o,$(wildcard lessons/*.c))
	$(LINK) -o $@ $^
