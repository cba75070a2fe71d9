"""The published basic strategy charts in tests/data/charts."""

from cardkit.casino import Chart
from tests.helpers import DATA_DIRECTORY


def read_published_chart(name, chart_class=Chart):
    return chart_class.read(DATA_DIRECTORY / "charts" / f"{name}.csv")
