# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
data:
  blindspot-data-flow.json: |-
    {
     "rows": [
      {
       "panels": [
        {
         "id": 1,
         "span": 3,
         "targets": [
          {
           "expr": "sum(up{job=\"windows-exporter\",namespace=\"openshift-windows\"})",
           "refId": "A"
          }
         ],
         "title": "Exporters up",
         "type": "singlestat"
        },
        {
         "id": 2,
         "span": 3,
         "targets": [
          {
           "expr": "sum(1 - up{job=\"windows-exporter\",namespace=\"openshift-windows\"})",
           "refId": "A"
          }
         ],
         "title": "Exporters down",
         "type": "singlestat"
        },
        {
         "id": 3,
         "span": 3,
         "targets": [
          {
           "expr": "sum(up{job=\"windows-logging\"})",
           "refId": "A"
          }
         ],
         "title": "Log collectors up",
         "type": "singlestat"
        },
        {
         "id": 4,
         "span": 3,
         "targets": [
          {
           "expr": "sum(1 - up{job=\"windows-logging\"})",
           "refId": "A"
          }
         ],
         "title": "Log collectors down",
         "type": "singlestat"
        }
       ],
       "showTitle": true,
       "title": "Windows nodes"
      },
      {
       "panels": [
        {
         "id": 5,
         "legend": {
          "show": true
         },
         "span": 3,
         "stack": true,
         "targets": [
          {
           "expr": "sum by (output) (rate(blindspot_logs_delivered_total[5m]))",
           "legendFormat": "{{output}}",
           "refId": "A"
          }
         ],
         "title": "Records delivered a second",
         "type": "graph"
        },
        {
         "id": 6,
         "legend": {
          "show": true
         },
         "span": 3,
         "stack": true,
         "targets": [
          {
           "expr": "max by (output) (blindspot_logs_buffer_bytes)",
           "legendFormat": "{{output}}",
           "refId": "A"
          }
         ],
         "title": "Bytes in the fullest buffer",
         "type": "graph"
        },
        {
         "id": 7,
         "legend": {
          "show": true
         },
         "span": 3,
         "stack": true,
         "targets": [
          {
           "expr": "sum by (output) (blindspot_logs_failing)",
           "legendFormat": "{{output}}",
           "refId": "A"
          }
         ],
         "title": "Nodes that cannot deliver",
         "type": "graph"
        },
        {
         "id": 8,
         "legend": {
          "show": true
         },
         "span": 3,
         "stack": true,
         "targets": [
          {
           "expr": "sum by (output) (increase(blindspot_logs_lost_total[1h]))",
           "legendFormat": "{{output}}",
           "refId": "A"
          }
         ],
         "title": "Records lost in an hour",
         "type": "graph"
        }
       ],
       "showTitle": true,
       "title": "Windows logs"
      },
      {
       "panels": [
        {
         "id": 9,
         "span": 6,
         "targets": [
          {
           "expr": "max(hypershift_fleet_hostedclusters)",
           "refId": "A"
          }
         ],
         "title": "Hosted clusters",
         "type": "singlestat"
        },
        {
         "id": 10,
         "span": 6,
         "targets": [
          {
           "expr": "count(max by (plane) (hypershift_mirror_in_sync or blindspot_agent_targets{health=\"up\"}))",
           "refId": "A"
          }
         ],
         "title": "Control planes adopted",
         "type": "singlestat"
        }
       ],
       "showTitle": true,
       "title": "Hosted control planes"
      },
      {
       "panels": [
        {
         "id": 11,
         "span": 4,
         "targets": [
          {
           "expr": "sum(max by (instance) (systemd_exporter_collection_success))",
           "refId": "A"
          }
         ],
         "title": "Nodes that report their units",
         "type": "singlestat"
        },
        {
         "id": 12,
         "legend": {
          "show": true
         },
         "span": 4,
         "stack": true,
         "targets": [
          {
           "expr": "topk(10, sum by (name) (increase(systemd_service_restart_total[15m])))",
           "legendFormat": "{{name}}",
           "refId": "A"
          }
         ],
         "title": "Unit restarts in 15 minutes",
         "type": "graph"
        },
        {
         "id": 13,
         "span": 4,
         "targets": [
          {
           "expr": "max(baremetal_hw_hosts)",
           "refId": "A"
          }
         ],
         "title": "Bare-metal hosts",
         "type": "singlestat"
        }
       ],
       "showTitle": true,
       "title": "Linux nodes and hardware"
      }
     ],
     "title": "Blindspot / Data flow",
     "uid": "blindspot-data-flow"
    }
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "018cefdf0aaa9722bba164323297eb91"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
    console.openshift.io/dashboard: 'true'
  name: blindspot-data-flow
  namespace: openshift-config-managed
