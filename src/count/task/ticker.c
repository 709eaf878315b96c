#include "ticker.h"

#include "base/map.h"
#include "count/groups.h"
#include "kernel/kernel.h"

// The columns of a CPU's line in /proc/stat.
enum column {
	USER,
	NICE,
	SYSTEM,
	IDLE,
	IO_WAIT,
	INTERRUPTS,
	SOFT_INTERRUPTS,
	STOLEN,
	COLUMN_COUNT
};

struct cpu_ticks {
	uint64_t cpu;
	struct ticks {
		uint64_t user, kernel, other;
	} total, recent;
};

static void read_cpu_line(struct ticker *ticker, char *text)
{
	uint64_t number = strtoull(text, &text, 10), columns[COLUMN_COUNT];
	struct cpu_ticks *cpu = map_find(ticker->cpus, &number);

	for (int i = 0; i < COLUMN_COUNT; i++)
		columns[i] = strtoull(text, &text, 10);

	struct ticks now = { columns[USER] + columns[NICE],
			     columns[SYSTEM] + columns[INTERRUPTS] + columns[SOFT_INTERRUPTS],
			     columns[IDLE] + columns[IO_WAIT] + columns[STOLEN] };

	if (!cpu) {
		cpu = NEW(struct cpu_ticks);
		*cpu = (struct cpu_ticks){ number, now };
		map_add(ticker->cpus, cpu);
	}
	cpu->recent = (struct ticks){ count_since(now.user, cpu->total.user),
				      count_since(now.kernel, cpu->total.kernel),
				      count_since(now.other, cpu->total.other) };
	cpu->total = now;
}

static void take_count(struct usage *usage, enum builtin builtin, const char *text, const char *key)
{
	const char *line = text ? strstr(text, key) : NULL;

	if (!line)
		return;
	usage->builtin[builtin] = strtoull(line + strlen(key), NULL, 10);
	usage->absent &= ~BUILTIN_BIT(builtin);
}

// The kernel does not split these by CPU, so they say nothing of a choice of CPUs.
static void read_counts(struct ticker *ticker, const char *stat, bool all_cpus)
{
	struct usage now = { ALL_BUILTINS };

	if (all_cpus) {
		AUTO_FREE char *vmstat = kernel_read("/proc/vmstat");

		take_count(&now, BUILTIN_SWITCHES, stat, "\nctxt ");
		take_count(&now, BUILTIN_FAULTS, vmstat, "\npgfault ");
		take_count(&now, BUILTIN_MAJOR_FAULTS, vmstat, "\npgmajfault ");
	}
	ticker->recent_counts = usage_since(&now, &ticker->total_counts);
	ticker->recent_counts.absent |= ticker->total_counts.absent;
	ticker->total_counts = now;
}

void ticker_read(struct ticker *ticker, bool all_cpus)
{
	static const char start[] = "\ncpu";
	AUTO_FREE char *text = kernel_read("/proc/stat");

	if (!ticker->cpus)
		ticker->cpus = map_create(MAP_WORD, free);
	read_counts(ticker, text, all_cpus);
	for (char *line = text; line && (line = strstr(line, start));)
		read_cpu_line(ticker, line += strlen(start));
}

struct usage ticker_usage_of(const struct ticker *ticker, const struct cpu_record *record)
{
	const struct cpu_ticks *cpu = map_find(ticker->cpus, &(uint64_t){ record->cpu });
	uint64_t ticks = cpu ? cpu->recent.user + cpu->recent.kernel + cpu->recent.other : 0;

	if (ticks == 0 || record->offline)
		return (struct usage){ ALL_BUILTINS };

	uint64_t tick_ns = record->interval_ns / ticks;
	uint64_t user_ns = cpu->recent.user * tick_ns, kernel_ns = cpu->recent.kernel * tick_ns;

	return usage_of_times(user_ns + kernel_ns, user_ns, kernel_ns);
}

void ticker_clear(struct ticker *ticker)
{
	map_destroy(TAKE(ticker->cpus));
}
