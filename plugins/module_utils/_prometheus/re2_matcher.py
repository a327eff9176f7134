"""Matches a valid RE2 pattern in time proportional to its size times the length of the text.

Pods have no RE2, and Python's `re` needs exponential time for patterns such as `([a-z]+_?)+_bucket`. This backtracks
too, and so finds the same groups, but it never tries one instruction twice at one position.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from . import re2_syntax

# Each instruction is one of these and an argument. Jumps are relative, so that code can be repeated by copying it.
_CHARACTER, _FORK, _JUMP, _SAVE, _ASSERT = range(5)
Code = list[tuple[int, Any]]
_COUNTS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_is_word = re2_syntax.characters(r"\w")


@dataclass
class _Group:
    """One whose closing parenthesis is still to come."""

    flags: frozenset[str]
    number: int | None = None
    branches: list[list[Code]] = field(default_factory=lambda: [[]])

    def code(self) -> Code:
        *earlier, last = ([step for item in branch for step in item] for branch in self.branches)
        end = sum(len(branch) + 2 for branch in earlier) + len(last)
        code: Code = []
        for branch in earlier:
            code += [(_FORK, (1, len(branch) + 2)), *branch]
            code.append((_JUMP, end - len(code)))
        code += last
        if self.number is None:
            return code
        return [(_SAVE, 2 * self.number), *code, (_SAVE, 2 * self.number + 1)]


def _with_flags(flags: frozenset[str], token: str) -> frozenset[str]:
    added, _minus, removed = token[2:-1].partition("-")
    return flags.union(added).difference(removed)


def _repeated(code: Code, token: str, flags: frozenset[str]) -> Code:
    def fork(more: int, fewer: int) -> tuple[int, Any]:
        is_lazy = token[1:].endswith("?") != ("U" in flags)
        return _FORK, (fewer, more) if is_lazy else (more, fewer)

    least, most = _counts(token)
    if most is None:
        loop = [*code, fork(-len(code), 1)]
        return code * (least - 1) + loop if least else [fork(1, len(loop) + 1), *loop]
    result = code * least
    for left in range(most - least, 0, -1):
        result += [fork(1, left * (len(code) + 1)), *code]
    return result


def _counts(token: str) -> tuple[int, int | None]:
    if token[0] in _COUNTS:
        return _COUNTS[token[0]]
    least, comma, most = token.strip("{}?").partition(",")
    if comma and not most:
        return int(least), None
    return int(least), int(most or least)


def _single(token: str, flags: frozenset[str]) -> Code:
    if token in ("^", "$") and "m" not in flags:
        token = r"\A" if token == "^" else r"\z"
    if token in ("^", "$", r"\A", r"\z", r"\b", r"\B"):
        return [(_ASSERT, token)]
    if token == ".":
        token = r"\p{Any}" if "s" in flags else r"[^\n]"
    return [(_CHARACTER, re2_syntax.characters(token, "i" in flags))]


def _holds(assertion: str, before: str, after: str) -> bool:
    """`before` and `after` are the characters around a position, or empty at an end of the text."""
    if assertion in (r"\b", r"\B"):
        return (_is_word(before) != _is_word(after)) == (assertion == r"\b")
    neighbour = before if assertion in ("^", r"\A") else after
    return not neighbour or (neighbour == "\n" and assertion in ("^", "$"))


class Matcher:
    def __init__(self, pattern: str) -> None:
        self._names = [""]  # of each numbered group
        open_groups = [_Group(frozenset(), 0)]
        for token in re2_syntax.tokens(pattern):
            self._add(token, open_groups)
        self._code = open_groups[0].code()

    def _add(self, token: str, open_groups: list[_Group]) -> None:
        group = open_groups[-1]
        items = group.branches[-1]
        if token == "|":
            group.branches.append([])
        elif token == ")":
            open_groups.pop()
            open_groups[-1].branches[-1].append(group.code())
        elif token == "(" or token.startswith("(?P<"):
            open_groups.append(_Group(group.flags, len(self._names)))
            self._names.append(token[4:-1])
        elif token.startswith("(?") and token.endswith(":"):
            open_groups.append(_Group(_with_flags(group.flags, token)))
        elif token.startswith("(?"):
            group.flags = _with_flags(group.flags, token)
        elif token.startswith(r"\Q"):
            items += [_single(rf"\x{{{ord(char):x}}}", group.flags) for char in re2_syntax.quoted(token)]
        elif re2_syntax.REPEAT.fullmatch(token):
            items[-1] = _repeated(items[-1], token, group.flags)
        else:
            items.append(_single(token, group.flags))

    def groups(self, text: str) -> dict[str, str] | None:
        """What each group took, by its number and by its name. None unless the whole text matches."""
        saved = self._run(text)
        if saved is None:
            return None
        positions: dict[int, int] = {}
        while saved:
            slot, position, saved = saved
            positions.setdefault(slot, position)
        found: dict[str, str] = {}
        for number, name in enumerate(self._names):
            found[str(number)] = text[positions.get(2 * number, 0) : positions.get(2 * number + 1, 0)]
            if name and not found.get(name):
                found[name] = found[str(number)]
        return found

    def _run(self, text: str) -> Any:
        """The saved positions of the first match as a linked list, the latest first."""
        code, width = self._code, len(text) + 1
        tried = bytearray(len(code) * width // 8 + 1)  # one bit for each instruction at each position
        pending: list[tuple[int, int, Any]] = [(0, 0, ())]
        while pending:
            counter, position, saved = pending.pop()
            while counter < len(code):
                byte, bit = divmod(counter * width + position, 8)
                if tried[byte] >> bit & 1:
                    break
                tried[byte] |= 1 << bit
                operation, argument = code[counter]
                step = 1
                if operation == _CHARACTER:
                    if position == len(text) or not argument(text[position]):
                        break
                    position += 1
                elif operation == _FORK:
                    step = argument[0]
                    pending.append((counter + argument[1], position, saved))
                elif operation == _JUMP:
                    step = argument
                elif operation == _SAVE:
                    saved = (argument, position, saved)
                elif not _holds(argument, text[position - 1 : position], text[position : position + 1]):
                    break
                counter += step
            if counter == len(code) and position == len(text):
                return saved
        return None
