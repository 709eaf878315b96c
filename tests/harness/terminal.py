"""A real pseudo-terminal, with pyte drawing what a user would see."""
import fcntl
import os
import re
import select
import struct
import termios

import pyte

from .waiting import Deadline

# As xterm sends them in keypad mode.
KEYS = {
    "Enter": "\r", "Esc": "\x1b", "Tab": "\t", "BackTab": "\x1b[Z", "Space": " ",
    "Backspace": "\x7f", "Delete": "\x1b[3~", "Up": "\x1bOA", "Down": "\x1bOB", "Right": "\x1bOC",
    "Left": "\x1bOD", "Home": "\x1bOH", "End": "\x1bOF", "PageUp": "\x1b[5~",
    "PageDown": "\x1b[6~", "F1": "\x1bOP", "F10": "\x1b[21~",
    "Ctrl-C": "\x03", "Ctrl-L": "\x0c", "Ctrl-U": "\x15", "Ctrl-Z": "\x1a",
}


class Screen(pyte.Screen):
    """Adds the sequences of xterm that ncurses uses and pyte lacks."""
    last_drawn = " "

    def draw(self, data):
        super().draw(data)
        self.last_drawn = data[-1]

    def repeat(self, count=1):
        self.draw(self.last_drawn * (count or 1))

    def back_tab(self, count=1):
        for _ in range(count or 1):
            self.cursor.x = max((stop for stop in self.tabstops if stop < self.cursor.x), default=0)

    def _scroll(self, count, edge, step):
        line = self.cursor.y
        self.cursor.y = (self.margins or (0, self.lines - 1))[edge]
        for _ in range(count or 1):
            step()
        self.cursor.y = line

    def scroll_up(self, count=1):
        self._scroll(count, 1, self.index)

    def scroll_down(self, count=1):
        self._scroll(count, 0, self.reverse_index)


class Stream(pyte.ByteStream):
    csi = pyte.ByteStream.csi | {"b": "repeat", "Z": "back_tab", "S": "scroll_up",
                                 "T": "scroll_down"}
    events = pyte.ByteStream.events | set(csi.values())


class Terminal:
    """`screen` is pyte's, `raw` has every byte so far, and `process` is the program."""

    def __init__(self, columns, lines):
        self.master, self.slave = os.openpty()
        self.screen = Screen(columns, lines)
        self.raw = b""
        self.process = None
        self._stream = Stream(self.screen)
        self._first_modes = self.modes
        self.resize(columns, lines)

    @property
    def modes(self):
        return termios.tcgetattr(self.slave)

    @property
    def restored(self):
        """True if the modes are as at first, the cursor shows and no screen mode is left on."""
        def left_on(mode):
            states = re.findall(rb"\x1b\[\?(?:\d+;)*%d(?:;\d+)*([hl])" % mode, self.raw)
            return states[-1:] == [b"h"]
        return (self.modes == self._first_modes and not self.screen.cursor.hidden
                and not any(map(left_on, (1049, 1000, 1006))))

    @property
    def lines(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return ["".join(row[x].data for x in range(self.screen.columns)).rstrip() for row in rows]

    @property
    def text(self):
        return "\n".join(self.lines)

    def line_with(self, part):
        """The first line that holds `part`, or ""."""
        return next((line for line in self.lines if part in line), "")

    def send(self, *keys):
        """Each is a name from KEYS, or else text or bytes to type."""
        for key in keys:
            os.write(self.master, key if isinstance(key, bytes) else KEYS.get(key, key).encode())

    def click(self, column, line, button=0):
        """Coordinates start at 0. Buttons 64 and 65 are the wheel, which has no release."""
        event = f"\x1b[<{button};{column + 1};{line + 1}"
        self.send(f"{event}M" if button >= 64 else f"{event}M{event}m")

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))

    def read(self, timeout=0):
        """Takes in what has been written, waiting up to `timeout` for its first byte."""
        before = len(self.raw)
        watched = [] if self.master is None else [self.master]
        while select.select(watched, [], [], timeout)[0]:
            data = os.read(self.master, 1 << 16)
            self.raw += data
            self._stream.feed(data)
            timeout = 0
            if len(self.raw) - before > 1 << 18:
                break

    def wait_for(self, condition, timeout=None):
        """Waits for text, a compiled pattern or a function of this terminal; returns its match."""
        def holds():
            if isinstance(condition, str):
                return condition in self.text
            return condition(self) if callable(condition) else condition.search(self.text)

        deadline = Deadline(timeout)
        while True:
            running = self.process.running
            self.read(0.02)
            if result := holds():
                return result
            assert running, \
                f"it ended with {self.process.popen.returncode} before {condition!r}:\n{self.text}"
            assert deadline.left(), f"timed out waiting for {condition!r}:\n{self.text}"

    def wait_gone(self, text, timeout=None):
        self.wait_for(lambda _: text not in self.text, timeout)

    def wait_exit(self, timeout=None):
        """Returns the exit status, or minus the signal."""
        deadline = Deadline(timeout)
        while self.process.running:
            assert deadline.left(), f"it did not end:\n{self.text}"
            self.read(0.02)
        self.read()
        return self.process.popen.returncode

    def quit(self):
        """Presses q, and checks for a clean exit."""
        self.send("q")
        assert self.wait_exit() == 0, self.text
        assert self.restored

    def hang_up(self):
        """Closes our side, as when a connection drops."""
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def close(self):
        self.hang_up()
        os.close(self.slave)
