"""Each stored object loads with exactly the attributes that a new object of its class has."""

import gc
import lzma
import pickle
from collections import defaultdict
from enum import Enum
from types import FunctionType, ModuleType

import pytest

from tests.helpers import DATA_DIRECTORY
from tests.tools import write_pickles

# The stored arrays name NumPy's former modules.
pytestmark = pytest.mark.filterwarnings("ignore:numpy.core.*is deprecated:DeprecationWarning")

PICKLE_PATHS = sorted((DATA_DIRECTORY / "saves").glob("*.pickle*"))


def load_stored_objects(path):
    data = path.read_bytes()
    loaded = pickle.loads(lzma.decompress(data) if path.suffix == ".xz" else data)
    return list(map(pickle.loads, loaded)) if "everything" in path.name else loaded


def iter_cardkit_objects(root):
    """Yield each instance of a cardkit class that is reachable from `root`."""
    visited, pending = {}, [root]
    while pending:
        value = pending.pop()
        if id(value) in visited or isinstance(value, type | ModuleType | FunctionType | Enum):
            continue
        visited[id(value)] = value
        pending += gc.get_referents(value)
        if type(value).__module__.startswith("cardkit."):
            yield value


def describe_attributes(value):
    """Return the name of an object's class, and the names of its attributes and slots."""
    state = object.__getstate__(value)
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    return type(value).__name__, frozenset([*(attributes or ()), *slots])


@pytest.fixture(scope="module")
def expected_attributes():
    attributes_by_class = defaultdict(set)
    # A Card from before interning loads as a private subclass, without the cached values.
    attributes_by_class["_UnpickledCard"].add(frozenset({"_rank", "_suit"}))
    for value in iter_cardkit_objects(list(map(pickle.loads, write_pickles.make_pickles()))):
        class_name, names = describe_attributes(value)
        attributes_by_class[class_name].add(names)
    return attributes_by_class


@pytest.mark.parametrize("path", PICKLE_PATHS, ids=lambda path: path.name)
def test_no_attribute_is_missing_or_left_over(path, expected_attributes):
    actual = set(map(describe_attributes, iter_cardkit_objects(load_stored_objects(path))))
    assert actual
    mismatches = [
        f"{class_name} differs by {[sorted(names ^ expected) for expected in candidates]}"
        for class_name, names in actual
        if names not in (candidates := expected_attributes[class_name])
    ]
    assert sorted(mismatches) == []
