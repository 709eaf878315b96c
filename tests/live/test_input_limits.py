"""The limits of docs/limits.md: an input at one is read, and one past it is refused under a memory
cap. test_recording.py has those of recordings."""
import pytest

CAPPED = ["prlimit", f"--as={128 << 20}"]
METRIC = "[metric m]\nformula = "


def numbered(template, count, separator=""):
    return separator.join(template.format(n=n, before=n - 1) for n in range(1, count + 1))


def set_file(text):
    return lambda box, size: ["-s", box.write("mine.ini", text(size))]


def option(name, text):
    return lambda box, size: ["-s", "software", name, text(size)]


def filled(start, size):
    return start + "\n" * (size - len(start))


def continued(size):
    return METRIC + "1\nhelp = " + "x" * (size - 15 * 1024) + ("\n  " + "x" * 1023) * 15


def quantities(box, depth, formula="q{before}"):
    box.write(box.home() / ".config/pmutop/cpus/mine.ini",
              "[cpu]\nmatch = *\n[events]\nq0 = cs\n[quantities]\n"
              + numbered(f"q{{n}} = {formula}\n", depth - 1))
    return ["-s", box.write("mine.ini", f"{METRIC}q{depth - 1}")]


def counters(box, count):
    event = "software/config=3,config1={n},config2=%d/"
    return ["-s", box.write("mine.ini", "[events]\n" + numbered(f"e{{n}} = {event % 1}\n", 64)),
            "-e", numbered(event % 2, count - 64, ",")]


def cpu_files(box, depth):
    folder = box.home() / ".config/pmutop/cpus"
    box.write(folder / "level0.ini", "[cpu]\nmatch = none\n")
    for n in range(1, depth + 1):
        match = "*" if n == depth else "none"
        box.write(folder / f"level{n}.ini", f"[cpu]\nmatch = {match}\nlike = level{n - 1}\n")
    return []


# Each has the limit, the arguments that reach a given size, and the refusal.
LIMITS = {
    "file": (1 << 20, set_file(lambda n: filled(METRIC + "1", n)), "1048576 bytes"),
    "line": (4096, set_file(lambda n: "#" * n + "\n" + METRIC + "1"), "4096 bytes"),
    "value": (16384, set_file(continued), "16384 bytes"),
    "name": (64, set_file(lambda n: f"[metric {'m' * n}]\nformula = 1"), "64"),
    "metrics": (128, set_file(lambda n: numbered("[metric m{n}]\nformula = 1\n", n)), "128"),
    "hints": (32, set_file(lambda n: METRIC + "1\n" + numbered("[hint h{n}]\ncondition = 1\n", n)),
              "32"),
    "bindings": (512, set_file(lambda n: METRIC + "1\n[labels]\n" + numbered("q{n} = x\n", n)),
                 "at most 512"),
    "set-events": (100, set_file(lambda n: "[events]\n" + numbered("e{n} = cs\n", n)),
                   "at most 100 events"),
    "counters": (128, counters, "128"),
    "quantities": (16, quantities, "too many others"),
    "like": (8, cpu_files, "more than 8 files"),
    "formula": (4096, option("--where", lambda n: "1".ljust(n)), "4096 bytes"),
    "nesting": (64, option("--where", lambda n: "(" * n + "1" + ")" * n), "nest 64 deep"),
    "names": (64, set_file(lambda n: numbered("[metric m{n}]\nformula = 1\n", n) + METRIC
                           + numbered("m{n}", n, "+")), "64 names"),
    "events": (100, option("-e", lambda n: numbered("software/config=3,name=e{n}/", n, ",")),
               "more than 100 events"),
    "spelling": (255, option("-e", lambda n: "software/config=" + "3/".rjust(n - 16, "0")),
                 "255"),
}


def run(box, arguments, status):
    return box.pmutop("-b", "-o", "report", *arguments, "--", "true", status=status, prefix=CAPPED)


@pytest.mark.parametrize("kind", LIMITS)
def test_a_limit_is_where_the_manual_says(host, kind):
    limit, arguments, refusal = LIMITS[kind]
    run(host, arguments(host, limit), 0)
    message = run(host, arguments(host, limit + 1), 2).stderr
    assert refusal in message and message.count("\n") == 1


def test_quantities_that_double_at_each_step_are_refused(host):
    arguments = quantities(host, 15, "q{before} + q{before}")
    assert "expands to more than 4096 bytes" in run(host, arguments, 2).stderr


def test_metrics_that_double_at_each_step_are_refused(host):
    text = "[metric m0]\nformula = 1\n[metric k0]\nformula = 1\n" + numbered(
        "[metric m{n}]\nformula = m{before} + k{before}\n"
        "[metric k{n}]\nformula = m{before} - k{before}\n", 60)
    assert "4096 other formulas" in run(host, ["-s", host.write("mine.ini", text)], 2).stderr


def test_more_than_four_sampled_events_are_refused(host):
    events = "cpu-clock,task-clock,faults,cs,migrations"
    assert "4" in run(host, ["--symbols", 1, "--sample-event", events], 2).stderr


@pytest.mark.parametrize("name", ["sets/mine.ini", "cpus/mine.ini", "themes/mine.ini",
                                  "settings.ini"])
def test_a_huge_file_is_refused_unread(host, name):
    with open(host.write(host.home() / ".config/pmutop" / name, ""), "r+b") as file:
        file.truncate(1 << 36)
    chosen = {"sets": ["-s", "mine"], "themes": ["--theme", "mine"]}.get(name.split("/")[0], [])
    terminal = host.screen(*chosen, columns=300, prefix=CAPPED)
    assert terminal.wait_exit() == 2 and name in terminal.text and "1048576" in terminal.text
