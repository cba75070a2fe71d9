"""Run a submission as the student would, to find out whether the program crashes."""

import builtins
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import NoReturn, override

from cardkit.homework._assignments.fake_stream import FakeStream
from cardkit.homework._execution.failures import make_failure, sanitize_message
from cardkit.homework._execution.loader import SubmissionLoader
from cardkit.homework._execution.sandbox import reset_process_state

# A prompt is answered only if it shows a valid answer, since a guess could cause a crash.
_ANSWERS_BY_PROMPT_TEXT = frozendict({"(s)tand": "s", "y/n": "n"})
_MAX_ANSWER_COUNT = 10
# These can come from the sandbox, or from what the student's computer has and this one lacks.
_INCONCLUSIVE_ERRORS = (OSError, EOFError, MemoryError, ModuleNotFoundError)
# The members of these modules differ between platforms, as `ctypes.windll` does.
_PLATFORM_MODULE_NAMES = ("ctypes", "os", "signal", "socket", "subprocess", "sys", "_tkinter")


class _ScriptedInput(FakeStream):
    """A replacement for stdin and `input`, which calls `stop` if it has no valid answer."""

    def __init__(self, stop: Callable[[], NoReturn]) -> None:
        super().__init__()
        self.answers: list[str] = []
        self._stop = stop

    def answer_prompt(self, prompt: object = "") -> str:
        valid_answers = [
            answer
            for text, answer in _ANSWERS_BY_PROMPT_TEXT.items()
            if text in str(prompt).lower()
        ]
        if not valid_answers or len(self.answers) == _MAX_ANSWER_COUNT:
            self._stop()
        self.answers.append(valid_answers[0])
        return valid_answers[0]

    @override
    def read(self, size: int | None = -1, /) -> NoReturn:
        self._stop()

    @override
    def readline(self, size: int = -1, /) -> NoReturn:  # type: ignore[override]
        self._stop()


def find_crash_message(
    loader: SubmissionLoader, path: Path, *, is_complete: bool, stop: Callable[[], NoReturn]
) -> str:
    """Run `path` as the main program, and describe its crash, or return "" if there is none.

    `is_complete` is whether every test passed. If not, the report already lists the code that is
    not written yet. `stop` must end the process, since the program could catch any exception.
    """
    reset_process_state()
    scripted_input = _ScriptedInput(stop)
    sys.stdin = scripted_input
    builtins.input = scripted_input.answer_prompt
    try:
        loader.run_as_main(path)
    except SystemExit, KeyboardInterrupt:
        return ""
    except Exception as error:
        is_unwritten_code = isinstance(error, NotImplementedError) and not is_complete
        if is_unwritten_code or _is_inconclusive(error) or _is_platform_difference(error):
            return ""
        location = loader.locate_error(error)
        failure = make_failure(error, location, hidden_prefix=f"{path.parent}{os.sep}")
        action = f"run {sanitize_message(path.name)}"
        if scripted_input.answers:
            action += f" and answer {', '.join(scripted_input.answers)}"
        description = " ".join(failure.message.split())
        if location:
            description += f" ({location})"
        return f"the program crashes when you {action}: it {description}"
    return ""


def _is_inconclusive(error: Exception) -> bool:
    """Return whether `error` might not occur on the student's own computer."""
    *_, (innermost_frame, _) = traceback.walk_tb(error.__traceback__)
    # `os.environ` raises `KeyError` for a variable that the sandbox removed.
    is_from_os_module = innermost_frame.f_globals is vars(os)
    # A library such as tkinter or curses raises its own error if there is no display or terminal.
    error_module = type(error).__module__
    is_from_library = error_module != "builtins" and error_module in sys.stdlib_module_names
    return isinstance(error, _INCONCLUSIVE_ERRORS) or is_from_os_module or is_from_library


def _is_platform_difference(error: Exception) -> bool:
    """Return whether `error` names a member that another platform, or the real stdin, may have."""
    match error:
        case ImportError(name=module_name) | AttributeError(obj=ModuleType(__name__=module_name)):
            return module_name in _PLATFORM_MODULE_NAMES
        case AttributeError(obj=_ScriptedInput()):
            return True
    return False
