"""A node with its pods, its kubelet and its receivers, and the troubles that it can have."""

import contextlib
import gzip
import json
import os
import time
from pathlib import Path

from lab.world import wait_for
from support.log_node import pod_log
from support.pod_api import PodApi
from support.simulation import receivers
from support.simulation.lines import SLOW_PATTERN, TEXTS, Line, Pod, numbers_in

SHOP, NOISY = Pod("shop", "web", "sales"), Pod(receivers.REFUSED_NAMESPACE, "batch", "reports")
_TEAM = '{.kubernetes.labels.team||"fallback"}'
_FIELDS = {
    "loki": {"tenantKey": _TEAM},
    "elasticsearch": {"index": _TEAM, "version": 8},
    "splunk": {"index": _TEAM, "authentication": {"token": {"secretName": "splunk", "key": "hec"}}},
    "syslog": {"payloadKey": "{.message}"},
}
_WEIGHTS = {**dict.fromkeys(TEXTS, 1), "plain": 25, "debug": 4, "chatty": 3, "slow": 0}


def _kind_of(output_name):
    return output_name.partition("-")[0]


class World(contextlib.ExitStack):
    """Only the thread that causes the troubles draws from `random`, so a seed gives the same ones again."""

    def __init__(self, folder, random, node):
        super().__init__()
        self.random, self.lines, self.pods = random, {}, []
        self.receivers = {kind: self.enter_context(own(self.lines)) for kind, own in receivers.KINDS.items()}
        self.api = self.enter_context(PodApi(folder))
        self.patterns, self.host = ["^DEBUG", SLOW_PATTERN], "127.0.0.1"
        self.names = {kind: kind for kind in self.receivers}  # of the outputs
        settings = {"secrets": {"splunk": {"hec": "token"}}, "buffer_limit_mib": 16, **self.api.settings}
        self.node = self.enter_context(node(folder, forwarder=self._spec(), **settings))
        self.clock_file = self.node.append("clock", "")
        self.clock_code = self.node.append("clock.rb", Path(__file__).with_name("clock.rb").read_text())
        self.rotated_at, self.starts, self.earlier_starts = 0, 0, set()
        self.destroyed = {kind: set() for kind in self.receivers}  # the lines that may have gone for good
        self.destructions = 0
        for pod in (SHOP, NOISY, Pod("payroll", "pay", "payroll")):
            self._add(pod)

    def _spec(self):
        def output(kind, receiver):
            url, tuning = f"{receiver.scheme}://{self.host}:{receiver.port}", {"maxRetryDuration": 1}
            fields = {"url": url, "tuning": tuning, **_FIELDS.get(kind, {})}
            return {"name": self.names[kind], "type": kind, kind: fields}

        tests = [{"test": [{"field": ".message", "matches": pattern}]} for pattern in self.patterns]
        references = {"inputRefs": ["application"], "filterRefs": ["parse", "drop"]}
        return {
            "outputs": [output(*pair) for pair in self.receivers.items()],
            "filters": [{"name": "parse", "type": "parse"}, {"name": "drop", "type": "drop", "drop": tests}],
            "pipelines": [{"name": "all", **references, "outputRefs": [*self.names.values()]}],
        }

    def _add(self, pod):
        self.api.add(pod.namespace, pod.name, team=pod.team)
        self.pods.append(pod)

    def _now(self):
        return time.time() - 3600 * self.clock_file.stat().st_size

    def write(self, pod, kinds):
        """Returns the number of the last line."""
        now = self._now()
        stamp = f"{time.strftime('%FT%T', time.gmtime(now))}.{int(now % 1 * 1e9):09}Z"
        lines = [Line(number, kind, pod) for number, kind in enumerate(kinds, len(self.lines))]
        self.lines.update({line.number: line for line in lines})
        log = self.node.append(pod_log(pod.namespace, pod.name), "".join(line.cri(stamp) for line in lines))
        os.utime(log, (now, now))
        return lines[-1].number

    def chatter(self):
        for pod in self.pods:
            self.write(pod, self.random.choices([*_WEIGHTS], _WEIGHTS.values(), k=self.random.randint(1, 20)))

    def start(self):
        wait_for(lambda: not any(one.connections for one in self._talking()), "the old connections to end")
        for receiver in self.receivers.values():
            receiver.meet_new_sender()
        self.earlier_starts.add((self.status() or {}).get("started"))
        self.set_aside_before = len(self.set_aside())
        self.starts += 1
        self.node.start(RUBYOPT=f"-r{self.clock_code}", SIMULATED_CLOCK=str(self.clock_file))

    def _talking(self):
        return [receiver for receiver in self.receivers.values() if receiver.mood != "hangs"]

    def status(self):
        """That of the running process, once it has written one, with the outputs by their kind."""
        with contextlib.suppress(FileNotFoundError, ValueError):
            status = self.node.status()
            outputs = {_kind_of(name): counts for name, counts in status["outputs"].items()}
            return None if status["started"] in self.earlier_starts else {**status, "outputs": outputs}

    def set_aside(self):
        """Pairs of a kind of output and the text of a record."""
        files = sorted((self.node.folder / "state").glob("rejected.jsonl*"), reverse=True)
        entries = [json.loads(line) for file in files for line in file.read_bytes().split(b"\n")[:-1]]
        return [(_kind_of(entry["output"]), str(entry["record"])) for entry in entries]

    @contextlib.contextmanager
    def _down(self, end):
        self.node.wait(self.status, "the status file")
        end()
        yield
        self.start()

    def _rotate(self, pod, keep=None):
        """As the kubelet does: delete the oldest files, compress the others, and rename the newest."""
        log = self.node.folder / pod_log(pod.namespace, pod.name)
        for file in sorted(log.parent.glob("0.log.*"))[:-keep] if keep else []:
            text = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
            for numbers in self.destroyed.values():
                numbers.update(numbers_in(text.decode()))
            file.unlink()
        for file in [file for file in log.parent.glob("0.log.*") if file.suffix != ".gz"]:
            Path(f"{file}.tmp").write_bytes(gzip.compress(file.read_bytes()))
            os.utime(f"{file}.tmp", (self._now(),) * 2)
            os.rename(f"{file}.tmp", f"{file}.gz")
            file.unlink()
        self.rotated_at = max(self.rotated_at + 1, int(self._now()))
        log.rename(f"{log}.{time.strftime('%Y%m%d-%H%M%S', time.gmtime(self.rotated_at))}")
        log.touch()

    def _rotate_often(self, times, keep=None):
        pod = self.random.choice(self.pods)
        for _ in range(times):
            self.chatter()
            self._rotate(pod, keep)

    # Troubles that leave fluentd running.

    def rotation(self):
        self._rotate_often(self.random.randint(1, 2))

    def flood(self):
        """More than an output's share of the buffer."""
        self.write(NOISY, ["bulk"] * 1400)

    def slow_line(self):
        self.write(self.random.choice(self.pods), ["slow"])

    def clock_steps_back(self):
        self.node.append(self.clock_file.name, "1")

    def api_outage(self):
        self.api.is_down = True
        self._add(Pod("payroll", f"pay-{len(self.pods)}", "payroll"))
        self.chatter()
        time.sleep(1.5)
        self.api.is_down = False

    # Troubles that end it.

    def kill(self):
        with self._down(self.node.kill):
            self.chatter()

    def stop_over_rotations(self):
        with self._down(self.node.stop):
            self._rotate_often(3)

    def new_address_and_filter(self):
        with self._down(self.node.kill):
            self.patterns, self.host = [*self.patterns, "chatty$"], "localhost"
            self.node.configure(forwarder=self._spec())
            wait_for(lambda: not any(one.connections for one in self._talking()), "the old connections to end")
            for receiver in self.receivers.values():
                receiver.forbidden.add("chatty")

    def replaced_output(self):
        """One that has a backlog, if any has."""
        order = self.random.sample([*self.receivers], len(self.receivers))
        kind = min(order, key=lambda kind: self.receivers[kind].mood in receivers.PARTLY_WORKING)
        with self._down(self.node.kill):
            self.names[kind] += "-new"
            self.node.configure(forwarder=self._spec())

    # Troubles that destroy lines.

    def stop_until_files_are_gone(self):
        with self._down(self.node.kill):
            self._rotate_often(6, keep=3)
            self.destructions += 1

    def power_cut(self):
        """What was not yet on the disk comes back as zeros, or as an empty file."""
        state, where = self.node.folder / "state", self.random.random()
        with self._down(self.node.kill):
            for file in state.glob("v1/outputs/*/*.meta"):
                file.write_bytes(b"")
            for kind, numbers in self.destroyed.items():
                for chunk in sorted(state.glob(f"v1/outputs/{self.names[kind]}.*/buffer.*.log"))[:1]:
                    data = chunk.read_bytes()
                    start = int(where * len(data))
                    end = min(start + 512, len(data))
                    touched = data[data.rfind(b"\n", 0, start) + 1 : end] + data[end:].partition(b"\n")[0]
                    numbers.update(numbers_in(touched.decode()))
                    chunk.write_bytes(data[:start] + bytes(end - start) + data[end:])
            self.earlier_starts.add(self.node.status()["started"])
            (state / "status.json").write_bytes(bytes(512))
            self.destructions += 1


# Four rounds draw each of these once. After an outage of the API, the node leaves it alone for half a minute.
GENTLE = (*[World.rotation] * 4, *[World.flood] * 3, *[World.slow_line, World.clock_steps_back] * 2, World.api_outage)
ENDING = (World.kill, World.stop_over_rotations, World.new_address_and_filter, World.replaced_output)
DESTRUCTIVE = (World.stop_until_files_are_gone, World.power_cut)
