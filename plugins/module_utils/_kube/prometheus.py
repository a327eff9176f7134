"""Queries a cluster's Prometheus through a port-forward, which works with any admin's kubeconfig.

The Route would need a bearer token, which a certificate login lacks, and the API server's service
proxy strips credentials.
"""

from __future__ import annotations

import http.client
import json
from typing import Any, NamedTuple
from urllib.parse import urlencode

from .._core.errors import ClusterError
from .._core.objects import POD, Object, dig, has_condition
from .client import Cluster
from .permissions import Need, Permission

_PORT = 9090
# A target's last error is all that tells of these.
_LIMITS = {
    "sample limit exceeded": "enforcedSampleLimit",
    "target_limit exceeded": "enforcedTargetLimit",
    "label_limit exceeded": "enforcedLabelLimit",
    "label_name_length_limit exceeded": "enforcedLabelNameLengthLimit",
    "label_value_length_limit exceeded": "enforcedLabelValueLengthLimit",
}


class Series(NamedTuple):
    labels: dict[str, str]
    value: float


def is_ready(pod: Object) -> bool:
    return has_condition(pod, "Ready") and not dig(pod, "metadata", "deletionTimestamp")


def limit_fix(target: Object) -> str:
    """Empty unless the scrape has failed at one of the limits that admins may set."""
    hit = [setting for error, setting in _LIMITS.items() if error in target["lastError"]]
    where = "the ConfigMap openshift-user-workload-monitoring/user-workload-monitoring-config"
    return f"Raise prometheus.{hit[0]} in {where}." if hit else ""


class Prometheus:
    def __init__(self, cluster: Cluster, namespace: str = "openshift-monitoring", name: str = "k8s") -> None:
        self._cluster, self._namespace, self._name = cluster, namespace, name

    @property
    def needs(self) -> list[Need]:
        rights = [("list", "pods"), ("get", "pods/portforward"), ("create", "pods/portforward")]
        return [Need(Permission(verb, "", resource, self._namespace)) for verb, resource in rights]

    @property
    def logs(self) -> str:
        """The fix where it lacks a target or a rule."""
        return (
            f"Read `oc -n {self._namespace} logs deployment/prometheus-operator` and "
            f"`oc -n {self._namespace} logs prometheus-{self._name}-0 -c prometheus`."
        )

    def ready_pods(self) -> list[Object]:
        return [pod for pod in self._cluster.items(POD, self._namespace, f"prometheus={self._name}") if is_ready(pod)]

    def query(self, expression: str) -> list[Series]:
        result = self.api("query", query=expression)["result"]
        return [Series(series["metric"], float(series["value"][1])) for series in result]

    def targets(self, pool: str) -> list[Object]:
        """The active targets of one scrape pool, such as serviceMonitor/NAMESPACE/NAME/0."""
        # Prometheus before 2.42 ignores the parameter.
        found = self.api("targets", state="active", scrapePool=pool)["activeTargets"]
        return [target for target in found if target["scrapePool"] == pool]

    def api(self, endpoint: str, **parameters: str) -> Any:
        if not (pods := self.ready_pods()):
            raise ClusterError(f"No Prometheus pod is ready in {self._namespace}.")
        pod = pods[0]["metadata"]["name"]
        connection = http.client.HTTPConnection("localhost", _PORT)
        try:
            connection.sock = self._cluster.transport.forward_port(self._namespace, pod, _PORT)
            connection.sock.settimeout(60)
            connection.request("GET", f"/api/v1/{endpoint}?{urlencode(parameters)}")
            answer = json.load(connection.getresponse())
        except (OSError, http.client.HTTPException, ValueError) as error:
            raise ClusterError(f"Prometheus in the pod {self._namespace}/{pod} does not answer ({error}).") from None
        finally:
            connection.close()
        if answer["status"] != "success":
            raise ClusterError(f"Prometheus in the pod {self._namespace}/{pod} refuses a query: {answer.get('error')}.")
        return answer["data"]
