"""Locate the text in an SVG file that a command wrote."""

from typing import NamedTuple
from xml.etree import ElementTree


class Position(NamedTuple):
    x: float
    y: float


def read_text_positions(svg_path):
    """Return the position of the first `<text>` element that contains each string."""
    positions = {}
    for element in ElementTree.parse(svg_path).getroot().findall(".//{*}text"):
        position = Position(float(element.get("x")), float(element.get("y")))
        positions.setdefault(element.text, position)
    return positions
