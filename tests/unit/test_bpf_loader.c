// Only one of the two loaders is used on any kernel, so both are tried here.
#include "../../src/count/bpf/loader.h"
#include "support/test.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

typedef bool loader(const struct probe_shape *shape, struct loaded *out, struct error *err);

static void assert_loads(loader *load, struct probe_settings settings)
{
	struct probe_shape shape = probe_shape_for(settings, libbpf_num_possible_cpus());
	struct bpf_map_info map = { 0 };
	struct bpf_prog_info program = { 0 };
	struct loaded loaded;
	struct error err;

	if (geteuid() != 0) {
		print_message("needs root\n");
		skip();
	}
	assert_ok(load(&shape, &loaded, &err), &err);
	assert_false(bpf_obj_get_info_by_fd(loaded.maps[PROBE_TASKS + 1], &map,
					    &(uint32_t){ sizeof map }));
	assert_false(bpf_obj_get_info_by_fd(loaded.programs[PROGRAM_FLUSH], &program,
					    &(uint32_t){ sizeof program }));
	assert_string_equal(map.name, "odd_tasks");
	assert_int_equal(map.value_size, shape.entry_size);
	assert_string_equal(program.name, "flush");
	assert_int_equal(loaded.programs[PROGRAM_DETACH] >= 0, settings.command_pid != 0);
	loaded_close(&loaded);
}

TEST(the_kernel_takes_the_least_and_the_most)
{
	assert_loads(load_by_kernel, (struct probe_settings){ 0 });
	assert_loads(load_by_kernel, (struct probe_settings){ PROBE_MAX_COUNTERS, true, true, 1 });
}

TEST(the_library_loads_the_same)
{
	assert_loads(load_by_library, (struct probe_settings){ 6 });
	assert_loads(load_by_library, (struct probe_settings){ 6, true, true, 1 });
}
