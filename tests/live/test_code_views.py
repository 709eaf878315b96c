"""From a busy process to its source line, its callers and its events, on a real terminal."""
import re

import pytest

from harness.symbols import build


def symbols_of_spinner(box, *arguments, **options):
    box.start("spinner", **options)
    terminal = box.screen("-d", 0.2, "-F", 500, "--filter", "spinner", *arguments, **options)
    terminal.wait_for("COMMAND")
    terminal.send("3", "/", "three_q", "Enter")
    terminal.wait_for("three_quarters")
    return terminal


def test_enter_on_a_function_shows_its_source_and_instructions(box, user):
    terminal = symbols_of_spinner(box, user=user)
    terminal.send("Enter")
    terminal.wait_for(re.compile(r"HOTTEST SOURCE LINES\n +\d+\.\d% +spinner\.c:\d+"))
    terminal.wait_for(re.compile(r"\d+\.\d% +[0-9a-f]+  \w+"))
    target = re.search(r"  (?:j\w+|b\.\w+) #?0x([0-9a-f]+)", terminal.text)[1]
    assert f" {target}  " in terminal.text
    terminal.quit()


def test_a_key_turns_call_graphs_on_for_the_flame_graph_and_callers(box):
    terminal = symbols_of_spinner(box, asan=True)
    terminal.send("f")
    terminal.wait_for("Call graphs are off")
    terminal.send("G")
    terminal.wait_for(re.compile(r"▏main\b.*\n.*three_quarters"))
    terminal.send("Esc", "c")
    terminal.wait_for(re.compile(r"caller .* main .*\n total .* three_quarters"))
    terminal.quit()


def test_two_sampled_events_show_side_by_side(box):
    box.start("faulter")
    terminal = box.screen("-d", 0.2, "--filter", "faulter")
    terminal.wait_for("COMMAND")
    terminal.send("5", "/", "page-faults", "Enter")
    terminal.wait_for("─ page-faults")
    terminal.send("s", "3")
    terminal.wait_for(re.compile(r"cpu-clock\W+page-faults"))
    terminal.wait_for(re.compile(r"\d% +(9\d|100)\.\d% .* touch_pages"))


def test_an_event_becomes_a_column_and_goes_again(box, engine):
    box.start("faulter")
    terminal = box.screen("-d", 0.2, "--engine", engine, columns=200)
    terminal.wait_for("COMMAND")
    terminal.send("5", "/", "minor-faults", "Enter")
    terminal.wait_for("─ minor-faults")
    terminal.send("Enter", "4")
    terminal.wait_for(re.compile(r"minor-faults +[1-9]\d* +[1-9]\d* "))
    terminal.send("1")
    terminal.wait_for(re.compile(r"CPU%.*minor-faults.*COMMAND", re.IGNORECASE))
    terminal.send("5", "Enter", "1")
    terminal.wait_for(lambda _: "COMMAND" in terminal.text and "minor" not in terminal.text.lower())


def test_explain_puts_live_numbers_into_the_formula(box):
    box.start("spinner")
    terminal = box.screen("-d", 0.2)
    terminal.wait_for("spinner")
    terminal.send("x")
    terminal.wait_for(re.compile(r"cpu_percent = .*cpu_seconds.*\n += .*\d\.\d{3}.* = \d+\.\d"))


@pytest.mark.user_events
def test_an_estimate_shows_when_there_is_no_sample_beside_it(box):
    box.start("dd", "if=/dev/urandom", "of=/dev/null", "bs=32M", user=True)
    terminal = box.screen("-d", 0.2, "-F", 1, "--filter", "dd", user=True)
    terminal.wait_for("COMMAND")
    terminal.send("3")
    terminal.wait_for(re.compile(r" 0 samples[^%]*100\.0% +est\. .*\[kernel\]"))


@pytest.mark.tools("strace")
def test_no_key_waits_for_a_symbol_table(box):
    """Each read of the program's file stalls for longer than any test may take."""
    program = build(box, "stalled")
    box.start(program)
    terminal = box.screen("-d", 0.2, "--filter", "stalled", prefix=[
        "strace", "-Dfo", "/dev/null", "-P", program, "-e", "inject=pread64:delay_enter=600s"])
    terminal.wait_for("COMMAND")
    terminal.send("3")
    terminal.wait_for("(loading names)")
    for keys, shown in (["Enter"], "select a function"), (["f"], "Call graphs are off"), \
            (["Esc", "g"], str(program)), (["1"], "COMMAND"), (["?"], "Quit"):
        terminal.send(*keys)
        terminal.wait_for(shown)
    terminal.send("Esc", "q")
    terminal.wait_for(lambda _: terminal.restored)


@pytest.mark.bpf
def test_the_kernel_is_one_module_with_the_bpf_programs_loaded_since(box):
    box.start("faulter")
    terminal = box.screen("-d", 0.2, "-F", 999)
    terminal.wait_for("COMMAND")
    box.start("sifter")
    terminal.send("3")
    terminal.wait_for(lambda t: "_sift" in t.text and t.text.count("[kernel]") > 2)
    terminal.send("g")
    terminal.wait_for(lambda t: "FUNCTION" not in t.text and t.text.count("[kernel]") == 1)
