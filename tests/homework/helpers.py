"""Create submissions by editing a correct solution, and grade them."""

import io
import zipfile
from pathlib import Path

from cardkit import homework
from tests.helpers import DATA_DIRECTORY

HW8_SOLUTIONS = DATA_DIRECTORY / "solutions/hw8"
MINI_SOLUTIONS = DATA_DIRECTORY / "solutions/mini"
HW8_SOLUTION = (HW8_SOLUTIONS / "plain.py").read_text(encoding="utf-8")
# Only the first class, which is much quicker to grade, and earns 30 points.
CARD_ONLY = HW8_SOLUTION[: HW8_SOLUTION.index("class Hand")]
NO_HAND = CARD_ONLY + HW8_SOLUTION[HW8_SOLUTION.index("class Deck") :]

# The names of each class's tests, in the form that `get_failures` uses.
CARD_TESTS = (
    "Card.__init__ Card.suit Card.value Card.blackjack_score Card.is_ace Card.__eq__ Card.__str__"
)
HAND_TESTS = (
    "Hand.__init__ Hand.add_card Hand.hard_score Hand.soft_score Hand.score Hand.is_bust "
    "Hand.num_cards Hand.dealer_showing Hand.__str__"
)
DECK_TESTS = (
    "Deck.__init__ Deck.__init__(order) Deck.draw_card Deck.draw_card(empty) Deck.reset_deck "
    "Deck.shuffle Deck.__str__"
)


def edit_source(*changes, source=HW8_SOLUTION):
    """Apply `changes`, which alternate old and new text. Each old text must occur exactly once."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


def write_submission(directory, source):
    """Write `source` as hw8.py in `directory`, and return its path."""
    return write_files(directory, {"hw8.py": source}) / "hw8.py"


def write_files(directory, files):
    """Write each file, from text or bytes. A trailing slash creates an empty directory."""
    for name, content in files.items():
        path = Path(directory, name)
        if name.endswith("/"):
            path.mkdir(parents=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return directory


def make_zip(files, compression=zipfile.ZIP_DEFLATED):
    """Return the bytes of a zip archive of `files`, which maps names to contents."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def grade_source(directory, source):
    """Grade `source` as one student's HW8, and return the `Marks`."""
    return homework.grade(write_submission(directory, source))[0]


def get_failures(marks):
    """Return the output of each failed test, keyed by the test's name without spaces."""
    return {test.name.replace(" ", ""): test.output for test in marks.tests if not test.score}


def find_line_number(source, text):
    """Return the number of the first line of `source` that contains `text`."""
    return source[: source.index(text)].count("\n") + 1
