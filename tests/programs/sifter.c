// sifter: has the kernel run a long BPF program, named sift, for ever.
#include <linux/bpf.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STEPS = 900 };

int main(void)
{
	static char packet[64];
	static struct bpf_insn steps[STEPS] = {
		{ BPF_ALU64 | BPF_MOV | BPF_K, .imm = 1 },
		[STEPS - 1] = { BPF_JMP | BPF_EXIT },
	};
	static union bpf_attr load, run;

	for (int i = 1; i < STEPS - 1; i++)
		steps[i] = (struct bpf_insn){ BPF_ALU64 | BPF_MUL | BPF_K, .imm = 7 };
	load.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
	load.insn_cnt = STEPS;
	load.insns = (uintptr_t)steps;
	load.license = (uintptr_t) "MIT";
	snprintf(load.prog_name, sizeof load.prog_name, "sift");

	run.test.prog_fd = syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof load);
	run.test.data_in = (uintptr_t)packet;
	run.test.data_size_in = sizeof packet;
	run.test.repeat = 10000;
	puts("loaded");
	fflush(stdout);
	while (syscall(SYS_bpf, BPF_PROG_TEST_RUN, &run, sizeof run) == 0)
		continue;
	perror("sifter");
	return 1;
}
