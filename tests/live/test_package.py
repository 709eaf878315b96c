"""Built from a clone, installed and packaged, pmutop runs away from its sources."""
import os
import shutil
import subprocess

import pytest

from harness import ROOT

pytestmark = pytest.mark.tools("git")


def make(tree, *arguments):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    result = subprocess.run(["make", f"-j{os.cpu_count()}", *arguments], cwd=tree, env=clean,
                            text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == 0, result.stdout[-4000:]
    return result.stdout


@pytest.fixture
def clone(tmp_path):
    """Of the files as they are now, committed or not."""
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost",
           f"--git-dir={tmp_path}/origin.git", f"--work-tree={ROOT}"]
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "All"]):
        subprocess.run([*git, *words], cwd=ROOT, check=True)
    subprocess.run(["git", "clone", "-q", f"file://{tmp_path}/origin.git", tmp_path / "clone"],
                   check=True)
    return tmp_path / "clone"


def check_it_runs(box, prefix):
    (report,) = box.run(prefix / "bin/pmutop", "-n1", "-d0.05", "--format", "json").reports
    assert report["rows"]
    assert "topdown" in box.run(prefix / "bin/pmutop", "--list-sets").stdout
    assert "branches" in box.run(prefix / "bin/pmutop-lesson").stdout
    assert list(prefix.glob("share/man/man1/pmutop.1*"))
    assert list(prefix.glob("share/man/man5/pmutop-sets.5*"))
    return report


def test_install_honours_flags_and_needs_no_bpf_compiler(host, clone):
    stage = host.dir / "stage dir"
    flags = ["CC=clang", "CLANG=no-such-compiler", "CFLAGS=-O0 -DMARK", "WERROR=1",
             "LDFLAGS=-Wl,--defsym=mark_of_ldflags=1", "PREFIX=/opt/p", f"DESTDIR={stage}"]
    assert "-DMARK" in make(clone, "install", *flags)
    pmutop = stage / "opt/p/bin/pmutop"
    assert b"mark_of_ldflags" in pmutop.read_bytes()

    away = clone.rename(clone.with_name("away"))
    assert check_it_runs(host, stage / "opt/p")["engine"] == "task"
    assert "without" in host.run(pmutop, "--engine", "bpf", "-n1", status=1).stderr
    make(away, "uninstall", *flags)
    assert [path for path in stage.rglob("*") if not path.is_dir()] == []


@pytest.mark.bpf
@pytest.mark.tools("dpkg-deb", "lintian")
def test_the_debian_package_is_clean_and_works(host, clone):
    make(clone, "deb")
    (package,) = clone.glob("build/deb/pmutop_*.deb")
    assert host.run("lintian", "--fail-on", "error,warning", package, timeout=600).stdout == ""
    host.run("dpkg-deb", "--extract", package, "root")
    shutil.rmtree(clone)
    report = check_it_runs(host, host.dir / "root/usr")
    assert report["engine"] == "bpf"
    assert package.name.split("_")[1] == host.pmutop("-V").stdout.split()[1]
