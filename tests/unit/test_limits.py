"""Huge input is refused quickly, in little memory, and with a short error."""

import subprocess
import sys

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._core.roles import ROLES
from ansible_collections.blindspot.openshift.plugins.plugin_utils._tables import variables_of

LONG = "[? " * 100_000
CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.telemetry import allow_list
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.config import render
from support.pipelines import read_pipeline
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.settings import VARIABLES
selector = '{__name__="' + "a" * 400_000 + '"}'
endless = []
endless.append(endless)
files = [f"C:/logs/{number}/*.log" for number in range(10_000)]
node = {"hostname": "a", "es_host": "b", "config_dir": "C:/c", "state_dir": "C:/d"}
try:
    %s
except InputError as error:
    print(error)
"""


@pytest.mark.parametrize(
    ("work", "answer"),
    [
        ("""allow_list.read(f"matches: [&a '{selector}'" + ", *a" * 4999 + "]")""", "what aliases stand for"),
        ("allow_list.parse([selector] * 5000)", "what aliases stand for"),
        ("VARIABLES.read({'secrets': {'a': endless}})", "what aliases stand for"),
        ("VARIABLES.read({'metrics': [['é' * 1000] * 1000] * 1000})", "what aliases stand for"),
        ("VARIABLES.read({'extra_files': files})", "more than 1000 entries"),
        (
            "print(sum(map(len, render(read_pipeline({**node, 'extra_files': files[:1000]})).values())) < 2e6)",
            "True",
        ),
    ],
)
def test_under_a_cap_on_memory_and_time(work, answer):
    done = subprocess.run([sys.executable, "-c", CAPPED % work], capture_output=True, text=True)
    assert answer in done.stdout, done.stderr[-2000:]


@pytest.mark.parametrize("table", [variables_of(role) for role in ROLES], ids=ROLES)
def test_no_error_quotes_a_whole_value(table):
    errors = {}
    for option in table:
        for value in (
            LONG,
            "a" * 300_000,
            [LONG],
            {LONG: LONG},
            [{"path": LONG}],
            [{"path": "C:/a", "encoding": LONG}],
        ):
            try:
                table.read({option.name: value})
            except InputError as error:
                errors[option.name] = max(errors.get(option.name, 0), len(str(error)))
    assert errors
    assert {name: length for name, length in errors.items() if length > 1000} == {}
