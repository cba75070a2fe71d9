"""Time each public operation of `Card`, `Pile`, `Deck` and `Hand`, on 5 cards and on 8 packs.

The reference for a `Card` is pydealer's card. The reference for a collection is a list of the same
cards, which validates nothing: its time is a lower bound, not a target.
"""

import copy
import pickle
import random
import time
import timeit
from dataclasses import dataclass

import pydealer

import cardkit
from cardkit import Card, Deck, Hand, Pile
from tests.benchmarks.timing import compare_timers, format_duration

SAMPLE_COUNT = 5
SAMPLE_SECONDS = 0.002
MAX_RUN_COUNT = 2000
CARD_COUNTS = (5, 8 * 52)


@dataclass(frozen=True)
class Operation:
    """A statement on `subject`, and the equivalent on the reference object if there is one."""

    name: str
    statement: str
    reference_statement: str | None = None


def make_shared_operation(name, statement):
    """Return an operation whose statement is the same for the reference object."""
    return Operation(name, statement, statement)


def make_attribute_operations(names):
    return [Operation(name, f"subject.{name}") for name in names.split()]


OBJECT_OPERATIONS = [
    make_shared_operation("repr", "repr(subject)"),
    make_shared_operation("copy.copy", "copy.copy(subject)"),
    make_shared_operation("deepcopy", "copy.deepcopy(subject)"),
    make_shared_operation("pickle", "pickle.loads(pickle.dumps(subject))"),
    Operation("svg", "subject._repr_svg_()"),
]
CARD_OPERATIONS = [
    Operation("from_members", "Card(rank, suit)", "pydealer.Card('Ace', 'Spades')"),
    Operation("from_spellings", "Card('ace', 's')", "pydealer.Card('ace', 'spades')"),
    Operation("rank", "subject.rank", "subject.value"),
    make_shared_operation("suit", "subject.suit"),
    make_shared_operation("value", "subject.value"),
    Operation("is_ace", "subject.is_ace", "subject.value == 'Ace'"),
    Operation("blackjack_score", "subject.blackjack_score"),
    make_shared_operation("hash", "hash(subject)"),
    make_shared_operation("format", "f'{subject}'"),
    Operation("format_code", "f'{subject:code}'", "f'{subject.abbrev}'"),
    Operation("replace", "copy.replace(subject, suit=suit)"),
    Operation("ace_low", "cardkit.ace_low(subject)"),
    Operation("by_suit", "cardkit.by_suit(subject)"),
    *OBJECT_OPERATIONS,
]
SEQUENCE_OPERATIONS = [
    make_shared_operation("construct", "cls(cards)"),
    make_shared_operation("len", "len(subject)"),
    make_shared_operation("iterate", "for _ in subject: pass"),
    make_shared_operation("reversed", "for _ in reversed(subject): pass"),
    make_shared_operation("contains", "card in subject"),
    make_shared_operation("index", "subject.index(card)"),
    make_shared_operation("count", "subject.count(card)"),
    make_shared_operation("get_item", "subject[middle]"),
    make_shared_operation("get_slice", "subject[1:middle]"),
    make_shared_operation("equality", "subject == other"),
    Operation("format_code", "f'{subject:code}'", "', '.join([f'{c:code}' for c in subject])"),
    *OBJECT_OPERATIONS,
]
STR_OPERATION = Operation("str", "str(subject)", "', '.join(map(str, subject))")
PILE_OPERATIONS = [
    *SEQUENCE_OPERATIONS,
    Operation("is_empty", "subject.is_empty", "not subject"),
    Operation("top", "subject.top", "subject[0]"),
    Operation("peek", "subject.peek(3)", "subject[:3]"),
    Operation("draw_card", "subject.draw_card()", "subject.pop()"),
    Operation("draw_cards", "subject.draw_cards(3)", "[subject.pop() for _ in range(3)]"),
    Operation("draw_all", "subject.draw_all()", "subject.copy(); subject.clear()"),
    Operation(
        "deal", "subject.deal(2, each=2)", "[subject[0:4:2], subject[1:4:2]]; del subject[:4]"
    ),
    Operation("put_top", "subject.put_top(pair)", "subject[:0] = pair"),
    Operation("put_bottom", "subject.put_bottom(pair)", "subject.extend(pair)"),
    Operation("cut", "subject.cut(middle)", "subject[:] = subject[middle:] + subject[:middle]"),
    Operation("shuffle", "subject.shuffle()", "random.shuffle(subject)"),
    make_shared_operation("sort", "subject.sort(key=cardkit.by_suit)"),
    make_shared_operation("reverse", "subject.reverse()"),
    make_shared_operation("append", "subject.append(card)"),
    make_shared_operation("extend", "subject.extend(pair)"),
    make_shared_operation("insert", "subject.insert(middle, card)"),
    make_shared_operation("pop", "subject.pop()"),
    make_shared_operation("remove", "subject.remove(card)"),
    Operation("remove_cards", "subject.remove_cards(pair)", "for c in pair: subject.remove(c)"),
    make_shared_operation("clear", "subject.clear()"),
    make_shared_operation("set_item", "subject[middle] = card"),
    make_shared_operation("set_slice", "subject[1:3] = pair"),
    make_shared_operation("delete_item", "del subject[middle]"),
    make_shared_operation("delete_slice", "del subject[1:3]"),
    make_shared_operation("add", "subject + other"),
    make_shared_operation("add_in_place", "subject += pair"),
    make_shared_operation("multiply", "subject * 2"),
    make_shared_operation("multiply_in_place", "subject *= 2"),
    make_shared_operation("copy", "subject.copy()"),
    Operation("copy_with_seed", "subject.copy(seed=1)", "subject.copy(); random.Random(1)"),
]
DECK_OPERATIONS = [
    *PILE_OPERATIONS,
    Operation("str", "str(subject)"),
    Operation("reset_deck", "subject.reset_deck()", "subject[:] = cards"),
    Operation("to_json", "subject.to_json()"),
    Operation("from_json", "cls.from_json(deck_json)"),
]
HAND_OPERATIONS = [
    *SEQUENCE_OPERATIONS,
    STR_OPERATION,
    Operation("add_card", "subject.add_card(card)", "subject.append(card)"),
    Operation("num_cards", "subject.num_cards", "len(subject)"),
    Operation("dealer_showing", "subject.dealer_showing", "subject[1]"),
    Operation(
        "contains_rank", "subject.contains_rank(rank)", "any(c.rank is rank for c in subject)"
    ),
    Operation("hard_score", "subject.hard_score", "sum([c.blackjack_score for c in subject])"),
    *make_attribute_operations("soft_score score is_bust is_soft is_blackjack"),
]
OPERATIONS_BY_COLLECTION = frozendict(
    {Pile: [*PILE_OPERATIONS, STR_OPERATION], Deck: DECK_OPERATIONS, Hand: HAND_OPERATIONS}
)
COMMON_NAMESPACE = frozendict(
    cardkit=cardkit,
    copy=copy,
    pickle=pickle,
    pydealer=pydealer,
    random=random,
    Card=Card,
    rank=cardkit.Rank.ACE,
    suit=cardkit.Suit.HEARTS,
)


