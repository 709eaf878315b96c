"""Code in files gets its right name, or none."""
import os
import re
import shutil
import signal
import subprocess

import pytest

from harness import wait_until
from harness.symbols import SOURCES, build, count_samples, gather, hottest, profile, share


def names_in(box, *command, **options):
    return count_samples([box.total("--symbols", 50, "-F", 2000, "--", *command, **options)])


def objcopy(*arguments):
    subprocess.run(["objcopy", *arguments], check=True)


def started(box, *command, name, **options):
    process = box.start(*command, **options)
    wait_until(lambda: process.proc_status("Name") == name)
    return process


@pytest.mark.tools("ld.gold", "ld.lld", "mold")
@pytest.mark.parametrize("layout", ["-pie", "-no-pie", "-static"])
@pytest.mark.parametrize("linker", ["bfd", "gold", "lld", "mold"])
def test_any_linkers_layout(host, linker, layout):
    program = build(host, "program", f"-fuse-ld={linker}", layout)
    assert share(names_in(host, program, 60), "hot") > 70


@pytest.mark.tools("g++")
def test_cpp_names_keep_the_method_visible(box):
    program = build(box, "shop", source="hot.cpp", compiler="g++")
    assert hottest(profile(box, box.start(program))) == "shop::Basket::total"


@pytest.mark.tools("rustc")
@pytest.mark.parametrize("mangling", [[], ["-Csymbol-mangling-version=v0"]])
def test_rust_names_keep_the_method_visible(box, mangling):
    subprocess.run(["rustc", "-O", *mangling, "--out-dir", box.dir, SOURCES / "hot.rs"], check=True)
    assert hottest(profile(box, box.start("./hot"))) == "hot::Basket::total"


def test_the_vdso_is_named(box, user):
    process = box.start("shifter", "clock", user=user)
    assert hottest(profile(box, process, key="module", user=user)) == "[vdso]"
    assert "clock_gettime" in hottest(profile(box, process, user=user))


def test_stripped_code_is_one_row_and_not_its_exported_neighbour(host):
    counts = names_in(host, build(host, "bare", "-s", "-rdynamic"), 100)
    assert re.fullmatch(r"bare\+0x[0-9a-f]+", hottest(counts))
    assert share(counts, hottest(counts)) > 80 and "exported_neighbour" not in counts


def test_stripped_code_with_no_unwind_tables_shows_its_offsets(host):
    program = build(host, "bare", "-s", "-rdynamic", "-fno-asynchronous-unwind-tables",
                    "-fno-unwind-tables")
    counts = names_in(host, program, 100)
    assert hottest(counts).startswith("bare+0x") and "exported_neighbour" not in counts


def test_a_stripped_object_is_not_charged_to_the_start_up_code_before_it(host):
    program = build(host, "part", "-fno-asynchronous-unwind-tables", "-fno-unwind-tables")
    objcopy("--strip-symbol=exported_neighbour", "--strip-symbol=hot", program)
    assert hottest(names_in(host, program, 60)).startswith("part+0x")


@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_a_debug_link_is_followed_only_to_the_right_file(host, build_id):
    program = build(host, "linked", f"-Wl,--build-id={build_id}")
    debug = host.dir / "linked.debug"
    objcopy("--only-keep-debug", program, debug)
    objcopy("--strip-all", f"--add-gnu-debuglink={debug}", program)
    assert hottest(names_in(host, program, 60)) == "hot"

    objcopy("--only-keep-debug", build(host, "other", f"-Wl,--build-id={build_id}", "-DHOT=wrong",
                                       "-DNEXT=\"x\""), debug)
    assert hottest(names_in(host, program, 60)).startswith("linked+0x")
    debug.unlink()
    os.mkfifo(debug)
    assert hottest(names_in(host, program, 60)).startswith("linked+0x")


@pytest.mark.tools("xz")
def test_mini_debug_info(host):
    program = build(host, "mini")
    objcopy("--only-keep-debug", program, host.dir / "table")
    subprocess.run(["xz", host.dir / "table"], check=True)
    objcopy("--strip-all", f"--add-section=.gnu_debugdata={host.dir}/table.xz", program)
    assert hottest(names_in(host, program, 60)) == "hot"


def test_another_root_has_its_own_files_and_debug_files(box):
    program = build(box, "root/usr/bin/true", "-static", "-Wl,--build-id=0xabcdef01")
    debug = box.write("root/usr/lib/debug/.build-id/ab/cdef01.debug", "")
    objcopy("--only-keep-debug", program, debug)
    objcopy("--strip-all", program)
    process = started(box, "chroot", "root", "/usr/bin/true", name="true")
    assert hottest(profile(box, process)) == "hot"


@pytest.mark.tools("strace")
def test_no_debug_server_is_asked(host):
    program = build(host, "bare", "-s")
    server = {"DEBUGINFOD_URLS": f"file://{host.dir}/server"}
    host.total("--symbols", 5, "--", program, 60, env=server,
               prefix=["strace", "-fo", "trace", "-e", "trace=%file"])
    trace = (host.dir / "trace").read_text()
    assert ".build-id" in trace and "debuginfod" not in trace and "/server" not in trace


