import os
import shutil

import pytest

from support.log_node import LogNode


@pytest.fixture(scope="module", autouse=True)
def real_fluentd_and_store():
    if not shutil.which("fluentd"):
        pytest.skip("fluentd IS NOT ON PATH: the log pipeline did not run")
    if "LAB_STORE_CA" not in os.environ:
        pytest.skip("needs the lab's logging part")


@pytest.fixture
def node(tmp_path):
    with LogNode(tmp_path) as node:
        yield node