def make_operation_timer(statement, subject, **namespace):
    """Return a timer that runs `statement` on untimed copies of `subject`, which it may mutate."""

    def measure_seconds(run_count):
        subjects = [copy.copy(subject) for _ in range(run_count)]
        timer = timeit.Timer(
            f"for subject in subjects:\n    {statement}",
            timer=time.process_time,
            globals={**COMMON_NAMESPACE, **namespace, "subjects": subjects},
        )
        return timer.timeit(1) / run_count

    measure_seconds(1)  # The first run may import a module or fill a cache.
    run_count = max(1, min(int(SAMPLE_SECONDS / measure_seconds(3)), MAX_RUN_COUNT))
    return lambda: measure_seconds(run_count)


def make_collection_timer(statement, cls, card_count):
    cards = Deck(packs=8, shuffled=True, seed=0).peek(card_count)
    middle = card_count // 2
    return make_operation_timer(
        statement,
        cls(cards),
        cls=cls,
        other=cls(cards),
        cards=cards,
        middle=middle,
        card=cards[middle],
        pair=cards[middle : middle + 2],
        deck_json=Deck(cards).to_json(),
    )


def format_columns(timer, reference_timer):
    """Measure both timers, and format the times and their ratio. `reference_timer` may be None."""
    measurement = compare_timers(timer, reference_timer or timer, SAMPLE_COUNT)
    duration = f"{format_duration(measurement.seconds):>12}"
    if reference_timer is None:
        return f"{duration:<30}"
    return f"{duration}{format_duration(measurement.reference_seconds):>10}{measurement.ratio:8.1f}"


def measure_card_operation(operation):
    timer = make_operation_timer(operation.statement, Card("A", "Spades"))
    reference_timer = operation.reference_statement and make_operation_timer(
        operation.reference_statement, pydealer.Card("Ace", "Spades")
    )
    return format_columns(timer, reference_timer)


def measure_collection_operation(operation, cls, card_count):
    timer = make_collection_timer(operation.statement, cls, card_count)
    reference_timer = operation.reference_statement and make_collection_timer(
        operation.reference_statement, list, card_count
    )
    return format_columns(timer, reference_timer)


def print_operations(is_selected):
    print(f"{'Row':<24}{'cardkit':>12}{'pydealer':>10}{'Ratio':>8}")
    for operation in CARD_OPERATIONS:
        if is_selected(row_name := f"Card.{operation.name}"):
            print(f"{row_name:<24}{measure_card_operation(operation)}".rstrip())

    headings = [f"{f'{count} cards':>12}{'list':>10}{'Ratio':>8}" for count in CARD_COUNTS]
    print(f"{'Row':<24}{''.join(headings)}")
    for cls, operations in OPERATIONS_BY_COLLECTION.items():
        for operation in operations:
            if is_selected(row_name := f"{cls.__name__}.{operation.name}"):
                columns = [
                    measure_collection_operation(operation, cls, count) for count in CARD_COUNTS
                ]
                print(f"{row_name:<24}{''.join(columns)}".rstrip())
