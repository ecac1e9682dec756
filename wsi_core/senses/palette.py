"""One colour for each sense number, legible on light and dark pages.

The first six follow Okabe and Ito, and stay apart under the common kinds of colour blindness.
Later ones cannot all do so, which is why a sense's number is always shown with its colour.
"""

COLOURS = (
    *("#1F7FC4", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"),
    *("#8465CF", "#BDB733", "#B2456E", "#5CC6B3", "#96704A", "#A9A4EC"),
)
NEUTRAL = "#8B919C"  # no sense, and lines that only give structure


def sense_colour(number: int) -> str:
    """The colour of `word#number`. A number below 1 stands for no sense."""
    return COLOURS[(number - 1) % len(COLOURS)] if number > 0 else NEUTRAL


def _channels(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def translucent(colour: str, opacity: float) -> str:
    """A tint that suits any background."""
    red, green, blue = _channels(colour)
    return f"rgba({red},{green},{blue},{opacity:g})"


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on this colour."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in _channels(colour))
    return "#111111" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.22 else "#FFFFFF"
