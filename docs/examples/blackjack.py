"""Blackjack by HW8's rules, with only `Deck` and `Hand`. Copy this file to start your own game."""

from contextlib import suppress

from cardkit import Deck, Hand


def ask_yes_or_no(question: str) -> bool:
    """Ask `question` until the answer is yes or no, and return `True` for yes."""
    answer = ""
    while answer not in ("y", "yes", "n", "no"):
        answer = input(f"{question} (y/n) ").strip().lower()
    return answer in ("y", "yes")


def play_round(deck: Deck) -> str:
    """Play one round from the top of `deck`, and return the result as a message."""
    player, house = map(Hand, deck.deal(2, each=2))
    print(f"The house shows: {house.dealer_showing}")
    print(f"You have: {player} ({player.score})")
    if player.is_blackjack:
        return "Blackjack! You win."

    while ask_yes_or_no("Hit?"):
        player.add_card(deck.draw_card())
        print(f"You have: {player} ({player.score})")
        if player.is_bust:
            return "Bust! You lose."

    while house.score < 17:
        house.add_card(deck.draw_card())
    print(f"The house has: {house} ({house.score})")
    if house.is_bust or player.score > house.score:
        return "You win."
    return "It's a tie." if player.score == house.score else "You lose."


if __name__ == "__main__":
    with suppress(EOFError, KeyboardInterrupt):
        print(play_round(Deck(shuffled=True)))
        while ask_yes_or_no("Play again?"):
            print(play_round(Deck(shuffled=True)))
