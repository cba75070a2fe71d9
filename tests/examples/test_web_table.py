"""Test docs/examples/web_table.py, on a uvicorn server that these tests start on 127.0.0.1."""

import json
import re
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from cardkit.casino import Table
from tests.helpers import PROJECT_ROOT, make_environment, make_table

HIT_REQUEST = {"player": "ann", "action": "hit", "turn": 1}


class Service:
    def __init__(self, database_path):
        self.database_path = database_path
        self.start_server()

    def start_server(self):
        command = [sys.executable, "-m", "uvicorn", "web_table:app", "--no-access-log"]
        command += ["--app-dir", PROJECT_ROOT / "docs/examples"]
        command += ["--host", "127.0.0.1", "--port", "0"]
        env = make_environment(TABLES_DB=str(self.database_path))
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env)
        urls = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in self.process.stderr)
        url = next(filter(None, urls))[0]
        self.clients = [
            httpx.Client(base_url=url, trust_env=False, verify=False, timeout=60) for _ in range(2)
        ]

    def kill_server(self):
        self.process.kill()
        self.process.communicate()
        for client in self.clients:
            client.close()

    def send_post(self, endpoint, body=None, client_index=0, table_name="a"):
        headers, content = {"content-type": "application/json"}, json.dumps(body)
        return self.clients[client_index].post(
            f"/tables/{table_name}/{endpoint}", content=content, headers=headers
        )

    def get_view(self):
        return self.clients[0].get("/tables/a").json()

    def send_concurrent_posts(self, endpoint, *bodies):
        """Send a request from each client, and keep the database locked until both are waiting."""
        with (
            closing(sqlite3.connect(self.database_path)) as connection,
            ThreadPoolExecutor(2) as executor,
        ):
            connection.execute("BEGIN IMMEDIATE")
            futures = [
                executor.submit(self.send_post, endpoint, body, index)
                for index, body in enumerate(bodies)
            ]
            time.sleep(0.2)
            connection.rollback()
        responses = [future.result() for future in futures]
        return sorted(
            (response.status_code, response.json().get("reason")) for response in responses
        )


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    service = Service(tmp_path_factory.mktemp("web") / "tables.db")
    yield service
    service.kill_server()


@pytest.fixture
def table(service):
    """Store a stacked table in the service's database, and return it. The hole card is Qc."""
    table = make_table("2s As 9d 3s Ks Qc 4s 5s", players=["ann", "bo"], chip=1)
    service.get_view()
    with closing(sqlite3.connect(service.database_path)) as connection, connection:
        connection.execute("REPLACE INTO saves VALUES ('a', ?)", [table.to_json()])
    return table


def test_round_survives_concurrent_requests_duplicates_and_restart(service, table):
    bets = [{"player": "ann", "amount": 10}, {"player": "bo", "amount": 5}]
    assert service.send_concurrent_posts("bet", *bets) == [(200, None), (200, None)]
    assert [seat["bet"] for seat in service.get_view()["seats"]] == ["10", "5"]
    assert service.send_concurrent_posts("deal", None, None) == [
        (200, None),
        (409, "round_in_play"),
    ]
    assert service.send_concurrent_posts("act", HIT_REQUEST, HIT_REQUEST) == [
        (200, None),
        (409, "stale_turn"),
    ]
    view_before_restart = service.get_view()
    assert view_before_restart["turn"]["cards"] == ["2s", "3s", "4s"]
    service.kill_server()
    service.start_server()
    assert service.get_view() == view_before_restart
    assert service.send_post("act", HIT_REQUEST).json()["reason"] == "stale_turn"
    seats = service.send_post("act", HIT_REQUEST | {"action": "stand", "turn": 2}).json()["view"][
        "seats"
    ]
    assert [(seat["net"], seat["bankroll"]) for seat in seats] == [("-10", "90"), ("7", "107")]
    assert service.send_post("deal").json()["reason"] == "no_bets"


