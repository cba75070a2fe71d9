"""An in-memory replacement for stdin or stdout."""

import io


class FakeStream(io.StringIO):
    """A `StringIO` with the members that a program uses to make its terminal show the suits."""

    encoding = "utf-8"

    def reconfigure(self, **_settings: object) -> None:
        """Accept the settings that a real stream does."""
