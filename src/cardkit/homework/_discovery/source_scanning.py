"""Find the classes, imports and file names in source code, even if it does not compile.

This runs in the grader's own process, so it uses `tokenize` rather than `ast`. The tokenizer takes
linear time, does not recurse, and accepts most syntax errors.
"""

import io
import tokenize
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, takewhile
from tokenize import TokenInfo

type _Statement = list[TokenInfo]

# A lone surrogate, which some codecs produce, raises UnicodeError.
_TOKENIZER_ERRORS = (tokenize.TokenError, SyntaxError, UnicodeError)
_LAYOUT_TOKEN_TYPES = frozenset(
    [tokenize.COMMENT, tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER]
)
_BRACKET_DEPTH_CHANGES = frozendict({"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1})
_IMPORT_FUNCTION_NAMES = frozenset(["import_module", "__import__"])
_STRING_PREFIX_LETTERS = "bBrRuU"


@dataclass(frozen=True)
class ClassHeader:
    """A class's name, and the unqualified name of its first base or ""."""

    name: str
    base_name: str


@dataclass(frozen=True)
class SourceSummary:
    """Everything that discovery needs to know about one source file."""

    classes: tuple[ClassHeader, ...]
    function_names: frozenset[str]
    imported_modules: frozenset[str]
    """The first component of each imported module's name."""
    path_components: frozenset[str]
    """The parts of string literals that could name a data file or a directory."""
    class_statements: frozenset[tuple[str, ...]]
    """The tokens of each statement in a top-level class, except signatures and docstrings."""


def scan_source(source: str) -> SourceSummary:
    """Summarize `source`. If the tokenizer rejects it, tokenize each line separately instead."""
    # The tokenizer warns about invalid escape sequences, which are no concern of the teacher's.
    with warnings.catch_warnings(action="ignore"):
        try:
            return _summarize_statements(_split_statements(_tokenize_text(source)))
        except _TOKENIZER_ERRORS:
            return _summarize_statements(_split_statements(_tokenize_each_line(source)))


def _tokenize_text(text: str) -> Iterator[TokenInfo]:
    return tokenize.generate_tokens(io.StringIO(text).readline)


def _tokenize_each_line(source: str) -> Iterator[TokenInfo]:
    """Yield the tokens of each line as far as its first error, followed by a NEWLINE token."""
    line_end = TokenInfo(tokenize.NEWLINE, "", (0, 0), (0, 0), "")
    for line in filter(None, source.split("\n")):
        with suppress(*_TOKENIZER_ERRORS):
            yield from _tokenize_text(line)
        yield line_end


def _split_statements(tokens: Iterable[TokenInfo]) -> Iterator[_Statement]:
    """Split `tokens` at each logical line's end, and at each `;` or `:` outside brackets."""
    statement: _Statement = []
    bracket_depth = 0
    for token in tokens:
        operator = token.string if token.type == tokenize.OP else ""
        bracket_depth += _BRACKET_DEPTH_CHANGES.get(operator, 0)
        if token.type == tokenize.NEWLINE or (operator in (";", ":") and bracket_depth == 0):
            if statement:
                yield statement
            statement, bracket_depth = [], 0
        elif token.type not in _LAYOUT_TOKEN_TYPES:
            statement.append(token)


def _summarize_statements(statements: Iterable[_Statement]) -> SourceSummary:
    classes = []
    function_names = set()
    imported_modules: set[str] = set()
    path_components: set[str] = set()
    class_statements = set()
    is_in_class = False
    for statement in statements:
        words = [token.string for token in statement]
        _, column = statement[0].start
        if column == 0:
            is_in_class = words[0] == "class"
        match words:
            case ["class", class_name, *_]:
                classes.append(ClassHeader(class_name, _find_base_name(words)))
            case ["def", function_name, *_]:
                function_names.add(function_name)
            case [first_word, *_] if is_in_class and first_word != "@":
                if any(token.type != tokenize.STRING for token in statement):
                    class_statements.add(tuple(words))
        imported_modules.update(filter(str.isidentifier, _find_imported_modules(words)))
        path_components.update(_find_path_components(statement))
    return SourceSummary(
        tuple(classes),
        frozenset(function_names),
        frozenset(imported_modules),
        frozenset(path_components),
        frozenset(class_statements),
    )


def _find_base_name(header_words: Sequence[str]) -> str:
    """Return the last component of the first base's name: `C` for `class A(b.C, D)`."""
    if "(" not in header_words:
        return ""
    base_words = header_words[header_words.index("(") + 1 :]
    dotted_name = list(takewhile(lambda word: word == "." or word.isidentifier(), base_words))
    return dotted_name[-1] if dotted_name else ""


def _find_imported_modules(words: Sequence[str]) -> list[str]:
    """Return the first component of the name of each module that one statement imports."""
    match words[1:] if words[0] == "lazy" else words:
        case ["import", *names]:
            return _select_list_items(names)
        case ["from", *clause]:
            match [word for word in clause if word not in (".", "...", "(")]:
                case ["import", *names]:  # from . import card, deck
                    return _select_list_items(names)
                case [module_name, *_]:
                    return [module_name]
    calls = zip(words, words[1:], words[2:], strict=False)
    return [
        _strip_quotes(argument).partition(".")[0]
        for function_name, bracket, argument in calls
        if function_name in _IMPORT_FUNCTION_NAMES and bracket == "("
    ]


def _select_list_items(words: Sequence[str]) -> list[str]:
    """Return the first word of each comma-separated item: `a` and `c` for `a.b, c as d`."""
    return [word for previous_word, word in pairwise([",", *words]) if previous_word == ","]


def _find_path_components(statement: _Statement) -> Iterator[str]:
    """Split each string literal at its path separators: `data` and `log` for "data/log"."""
    for token in statement:
        if token.type in (tokenize.STRING, tokenize.FSTRING_MIDDLE):
            text = _strip_quotes(token.string) if token.type == tokenize.STRING else token.string
            yield from filter(None, text.replace("\\", "/").split("/"))


def _strip_quotes(literal: str) -> str:
    return literal.lstrip(_STRING_PREFIX_LETTERS).strip("'\"")
