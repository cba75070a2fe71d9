"""Parse a chart from text or from several files, by running each stage in order."""

import os
from collections.abc import Sequence
from pathlib import Path

from cardkit._charts import grid
from cardkit._charts.parsing.advice import check_advice
from cardkit._charts.parsing.builder import build_codes
from cardkit._charts.parsing.entries import collect_entries
from cardkit._charts.parsing.heading_grammar import Heading, parse_file_name
from cardkit._charts.parsing.sections import Document, parse_document
from cardkit._charts.parsing.tokenizer import detect_separator, tokenize_text
from cardkit._support.text_files import read_text
from cardkit._support.validation import check_text, quote_text
from cardkit.errors import ParseError

_DEFAULT_SOURCE_NAME = "the chart"


def parse_chart(text: str) -> grid.Cells:
    """Return the codes of the chart in `text`, or raise `ParseError`."""
    return _merge_documents([_parse_source(text, _DEFAULT_SOURCE_NAME, Heading())])


def read_chart_files(paths: Sequence[str | os.PathLike[str]]) -> grid.Cells:
    """Return the codes of a chart that is split across files, whose names act as headings."""
    documents = []
    for path in map(Path, paths):
        source_name = quote_text(path.name)
        try:
            text = read_text(path)
        except ParseError as error:
            raise ParseError(f"{source_name}: {error}") from None
        documents.append(_parse_source(text, source_name, parse_file_name(path.stem)))
    return _merge_documents(documents)


def _parse_source(text: str, source_name: str, file_heading: Heading) -> Document:
    check_text(source_name, text)
    lines = tokenize_text(text, source_name, detect_separator(text))
    document = parse_document(lines, file_heading)
    if not document.rows and not document.missing_plays:
        location = "" if source_name == _DEFAULT_SOURCE_NAME else f" in {source_name}"
        raise ParseError(
            f"found no chart{location}: expected a header of upcards, 2 to A,"
            " and a row for each hand"
        )
    return document


def _merge_documents(documents: Sequence[Document]) -> grid.Cells:
    codes = build_codes(collect_entries(documents))
    for document in documents:
        check_advice(document.notes, codes)
    return codes
