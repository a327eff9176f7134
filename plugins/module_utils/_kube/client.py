"""Reads and writes objects by kind, with paging and retries."""

from __future__ import annotations

import random
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Callable, NamedTuple, TypeVar
from urllib.parse import quote

from .._core import progress
from .._core.errors import ClusterError
from .._core.objects import MANAGER, Kind, Object, Ref, dig
from .answers import Answer, not_the_api
from .transport import CONNECTIONS, Transport

T = TypeVar("T")
R = TypeVar("R")

PAGE_SIZE = 500
_ATTEMPTS = 9  # about a minute in all, which covers a restart of the API server
_FIRST_CONTACT_ATTEMPTS = 3
_THROTTLED = 0.125  # of an attempt: a server that asks us to wait is working
_LONGEST_PAUSE = 60
_NO_ECHO = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json"
_METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"


class ApiError(ClusterError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Resource(NamedTuple):
    kind: Kind
    api_version: str
    plural: str
    namespaced: bool
    verbs: tuple[str, ...]

    def path(self, namespace: str = "", name: str = "") -> str:
        scope = f"/namespaces/{namespace}" if namespace and self.namespaced else ""
        return f"{_root(self.api_version)}{scope}/{self.plural}" + (f"/{quote(name, safe=':')}" if name else "")


def _root(api_version: str) -> str:
    return "/api/v1" if api_version == "v1" else f"/apis/{api_version}"


def concurrently(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`map`, a bounded number at a time. After a failure nothing new starts."""
    pool = ThreadPoolExecutor(CONNECTIONS)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


def poll(doing: progress.Text, condition: Callable[[], T], timeout: float, interval: float = 1) -> T:
    """Ask until the answer is true or the time is up, and return the last answer."""
    deadline = time.monotonic() + timeout
    with progress.doing(doing, timeout):
        while not (answer := condition()) and time.monotonic() < deadline:
            time.sleep(interval)
    return answer


class Cluster:
    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        self.before_write: Callable[[], None] = lambda: None  # may refuse it
        self._has_answered = False
        self._groups: dict[str, list[str]] = {}
        self._resources: dict[str, list[Resource]] = {}

    @classmethod
    def connect(cls, options: Mapping[str, Any], environment: bool = True) -> Cluster:
        return cls(Transport(options, environment))

    def request(
        self,
        method: str,
        path: str,
        doing: str,
        *,
        query: Mapping[str, Any] | None = None,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        retry_conflict: bool = False,
        patient: bool = True,
    ) -> Object:
        """Send a request, again while the server is busy or away. `doing` completes "Cannot ..." in an error."""
        failures = 0.0
        while True:
            if method != "GET":
                self.before_write()
            answer = self.transport.send(method, path, query or {}, body, headers or {})
            self._has_answered |= answer.status != 0
            if 200 <= answer.status < 300:
                return dict(answer.body)
            failures += _THROTTLED if answer.status == 429 else 1
            passing = answer.status in (0, 429) or answer.status >= 500 or (answer.status == 409 and retry_conflict)
            if not passing or failures >= (_ATTEMPTS if self._has_answered and patient else _FIRST_CONTACT_ATTEMPTS):
                raise ApiError(answer.status, self._explain(doing, answer))
            # The random part keeps our own threads from all coming back at once.
            time.sleep(min(answer.retry_after or 0.25 * 2 ** (failures - 1), _LONGEST_PAUSE) * random.uniform(1, 1.4))

    def _explain(self, doing: str, answer: Answer) -> str:
        cause = str(dig(answer.body, "message", default=f"HTTP {answer.status}")).rstrip(".")
        if answer.is_foreign:
            return f"{cause}."
        if answer.status == 0:
            return f"Cannot reach the API server {self.transport.server}: {cause}. Check the address, proxy and CA."
        if answer.status == 401:
            return f"{self.transport.server} rejects the credentials, which may have expired. Log in, and run again."
        denied_by_rbac = answer.status == 403 and " cannot " in cause
        fix = "Use an account that may" if denied_by_rbac else "Remove that cause"
        return f"Cannot {doing}: {cause}. {fix}, and run again."

    def _find(self, path: str, doing: str, patient: bool = True) -> Object | None:
        try:
            return self.request("GET", path, doing, patient=patient)
        except ApiError as error:
            if error.status == 404:
                return None
            raise

    def api_versions(self) -> dict[str, list[str]]:
        """The served versions of each API group, the preferred one first."""
        if not self._groups:
            groups = self.request("GET", "/apis", "list the API groups").get("groups")
            if not isinstance(groups, list):
                raise not_the_api(self.transport.server, "JSON that lists no API groups")
            served = {group["name"]: [entry["groupVersion"] for entry in group["versions"]] for group in groups}
            self._groups = {"": ["v1"], **served}
        return self._groups

    def resources(self, api_version: str, patient: bool = True) -> list[Resource]:
        if api_version not in self._resources:
            group = api_version.rpartition("/")[0]
            entries = dig(
                self._find(_root(api_version), f"read the API {api_version}", patient), "resources", default=[]
            )
            self._resources[api_version] = [
                Resource(
                    Kind(group, entry["kind"]), api_version, entry["name"], entry["namespaced"], tuple(entry["verbs"])
                )
                for entry in entries
                if "/" not in entry["name"]
            ]
        return self._resources[api_version]

    def resource(self, kind: Kind) -> Resource | None:
        served = (found for version in self.api_versions().get(kind.group, []) for found in self.resources(version))
        return next((found for found in served if found.kind == kind), None)

    def require(self, kind: Kind) -> Resource:
        resource = self.resource(kind)
        if resource is None:
            raise ClusterError(
                f"{self.transport.server} has no API for {kind}. Check that this is the right cluster, and that "
                "the operator which provides it is installed."
            )
        return resource

    def get(self, ref: Ref) -> Object | None:
        resource = self.resource(ref.kind)
        return self._find(resource.path(ref.namespace, ref.name), f"read {ref}") if resource else None

    def items(
        self,
        kind: Kind,
        namespace: str = "",
        selector: str = "",
        metadata_only: bool = False,
        name: str = "",
        from_cache: bool = False,
    ) -> list[Object]:
        """All matching objects; none if the cluster lacks the kind. The server's cache may lag behind etcd."""
        resource = self.resource(kind)
        items: list[Object] = []
        token, filters = None, {"labelSelector": selector, "fieldSelector": name and f"metadata.name={name}"}
        start = {"resourceVersion": "0"} if from_cache else {}
        while resource:
            try:
                page = self.request(
                    "GET",
                    resource.path(namespace),
                    f"list {resource.plural}",
                    query={**filters, "limit": PAGE_SIZE, **({"continue": token} if token else start)},
                    headers={"Accept": _METADATA_ONLY} if metadata_only else None,
                )
            except ApiError as error:
                if error.status != 410 or not token:
                    raise
                items, token = [], None  # the pages expired
                continue
            items += [{**item, "apiVersion": resource.api_version, "kind": kind.name} for item in page["items"] or []]
            token = page["metadata"].get("continue")
            if not token:
                break
        return items

    def has_any(self, kind: Kind, selector: str = "", fields: str = "") -> bool:
        resource, query = self.resource(kind), {"labelSelector": selector, "fieldSelector": fields, "limit": 1}
        return bool(resource and self.request("GET", resource.path(), f"list {resource.plural}", query=query)["items"])

    def apply(self, item: Object, quietly: bool = False) -> Object:
        """Server-side apply. With a resourceVersion in `item`, a conflict is the caller's to handle.

        `quietly` returns only the metadata.
        """
        ref = Ref.of(item)
        return self.request(
            "PATCH",
            self.require(ref.kind)._replace(api_version=item["apiVersion"]).path(ref.namespace, ref.name),
            f"apply {ref}",
            query={"fieldManager": MANAGER, "force": "true"},
            body=item,
            headers={"Content-Type": "application/apply-patch+yaml", **({"Accept": _NO_ECHO} if quietly else {})},
            retry_conflict="resourceVersion" not in item["metadata"],
        )

    def create(self, item: Object) -> Object:
        ref = Ref.of(item)
        path = self.require(ref.kind).path(ref.namespace)
        return self.request("POST", path, f"create {ref}", query={"fieldManager": MANAGER}, body=item)

    def patch(self, ref: Ref, change: Object, manager: str = MANAGER) -> Object:
        """A JSON merge patch."""
        path = self.require(ref.kind).path(ref.namespace, ref.name)
        headers = {"Content-Type": "application/merge-patch+json"}
        return self.request(
            "PATCH", path, f"change {ref}", query={"fieldManager": manager}, body=change, headers=headers
        )

    def delete(self, ref: Ref, resource_version: str | None = None) -> None:
        options: Object = {"propagationPolicy": "Background"}
        if resource_version:
            options["preconditions"] = {"resourceVersion": resource_version}
        try:
            path = self.require(ref.kind).path(ref.namespace, ref.name)
            self.request("DELETE", path, f"delete {ref}", body=options, retry_conflict=not resource_version)
        except ApiError as error:
            if error.status != 404:
                raise
