import queue

from ansible_collections.blindspot.openshift.plugins.module_utils._core import progress


def test_a_wait_is_reported_with_its_latest_state_and_not_the_short_steps_within_it():
    said, ready = queue.Queue(), 0
    with progress.doing(lambda: f"waiting for pods: {ready} of 3.", 300), progress.doing("reading"):
        ready = 2
        with progress.reported(said.put, interval=0.01):
            text = said.get(timeout=30)
    assert text.startswith("waiting for pods: 2 of 3 (") and text.endswith(" of at most 300 s)")
