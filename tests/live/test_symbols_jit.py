"""Generated code is named by perf map files, which are not trusted."""
import os
import shutil
import signal
import subprocess
import time

import pytest

from harness import wait_until
from harness.box import ordinary_user
from harness.symbols import SOURCES, count_samples, gather, hottest, profile

PRIVATE_TMP = ["unshare", "-m", "sh", "-c", 'mount -t tmpfs none /var/tmp; cp "$(which "$0")" '
               '/var/tmp; mount --move /var/tmp /tmp; exec "/tmp/$0" "$@"']


@pytest.fixture(autouse=True)
def own_map_files(box):
    """Pids repeat from box to box, so each gets a /tmp in which to leave its maps."""
    box.run("sh", "-c", 'mount -t tmpfs none /mnt; for path in "$@"; do '
            'case $path in /tmp/*) mkdir -p "/mnt${path#/tmp}"; '
            'mount --bind "$path" "/mnt${path#/tmp}";; esac; done; mount --move /mnt /tmp', "sh",
            box.dir, os.path.dirname(box.run("which", "pmutop").stdout.strip()), SOURCES.parents[1])


def generate(process, name):
    process.popen.stdin.write(f"{name}\n".encode())
    process.popen.stdin.flush()


def generator(box, **options):
    return box.start("shifter", "generated", stdin=subprocess.PIPE, **options)


def wait_for_work(process, seconds):
    clock = ~process.host_pid << 3 | 2
    end = time.clock_gettime(clock) + seconds
    wait_until(lambda: time.clock_gettime(clock) > end)


def until_hottest(stream, process, name):
    stream.until(lambda report: any(name in top for top, _ in
                                    count_samples([report], pid=process.pid).most_common(1)))


def test_a_map_is_followed_as_it_grows(box, user):
    process = generator(box, user=user)
    stream = box.stream("-p", process.pid, "--symbols", 5, user=user)
    for name, shown in ("-", "[jit]"), ("first", "first"), ("second \x1b[2J", "second ?[2J"):
        generate(process, name)
        until_hottest(stream, process, shown)


def test_earlier_samples_keep_their_name_when_an_address_is_used_again(box):
    report = box.total("-d", 0.1, "--symbols", 5, "--", "sh", "-c",
                       "(echo first; sleep 0.5; echo second; sleep 0.5) | shifter generated")
    assert {name for name, _ in count_samples([report]).most_common(2)} == {"first", "second"}


def test_samples_are_not_given_to_code_that_came_after_them(box):
    process = generator(box)
    stream = box.stream("-p", process.pid, "--symbols", 5, delay=1)
    generate(process, "first")
    until_hottest(stream, process, "first")
    wait_for_work(process, 0.1)
    process.signal(signal.SIGSTOP)
    wait_until(lambda: process.proc_status("State").startswith("T"))
    box.run("sh", "-c", 'line=$(tail -n 1 "$0"); echo "${line% *} never_ran" >>"$0"',
            f"/tmp/perf-{process.pid}.map")
    names = set(count_samples([stream.next_report(), stream.next_report()]))
    assert names and "never_ran" not in names


def test_a_function_is_one_row_through_the_compilers_tiers(box):
    report = box.total("-d", 0.1, "--symbols", 99, "--", "sh", "-c",
                       "for tier in ^ '*'; do echo \"JS:${tier}spin /a.js:1:1\"; sleep 0.5; done"
                       " | shifter generated")
    assert [symbol["full_name"] for row in report["rows"] for symbol in row["symbols"]
            if symbol["name"] == "spin"] == ["spin /a.js:1:1"]


def test_a_container_has_its_own_pids_and_tmp(box):
    process = generator(box, prefix=["unshare", "-pf", "--kill-child", *PRIVATE_TMP])
    generate(process, "contained")
    counts = gather(box.stream("--symbols", 5, "-F", 999), command="shifter")
    assert hottest(counts) == "contained"


@pytest.mark.parametrize("setup, shown", [
    ("cp bait $map; chown $owner $map", "bait"),
    ("ln -s $PWD/bait $map", "[jit]"),
    ("mkfifo $map", "[jit]"),
    ("cp bait $map; chown 12345 $map", "[jit]"),
    ("cp bait $map; touch -d yesterday $map", "[jit]"),
    ("truncate -s 1T $map; echo >>$map; cat bait >>$map", "bait"),
])
def test_a_map_is_checked_before_it_is_believed(box, setup, shown):
    process = generator(box, user=True)
    generate(process, "-")
    box.write("bait", f"junk\n{process.read_line().strip()} 10 bait\n")
    box.run("sh", "-ec", setup, env={"map": f"/tmp/perf-{process.pid}.map",
                                     "owner": ordinary_user().pw_uid})
    assert hottest(profile(box, process, asan=True)) == shown


@pytest.mark.tools("node")
def test_node(box):
    shutil.copy(SOURCES / "hot.js", box.dir)
    node = box.start("node", "--perf-basic-prof", "--no-turbo-inlining", "hot.js")
    until_hottest(box.stream("-p", node.pid, "--symbols", 5), node, "spin")


@pytest.mark.tools("java", "javac", "jcmd")
def test_java_once_it_is_asked_for_a_map(box):
    subprocess.run(["javac", "-d", box.dir, SOURCES / "Hot.java"], check=True)
    java = box.start("java", "-XX:CompileCommand=dontinline,Hot::spin", "Hot")
    stream = box.stream("-p", java.pid, "--symbols", 5)
    until_hottest(stream, java, "[jit]")
    remedy = f"jcmd {java.pid} Compiler.perfmap"
    stream.until(lambda report: remedy in str(report))
    wait_until(lambda: box.run(*remedy.split()) and "Hot.spin" in profile(box, java))
    until_hottest(stream, java, "Hot.spin")
