"""Splits an RE2 pattern into tokens, and says which characters a token stands for."""

from __future__ import annotations

import functools
import re
import unicodedata
from typing import Callable

Test = Callable[[str], bool]

_NAMED = r"\[:\^?[a-z]+:\]|\\[dDsSwW]|\\[pP](?:\{[^}]*\}|.)"
_ESCAPE = r"\\(?:x\{[^}]*\}|x..|[0-7]{1,3}|.)"
_CHARACTER = rf"{_ESCAPE}|[^\]]"
_MEMBER = re.compile(rf"({_NAMED})|({_ESCAPE}|.)(?:-({_CHARACTER}))?", re.DOTALL)
REPEAT = re.compile(r"(?:[*+?]|\{(0|[1-9][0-9]*)(?:,(0|[1-9][0-9]*)?)?\})\??")
# A bracket or a quotation may end with the pattern, so that a wrong pattern makes nothing here backtrack.
_TOKEN = re.compile(
    r"\\Q.*?(?:\\E|\Z)"
    rf"|\[\^?(?:\](?:-(?:{_CHARACTER}))?)?(?:{_NAMED}|(?:{_CHARACTER})(?:-(?:{_CHARACTER}))?)*(?:\]|\Z)"
    rf"|{_NAMED}|{_ESCAPE}|\(\?(?:[imsU-]*[:)]|P?<[^>]*>)|{REPEAT.pattern}|.",
    re.DOTALL,
)
_CONTROLS = dict(zip("afnrtv", "\a\f\n\r\t\v"))
_ASCII_CLASSES = {
    "d": "0-9",
    "s": "\t\n\f\r ",
    "w": "0-9A-Za-z_",
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "ascii": "\x00-\x7f",
    "blank": "\t ",
    "cntrl": "\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": "!-/:-@[-`{-~",
    "space": "\t-\r ",
    "upper": "A-Z",
    "word": "0-9A-Za-z_",
    "xdigit": "0-9A-Fa-f",
}


def tokens(pattern: str) -> list[str]:
    return [match[0] for match in _TOKEN.finditer(pattern)]


def quoted(token: str) -> str:
    r"""The text between \Q and \E."""
    return token[2:].removesuffix(r"\E")


@functools.lru_cache(maxsize=1024)
def characters(token: str, ignore_case: bool = False) -> Test:
    """For a literal, an escape or a class."""
    if not token.startswith("[") or token == "[":
        return _any_member(token, ignore_case)
    if token.startswith("[^"):
        return _negation(_any_member(token[2:-1], ignore_case))
    return _any_member(token[1:-1], ignore_case)


def _any_member(members: str, ignore_case: bool) -> Test:
    tests = [_member(named, low, high, ignore_case) for named, low, high in _MEMBER.findall(members)]
    return functools.lru_cache(maxsize=256)(lambda char: any(test(char) for test in tests))


def _member(named: str, low: str, high: str, ignore_case: bool) -> Test:
    test = _named(named) if named else _range(_literal(low), _literal(high or low))
    if ignore_case:
        test = _in_any_case(test)
    if named and named[1].isupper() != ("^" in named):
        return _negation(test)
    return test


def _named(token: str) -> Test:
    if token[1] in "pP":
        return functools.partial(_is_in_unicode_class, token[2:].strip("{^}"))
    return _any_member(_ASCII_CLASSES[token.strip("\\[:^]").lower()], ignore_case=False)


def _is_in_unicode_class(name: str, char: str) -> bool:
    category = unicodedata.category(char)
    if name == "Any":
        return True
    if len(name) <= 2 and name != "Yi":
        return category.startswith(name)
    # The standard library has no table of scripts. A letter's name begins with its script, which is exact for ASCII.
    if not category.startswith("L"):
        return name == "Common"
    return unicodedata.name(char, "").startswith("CJK" if name == "Han" else name.upper().replace("_", " "))


def _literal(token: str) -> str:
    if len(token) == 1:
        return token
    if token[1] == "x":
        return chr(int(token[2:].strip("{}"), 16))
    if token[1].isdigit():
        return chr(int(token[1:], 8))
    return _CONTROLS.get(token[1], token[1])


def _range(low: str, high: str) -> Test:
    return lambda char: low <= char <= high


def _in_any_case(test: Test) -> Test:
    return lambda char: any(test(form) for form in (char, char.lower(), char.upper()) if len(form) == 1)


def _negation(test: Test) -> Test:
    return lambda char: not test(char)
