"""Makes a playbook slow: it stands still before one of its tasks, until the test lets it go on."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from lab.world import wait_for
from support.playbooks import play

_CALLBACK = """\
import os, pathlib, time
from ansible.plugins.callback import CallbackBase

class CallbackModule(CallbackBase):
    CALLBACK_VERSION, CALLBACK_TYPE = 2.0, "aggregate"

    def v2_playbook_on_task_start(self, task, is_conditional):
        if task.name == {task!r}:
            pathlib.Path({folder!r}, f"waits-{{os.getpid()}}").touch()
            while not pathlib.Path({folder!r}, "open").exists():
                time.sleep(0.1)
"""


@contextmanager
def held_before(task, folder, runs):
    """`runs` has the arguments and variables of each playbook. Yields a dict that, after the block, has the results."""
    folder.mkdir()
    (folder / "gate.py").write_text(_CALLBACK.format(task=task, folder=str(folder)))
    results, env = {}, {"ANSIBLE_CALLBACK_PLUGINS": folder}
    with ThreadPoolExecutor(len(runs)) as pool:
        started = {
            name: pool.submit(play, name, *arguments, fails=None, env=env, **variables)
            for name, (arguments, variables) in runs.items()
        }
        try:
            wait_for(
                lambda: len([*folder.glob("waits-*")]) + sum(one.done() for one in started.values()) == len(runs),
                task,
                400,
            )
            assert [one.result() for one in started.values() if one.done()] == []
            yield results
        finally:
            (folder / "open").touch()
        results.update({name: one.result() for name, one in started.items()})