def test_responses_match_to_dict_and_omit_secrets(service, table):
    responses = [service.send_post("bet", {"player": name, "amount": 5}) for name in table.players]
    responses += [
        service.send_post("deal"),
        service.send_post("act", HIT_REQUEST),
        service.send_post("act", HIT_REQUEST),
    ]
    events = [event.to_dict() for event in table.deal({"ann": 5, "bo": 5})]
    assert responses[2].json() == {"events": events, "view": table.view().to_dict()}
    response_text = "".join(response.text for response in responses)
    assert "Qc" not in response_text
    assert json.loads(table.to_json())["shoe"]["key"] not in response_text


def test_new_table_has_chip_size_of_one(service):
    assert service.send_post("sit", {"player": "cy"}, table_name="new").json()["view"]["seats"]
    with closing(sqlite3.connect(service.database_path)) as connection:
        (save,) = connection.execute("SELECT save FROM saves WHERE name = 'new'").fetchone()
    assert Table.from_json(save).chip == 1


def test_leave_frees_seat_including_last_one(service, table):
    for player, expected_players in [("ann", ["bo"]), ("bo", [])]:
        assert service.send_post("leave", {"player": player}).status_code == 200
        assert [seat["player"] for seat in service.get_view()["seats"]] == expected_players
    assert service.send_post("sit", {"player": "ann"}).status_code == 200


def test_rebuy_is_allowed_only_after_losing_every_chip(service, table):
    service.send_post("bet", {"player": "ann", "amount": 100})
    service.send_post("bet", {"player": "bo", "amount": 5})
    service.send_post("deal")
    assert service.send_post("rebuy", {"player": "ann"}).status_code == 409  # The stake is in play.
    service.send_post("act", HIT_REQUEST | {"action": "stand"})
    assert service.get_view()["seats"][0]["bankroll"] == "0"
    assert service.send_concurrent_posts("rebuy", *[{"player": "ann"}] * 2) == [
        (200, None),
        (409, None),
    ]
    assert service.get_view()["seats"][0]["bankroll"] == "100"


def test_openapi_has_named_schemas_and_event_discriminator(service):
    schemas = service.clients[0].get("/openapi.json").json()["components"]["schemas"]
    assert {"TableView", "SeatView", "DealerHandView", "Turn", "Action"} <= schemas.keys()
    discriminator = schemas["Update"]["properties"]["events"]["items"]["discriminator"]
    assert discriminator["mapping"]["card_dealt"] == "#/components/schemas/CardDealt"


@pytest.mark.parametrize(
    ("endpoint", "body", "status"),
    [
        ("act", HIT_REQUEST | {"action": "fold"}, 422),
        ("act", HIT_REQUEST | {"action": "split"}, 409),
        ("act", HIT_REQUEST | {"player": "bo"}, 409),
        ("act", HIT_REQUEST | {"turn": 10**30}, 409),
        ("act", [], 422),
        ("sit", {"player": "ann"}, 409),
        ("sit", {"player": ""}, 422),
        ("sit", {"player": "\ud800"}, 422),
        ("leave", {"player": "ann"}, 409),
        ("leave", {"player": "cy"}, 422),
        ("rebuy", {"player": "ann"}, 409),
        ("rebuy", {"player": "bo"}, 409),
        ("rebuy", {"player": "cy"}, 422),
        ("bet", {"player": "bo", "amount": 1}, 409),
        ("bet", {"player": "cy", "amount": 1}, 422),
        ("bet", {"player": "ann", "amount": -5}, 422),
        ("bet", {"player": "ann", "amount": 7.5}, 422),
        ("bet", {"player": "ann", "amount": float("nan")}, 422),
        ("bet", {"player": "ann", "amount": "1e999999"}, 422),
    ],
)
def test_invalid_request_returns_4xx_and_changes_nothing(service, table, endpoint, body, status):
    service.send_post("bet", {"player": "ann", "amount": 5})
    view = service.send_post("deal").json()["view"]
    assert service.send_post(endpoint, body).status_code == status
    assert service.get_view() == view
