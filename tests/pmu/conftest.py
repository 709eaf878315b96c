"""Runs each test's shell script in the emulated machine, and hands the test the files it left.

    @pytest.mark.guest("total report -- loop 1000")
    def test_it(guest, engine):
        assert guest.report("report")["engine"] == engine

The scripts of all chosen tests that ask for the same machine share one boot. Each runs as root, in
a pid namespace and a directory of its own, with ENGINE set and the functions of guest.sh.
"""
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import BUILD
from harness.process import parse_report

HERE = Path(__file__).parent
GUEST = BUILD / "arm64"


class Results:
    def __init__(self, directory):
        self.directory = directory

    def text(self, name):
        return (self.directory / name).read_text()

    def reports(self, name):
        return [parse_report(line) for line in self.text(name).splitlines()]

    def report(self, name):
        (report,) = self.reports(name)
        return report


def pytest_configure(config):
    config.addinivalue_line("markers", "guest(script, vcpus=1, shift=1): what runs in the emulator")


def script_of(item):
    return item.get_closest_marker("guest").args[0]


def machine_of(item):
    marker = item.get_closest_marker("guest")
    return marker and (marker.kwargs.get("vcpus", 1), marker.kwargs.get("shift", 1))


def engine_of(item):
    return item.callspec.params.get("engine", "auto") if hasattr(item, "callspec") else "auto"


def boot(machine, items, directory):
    (directory / "bin").mkdir()
    for program in [GUEST / "pmutop", *(GUEST / "tests/bin").iterdir()]:
        shutil.copy(program, directory / "bin")
    shutil.copy(HERE / "guest.sh", directory)
    commands = [". ./guest.sh"]
    for number, item in enumerate(items):
        (directory / f"{number}.sh").write_text(script_of(item))
        commands.append(f"scene {number} {engine_of(item)}")
    vcpus, shift = machine
    subprocess.run([HERE / "pmu-lab", "run", "-n", str(vcpus), "-s", str(shift), "-t", "900",
                    directory, "\n".join(commands)])
    return {item: Results(directory / str(number)) for number, item in enumerate(items)}


@pytest.fixture(scope="session")
def finished():
    return {}


@pytest.fixture
def guest(request, finished, tmp_path_factory):
    if request.node not in finished:
        machine = machine_of(request.node)
        items = [item for item in request.session.items if machine_of(item) == machine]
        finished |= boot(machine, items, tmp_path_factory.mktemp("guest"))
    results = finished[request.node]
    assert results.text("status") == "0\n", f"{results.directory}: {results.text('log')}"
    return results


@pytest.fixture(params=["bpf", "task"])
def engine(request):
    return request.param
