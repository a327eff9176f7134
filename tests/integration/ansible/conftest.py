"""Windows nodes that are only registered, so that these tests need no more than the cluster."""

import pytest
import yaml

from lab import cluster
from lab.hypershift import telemeter
from support import playbooks, simulated_nodes

NODES = {"one": "192.0.2.13", "two": "192.0.2.14"}
REGISTER_ONLY = {"windows_monitoring_install": False, "blindspot_wait": False}


@pytest.fixture(autouse=True)
def nodes(api):
    api.apply(*(cluster.node(name, address, "windows") for name, address in NODES.items()))
    yield
    if any(item["metadata"]["name"].startswith("blindspot-") for item in api.list("ConfigMap", "openshift-config")):
        playbooks.play("uninstall", inventory="localhost,")
    for name in NODES:
        api.delete("Node", name)


@pytest.fixture
def inventory(tmp_path):
    """Writes an inventory: these hosts in the group `windows`, with these variables for the group."""

    def write(hosts, **variables):
        path = tmp_path / "inventory.yml"
        group = {"hosts": hosts, "vars": {**REGISTER_ONLY, **variables}}
        path.write_text(
            yaml.safe_dump({"windows": group, "all": {"vars": {"hypershift_metrics_telemetry_url": telemeter.URL}}})
        )
        return path

    return write


@pytest.fixture
def fleet(api, tmp_path):
    yield lambda count, **host_variables: simulated_nodes.join(tmp_path, count, **host_variables)
    for node in api.list("Node"):
        if node["metadata"]["name"].removeprefix("n").isdigit():
            api.delete("Node", node["metadata"]["name"])


@pytest.fixture
def installed(api):
    """Tells which roles have a record."""

    def roles():
        names = [item["metadata"]["name"] for item in api.list("ConfigMap", "openshift-config")]
        return {name.removeprefix("blindspot-").replace("-", "_") for name in names if name.startswith("blindspot-")}

    return roles
