import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._windows.firewall import (
    FirewallRule,
    open_to_others,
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


@pytest.mark.parametrize(
    ("text", "is_open"),
    [
        (OPEN + "LPort=9182|Edge=TRUE|", True),
        (OPEN + "LPort=80|LPort2_10=9100-9200|", True),
        (OPEN.replace("Protocol=6|", ""), True),
        (OPEN + r"App=C:\Program Files\x\Windows_Exporter.exe|", True),
        (OPEN + "LPort=9182|RA4=LocalSubnet|", True),
        (OPEN + "LPort=9182|RA4=10.0.0.0/255.0.0.0|", True),
        (OPEN + "LPort=9182|RA4=10.0.3.4|", False),
        (OPEN + "LPort=10250|", False),
        (OPEN + "LPort=RPC|", False),
        (OPEN + "App=System|", False),
        (OPEN + "Svc=Dnscache|", False),
        (OPEN + "AppPkgId=S-1-15-2-1|", False),
        (OPEN.replace("=6", "=17") + "LPort=9182|", False),
        (OPEN.replace("Allow", "Block"), False),
    ],
)
def test_a_rule_of_any_name_is_noticed_if_it_lets_others_reach_the_port(text, is_open):
    assert bool(open_to_others([text], FirewallRule("ours", "9182", ["10.0.0.0/16"]), "windows_exporter")) == is_open
