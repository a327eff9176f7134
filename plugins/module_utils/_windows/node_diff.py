"""What `--diff` shows of a node: its program, service and firewall, and the text of its configuration."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping

from .._core.objects import Object
from .._kube import diff
from .firewall import FirewallRule, untouchable
from .program import SLOTS, NodeProgram
from .remote import Remote
from .state import Observation, Service

_DIGITS = 16
_NOTHING = hashlib.sha256(b"").hexdigest()


def _file_lines(program: NodeProgram, digests: Mapping[str, str], earlier: Mapping[str, str]) -> Iterator[str]:
    """A password gets no fingerprint, since it could be guessed from one."""
    code = {name: digest for name, digest in sorted(digests.items()) if name.startswith("plugins/")}
    if code:
        yield f"plugins: {len(code)} files, fingerprint {hashlib.sha256(str(code).encode()).hexdigest()[:_DIGITS]}"
    for name, digest in sorted(digests.items()):
        if name.endswith((".key", ".crt")):
            yield f"{name}: {'(not issued yet)' if digest == _NOTHING else f'SHA-256 {digest[:_DIGITS]}'}"
        elif name not in code and name not in program.readable_files:
            yield f"{name}: ({'a' if earlier.get(name, digest) == digest else 'another'} secret)"


def _text(version: str | None, service: Service | None, rules: list[FirewallRule], files: Iterator[str]) -> str:
    lines = [f"version: {version}"] if version else []
    if service:
        lines += [f"service {service.name}: {service.command}", *map(": ".join, service.options.items())]
    for rule in sorted(rules, key=lambda rule: rule.name):
        lines.append(f"firewall rule {rule.name}: port {rule.port} for {' '.join(rule.sources) or 'everyone'}")
    return "".join(f"{line}\n" for line in [*lines, *files])


def of_install(remote: Remote, program: NodeProgram, seen: Observation) -> list[Object]:
    """Both sides name the same configuration folder, so that the switch between the two does not show."""
    service = program.service(seen)
    slot = program.slot(service) or SLOTS[0]
    old, files = seen.files_in(slot), program.files(slot)
    new = {
        name: old.get(name, "") if data is None else hashlib.sha256(data).hexdigest() for name, data in files.items()
    }
    ours, kept = program.firewall_rule, untouchable(seen.firewall, program.firewall_rule)
    rules = [*(rule for rule in seen.firewall if rule.name in kept), *filter(None, [ours])]
    launched = program.launched(program.foreseen_service(seen), slot)
    before = _text(program.installed_version(seen), service, seen.firewall, _file_lines(program, old, old))
    after = _text(program.version, launched, rules, _file_lines(program, new, old))
    diffs = [diff.of_texts(f"{program.title} on {remote.host}", before, after)] if before != after else []
    paths = {name: program.path(f"{slot}/{name}") for name in program.readable_files if old.get(name) != new.get(name)}
    texts = program.read(remote, [path for name, path in paths.items() if name in old])
    for name, path in paths.items():
        diffs.append(diff.of_texts(f"{name} on {remote.host}", texts.get(path, ""), (files.get(name) or b"").decode()))
    return diffs
