"""Medians with their spread, printed as Markdown tables."""
import statistics


class Figure:
    def __init__(self, samples):
        self.samples = sorted(samples)
        self.median = statistics.median(self.samples)

    def __str__(self):
        return f"{short(self.median)} ({short(self.samples[0])} to {short(self.samples[-1])})"


def short(number):
    if not isinstance(number, float):
        return str(number)
    return f"{number:.0f}" if abs(number) >= 100 else f"{number:.3g}"


def heading(*cells):
    row(*cells)
    row(*["---"] * len(cells))


def row(*cells):
    print("| " + " | ".join(map(short, cells)) + " |", flush=True)


def targets(*rows):
    """Each row is a name, what was reached, and the most that it must be."""
    print()
    heading("Target", "Reached", "Must be at most", "")
    for name, reached, most in rows:
        row(name, float(reached), most, "met" if reached <= most else "MISSED")
