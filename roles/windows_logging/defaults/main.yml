---
# Written by `make docs`, from the table in the role's settings.py.
# Nothing is set here, so that `upgrade` can tell a given value from a default.

# Whether to install the role or to remove it.
# windows_logging_state: present

# The host's Node. Without it, the one that matches the host's name or address.
# windows_logging_node_name:

# The node's address, as log records show it. Set it for each host. Without it, the role uses the Node's
# InternalIP.
# windows_logging_node_ip:

# fluent-package's MSI or fluentd's gem, as a URL or a file on the controller. `{version}` in it is replaced by
# the version. Without it, the MSI comes from fluentd's download site.
# windows_logging_package_url:

# The version of fluent-package, 6.0.0 or newer, or of the gem, 1.19.0 or newer. Without it, the version is that
# of the package that you name, or else the one that this release pins.
# windows_logging_version:

# The package's SHA-256.
# windows_logging_checksum:

# The ClusterLogForwarder to follow. It is `auto` for the cluster's only ready one, `NAMESPACE/NAME`, a `spec`
# written inline, or `none`. If you give the host of an Elasticsearch, `auto` follows no forwarder.
# windows_logging_forwarder: auto

# The names of the forwarder's outputs to follow, or `all`. Without it, the role follows the outputs of the type
# `lokiStack`, or all the outputs of an inline `spec`.
# windows_logging_outputs:

# The Secrets and ConfigMaps that an inline `spec` refers to, as `{name: {key: value}}`.
# windows_logging_secrets:

# The name or address of Elasticsearch or OpenSearch, as the node reaches it. Without it, the role looks for the
# cluster's own log store.
# windows_logging_es_host:

# The port of Elasticsearch or OpenSearch. For the cluster's own Elasticsearch, the role finds it.
# windows_logging_es_port: 9200

# Whether the store speaks TLS.
# windows_logging_es_scheme: https

# `aliases` writes to `infra-write` and `app-write`, which must exist. `daily` writes to the daily indices of
# OpenShift Logging 4.2 to 4.4.
# windows_logging_es_layout: aliases

# Decides the `_type` that is sent. With `auto`, fluentd asks the store.
# windows_logging_es_product: auto

# The name that the store's certificate must carry. Without it, the store's host; if that is an address and a CA
# is set, `elasticsearch.openshift-logging.svc` passes too.
# windows_logging_es_server_name:

# The CAs to trust for the store, as PEM text or a file on the controller. Without any, the public ones that
# Ruby ships with: Windows' certificate store is not read.
# windows_logging_es_ca_cert:

# The client certificate, and any chain after it, as PEM text or a file on the controller.
# windows_logging_es_client_cert:

# That certificate's key, without a passphrase, as PEM text or a file on the controller.
# windows_logging_es_client_key:

# The user, for a store that takes a password.
# windows_logging_es_username:

# That user's password.
# windows_logging_es_password:

# The node's container runtime. `auto` takes the one that the Node reports.
# windows_logging_runtime: auto

# Whether to restart Docker when a change of its log driver needs that. A restart kills the node's pods.
# windows_logging_restart_docker: false

# Whether removing the role may delete the records that the node could not deliver. Without it, the run waits
# for them, and leaves a node that still has some.
# windows_logging_discard_undelivered: false

# The Windows event channels to follow. `Security` counts as audit logs. For fluentd on Linux, there must be
# none.
# windows_logging_event_channels: [Application, System]

# More files to follow, with one record on each line. An entry is an absolute path, in which `*` is the only
# wildcard, or a mapping with `path` and any of these: `encoding`, which is UTF-8 by default; `format`, which is
# `line`, `w3c` or `json`; and `name`, the identifier that its records get.
# windows_logging_extra_files: []

# What to replace in every record before it reaches the node's disk. An entry is `cards`, `passwords`, or a
# mapping with `pattern` and `replacement`.
# windows_logging_masks: []

# Fields to set or remove, through fluentd's plugin of that name. An entry has `record`, `remove_keys` and
# `sources`, which are any of `kubelet`, `node`, `pods`, `events`, `extra_files`, and by default all.
# windows_logging_record_transformer: []

# The disk space for undelivered records, which the outputs share equally.
# windows_logging_buffer_limit_mib: 512

# Whether log records get their pod's labels and their namespace's UID. For that, each node's own account may
# read pods and namespaces.
# windows_logging_pod_metadata: true

# The URL of the API server, as the node reaches it. Without it, the role uses the cluster's internal address.
# windows_logging_api_url:

# Whether fluentd serves metrics about itself to Prometheus. The role's alerts depend on them.
# windows_logging_metrics: true

# The port for fluentd's metrics. It must be from 9000 to 9999, the range that OpenShift keeps open between
# nodes.
# windows_logging_metrics_port: 9183

# The networks that the firewall admits. Without it, the cluster's node and pod networks.
# windows_logging_allowed_sources:

# Whether to deploy the event router, which turns Kubernetes events into log lines. It is left out if the
# cluster already has one.
# windows_logging_event_router: false

# The event router's image.
# windows_logging_event_router_image: 'registry.redhat.io/openshift-logging/eventrouter-rhel9:v0.4'
