---
ancestor:
releases:
  0.1.0:
    changes:
      release_summary: >-
        The first release. Cluster records, node state, log buffers and hardware baselines all have format 1.
  0.2.0:
    changes:
      release_summary: >-
        Works on a current OpenShift and a stock Windows server. All stored formats are still 1, except for a record that
        format 1 cannot hold.
      major_changes:
        - The controller needs ``google-re2``, so run ``pip install -r requirements.txt`` again.
        - The roles are made of public modules, such as ``systemd_exporter``, ``win_exporter`` and ``win_fluentd``. The
          modules that 0.1.0 called internal are gone.
        - One inventory may hold several clusters, each with its own roles, summary and findings.
        - windows_logging - logs go to a LokiStack, and follow a ClusterLogForwarder's inputs, filters and outputs.
        - The playbook ``reconcile`` and the rulebook ``follow`` keep an installation up to date with its cluster.
        - The playbook ``render`` writes the objects for a GitOps tool, and ``blindspot_objects=external`` leaves them to
          that tool.
        - Alerts say when data stops, and a dashboard shows whether it arrives. For those, fluentd serves its state on
          port 9183, unless ``windows_logging_metrics`` is false.
        - hypershift_metrics - the mirror has one set of watches for all control planes, and a new plane does not
          restart it. For that, it may now read Pods, and the Secrets and ConfigMaps of certain names, in every
          namespace. It requests 128 MiB.
      minor_changes:
        - A diff starts with a list of what changes, and shows a node's configuration. In check mode, it comes just before
          the summary.
        - install - it warns before it resets a recorded setting.
        - The summary names a Windows node that failed or is unreachable, and a rollback quotes the program's own error.
        - A record that passes 1 MiB is compressed, and more than 1,000 Windows nodes are spread over several Endpoints.
        - An input of more than 4 MiB, more than 1,000 ``windows_logging_extra_files``, and an object that Kubernetes
          could not hold are refused before the first write.
        - verify - it can show only the problems, write an HTML page, and follow the exporter of the Windows Machine
          Config Operator.
        - A wait says how far it has come, and a pod that cannot pull its image is reported at once.
        - Each role has the entry points ``upgrade``, ``downgrade``, ``uninstall`` and ``verify``, and its name is a tag.
        - Summaries and findings are task results, so they no longer corrupt a JSON callback's output.
        - install - it follows ``blindspot_batch_size`` when that is given.
        - Each run names its cluster, and ``blindspot_cluster_id`` refuses any other.
        - A run warns if every role was skipped, and if YAML read a text such as a password as a number.
        - Another collection's variable with the prefix of one of our roles only gets a warning.
        - verify - it fails the host that is broken, notices replaced store certificates, and prints fixes that work
          word for word.
        - uninstall - it does not contact a node on which nothing was installed.
        - systemd_exporter, baremetal_hw - a node that is NotReady is a warning that names it. With such a node, the
          admin needs the rights to delete pods and to list ControllerRevisions.
        - hypershift_metrics - a guest receives its series with their types, so on Prometheus 3 a bound of ``1`` becomes
          ``1.0``. The Pushgateway restarts once.
      security_fixes:
        - windows_logging - fluentd no longer loads plugins from ``C:\etc\fluent\plugin``, where any user could put
          them. The upgrade restarts it once. If you start fluentd yourself with the files of ``fluentd_config``, add
          ``-I DEST/plugins -r boot_blindspot_plugins``.
        - windows_monitoring - the firewall rule that an earlier exporter left open is removed, and any other open rule
          is named. The upgrade restarts most exporters once.
      bugfixes:
        - hypershift_metrics - a move to the mode ``managed`` takes one run, where the next one used to change labels.
        - The cluster, the login and the proxy are the ones that kubectl would use. With several files in
          ``KUBECONFIG`` the first current context counts, and ``HTTP_PROXY`` and ``ALL_PROXY`` do not apply to an
          https API server.
        - A proxy's login is sent, ``proxy-url`` and ``NO_PROXY`` work in the offline bundle, and impersonation reaches
          port-forwards.
        - A failing exec plugin, or an address that answers with HTML, gets an error that says so.
        - The roles are chosen once, wherever ``blindspot_roles`` is set.
        - A run fails if Ansible could not read the inventory.
        - The setting ``become`` never reaches a task on the controller.
        - A pattern that Prometheus would refuse is refused first, and no valid one hangs a playbook or a pod.
        - hypershift_metrics - OpenShift 4.20 and later load each plane's monitors, and its renewed certificates.
        - hypershift_metrics - a failed adoption raises no false alert, and a plane stays in user workload monitoring
          where HyperShift itself needs it there. An earlier opt-out of such a plane is taken back, unless
          ``hypershift_metrics_silence_others`` is set.
        - baremetal_hw - CD drives, virtual media and a BMC's USB link are not parts, and the alerts for them end.
        - windows_nodes - the inventory plugin connects to a stock server, and uses the SSH user of the Windows Machine
          Config Operator for its nodes.
        - windows_monitoring - pod graphs work under the collection profile ``minimal``, from exporter 0.31.
        - windows_monitoring - exporter 0.21 gets the right flag for its port, and our flags overrule an earlier
          ``config.yaml``.
        - windows_monitoring, windows_logging - ``ansible_ssh_host`` finds a host's Node, a failed MSI's reason is
          quoted, and a busy file does not take back a good installation.
        - windows_logging - no line is lost to a full disk, a flood from another pod, or a file that is emptied in
          place. A loss that cannot be prevented is counted.
        - windows_logging - a klog entry of several lines is one record, .NET's levels are understood, and an event has
          its real ID.
        - baremetal_hw - it no longer warns of a missing Alertmanager just after its rule is made.
        - windows_logging - a gem follows ``upgrade`` and ``downgrade``.
        - windows_logging - an external store with a client certificate does not inherit the cluster's CA and server
          name. To reach the cluster's own store by an alias, set ``windows_logging_es_server_name``.
  0.3.0:
    changes:
      release_summary: >-
        Does no harm under default settings, least of all when it runs unattended, accounts for every log record, and
        gives each Windows node its own identity. It can run the way that Red Hat supports. All stored formats stay as they are.
      major_changes:
        - windows_logging - each log record has one fate for each output, which is delivered, waiting, dropped by a
          filter, set aside or lost. ``status.json``, the metrics and ``verify`` check that these add up.
        - windows_logging - delivery is retried by stream, and each output has its own read positions. So a pod, tenant
          or index that a store refuses holds up no other, and neither does an output that is dead.
        - With ``blindspot_stack=user_workload``, all roles run under user workload monitoring, which Red Hat supports.
          ``upgrade`` moves an installation between the stacks. Move back before you roll back to 0.2.0.
        - render - it also writes an Application and the least rights for Argo CD, and our programs as plain text.
        - windows_monitoring - the console has a Windows pod's network, its Deployment's and its project's metrics, and a
          node's top consumers. There is a dashboard, and ``windows_monitoring_flags``.
        - The playbook ``status`` says what is installed, the callback ``brief`` prints short runs, and
          ``blindspot_plan_file`` writes a page for a change request.
        - Runs take turns, and a slow one no longer undoes what another has changed meanwhile.
        - windows_logging - ``windows_logging_masks`` replaces card numbers, passwords and your own patterns on the node,
          and ``windows_logging_record_transformer`` sets and removes fields.
        - windows_logging - an extra file can have the ``format`` ``w3c`` or ``json``, and a ``name``. An event keeps its
          named data. A forwarder's rate limits are followed, and OTLP records get their trace's IDs.
      breaking_changes:
        - On ROSA and OpenShift Dedicated, ``install`` and ``upgrade`` refuse the stack ``platform``, whose alerts reached
          nobody there. Run ``upgrade`` with ``blindspot_stack=user_workload``.
        - render - the folder no longer has Endpoints, which Argo CD leaves out, nor the opt-out of control planes. After
          each sync, run ``install`` with ``blindspot_objects=external``, which makes them.
        - A preview's list of what changes now ends the summary, and long lines of the summary are wrapped. A program
          should read the result ``clusters``, or ``blindspot_plan_file``, in place of that text.
        - windows_logging - the event channel ``Security`` is audit logs, where it went to the readers of infrastructure
          logs. If you list it, give the forwarder an audit pipeline and follow its output, or have the alias
          ``audit-write`` in Elasticsearch.
        - windows_logging - a line gets the level that a Linux node would give it, so more lines have one. Dots and
          slashes in the keys of ``openshiftLabels`` become underscores, as on Linux. Check your queries for both.
        - windows_logging - an extra file's path with date fields, a range, a choice in braces or several paths is
          refused, because it matched nothing. Write ``*``, or give each path an entry.
        - The controller needs ``bcrypt``, so run ``pip install -r requirements.txt`` again.
        - windows_monitoring - the exporter serves TLS and asks for a password. If something else scrapes it over plain
          HTTP, set ``windows_monitoring_tls`` to false before you upgrade. If you had set it to true, give that scraper
          the login from the Secret ``openshift-windows/windows-exporter-login``.
        - windows_logging - fluentd's metrics port serves TLS and asks for a password. Give any other scraper the login
          from the Secret ``openshift-windows-logging/windows-logging-login``. For both roles, the label ``endpoint``
          becomes ``https-metrics``.
        - windows_monitoring, windows_logging - an installer without a known checksum is refused over plain HTTP, the
          pinned exporter must match its checksum from a mirror too, and a version that follows one with a checksum
          needs its own. Set ``windows_monitoring_checksum`` or ``windows_logging_checksum``.
        - windows_logging_plan - it downloads the installer that a node needs, to know its digest before the first write.
          If your own tasks give ``package_url`` only to ``win_fluentd``, give it to the plan too.
        - windows_logging - the Secrets ``windows-logging-token`` and ``windows-logs-writer-token`` go once every node
          has its own tokens. A node that sends to a LokiStack must reach the API server, to renew them. In your own
          tasks, give ``fluentd_config`` and ``win_fluentd`` the plan's ``job``, or give ``api_token`` and
          ``writer_token``.
        - Under a GitOps tool, the first ``upgrade`` stops once it has made the passwords. Render, apply, and run it again.
        - install, render - a run that would reset a guarded setting, because it was not given again, is refused. Put
          the setting into the inventory, or allow the reset with ``blindspot_reset``.
        - Every playbook that changes something holds Leases in ``openshift-config``. Give an account that is no
          cluster-admin the rights to ``get``, ``create``, ``patch`` and ``delete`` them. Apply
          ``docs/2-tasks/reconcile-rights.yml`` again, because ``reconcile`` and the rulebook need more rights.
        - uninstall - it leaves a node that holds undelivered logs. To delete those, set
          ``windows_logging_discard_undelivered``.
        - windows_logging - the forwarder that ``auto`` has chosen is recorded, and only ``install`` moves nodes from
          Elasticsearch to a forwarder. If the cluster has several forwarders to a LokiStack, even ones that are not
          ready, give ``windows_logging_forwarder`` to ``upgrade``.
        - windows_logging - an output whose tenant or index comes from a pod's labels is refused without pod look-ups,
          because all its records went to the fallback. Set ``windows_logging_pod_metadata`` to true, or use a field
          such as ``.kubernetes.namespace_name``. For ``fluentd_config``, give ``api_url`` and ``api_token``.
        - windows_logging - ``failing`` and ``WindowsLogDeliveryFailing`` mean that the store takes nothing. If you
          route alerts by name, also route ``WindowsLogStreamsRefused``, which covers a store that refuses only some
          streams.
        - windows_logging - syslog over TCP or TLS counts as delivered only if the receiver closes the connection after
          the node has closed its side. Have a balancer in between pass that on, or the messages are sent again.
        - windows_logging - a node whose Docker has another log driver than ``json-file`` or ``local`` is refused,
          because ours would take its place. Take the driver out of ``daemon.json``, or set ``windows_logging_runtime``
          to ``containerd``.
        - windows_monitoring - a change of version fails and is taken back if the new exporter refuses one of your own
          flags. Correct the flag in the service's command.
        - Alertmanager routes, silences and templates that use ``part``, ``old`` or ``new`` of
          ``BareMetalHardwareChanged`` must use ``component``, ``change_id`` or the description. Open hardware alerts
          fire anew once. ``SystemdUnitCrashLooping`` has one ``name`` for all instances of a template unit, and
          ``ControlPlaneMirrorStale`` has only ``plane``.
        - hypershift_metrics - in the mode ``managed``, a control plane with the network operator's rules is no longer
          opted out of a user workload monitoring that others use, because that ended the alerts about OVN. Set
          ``hypershift_metrics_silence_others`` to keep the opt-out. A new control plane's OVN and Multus pods are
          scraped after the next ``reconcile``, which ``ControlPlaneNotAdopted`` asks for.
        - windows_nodes - the inventory plugin refuses a key that it does not know. Correct it or take it out.
        - windows_nodes - nodes that WMCO does not manage are in ``windows`` through the new group ``windows_other``. A
          login in ``group_vars/windows.yml`` keeps working. In a cluster with both kinds of node, move it to
          ``group_vars/windows_other.yml``.
        - windows_prepare, windows_register - ``jobs`` replaces the option ``steps``. Where ``steps`` named ``plan`` and
          ``program``, give ``jobs`` the value of ``query('blindspot.openshift.jobs', 'program', 'plan')``, pass the
          plan's ``job`` to the modules in between, and set ``run_once``. ``docs/2-tasks/your-playbooks.md`` has a whole
          play.
        - win_fluentd - ``src`` must be a folder as this release's ``fluentd_config`` has written it. Render it again,
          and change the module's options instead of its files.
        - A file with a certificate or a key must be ASCII or UTF-8. If the error names one that is UTF-16, save it
          again.
        - PyYAML must have its binding to libyaml, as its wheels and the distributions' packages do.
        - Going back to 0.1.0 with the push to guests needs a restart of each guest's Pushgateway. The rollback page has
          the command.
      minor_changes:
        - The playbook and the module ``windows_logging_resend`` send the records that were set aside again, through the
          filters in force.
        - There are five new alerts, which are ``WindowsNodeLogsNotCollected``, ``WindowsLogStreamsRefused``,
          ``WindowsLogFileUnreadable``, ``HostedClusterMetricsStale`` and ``ControlPlaneDiscoveryStale``.
          ``ControlPlaneTelemetryFailing`` also fires when the remote write is gone.
        - windows_logging - ``Retry-After`` and Splunk's indexer acknowledgement are followed. A node with many quiet
          pods sends Loki far fewer requests, so a line may wait up to 6 s. fluentd delivers for up to 5 s when it
          stops.
        - reconcile - ``blindspot_changed_planes``, which the rulebook sets, narrows a run to those control planes.
        - verify - it ends with a verdict, an event router that is off is no warning, and its page shows each backlog.
        - The playbooks are quicker on many Windows nodes.
      security_fixes:
        - windows_logging - each node has its own ServiceAccounts, which go with its Node, and tokens that expire within
          30 days and that it renews by itself.
        - windows_monitoring, windows_logging - no pod can read the nodes' metrics ports any more.
        - windows_monitoring, windows_logging - an installer's digest is recorded, and each later node must get the same
          file. ``blindspot_require_checksums`` refuses any installer whose checksum is neither given nor pinned.
        - reconcile, verify, uninstall - they say what is still on a node that has left the cluster, until
          ``blindspot_forget_nodes`` names it.
        - baremetal_hw - from OpenShift 4.17, a node cannot write another node's report.
        - No alert has a serial number, a MAC or an IP address in a label, because OpenShift's Telemetry sends Red Hat
          the labels of firing alerts.
        - hypershift_metrics - the mirror and the agent may read only HyperShift's own Secret names in every namespace.
          Others are granted in each control plane's namespace. They could read the management cluster's own Multus key
          before.
        - hypershift_metrics - no telemetry is sent of a hosted cluster that ``hypershift_metrics_clusters`` leaves out.
        - windows_logging - logs no longer move to another store while the forwarder is not ready. If it has no pipeline
          left that the nodes can follow, they stop sending and the run fails.
        - windows_logging - a backlog passes the filters in force, also at an output that keeps its name. Records whose
          tenant or index comes from a label wait while the API server is down. Syslog's ``payloadKey`` escapes NUL and
          CR.
        - render - it refuses a symbolic link in the rendered folder.
      bugfixes:
        - windows_logging - a stack trace stays one record when its message has more lines or its frames are translated,
          and ``Shift_JIS``, ``latin1`` and ``GB2312`` mean Windows' code pages.
        - reconcile - a Node that is made again gets its own settings back, and one that was uninstalled stays out. With
          ``reconcile-rights.yml``, it can put every object back.
        - reconcile - it no longer turns user workload monitoring on again, resets the metrics set of HyperShift's
          operator, or stops the cluster monitoring operator after an admin has changed those. It does not move
          systemd_exporter into node-exporter, and it keeps a monitor whose certificate is briefly missing.
        - verify - a Windows role counts as installed after its last node has left the cluster, and an inventory's host
          whose Node has left is no longer asked to be installed again.
        - The rulebook notices monitors and rules of any owner in a control plane's namespace.
        - render - with ``--limit``, it keeps the other nodes that the folder has. It refuses a file in
          ``blindspot_render_merge`` that is neither a manifest nor the ConfigMap's own text. A namespace of ours that
          holds objects of others stays in the folder.
        - In your own play, a wrong setting of one Windows host refuses all hosts of its cluster, whatever the forks.
        - The alert ``ControlPlaneMirrorDown`` fired on every healthy installation, ``ControlPlaneMirrorStale`` could
          never fire, and their runbook named a Deployment that does not exist.
        - The alert ``ControlPlaneNotAdopted`` works under the collection profile ``minimal``, and targets keep their
          ``instance`` and ``pod`` when Prometheus discovers by EndpointSlices.
        - The monitoring ConfigMaps are read as their operator reads them, so ``y`` and ``n`` are booleans, also in the
          opt-out of telemetry. The resource ClusterMonitoring is respected.
        - An unreadable telemetry selector no longer fails a run where hypershift_metrics does not apply.
        - baremetal_hw - a disk that is listed once for each path counts once, and a lost path is no removed disk.
        - windows_monitoring - a change of version keeps your own flags, your ``config.yaml`` and the service's start
          mode.
        - windows_nodes - a Kerberos ticket is asked for under the Node's DNS name, and the option ``cluster`` is
          honoured.
        - windows_logging - a rolling upgrade installs the forwarder as it was checked, and a token that is not issued
          fails the run.
        - windows_logging - a store that refuses everything counts as failing, and its records wait instead of being set
          aside. Records that an OTLP receiver rejects count as lost, a syslog receiver that hangs gets the messages
          again, and Splunk gets no second copy of what it has kept.
        - windows_logging - no record stops an output, and no damaged file in ``state`` stops fluentd. Neither a clock
          that steps back nor a pattern that backtracks hangs it. A removed output's backlog is no longer doubled.
        - windows_logging - a pod's unread ``.gz`` files, a last line without a line end, and a path of over 260
          characters are read. A log that was rotated away unread counts as lost, and zeros in a log are left out.
        - windows_logging - on Server 2019, fluentd no longer keeps WMCO from removing ``C:\var\log`` at a node's
          upgrade. A metrics port that is taken shows as a fault on Windows too.
