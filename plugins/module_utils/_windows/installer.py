"""Brings a program on one node to the wanted state, and back to the earlier one if that fails.

Every step is decided from what is on the node, so a rerun finishes an interrupted run or takes it
back, and an unchanged node costs one remote call.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Callable

from .._core import health
from .._core.errors import NodeError
from .._core.run import Run
from .._kube.client import poll
from . import snapshots
from .firewall import FirewallRule, untouchable
from .program import SLOTS, NodeProgram
from .remote import Remote
from .snapshots import ORIGINAL, PREVIOUS
from .state import Observation, Service, Snapshot

_NEW, _PREVIOUS = "new", "previous"  # installers, while a run needs them
_FAILED = "failed.txt"  # shows `remove` a folder that has nothing else but `state`
_START_TIMEOUT = 120
_RESTARTS = [{"type": "restart", "delay_ms": delay} for delay in (5000, 30000, 60000)]
_CONFIGURE, _RESTART = "configure and start the service", "restart the service"
_LONGEST_QUOTE = 500
_EVERY_USER = {"S-1-1-0": "Everyone", "S-1-5-11": "Authenticated Users", "S-1-5-32-545": "Users"}
_FileSteps = tuple[dict[str, bytes], dict[str, str], list[str]]  # what to write, to copy and to remove


def _entries(seen: Observation) -> list[str]:
    """Those of our folder, in the order to remove them: a snapshot must not outlast what it refers to."""
    return sorted(
        {name.partition("/")[0] for name in seen.files}, key=lambda name: (name not in (ORIGINAL, PREVIOUS), name)
    )


class Installer:
    def __init__(self, remote: Remote, program: NodeProgram, run: Run, check_mode: bool) -> None:
        self._remote, self.program, self._run, self.check_mode = remote, program, run, check_mode
        self._started_after, self._is_restarted = 0, False
        self.changes: list[str] = []
        self.warnings: list[str] = []
        self.foreign: list[str] = []  # those of the changes that touch what is not ours
        self.restarts: list[str] = []

    def observe(self) -> Observation:
        return Observation.of(self._remote.inspect(self.program.query()), self.program.option_names)

    def _stored(self, seen: Observation, name: str) -> Snapshot | None:
        return snapshots.read(seen, self.program.path(name), self._remote.host)

    def _do(self, change: str, step: Callable[[], object]) -> None:
        if change:
            self.changes.append(change)
        if not self.check_mode:
            step()

    def ensure(self, before: Observation) -> None:
        program = self.program
        self._stored(before, ORIGINAL)  # refuses a format that we cannot read
        unfinished = self._stored(before, PREVIOUS)
        earlier = unfinished or program.snapshot(before)
        service, version = program.service(before), program.installed_version(before)
        program.check(before, ORIGINAL in before.files)
        if service and version is None:
            raise NodeError(
                f"{self._remote.host} has a service {service.name} that was not installed the way this run would, "
                "so it was left alone. Remove it first."
            )
        installs = version != program.version or service is None
        installer = program.installer() if installs else None
        if unfinished:
            self.changes.append("finish an interrupted change")
        slot, on_trial = self._stage(before, earlier, installs)
        seen = before
        try:
            if installer:
                uploaded, replaced = program.installer_path(_NEW), f" in place of {version}" if version else ""
                self._do("", lambda: self._remote.upload(installer, uploaded))
                self._do(
                    f"install {program.title} {program.version}{replaced} (SHA-256 {program.installer_digest})",
                    lambda: self._replace(before, uploaded, program.version, as_ours=True),
                )
                seen = before if self.check_mode else self.observe()
            self._start(seen, slot, earlier, installs, bool(unfinished))
            self._set_firewall(seen.firewall, [program.firewall_rule] if program.firewall_rule else [], before.firewall)
            if service and service.running and self._is_restarted:
                self.restarts.append(f"the service {service.name}")
            if self.check_mode:
                self._tidy(before, slot)
                self.warnings += program.warnings(before, self._foreseen(before, slot))
                return
            seen = self._await(
                seen,
                lambda now: program.problem(now, slot, self._started_after),
                "does not come up",
                bool(self.changes),
            )
            if self._run.wait and on_trial:
                seen = self._await(seen, program.delivery_problem, "runs but delivers nothing", False)
        except NodeError as error:
            raise NodeError(f"{error} {self._own_error(before.time)}{self._roll_back(earlier)}") from None
        self._tidy(seen, slot)
        if self._run.wait:  # with nothing on trial, there is nothing to go back to
            seen = self._await(seen, program.delivery_problem, "runs but delivers nothing", False)
        self.warnings += program.warnings(before, seen)

    def _foreseen(self, seen: Observation, slot: str) -> Observation:
        """For the warnings of check mode: the node after the changes. A restart ends what the old process reports."""
        if not self.changes:
            return seen
        program, files = self.program, self.program.files(slot)
        service = program.launched(program.foreseen_service(seen), slot)
        texts = {program.path(f"{slot}/{name}"): data.decode(errors="replace") for name, data in files.items() if data}
        if not self._is_restarted:
            return replace(seen, texts={**seen.texts, **texts})
        return replace(seen, services={service.name: service}, texts=texts, probe={})

    def _own_error(self, since: int) -> str:
        """Before the way back removes the program, or makes it log something else."""
        try:
            seen = self.observe()
            if said := self.program.own_error(self._remote, since, seen.time).strip():
                return f'Its own error is: "{said[:_LONGEST_QUOTE]}". '
        except NodeError:
            return ""
        service = self.program.service(seen)
        refusal = self.program.refusal(self._remote, service) if service else ""
        return f"{refusal} " if refusal else ""

    def _stage(self, seen: Observation, earlier: Snapshot, installs: bool) -> tuple[str, bool]:
        """Put the files in place, and the way back. Returns their slot, and whether the change must prove itself."""
        program, service = self.program, self.program.service(seen)
        proven = program.slot(earlier.service)
        # An installer makes the service anew, without our slot.
        current = program.slot(service) or proven or next(filter(seen.files_in, SLOTS), None)
        slot = current or SLOTS[0]
        stale = program.stale_files(seen, slot)
        is_renewal = bool(stale) and stale <= {*program.live_files} & {*seen.files_in(slot)} & {*program.files(slot)}
        if current and stale and not is_renewal:
            slot = SLOTS[1 - SLOTS.index(proven or current)]
        write, copies, remove = self._renewal(slot, stale) if is_renewal else self._configuration(seen, slot, current)
        reconfigures = bool(write or copies or remove) and not is_renewal
        if write or copies:
            self.changes.append(f"renew {', '.join(sorted(stale))}" if is_renewal else "write the configuration")
        for delivery in program.deliveries(seen):
            self.changes.append(delivery.change)
            write[program.path(delivery.name)] = b"" if self.check_mode else delivery.content()
        relaunches = service is not None and program.launched(service, slot) != service
        on_trial = installs or reconfigures or relaunches or PREVIOUS in seen.files

        present, version = program.installer_on_node(seen), program.installed_version(seen)
        original = self._stored(seen, ORIGINAL) or earlier
        if installs and present:
            for name, snapshot in ((_PREVIOUS, earlier), ("original", original)):
                if snapshot.version == version:
                    copies[program.installer_path(name)] = present
        if on_trial and PREVIOUS not in seen.files:
            write[program.path(PREVIOUS)] = snapshots.text_of(earlier)
        if ORIGINAL not in seen.files:
            write[program.path(ORIGINAL)] = snapshots.text_of(earlier)
            if earlier.version:
                self.changes.append(f"take over the installed {program.title}")
                self.foreign.append(self.changes[-1])
        elif (completed := original.completed(seen.firewall)) != original:
            write[program.path(ORIGINAL)] = snapshots.text_of(completed)
        exposed = bool(program.files(slot)) and self._exposed_to(seen)
        if exposed and not write:
            self.changes.append("restrict the folder")
        if write or copies or remove or exposed:
            self._do("", lambda: self._remote.files(write, copies, remove, program.path()))
        return slot, on_trial

    def _renewal(self, slot: str, names: set[str]) -> _FileSteps:
        files = self.program.files(slot)
        return {self.program.path(f"{slot}/{name}"): files[name] or b"" for name in sorted(names)}, {}, []

    def _configuration(self, seen: Observation, slot: str, current: str | None) -> _FileSteps:
        """What makes `slot` as we want it. The copies are from the `current` one."""
        program, files = self.program, self.program.files(slot)
        if not program.stale_files(seen, slot, current):
            return {}, {}, []
        kept = [name for name, data in files.items() if data is None]
        for name in kept:
            if f"{current}/{name}" not in seen.files:
                raise NodeError(
                    f"{self._remote.host} no longer has {name}. Run blindspot.openshift.{program.role}, giving the "
                    "credentials again."
                )
        return (
            {program.path(f"{slot}/{name}"): data for name, data in files.items() if data is not None},
            {program.path(f"{slot}/{name}"): program.path(f"{current}/{name}") for name in kept if slot != current},
            [program.path(f"{slot}/{name}") for name in seen.files_in(slot) if name not in files],
        )

    def _replace(self, seen: Observation, installer: str, version: str, as_ours: bool) -> None:
        service = self.program.service(seen)
        if service and service.running:
            self._remote.service(service.name, "stopped")  # waits, so that no file is still in use
        self.program.install(self._remote, seen, installer, version, as_ours)

    def _start(self, seen: Observation, slot: str, earlier: Snapshot, just_installed: bool, resumes: bool) -> None:
        """When a run `resumes`, the process may be older than its files."""
        program, service = self.program, self.program.service(seen)
        if self.check_mode and just_installed:
            self._is_restarted = True
            self.changes.append(_CONFIGURE)
            return
        if service is None:
            raise NodeError(f"The installer made no service on {self._remote.host}. Check the Application event log.")
        old = earlier.service if just_installed or resumes else None
        launched = program.launched(program.inheriting(service, old, seen) if old else service, slot)
        wanted = self._supervised(launched)
        if launched != service or resumes or not service.running:
            self._started_after = seen.time
        if launched != service or resumes or (just_installed and not service.running):
            self._do("", lambda: program.validate(self._remote, seen, slot))
            self._is_restarted = True
            self._do(_CONFIGURE, lambda: self._switch(service, wanted))
        elif replace(wanted, running=service.running) != service:
            self._do("set the service to start and restart by itself", lambda: self._remote.configure_service(wanted))
        elif not service.running:
            self._do("start the service", lambda: self._remote.service(service.name, "started"))
        elif not just_installed and program.problem(seen, slot):
            self._is_restarted = True
            self._do(_RESTART, lambda: self._remote.service(service.name, "restarted"))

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

    def _set_firewall(
        self, present: list[FirewallRule], wanted: list[FirewallRule], earlier: list[FirewallRule]
    ) -> None:
        """A rule that was not there `earlier` is our installer's own, so its removal is no news."""

        def named(rules: list[FirewallRule], name: str) -> list[FirewallRule]:
            return [rule for rule in rules if rule.name == name]

        kept = untouchable(present, self.program.firewall_rule)
        for name in sorted({rule.name for rule in [*present, *wanted]} - kept):
            if named(present, name) != named(wanted, name):
                if named(present, name):
                    change = (
                        f"remove the firewall rule {name}" if named(earlier, name) and not named(wanted, name) else ""
                    )
                    self.foreign += [change] if change and not name.startswith("blindspot-") else []
                    self._do(change, partial(self._remote.delete_rules, name))
                for rule in named(wanted, name):
                    change = f"open port {rule.port} to {' '.join(rule.sources) or 'everyone'}"
                    self._do(change, partial(self._remote.add_rule, rule))

    def _await(
        self, seen: Observation, find_problem: Callable[[Observation], str | None], symptom: str, stale: bool
    ) -> Observation:
        timeout = min(_START_TIMEOUT, self._run.wait_timeout)
        problem: str | None = None

        def is_well() -> bool:
            nonlocal seen, stale, problem
            try:
                seen = self.observe() if stale else seen
                problem = find_problem(seen)
            except NodeError as error:  # one failed look says nothing about the program
                problem = str(error).rstrip(".")
            stale = True
            return not problem

        program = self.program
        if not poll(lambda: f"waiting for {program.title}: {problem or 'a first look'}", is_well, timeout):
            raise NodeError(
                f"{program.title} {program.version} on {self._remote.host} {symptom} in {timeout} s: {problem}."
            )
        return seen

    def _roll_back(self, earlier: Snapshot) -> str:
        program = self.program
        try:
            is_back = self._restore(earlier, self.observe(), _PREVIOUS)
            seen = self.observe()
            if earlier.is_ours:
                self._tidy(seen, program.slot(earlier.service))
            elif program.keeps_state:
                note = {program.path(_FAILED): b"The first install failed. Its log is in the folder state.\r\n"}
                self._remote.files(note, remove=map(program.path, [*_entries(seen), *program.state_secrets]))
            else:
                self._remote.files(remove=[program.path()])
        except NodeError as error:
            return f"Going back failed too: {error}"
        if not is_back:
            return f"Going back failed too: {self._no_installer(earlier)}."
        if earlier.version:
            return f"The node is back on {earlier.version} with its earlier configuration."
        return "It has been removed again."

    def _no_installer(self, earlier: Snapshot) -> str:
        return f"{self._remote.host} has no installer of {earlier.version}, so {self.program.title} keeps its version"

    def _restore(self, earlier: Snapshot, seen: Observation, installer_name: str) -> bool:
        """False if the version stays, because someone else has changed it and we have no installer of the old one."""
        program, installer = self.program, self.program.installer_path(installer_name)
        version, wanted = program.installed_version(seen), earlier.version
        is_possible = wanted in (None, version) or installer_name + program.installer_suffix in seen.files
        if version != wanted and is_possible:
            if wanted is None:
                self._do(f"uninstall {program.title} {version}", lambda: program.uninstall(self._remote, seen))
            else:
                self._do(
                    f"put {program.title} {wanted} back", lambda: self._replace(seen, installer, wanted, as_ours=False)
                )
            seen = seen if self.check_mode else self.observe()
        service, as_it_was = program.service(seen), earlier.service
        if service and as_it_was and service.name == as_it_was.name and service != as_it_was:
            self._do("put the service's settings back", lambda: self._switch(service, as_it_was))
        rules = earlier.completed(seen.firewall).firewall
        possible = [rule for rule in rules if rule.can_be_remade or rule in seen.firewall]
        self._set_firewall(seen.firewall, possible, seen.firewall)
        return is_possible

    def _tidy(self, seen: Observation, slot: str | None) -> None:
        passing = (*SLOTS, _NEW, _PREVIOUS)
        unused = [
            name for name in _entries(seen) if name != slot and (name == _FAILED or name.partition(".")[0] in passing)
        ]
        if unused:
            change = "" if self.changes else "remove left-over files"
            self._do(change, lambda: self._remote.files(remove=[self.program.path(name) for name in unused]))

    def remove(self, seen: Observation) -> None:
        """Put the node back as it was before we first changed it. A node that we never changed is left alone."""
        original = self._stored(seen, ORIGINAL)
        if original and not self._restore(original, seen, "original"):
            self.warnings.append(f"{self._no_installer(original)}.")
        if seen.files:
            self._do("remove our files", lambda: self._remote.files(remove=[self.program.path()]))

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
