"""Every file that a release wrote still loads completely."""

import json
import lzma
import pickle
from collections import Counter

import pytest
from pydantic import BaseModel, TypeAdapter

from cardkit import Card, Deck, FlippableCard, Hand, JavaRandom, Joker, Pile, casino
from cardkit.casino import Chart, Rules, SeatView, Table, TableView
from cardkit.counting import FAB_4, KO, CountSystem, Indices
from cardkit.gym import BlackjackEnv
from tests.helpers import (
    DATA_DIRECTORY,
    choose_hit_below_17,
    format_codes,
    load_json,
    parse_hand,
    play_round,
    run_python,
)
from tests.tools import write_json_saves, write_pickles

# The pickles were written with the oldest NumPy, whose module names the newest still accepts.
pytestmark = pytest.mark.filterwarnings("ignore:numpy.core.*is deprecated:DeprecationWarning")

PICKLE_PATHS = sorted((DATA_DIRECTORY / "saves").glob("*_everything.pickle.xz"))
PICKLES_BY_RELEASE = {
    path.name[:3]: pickle.loads(lzma.decompress(path.read_bytes())) for path in PICKLE_PATHS
}


def parametrize_pickles(*indices):
    """Run a test on the pickle at each of `indices`, in each release that has one there."""
    pickles_by_id = {
        f"{release}-{index}": pickles[index]
        for release, pickles in PICKLES_BY_RELEASE.items()
        for index in indices
        if index < len(pickles)
    }
    return pytest.mark.parametrize("data", pickles_by_id.values(), ids=pickles_by_id)


parametrize_protocols = parametrize_pickles(0, 1, 2)


def make_value_objects_before_0_3():
    """Return the current value objects, without the fields that views have gained."""
    values = write_pickles.make_value_objects()
    for name in ("view in play", "view at the end"):
        view = values[name]
        seats = tuple(
            SeatView(seat.player, seat.bankroll, seat.insurance, seat.hands) for seat in view.seats
        )
        values[name] = TableView(view.dealer, seats, view.turn, view.cards_left)
    return values


def test_format_1_table_loads_and_continues():
    text = (DATA_DIRECTORY / "saves/format_1.json").read_text("utf-8")
    table = Table.from_json(text)
    assert f"{table.view()}\n" == (DATA_DIRECTORY / "saves/format_1_view.txt").read_text("utf-8")
    while turn := table.turn:
        table.act(choose_hit_below_17(turn))
    # Twenty rounds include several shuffles.
    for _ in range(20):
        play_round(table, choose_hit_below_17, bet=5)
    assert f"{table.view()}\n" == (DATA_DIRECTORY / "saves/format_1_later.txt").read_text("utf-8")


def test_pickles_from_0_1_load():
    stored = pickle.loads((DATA_DIRECTORY / "saves/0_1.pickle").read_bytes())
    hand, seeded, java, pile, house, rules, chart, table = stored
    assert (format_codes(pile), format_codes(house)) == ("RJ BJ As", "??")
    assert (rules, chart) == (
        Rules.parse("2D H17"),
        Chart.read(DATA_DIRECTORY / "charts/6d_h17.csv"),
    )
    assert f"{table.view()}\n" == (DATA_DIRECTORY / "saves/format_1_view.txt").read_text("utf-8")
    assert (hand, hand.score) == (parse_hand("As 6d"), 17)
    for deck, expected in [(seeded, Deck(seed=7)), (java, Deck(shuffler=JavaRandom(7)))]:
        expected.shuffle()
        expected.draw_card()
        assert Counter(deck) == Counter(expected)
        deck.shuffle()
        expected.shuffle()
        assert format_codes(deck) == format_codes(expected)


@pytest.mark.parametrize("index", range(len(write_pickles.PROTOCOLS)))
@pytest.mark.parametrize("release", PICKLES_BY_RELEASE)
def test_value_objects_equal_new_ones(release, index):
    values = pickle.loads(PICKLES_BY_RELEASE[release][index])[0]
    expected = (
        make_value_objects_before_0_3()
        if release in ("0_1", "0_2")
        else write_pickles.make_value_objects()
    )
    assert values == expected
    assert repr(values) == repr(expected)
    assert values["view in play"].to_dict() == expected["view in play"].to_dict()
    assert (values["card"].blackjack_score, values["card"].is_ace) == (10, False)
    values["hand"].add_card(Card("9", "Clubs"))
    assert values["hand"].score == 16


@parametrize_protocols
def test_piles_keep_their_shufflers(data):
    for (name, loaded), created in zip(
        pickle.loads(data)[1].items(), write_pickles.make_piles().values(), strict=True
    ):
        assert list(loaded) == list(created)
        loaded.shuffle()
        created.shuffle()
        assert Counter(loaded) == Counter(created)
        assert (list(loaded) == list(created)) == (name not in ("fresh", "system"))


