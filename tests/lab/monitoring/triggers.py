"""What makes prometheus-operator 0.87 write a Prometheus' configuration again. It sleeps through all else.

It does not notice a monitor's annotations, nor a Secret or ConfigMap outside the Prometheus' own namespace. The
platform's operator does watch those, but drops the event, because it knows no namespace but its own.
"""

from lab.monitoring.operator import selects

SELECTED = {"ServiceMonitor": "serviceMonitor", "PodMonitor": "podMonitor", "PrometheusRule": "rule"}


def _fields(item, *names):
    return [item["metadata"].get(name) for name in ("uid", *names)]


def noticed(prometheus, cluster):
    """A value that changes whenever the operator would wake up."""
    home = prometheus["metadata"]["namespace"]
    selectors = [prometheus["spec"].get(f"{prefix}NamespaceSelector") for prefix in SELECTED.values()]
    watched = {home} | {
        item["metadata"]["name"] for item in cluster.list("Namespace") if any(selects(one, item) for one in selectors)
    }

    def within(namespaces, kinds):
        return (item for kind in kinds for item in cluster.list(kind) if item["metadata"]["namespace"] in namespaces)

    return [
        _fields(prometheus, "generation", "labels", "annotations"),
        [_fields(item, "generation", "labels") for item in within(watched, SELECTED)],
        [_fields(item, "resourceVersion") for item in within({home}, ("Secret", "ConfigMap"))],
    ]
