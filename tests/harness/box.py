"""A place to run programs in, which cleans up after them."""
import contextlib
import ctypes
import fcntl
import functools
import os
import pwd
import shutil
import subprocess
import tempfile
import termios

from .paths import program, public_directory, stage
from .process import Process
from .terminal import Terminal
from .waiting import wait_until

libc = ctypes.CDLL(None, use_errno=True)


def ordinary_user():
    """The passwd entry of whoever `user=True` runs as."""
    return pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())


@functools.cache
def standin_environment(mode):
    lines = subprocess.check_output([program("with"), mode, "env"], text=True,
                                    env={"PATH": os.environ["PATH"]}).splitlines()
    return dict(line.split("=", 1) for line in lines if line.startswith(("LD_PRE", "STANDIN")))


def privilege_prefix(user, caps):
    if not (user or caps) or os.geteuid() != 0:
        return []
    account = ordinary_user()
    names = ",".join(["-all", *(f"+{name}" for name in caps)])
    return ["setpriv", f"--reuid={account.pw_uid}", f"--regid={account.pw_gid}", "--clear-groups",
            f"--inh-caps={names}", f"--ambient-caps={names}"]


class Box:
    """Runs programs among the machine's own. Built programs are on PATH.

    Every method that starts a program takes these options:
      user=True                 as an ordinary user
      caps=["perfmon", "bpf"]   as that user, with these capabilities
      pmu="clock" | "exact"     over the stand-in PMU
      asan=True                 `pmutop` is the sanitized build
      prefix=["prlimit", ...]   a command to run it through
      env={...}                 more variables; None removes one
    and those of subprocess.Popen. `dir` is the working directory, which any user may write to.
    """

    def __init__(self):
        self.dir = public_directory(0o777)
        self._cleanup = contextlib.ExitStack()
        self._cleanup.callback(shutil.rmtree, self.dir)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._cleanup.close()

    def home(self, user=False):
        """HOME for root's or the ordinary user's programs; XDG_CONFIG_HOME is .config in it."""
        path = self.dir / ("home-user" if user else "home")
        if not path.exists():
            path.mkdir()
            if user:
                os.chown(path, ordinary_user().pw_uid, ordinary_user().pw_gid)
        return path

    def write(self, name, content):
        """Writes a file that any user may read, under `dir` unless `name` is absolute."""
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        path.chmod(0o644)
        return path

    def _environment(self, user, pmu, asan, more):
        first = [program("asan/pmutop").parent] if asan else []
        path = [*first, stage(), "/usr/sbin:/usr/bin:/sbin:/bin", os.environ["PATH"]]
        variables = {
            "PATH": ":".join(map(str, path)),
            "HOME": self.home(user),
            "XDG_CONFIG_HOME": self.home(user) / ".config",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "ASAN_OPTIONS": "verify_asan_link_order=0",
            **(standin_environment(pmu) if pmu else {}),
            **(more or {}),
        }
        return {name: str(value) for name, value in variables.items() if value is not None}

    def _popen(self, arguments, prepare, **options):
        return subprocess.Popen(arguments, preexec_fn=prepare, **options)

    def start(self, *command, user=False, caps=(), pmu=None, asan=False, prefix=(), env=None,
              controlling_terminal=False, **options):
        """Starts a program in a session of its own, which is killed when the box closes."""
        def prepare():
            if controlling_terminal:
                fcntl.ioctl(1, termios.TIOCSCTTY, 0)

        errors = tempfile.TemporaryFile("a+b")
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": errors,
                   "cwd": self.dir, "start_new_session": True, **options}
        words = [*privilege_prefix(user, caps), *prefix, *command]
        words = [word if isinstance(word, bytes) else str(word) for word in words]
        variables = self._environment(user or bool(caps), pmu, asan, env)
        if words[0] == "setpriv":
            words[0] = shutil.which("setpriv")
        process = Process(self._popen(words, prepare, env=variables, **options), errors)
        self._cleanup.callback(process.close)
        wait_until(lambda: process.proc_status("Name") != "setpriv"
                   or process.proc_status("State").startswith("Z"), "setpriv")
        return process

    def run(self, *command, status=0, input=None, timeout=None, **options):
        """Runs a program to its end, and checks its exit status unless `status` is None."""
        if input is not None:
            options["stdin"] = self._cleanup.enter_context(tempfile.TemporaryFile(buffering=0))
            options["stdin"].write(input.encode() if isinstance(input, str) else input)
            options["stdin"].seek(0)
        result = self.start(*command, **options).wait(timeout)
        assert status in (None, result.status), \
            f"{command} ended with {result.status}, not {status}: {result.stderr}"
        return result

    def pmutop(self, *arguments, **options):
        return self.run("pmutop", *arguments, **options)

    def reports(self, *arguments, **options):
        """The JSON reports of a run that ends by itself."""
        return self.pmutop("--format", "json", *arguments, **options).reports

    def total(self, *arguments, **options):
        """The report of a --total run. It goes through a file, so a command may print freely."""
        with tempfile.TemporaryDirectory(dir=self.dir) as directory:
            os.chmod(directory, 0o777)
            path = f"{directory}/total.json"
            self.pmutop("--total", "--format", "json", "-o", path, *arguments, **options)
            (report,) = self.run("cat", path).reports
        return report

    def stream(self, *arguments, delay=0.2, **options):
        """pmutop writing JSON reports until it is stopped. Use `until` on the result."""
        return self.start("pmutop", "--format", "json", "-d", delay, *arguments, **options)

    def terminal(self, *command, columns=120, lines=40, **options):
        """Any program on a new pseudo-terminal."""
        terminal = Terminal(columns, lines)
        self._cleanup.callback(terminal.close)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal.slave)
        terminal.process = self.start(*command, controlling_terminal=True, **streams | options)
        return terminal

    def screen(self, *arguments, **options):
        """pmutop on a new pseudo-terminal."""
        return self.terminal("pmutop", *arguments, **options)


def enter_namespace(descriptor):
    if libc.setns(descriptor, 0) != 0:
        raise OSError(ctypes.get_errno(), "setns")


class Namespace(Box):
    """A box with its own pids, /proc and mounts, whose programs see only each other. Needs root.

    Its pid 1 is `reaper`. The programs are direct children of the test, so signals and exit
    statuses pass through nothing; inside, their parent's pid reads as 0.
    """

    def __init__(self):
        super().__init__()
        holder = self._cleanup.enter_context(subprocess.Popen(
            ["unshare", "--pid", "--fork", "--mount-proc", program("reaper")],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True))
        assert holder.stdout.readline() == b"ready\n", "cannot make a pid namespace"
        self._outer_pids = self._open("/proc/self/ns/pid")
        self._pids = self._open(f"/proc/{holder.pid}/ns/pid_for_children")
        self._mounts = self._open(f"/proc/{holder.pid}/ns/mnt")

    def _open(self, path):
        descriptor = os.open(path, os.O_RDONLY)
        self._cleanup.callback(os.close, descriptor)
        return descriptor

    def _popen(self, arguments, prepare, **options):
        def prepare_inside():
            enter_namespace(self._mounts)
            os.chdir(options["cwd"])
            prepare()

        enter_namespace(self._pids)
        try:
            return super()._popen(arguments, prepare_inside, **options)
        finally:
            enter_namespace(self._outer_pids)
