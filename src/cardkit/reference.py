"""One round of blackjack between a player and the house. Run this module to play a round."""

import sys
from collections.abc import Callable
from enum import IntEnum
from typing import Any, override

from cardkit._card_visibility import CardVisibility
from cardkit._core.scoring import DEALER_STAND_SCORE
from cardkit._core.type_arguments import find_type_argument
from cardkit._pickle_migration import GameMigrationMixin
from cardkit.abc import AbstractCard, AbstractDeck, AbstractHand
from cardkit.deck import Deck
from cardkit.errors import IllegalStateError
from cardkit.facing import FlippableHand

__all__ = ["BlackjackGame", "HW8Game", "Outcome"]


class Outcome(IntEnum):
    """The result of a round for the player."""

    LOSS = -1
    TIE = 0
    WIN = 1


_OUTCOME_MESSAGES = frozendict(
    {Outcome.LOSS: "Aww, the house won.", Outcome.TIE: "Tie!", Outcome.WIN: "Congrats, you won!"}
)


class BlackjackGame[HandT: AbstractHand[Any] = FlippableHand](GameMigrationMixin):
    """The mini project's game, for any deck and any class of hand.

    The game never shuffles or resets a `deck` that you pass. Without one, it shuffles a full pack
    for each round. `new_hand` creates an empty hand: by default a `FlippableHand`, or a `MyHand`
    in a subclass of `BlackjackGame[MyHand]`. `ask` and `tell` replace `input` and `print`.

    >>> from cardkit import parse_cards
    >>> game = BlackjackGame(Deck(parse_cards("Qh 9c Th 8d")), ask=lambda prompt: "s")
    >>> game.play_game()
    Player: [♡Q, ♡10], House: [♧9, 🂠]
    Player: [♡Q, ♡10], House: [♧9, ♢8]
    Congrats, you won!
    <Outcome.WIN: 1>
    """

    card_format = "outline"
    """The format in which cards are shown; `"letters"` is plain ASCII."""

    up_card_index = 0
    """The index, 0 or 1, of the house's card that is dealt face up."""

    def __init__(
        self,
        deck: AbstractDeck | None = None,
        *,
        new_hand: type[HandT] | Callable[[], HandT] | None = None,
        ask: Callable[[str], str] | None = None,
        tell: Callable[[str], object] | None = None,
    ) -> None:
        self._default_deck = None
        if deck is None:
            deck = self._default_deck = Deck(shuffled=True)
        if new_hand is None:
            new_hand = find_type_argument(type(self), AbstractHand, FlippableHand)
        self._new_hand: Callable[[], HandT] = new_hand
        self._ask = ask
        self._tell = tell
        self._visibility = CardVisibility()
        self.deck: AbstractDeck = deck
        self.player_hand: HandT = self._new_hand()
        self.house_hand: HandT = self._new_hand()

    def play_game(self) -> Outcome:
        """Play one round, from the deal to the outcome."""
        self.deal()
        self.tell(str(self))
        self.player_turn()
        self.house_turn()
        return self.determine_outcome()

    def deal(self) -> None:
        """Clear any earlier round, and deal two cards each. The house shows only `up_card`."""
        if self.player_hand or self.house_hand:
            self._clear_round()
        for card_index in range(2):
            self.deal_card_to(self.player_hand, face_up=True)
            is_up_card = card_index == self.up_card_index
            self.deal_card_to(self.house_hand, face_up=is_up_card)
            # An override of deal_card_to may have added the card without recording its orientation.
            house_cards = self._visibility.to_flippable_hand(self.house_hand, face_up=is_up_card)
        if len(house_cards) > 1:  # A variant may deal no hole card.
            self._show_up_card(house_cards)

    def deal_card_to(self, hand: AbstractHand[Any], face_up: bool) -> None:
        """Move the deck's top card to `hand`. The game shows the card only if `face_up` is true."""
        self._visibility.add_card(hand, self.deck.draw_card(), face_up)

    def player_turn(self) -> None:
        """Deal to the player while `wants_card` is true and the round is not over."""
        while not self.is_round_over() and self.wants_card():
            self.deal_card_to(self.player_hand, face_up=True)
            self.tell(str(self))

    def house_turn(self) -> None:
        """Reveal the house's hand, then deal to it while `house_hits` and the round is not over."""
        self._visibility.to_flippable_hand(self.house_hand).reveal_cards()
        self.tell(str(self))
        while not self.is_round_over() and self.house_hits():
            self.deal_card_to(self.house_hand, face_up=True)
            self.tell(str(self))

    def determine_outcome(self) -> Outcome:
        """Announce and return the result of `compute_outcome`."""
        outcome = self.compute_outcome()
        self.announce_outcome(outcome)
        return outcome

    @property
    def up_card(self) -> AbstractCard:
        """The card that the house shows from the start: by default, its first."""
        if len(self.house_hand) <= self.up_card_index:
            raise IllegalStateError("the house has no up_card until deal() is called")
        card: AbstractCard = list(self.house_hand)[self.up_card_index]
        return card

    def wants_card(self) -> bool:
        """Ask the player to hit or stand, and return `True` for a hit."""
        return _ask_choice(self.ask, "(H)it or (S)tand? ", "hit", "stand") == "hit"

    def house_hits(self) -> bool:
        """Return whether the house takes another card: it does below 17."""
        return self.house_hand.score < DEALER_STAND_SCORE

    def is_round_over(self) -> bool:
        """Return whether both turns end early: they do when the player is bust."""
        return self.player_hand.is_bust

    def compute_outcome(self) -> Outcome:
        """Return the outcome for the current hands, with no side effect."""
        player, house = self.player_hand, self.house_hand
        if player.is_bust:
            return Outcome.LOSS
        if house.is_bust or player.score > house.score:
            return Outcome.WIN
        return Outcome.TIE if player.score == house.score else Outcome.LOSS

    def announce_outcome(self, outcome: Outcome) -> None:
        """Tell the player about a bust hand, if there is one, and then about `outcome`."""
        if self.player_hand.is_bust:
            self.tell("Your hand's a bust...")
        elif self.house_hand.is_bust:
            self.tell("The house's hand's a bust!")
        self.tell(_OUTCOME_MESSAGES[outcome])

    def ask(self, prompt: str) -> str:
        """Return the player's answer to `prompt`."""
        return (self._ask or input)(prompt)

    def tell(self, line: str) -> None:
        """Show `line` to the player."""
        (self._tell or print)(line)

    def __str__(self) -> str:
        player = self._visibility.format_hand(self.player_hand, self.card_format)
        house = self._visibility.format_hand(self.house_hand, self.card_format)
        return f"Player: [{player}], House: [{house}]"

    def _clear_round(self) -> None:
        player, house = self._new_hand(), self._new_hand()
        if (type(player), type(house)) != (type(self.player_hand), type(self.house_hand)):
            raise TypeError("a new round would replace your class of hand; pass it as new_hand=")
        self.player_hand, self.house_hand = player, house
        self._visibility = CardVisibility()
        if self.deck is self._default_deck:
            self.deck.reset_deck()
            self.deck.shuffle()

    def _show_up_card(self, cards: FlippableHand) -> None:
        """Apply an override of `up_card`, which may need both of the house's cards to choose."""
        default_card, other_card = cards[self.up_card_index], cards[1 - self.up_card_index]
        if default_card.is_face_up and not other_card.is_face_up:
            default_card.flip()  # Otherwise `dealer_showing` would prefer this card.
            chosen_card = default_card if default_card == self.up_card else other_card
            chosen_card.flip()


