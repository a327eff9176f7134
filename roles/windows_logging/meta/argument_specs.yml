---
# The defaults live in Python, not in defaults/main.yml, so that `upgrade` can tell a given value from a default.
argument_specs:
  main:
    short_description: Ship Windows node and pod logs to the cluster's log store
    description:
      - Installs fluentd on each host, and sends its logs to Elasticsearch or OpenSearch in the form of Linux logs.
    options:
      windows_logging_state:
        type: str
        description: "`present` (default) or `absent`."
      windows_logging_package_url:
        type: str
        description: >-
          fluent-package's MSI or fluentd's gem, as a URL or a file on the controller. `{version}` is filled in.
          Default: the MSI on fluentd's download site.
      windows_logging_version:
        type: raw
        description: >-
          fluent-package from 6.0.0, or the gem from 1.19.0. Default: the package's own, else this release's pin.
      windows_logging_checksum:
        type: str
        description: "The package's SHA-256. Default: none."
      windows_logging_es_host:
        type: str
        description: "The store's address, as the node reaches it. Default: discovered."
      windows_logging_es_port:
        type: raw
        description: "Default: discovered, else 9200."
      windows_logging_es_scheme:
        type: str
        description: "`https` (default) or `http`."
      windows_logging_es_ca_cert:
        type: raw
        description: >-
          The store's CA, as PEM text or a file on the controller. Default: discovered, else the public CAs that
          Ruby ships with. Windows' certificate store is not read.
      windows_logging_es_client_cert:
        type: raw
        description: "The client certificate, likewise. Default: discovered."
      windows_logging_es_client_key:
        type: raw
        no_log: true
        description: "Its key, likewise. Default: discovered."
      windows_logging_es_username:
        type: str
        description: "The user, for a store that takes a password."
      windows_logging_es_password:
        type: raw
        no_log: true
        description: "That user's password."
      windows_logging_es_server_name:
        type: str
        description: >-
          The name on the store's certificate. Default: the Service's with a discovered CA, else the address.
      windows_logging_es_layout:
        type: str
        description: "`aliases`, or `daily` as in Logging 4.2 to 4.4. Default: discovered, else `aliases`."
      windows_logging_es_product:
        type: str
        description: "`auto` (default) asks the store. Else `opensearch`, or `elasticsearch5` to `elasticsearch8`."
      windows_logging_runtime:
        type: str
        description: "`auto` (default) follows the Node. Else `containerd` or `docker`."
      windows_logging_restart_docker:
        type: raw
        description: "Restart Docker if it needs that for the log driver, which kills its pods. Default: false."
      windows_logging_event_channels:
        type: raw
        description: "A list of Windows event channels. Default: `Application` and `System`."
      windows_logging_extra_files:
        type: raw
        description: "A list of paths or `*` patterns, or of mappings with `path` and `encoding` (default UTF-8)."
      windows_logging_buffer_limit_mib:
        type: raw
        description: "The disk space for undelivered records. Default: 512."
      windows_logging_pod_metadata:
        type: raw
        description: "Give the node a token with which it adds pod labels and namespace UIDs. Default: true."
      windows_logging_api_url:
        type: str
        description: "The API server, as the node reaches it. Default: the cluster's internal address."
      windows_logging_event_router:
        type: raw
        description: "Deploy the event router, unless the cluster has one. Default: false."
      windows_logging_event_router_image:
        type: str
        description: "Default: this release's pin."
      windows_logging_node_name:
        type: str
        description: "The host's Node. Default: the one that matches the host's name or address."
      windows_logging_node_ip:
        type: str
        description: "The address in each record, per host. Default: the Node's InternalIP."
