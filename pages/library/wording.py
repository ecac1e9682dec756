"""Counts, sizes and times as a person would say them."""

from wsi_core.reading.report import counted


def rough_words(words: int) -> str:
    rounded = int(float(f"{words:.2g}"))
    return f"{rounded / 1e6:g} million words" if rounded >= 1e6 else counted(rounded, "word")


def disk_size(size: int) -> str:
    if size >= 1e9:
        return f"{size / 1e9:.1f} GB"
    return f"{size / 1e6:.0f} MB" if size >= 1e6 else f"{max(size / 1e3, 1):.0f} kB"


def duration(seconds: float) -> str:
    if seconds < 90:
        return counted(max(round(seconds), 1), "second")
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"
