---
# Written by `make docs`, from the table in the role's settings.py.
argument_specs:
  main:
    short_description: Ships Windows node and pod logs to the cluster's log store
    options:
      windows_logging_state:
        description: Whether to install the role or to remove it.
        type: str
        choices:
          - present
          - absent
        default: present
      windows_logging_node_name:
        description: The host's Node. Without it, the one that matches the host's name or address.
        type: str
      windows_logging_node_ip:
        description: The node's address, as log records show it. Set it for each host. Without it, the
          role uses the Node's InternalIP. Its reset is guarded.
        type: str
      windows_logging_package_url:
        description: fluent-package's MSI or fluentd's gem, as a URL or a file on the controller. C({version})
          in it is replaced by the version. Without it, the MSI comes from fluentd's download site.
        type: str
      windows_logging_version:
        description: The version of fluent-package, 6.0.0 or newer, or of the gem, 1.19.0 or newer. Without
          it, the version is that of the package that you name, or else the one that this release pins.
          Its reset is guarded.
        type: str
      windows_logging_checksum:
        description: The package's SHA-256.
        type: str
      windows_logging_forwarder:
        description: The ClusterLogForwarder to follow. It is C(auto) for the cluster's only ready one,
          C(NAMESPACE/NAME), a C(spec) written inline, or C(none). If you give the host of an Elasticsearch,
          C(auto) follows no forwarder. Its reset is guarded.
        type: raw
        default: auto
      windows_logging_outputs:
        description: The names of the forwarder's outputs to follow, or C(all). Without it, the role follows
          the outputs of the type C(lokiStack), or all the outputs of an inline C(spec). Its reset is
          guarded.
        type: list
        elements: str
      windows_logging_secrets:
        description: 'The Secrets and ConfigMaps that an inline C(spec) refers to, as C({name: {key: value}}).
          It is secret, so it is never shown or recorded. Its reset is guarded.'
        type: dict
        no_log: true
      windows_logging_es_host:
        description: The name or address of Elasticsearch or OpenSearch, as the node reaches it. Without
          it, the role looks for the cluster's own log store. Its reset is guarded.
        type: str
      windows_logging_es_port:
        description: The port of Elasticsearch or OpenSearch. For the cluster's own Elasticsearch, the
          role finds it. Its reset is guarded.
        type: int
        default: 9200
      windows_logging_es_scheme:
        description: Whether the store speaks TLS. Its reset is guarded.
        type: str
        choices:
          - https
          - http
        default: https
      windows_logging_es_layout:
        description: C(aliases) writes to C(infra-write) and C(app-write), which must exist. C(daily)
          writes to the daily indices of OpenShift Logging 4.2 to 4.4. Its reset is guarded.
        type: str
        choices:
          - aliases
          - daily
        default: aliases
      windows_logging_es_product:
        description: Decides the C(_type) that is sent. With C(auto), fluentd asks the store.
        type: str
        choices:
          - auto
          - elasticsearch5
          - elasticsearch6
          - elasticsearch7
          - elasticsearch8
          - opensearch
        default: auto
      windows_logging_es_server_name:
        description: The name that the store's certificate must carry. Without it, the store's host; if
          that is an address and a CA is set, C(elasticsearch.openshift-logging.svc) passes too. Its reset
          is guarded.
        type: str
      windows_logging_es_ca_cert:
        description: 'The CAs to trust for the store, as PEM text or a file on the controller. Without
          any, the public ones that Ruby ships with: Windows'' certificate store is not read. It is secret,
          so it is never shown or recorded. Its reset is guarded.'
        type: str
        no_log: true
      windows_logging_es_client_cert:
        description: The client certificate, and any chain after it, as PEM text or a file on the controller.
          It is secret, so it is never shown or recorded. Its reset is guarded.
        type: str
        no_log: true
      windows_logging_es_client_key:
        description: That certificate's key, without a passphrase, as PEM text or a file on the controller.
          It is secret, so it is never shown or recorded. Its reset is guarded.
        type: str
        no_log: true
      windows_logging_es_username:
        description: The user, for a store that takes a password. Its reset is guarded.
        type: str
      windows_logging_es_password:
        description: That user's password. It is secret, so it is never shown or recorded. Its reset is
          guarded.
        type: str
        no_log: true
      windows_logging_runtime:
        description: The node's container runtime. C(auto) takes the one that the Node reports. Its reset
          is guarded.
        type: str
        choices:
          - auto
          - containerd
          - docker
        default: auto
      windows_logging_restart_docker:
        description: Whether to restart Docker when a change of its log driver needs that. A restart kills
          the node's pods.
        type: bool
        default: false
      windows_logging_discard_undelivered:
        description: Whether removing the role may delete the records that the node could not deliver.
          Without it, the run waits for them, and leaves a node that still has some.
        type: bool
        default: false
      windows_logging_event_channels:
        description: The Windows event channels to follow. C(Security) counts as audit logs. For fluentd
          on Linux, there must be none. Its reset is guarded.
        type: list
        elements: str
        default:
          - Application
          - System
      windows_logging_extra_files:
        description: 'More files to follow, with one record on each line. An entry is an absolute path,
          in which C(*) is the only wildcard, or a mapping with C(path) and any of these: C(encoding),
          which is UTF-8 by default; C(format), which is C(line), C(w3c) or C(json); and C(name), the
          identifier that its records get. Its reset is guarded.'
        type: list
        elements: raw
        default: []
      windows_logging_masks:
        description: What to replace in every record before it reaches the node's disk. An entry is C(cards),
          C(passwords), or a mapping with C(pattern) and C(replacement). Its reset is guarded.
        type: list
        elements: raw
        default: []
      windows_logging_record_transformer:
        description: Fields to set or remove, through fluentd's plugin of that name. An entry has C(record),
          C(remove_keys) and C(sources), which are any of C(kubelet), C(node), C(pods), C(events), C(extra_files),
          and by default all. Its reset is guarded.
        type: list
        elements: dict
        default: []
      windows_logging_buffer_limit_mib:
        description: The disk space for undelivered records, which the outputs share equally.
        type: int
        default: 512
      windows_logging_pod_metadata:
        description: Whether log records get their pod's labels and their namespace's UID. For that, each
          node's own account may read pods and namespaces. Its reset is guarded.
        type: bool
        default: true
      windows_logging_api_url:
        description: The URL of the API server, as the node reaches it. Without it, the role uses the
          cluster's internal address. Its reset is guarded.
        type: str
      windows_logging_metrics:
        description: Whether fluentd serves metrics about itself to Prometheus. The role's alerts depend
          on them. Its reset is guarded.
        type: bool
        default: true
      windows_logging_metrics_port:
        description: The port for fluentd's metrics. It must be from 9000 to 9999, the range that OpenShift
          keeps open between nodes. Its reset is guarded.
        type: int
        default: 9183
      windows_logging_allowed_sources:
        description: The networks that the firewall admits. Without it, the cluster's node and pod networks.
          Its reset is guarded.
        type: list
        elements: str
      windows_logging_event_router:
        description: Whether to deploy the event router, which turns Kubernetes events into log lines.
          It is left out if the cluster already has one. Its reset is guarded.
        type: bool
        default: false
      windows_logging_event_router_image:
        description: The event router's image. Its reset is guarded.
        type: str
        default: registry.redhat.io/openshift-logging/eventrouter-rhel9:v0.4
  upgrade:
    short_description: Move what is installed up to this release, keeping the settings that are not given
    description:
      - It takes the variables of C(main).
  downgrade:
    short_description: Move what is installed down to this release, keeping the settings that are not
      given
    description:
      - It takes the variables of C(main).
  reconcile:
    short_description: Bring what is installed up to date with the cluster, keeping its settings and versions
    description:
      - It takes the variables of C(main).
  render:
    short_description: Write the role's objects into blindspot_render_dir, and change nothing
    description:
      - It takes the variables of C(main).
  uninstall:
    short_description: Remove what the role made, and restore what it changed
    description:
      - It takes the variables of C(main).
  verify:
    short_description: Check each step on the way from the role's data to its store, and fail if one is
      broken
    description:
      - It takes the variables of C(main).