@parametrize_protocols
def test_stateful_objects_still_work(data):
    loaded, created, upcard = (
        pickle.loads(data)[2],
        write_pickles.make_stateful_objects(),
        Card("6", "Clubs"),
    )
    assert loaded["odds"].dealer_outcomes(upcard) == created["odds"].dealer_outcomes(upcard)
    assert [str(loaded[name]) for name in ("game", "error")] == [str(created["game"]), "not now"]


@parametrize_pickles(3)
def test_odds_with_filled_caches_give_the_same_values(data):
    loaded, created = pickle.loads(data), write_pickles.make_used_odds()
    assert loaded.player_ev == pytest.approx(created.player_ev, abs=1e-12)
    assert loaded.chart_ev(Chart.read(write_pickles.CHART_PATH)) == created.chart_ev(
        Chart.read(write_pickles.CHART_PATH)
    )


@parametrize_pickles(4)
def test_objects_since_0_2_still_work(data):
    # These releases clipped the count by default.
    is_clipped = data in (PICKLES_BY_RELEASE["0_2"][4], PICKLES_BY_RELEASE["0_3"][4])
    loaded = pickle.loads(data)
    assert loaded["indices"] == FAB_4 | Indices.parse("insure 3; A8v6 double 1; 8,8v10 split <8")
    assert loaded["derived indices"] == Indices.parse(str(loaded["derived indices"]))
    assert "insure " in str(loaded["derived indices"])
    assert loaded["counts"] == (KO, CountSystem(KO.tags, balanced=False))
    loaded["table"].act("surrender")
    assert (loaded["table"].rules.charlie, loaded["table"].bankroll("ann")) == (5, 95)
    expected = BlackjackEnv("2D H17", count="zen", max_count=10 if is_clipped else None)
    expected.reset(seed=3)
    for _ in range(60):
        assert loaded["env"].step(0)[:3] == expected.step(0)[:3]
        assert loaded["env"].reset()[0] == expected.reset()[0]
    assert loaded["report"].with_ramp({-99: 2, 2: 8}).ev == 2 * loaded["report"].ev != 0
    assert (str(loaded["error"]), loaded["error"].reason) == ("too late", "stale_turn")
    assert loaded["restored deck"].to_json() == write_pickles.make_piles()["seeded"].to_json()


@parametrize_pickles(5)
def test_objects_since_0_3_still_work(data):
    loaded, created = pickle.loads(data), write_pickles.make_objects_since_0_3()
    assert loaded["deck"].to_json() == created["deck"].to_json()
    assert sorted(format_codes(loaded["pile"]).split()) == ["??", "BJ"]
    assert loaded["table"].view() == loaded["view"] == created["view"]
    assert (loaded["table"].chip, loaded["table"].bankroll("ann")) == (1, 107)
    assert loaded["table"].deal() == created["table"].deal()
    assert loaded["env"].step(1)[:3] == created["env"].step(1)[:3]
    assert (
        [mistake[:4] for mistake in loaded["mistakes"]]
        == [mistake[:4] for mistake in created["mistakes"]]
        != []
    )
    assert list(loaded["best indices"]) == list(created["best indices"])
    assert "for Hi-Lo, not KO" in loaded["best indices"].mismatch(KO, Rules(decks=1))
    assert (loaded["gradebook"], str(loaded["gradebook"])) == (
        created["gradebook"],
        str(created["gradebook"]),
    )


@parametrize_pickles(6)
def test_objects_since_0_4_still_work(data):
    loaded = pickle.loads(data)
    assert str(loaded["game"]) == "Player: [♡Q, ♡10], House: [♧9, 🂠]"
    loaded["game"].deal()
    assert type(loaded["game"].house_hand) is Hand
    assert loaded["env"].observation_space[6].contains(-20)  # where KO starts six decks
    assert loaded["env"].step(0)[4]["action"] == 0
    assert "soft 12,H,H,H,Dh,Dh," in loaded["chart"].to_csv()
    assert (str(loaded["indices"]), str(loaded["indices"].count)) == (
        "17vA stand <2 else hit",
        "Zen",
    )
    assert loaded["count"].tags == (1, 1, 1, 1, 1, 0, 0, 0, -1, -1)
    assert [loaded["report"].by_true_count[count].bet for count in (-1, 0, 1)] == [0, 0, 2]


