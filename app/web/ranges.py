"""Long lists of numbers, written short."""

from itertools import groupby, islice

MOST_LISTED = 40


def in_ranges(numbers: list[int], most: int = MOST_LISTED) -> str:
    """1–4, 7, 9"""
    grouped = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[it for _, it in run] for _, run in islice(grouped, most + 1)]
    texts = [f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs[:most]]
    return ", ".join(texts + ["…"] * (len(runs) > most))
