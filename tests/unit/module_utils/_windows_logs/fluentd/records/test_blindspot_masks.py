import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs import masks
from support.forwarding import bodies, play, routing, spec_with
from support.ruby import ruby

BOTH = ["cards", "passwords"]
MASKED = {
    "4111111111111111": "************1111",
    "qty 2 4111-1111-1111-1111 12 28.": "qty 2 ****-****-****-1111 12 28.",
    "2027 3782 822463 10005,4222222222222": "2027 **** ****** *0005,*********2222",
    "card5555555555554444 6011111111111117": "card************4444 ************1117",
    "GET /pay?c=%202223003122003222&d=4111+1111+1111+1111": "GET /pay?c=%20************3222&d=****+****+****+1111",
    "Server=db;Pwd=a b&c;User Id=me": "Server=db;Pwd=***;User Id=me",
    "Server=db;Password='a;''b';X=1 PWD={a;}}b}": "Server=db;Password='***';X=1 PWD={***}",
    "user=me db_password=a;b next=1": "user=me db_password=*** next=1",
    'login password="a \\" b" ok': 'login password="***" ok',
    "GET /a?user=me&access_token=abc&b=1 200": "GET /a?user=me&access_token=***&b=1 200",
    "postgres://me:p@ss@db:5432/shop": "postgres://me:***@db:5432/shop",
    "Authorization: Bearer abc.def sent": "Authorization: Bearer *** sent",
    'authorization="AWS4-HMAC Signature=1" x': 'authorization="***" x',
    'body {"clientSecret": "a b", "n": 1} and {\\"password\\":\\"c d\\"}': (
        'body {"clientSecret": "***", "n": 1} and {\\"password\\":\\"***\\"}'
    ),
    "<Password>a b</Password>": "<Password>***</Password>",
    '{"card":4111111111111111,"pwd":12345,"t":"\\u0034111111111111111"}': (
        '{"card":"************1111","pwd":"***","t":"************1111"}'
    ),
    '{"a":{"Authorization":["Basic abc"]},"c":"Password=x;A=\\"b\\""}': (
        '{"a":{"Authorization":["***"]},"c":"Password=***;A=\\"b\\""}'
    ),
}
UNTOUCHED = [
    "4111111111111112 41111111111111111111 411111111111",
    "1798884000006 20270102100000 639029088000000005 2027-01-02 10:00:00.4111111111111111",
    "41111111-1111-1111-8111-111111111111 a0000000-0000-4111-1111-111111111111 abcdef4111111111111111abcdef0123456789",
    "S-1-5-21-3622720627-1667-1013 443 200 0 0 4111 11 11 1111 1111",
    "the password was wrong; passwords=3 tokens: 7 https://db:5432/a@b PasswordLastSet: never",
    '{ "a" : 1.0e3, "path": "C:\\\\temp" }',
]


def masked(texts, chosen=BOTH):
    code = """
        MASKS.configure(given['masks'])
        MASKS.apply(given['texts'].map { { 'message' => _1.b } }).map { _1['lost'] ? nil : utf8(_1['message']) }"""
    definition = json.dumps(masks.for_node(masks.read("masks", chosen)))
    return ruby(code, {"masks": definition, "texts": list(texts)}, needs=["blindspot_masks"])


def test_what_the_built_in_masks_find_and_leave():
    assert dict(zip(MASKED, masked(MASKED))) == MASKED
    assert masked([*UNTOUCHED, *MASKED.values()]) == [*UNTOUCHED, *MASKED.values()]


@settings(max_examples=10)
@given(st.lists(st.tuples(st.text(), st.text("abcXYZ019!$%^*()_+-=/.,:ü", min_size=4)), min_size=20, max_size=20))
def test_no_password_in_json_survives_and_the_json_stays_valid(pairs):
    found = masked(json.dumps({"other": other, "password": f"s3{secret}"}) for other, secret in pairs)
    assert [json.loads(text)["password"] for text in found] == ["***"] * len(pairs)


def test_the_built_in_masks_get_through_hostile_lines():
    pieces = ("pwd=a ", "pwd={", 'pwd="\\', "://a:", "4111 ", "\\", "?pwd", "authorization:\\", "0", "pwd>")
    assert len(masked(f"pwd 4111 111 {piece * 50_000}" for piece in pieces)) == len(pieces)


def test_an_own_pattern_keeps_its_meaning_and_its_replacement_stays_text():
    own = [
        {"pattern": r"<.+?>|(?i)straße \d{2}", "replacement": r"\0 #{1}"},
        {"pattern": '"ssn":"[0-9]+"', "replacement": '"ssn":""'},
    ]
    assert masked(["<a> b <c> STRAßE 12", '{"ssn":"1"}'], own) == [r"\0 #{1} b \0 #{1} \0 #{1}", '{"ssn":""}']


@pytest.mark.parametrize(
    ("mask", "cause"),
    [
        ("card", "cards"),
        ({"pattern": "(a"}, "syntax of RE2"),
        ({"pattern": r"(a)\1"}, "syntax of RE2"),
        ({"pattern": "a*"}, "empty text"),
        ({"pattern": "x+", "replacement": "[x]"}, "its own replacement"),
        ({"replacement": "x"}, "no pattern"),
    ],
)
def test_a_bad_mask_is_refused_on_the_controller(mask, cause):
    with pytest.raises(InputError, match=cause):
        masks.read("masks", [mask])


def test_a_record_that_cannot_be_masked_is_lost_and_its_text_goes_nowhere():
    script = r"""
        MASKS.configure(JSON.generate([{ pattern: '\A(\w{1,20}\s?){1,20}\z', replacement: '?' }]))
        rig.write('web', 'a' * 75 + '!', 'fine!')
        files = Dir.glob("#{rig.folder}/**/*").select { File.file?(_1) }
        files.sum { File.binread(_1).scan('aaaa').size }.tap { rig.run(2) }"""
    result = play(routing(spec_with()), script)["out"]
    assert [record["message"] for body in bodies(result) for record in body] == ["fine!"]
    assert (result["lost"], result["rejected"], result["value"]) == (1, 0, 0)


def test_a_backlog_and_what_is_sent_again_pass_the_masks_in_force():
    script = """
        rig.store = ->(request) { [400, ''] if request[:body].include?('4111111111111111') }
        rig.write('web', 'set aside 4111111111111111'); rig.run(200, step: 1) { rig.write('web', 'fine') }
        aside = rig.status[:rejected]; rig.write('web', 'buffered 4111111111111111')
        MASKS.configure('["cards"]'); rig.start
        File.write("#{rig.folder}/resend.request", 'id'); rig.run(20)
        aside"""
    result = play(routing(spec_with()), script)["out"]
    taken = [one for request in result["requests"] if request["status"] == "200" for one in json.loads(request["body"])]
    assert result["value"] == 1
    assert {one["message"] for one in taken} == {"fine", "set aside ************1111", "buffered ************1111"}
