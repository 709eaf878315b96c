"""pmutop on a real pseudo-terminal: odd terminals, slow links, and every way out."""
import os
import re
import select
import signal
import termios

import pytest

from harness import Terminal, program, wait_until

READY = "1 Processes"
STATUS_REQUEST, STATUS_REPORT = b"\x1b[5n", b"\x1b[0n"


def started(box, *arguments, **options):
    terminal = box.screen("-d", 0.1, *arguments, **options)
    terminal.wait_for("COMMAND")
    return terminal


def colour_codes(terminal):
    """The parameters of each sequence that has set a colour."""
    return re.findall(rb"\x1b\[((?:\d+;)*(?:[34][0-8]|9[0-7]|10[0-7])(?:;\d+)*)m", terminal.raw)


def is_stopped(process):
    return process.proc_status("State").startswith("T")


@pytest.mark.parametrize("term", ["xterm-256color", "tmux-256color", "screen", "linux", "vt100",
                                  "a-terminal-from-the-future", None])
def test_it_draws_and_restores_any_terminal(box, term):
    terminal = started(box, env={"TERM": term})
    assert READY in terminal.text
    terminal.quit()


def test_a_dumb_terminal_gets_batch_output(box):
    terminal = box.screen("-d", 0.1, "-n", 1, env={"TERM": "dumb"})
    assert terminal.wait_exit() == 0
    assert b"CPU%" in terminal.raw and b"\x1b" not in terminal.raw


def test_keys_come_from_the_terminal_when_input_does_not(box):
    with open(os.devnull) as nothing:
        terminal = started(box, stdin=nothing)
    terminal.quit()


def test_it_ends_when_the_connection_drops_with_no_sighup(box):
    terminal = Terminal(80, 24)  # not a controlling terminal, so the kernel signals nobody
    terminal.process = box.start("pmutop", "-d", 60, stdin=terminal.slave, stdout=terminal.slave)
    terminal.wait_for(READY)
    terminal.close()
    assert terminal.wait_exit() == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_to_stop_restores_the_terminal(box, number):
    terminal = started(box)
    assert not terminal.restored
    terminal.process.signal(number)
    terminal.wait_exit()
    assert terminal.restored


@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS])
def test_a_crash_restores_the_terminal_and_is_still_a_crash(box, number):
    terminal = started(box, prefix=["prlimit", "--core=0"])
    terminal.process.signal(number)
    assert terminal.wait_exit() == -number
    assert terminal.restored


def test_running_out_of_memory_restores_the_terminal(box):
    terminal = started(box, "--symbols", 0)
    size = int(terminal.process.proc_status("VmSize").split()[0]) * 1024
    box.run("prlimit", "--pid", terminal.process.pid, f"--as={size + (8 << 20)}")
    terminal.screen.resize = lambda *size: None
    terminal.resize(2000, 1000)
    assert terminal.wait_exit() != 0
    assert terminal.restored


def test_ctrl_z_gives_the_terminal_back_and_fg_takes_it_again(box):
    terminal = started(box, columns=100, lines=30)
    terminal.send("Ctrl-Z")
    wait_until(lambda: is_stopped(terminal.process))
    terminal.read()
    assert terminal.restored
    terminal.screen.reset()
    terminal.resize(70, 20)
    terminal.process.signal(signal.SIGCONT)
    terminal.wait_for(lambda _: "Quit" in terminal.lines[19] and READY in terminal.text)
    terminal.quit()


def test_esc_needs_no_other_key_and_ignores_escdelay(box):
    terminal = started(box, env={"ESCDELAY": 30000})
    terminal.send("/")
    terminal.wait_for("Filter:")
    terminal.send("Esc")
    terminal.wait_gone("Filter:", timeout=20)


def test_unknown_sequences_are_not_run_as_keys(box):
    terminal = started(box)
    terminal.send("/", "a", b"\x1b[1;5q", b"\x1b[M#qq", b"\x1b[<35;1;1M", "é日", b"\x1b[D", "b")
    terminal.wait_for("Filter: aéb日")


@pytest.mark.parametrize("term", ["xterm-256color", "screen"])
def test_the_mouse_works_in_both_protocols(box, term):
    terminal = started(box, env={"TERM": term})
    line = terminal.lines.index(terminal.line_with(READY))
    terminal.click(terminal.lines[line].index("Events"), line)
    terminal.wait_for("DESCRIPTION")
    terminal.send(b"\x1b[M " + bytes([33 + terminal.lines[line].index("Counters"), 33 + line]))
    terminal.wait_for("SCALED")


