"""Turns a pattern that is meant as Rust and RE2 read it into one that means the same in Ruby."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ..._prometheus import re2, re2_syntax
from .parts import UnsupportedError

_UNICODE = {"d": "Nd", "s": "Space", "w": "Word"}  # Ruby's own are ASCII
_MEMBER = re.compile(r"\[:\^?[a-z]+:\]|\\(?:[pPx]\{[^}]*\}|[pP].|x..|.)|&&|--|~~|.", re.S)
_FLAGS = re.compile(r"\(\?([imsU]*)(?:-([imsU]*))?([:)])")


@dataclass
class _Group:
    flags: set[str] = field(default_factory=set)
    cased: bool = False  # whether a group of our own, for the flag i, is open within it


def for_ruby(where: str, pattern: str) -> str:
    tokens = ["(" if re.fullmatch(r"\(\?P?<\w+>", token) else token for token in re2_syntax.tokens(pattern)]
    try:
        if problem := re2.problem("".join(tokens)):
            raise UnsupportedError(problem)
        return _translated(tokens)
    except UnsupportedError as error:
        raise UnsupportedError(f"{where} cannot be used on Windows: {error}") from None


def _translated(tokens: list[str]) -> str:
    """In Ruby, a flag in the middle would take the following alternatives into a group. So i is set for each."""
    result, groups = "", [_Group()]

    def close() -> str:
        return ")" if groups[-1].cased else ""

    def reopen() -> str:
        return ("(?i:" if "i" in groups[-1].flags else "(?-i:") if groups[-1].cased else ""

    for token in tokens:
        if flags := _FLAGS.fullmatch(token):
            changed = _Group((groups[-1].flags | set(flags[1])) - set(flags[2] or ""), cased=True)
            if flags[3] == ":":
                result += "(?:"
                groups.append(changed)
            else:
                result += close()
                groups[-1] = changed
            result += reopen()
        elif token == "(":
            result += "(?:"
            groups.append(_Group(groups[-1].flags))
        elif token == ")":
            result += close() + ")"
            groups.pop()
        elif token == "|":
            result += close() + "|" + reopen()
        else:
            result += _single(token, groups[-1].flags)
    return result + close()


def _single(token: str, flags: set[str]) -> str:
    if re2_syntax.REPEAT.fullmatch(token):
        greedy = token[0] + token[1:].removesuffix("?")
        is_exact = re.fullmatch(r"\{\d+\}", greedy)  # after which Ruby would read ? as "optional"
        return f"{greedy}?" if (token != greedy) != ("U" in flags) and not is_exact else greedy
    if token.startswith("["):
        return _class(token)
    if token.startswith("\\"):
        return _escape(token)
    lines = {"^": r"(?<![^\n])", "$": r"(?![^\n])"} if "m" in flags else {"^": r"\A", "$": r"\z"}
    return {**lines, ".": "(?m:.)" if "s" in flags else ".", "{": r"\{", "}": r"\}", "]": r"\]"}.get(token, token)


def _class(token: str) -> str:
    start = "[^" if token.startswith("[^") else "["
    members = _MEMBER.findall(token[len(start) : -1])
    if {"[", "&&", "--", "~~"} & set(members):
        raise UnsupportedError(f"{token} combines classes")
    inner = "".join(_escape(one) if one[0] == "\\" else r"\]" if one == "]" else one for one in members)
    return f"(?a:{start}{inner}])"  # as in Rust, [:alpha:] is then ASCII


def _escape(token: str) -> str:
    letter, rest = token[1], token[2:].strip("{}")
    if letter.lower() in _UNICODE:
        return rf"\{'P' if letter.isupper() else 'p'}{{{_UNICODE[letter.lower()]}}}"
    if letter in "pPx":
        return rf"\{'u' if letter == 'x' else letter}{{{rest}}}"
    if letter in "<>Q" or letter.isdigit():
        raise UnsupportedError(f"{token[:2]} is not supported")
    return token