def test_pydantic_game_from_0_3_loads_with_its_shuffler():
    class Game(BaseModel):
        stock: Deck[Card | Joker]
        column: Pile[FlippableCard]
        spare: Joker

    game = Game.model_validate_json((DATA_DIRECTORY / "saves/pydantic_0_3_game.json").read_bytes())
    assert (format_codes(game.column), game.spare) == ("Qh ??", Joker.RED)
    assert game.column[1].card == Card("4", "Clubs")
    expected = Deck(jokers=2, shuffled=True, seed=7)
    for step in (Deck.shuffle, Deck.reset_deck, Deck.shuffle):
        assert list(game.stock) == list(expected)
        step(game.stock)
        step(expected)


@pytest.mark.parametrize("path", PICKLE_PATHS, ids=PICKLES_BY_RELEASE)
def test_pickles_load_before_cardkit_is_imported(path):
    output = run_python(
        "import lzma, pickle\n"
        f"for data in pickle.load(lzma.open({str(path)!r})):\n"
        "    print(type(pickle.loads(data)).__name__)"
    )
    assert output.split()[:4] == ["tuple", "tuple", "tuple", "Odds"]


def test_format_1_deck_loads_with_its_shuffler():
    deck = Deck.from_json((DATA_DIRECTORY / "saves/deck_format_1.json").read_text("utf-8"))
    expected = write_pickles.make_piles()["seeded"]
    for step in (Deck.shuffle, Deck.reset_deck, Deck.shuffle):
        assert list(deck) == list(expected)
        step(deck)
        step(expected)
    assert list(deck) == list(expected)


def test_pickles_from_0_2_load():
    data = lzma.decompress((DATA_DIRECTORY / "saves/0_2.pickle.xz").read_bytes())
    values, indices, count, table, report = pickle.loads(data)
    assert (values, indices, count) == (make_value_objects_before_0_3(), FAB_4, KO)
    table.act("surrender")
    assert (table.rules.charlie, table.bankroll("ann")) == (5, 95)
    assert report.with_ramp({-99: 2}).ev == 2 * report.ev != 0


parametrize_json_saves = pytest.mark.parametrize(
    "saved",
    [
        pytest.param(load_json(path), id=path.name[:3])
        for path in sorted((DATA_DIRECTORY / "saves").glob("*_everything.json"))
    ],
)


@parametrize_json_saves
@pytest.mark.parametrize(("name", "chip"), [("table", None), ("table with a chip", 1)])
def test_saved_table_continues_like_an_unsaved_one(saved, name, chip):
    loaded, created = (
        Table.from_json(saved[name]),
        write_json_saves.make_table_mid_round(chip=chip)[0],
    )
    assert (loaded.view(), loaded.chip) == (created.view(), chip)
    assert loaded.act("double") + loaded.act("stand") == created.act("double") + created.act(
        "stand"
    )
    for _ in range(5):
        assert play_round(loaded, choose_hit_below_17) == play_round(created, choose_hit_below_17)


@parametrize_json_saves
def test_saved_game_and_deck_load_completely(saved):
    loaded, created = (
        write_json_saves.Game.model_validate_json(saved["game"]),
        write_json_saves.make_game(),
    )
    assert loaded == created
    assert format_codes([*loaded.column, *loaded.house]) == "Ah ?? Ah ??"
    assert (
        loaded.stock.to_json() == Deck.from_json(saved["deck"]).to_json() == created.stock.to_json()
    )
    if isinstance(json.loads(saved["game"])["waste"], dict):  # 0.3.0 kept no seed for a pile.
        assert loaded.model_dump(context=write_json_saves.REVEAL) == created.model_dump(
            context=write_json_saves.REVEAL
        )


@parametrize_json_saves
def test_saved_views_and_events_load_completely(saved):
    for text, (field, value) in zip(saved["records"], write_json_saves.make_records(), strict=True):
        assert TypeAdapter(getattr(casino, field)).validate_json(text) == value


def test_objects_with_cached_attributes_from_0_3_still_work():
    card, table, deck, game = pickle.loads((DATA_DIRECTORY / "saves/0_3_used.pickle").read_bytes())
    assert (card.card, table.chip) == (Card("Q", "h"), 1)
    deck.reset_deck()
    deck.top.flip()
    deck.reset_deck()
    assert format_codes(deck) == "?? ??"
    assert str(game) == "Player: [♡Q, ♡10], House: [♧9, 🂠]"
    game.house_turn()
    assert game.determine_outcome() == 1
    game.deal()
    assert str(game) == "Player: [♤2, ♤4], House: [♤3, 🂠]"


def test_index_file_with_unlabelled_tags_and_reversed_stands_loads():
    path = DATA_DIRECTORY / "saves/0_3_indices.txt"
    indices = Indices.read(path)
    assert indices.count.tags == (1, -1, -1, -1, -1, -1, 0, 0, 0, 1)
    plays = [play.removesuffix(" else hit") for play in indices]
    assert plays == path.read_text("utf-8").splitlines()[1:]
