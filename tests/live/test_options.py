"""Wrong usage gets one clear line and the documented status."""
import pytest


@pytest.mark.parametrize("arguments, status, cause", [
    (["--frobnicate"], 2, "--frobnicate"),
    (["-Z"], 2, "-Z"),
    (["-d"], 2, "--delay needs a value"),
    (["--total=3"], 2, "takes no value"),
    (["-d", "0"], 2, "--delay"),
    (["-d", "1,5"], 2, "such as 0.5"),
    (["-d", "nan"], 2, "--delay"),
    (["-n", "-1"], 2, "--iterations"),
    (["-p", "abc"], 2, "--pid"),
    (["-p", "0"], 2, "--pid"),
    (["-p", ""], 2, "empty"),
    (["-p", "4194303"], 1, "4194303"),
    (["--by", "planet"], 2, "process, thread"),
    (["--format", "xml"], 2, "text, csv"),
    (["-e", "cycels"], 2, "cycles"),
    (["-s", "nosuchset"], 2, "nosuchset"),
    (["--sort", "nosuchmetric"], 2, "cpu_percent"),
    (["--where", "cpu_percent >"], 2, "column"),
    (["--where", "\x1b[2J"], 2, "?[2J"),
    (["--theme", "nosuchtheme"], 2, "nosuchtheme"),
    (["--explain", "nosuchmetric"], 2, "nosuchmetric"),
    (["ls"], 2, "put -- before"),
    (["--"], 2, "no command"),
    (["--children"], 2, "needs -p"),
    (["--simulate"], 2, "needs a command"),
    (["-p", "1", "--", "true"], 2, "cannot go with"),
    (["--replay", "x", "-e", "cycles"], 2, "cannot go with"),
    (["--replay", "nosuchfile"], 1, "nosuchfile"),
    (["--record", "-", "--format", "json"], 2, "share standard output"),
])
def test_a_mistake_gets_one_line(host, arguments, status, cause):
    result = host.pmutop("-b", "-n", 1, *arguments, status=status)
    assert result.stdout == ""
    assert result.stderr.startswith("pmutop: ") and result.stderr.count("\n") == 1
    assert cause in result.stderr


def test_a_wrong_option_does_not_run_the_command(host):
    host.pmutop("--sort", "nosuchmetric", "--", "touch", "ran", status=2)
    assert not (host.dir / "ran").exists()


def test_help_fits_a_terminal(host):
    lines = host.pmutop("--help").stdout.splitlines()
    assert lines[0].startswith("Usage: pmutop") and max(map(len, lines)) < 80
    assert host.pmutop("-V").stdout.startswith("pmutop ")


def test_values_are_read_in_any_letter_case(host):
    (report,) = host.reports("-n", 1, "-d", 0.05, "--by", "SYSTEM", "--sort", "cpu%")
    assert report["by"] == "system"


def test_output_that_is_no_terminal_means_batch(host):
    assert "CPU%" in host.pmutop("-n", 1, "-d", 0.05).stdout


def test_inquiries_report_a_full_disk(host):
    with open("/dev/full", "w") as full:
        assert "No space" in host.pmutop("--help", stdout=full, status=1).stderr


@pytest.mark.user_events
@pytest.mark.parametrize("condition, rows", [
    ("page-faults:u > 0 && Minor-Faults-1 > 0", 1), ("page-faults:u < 1", 0)])
def test_where_knows_an_event_as_it_was_typed(host, condition, rows):
    report = host.total("-e", "page-faults:u,minor-faults", "--where", condition, "--", "true")
    assert len(report["rows"]) == rows
