"""What the pods print. Each line carries its number, by which it is found wherever it goes."""

import re
from typing import NamedTuple

_NUMBER = re.compile(r"sim(\d+)x")
# For a line of many letters and then a mark, Ruby tries more splits than it has time for.
SLOW_PATTERN = r"^(\w{1,20}\s?){1,20}$"
TEXTS = {
    "plain": 'INFO: {} GET "/orders" é',
    "debug": "DEBUG: {}",  # a filter drops it
    "chatty": "INFO: {} chatty",  # a filter that comes later drops it
    "bad": "INFO: {} malformed",  # each store that can refuse a record refuses it
    "json": '{{"text":"{}"}}',
    "deep": '{{"text":"{}","deep":' + "[" * 99 + "]" * 99 + "}}",
    "control": "INFO: {} a\0b\rc",
    "long": "INFO: {} " + "long " * 8000,
    "bulk": "INFO: {} " + "bulk " * 400,
    "slow": "{}" + "a" * 70 + "!",
}
MAY_BE_SET_ASIDE = ("bad", "deep", "slow")
_PIECE = 16 * 1024


class Pod(NamedTuple):
    namespace: str
    name: str
    team: str  # the label from which the outputs take the tenant or index


class Line(NamedTuple):
    number: int
    kind: str
    pod: Pod

    @property
    def text(self):
        return TEXTS[self.kind].format(f"sim{self.number}x")

    def cri(self, stamp):
        """As containerd writes it."""
        *pieces, last = (self.text[start : start + _PIECE] for start in range(0, len(self.text), _PIECE))
        return "".join(f"{stamp} stdout P {piece}\n" for piece in pieces) + f"{stamp} stdout F {last}\n"


def numbers_in(text):
    return [int(number) for number in _NUMBER.findall(text)]
