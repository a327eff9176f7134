"""Finds and merges kubeconfig files as kubectl does. The Python client differs: it takes the last current context."""

from __future__ import annotations

import base64
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from .._core import inputs
from .._core.errors import ClusterError

with suppress(ImportError):  # `kubernetes` needs it too, and reports that first
    import yaml

_DEFAULT = "~/.kube/config"
_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount"
_LOG_IN = "Log in with `oc login`, or set KUBECONFIG."


class Source(NamedTuple):
    document: Any = None
    path: str = ""  # empty for a kubeconfig given as data

    def __str__(self) -> str:
        return f"the kubeconfig {self.path}".strip()

    def save(self) -> None:
        if self.path:
            Path(self.path).write_text(yaml.safe_dump(self.document), encoding="utf-8")


@dataclass(frozen=True)
class Entry:
    """One cluster, user or context. No error quotes a value, since it may be a secret."""

    title: str
    fields: Mapping[str, Any] = field(default_factory=dict, repr=False)
    source: Source = field(default=Source(), repr=False)

    def wrong(self, key: str, problem: str) -> ClusterError:
        return ClusterError(f"{key} of {self.title} {problem}. Correct it.")

    def _typed(self, key: str, kind: type, default: Any, wanted: str) -> Any:
        value = self.fields.get(key)
        if value is not None and not isinstance(value, kind):
            raise self.wrong(key, f"must be {wanted}")
        return default if value is None else value

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        if isinstance(value, (Mapping, list)):  # a value from Ansible's vault is no str
            raise self.wrong(key, "must be text")
        return "" if value is None else str(value)

    def flag(self, key: str) -> bool:
        return inputs.boolean(f"{key} of {self.title}", self.fields.get(key) or False)

    def items(self, key: str) -> list[Any]:
        return list(self._typed(key, list, [], "a list"))

    def part(self, key: str) -> Entry:
        return Entry(self.title, self._typed(key, Mapping, {}, "a mapping"), self.source)

    def named(self, key: str) -> list[tuple[str, Entry]]:
        """A list of mappings, each with its `name`."""
        if not all(isinstance(item, Mapping) for item in self.items(key)):
            raise self.wrong(key, "must be a list of mappings")
        return [(str(item.get("name", "")), Entry(self.title, item, self.source)) for item in self.items(key)]

    def path(self, key: str) -> str:
        """A relative one starts at the file that holds this entry."""
        if not self.text(key):
            return ""
        return os.path.abspath(os.path.join(os.path.dirname(self.source.path), self.text(key)))

    def file(self, key: str) -> bytes:
        try:
            return Path(self.path(key)).read_bytes() if self.text(key) else b""
        except OSError as error:
            raise self.wrong(key, f"names a file that cannot be read ({error.strerror})") from None

    def content(self, key: str) -> bytes:
        """That of KEY-data, or else of the file KEY."""
        try:
            return base64.b64decode(self.text(f"{key}-data")) or self.file(key)
        except ValueError:
            raise self.wrong(f"{key}-data", "is not Base64") from None


def option_file(options: Mapping[str, Any], name: str) -> bytes:
    """The content of the file that an option names."""
    return Entry("the connection options", {name: os.path.expanduser(str(options.get(name, "")))}).file(name)


class Context(NamedTuple):
    cluster: Entry
    user: Entry


def _read(path: str) -> Source:
    try:
        # libyaml takes what kubectl takes, such as JSON with tabs. Both read only the first document.
        documents = yaml.load_all(Path(path).read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        return Source(next(documents, None), os.path.abspath(path))
    except OSError as error:
        raise ClusterError(f"Cannot read the kubeconfig {path}: {error.strerror}. {_LOG_IN}") from None
    except (yaml.YAMLError, ValueError) as error:  # whose text may quote a token
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        raise ClusterError(f"The kubeconfig {path} is not valid YAML{place}. Correct it.") from None


def _sources(given: Any) -> list[Source]:
    if isinstance(given, Mapping):
        return [Source(given)]
    listed = list(dict.fromkeys(str(given or _DEFAULT).split(os.pathsep)))
    # kubectl leaves a ~ to the shell. Ansible has none, so expand it where kubectl would find nothing.
    paths = list(filter(os.path.exists, listed)) or list(filter(os.path.exists, map(os.path.expanduser, listed)))
    return [_read(path) for path in paths]


def _merged(files: list[Entry], kind: str) -> dict[str, Entry]:
    """Of entries with one name, the first file's counts, and nothing of the others."""
    merged: dict[str, Entry] = {}
    for file in files:
        names = set()
        for name, item in file.named(f"{kind}s"):
            if name in names:
                raise file.wrong(f"{kind}s", f"has the name {name} twice")
            names.add(name)
            merged.setdefault(name, Entry(f"the {kind} {name} in {file.title}", item.part(kind).fields, file.source))
    return merged


def _of_the_pod() -> Context | None:
    host, port = os.environ.get("KUBERNETES_SERVICE_HOST"), os.environ.get("KUBERNETES_SERVICE_PORT")
    if not (host and port and os.path.isfile(f"{_ACCOUNT}/token")):
        return None
    server = f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}"
    return Context(
        Entry("the pod's cluster", {"server": server, "certificate-authority": f"{_ACCOUNT}/ca.crt"}),
        Entry("the pod's account", {"tokenFile": f"{_ACCOUNT}/token"}),
    )


def context(given: Any, name: str | None) -> Context:
    """`given` is a kubeconfig's data, a list of files as in KUBECONFIG, or None."""
    if given and not isinstance(given, Mapping):
        given = os.pathsep.join(map(os.path.expanduser, str(given).split(os.pathsep)))
    given = given or os.environ.get("KUBECONFIG")
    title = "The kubeconfig" if isinstance(given, Mapping) else f"The kubeconfig {given or _DEFAULT}"
    files = []
    for source in _sources(given):
        if not isinstance(source.document or {}, Mapping):
            raise ClusterError(f"The file {source.path} is not a kubeconfig. {_LOG_IN}")
        files.append(Entry(str(source), source.document or {}, source))
    clusters, users, contexts = (_merged(files, kind) for kind in ("cluster", "user", "context"))
    is_named = bool(name)
    name = name or next(filter(None, (file.text("current-context") for file in files)), None)
    # kubectl also takes the pod's own cluster when KUBECONFIG leads nowhere. That is not where we were sent.
    if not name and not given and (own := _of_the_pod()):
        return own
    if not files:
        raise ClusterError(f"{title} does not exist. {_LOG_IN}")
    if name not in contexts:
        problem = f"no context {name}" if name else "no current context"
        how = "Set the context to" if is_named else "Run `oc config use-context` with"
        fix = f"{how} one of: {', '.join(contexts)}." if contexts else _LOG_IN
        raise ClusterError(f"{title} has {problem}. {fix}")
    chosen = contexts[name]
    if chosen.text("cluster") not in clusters:
        raise chosen.wrong("cluster", "names no cluster that is defined")
    return Context(clusters[chosen.text("cluster")], users.get(chosen.text("user"), Entry("no user")))
