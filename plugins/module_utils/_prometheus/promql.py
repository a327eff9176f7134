"""Parses PromQL with promql-parser, alike on every version of it that we support."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from .._core.errors import InputError, MissingLibraryError
from . import re2
from .selectors import NAME, Matcher, Selector

try:
    import promql_parser
except ImportError as error:
    _IMPORT_ERROR: ImportError | None = error
else:
    _IMPORT_ERROR = None

MAX_LENGTH = 16 * 1024
MAX_NESTING = 64
MAX_OPERATORS = 256

_COMMENT_OR_STRING = re.compile(r"""#[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`""")
_ESCAPE = re.compile(rb"\\(x[0-9a-fA-F]{2}|[0-3][0-7]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)")
_OPERATORS = {"MatchOp.Equal": "=", "MatchOp.NotEqual": "!=", "MatchOp.Re": "=~", "MatchOp.NotRe": "!~"}


class PromQLError(InputError):
    """Holds the cause alone. The caller says which selector or rule it is about."""


@dataclass(frozen=True)
class Query:
    """A syntax tree whose strings are numbered placeholders.

    The parser's versions disagree about escapes, and all check patterns by Rust's rules, not RE2's.
    So it never sees a string's content.
    """

    root: Any
    strings: tuple[str, ...]

    def string(self, placeholder: str) -> str:
        return self.strings[int(placeholder.rstrip("|"))] if placeholder else ""

    def selector(self, node: Any) -> Selector:
        if node.matchers.or_matchers:
            raise PromQLError("Prometheus has no `or` between matchers")
        matchers = [Matcher(NAME, "=", node.name)] if node.name else []
        for found in node.matchers.matchers:
            if not re2.is_name(found.name):
                raise PromQLError("quoted names need Prometheus 3")
            matcher = Matcher(found.name, _OPERATORS[str(found.op)], self.string(found.value))
            problem = re2.problem(matcher.value) if matcher.operator.endswith("~") else None
            if problem:
                raise PromQLError(f"the pattern for {matcher.label} is wrong: {problem}")
            matchers.append(matcher)
        return Selector(tuple(matchers))


def kind(node: Any) -> str:
    return type(node).__name__


def parse(text: str) -> Query:
    if _IMPORT_ERROR:
        raise MissingLibraryError(_IMPORT_ERROR, "promql-parser")
    if len(text) > MAX_LENGTH:
        raise PromQLError(f"it is longer than {MAX_LENGTH} characters")
    strings: list[str] = []

    def lift(match: re.Match[str]) -> str:
        if match[0].startswith("#"):
            return ""
        strings.append(_unquote(match[0]))
        # The parser refuses a selector that absent labels satisfy, so a placeholder mimics its string in that.
        if not strings[-1]:
            return '""'
        is_pattern = text[: match.start()].rstrip().endswith("~")
        takes_empty = is_pattern and not re2.problem(strings[-1]) and re2.matches(strings[-1], "")
        return f'"{len(strings) - 1}{"|" if takes_empty else ""}"'

    skeleton = _COMMENT_OR_STRING.sub(lift, text)
    _check_shape(skeleton)
    try:
        return Query(promql_parser.parse(skeleton), tuple(strings))
    except ValueError as error:
        raise PromQLError(str(error)) from None


def parse_selector(text: str) -> Selector:
    query = parse(text)
    if kind(query.root) != "VectorSelector" or query.root.offset is not None or query.root.at is not None:
        raise PromQLError("it is an expression, not a plain selector")
    return query.selector(query.root)


def group_labels(binary: Any) -> list[str]:
    """The labels of a group_left or group_right."""
    if hasattr(binary.modifier, "group_labels"):
        return list(binary.modifier.group_labels or ())
    # The last version with wheels for Python 3.9 shows them only in its debugging text, after both operands.
    return re.findall(r'"(\w+)"', repr(binary).rpartition("card:")[2].partition("matching:")[0])


def _check_shape(skeleton: str) -> None:
    """The parser recurses in native code, where too deep a tree is a crash, not an exception."""
    depth = 0
    for char in skeleton:
        depth += (char == "(") - (char == ")")
        if depth > MAX_NESTING:
            raise PromQLError(f"it is nested more than {MAX_NESTING} deep")
    if len(re.findall(r"[-+*/%^<>]|[=!]=(?!\s*\")|\b(?:and|or|unless|atan2)\b", skeleton, re.I)) > MAX_OPERATORS:
        raise PromQLError(f"it has more than {MAX_OPERATORS} operators")


def _unquote(literal: str) -> str:
    quote, body = literal[0], literal[1:-1]
    if quote == "`":
        return body
    simple = dict(zip(f"abfnrtv\\{quote}", f"\a\b\f\n\r\t\v\\{quote}"))

    def decode(match: re.Match[bytes]) -> bytes:
        code = match[1].decode("latin-1")
        if code in simple:
            return simple[code].encode()
        if len(code) == 1:
            raise PromQLError(f"\\{code} is not an escape; in a pattern, double the backslash")
        if code[0] in "uU":
            return chr(int(code[1:], 16)).encode()
        return bytes([int(code[1:], 16) if code[0] == "x" else int(code, 8)])

    try:
        return _ESCAPE.sub(decode, body.encode()).decode()
    except (ValueError, OverflowError):
        raise PromQLError("a string is not valid UTF-8") from None
