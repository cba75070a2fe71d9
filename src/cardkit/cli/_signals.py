"""Convert termination signals to `SystemExit`, so that cleanup code runs."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import NoReturn

# A shell reports this number plus the signal's as the exit status of a terminated process.
_SIGNAL_STATUS_OFFSET = 128

if sys.platform == "win32":
    _TERMINATION_SIGNALS = (signal.SIGTERM,)
else:
    _TERMINATION_SIGNALS = (signal.SIGTERM, signal.SIGHUP)


@contextmanager
def exit_on_termination_signal() -> Iterator[None]:
    """Raise `SystemExit` in the block on SIGTERM, or on SIGHUP from a closed terminal.

    A signal that is ignored, as under `nohup`, or that already has a handler is left unchanged.
    """
    is_main_thread = threading.current_thread() is threading.main_thread()
    with ExitStack() as stack:
        for signal_number in _TERMINATION_SIGNALS:
            # Python allows only the main thread to install a handler.
            if is_main_thread and signal.getsignal(signal_number) is signal.SIG_DFL:
                stack.callback(signal.signal, signal_number, signal.SIG_DFL)
                signal.signal(signal_number, _raise_system_exit)
        yield


def _raise_system_exit(signal_number: int, _frame: FrameType | None) -> NoReturn:
    sys.exit(_SIGNAL_STATUS_OFFSET + signal_number)
