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
        Does no harm under default settings, least of all when it runs unattended. All stored formats stay as they are.
      breaking_changes:
        - install, render - a run that would reset a guarded setting, because it was not given again, is refused. Put the
          setting into the inventory, or allow the reset with ``blindspot_reset``.
        - Every playbook that changes something holds Leases in ``openshift-config``. Give an account that is no
          cluster-admin the rights to ``get``, ``create``, ``patch`` and ``delete`` them.
        - uninstall - it leaves a node that holds undelivered logs. To delete those, set
          ``windows_logging_discard_undelivered``.
        - windows_logging - the forwarder that ``auto`` has chosen is recorded, and only ``install`` moves nodes from
          Elasticsearch to a forwarder. If the cluster has several forwarders to a LokiStack, even ones that are not
          ready, give ``windows_logging_forwarder`` to ``upgrade``.
        - win_exporter, win_fluentd - ``record_as`` takes the whole value that the role's plan returns under that name.
      minor_changes:
        - windows_logging - the alert ``WindowsNodeLogsNotCollected`` tells of a Windows Node without a collector.
      bugfixes:
        - A slow run no longer undoes what another one has changed meanwhile, and no run deletes another's Lease.
        - reconcile - a Node that is made again gets its own settings back, and one that was uninstalled stays out.
        - render - with ``--limit``, it keeps the other nodes that the folder has.
        - windows_logging - logs no longer move to another store while the forwarder is not ready.
        - windows_logging - if the forwarder has no pipeline left that the nodes can follow, they stop sending and the run
          fails. ``reconcile`` also fails for one such pipeline among several.
        - windows_logging - a token that is not issued fails the run, where records used to go without their pod's labels.
