"""The dashboard on a real terminal, driven as a user would drive it."""
import re
import signal

import pytest


def row_of(terminal, pid):
    """The words of that process's line in the table."""
    return next((line.split() for line in terminal.lines if line.split()[:1] == [str(pid)]), [])


def is_above(terminal, upper, lower):
    pids = [line.split()[0] for line in terminal.lines if line.strip()]
    return {str(upper), str(lower)} <= set(pids) and pids.index(str(upper)) < pids.index(str(lower))


def test_sort_filter_attach_set_switch_and_quit(box, engine):
    spinner, faulter = box.start("spinner", 0), box.start("faulter", 0)
    terminal = box.screen("-d", 0.2, "--engine", engine, "--sort", "pid", pmu="clock")
    terminal.wait_for(lambda t: is_above(t, spinner.pid, faulter.pid))
    assert "set overview" in terminal.lines[0] and f"({engine})" in terminal.lines[0]

    terminal.send("R")
    terminal.wait_for(lambda t: "PID▼" in t.text and is_above(t, faulter.pid, spinner.pid))
    terminal.send(">")
    terminal.wait_for("USER▲")

    terminal.send("/", "spin")
    terminal.wait_for(lambda t: row_of(t, spinner.pid) and not row_of(t, faulter.pid))

    terminal.send("Enter", "Enter")
    terminal.wait_for("since attach")
    terminal.wait_for(re.compile(r"three_quarters +spinner\n.*one_quarter"))

    terminal.send("Esc")
    terminal.wait_gone("since attach")
    terminal.send("e")
    terminal.wait_for(re.compile(r"│ +software "))
    terminal.send("s", "Enter")
    terminal.wait_for(lambda t: "set software" in t.lines[0] and "IPC" not in t.line_with("PID"))
    terminal.quit()


def test_keys_typed_ahead_take_effect(box):
    spinner, faulter = box.start("spinner", 0), box.start("faulter", 0)
    terminal = box.screen(pmu="clock")
    terminal.send("e", "software", "Enter", "/", "spin", "Enter")
    terminal.wait_for(lambda t: "set software" in t.lines[0] and row_of(t, spinner.pid))
    assert "filter spin" in terminal.text and not row_of(terminal, faulter.pid)
    terminal.quit()


def test_a_selected_thread_stays_while_its_siblings_run(box, engine):
    spinner = box.start("python3", "-c", "import threading; threading.Thread(target=lambda: "
                        "exec('while True: pass')).start()")
    terminal = box.screen("-d", 0.1, "--engine", engine, "-H", "--filter", "python",
                          "--sort", "pid")
    terminal.wait_for(lambda t: row_of(t, spinner.pid)[2:3] == ["0.0"] and " in python" in t.text)
    terminal.send("Down", "Up", "Esc")
    terminal.wait_gone("filter python")
    faulter = box.start("faulter", 0)
    terminal.wait_for(lambda t: row_of(t, faulter.pid))
    assert row_of(terminal, spinner.pid)
    terminal.quit()


@pytest.mark.exact
def test_known_ratios_are_on_the_screen(box, engine):
    known = box.start("known", 100, 250, 40, 10, 50, 2)
    terminal = box.screen("-d", 0.5, "--engine", engine, pmu="exact", columns=80, lines=24)
    terminal.wait_for(re.compile(rf"^ *{known.pid} .* 2\.50\D+25\.0\D+4\.0\D.* known", re.M))
    terminal.quit()


def test_an_idle_process_is_found_signalled_and_seen_to_go(box, engine):
    sleeper = box.start("sleep", 1000)
    terminal = box.screen("-d", 0.2, "--engine", engine)
    terminal.wait_for("PID")
    terminal.send("/", "sleep", "Enter")
    terminal.wait_for(lambda t: row_of(t, sleeper.pid))
    terminal.send("Enter", "k")
    terminal.wait_for(f"Send SIGTERM to sleep {sleeper.pid}?")
    assert sleeper.running
    terminal.send("y")
    assert sleeper.popen.wait(10) == -signal.SIGTERM
    terminal.wait_for(f"sleep {sleeper.pid}  has exited")
    terminal.quit()


def test_a_selected_idle_process_stays_until_it_exits(box, engine):
    sleeper = box.start("sleep", 1000)
    terminal = box.screen("-d", 0.1, "--engine", engine, "--filter", "sleep")
    terminal.wait_for(lambda t: row_of(t, sleeper.pid))
    terminal.send("Down", "Esc")
    terminal.wait_gone("filter sleep")
    spinner = box.start("spinner", 0)
    terminal.wait_for(lambda t: row_of(t, spinner.pid))
    assert row_of(terminal, sleeper.pid)
    sleeper.popen.kill()
    sleeper.popen.wait()
    terminal.wait_for(lambda t: not row_of(t, sleeper.pid))
    terminal.quit()


def test_one_pid_starts_attached(box, user):
    spinner = box.start("spinner", 0, 2, user=user)
    terminal = box.screen("-d", 0.2, "-p", spinner.pid, user=user, columns=80, lines=24)
    terminal.wait_for(re.compile(rf"spinner {spinner.pid} .* [23] threads"))
    terminal.wait_for("three_quarters")
    terminal.quit()


def test_a_process_that_is_not_counted_is_not_shown_as_idle(box, engine):
    outsider = box.start("spinner")
    terminal = box.screen("-d", 0.1, "--engine", engine, "--", "sleep", 1000)
    terminal.wait_for("COMMAND")
    terminal.send("a", str(outsider.pid), "Enter")
    terminal.wait_for(f"There is no process {outsider.pid} among those counted")


@pytest.mark.bpf
def test_the_cpu_view_says_what_ran_there(box):
    box.start("taskset", "-c", 0, "spinner", 0)
    terminal = box.screen("-d", 0.2, "--by", "cpu", columns=80, lines=24)
    terminal.wait_for(re.compile(r"ran on cpu 0[\s\S]*% spinner"))
    terminal.send("m")
    terminal.wait_for("CPU% by cpu")
    terminal.quit()


def test_a_command_writes_to_its_pane_and_its_totals_stay(box, engine):
    script = r"printf '\033[2J\033[31mred alert\033[0m\n'; spinner 0.3; exit 3"
    terminal = box.screen("-d", 0.2, "--engine", engine, "--", "sh", "-c", script)
    terminal.wait_for(lambda t: "sh: exited with 3" in t.text and "TOTALS" in t.lines[0])
    terminal.wait_for(re.compile(r"output of sh ─+\nred alert\n"))
    terminal.wait_for("three_quarters")
    terminal.send("q")
    terminal.wait_exit()
    assert terminal.restored


def test_replay_keys(box):
    box.start("spinner", 0)
    box.pmutop("-b", "-d", 0.1, "-n", 6, "--record", "run.zst")
    terminal = box.screen("--replay", "run.zst", "-d", 1000)

    def at(interval):
        terminal.wait_for(lambda t: t.line_with("REPLAY").endswith(f" {interval}/6"))

    at(1)
    for keys, interval in (("]", 2), ("]", 3), ("[", 2), ("}", 6), ("J4\r", 4), ("[", 3)):
        terminal.send(keys)
        at(interval)
    assert "PAUSED" in terminal.lines[0] and "spinner" in terminal.text
    line = terminal.line_with("REPLAY")
    terminal.click(line.index("─"), terminal.lines.index(line))
    at(1)
    terminal.quit()
