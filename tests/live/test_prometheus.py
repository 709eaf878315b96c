"""The Prometheus format, through the real promtool, node_exporter and Prometheus on loopback."""
import contextlib
import json
import re
import shlex
import socket
import urllib.parse
import urllib.request

import pytest

from harness import ROOT, program, wait_until

UNIT = ROOT / "contrib/pmutop.service"
RULES = ROOT / "contrib/pmutop.rules.yml"
STORY = ROOT / "tests/data/version1.recording"


def samples(text):
    lines = (line.rsplit(" ", 1) for line in text.splitlines() if line and line[0] != "#")
    return {name: float(value) for name, value in lines}


def unit_setting(name):
    return shlex.split(re.search(f"^{name}=(.*)", UNIT.read_text(), re.MULTILINE)[1])


@pytest.mark.tools("promtool")
@pytest.mark.parametrize("by", ["command", "user", "cgroup", "cpu", "core", "socket", "node",
                                "system"])
def test_promtool_accepts_every_grouping(host, by):
    host.pmutop("--replay", STORY, "--format", "prometheus", "--by", by, "-o", "out.prom")
    text = (host.dir / "out.prom").read_text()
    host.run("promtool", "check", "metrics", input=text)
    seconds = [value for name, value in samples(text).items() if "_cpu_seconds_total" in name]
    assert sum(seconds) == pytest.approx(3 * 1.665)
    assert 'pmutop_event_missing{event="stalls",reason="unsupported"} 1' in text


@pytest.mark.parametrize("by", ["process", "thread"])
def test_pids_are_refused(host, by):
    assert "--by command" in host.pmutop("--format", "prometheus", "--by", by, status=2).stderr


def test_the_file_is_always_whole_and_its_counters_only_grow(box):
    path, seen = box.dir / "out.prom", [{}]
    box.start("spinner")
    box.start("pmutop", "--format", "prometheus", "-d", 0.05, "-o", path, umask=0o022)
    wait_until(path.exists)

    def has_grown_often():
        text = path.read_text()
        assert text.endswith("\n\n")
        now = {name: value for name, value in samples(text).items() if "_total" in name}
        assert all(now[name] >= value for name, value in seen[-1].items())
        if now != seen[-1]:
            seen.append(now)
        return len(seen) > 8 and now.get('pmutop_cpu_seconds_total{command="spinner"}', 0) > 0
    wait_until(has_grown_often)
    assert path.stat().st_mode & 0o777 == 0o644


@pytest.mark.tools("systemd-analyze")
def test_systemd_accepts_the_unit(host):
    unit = host.write(UNIT.name, UNIT.read_text().replace("=pmutop --", f"={program('pmutop')} --"))
    assert UNIT.name not in host.run("systemd-analyze", "verify", "--man=no", unit).stderr


@pytest.mark.bpf
@pytest.mark.user_events
def test_the_units_command_counts_root_with_the_units_capabilities(box):
    command = [word.replace("/run/pmutop", str(box.dir)) for word in unit_setting("ExecStart")]
    caps = [name.removeprefix("CAP_").lower() for name in unit_setting("AmbientCapabilities")]
    box.start("spinner")
    box.run(*command, "-d", 0.2, "-n", 2, "--filter", "spinner", caps=caps, pmu="clock")
    found = samples((box.dir / "pmutop.prom").read_text())
    assert any(re.match('pmutop_events_total{cgroup="/.*"cycles"', name) and value > 0
               for name, value in found.items())


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return "%s:%d" % listener.getsockname()


def query(address, expression):
    """The values of the result; none while the server is starting."""
    url = f"http://{address}/api/v1/query?" + urllib.parse.urlencode({"query": expression})
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with contextlib.suppress(OSError), opener.open(url, timeout=30) as answer:
        return [float(item["value"][1]) for item in json.load(answer)["data"]["result"]]
    return []


def start_prometheus(box, directory):
    exporter, server = free_address(), free_address()
    box.start("prometheus-node-exporter", f"--web.listen-address={exporter}",
              "--collector.disable-defaults", "--collector.textfile",
              f"--collector.textfile.directory={directory}")
    config = box.write("prometheus.yml", json.dumps({
        "global": {"scrape_interval": "500ms", "evaluation_interval": "500ms"},
        "rule_files": [str(RULES)],
        "scrape_configs": [{"job_name": "node", "static_configs": [{"targets": [exporter]}]}],
    }))
    box.start("prometheus", f"--config.file={config}", f"--web.listen-address={server}",
              f"--storage.tsdb.path={box.dir}/data")
    return server


@pytest.mark.exact
@pytest.mark.tools("prometheus", "prometheus-node-exporter")
def test_a_query_returns_the_known_ipc(box):
    (box.dir / "collector").mkdir()
    (box.dir / "collector/pmutop.prom").symlink_to(box.dir / "pmutop.prom")
    server = start_prometheus(box, box.dir / "collector")
    box.start("known", 100, 250, 40, 10, 50, 2)
    box.start("pmutop", "--format", "prometheus", "-d", 0.2, "-o", "pmutop.prom", pmu="exact")
    for rule, known in ("ipc", 2.5), ("cache_miss_ratio", 0.25), ("branch_miss_ratio", 0.04):
        expression = 'pmutop:%s:rate5m{command="known"}' % rule
        wait_until(lambda: query(server, expression) == [pytest.approx(known, rel=0.01)], rule)
    assert query(server, "node_textfile_scrape_error") == [0]
