"""Regular expressions to test with, and a limit on the time that they may take."""

import contextlib
import random
import signal

REFUSED = [
    *("(", "a)|(b", "(?=a)", "(?<!a)b", r"(a)\1", "a++", "a{1001}", r"\Z", "[a", "*"),
    *("([a-z]{1,63}[.]){1,20}io", r"\p{Nonsense}", r"\Qa", r"a\C", "(?<name>a)", "(?P<é>a)", "a{99999999999}"),
]
_PIECES = r"""
a a b b A _ 1 é . . - ] { } ^ $ | | * + ? *? +? ?? {2} {0} {1,} {0,2} {1,2}? {,2} {01} {2,1} ( ) (?i) (?-i) (?s) (?m)
(?U) (?i-) \d \D \w \W \s \S \b \B \A \z \. \_ \- \n \t \v \x61 \x{e9} \141 \0 \8 \e \C \Qa.\E \Qab\E \Q\E \Q \E \pL \PL
\pN \p{Lu} \p{^Ll} \P{^Ll} \p{Any} \p{Latin} \p{Greek} \p{Common} \pP [ab] [^a] [a-b] [^A-Z_] []a] [^]] [a-] [-a] [b-a]
[\d-a] [\W1] [^\W_] [[:alpha:]] [[:^lower:]] [^[:punct:]] [[:space:]] [[:nope:]] [\x41-\x{62}] [\pL1] [+-[:alpha:]] [
""".split()  # noqa: SIM905
_GROUPS = ("(", "(", "(?:", "(?i:", "(?P<name{}>")


def generated(count):
    """Patterns of all of RE2's syntax, right and wrong. Always the same ones."""
    chance = random.Random(1)

    def piece(depth):
        if depth < 2 and chance.random() < 0.25:
            opening = chance.choice(_GROUPS).format(chance.getrandbits(32))
            return f"{opening}{sequence(depth + 1)}){chance.choice(['', '', '*', '+', '?', '{2}'])}"
        return chance.choice(_PIECES) + chance.choice(["", "", "", "*", "?"])

    def sequence(depth):
        return "".join(piece(depth) for _ in range(chance.randint(1, 3)))

    return [sequence(0) for _ in range(count)]


@contextlib.contextmanager
def in_time(seconds=5):
    """Fails instead of hanging. It counts processor time, so a busy machine does not matter."""

    def expired(*_):
        raise AssertionError(f"still running after {seconds} s")

    earlier = signal.signal(signal.SIGVTALRM, expired)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)
