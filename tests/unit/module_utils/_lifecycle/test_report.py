from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle import report


def test_nodes_with_the_same_line_share_it():
    nodes = {"win-a": "start the service", "win-b": "unchanged", "win-c": "start the service"}
    lines = [*(f"{host}: {line}" for host, line in nodes.items()), "cluster: unchanged"]
    assert report.summary({"windows_monitoring": {**report.done(""), "lines": lines, "nodes": nodes}}, []) == [
        "  windows_monitoring",
        "    win-a, win-c: start the service",
        "    win-b: unchanged",
        "    cluster: unchanged",
    ]
