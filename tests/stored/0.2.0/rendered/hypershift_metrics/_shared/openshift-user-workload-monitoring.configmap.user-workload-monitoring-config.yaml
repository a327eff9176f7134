# Written by blindspot.openshift.render. The next run overwrites changes made here.
# These are only our keys. Add them to your own copy of this ConfigMap, or name that file in blindspot_render_merge.
# If the cluster has no such ConfigMap yet, create it with: oc create --filename THIS_FILE
apiVersion: v1
data:
  config.yaml: |
    prometheus:
      remoteWrite:
      - name: blindspot-telemetry
        url: http://192.0.2.31:8080/metrics/v1/receive
        authorization:
          type: Bearer
          credentials:
            name: blindspot-telemetry
            key: token
        metadataConfig:
          send: false
        queueConfig:
          maxSamplesPerSend: 150
          capacity: 1500
          batchSendDeadline: "10s"
          minBackoff: "1s"
          maxBackoff: "256s"
        writeRelabelConfigs:
        - action: keep
          sourceLabels:
          - _id
          regex: "(?s:.+)"
        - action: keep
          sourceLabels:
          - __name__
          regex: "cluster:etcd_keys:max|cluster:usage:.*|cluster_infrastructure_provider|cluster_operator_up|cluster_version|cluster_version_capability|code:apiserver_request_total:rate:sum|count:up1|csv_succeeded|instance:etcd_mvcc_db_total_size_in_bytes:sum"
        - action: replace
          sourceLabels:
          - __name__
          regex: "cluster:etcd_keys:max|cluster:usage:.*|cluster_infrastructure_provider|cluster_version|cluster_version_capability|code:apiserver_request_total:rate:sum|count:up1|csv_succeeded|instance:etcd_mvcc_db_total_size_in_bytes:sum"
          targetLabel: __tmp_blindspot_selected
          replacement: 'yes'
        - action: replace
          sourceLabels:
          - name
          regex: console
          targetLabel: __tmp_blindspot_0
          replacement: 'yes'
        - action: replace
          sourceLabels:
          - __tmp_blindspot_0
          - __name__
          regex: ";cluster_operator_up"
          targetLabel: __tmp_blindspot_selected
          replacement: 'yes'
        - action: keep
          sourceLabels:
          - __tmp_blindspot_selected
          regex: 'yes'
        - action: labeldrop
          regex: "__tmp_blindspot_.+"
kind: ConfigMap
metadata:
  name: user-workload-monitoring-config
  namespace: openshift-user-workload-monitoring
