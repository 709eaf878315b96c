# `make` builds build/pmutop; `make run` and `make test` first install what they need.
VERSION := 0.1.0
BUILD ?= build
PKG_CONFIG ?= pkg-config
CLANG ?= clang
CFLAGS ?= -O2 -g

PACKAGES := ncursesw libproc2 libbpf libdw libelf capstone inih jansson libzstd
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 \
	-Wno-format-nonliteral -Wno-missing-field-initializers -Wundef -Wvla $(if $(WERROR),-Werror) \
	$(if $(findstring clang,$(shell $(CC) --version 2>/dev/null)),,-Wno-format-truncation)
PROJECT_FLAGS := -std=gnu11 -D_GNU_SOURCE -DPMUTOP_VERSION='"$(VERSION)"' -Iinclude -pthread \
	-idirafter $(PKG_CONFIG_SYSROOT_DIR)/usr/include/libiberty \
	$(patsubst -I%,-isystem %,$(filter -I%,$(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null)))
LIBS := -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(PACKAGES) 2>/dev/null) -lpfm -liberty -lm
COMPILE = $(CC) $(PROJECT_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS)

BPF_SOURCES := $(wildcard src/count/*/*.bpf.c)
SOURCES := $(filter-out $(BPF_SOURCES) src/app/main.c, \
	$(wildcard src/*/*.c src/*/*/*.c ui/*.c views/*.c views/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded.o
DATA := $(wildcard sets/*.ini sets/*/*.ini themes/*.ini)
# With no clang there is no bpf engine, and pmutop says so when asked for it.
BPF_OBJECTS := $(if $(shell command -v $(CLANG)), \
	$(patsubst %.c,$(BUILD)/bpf/%.o,$(notdir $(BPF_SOURCES))))
EMBEDDED := $(foreach file,$(DATA),$(file)=$(file)) \
	$(foreach file,$(BPF_OBJECTS),bpf/$(notdir $(file))=$(file))

.PHONY: all clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/pmutop

$(BUILD)/pmutop: $(BUILD)/src/app/main.o $(BUILD)/libpmutop.a
	$(LINK) -o $@ $^ $(LIBS)

$(BUILD)/libpmutop.a: $(OBJECTS) $(BUILD)/contents
	@rm -f $@
	@$(AR) rcs $@ $(OBJECTS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

# Changes only when a file comes or goes.
$(BUILD)/contents: FORCE
	@mkdir -p $(@D)
	@echo $(SOURCES) $(EMBEDDED) | cmp -s - $@ || echo $(SOURCES) $(EMBEDDED) >$@

$(BUILD)/embedded.c: scripts/embed $(DATA) $(BPF_OBJECTS) $(BUILD)/contents
	@scripts/embed $(EMBEDDED) >$@

$(BUILD)/embedded.o: $(BUILD)/embedded.c
	$(COMPILE) -c -o $@ $<

clean:
	rm -rf $(BUILD)

include $(wildcard make/*.mk)
-include $(shell find $(BUILD) -name '*.d' -not -path '$(BUILD)/arm64/*' 2>/dev/null)
