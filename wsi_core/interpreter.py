"""Python's own settings, for the processes that are ours: the command, the app and workers."""

import gc
import sys

_TURN_SECONDS = 0.0002  # that a thread back from NumPy waits for one in Python; by default 0.005
_NEW_OBJECTS = 100_000  # between collections; by default 700, which takes a tenth of the time


def tune_interpreter() -> None:
    sys.setswitchinterval(_TURN_SECONDS)
    gc.set_threshold(_NEW_OBJECTS)
