"""A blackjack service that stores its tables in SQLite. Run it with: uvicorn web_table:app.

It trusts the player name in each request. A production service must authenticate the player.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Annotated

from fastapi import Body, FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from cardkit import IllegalActionError, InvalidValueError
from cardkit.casino import Action, Event, Rules, Table, TableView

BUY_IN = 100

app = FastAPI(title="Blackjack")

Player = Annotated[str, Body(embed=True)]
BodyInt = Annotated[int, Body()]


class Update(BaseModel):
    """The events that a request caused, and the resulting view."""

    events: tuple[Annotated[Event, Field(discriminator="type")], ...] = ()
    view: TableView


@app.get("/tables/{name}")
def get_view(name: str) -> TableView:
    """Return the table's public state."""
    with open_table(name) as table:
        return table.view()


@app.post("/tables/{name}/sit")
def seat_player(name: str, player: Player) -> Update:
    """Seat the player with 100 chips."""
    with open_table(name) as table:
        table.sit(player, bankroll=BUY_IN)
        return Update(view=table.view())


@app.post("/tables/{name}/leave")
def remove_player(name: str, player: Player) -> Update:
    """Free the player's seat, unless they have a hand in play."""
    with open_table(name) as table:
        table.leave(player)  # This returns the bankroll, which you can credit to an account.
        return Update(view=table.view())


@app.post("/tables/{name}/rebuy")
def add_chips(name: str, player: Player) -> Update:
    """Give 100 chips to a player who has none, either in their bankroll or in play."""
    with open_table(name) as table:
        has_hand = any(seat.player == player and seat.hands for seat in table.view().seats)
        if table.bankroll(player) or (table.turn and has_hand):
            raise HTTPException(409, "only a player with no chips can rebuy")
        table.add_chips(player, BUY_IN)
        return Update(view=table.view())


@app.post("/tables/{name}/bet")
def place_bet(name: str, player: Player, amount: BodyInt) -> Update:
    """Place a bet for the next round. An amount of 0 cancels the bet."""
    with open_table(name) as table:
        table.place_bet(player, amount)
        return Update(view=table.view())


@app.post("/tables/{name}/deal")
def deal_round(name: str) -> Update:
    """Start a round for every player who has placed a bet."""
    with open_table(name) as table:
        return Update(events=table.deal(), view=table.view())


@app.post("/tables/{name}/act")
def take_action(
    name: str, player: Player, action: Annotated[Action, Body()], turn: BodyInt
) -> Update:
    """Take an action for the turn with the number `turn`. A duplicate request is rejected."""
    with open_table(name) as table:
        return Update(events=table.act(action, player=player, turn=turn), view=table.view())


@contextmanager
def open_table(name: str) -> Iterator[Table]:
    """Load a table in an exclusive transaction, and save it unless the block raises."""
    database_path = os.environ.get("TABLES_DB", "tables.db")
    with closing(sqlite3.connect(database_path)) as database, database:
        database.execute("BEGIN IMMEDIATE")
        database.execute("CREATE TABLE IF NOT EXISTS saves (name TEXT PRIMARY KEY, save TEXT)")
        row = database.execute("SELECT save FROM saves WHERE name = ?", [name]).fetchone()
        table = Table.from_json(row[0]) if row else Table(Rules.parse("6D H17 LS"), chip=1)
        yield table
        if row or table.players:  # Viewing an unknown table does not create it.
            database.execute("REPLACE INTO saves VALUES (?, ?)", [name, table.to_json()])


@app.exception_handler(IllegalActionError)
def handle_illegal_action(request: Request, error: IllegalActionError) -> JSONResponse:
    """Include the `reason`, so that a client can ignore a `stale_turn`."""
    return JSONResponse({"detail": str(error), "reason": error.reason}, 409)


@app.exception_handler(InvalidValueError)
def handle_invalid_value(request: Request, error: InvalidValueError) -> JSONResponse:
    """Reject an unknown player, or an amount such as -5."""
    return JSONResponse({"detail": str(error)}, 422)


@app.exception_handler(RequestValidationError)
def handle_malformed_body(request: Request, error: RequestValidationError) -> JSONResponse:
    """Reject a malformed body. FastAPI's default handler echoes the input, and fails on a NaN."""
    detail = "; ".join(f"{issue['loc'][-1]}: {issue['msg']}" for issue in error.errors())
    return JSONResponse({"detail": detail}, 422)
