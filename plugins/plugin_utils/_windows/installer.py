"""Brings a program on one node to the wanted state, and back to the earlier one if that fails.

Every step is decided from what is on the node, so a rerun finishes an interrupted run, and an
unchanged node costs one remote call.
"""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Callable

from ...module_utils._model import health
from ...module_utils._model.errors import NodeError
from ...module_utils._model.run import Run
from ...module_utils._model.windows_firewall import FirewallRule, untouchable
from ...module_utils._model.windows_state import Observation, Service, Snapshot
from .program import SLOTS, Program
from .remote import Remote

FORMAT = 1
ORIGINAL = "original.json"  # how the node was before we first changed it
_NEW, _PREVIOUS = "new", "previous"  # installers, while a run needs them
_START_TIMEOUT = 120
_RESTARTS = [{"type": "restart", "delay_ms": delay} for delay in (5000, 30000, 60000)]
_EVERY_USER = {"S-1-1-0": "Everyone", "S-1-5-11": "Authenticated Users", "S-1-5-32-545": "Users"}


class Installer:
    def __init__(self, remote: Remote, program: Program, run: Run, check_mode: bool) -> None:
        self._remote, self.program, self._run, self._check_mode = remote, program, run, check_mode
        self._started_after = 0
        self.changes: list[str] = []
        self.warnings: list[str] = []

    def observe(self) -> Observation:
        query = self.program.query()
        query["read"] = [*query["read"], self.program.path(ORIGINAL)]
        return Observation.of(self._remote.inspect(query), self.program.option_names)

    def _do(self, change: str, step: Callable[[], object]) -> None:
        if change:
            self.changes.append(change)
        if not self._check_mode:
            step()

    def ensure(self, before: Observation) -> None:
        program = self.program
        self._original(before)  # refuses a format that we cannot read
        service, version = program.service(before), program.installed_version(before)
        program.check(before, ORIGINAL in before.files)
        if service and version is None:
            raise NodeError(
                f"{self._remote.host} has a service {service.name} that was not installed the way this run would, "
                "so it was left alone. Remove it first."
            )
        installs = version != program.version or service is None
        installer = program.installer() if installs else None
        slot = self._stage(before, installs)
        seen = before
        try:
            if installer:
                uploaded = program.installer_path(_NEW)
                self._do("", lambda: self._remote.upload(installer, uploaded))
                self._do(
                    f"install {program.title} {program.version}" + (f" in place of {version}" if version else ""),
                    lambda: self._replace(before, uploaded, program.version, as_ours=True),
                )
                seen = before if self._check_mode else self.observe()
            self._start(seen, slot, installs)
            self._set_firewall(seen.firewall, [program.firewall_rule] if program.firewall_rule else [])
            if self._check_mode:
                return
            seen = self._await(
                seen,
                lambda now: program.problem(now, slot, self._started_after),
                "does not come up",
                bool(self.changes),
            )
            if self._run.wait and self.changes:
                seen = self._await(seen, program.delivery_problem, "runs but delivers nothing", False)
        except NodeError as error:
            raise NodeError(f"{error} {self._roll_back(before)}") from None
        self._tidy(seen, slot)
        if self._run.wait:  # with nothing changed, there is nothing to go back to
            seen = self._await(seen, program.delivery_problem, "runs but delivers nothing", False)
        self.warnings += program.warnings(before, seen)

    def _stage(self, seen: Observation, installs: bool) -> str:
        """Put the files in place without disturbing the running service, and return their slot."""
        program = self.program
        active = program.slot(program.service(seen))
        slot = active or SLOTS[0]
        if active and not program.has_files(seen, active):
            slot = SLOTS[1 - SLOTS.index(active)]
        files = program.files(slot)
        write, copies, remove = {}, {}, []
        if not program.has_files(seen, slot):
            write = {program.path(f"{slot}/{name}"): data for name, data in files.items() if data is not None}
            for name in (name for name, data in files.items() if data is None):
                if f"{active}/{name}" not in seen.files:
                    raise NodeError(
                        f"{self._remote.host} no longer has {name}. Run install, giving the credentials again."
                    )
                copies[program.path(f"{slot}/{name}")] = program.path(f"{active}/{name}")
            remove = [program.path(slot)]
            self.changes += ["write the configuration"] * bool(files)
        first_visit = ORIGINAL not in seen.files
        if first_visit:
            original = {"format": FORMAT, **program.snapshot(seen).to_data()}
            write[program.path(ORIGINAL)] = json.dumps(original, indent=1).encode()
            self.changes += [f"take over the installed {program.title}"] * bool(original["version"])
        present = program.installer_on_node(seen)
        if installs and present:
            copies[program.installer_path(_PREVIOUS)] = present
            was_here_first = first_visit or self._original(seen).version == program.installed_version(seen)
            if was_here_first:
                copies[program.installer_path("original")] = present
        exposed = bool(files) and self._exposed_to(seen)
        self.changes += ["restrict the folder"] * bool(exposed and not write)
        if write or copies or remove or exposed:
            self._do("", lambda: self._remote.files(write, copies, remove, program.path()))
        return slot

    def _replace(self, seen: Observation, installer: str, version: str, as_ours: bool) -> None:
        service = self.program.service(seen)
        if service and service.running:
            self._remote.service(service.name, "stopped")  # waits, so that no file is still in use
        self.program.install(self._remote, seen, installer, version, as_ours)

    def _start(self, seen: Observation, slot: str, just_installed: bool) -> None:
        program, service = self.program, self.program.service(seen)
        if self._check_mode and just_installed:
            self.changes.append("configure and start the service")
            return
        if service is None:
            raise NodeError(f"The installer made no service on {self._remote.host}. Check the Application event log.")
        launched = program.launched(service, slot)
        wanted = self._supervised(launched)
        if launched != service or not service.running:
            self._started_after = seen.time
        if launched != service or (just_installed and not service.running):
            self._do("", lambda: program.validate(self._remote, seen, slot))
            self._do("configure and start the service", lambda: self._switch(service, wanted))
        elif replace(wanted, running=service.running) != service:
            self._do("set the service to start and restart by itself", lambda: self._remote.configure_service(wanted))
        elif not service.running:
            self._do("start the service", lambda: self._remote.service(service.name, "started"))
        elif not just_installed and program.problem(seen, slot):
            self._do("restart the service", lambda: self._remote.service(service.name, "restarted"))

    @staticmethod
    def _supervised(service: Service) -> Service:
        restarts = service.failure_actions and all(action["type"] == "restart" for action in service.failure_actions)
        return replace(
            service,
            running=True,
            start_mode=service.start_mode if service.start_mode in ("auto", "delayed") else "delayed",
            failure_actions=service.failure_actions if restarts else _RESTARTS,
            restarts_after_errors=True,
        )

    def _switch(self, service: Service, wanted: Service) -> None:
        # Stopping first means that an interruption never leaves the old process behind new settings.
        if service.running:
            self._remote.service(service.name, "stopped")
        self._remote.configure_service(wanted)

    def _set_firewall(self, present: list[FirewallRule], wanted: list[FirewallRule]) -> None:
        def named(rules: list[FirewallRule], name: str) -> list[FirewallRule]:
            return [rule for rule in rules if rule.name == name]

        kept = untouchable(present, self.program.firewall_rule)
        for name in sorted({rule.name for rule in [*present, *wanted]} - kept):
            if named(present, name) != named(wanted, name):
                if named(present, name):
                    change = "" if named(wanted, name) else f"remove the firewall rule {name}"
                    self._do(change, partial(self._remote.delete_rules, name))
                for rule in named(wanted, name):
                    change = f"open port {rule.port} to {' '.join(rule.sources) or 'everyone'}"
                    self._do(change, partial(self._remote.add_rule, rule))

    def _await(
        self, seen: Observation, find_problem: Callable[[Observation], str | None], symptom: str, stale: bool
    ) -> Observation:
        timeout = min(_START_TIMEOUT, self._run.wait_timeout)
        deadline = time.monotonic() + timeout
        seen = self.observe() if stale else seen
        while problem := find_problem(seen):
            if time.monotonic() > deadline:
                program = self.program
                raise NodeError(
                    f"{program.title} {program.version} on {self._remote.host} {symptom} in {timeout} s: {problem}."
                )
            time.sleep(1)
            seen = self.observe()
        return seen

    def _roll_back(self, before: Observation) -> str:
        program, earlier = self.program, self.program.snapshot(before)
        try:
            self._restore(earlier, self.observe(), program.installer_path(_PREVIOUS))
            if ORIGINAL in before.files or program.keeps_state:
                self._tidy(self.observe(), program.slot(earlier.service))
            else:
                self._remote.files(remove=[program.path()])
        except NodeError as error:
            return f"Going back failed too: {error}"
        if earlier.version:
            return f"The node is back on {earlier.version} with its earlier configuration."
        return "It has been removed again."

    def _restore(self, earlier: Snapshot, seen: Observation, installer: str) -> None:
        program = self.program
        version = program.installed_version(seen)
        if earlier.version is None:
            if version:
                self._do(f"uninstall {program.title} {version}", lambda: program.uninstall(self._remote, seen))
        elif version != earlier.version:
            wanted = earlier.version
            self._do(
                f"put {program.title} {wanted} back", lambda: self._replace(seen, installer, wanted, as_ours=False)
            )
        if version != earlier.version and not self._check_mode:
            seen = self.observe()
        service, as_it_was = program.service(seen), earlier.service
        if service and as_it_was and service != as_it_was:
            self._do("put the service's settings back", lambda: self._switch(service, as_it_was))
        self._set_firewall(
            seen.firewall, [rule for rule in earlier.firewall if rule.can_be_remade or rule in seen.firewall]
        )

    def _tidy(self, seen: Observation, slot: str | None) -> None:
        entries = {name.partition("/")[0] for name in seen.files} - {slot}
        unused = {name for name in entries if name.partition(".")[0] in (*SLOTS, _NEW, _PREVIOUS)}
        if unused:
            change = "" if self.changes else "remove left-over files"
            self._do(change, lambda: self._remote.files(remove=[self.program.path(name) for name in sorted(unused)]))

    def remove(self, seen: Observation) -> None:
        """Put the node back as it was before we first changed it. A node that we never changed is left alone."""
        program = self.program
        if ORIGINAL in seen.files:
            self._restore(self._original(seen), seen, program.installer_path("original"))
            self._do("remove our files", lambda: self._remote.files(remove=[program.path()]))

    def _original(self, seen: Observation) -> Snapshot:
        path = self.program.path(ORIGINAL)
        if path not in seen.texts:
            return Snapshot()
        try:
            data = json.loads(seen.texts[path])
            if data["format"] > FORMAT:
                raise NodeError(
                    f"{path} on {self._remote.host} has the newer format {data['format']}. Use a newer release."
                )
            return Snapshot.from_data(data)
        except (KeyError, TypeError, ValueError):
            raise NodeError(f"{path} on {self._remote.host} is damaged. Delete it, and run install again.") from None

    def hops(self, seen: Observation) -> Iterator[health.Hop]:
        program, service = self.program, self.program.service(seen)
        version = program.installed_version(seen)
        problem = None if version == program.version else f"the node has {version or 'nothing'}, not {program.version}"
        yield health.check("package", problem, detail=f"{program.title} {version}")
        if service is None or not service.running:
            yield health.check("service", "it is stopped" if service else "it is missing")
            return
        slot = program.slot(service) or SLOTS[0]
        yield health.check("service", program.problem(seen, slot), detail=f"{service.name} runs")
        if self._supervised(service) != service:
            yield health.check("recovery", "the service would not start or restart by itself", state=health.WARNING)
        if seen.files_in(slot):
            readers = self._exposed_to(seen)
            yield health.check("keys", readers and f"{readers} can read {program.path()}", state=health.WARNING)
        yield from program.hops(seen)

    @staticmethod
    def _exposed_to(seen: Observation) -> str:
        return ", ".join(name for sid, name in _EVERY_USER.items() if sid in seen.readers)
