"""HW8's game, played with a student's own `Card`, `Hand` and `Deck`."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, override

from cardkit import Card, Hand, InvalidValueError, parse_card
from cardkit._card_validation import check_cards
from cardkit._support.text import escape_control_characters
from cardkit.homework._assignments.definitions import check_member_defined, find_class
from cardkit.homework._assignments.errors import SubmissionError
from cardkit.homework._assignments.hints import ADD_PROPERTY_HINT
from cardkit.homework._assignments.hw8 import HW8, format_card_name, get_card_list
from cardkit.homework._discovery.inputs import read_submission
from cardkit.homework._execution.failures import make_failure
from cardkit.homework._execution.loader import SubmissionLoader
from cardkit.reference import HW8Game, Outcome


class StudentGame(HW8Game[Any]):
    """`HW8Game` with the `Card`, `Hand` and `Deck` of your own homework file.

    The file runs in this process with no sandbox, so use this class only for your own code. For
    someone else's, use `cardkit play --classes`, which restricts its access to files.

    Each `play_game()` resets and shuffles the student's deck, and the first call then moves `cards`
    to the top. A mistake in the file raises `InvalidValueError`, which quotes the line. The file's
    directory is added to `sys.path`, so that the file can import its helper modules.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        cards: Iterable[Card] = (),
        ask: Callable[[str], str] | None = None,
        tell: Callable[[str], object] | None = None,
    ) -> None:
        Path(path).open("rb").close()  # An unreadable file raises OSError.
        self._top_card_names = [format_card_name(card) for card in check_cards(cards)]
        if len(set(self._top_card_names)) < len(self._top_card_names):
            raise InvalidValueError("cards contains a card twice, but a deck has one of each")
        self._loader = self._create_loader(Path(path))
        with self._wrap_errors():
            self._loader.compile_sources()
            self._loader.import_modules()
            classes = self._loader.get_classes()
            _check_classes(classes)
            super().__init__(
                classes["Deck"](),
                new_hand=lambda: _HandAdapter(classes["Hand"]()),
                ask=ask,
                tell=tell,
            )

    @override
    def tell(self, line: str) -> None:
        """Show the player a line, with any control characters in the student's text escaped."""
        super().tell(escape_control_characters(line))

    @override
    def play_game(self) -> Outcome:
        """Play a round from a reset and shuffled deck."""
        with self._wrap_errors():
            return super().play_game()

    @override
    def deal(self) -> None:
        """Reset and shuffle the deck, and deal two cards each into new hands."""
        indices_by_name = {name: index for index, name in enumerate(self._top_card_names)}
        self._top_card_names = []
        self.deck.reset_deck()
        # A new deck's top card is the 2 of Spades, and a student may store the top card last.
        is_top_last = bool(indices_by_name) and (
            format_card_name(get_card_list(self.deck)[-1]) == "2 of Spades"
        )
        self.deck.shuffle()
        if indices_by_name:
            cards = get_card_list(self.deck)
            last_index = len(indices_by_name)
            stacked_cards = sorted(
                cards, key=lambda card: indices_by_name.get(format_card_name(card), last_index)
            )
            cards.clear()
            cards.extend(reversed(stacked_cards) if is_top_last else stacked_cards)
        super().deal()

    def _create_loader(self, path: Path) -> SubmissionLoader:
        submission = read_submission(path, HW8)
        return SubmissionLoader(submission.entry_paths, submission.code_files, HW8.class_names)

    @contextmanager
    def _wrap_errors(self) -> Iterator[None]:
        """Convert an exception from the student's code to `InvalidValueError`."""
        try:
            yield
        except (Exception, SystemExit) as error:
            location = self._loader.locate_error(error)
            if not (location or isinstance(error, SubmissionError | TypeError)):
                raise
            failure = make_failure(error, location)
            raise InvalidValueError(format_game_error(str(failure))) from None


def format_game_error(cause: str) -> str:
    """Return the message for a game that the student's code stopped."""
    return (
        f"your classes stopped the game: {cause}\n"
        "Run `cardkit grade` to see everything that is left to fix."
    )


def _check_classes(classes: Mapping[str, type[Any]]) -> None:
    """Raise `SubmissionError` if a class or a member is missing, or a property is a method."""
    for test in HW8.tests:
        cls = classes.get(test.class_name) or find_class(HW8, classes, test.class_name)
        if test.member_name in getattr(cls, "__abstractmethods__", ()):
            check_member_defined(HW8, cls, test)
        if HW8.is_property(test.member_name) and callable(getattr(cls, test.member_name, None)):
            raise SubmissionError(
                f"for {test.name}, expected a property, got a method", hint=ADD_PROPERTY_HINT
            )


class _HandAdapter(Hand[Card]):
    """Wraps a student's hand, and uses only the members that the handout specifies."""

    def __init__(self, student_hand: Any) -> None:
        super().__init__()
        self._student_hand = student_hand

    score = property(lambda self: self._student_hand.score)
    is_bust = property(lambda self: self._student_hand.is_bust)
    dealer_showing = property(lambda self: _convert_card(self._student_hand.dealer_showing))

    @override
    def add_card(self, card: Any) -> None:
        super().add_card(_convert_card(card))
        self._student_hand.add_card(card)

    def __str__(self) -> str:
        return str(self._student_hand)


def _convert_card(student_card: Any) -> Card:
    return parse_card(format_card_name(student_card))
