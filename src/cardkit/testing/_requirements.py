"""The requirements that the contracts check, each with the fix that a failure suggests."""

from enum import Enum

from cardkit._conformance import RequirementText


def _make_override_fix(member_name: str) -> str:
    return (
        f"Correct your {member_name}, or delete it to inherit a correct one. "
        "If you inherit it already, fix the other failed checks first."
    )


class Requirement(Enum):
    """A `statement` that a class must satisfy, and the `fix` for a class that does not."""

    def __init__(self, statement: str, fix: str) -> None:
        self.statement = statement
        self.fix = fix

    # Cards.

    PACK_HAS_CARDS = (
        "pack contains at least one card that is not a joker",
        "Set pack to a list of the cards that your class supports.",
    )
    MAKE_CARD = (
        "make_card returns an AbstractCard for each card in pack",
        "Correct make_card. If your class does not support this card, set pack in your test class "
        "to a list of the cards that it does support.",
    )
    RANK = (
        "rank is the Rank that was passed to make_card",
        "Store the rank on the instance, as a Rank.",
    )
    SUIT = (RequirementText.SUIT, "Store the suit on the instance, as a Suit.")
    VALUE = (RequirementText.VALUE, _make_override_fix("value"))
    BLACKJACK_SCORE = (RequirementText.BLACKJACK_SCORE, _make_override_fix("blackjack_score"))
    IS_ACE = (RequirementText.IS_ACE, _make_override_fix("is_ace"))
    CARD_STR = (RequirementText.CARD_STR, _make_override_fix("__str__"))
    CARD_REPR = ("repr returns a non-empty string", _make_override_fix("__repr__"))
    CARD_FORMAT = ("each format gives the same text as Card", _make_override_fix("__format__"))
    CARD_EQUALITY = (
        "cards of any class are equal exactly when their ranks and suits match",
        "Delete your __eq__ and __ne__ to inherit correct ones.",
    )
    NON_CARD_EQUALITY = (
        "a card is not equal to None or to a str",
        "Return NotImplemented from __eq__ for anything but an AbstractCard.",
    )
    CARD_HASH = (
        "equal cards of any class have the same hash",
        "Inherit both __eq__ and __hash__, or add `__hash__ = AbstractCard.__hash__`.",
    )

    # Hands.

    MAKE_HAND = (
        "make_hand returns an AbstractHand",
        "Subclass AbstractHand, implement its abstract members, and return a new instance.",
    )
    ADD_CARD = (
        "add_card accepts each card that make_card returns",
        "Correct add_card. If the hand holds only your own cards, override make_card.",
    )
    INDEPENDENT_HANDS = (
        RequirementText.INDEPENDENT_HANDS,
        "Create the list in __init__, not in the class body.",
    )
    CARD_ORDER = (
        "iteration yields every card, in the order in which they were added",
        "Append in add_card, and return iter() of that list from __iter__.",
    )
    INDEPENDENT_ITERATORS = (
        "two iterators over one hand are independent",
        "Return a new iterator from each call of __iter__, not self.",
    )
    READ_ONLY_QUERIES = (
        "reading a property or calling a query leaves the hand unchanged",
        "Do not sort, remove or add cards outside add_card; work on a copy of the list.",
    )
    HAND_LENGTH = ("len is the number of cards", "Return the length of the list from __len__.")
    NUM_CARDS = (RequirementText.NUM_CARDS, _make_override_fix("num_cards"))
    HARD_SCORE = (RequirementText.HARD_SCORE, _make_override_fix("hard_score"))
    SOFT_SCORE = (RequirementText.SOFT_SCORE, _make_override_fix("soft_score"))
    SCORE = (RequirementText.SCORE, _make_override_fix("score"))
    IS_BUST = (RequirementText.IS_BUST, _make_override_fix("is_bust"))
    IS_SOFT = ("is_soft means that score counts an ace as 11", _make_override_fix("is_soft"))
    IS_BLACKJACK = (
        "is_blackjack means 21 in exactly two cards",
        _make_override_fix("is_blackjack"),
    )
    DEALER_SHOWING = (RequirementText.DEALER_SHOWING, _make_override_fix("dealer_showing"))
    DEALER_SHOWING_ERROR = (
        "dealer_showing raises IllegalStateError if the hand has fewer than two cards",
        _make_override_fix("dealer_showing"),
    )
    CONTAINS_RANK = (
        "contains_rank is true for exactly the ranks in the hand",
        _make_override_fix("contains_rank"),
    )
    CONTAINS_RANK_TEXT = (
        "contains_rank also accepts a rank as text, such as 'K'",
        "Convert the argument with Rank(rank), or delete your contains_rank to inherit it.",
    )
    CONTAINS_CARD = (
        "`in` is true for exactly the cards that equal a card in the hand",
        _make_override_fix("__contains__"),
    )
    HAND_STR = (RequirementText.HAND_STR, _make_override_fix("__str__"))
    HAND_FORMAT = (
        "each format applies to every card, and joins the results with ', '",
        _make_override_fix("__format__"),
    )

    # Decks.

    MAKE_DECK = (
        "make_deck returns an AbstractDeck",
        "Subclass AbstractDeck, implement its abstract members, and return a new instance.",
    )
    FULL_PACK = (
        RequirementText.COMPLETE_PACK,
        "Fill the deck in __init__. If your deck is not the standard 52 cards, set pack in your "
        "test class to a list of its cards.",
    )
    UNSHUFFLED = (
        "every new deck has the same order",
        "Do not shuffle in __init__ or in make_deck.",
    )
    INDEPENDENT_DECKS = (
        RequirementText.INDEPENDENT_DECKS,
        "Create the list in __init__, not in the class body.",
    )
    DRAW_CARD = (
        "draw_card removes and returns one card, while any remain",
        "Remove the top card in draw_card, return that card, and count the rest in __len__.",
    )
    EMPTY_DECK = (
        RequirementText.EMPTY_DECK,
        "In draw_card, raise cardkit.IllegalStateError before any change if no cards remain.",
    )
    IS_EMPTY = ("is_empty means that no cards remain", _make_override_fix("is_empty"))
    DECK_STR = (RequirementText.DECK_STR, _make_override_fix("__str__"))
    DECK_FORMAT = ("a format with a width pads str", _make_override_fix("__format__"))
    DRAW_CARDS = (
        "draw_cards(n) removes the top n cards, and returns them as a list",
        _make_override_fix("draw_cards"),
    )
    DRAW_CARDS_ERROR = (
        "draw_cards raises IllegalStateError, and removes nothing, if too few cards remain",
        _make_override_fix("draw_cards"),
    )
    DEAL = (
        "deal removes the top cards, gives one to each hand in turn, and returns a list per hand",
        _make_override_fix("deal"),
    )
    DEAL_ERROR = (
        "deal raises IllegalStateError, and removes nothing, if too few cards remain",
        _make_override_fix("deal"),
    )
    SHUFFLE_KEEPS_CARDS = (
        RequirementText.SHUFFLE_KEEPS_CARDS,
        "Reorder the remaining cards in shuffle, without adding or removing any.",
    )
    SHUFFLE_IS_RANDOM = (
        RequirementText.SHUFFLE_IS_RANDOM,
        "Call random.shuffle on the deck's own list, and do not reseed between shuffles.",
    )
    RESET = (
        RequirementText.RESET_DECK,
        "Build a new list of the whole pack in reset_deck, and reset any other state.",
    )
