"""One container: its real command, environment and mounts in a sandbox, restarted when it ends."""

import contextlib
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import requests
import urllib3

from lab import machines, pods, sandbox
from lab.pods import volumes
from lab.world import HOST

urllib3.disable_warnings()  # the kubelet does not verify certificates either
RESTART_PAUSE = 2


class Container:
    def __init__(self, pod, spec, network):
        self.pod, self.spec, self.network = pod, spec, network
        self.process, self.starts, self.started_at, self.probed_at, self.ready = None, 0, 0, 0, False
        self.waiting = "ContainerCreating"

    def _environment(self, cache, image):
        variables = {
            "PATH": ":".join([*image["path"], "/usr/bin", "/bin"]),
            "HOSTNAME": self.pod["metadata"]["name"],
            "KUBERNETES_SERVICE_HOST": HOST,
            "KUBERNETES_SERVICE_PORT": "6443",
            **image["environment"],
        }
        for variable in self.spec.get("env", []):
            source = variable.get("valueFrom", {})
            if "fieldRef" in source:
                value = volumes.field(self.pod, source["fieldRef"]["fieldPath"])
            elif "secretKeyRef" in source:
                name, key = source["secretKeyRef"]["name"], source["secretKeyRef"]["key"]
                value = volumes.data_of(cache, "Secret", name, self.pod["metadata"]["namespace"])[key].decode()
            else:
                value = variable.get("value", "")
            variables[variable["name"]] = value
        return variables

    def _start(self, cache, folders):
        image = pods.image(self.spec["image"])
        if image is None:
            self.waiting = "ImagePullBackOff"
            return
        variables = self._environment(cache, image)
        words = [*self.spec.get("command", image["entrypoint"]), *self.spec.get("args", [])]
        words = [re.sub(r"\$\((\w+)\)", lambda match: variables.get(match[1], match[0]), word) for word in words]
        mounts = [(machines.folder_of("images"), machines.folder_of("images"), False)]
        for mount in sorted(self.spec.get("volumeMounts", []), key=lambda mount: mount["mountPath"]):
            mounts.append(
                (folders[mount["name"]] / mount.get("subPath", ""), mount["mountPath"], not mount.get("readOnly"))
            )
        security = {**self.pod["spec"].get("securityContext", {}), **self.spec.get("securityContext", {})}
        user = security.get("runAsUser", 1000650000 if security.get("runAsNonRoot") else 0)
        options = ["--unshare-user", "--uid", str(user), "--gid", "0"] if user else []
        last = ["--remount-ro", "/"] if security.get("readOnlyRootFilesystem") else []
        command = sandbox.command(mounts, *words, options=options, last=last)
        with open(pods.folder_of(self.pod) / f"{self.spec['name']}.log", "ab") as log:
            self.process = subprocess.Popen(
                [*machines.enter(self.network), *command], env=variables, stdout=log, stderr=log, start_new_session=True
            )
        (pods.folder_of(self.pod) / f"{self.spec['name']}.pid").write_text(str(self.process.pid))
        self.starts, self.started_at, self.waiting = self.starts + 1, time.monotonic(), None

    def _probe(self):
        request = self.spec.get("readinessProbe", {}).get("httpGet")
        if not request:
            return time.monotonic() - self.started_at > 0.5
        ports = {port.get("name"): port["containerPort"] for port in self.spec.get("ports", [])}
        address = f"{self.pod['status']['podIP']}:{ports.get(request['port'], request['port'])}"
        try:
            return requests.get(f"{request['scheme'].lower()}://{address}{request['path']}", timeout=5, verify=False).ok
        except OSError:
            return False

    def tend(self, cache, folders):
        if self.process and self.process.poll() is not None:
            self.process, self.ready, self.waiting = None, False, "CrashLoopBackOff"
        elif self.process is None and time.monotonic() - self.started_at > RESTART_PAUSE:
            self._start(cache, folders)
        elif self.process and time.monotonic() - self.probed_at > (10 if self.ready else 0):
            self.ready, self.probed_at = self._probe(), time.monotonic()

    def stop(self):
        if self.process and self.process.poll() is None:
            pid = self.process.pid
            with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                # Only the program: when its sandbox ends first, it is killed without a chance to tidy up.
                for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
                    os.kill(int(child), signal.SIGTERM)
                self.process.wait(10)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            self.process.wait()

    def status(self):
        state = {"waiting": {"reason": self.waiting}} if self.waiting else {"running": {}}
        identity = {"name": self.spec["name"], "image": self.spec["image"], "imageID": ""}
        return {**identity, "ready": self.ready, "restartCount": max(self.starts - 1, 0), "state": state}
