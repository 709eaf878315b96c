"""Builds the programs of tests/symbols, and reads the functions in reports."""
import collections
import subprocess
from pathlib import Path

SOURCES = Path(__file__).parent.parent / "symbols"


def build(box, name, *flags, source="hot.c", compiler="cc"):
    """Compiles a source into the box's directory."""
    path = box.dir / name
    path.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run([compiler, "-O1", "-fno-toplevel-reorder", *flags, "-o", path,
                    SOURCES / source], check=True)
    return path


def count_samples(reports, key="name", **row_has):
    """Samples by function, or by module, over the rows that have these values."""
    counts = collections.Counter()
    for report in reports:
        for row in report["rows"]:
            if row_has.items() <= row.items():
                for symbol in row.get("symbols", ()):
                    counts[symbol[key]] += symbol["samples"]
    return counts


def gather(stream, least=100, key="name", **row_has):
    """Reads reports until those rows have enough samples, and gives count_samples() of them."""
    counts = collections.Counter()

    def enough(report):
        counts.update(count_samples([report], key, **row_has))
        return counts.total() >= least

    stream.until(enough)
    return counts


def profile(box, process, *arguments, least=100, key="name", **options):
    """Attaches to a process, and gives gather() of it."""
    stream = box.stream("-p", process.pid, "--symbols", 100, *arguments, delay=0.1, **options)
    counts = gather(stream, least, key, pid=process.pid)
    stream.close()
    return counts


def hottest(counts):
    return counts.most_common(1)[0][0]


def share(counts, name):
    return 100 * counts[name] / counts.total()
