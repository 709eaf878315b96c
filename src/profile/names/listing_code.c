// Disassembly. Merely linking capstone would cost every run megabytes of relocated tables, so it
// is loaded for the time that a listing takes.
#include "listing.h"

#include "foreign.h"

#include <capstone.h>
#include <dlfcn.h>

enum { MAX_FUNCTION_BYTES = 1 << 20 };

#define SPELL(number) #number
#define CAPSTONE_LIBRARY(major) "libcapstone.so." SPELL(major)
#define CAPSTONE_CALLS(each)                                                                       \
	each(cs_open) each(cs_close) each(cs_malloc) each(cs_free) each(cs_disasm_iter)

struct capstone {
#define DECLARE(call) __typeof__(call) *call;
	CAPSTONE_CALLS(DECLARE)
	csh handle;
};

static const struct machine {
	int elf;
	cs_arch architecture;
	cs_mode mode;
	unsigned shortest; // instruction, in bytes
} machines[] = {
	{ EM_X86_64, CS_ARCH_X86, CS_MODE_64, 1 },
	{ EM_386, CS_ARCH_X86, CS_MODE_32, 1 },
	{ EM_AARCH64, CS_ARCH_ARM64, CS_MODE_ARM, 4 },
};

static void unload(void **library)
{
	if (*library)
		dlclose(*library);
}

static bool bind_calls(struct capstone *capstone, void *library)
{
#define BIND(call) &&(capstone->call = (__typeof__(call) *)dlsym(library, #call))
	return library CAPSTONE_CALLS(BIND);
}

static void decode(struct listing *listing, const struct capstone *capstone,
		   const struct machine *machine, const uint8_t *code,
		   const struct function *function, uint64_t address)
{
	cs_insn *instruction = capstone->cs_malloc(capstone->handle);

	listing->address = address;
	for (size_t left = function->size; instruction && left >= machine->shortest;) {
		struct listing_line *line = ARRAY_ADD(&listing->lines);

		line->offset = function->start + function->size - left;
		if (capstone->cs_disasm_iter(capstone->handle, &code, &left, &address,
					     instruction)) {
			line->size = instruction->size;
			line->text = concat(instruction->mnemonic, *instruction->op_str ? " " : "",
					    instruction->op_str, NULL);
			continue;
		}
		line->size = machine->shortest;
		line->text = xstrdup("(unknown instruction)");
		code += line->size;
		address += line->size;
		left -= line->size;
	}
	capstone->cs_free(instruction, instruction != NULL);
}

static const struct machine *machine_of(const struct elf_file *file)
{
	for (size_t i = 0; i < COUNT_OF(machines); i++)
		if (machines[i].elf == file->header.e_machine)
			return &machines[i];
	return NULL;
}

bool listing_disassemble(struct listing *listing, const struct elf_file *file,
			 const struct function *function, uint64_t address, struct error *err)
{
	if (function->size > MAX_FUNCTION_BYTES)
		return fail(err, 0, "a function of over %d bytes is not listed",
			    MAX_FUNCTION_BYTES);

	__attribute__((cleanup(unload))) void *library =
		dlopen(CAPSTONE_LIBRARY(CS_API_MAJOR), RTLD_LAZY);
	const struct machine *machine = machine_of(file);
	AUTO_FREE uint8_t *code = xmalloc(function->size);
	struct capstone capstone;

	if (!bind_calls(&capstone, library)) {
		fail(err, 0, "cannot load %s", CAPSTONE_LIBRARY(CS_API_MAJOR));
		return error_suggest(err, "install capstone");
	}
	if (!read_exactly(file->fd, code, function->size, function->start))
		return fail(err, 0, "the file ends before this function does");
	if (!machine || capstone.cs_open(machine->architecture, machine->mode, &capstone.handle))
		return fail(err, 0, "only x86 and arm64 code can be disassembled");
	decode(listing, &capstone, machine, code, function, address);
	capstone.cs_close(&capstone.handle);
	return true;
}
