"""Drives tests/programs/puppet.c."""
import subprocess


class Puppet:
    """`Puppet(box).do("touch", 100)` returns when that is done, with the pid that it answers."""

    def __init__(self, box, *launcher, **options):
        self.process = box.start(*launcher, "puppet", stdin=subprocess.PIPE, **options)
        self.pid = self.do("name", "puppet")

    def tell(self, *words):
        """Does not wait for an answer."""
        self.process.popen.stdin.write(" ".join(map(str, words)).encode() + b"\n")
        self.process.popen.stdin.flush()

    def do(self, *words):
        self.tell(*words)
        return int(self.process.read_line())
