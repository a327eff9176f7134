import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.blindspot.openshift.plugins.module_utils._core import inputs, sources, versions
from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError

NAMES = inputs.list_of(inputs.text)


@pytest.mark.parametrize(
    ("reader", "written", "read"),
    [
        (inputs.boolean, " Yes\r\n", True),
        (inputs.boolean, 0, False),
        (inputs.port, " 9182 ", 9182),
        (inputs.version, "V0.31.8 ", "0.31.8"),
        (inputs.version, 0.31, "0.31"),
        (inputs.choice("self_managed"), " Self-Managed", "self_managed"),
        (NAMES, "a, b,,a\r\nc", ["a", "b", "c"]),
        (inputs.ip_address, "[2001:DB8:0::1]", "2001:db8::1"),
        (inputs.ip_network, "10.1.2.3/16", "10.1.0.0/16"),
        (inputs.host, "Logs.Example.Test.", "logs.example.test"),
        (inputs.sha256, "SHA256:" + "A" * 64, "a" * 64),
        (inputs.text, "\ufeffa\r\nb ", "a\nb"),
        (inputs.literal, " a ", " a "),
    ],
)
def test_values_as_people_write_them(reader, written, read):
    assert reader("x", written) == read


@pytest.mark.parametrize(
    ("reader", "written", "cause"),
    [
        (inputs.version, 0.30, "0.3 or 0.30"),
        (inputs.version, "latest", "such as"),
        (inputs.port, 65536, "1 to 65535"),
        (inputs.port, True, "whole number"),
        (inputs.boolean, "maybe", "true or false"),
        (inputs.text, False, "in quotes"),
        (inputs.text, "x" * (inputs.MAX_TEXT + 1), "longer than"),
        (NAMES, ["x"] * (inputs.MAX_ITEMS + 1), "more than"),
        (NAMES, [[["deep"]]], "a list"),
        (NAMES, {"a": 1}, "a mapping"),
        (inputs.host, "https://a:9200", "Leave out any scheme"),
        (sources.location, "ftp://a/b.msi", "http or https"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_name_the_variable_and_the_cause(reader, written, cause):
    with pytest.raises(InputError, match=f"^my_variable .*{cause}"):
        reader("my_variable", written)


def test_all_problems_come_at_once():
    with pytest.raises(InputError, match=r"Did you mean r_port\?.*r_tls is 'x'"):
        inputs.read_all("r_", {"prot": 1, "tls": "x", "port": ""}, {"port": inputs.port, "tls": inputs.boolean})


SYSTEMD = ("state", "mode", "units", "image", "image_version", "unmanage_cmo")


@pytest.mark.parametrize("word", ["unit", "mdoe", "MODE", "sate", "imageversion", "unmanaged_cmo", "images"])
def test_a_mistyped_name_is_a_near_miss(word):
    assert inputs.is_near_miss(word, SYSTEMD)


@pytest.mark.parametrize("word", ["version", "unit_include", "binary_url", "log_level", "system_user", "port"])
def test_the_names_of_other_roles_for_the_same_program_are_not(word):
    assert not inputs.is_near_miss(word, SYSTEMD)


def test_text_that_yaml_took_for_a_number_gets_advice_without_its_value():
    given = {"password": 0o12345, "user": "012345", "port": 80}
    values = inputs.read_all("r_", given, {"password": inputs.literal, "user": inputs.text, "port": inputs.port})
    (advice,) = inputs.read_as_numbers("r_", given, values)
    assert "r_password" in advice and "5349" not in advice


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=3,
)


@given(ANYTHING)
def test_no_value_gets_past_a_reader_as_another_kind_of_error(value):
    kinds = {inputs.boolean: bool, inputs.port: int, NAMES: list}
    for reader in (*kinds, inputs.version, inputs.host, inputs.ip_network, inputs.sha256, sources.location):
        try:
            assert isinstance(reader("x", value), kinds.get(reader, str))
        except InputError as error:
            assert str(error).startswith("x ")


def test_a_url_is_shown_without_credentials():
    assert sources.public("https://me:p%40ss@host:8/a.msi?token=t") == "https://host:8/a.msi"


def test_versions_sort_by_number():
    ordered = ["0.9.0", "0.31", "0.31.8", "1.0.0-rc.1", "1.0.0", "1.10.0"]
    assert sorted([*ordered[3:], *ordered[:3]], key=versions.key) == ordered
