import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._model.windows_firewall import (
    FirewallRule,
    untouchable,
)

OPEN = "v2.30|Action=Allow|Active=TRUE|Dir=In|Protocol=6|Name=n|"


def test_each_form_of_a_rules_sources_reads_as_networks():
    rule = FirewallRule.parse(
        OPEN + "LPort=9|RA4=10.0.0.0/255.255.0.0|RA4=10.2.0.1|RA4=10.3.0.0-10.3.0.255|RA6=fd00::/64|"
    )
    assert rule == FirewallRule("n", "9", ["10.0.0.0/16", "10.2.0.1/32", "10.3.0.0/24", "fd00::/64"])
    assert not FirewallRule.parse(OPEN.replace("TRUE", "FALSE")).admits


def test_a_rule_is_made_again_with_all_that_narrows_it():
    rule = FirewallRule.parse(OPEN + r"Profile=Domain|Profile=Private|LPort=1|LPort=2|App=C:\a b\x.exe|Svc=s|")
    assert rule.netsh_arguments()[3:] == [
        "localport=1,2",
        "remoteip=any",
        r"program=C:\a b\x.exe",
        "service=s",
        "profile=Domain,Private",
    ]
    assert untouchable([rule], None) == set()


@pytest.mark.parametrize(
    "text",
    [
        OPEN.replace("Allow", "Block"),
        OPEN.replace("TRUE", "FALSE"),
        OPEN.replace("Protocol=6|", ""),
        OPEN + "LPort2_10=9100-9200|",
        OPEN + "LA4=10.0.0.1|",
        OPEN + "Security=Authenticate|",
        OPEN + "Svc=*|",
    ],
)
def test_a_rule_that_would_come_back_different_is_left_alone_unless_it_is_ours(text):
    rules = [FirewallRule.parse(OPEN), FirewallRule.parse(text)]
    assert untouchable(rules, FirewallRule("ours", "9", [])) == {"n"}
    assert untouchable(rules, FirewallRule("n", "9", [])) == set()
