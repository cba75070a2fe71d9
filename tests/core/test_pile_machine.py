import operator

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from cardkit import (
    Pile,
)

item_values = st.integers(0, 4)
positions = st.integers(-9, 9)
slices = st.builds(
    slice, st.none() | positions, st.none() | positions, st.none() | st.integers(-2, 2)
)
indices = positions | slices | st.sampled_from(["0", 1.0, None])


class PileAgainstList(RuleBasedStateMachine):
    """Each call returns the same value as on a list, or raises the same class of error."""

    @initialize(initial_items=st.lists(item_values, max_size=8))
    def create_pile(self, initial_items):
        self.pile, self.model = Pile(initial_items), initial_items

    def assert_same_result(self, call):
        try:
            expected = call(self.model)
        except (IndexError, TypeError, ValueError) as error:
            with pytest.raises(type(error)):
                call(self.pile)
        else:
            assert call(self.pile) == expected

    @rule(index=indices, operation=st.sampled_from([operator.getitem, operator.delitem]))
    def get_or_delete(self, index, operation):
        self.assert_same_result(lambda items: operation(items, index))

    @rule(index=indices, value=item_values | st.lists(item_values, max_size=3).map(tuple))
    def assign(self, index, value):
        if getattr(index, "step", None) == 0:
            value = ()  # With two invalid arguments, either error would be correct.
        self.assert_same_result(lambda items: operator.setitem(items, index, value))

    @rule(index=slices)
    def assign_itself(self, index):
        self.assert_same_result(lambda items: operator.setitem(items, index, items))

    @rule(index=positions | st.just("0"), item=item_values)
    def insert(self, index, item):
        self.assert_same_result(lambda items: items.insert(index, item))

    @rule(
        operation=st.sampled_from(["append", "remove", "count", "__contains__"]), item=item_values
    )
    def call_with_item(self, operation, item):
        self.assert_same_result(operator.methodcaller(operation, item))

    @rule(item=item_values, bounds=st.lists(positions, max_size=2))
    def index(self, item, bounds):
        self.assert_same_result(lambda items: items.index(item, *bounds))

    @rule(index=st.lists(positions, max_size=1))
    def pop(self, index):
        self.assert_same_result(lambda items: items.pop(*index))

    @rule(operand=st.lists(item_values, max_size=3) | item_values)
    def extend(self, operand):
        self.assert_same_result(lambda items: items.extend(operand))
        self.assert_same_result(lambda items: operator.iadd(items, operand) is items)

    @rule(operand=st.lists(item_values, max_size=3) | item_values | st.just((1,)))
    def add(self, operand):
        self.assert_same_result(lambda items: list(items + operand))

    @precondition(lambda self: len(self.model) < 20)
    @rule(times=st.integers(-1, 2) | st.just(1.0))
    def multiply(self, times):
        self.assert_same_result(lambda items: (list(items * times), list(times * items)))
        self.assert_same_result(lambda items: operator.imul(items, times) is items)

    @rule(operation=st.sampled_from(["reverse", "clear"]))
    def reverse_or_clear(self, operation):
        self.assert_same_result(operator.methodcaller(operation))

    @precondition(lambda self: all(isinstance(item, int) for item in self.model))
    @rule(key=st.sampled_from([None, lambda item: item % 2]), reverse=st.booleans())
    def sort(self, key, reverse):
        self.assert_same_result(lambda items: items.sort(key=key, reverse=reverse))

    @rule()
    def mutate_copy(self):
        self.assert_same_result(lambda items: items.copy().pop())

    @invariant()
    def check_pile_equals_model(self):
        assert (list(self.pile), len(self.pile)) == (self.model, len(self.model))
        assert list(reversed(self.pile)) == self.model[::-1]


TestPileAgainstList = PileAgainstList.TestCase
