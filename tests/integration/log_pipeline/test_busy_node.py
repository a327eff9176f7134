"""The everyday troubles of a node, with real fluentd."""

import contextlib
import os
import resource
import shutil
import subprocess
import time

import pytest

from support.flood import flood, quiet_line
from support.forwarding import output, spec_with
from support.log_node import LogNode, Node, fresh, pod_log
from support.receiver import receiver

pytestmark = pytest.mark.slow


def start(node):
    node.start()
    node.wait_for_status(lambda status: status["delivered"])


def start_pods(node, count):
    for number in range(count):
        node.append(pod_log(pod=f"pod-{number}"), fresh(f"pod {number}"))
        time.sleep(0.1)


def test_reading_resumes_after_a_full_disk(tmp_path):
    (state := tmp_path / "state").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "state", state], check=True)
    try:
        with LogNode(tmp_path) as node:
            start(node)
            with contextlib.suppress(OSError):
                (state / "filler").write_bytes(bytes(9 * 2**20))
            start_pods(node, 60)
            time.sleep(14)
            assert "No space left" in node.output()
            (state / "filler").unlink()
            node.append(pod_log(pod="later"), fresh("later"))
            assert len(set(node.messages(61, log_source="container"))) == node.count(log_source="container") == 61
            node.wait_for_status(lambda status: not (status["paused"] or status["buffered_bytes"] or status["lost"]))
    finally:
        subprocess.run(["umount", state], check=True)


def test_reading_resumes_after_file_handles_have_run_out(node):
    start(node)
    worker = node.status()["pid"]
    limits = resource.prlimit(worker, resource.RLIMIT_NOFILE)
    resource.prlimit(worker, resource.RLIMIT_NOFILE, (3, limits[1]))
    start_pods(node, 60)
    resource.prlimit(worker, resource.RLIMIT_NOFILE, (node.usage()[2] + 30, limits[1]))  # fewer than the pods
    assert len(set(node.messages(60, log_source="container"))) == 60


def test_a_quiet_pod_overtakes_a_flood_and_no_job_loses_a_line(node):
    with flood(node) as written:
        for number in range(10):
            job = node.append(pod_log(pod=f"job-{number}"), fresh(*range(20)))
            time.sleep(4)
            ahead = written()
            quiet_line(node, number)
            assert node.count(kubernetes__pod_name="flood") < ahead
            shutil.rmtree(job.parents[1])
        jobs = [f"job-{number}" for number in range(10)]
        node.wait(lambda: [node.count(kubernetes__pod_name=job) for job in jobs] == [20] * 10, "the jobs' lines")


@pytest.mark.parametrize("stopped", [False, True])
def test_a_log_that_is_emptied_in_place(node, stopped):
    old, new = (
        [f"I0202 14:14:03.000000 1 a.go:1] {word} {n}" for n in range(count)]
        for word, count in (("a", 5), ("longer", 8))
    )
    file = node.append("log/kubelet/kubelet.log", "\n".join(old) + "\n")
    node.start()
    node.records(5, systemd__u__SYSLOG_IDENTIFIER="kubelet")
    if stopped:
        node.stop()
    file.write_text("\n".join(new) + "\n")
    if stopped:
        node.start()
    assert node.messages(13, systemd__u__SYSLOG_IDENTIFIER="kubelet") == old + new


def test_an_extra_file_is_not_held_open_nor_read_twice_in_another_letter_case(tmp_path):
    (tmp_path / "LOG").symlink_to(tmp_path / "log")
    with LogNode(tmp_path, extra_files=[f"{tmp_path}/LOG/app/*.log"]) as node:
        file = node.append("log/app/a.log", "once\n")
        node.start()
        node.wait_for_status(lambda status: status["delivered"] == 2)
        time.sleep(4)
        assert node.count() == 2
        handles = f"/proc/{node.status()['pid']}/fd"
        assert str(file) not in [os.path.realpath(f"{handles}/{name}") for name in os.listdir(handles)]


def test_a_store_that_answers_429_to_large_bodies_gets_everything(tmp_path):
    with receiver() as hook, Node(tmp_path, forwarder=spec_with(output("http", url=f"{hook.url}/in"))) as node:
        hook.status_for = lambda body: 429 if len(body) > 100_000 else 200
        node.append(pod_log(), fresh(*range(10_000)))
        node.start()
        node.wait_for_status(lambda status: status["delivered"] > 10_000)
        assert sorted(map(int, hook.messages("/in"))) == list(range(10_000))
