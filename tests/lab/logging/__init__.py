"""The log store: real OpenSearch, shaped like the one that OpenShift Logging 5 manages.

conda-forge's build lacks the security plugin, so `front` adds TLS and authentication.
"""

import contextlib
import json
import os
import secrets
import shutil
import sys
import time
import urllib.request
from pathlib import Path

from lab import fluentd, toolchain
from lab.api import Api
from lab.logging import operator, rsyslog
from lab.world import listening, wait_for

ADDRESS, PORT = "192.0.2.2", 9200
PLAIN_ADDRESS, PLAIN_PORT = "127.0.0.1", 9201
SERVICE_NAMES = (
    "elasticsearch.openshift-logging.svc",
    "elasticsearch.openshift-logging.svc.cluster.local",
    "elasticsearch.openshift-logging",
    "elasticsearch",
)
MODULES = ("transport-netty4", "reindex")  # the others only slow the start
SETTINGS = {
    "discovery.type": "single-node",
    "network.host": PLAIN_ADDRESS,
    "http.port": PLAIN_PORT,
    "transport.port": 9301,
    "cluster.routing.allocation.disk.threshold_enabled": "false",
    "action.auto_create_index": "-*-write,+*",  # as in OpenShift
}
TEMPLATE = {
    "index_patterns": ["app-*", "infra-*", "project.*", ".operations.*", ".orphaned.*"],
    "settings": {"number_of_shards": 1, "number_of_replicas": 0},
    "mappings": {
        "date_detection": False,
        "dynamic_templates": [{"strings": {"match_mapping_type": "string", "mapping": {"type": "keyword"}}}],
        "properties": {
            "@timestamp": {"type": "date"},
            "message": {"type": "text", "norms": False},
            "pipeline_metadata.collector.ipaddr4": {"type": "ip"},
            "pipeline_metadata.collector.received_at": {"type": "date"},
        },
    },
}


def provision():
    fluentd.install_ruby()
    rsyslog.provision()
    return toolchain.conda("opensearch", "opensearch=2.19", "openjdk=21")


def start(world):
    _start_opensearch(world)
    server = world.authority.issue("elasticsearch", *SERVICE_NAMES)
    client = world.authority.issue("system.logging.fluentd")
    world.export(
        ELASTICSEARCH_URL=f"http://{PLAIN_ADDRESS}:{PLAIN_PORT}",
        LAB_STORE_CA=world.authority.cert,
        LAB_STORE_CERT=client.cert,
        LAB_STORE_KEY=client.key,
        LAB_STORE_USER="collector",
        # Awkward on purpose: every user of the password proves that it stays literal.
        LAB_STORE_PASSWORD=f"{secrets.token_hex(8)} '\"#{{1+1}} %{{x}} \\µ",
    )
    world.add_address(ADDRESS)
    world.spawn("store-front", sys.executable, "-m", "lab.logging.front", server.cert, server.key)
    world.wait_until_ready("store-front", lambda: listening(ADDRESS, PORT))
    world.wait_until_ready("opensearch", lambda: request("GET", "/_cluster/health?wait_for_status=yellow"))
    request("PUT", "/_template/viaq", TEMPLATE)
    for name in ("app", "audit", "infra"):
        request("PUT", f"/{name}-000001", {"aliases": {name: {}, f"{name}-write": {"is_write_index": True}}})
    if "LAB_KUBECONFIG" in os.environ:
        operator.install(Api(), ADDRESS, PORT)
        world.inventory["vars"]["windows_logging_event_router_image"] = operator.EVENT_ROUTER_IMAGE


def records(query, index="app,infra"):
    """What a Lucene query finds, oldest first."""
    request("POST", f"/{index}/_refresh")
    body = {"query": {"query_string": {"query": query}}, "sort": "@timestamp", "size": 1000}
    return [
        {**hit["_source"], "_index": hit["_index"]}
        for hit in request("POST", f"/{index}/_search", body)["hits"]["hits"]
    ]


def demo():
    from lab import windows  # a lab with the store alone does without it

    windows.append("win-a", "var/log/kubelet/kubelet.log", time.strftime("E%m%d %H:%M:%S.000000 4 a.go:1] A demo\r\n"))
    wait_for(lambda: records("message:demo"), "the kubelet's line")
    for record in records("hostname:(win-a OR win-b)"):
        print(f"  {record['_index']}  {record['hostname']}  {record.get('level', '')}  {record['message'][:60]}")


def request(method, path, body=None):
    """Ask OpenSearch directly, which works during an outage too."""
    data = None if body is None else json.dumps(body).encode()
    url = f"http://{PLAIN_ADDRESS}:{PLAIN_PORT}{path}"
    message = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
    with urllib.request.urlopen(message, timeout=120) as response:
        return json.load(response)


def outage_file():
    return Path(os.environ["LAB_DIR"], "store-outage")


@contextlib.contextmanager
def outage(kind="down"):
    """Meanwhile the TLS port hangs up: at once (`down`), or after the store did what was asked (`mute`)."""
    outage_file().write_text(kind)
    try:
        yield
    finally:
        outage_file().unlink()


def _start_opensearch(world):
    prefix, home = provision(), world.path("opensearch")
    installed = prefix / "libexec/opensearch"
    for module in MODULES:
        shutil.copytree(installed / "modules" / module, home / "modules" / module)
    for folder in ("bin", "config", "lib", "plugins", "tmp"):
        (home / folder).mkdir()
    (home / "config/opensearch.yml").write_text(json.dumps(SETTINGS))
    (home / "config/log4j2.properties").write_text(
        "appender.out.type=Console\nappender.out.name=out\nrootLogger.level=info\nrootLogger.appenderRef.out.ref=out\n"
    )
    world.spawn(
        "opensearch",
        *("unshare", "--user", "--map-user=1000", "--map-group=1000"),  # it refuses to run as root
        prefix / "lib/jvm/bin/java",
        *("-Xms512m", "-Xmx512m", "-Xmn256m", "-XX:+UseParallelGC", "-XX:-UsePerfData"),
        *("-Djava.security.manager=allow", "-Dlog4j2.disable.jmx=true", "-Djava.locale.providers=SPI,CLDR"),
        f"-Djava.io.tmpdir={home}/tmp",
        f"-Dopensearch.path.home={home}",
        f"-Dopensearch.path.conf={home}/config",
        "-Dopensearch.distribution.type=tar",
        *("-cp", f"{installed}/lib/*", "org.opensearch.bootstrap.OpenSearch"),
        cwd=home,
    )
