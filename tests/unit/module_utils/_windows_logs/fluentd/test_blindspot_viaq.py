from support.ruby import ruby

CODE = """
    pods = Object.new
    def pods.describe(pod) = pod['name'] == 'known' ? { 'namespace_id' => 'ns-uid' } : {}
    viaq = Viaq.new(hostname: 'h', layout: given[0], version: '1', node_ip: given[2], pods: pods)
    viaq.documents(given[1]).map { JSON.parse(_1['json']).merge('index' => _1['index']) }
"""


def records(entries, layout="aliases", node_ip=None):
    return ruby(CODE, [layout, [{"message": "", "time": 86_400 * 10**9, **entry} for entry in entries], node_ip])


def test_routing():
    pods = [("shop", "known"), ("shop", "new"), ("default", "a"), ("kube-system", "a"), ("openshifty", "known")]
    entries = [{"pod": {"namespace": namespace, "name": name}} for namespace, name in pods] + [{}]
    assert [it["index"][0] for it in records(entries)] == list("aaiiai")
    names = ["project.shop.ns-uid", ".orphaned", ".operations", ".operations", "project.openshifty.ns-uid"]
    assert [it["index"] for it in records(entries, "daily")] == [f"{it}.1970.01.02" for it in [*names, ".operations"]]


def test_levels():
    texts = ["W0202 14:14:03", '{"level": "Error"}', "level=info msg=ERROR", "[FATAL] x", "TERROR", "Wait"]
    entries = [{"message": text} for text in texts]
    assert [it["level"] for it in records(entries)] == ["warn", "error", "info", "critical", "unknown", "unknown"]
    assert [it["level"] for it in records(entries, "daily")][:4] == ["warning", "err", "info", "crit"]


def test_any_character_stays_text():
    texts = [f"a{chr(code)}b" for code in (*range(160), 0x2028, 0x1F600)]
    assert [it["message"] for it in records([{"message": text} for text in texts])] == texts


def test_a_huge_line_becomes_several_records():
    pieces = records([{"message": "é" * 1_000_001}])
    assert [len(it["message"]) for it in pieces] == [1_000_000, 1]
    assert pieces[0]["viaq_msg_id"] != pieces[1]["viaq_msg_id"]


def test_an_ipv6_address_stays_out_of_the_ipv4_field():
    collector = records([{}], node_ip="2001:db8::1")[0]["pipeline_metadata"]["collector"]
    assert (collector["ipaddr6"], collector.get("ipaddr4")) == ("2001:db8::1", None)
