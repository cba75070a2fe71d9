"""Klondike solitaire in a terminal, saved after every move. Requires pydantic.

Usage: python klondike.py [SAVE_FILE [SEED]]
"""

import sys
from itertools import zip_longest
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from cardkit import AbstractCard, Card, Deck, FlippableCard, Pile, Rank, Suit, ace_low, parse_card

HELP = "Enter draws a card, 7h 3 moves 7♥ to column 3, 7h moves it to its foundation, and q quits."
COLUMN_NUMBERS = range(1, 8)


def can_stack_on(card: AbstractCard, column: Pile[FlippableCard]) -> bool:
    """Return whether `card` is one rank below the top of `column`, and of the other color."""
    if not column:
        return card.rank == Rank.KING
    return card.suit.color != column.top.suit.color and ace_low(card) == ace_low(column.top) - 1


class Game(BaseModel):
    """The complete state of a game, which is also the schema of its save file."""

    stock: Pile[FlippableCard]
    waste: Pile[FlippableCard]
    homes: dict[Suit, Pile[FlippableCard]]  # the foundation of each suit
    columns: list[Pile[FlippableCard]]

    @classmethod
    def deal(cls, seed: int | None) -> Self:
        """Deal seven columns, each with only its top card face up."""
        stock = Pile(FlippableCard(card) for card in Deck(shuffled=True, seed=seed))
        columns = [Pile(stock.draw_cards(size)) for size in COLUMN_NUMBERS]
        for column in columns:
            column.top.flip()
        foundations = {suit: Pile[FlippableCard]() for suit in Suit}
        return cls(stock=stock, waste=Pile(), homes=foundations, columns=columns)

    def draw_card(self) -> None:
        """Flip the stock's top card onto the waste. If the stock is empty, refill it instead."""
        if self.stock:
            cards, target = self.stock.draw_cards(1), self.waste
        else:
            cards, target = self.waste.draw_all(), self.stock
        for card in cards:
            card.flip()
            target.put_top([card])

    def move_card(self, card: Card, column_text: str | None) -> None:
        """Move `card` and the cards above it to a column or, by default, to its foundation."""
        piles = [self.stock, self.waste, *self.homes.values(), *self.columns]
        source = next(pile for pile in piles if card in pile)
        card_index = source.index(card)
        is_in_column = any(card in column for column in self.columns)
        if not source[card_index].is_face_up or (card_index > 0 and not is_in_column):
            raise ValueError(f"{card:symbol} is face down or covered")
        if column_text is None:
            target = self.homes[card.suit]
            is_legal = card_index == 0 and ace_low(card) == len(target) + 1
        elif column_text in map(str, COLUMN_NUMBERS):
            target = self.columns[int(column_text) - 1]
            is_legal = can_stack_on(card, target)
        else:
            raise ValueError(f"the column must be from 1 to 7, got {column_text!r}")
        if not is_legal:
            raise ValueError(f"{card:symbol} cannot be placed on that pile")
        target.put_top(source.draw_cards(card_index + 1))
        if source and not source.top.is_face_up:
            source.top.flip()

    def __str__(self) -> str:
        waste = f"{self.waste.top:symbol}" if self.waste else "-"
        tops = " ".join(f"{pile.top:symbol}" if pile else "-" for pile in self.homes.values())
        lines = [f"Stock: {len(self.stock)}  Waste: {waste}  Foundations: {tops}", ""]
        lines.append("".join(f"{number:>5}" for number in COLUMN_NUMBERS))
        for row in zip_longest(*map(reversed, self.columns)):
            lines.append("".join(f"{card:>5symbol}" if card else " " * 5 for card in row))
        return "\n".join(lines)


def play_game(game: Game, save_path: Path) -> None:
    """Play until the player wins or quits."""
    print(HELP)
    while game.stock or game.waste or any(game.columns):
        # Without this context, serializing a face-down card raises, so that it cannot leak.
        save_path.write_text(game.model_dump_json(context={"face_down": "reveal"}), "utf-8")
        try:
            match input(f"\n{game}\n\n> ").split():
                case []:
                    game.draw_card()
                case ["q"]:
                    return
                case [card_text]:
                    game.move_card(parse_card(card_text), None)
                case [card_text, column_text]:
                    game.move_card(parse_card(card_text), column_text)
                case _:
                    print(HELP)
        except ValueError as error:
            print(f"Invalid move: {error}.")
        except EOFError, KeyboardInterrupt:
            return
    save_path.unlink(missing_ok=True)
    print("You won!")


if __name__ == "__main__":
    path = Path(sys.argv[1] if len(sys.argv) > 1 else "klondike.json")
    seed = int(sys.argv[2]) if len(sys.argv) > 2 else None
    try:
        game = Game.model_validate_json(path.read_bytes()) if path.exists() else Game.deal(seed)
    except ValidationError as error:
        sys.exit(f"{path} is not a saved game: {error}")
    play_game(game, path)
