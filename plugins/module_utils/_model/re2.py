"""Regular expressions as Prometheus reads them: RE2, matched against the whole value.

One that Prometheus refuses stops it from loading its whole configuration, so each is checked here first.
"""

from __future__ import annotations

import functools
import re
import warnings
from collections.abc import Iterable

_ESCAPE = r"\\(?:[pPx]\{[^}]*\}|[pP].|x..|0[0-7]{0,2}|[1-7][0-7]{1,2}|.)"
_TOKEN = re.compile(
    rf"\\Q.*?\\E|{_ESCAPE}|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\]"
    r"|\(\?(?:[imsU]*(?:-[imsU]+)?[:)]|P<\w+>)?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|.",
    re.DOTALL,
)
_CLASS_TOKEN = re.compile(rf"\[:\^?[a-z]+:\]|{_ESCAPE}|.", re.DOTALL)
_REPEAT = re.compile(r"(?:[*+?]|\{(\d+)(?:,(\d*))?\})\??")
_MAX_REPEAT = 1000
_POSIX_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "ascii": r"\x00-\x7f",
    "blank": r"\t ",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
    "word": r"\w",
    "xdigit": "0-9A-Fa-f",
}
_UNICODE_CLASSES = {"L": "A-Za-z", "Latin": "A-Za-z", "Ll": "a-z", "Lu": "A-Z", "N": "0-9", "Nd": "0-9"}


def escape(value: str) -> str:
    """The pattern that matches `value` alone."""
    return "".join(
        f"\\{char}" if char in r"\.+*?()|[]{}^$" else char if char.isprintable() else f"\\x{{{ord(char):x}}}"
        for char in value
    )


def is_name(pattern: str) -> bool:
    """Whether the pattern is one metric's name, and so matches nothing else."""
    return bool(re.fullmatch(r"[A-Za-z_:][A-Za-z0-9_:]*", pattern))


def any_of(patterns: Iterable[str]) -> str:
    # The group keeps a flag such as (?i) from reaching the next alternative.
    return "|".join(f"(?:{pattern})" if "(?" in pattern else pattern for pattern in sorted(set(patterns)))


def for_operator(pattern: str) -> str:
    """The same pattern, in a form that survives prometheus-operator.

    That reads an empty one as the default, which matches everything, and its reloader takes $(NAME) for a variable.
    """
    result = ""
    for token in _TOKEN.findall(pattern):
        if token == "(" and result.endswith("$"):
            token = "(?:"
        elif token.startswith(r"\Q"):
            token = escape(token[2:-2])
        result += token.replace("$(", r"$\(")
    return result or "()"


def problem(pattern: str) -> str | None:
    """Why Prometheus would refuse the pattern."""
    try:
        compiled(pattern)
    except (re.error, ValueError, OverflowError, RecursionError) as error:
        return str(getattr(error, "msg", error))
    return None


def matches(pattern: str, name: str) -> bool:
    """For names of metrics and jobs: Unicode classes are known only as far as ASCII letters and digits go."""
    return bool(compiled(pattern).fullmatch(name))


@functools.lru_cache(maxsize=4096)
def compiled(pattern: str) -> re.Pattern[str]:
    parts: list[str] = []
    open_flags = [0]  # for each open group, the (?i) that Python can only express as further groups
    after_repeat = False
    for token in _TOKEN.findall(pattern):
        repeat = _REPEAT.fullmatch(token)
        if repeat and (after_repeat or any(int(count or 0) > _MAX_REPEAT for count in repeat.groups())):
            raise ValueError(f"a repeat is doubled or exceeds {_MAX_REPEAT}")
        after_repeat = bool(repeat)
        if token == "(?":
            raise ValueError("RE2 has no look-around and no such group")
        if token.startswith("(?") and token.endswith(")"):
            open_flags[-1] += 1
            token = token[:-1] + ":"
        elif token.startswith("("):
            open_flags.append(0)
        elif token == ")":
            if len(open_flags) == 1:
                raise ValueError("unbalanced parenthesis")
            token *= 1 + open_flags.pop()
        parts.append(token if repeat else _translate(token))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)  # about [a||b], which RE2 reads as Python does today
        return re.compile("".join(parts) + ")" * open_flags[0], re.ASCII)


def _translate(token: str) -> str:
    if token.startswith("(?") and token.endswith(":"):
        return token.replace("U", "").replace("-:", ":")
    if token.startswith(r"\Q") and len(token) > 2:
        return re.escape(token[2:-2])
    if token.startswith("[") and len(token) > 1:
        return f"[{''.join(map(_class_member, _CLASS_TOKEN.findall(token[1:-1])))}]"
    if token.startswith((r"\p", r"\P")):
        return f"[{_class_member(token)}]"
    if token in (r"\A", r"\b", r"\B"):
        return token
    return {r"\z": r"\Z", "{": r"\{"}.get(token) or _class_member(token)


def _class_member(token: str) -> str:
    if token.startswith("[:"):
        if token.strip("[:^]") not in _POSIX_CLASSES:
            raise ValueError(f"unknown class {token}")
        return _ascii_members(_POSIX_CLASSES[token.strip("[:^]")], negated="^" in token)
    if token.startswith((r"\p", r"\P")):
        members = _UNICODE_CLASSES.get(token[2:].strip("{^}"), r"\x80")
        return _ascii_members(members, negated=(token[1] == "P") != ("^" in token))
    if token.startswith(r"\x{"):
        return re.escape(chr(int(token[3:-1], 16)))
    if len(token) == 2 and token[1] not in "0afnrtvdDsSwW" and (token[1].isalnum() or not token.isascii()):
        raise ValueError(f"RE2 has no escape {token}")
    return token


def _ascii_members(members: str, negated: bool) -> str:
    codes = [code for code in range(129) if bool(re.match(f"[{members}]", chr(code), re.ASCII)) != negated]
    return "".join(f"\\x{code:02x}" for code in codes)
