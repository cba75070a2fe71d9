"""A stateless chat handler for several players. Each call loads, updates and saves the table.

`store` represents your database. A save reveals every card, so keep it on the server.
Process one message at a time for each channel, using a lock or a transaction.
"""

from collections.abc import MutableMapping

from cardkit import CardkitError, parse_cards
from cardkit.casino import Rules, Table

type Store = MutableMapping[str, str]

BUY_IN = 100
MIN_BET = 5
USAGE = "Say join, bet AMOUNT, deal AMOUNT, rebuy or leave, or press a button."


def handle_message(store: Store, channel: str, player: str, message: str) -> str:
    """Run the command in `message`, and return the reply.

    `bet 10` places a bet for the next round. `deal 10` also starts that round, for every player
    who has bet. A button sends an action and a turn number, such as `hit 3`.
    To free an inactive player's seat, call this function with `leave` on their behalf.
    """
    table = load_table(store, channel)
    notice = ""
    try:
        match message.split():
            case ["join"]:
                table.sit(player, bankroll=BUY_IN)
            case ["leave"]:
                notice = f"You leave with {table.leave(player)} chips.\n"
            case ["rebuy"]:
                if not can_rebuy(table, player):
                    return f"Sorry: you can rebuy between hands, with under {MIN_BET} chips."
                table.add_chips(player, BUY_IN)
            case [("bet" | "deal") as command, amount]:
                if player not in table.players:
                    table.sit(player, bankroll=BUY_IN)
                table.place_bet(player, amount)
                if command == "deal":
                    table.deal()
            case [action, turn_number] if turn_number.isdecimal() and len(turn_number) < 10:
                table.act(action, player=player, turn=int(turn_number))
            case _:
                return USAGE
    except CardkitError as error:
        return f"Sorry: {error}."  # The table is not saved, so nothing has changed.
    store[channel] = table.to_json()
    return notice + format_table(table)


def handle_timeout(store: Store, channel: str, turn_number: int) -> str | None:
    """Take the default action if that turn is still open. Call this from a timer for each turn."""
    turn = load_table(store, channel).turn
    if turn is None or turn.number != turn_number:
        return None
    return handle_message(store, channel, turn.player, f"{turn.actions[0]} {turn_number}")


def can_rebuy(table: Table, player: str) -> bool:
    """Return whether `player` cannot afford the minimum bet, and has no stake in play."""
    has_hand = any(seat.player == player and seat.hands for seat in table.view().seats)
    return table.bankroll(player) < MIN_BET and not (table.turn and has_hand)


def load_table(store: Store, channel: str) -> Table:
    """Restore the table of `channel`, or create one."""
    if channel in store:
        return Table.from_json(store[channel])
    return Table(Rules.parse("6D H17 LS"), chip=1, min_bet=MIN_BET)


def format_table(table: Table) -> str:
    """Return the table as text, with a button for each legal action."""
    turn = table.turn
    buttons = " ".join(f"[{action} {turn.number}]" for action in turn.actions) if turn else ""
    return f"{table.view()}\n{buttons}".strip()


def main() -> None:
    """Print a sample conversation."""
    cards = parse_cards("Qc Js 8s 5d 9h 8h 9d")  # These make the output reproducible.
    store = {"lobby": Table(cards=cards, chip=1, min_bet=MIN_BET).to_json()}

    def send_message(player: str, message: str) -> None:
        print(f"<{player}> {message}\n{handle_message(store, 'lobby', player, message)}\n")

    send_message("north", "join")
    send_message("south", "bet 10")
    send_message("north", "deal 10")
    send_message("south", "hit 1")  # Out of turn.
    send_message("north", "stand 1")
    send_message("north", "stand 1")  # A duplicate click.
    print(f"(south is idle)\n{handle_timeout(store, 'lobby', 2)}\n")
    send_message("north", "leave")


if __name__ == "__main__":
    main()
