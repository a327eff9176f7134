"""Usage, in a lab with the systemd part: python tests/bench/systemd_collection.py

One collection of the default list on a host with 500 units: our packed program on Python 3.9, beside
node_exporter's systemd collector with the same list and series. Each reports its own time. They take turns.
"""

import json
import os
import re
import ssl
import statistics
import sys
import urllib.request
from pathlib import Path

from ansible_collections.blindspot.openshift.plugins.module_utils._pod import paths
from ansible_collections.blindspot.openshift.plugins.module_utils._systemd import series as systemd_series
from ansible_collections.blindspot.openshift.plugins.module_utils._systemd import units
from lab import pods, sandbox, systemd
from lab.api import Api, manifest, role_for
from lab.systemd import hosts
from lab.world import HOST, World, wait_for
from support import program_files

UNITS, ROUNDS, SCRAPES, MEMORY_GOAL = 500, 3, 200, 40
NAME = "systemd-bench"


def start_ours(world, host, patterns):
    api, folder = Api(), world.path(NAME)
    account = {"kind": "ServiceAccount", "name": NAME, "namespace": "kube-system"}
    rights = role_for(account, NAME, "kube-system", [("", "configmaps", "list watch")])
    api.apply(manifest("ServiceAccount", NAME, "kube-system"), *rights)
    program_files.write("_systemd.program.exporter", folder)
    (folder / "config.json").write_text(json.dumps({"bus": "/bus", "units": patterns}))
    pair = world.authority.issue(NAME, HOST)
    mounts = [
        (folder, paths.FOLDER, False),
        (host.bus, "/bus", False),
        (pair.cert, f"{paths.TLS_FOLDER}/tls.crt", False),
        (pair.key, f"{paths.TLS_FOLDER}/tls.key", False),
        (sandbox.write_account(folder / "account", api, NAME, "kube-system"), sandbox.TOKEN_FOLDER, False),
    ]
    command = sandbox.command(mounts, pods.provision() / "python3", "-I", paths.FOLDER)
    return world.spawn(NAME, *command, env={"KUBERNETES_SERVICE_HOST": HOST, "KUBERNETES_SERVICE_PORT": "6443"})


def start_peer(world, host, patterns):
    world.spawn(
        f"{NAME}-peer",
        systemd.provision(),
        f"--web.listen-address={HOST}:9199",
        "--collector.disable-defaults",
        "--collector.systemd",
        "--collector.systemd.enable-restarts-metrics",
        "--collector.systemd.enable-start-time-metrics",
        f"--collector.systemd.unit-include={units.regex(patterns)}",
        env={"DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={host.bus}"},
    )


def main():
    world, host = World(os.environ["LAB_DIR"]), hosts.Host(f"{NAME}-host")
    core = hosts.CORE.split()
    host.boot(world, [*core, *(f"filler-{number}" for number in range(UNITS - len(core)))])
    patterns = units.patterns(units.DEFAULTS)
    ours = start_ours(world, host, patterns)
    start_peer(world, host, patterns)
    tls = ssl.create_default_context(cafile=world.authority.cert)
    tls.load_cert_chain(*world.authority.issue("system:serviceaccount:openshift-monitoring:prometheus-k8s", file="b"))

    def seconds(url, series):
        text = urllib.request.urlopen(url, context=tls, timeout=30).read().decode()
        assert text.count("service_restart_total{") == len(core) + 1, text
        return float(re.search(rf"^{re.escape(series)} (.+)", text, re.M)[1])

    rivals = [
        (f"https://{HOST}:{paths.PORT}/metrics", systemd_series.DURATION),
        (f"http://{HOST}:9199/metrics", 'node_scrape_collector_duration_seconds{collector="systemd"}'),
    ]
    wait_for(lambda: all(seconds(*rival) for rival in rivals), "both exporters")
    print(f"{len(host.systemctl('list-units', '--all', '--no-legend').splitlines())} units are loaded")
    ratios = []
    for _ in range(ROUNDS):
        own, peer = map(statistics.median, zip(*([seconds(*rival) for rival in rivals] for _ in range(SCRAPES))))
        ratios.append(own / peer)
        print(f"ours {own * 1000:.1f} ms, node_exporter {peer * 1000:.1f} ms: {own / peer:.2f} of its time")
    status = Path(f"/proc/{hosts.children(ours.pid)[0]}/status").read_text()
    peak = int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1024
    print(f"median ratio {statistics.median(ratios):.2f} (goal: under 1); peak {peak:.1f} MiB (goal: {MEMORY_GOAL})")
    for name in (NAME, f"{NAME}-peer", f"systemd-{host.name}"):
        world.processes[name].kill()
    return statistics.median(ratios) >= 1 or peak >= MEMORY_GOAL


if __name__ == "__main__":
    sys.exit(main())
