import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.blindspot.openshift.plugins.module_utils._model import re2


@given(st.text("a1 .+*?()|[]{}^$\\-;\n\x00\u2028é\U0001f600"))
def test_an_escaped_value_matches_itself_and_nothing_longer(value):
    assert re2.matches(re2.escape(value), value)
    assert not re2.matches(re2.escape(value), value + "x")


@pytest.mark.parametrize(
    ("pattern", "hit", "miss"),
    [
        ("a(?i)b", "aB", "AB"),
        ("((?i)a)b", "Ab", "AB"),
        ("[[:alpha:]_]+", "a_Z", "a1"),
        ("[[:^digit:]]", "a", "1"),
        (r"\Qa.b\E", "a.b", "axb"),
        (r"\pL+\z", "ab", "a1"),
        ("a{,2}", "a{,2}", "aa"),
        ("a{2,3}?", "aaa", "a"),
        (r"\x{61}\142", "ab", "aa"),
    ],
)
def test_patterns_mean_what_they_do_in_re2(pattern, hit, miss):
    assert re2.matches(pattern, hit)
    assert not re2.matches(pattern, miss)


@pytest.mark.parametrize("pattern", ["(", "a)|(b", "(?=a)", "(?<!a)b", r"(a)\1", "a++", "a{1001}", r"\Z", "[a", "*"])
def test_what_prometheus_would_refuse_is_a_problem(pattern):
    assert re2.problem(pattern)


def test_the_operator_gets_no_empty_pattern_and_nothing_like_a_variable():
    assert [re2.for_operator(pattern) for pattern in ("", r"\$(A)", "[$(A)]")] == ["()", r"\$(?:A)", r"[$\(A)]"]
