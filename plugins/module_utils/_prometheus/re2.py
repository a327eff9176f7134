"""Regular expressions as Prometheus reads them: RE2, matched against the whole value.

One that Prometheus refuses stops it from loading its whole configuration, so each is checked here first.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Mapping

from .._core.errors import MissingLibraryError
from . import re2_syntax
from .re2_matcher import Matcher

try:
    import re2 as google_re2
except ImportError as error:  # as in a pod, which only matches patterns that the controller has checked
    _IMPORT_ERROR: ImportError | None = error
else:
    _IMPORT_ERROR = None

_MAX_REPEAT = 1000
_MAX_NESTING = 240  # Go allows a syntax tree 1000 levels, and one group can take four
_MAX_MEMORY = 32 << 20  # for the compiled pattern; the default refuses some that Go takes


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
    for token in re2_syntax.tokens(pattern):
        if token == "(" and result.endswith("$"):
            token = "(?:"
        elif token.startswith(r"\Q"):
            token = token.replace("$(", r"$\E\Q(")
        result += token.replace("$(", r"$\(")
    return result or "()"


@functools.lru_cache(maxsize=4096)
def problem(pattern: str) -> str | None:
    """Why Prometheus would refuse the pattern."""
    if _IMPORT_ERROR:
        raise MissingLibraryError(_IMPORT_ERROR, "google-re2")
    options = google_re2.Options()
    options.log_errors = False
    options.max_mem = _MAX_MEMORY
    try:
        google_re2.compile(pattern, options)
    except google_re2.error as error:
        cause = str(error.args[0].decode(errors="replace"))
        if cause.startswith("invalid repetition size"):
            return f"{cause}; a count may be at most {_MAX_REPEAT}, and nested counts multiply"
        return cause
    except UnicodeEncodeError:
        return "it is not valid UTF-8"
    return _problem_in_go(pattern)


def _problem_in_go(pattern: str) -> str | None:
    """What google-re2 takes, but the RE2 of Go in some Prometheus that we support does not."""
    depth = 0
    for token in re2_syntax.tokens(pattern):
        if token == r"\C":
            return r"invalid escape sequence: \C"
        if token.startswith(r"\Q") and not token.endswith(r"\E"):
            return r"\Q has no \E"
        if token.startswith("(?") and "<" in token and not re.fullmatch(r"\(\?P<\w+>", token, re.ASCII):
            return f"{token} must have the form (?P<name>, with a name in ASCII"
        repeat = re2_syntax.REPEAT.fullmatch(token)
        if repeat and any(len(count) > len(str(_MAX_REPEAT)) for count in repeat.groups("")):
            return f"invalid repetition size: {token}"
        if token == ")":
            depth -= 1
        elif token.startswith("(") and not token.endswith(")"):
            depth += 1
        if depth > _MAX_NESTING:
            return f"its groups are nested more than {_MAX_NESTING} deep"
    return None


def matches(pattern: str, value: str) -> bool:
    """For a pattern without a `problem`."""
    return groups(pattern, value) is not None


@functools.lru_cache(maxsize=16384)  # a scrape brings the same values as the one before
def groups(pattern: str, value: str) -> Mapping[str, str] | None:
    """What each group takes of `value`, by its number and by its name. None if the pattern does not match."""
    if is_name(pattern):
        return {"0": value} if value == pattern else None
    return _matcher(pattern).groups(value)


_matcher = functools.lru_cache(maxsize=1024)(Matcher)
