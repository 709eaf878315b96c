"""Where the checkout and the built programs are."""
import atexit
import functools
import os
import shutil
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PMUTOP_BUILD", ROOT / "build"))


def public_directory(mode):
    """A new directory that other users can reach, which the checkout and TMPDIR may not be."""
    path = Path(tempfile.mkdtemp(prefix="pmutop-test-", dir="/tmp"))
    path.chmod(mode)
    return path


@functools.cache
def stage():
    """A directory with copies of all built programs. The sanitized build is asan/pmutop."""
    path = public_directory(0o755)
    atexit.register(shutil.rmtree, path)
    built = {file.name: file for file in (BUILD / "tests/bin").glob("*") if file.is_file()}
    assert built, "run `make test-programs` first"
    built |= {name: BUILD / name for name in ("pmutop", "pmutop-lesson", "asan/pmutop")}
    (path / "asan").mkdir()
    (path / "asan").chmod(0o755)
    for name, file in built.items():
        if file.exists():
            shutil.copyfile(file, path / name)
            (path / name).chmod(0o755)
    return path


def program(name):
    """The path of a built program, readable by every user."""
    path = stage() / name
    assert path.exists(), f"{name} is not built: run `make all sanitized test-programs`"
    return path
