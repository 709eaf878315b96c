"""The manual page and the shells' completions know exactly the program's options."""
import re

import pytest

from harness import ROOT


def help_options(box):
    pairs = re.findall(r"^  (?:(-\w), |    )(--[a-z-]+)", box.pmutop("--help").stdout, re.M)
    return {option for pair in pairs for option in pair if option}


def test_the_manual_has_every_option(host):
    text = (ROOT / "man/pmutop.1").read_text().partition(".Sh OPTIONS")[2].partition(".Sh KEYS")[0]
    items = "\n".join(re.findall(r"^\.It .*", text, re.M))
    assert {f"-{name}" for name in re.findall(r"Fl (\w|-[a-z-]+)\b", items)} == help_options(host)


def test_zsh_has_every_option(host):
    text = (ROOT / "completions/pmutop.zsh").read_text().partition("_arguments -s")[2]
    assert set(re.findall(r"[{,'*](--[a-z-]+|-\w)(?=[=+,}\[])", text)) == help_options(host)


@pytest.mark.parametrize("option", ["--by", "--engine", "--format", "--level"])
def test_completions_have_every_choice(host, option):
    message = host.pmutop(option, "?", status=2).stderr
    choices = re.search(r"expected (.*), not", message)[1].replace(",", "").replace(" or", "")
    for file in (ROOT / "completions").iterdir():
        assert re.search(rf"{option}\W.*[\"(]{choices}[\")]", file.read_text()), file


SHELLS = {
    "bash": (["bash", "--norc"], ". /usr/share/bash-completion/bash_completion; . ./_pmutop"),
    "zsh": (["zsh", "-f"], "fpath=($PWD $fpath); autoload compinit; compinit -u -D"),
}


@pytest.mark.tools("zsh")
@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(host, shell):
    command, setup = SHELLS[shell]
    host.write("_pmutop", (ROOT / f"completions/pmutop.{shell}").read_text())
    terminal = host.terminal(*command)
    terminal.send(f"{setup}; echo $((40 + 2))", "Enter")
    terminal.wait_for(re.compile("^42$", re.M))
    for typed, whole in (("--simu", "--simulate"), ("--by sock", "--by socket"),
                         ("-s topd", "-s topdown"), ("-e page-f", "-e page-faults")):
        terminal.send("Ctrl-U", f"pmutop {typed}", "Tab")
        terminal.wait_for(f"pmutop {whole}")