def test_short_commands_in_another_mount_namespace_are_named(box):
    build(box, "inside", "-DHOT=inside")
    build(box, "mount/program", "-DHOT=outside")
    stream = box.stream("--symbols", 9, "-F", 999)
    box.start("unshare", "-m", "sh", "-c", "mount -t tmpfs none mount; cp inside mount/program; "
              "while mount/program 5; do :; done")
    counts = gather(stream, command="program")
    assert hottest(counts) == "inside" and "outside" not in counts


@pytest.mark.parametrize("replace", [False, True])
def test_a_program_that_was_deleted_or_upgraded(box, user, replace):
    program = build(box, "service", "-DHOT=old")
    process = started(box, program, name="service", user=user)
    program.unlink()
    if replace:
        build(box, "service", "-DHOT=new")
    assert hottest(profile(box, process, user=user)) == "old"


def test_a_program_whose_name_looks_deleted(box, user):
    program = build(box, "service").rename(box.dir / "service (deleted)")
    report = box.total("-d", 60, "--symbols", 5, "--", "sh", "-c", 'timeout 0.1 "$0"; :', program,
                       user=user)
    assert "hot" in count_samples([report])


@pytest.mark.parametrize("attach", [False, True])
def test_a_total_names_a_program_that_was_deleted_and_has_exited(box, user, attach):
    program = build(box, "service")
    process = started(box, program, name="service", user=user)
    total = box.stream("--total", "--symbols", 5, "-F", 999,
                       *(["-p", process.pid] if attach else []), user=user)
    program.unlink()
    # The thread that reads files starts with the first that is wanted.
    wait_until(lambda: total.proc_status("Threads") == "2")
    profile(box, process, least=300, user=user)
    process.close()
    total.popen.send_signal(signal.SIGINT)
    assert hottest(count_samples([total.next_report()], command="service")) == "hot"


def test_a_command_that_deletes_its_brief_program(box, user):
    build(box, "brief")
    assert hottest(names_in(box, "sh", "-c", "./brief 400; rm -f brief", user=user)) == "hot"


def test_an_upgraded_library_is_never_named_from_the_new_file(box, user):
    library = build(box, "lib.so", "-shared", "-fPIC", "-DHOT=old")
    process = box.start("shifter", "plugins", 0, library, user=user)
    profile(box, process, user=user)
    build(box, "new.so", "-shared", "-fPIC", "-DHOT=new").rename(library)
    assert hottest(profile(box, process, user=user)) == ("[lib.so]" if user else "old")


def test_a_program_that_is_overwritten_between_runs_is_read_again(box):
    stream = box.stream("--symbols", 9, "-F", 999)
    for name in "first", "second":
        shutil.copy(build(box, name, f"-DHOT={name}"), box.dir / "program")
        process = box.start("./program")
        assert hottest(gather(stream, pid=process.pid)) == name
        process.close()


def test_libraries_that_take_turns_at_one_address(box, user):
    libraries = [build(box, f"{name}.so", "-shared", "-fPIC", f"-DHOT={name}")
                 for name in ("often", "seldom")]
    turns = [libraries[0]] * 3 + [libraries[1]]
    counts = names_in(box, "shifter", "plugins", 10, *turns * 10, user=user)
    assert share(counts, "often") == pytest.approx(75, abs=10)
    assert share(counts, "seldom") == pytest.approx(25, abs=10)


def test_an_exec_parts_the_names_at_one_address(box, user):
    build(box, "after", "-no-pie", "-DHOT=after")
    before = build(box, "before", "-no-pie", "-DHOT=before", "-DNEXT=\"./after\"")
    counts = names_in(box, before, 150, 50, user=user)
    assert share(counts, "before") == pytest.approx(75, abs=10)
    assert share(counts, "after") == pytest.approx(25, abs=10)


@pytest.mark.bpf
def test_a_loop_of_short_commands_is_named_after_they_have_gone(box):
    build(box, "brief")
    box.start("sh", "-c", "while ./brief 5; do :; done")
    counts = gather(box.stream("--symbols", 99, "-F", 999, asan=True), 300, command="brief")
    assert hottest(counts) == "hot" and share(counts, "[unknown]") < 5


@pytest.mark.parametrize("milliseconds", [0, 5])
def test_a_container_on_overlayfs(box, milliseconds):
    build(box, "image/program", "-static")
    stream = box.stream("--symbols", 9, "-F", 999)
    box.start("unshare", "-m", "sh", "-ec", "mkdir top root; mount -t tmpfs none top; "
              "mkdir top/upper top/work; mount -t overlay none root "
              "-o lowerdir=image,upperdir=top/upper,workdir=top/work; "
              f"while root/program {milliseconds}; do :; done")
    assert hottest(gather(stream, command="program")) == "hot"
