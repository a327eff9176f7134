"""What alerts know of the Nodes: from kube-state-metrics, or where rules cannot see that, from a program of ours."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from .._core import health
from .._core.objects import DEPLOYMENT, Object, Ref
from .._prometheus import re2, selectors
from . import manifests, workloads
from .alerts import Alert
from .client import Cluster
from .pod_program import PodProgram
from .program_code import Programs
from .stacks import Site

NAME = "node-list"
_READY = "blindspot_node_ready"


def _as_instance(expression: str) -> str:
    return f'label_replace({expression}, "instance", "$1", "node", "(.*)")'


def on_a_ready_node(site: Site) -> str:
    """The end of an alert's expression. KubeNodeNotReady has already told of the other nodes."""
    of_platform = site.platforms("kube_node_status_condition", 'condition="Ready"', 'status="true"')
    return f"unless on (instance) {_as_instance(f'{of_platform if site.sees_platform else _READY} == 0')}"


def windows_nodes(site: Site, left_out: Collection[str], *own_matchers: str) -> str:
    """A series for each but these, with its name as `instance`. `own_matchers` hold only for our program's series."""
    but = [f"node!~{selectors.quote(re2.any_of(map(re2.escape, left_out)))}"] if left_out else []
    of_platform = site.platforms("kube_node_info", 'os_image=~"Windows.*"', *but)
    nodes = of_platform if site.sees_platform else site.own(_READY, 'os="windows"', *but, *own_matchers)
    return f"max by (instance) ({_as_instance(nodes)})"


def objects(site: Site, image: str, programs: Programs) -> list[Object]:
    if site.sees_platform:
        return []
    program = PodProgram(NAME, site.namespace, image, programs("_pod.node_list"), memory="25Mi", stack=site.stack)
    watch = manifests.rule("", "nodes", "list watch")
    grant = manifests.grant(program.account, f"{site.namespace}-{NAME}", "", [watch])
    return [*program.deployment(), *program.monitor(), *grant]


def alerts(site: Site) -> list[Alert]:
    down = Alert(
        "NodeListDown",
        "absent(blindspot_node_list_up == 1)",
        "15m",
        "The list of Nodes is not being reported.",
        f"The Deployment {NAME} is not scraped, or cannot follow the API server.",
        "No alert tells of a new node, and those about a node that is down are no longer held back.",
        f"Read `oc -n {site.namespace} logs deployment/{NAME}`.",
        "Remove that cause. If the log shows none, delete the pod.",
    )
    return [] if site.sees_platform else [down]


def hops(site: Site, cluster: Cluster) -> Iterator[health.Hop]:
    if not site.sees_platform:
        yield workloads.rollout(cluster, Ref(DEPLOYMENT, site.namespace, NAME))
        yield workloads.scraped(site.stack.prometheus(cluster), site.namespace, NAME)
