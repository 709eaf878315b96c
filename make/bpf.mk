# The programs that run in the kernel. They are the same for every architecture, and borrow the
# build machine's kernel headers. -g gives the type information that loading needs.
BPF_FLAGS := -target bpf -std=gnu11 -O2 -g -Wall -Wextra $(if $(WERROR),-Werror) \
	-fdebug-compilation-dir=. \
	$(addprefix -idirafter ,$(wildcard /usr/include/$(shell uname -m)-linux-*))

$(BUILD)/bpf/%.bpf.o: src/count/bpf/%.bpf.c
	@mkdir -p $(@D)
	$(CLANG) $(BPF_FLAGS) -MMD -MP -c -o $@ $<