def test_the_wheel_scrolls(box):
    terminal = started(box, columns=80, lines=24)
    terminal.send("?")
    terminal.wait_for("List the keys")
    for _ in range(30):
        terminal.click(10, 10, button=65)
    terminal.wait_gone("List the keys")


def test_it_recovers_from_any_size(box):
    terminal = started(box, asan=True)
    for columns, lines in [(1, 1), (300, 2), (2, 90), (80, 24), (1, 1), (200, 50)]:
        terminal.read()
        before = terminal.raw.count(b"\x1b[2J")
        terminal.resize(columns, lines)
        terminal.wait_for(lambda _: terminal.raw.count(b"\x1b[2J") > before)
    terminal.wait_for(lambda _: "Quit" in terminal.lines[49] and READY in terminal.text)
    terminal.quit()


def test_a_slow_link_builds_no_backlog(box):
    """Like sshd, the test takes all output at once; the far end answers only when told to."""
    spinner = box.start("spinner")
    terminal = started(box)
    terminal.send(STATUS_REPORT)
    terminal.wait_for(lambda _: terminal.raw.count(STATUS_REQUEST) == 3)
    terminal.read(0.2)
    held = len(terminal.raw)

    terminal.send("4")
    spinner.kill()
    terminal.read(0.5)
    assert len(terminal.raw) == held
    terminal.send("5", STATUS_REPORT, STATUS_REPORT)
    terminal.wait_for("DESCRIPTION")
    assert b"SCALED" not in terminal.raw


def test_no_answer_is_left_for_the_shell(box):
    terminal = started(box)
    terminal.send(STATUS_REPORT)
    terminal.wait_for(lambda _: terminal.raw.count(STATUS_REQUEST) == 3)
    terminal.send("q")
    wait_until(lambda: terminal.read() or b"\x1b[?1049l" in terminal.raw)
    terminal.send(STATUS_REPORT * 2)
    assert terminal.wait_exit() == 0
    terminal.send("Enter")
    assert select.select([terminal.slave], [], [], 10)[0]
    assert os.read(terminal.slave, 100) == b"\n"


def test_a_link_that_has_stalled_cannot_keep_it_alive(box):
    terminal = started(box)
    termios.tcflow(terminal.slave, termios.TCOOFF)
    terminal.send("?")
    terminal.process.signal(signal.SIGTERM)
    wait_until(lambda: not terminal.process.running)
    assert terminal.modes[3] & termios.ECHO


def test_colours_follow_the_terminal_and_no_color(box):
    assert any(b"38;5;" in code for code in colour_codes(started(box)))
    eight = colour_codes(started(box, env={"TERM": "xterm"}))
    assert eight and not any(b"8;5;" in code for code in eight)
    assert not colour_codes(started(box, env={"NO_COLOR": "1"}))


def test_a_theme_comes_from_the_users_folder_and_never_from_the_current_one(box):
    box.write("themes/mine.ini", "[styles]\nheader = 201\n")
    box.write("mine.ini", "[styles]\nheader = 201\n")
    terminal = box.screen("--theme", "mine")
    assert terminal.wait_exit() == 2 and "no theme 'mine'" in terminal.text

    box.write(box.home() / ".config/pmutop/themes/mine.ini", "[styles]\nheader = 202\n")
    assert b"38;5;202" in colour_codes(started(box, "--theme", "mine"))


def start_named(box, name):
    link = os.fsencode(box.dir) + b"/" + name
    os.symlink(program("spinner"), link)
    return box.start(link)


def test_outside_utf8_locales_every_byte_is_ascii(box):
    start_named(box, "café日".encode())
    terminal = started(box, env={"LANG": "C"})
    terminal.wait_for("caf?")
    terminal.send("3")
    terminal.wait_for("three_quarters")
    assert terminal.raw.isascii()


def test_hostile_names_stay_text(box):
    start_named(box, b"a\x1b]0;x\x07\xc2\x9b\xe2\x80\xae\xffz")
    start_named(box, "日本語e\u0301".encode())
    terminal = started(box)
    terminal.wait_for(lambda _: "a?]0;x???\ufffdz" in terminal.text and "日本語" in terminal.text)
    terminal.send("c", "3", "g", "g")
    terminal.wait_for(lambda _: "SAMPLES" in terminal.text and "a?]0;x" in terminal.text)
    assert not re.search(rb"\x1b\]|\x07|\xc2\x9b|\xe2\x80\xae|\xff", terminal.raw)
