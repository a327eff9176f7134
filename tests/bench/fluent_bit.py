"""Fluent Bit, doing what our pipeline does with three filters and a Loki output."""

import subprocess

CONFIG = """
[SERVICE]
    flush 1
    grace 1
    parsers_file {folder}/parsers.conf
    storage.path {folder}/buffer
[INPUT]
    name tail
    tag kube.*
    path {folder}/log/pods/*/*/*.log
    multiline.parser cri
    read_from_head on
    refresh_interval 1
    db {folder}/positions.db
    storage.type filesystem
[FILTER]
    name kubernetes
    match *
    kube_url {api.url}
    kube_ca_file {api.authority.cert}
    kube_token_file {folder}/token
    regex_parser pod
    annotations off
[FILTER]
    name parser
    match *
    key_name log
    parser level
    preserve_key on
    reserve_data on
[FILTER]
    name grep
    match *
    exclude level ^(DEBUG|TRACE)$
[FILTER]
    name modify
    match *
    add site east
[OUTPUT]
    name loki
    match *
    host 127.0.0.1
    port {port}
    tenant_id bench
    labels log_type=application,$kubernetes['namespace_name'],$kubernetes['pod_name'],$kubernetes['container_name']
"""
PARSERS = r"""
[PARSER]
    name pod
    format regex
    regex pods\.(?<namespace_name>[^_]+)_(?<pod_name>[^_]+)_[^.]+\.(?<container_name>[^.]+)\.
[PARSER]
    name level
    format regex
    regex ^(?<level>[A-Z]+)\b
"""


def start(folder, api, port):
    (folder / "token").write_text("token")
    (folder / "parsers.conf").write_text(PARSERS)
    (folder / "fluent-bit.conf").write_text(CONFIG.format(folder=folder, api=api, port=port))
    with open(folder / "output", "w") as output:
        return subprocess.Popen(["fluent-bit", "--config", folder / "fluent-bit.conf"], stdout=output, stderr=output)
