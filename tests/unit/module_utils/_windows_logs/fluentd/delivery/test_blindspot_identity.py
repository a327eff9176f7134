"""The API server here is scripted, and the time is the test's. The lab's tests have the real one."""

import pytest

from support.ruby import ruby

SCENE = """
$now = 0
Blindspot.define_singleton_method(:clock) { $now }
def token(name, life = 3600, issued = Time.now.to_i)
  account = { serviceaccount: { name:, uid: "uid-#{name}" } }
  claims = { iat: issued, exp: issued + life, n: $now, 'kubernetes.io' => account }
  "e30.#{[JSON.generate(claims)].pack('m0').tr('+/', '-_').delete('=')}.c2ln"
end
Answer = Struct.new(:code, :body)
api = Struct.new(:code, :life, :asked).new('201', 3600, [])
def api.request(_method, path, *)
  asked << $now
  Answer.new(code, JSON.generate(status: { token: token(path.split('/')[-2], life) }))
end
File.write(file = given, token('reader'))
start = -> { Identity.new(api, names: %%w[reader writer], namespace: 'ns', file:, seconds: 2_592_000) }
pass = ->(identity, seconds) { seconds.times { identity.step; $now += 1 }; HEALTH[:token][:state] }
%s
"""


@pytest.fixture
def run(tmp_path):
    return lambda code: ruby(SCENE % code, str(tmp_path / "token"), needs=["blindspot_identity"])


@pytest.mark.parametrize(("life", "times"), [(600, [0, 150, 300]), (2_592_000, [0, 86_400])])
def test_it_renews_at_its_start_and_then_by_what_was_granted(run, life, times):
    found = run(f"""
        api.life = {life}; pass.(start.(), {times[-1] + 10})
        [api.asked.uniq, File.read(file) == READER.text, WRITER.grant.account, Dir.children(File.dirname(file))]""")
    assert found == [times, True, "writer", ["token"]]


def test_an_outage_keeps_the_tokens_and_ends_by_itself(run):
    found = run("""
        pass.(identity = start.(), 1); kept = WRITER.text; api.code = '503'
        [pass.(identity, 1000), WRITER.text == kept, (api.code = '201') && pass.(identity, 21), WRITER.text == kept]""")
    assert found == ["failing", True, "ok", False]


@pytest.mark.parametrize(
    ("content", "state"),
    [("token('reader', 600, 1)", "expired"), ("token('reader')", "refused"), ('"\\0" * 99', "missing")],
)
def test_the_cause_is_named_and_a_playbooks_token_is_taken_up_at_once(run, content, state):
    found = run(f"""
        File.write(file, {content}); api.code = '401'; before = pass.(identity = start.(), 2)
        error = (WRITER.text rescue $!.message)
        File.write(file, token('reader', 4000)); api.code = '201'
        [before, error.start_with?('the node has no token'), pass.(identity, 1)]""")
    assert found == [state, True, "ok"]


def test_a_refusal_by_an_output_brings_the_renewal_forward_but_causes_no_flood(run):
    assert run(
        "pass.(identity = start.(), 100); 50.times { WRITER.doubted = true; pass.(identity, 1) }; api.asked.uniq"
    ) == [0, 100, 120, 140]
