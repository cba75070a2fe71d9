"""Tools for other projects' tests: `contracts` and `strategies`. Requires the `testing` extra."""

from cardkit._support.extras import require_extra

require_extra("testing", "hypothesis", "pytest")
