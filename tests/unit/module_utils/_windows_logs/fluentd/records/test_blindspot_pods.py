import pytest

from support.ruby import ruby

# Each step is the clock, the API's status and the UID of the pod asked for.
CODE = """
    def Blindspot.clock = $clock
    api = Struct.new(:code, :calls) do
      def request(_method, _path) = tap { self.calls += 1 }
      def body = '{"metadata":{"uid":"u","labels":{"a.b/c":"d"}}}'
    end.new(nil, 0)
    pods = Pods.new(api)
    given.map do |clock, code, uid|
      $clock, api.code = clock, code
      found = pods.describe('namespace' => 'n', 'name' => 'p', 'uid' => uid)
      [found.fields['labels'] || found.state, api.calls, HEALTH[:metadata]]
    end
"""
LABELS = {"a.b/c": "d"}


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        pytest.param([(59, "500", "u")], [LABELS, 2, "ok"], id="cached"),
        pytest.param([(61, "404", "u")], [LABELS, 4, "ok"], id="deleted pod"),
        pytest.param([(61, "403", "u"), (70, "403", "u")], [LABELS, 3, "failing"], id="one try in an outage"),
        pytest.param([(61, "500", "u"), (92, "200", "u")], [LABELS, 5, "ok"], id="recovery"),
        pytest.param([(1, "200", "other")], ["gone", 4, "ok"], id="another pod of the same name"),
        pytest.param([(1, "500", "other")], ["unknown", 3, "failing"], id="a new pod in an outage"),
    ],
)
def test_look_ups(later, expected):
    assert ruby(CODE, [(0, "200", "u"), *later])[-1] == expected


def test_reading_waits_once_for_each_pod_and_never_for_an_answer_that_is_in_use():
    code = (
        CODE.partition("given.map")[0]
        + """
        api.code = '200'
        read = lambda do |clock|
          $clock, before = clock, api.calls
          9.times { pods.describe('namespace' => 'n', 'name' => "p#{_1}", 'uid' => "u#{_1}") }
          (api.calls - before).tap { pods.renew(1) }
        end
        [[0, 45, 90].map(&read), api.calls]"""
    )
    assert ruby(code) == [[10, 0, 0], 30]
