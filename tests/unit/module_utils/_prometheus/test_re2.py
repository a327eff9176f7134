import itertools
import re

import pytest
import re2 as google_re2
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import MissingLibraryError
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift import metrics_sets
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.components import BY_KEY
from ansible_collections.blindspot.openshift.plugins.module_utils._prometheus import re2
from support import patterns
from support.patterns import in_time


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


@pytest.mark.parametrize("pattern", patterns.REFUSED)
def test_what_prometheus_would_refuse_is_a_problem(pattern):
    assert re2.problem(pattern)


def test_the_operator_gets_no_empty_pattern_and_nothing_like_a_variable():
    assert [re2.for_operator(pattern) for pattern in ("", r"\$(A)", "[$(A)]")] == ["()", r"\$(?:A)", r"[$\(A)]"]


@pytest.mark.parametrize(("pattern", "value"), [(r"\Q$(A)\E", "$(A)"), (r"a{\Q2\E}", "a{2}"), (r"a+\Q\E*", "aa")])
def test_quoted_text_keeps_its_meaning_for_the_operator(pattern, value):
    written = re2.for_operator(pattern)
    assert "$(" not in written
    assert google_re2.fullmatch(written, value)


def test_a_pattern_that_backtracks_without_end_elsewhere_is_accepted_and_matched():
    pattern = "([a-z]+_?)+_bucket"
    extra = metrics_sets.read_extra("extra", {"kubeAPIServer": [pattern]})
    with in_time():
        assert metrics_sets.MetricsSet("SRE", extra).relabelings(BY_KEY["kubeAPIServer"])
        assert re2.matches(pattern, "apiserver_request_duration_seconds_bucket")
        assert not re2.matches(pattern, "apiserver_request_duration_seconds_count")


@pytest.mark.parametrize("pattern", ["(a*)*b", "(a|aa)+b", "(.*a){30}b", "(a?){200}a{200}b", "((a*)*){100}b"])
def test_no_shape_of_pattern_takes_long(pattern):
    with in_time():
        assert not re2.problem(pattern)
        assert not re2.matches(pattern, "a" * 200)


@pytest.mark.parametrize("pattern", ["[" + r"a-\012" * 99, "[" + "[:alpha:]" * 99 + "\\", "(" * 5000 + ")" * 5000])
def test_a_wrong_pattern_is_refused_at_once(pattern):
    with in_time():
        assert re2.problem(pattern)


def test_matching_and_groups_agree_with_googles_library():
    texts = ["".join(chars) for length in range(4) for chars in itertools.product("aAb_1", repeat=length)]
    texts += ["é", "É", "a-b", "a b", "]", "{", "a\n", "\n", "\t", "\v", "λ", "a{,2}", "aaaab", "abab"]
    valid = [pattern for pattern in patterns.generated(1500) if not re2.problem(pattern)]
    assert len(valid) > 500
    for pattern in valid:
        theirs = google_re2.compile(pattern)
        for text in texts:
            match, groups = theirs.fullmatch(text), re2.groups(pattern, text)
            assert bool(match) == (groups is not None) or r"\B" in pattern, (pattern, text)
            # Implementations of RE2 differ in what a repeated group holds after it has matched nothing.
            if match and groups and not re.search(r"\)[*+{]", pattern):
                expected = {**dict(enumerate((text, *match.groups()))), **match.groupdict()}
                assert groups == {str(key): value or "" for key, value in expected.items()}, (pattern, text)


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setattr(re2, "_IMPORT_ERROR", ImportError("No module named 're2'"))
    with pytest.raises(MissingLibraryError, match="pip install google-re2"):
        re2.problem("never checked before.*")