class HW8Game[HandT: AbstractHand[Any] = FlippableHand](BlackjackGame[HandT]):
    """The same game by HW8's rules: the house shows its second card, and a blackjack wins."""

    card_format = ""
    up_card_index = 1

    @property
    @override
    def up_card(self) -> AbstractCard:
        """The card that the house shows from the start: its hand's `dealer_showing`."""
        card: AbstractCard = self.house_hand.dealer_showing
        return card

    @override
    def wants_card(self) -> bool:
        """Ask the player whether to hit, and return `True` for a yes."""
        return _ask_choice(self.ask, "Hit? (y/n) ", "yes", "no") == "yes"

    @override
    def is_round_over(self) -> bool:
        """Return whether both turns end early: the player is bust, or has a blackjack."""
        return self.player_hand.is_blackjack or super().is_round_over()

    @override
    def compute_outcome(self) -> Outcome:
        """Return the outcome for the current hands. The player's blackjack always wins."""
        return Outcome.WIN if self.player_hand.is_blackjack else super().compute_outcome()


def _ask_choice(ask: Callable[[str], str], prompt: str, *choices: str) -> str:
    """Ask until the answer is one of `choices` or its first letter, and return that choice."""
    while True:
        answer = ask(prompt).strip().lower()
        for choice in choices:
            if answer in (choice, choice[0]):
                return choice


if __name__ == "__main__":
    try:
        BlackjackGame().play_game()
    except EOFError, KeyboardInterrupt:
        sys.exit("\nThe round was not finished.")
