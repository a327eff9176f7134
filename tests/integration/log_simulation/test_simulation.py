"""Every record has one fate, and each count is true, whatever the node and the receivers do."""

import shutil

import pytest

from support.simulation.run import simulate


def test_each_fault_once(tmp_path):
    simulate(tmp_path, seed=1, rounds=4)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("fluentd"), reason="fluentd IS NOT ON PATH: the long simulation did not run")
@pytest.mark.parametrize("seed", range(2, 8))
def test_many_mixtures_through_fluentd(tmp_path, seed):
    simulate(tmp_path, seed, rounds=8)
