import re2
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.blindspot.openshift.plugins.module_utils._prometheus.re2 import problem
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.forwarder.patterns import for_ruby
from support.ruby import ruby

PIECES = (
    r"a b A ^ $ . | (a|B) (?i) (?-i) (?m) (?s) (?i:a|b) (?P<n>a) a* b+? a{2}? \d \W \s \b [^a] [[:upper:]\d] \x41 \n"
)
TEXTS = ["", "a", "B", "ab", "Ab", "aa", "a\n", "\nb", "a\nb", "b 1", "bA"]


def matches(patterns, texts):
    code = "given[0].map { |source| Regexp.new(source).then { |pattern| given[1].map { pattern.match?(_1) } } }"
    return ruby(code, [[for_ruby("it", pattern) for pattern in patterns], texts])


@settings(max_examples=6)
@given(
    st.lists(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=6).map("".join), min_size=150, max_size=150)
)
def test_ruby_matches_what_re2_does(patterns):
    valid = [pattern for pattern in patterns if not problem(pattern) and pattern.count("<n>") < 2]
    expected = [[bool(re2.search(pattern, text)) for text in TEXTS] for pattern in valid]
    assert dict(zip(valid, matches(valid, TEXTS))) == dict(zip(valid, expected))


def test_classes_are_unicode_as_in_rust():
    assert matches([r"^\w$", "[[:alpha:]]", r"\pL", r"\x{e9}", "(?i)É"], ["é"]) == [
        [True],
        [False],
        [True],
        [True],
        [True],
    ]
