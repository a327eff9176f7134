# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
data:
  blindspot-hypershift-fleet.json: |-
    {
     "rows": [
      {
       "panels": [
        {
         "id": 1,
         "span": 3,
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
         "id": 2,
         "span": 3,
         "targets": [
          {
           "expr": "max(hypershift_fleet_nodepools)",
           "refId": "A"
          }
         ],
         "title": "NodePools",
         "type": "singlestat"
        },
        {
         "id": 3,
         "span": 3,
         "targets": [
          {
           "expr": "sum(hypershift_fleet_nodepool_replicas)",
           "refId": "A"
          }
         ],
         "title": "Nodes",
         "type": "singlestat"
        },
        {
         "id": 4,
         "span": 3,
         "targets": [
          {
           "expr": "min(hypershift_fleet_api_up) or vector(0)",
           "refId": "A"
          }
         ],
         "title": "Figures are current (1 is yes)",
         "type": "singlestat"
        }
       ],
       "showTitle": true,
       "title": "Fleet"
      },
      {
       "panels": [
        {
         "id": 5,
         "legend": {
          "show": true
         },
         "span": 6,
         "stack": true,
         "targets": [
          {
           "expr": "count by (platform, version) (hypershift_fleet_hostedcluster_info)",
           "legendFormat": "{{platform}} {{version}}",
           "refId": "A"
          }
         ],
         "title": "Hosted clusters",
         "type": "graph"
        },
        {
         "id": 6,
         "legend": {
          "show": true
         },
         "span": 6,
         "stack": true,
         "targets": [
          {
           "expr": "count by (version) (hypershift_fleet_nodepool_info)",
           "legendFormat": "{{version}}",
           "refId": "A"
          }
         ],
         "title": "NodePools",
         "type": "graph"
        }
       ],
       "showTitle": true,
       "title": "Versions"
      },
      {
       "panels": [
        {
         "id": 7,
         "legend": {
          "show": true
         },
         "span": 6,
         "stack": true,
         "targets": [
          {
           "expr": "count by (kind, condition) (hypershift_fleet_failing_condition)",
           "legendFormat": "{{kind}} {{condition}}",
           "refId": "A"
          }
         ],
         "title": "Failing conditions",
         "type": "graph"
        },
        {
         "id": 8,
         "span": 6,
         "styles": [
          {
           "alias": "kind / namespace / name",
           "pattern": "row",
           "type": "string"
          },
          {
           "alias": "count",
           "decimals": 0,
           "pattern": "Value #A",
           "type": "number",
           "unit": "short"
          }
         ],
         "targets": [
          {
           "expr": "max by (row) (label_join(count by (kind, namespace, name) (hypershift_fleet_failing_condition), \"row\", \" / \", \"kind\", \"namespace\", \"name\"))",
           "format": "table",
           "instant": true,
           "refId": "A"
          }
         ],
         "title": "Failing objects",
         "type": "table"
        }
       ],
       "showTitle": true,
       "title": "Health"
      },
      {
       "panels": [
        {
         "id": 9,
         "span": 4,
         "styles": [
          {
           "alias": "autorepair / autoscaling",
           "pattern": "row",
           "type": "string"
          },
          {
           "alias": "count",
           "decimals": 0,
           "pattern": "Value #A",
           "type": "number",
           "unit": "short"
          }
         ],
         "targets": [
          {
           "expr": "max by (row) (label_join(count by (autorepair, autoscaling) (hypershift_fleet_nodepool_info), \"row\", \" / \", \"autorepair\", \"autoscaling\"))",
           "format": "table",
           "instant": true,
           "refId": "A"
          }
         ],
         "title": "Autorepair and autoscaling",
         "type": "table"
        },
        {
         "id": 10,
         "span": 4,
         "styles": [
          {
           "alias": "namespace / name",
           "pattern": "row",
           "type": "string"
          },
          {
           "alias": "count",
           "decimals": 0,
           "pattern": "Value #A",
           "type": "number",
           "unit": "short"
          }
         ],
         "targets": [
          {
           "expr": "max by (row) (label_join(max by (namespace, name) (hypershift_fleet_hostedcluster_nodepools), \"row\", \" / \", \"namespace\", \"name\"))",
           "format": "table",
           "instant": true,
           "refId": "A"
          }
         ],
         "title": "By hosted cluster",
         "type": "table"
        },
        {
         "id": 11,
         "span": 4,
         "styles": [
          {
           "alias": "namespace / name",
           "pattern": "row",
           "type": "string"
          },
          {
           "alias": "count",
           "decimals": 0,
           "pattern": "Value #A",
           "type": "number",
           "unit": "short"
          }
         ],
         "targets": [
          {
           "expr": "max by (row) (label_join(max by (namespace, name) (hypershift_fleet_nodepool_replicas), \"row\", \" / \", \"namespace\", \"name\"))",
           "format": "table",
           "instant": true,
           "refId": "A"
          }
         ],
         "title": "Replicas",
         "type": "table"
        }
       ],
       "showTitle": true,
       "title": "NodePools"
      }
     ],
     "tags": [
      "hypershift"
     ],
     "title": "HyperShift / Fleet",
     "uid": "blindspot-hypershift-fleet"
    }
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "9dd7318e012e99258abfb3d1067e0525"
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
    console.openshift.io/dashboard: 'true'
  name: blindspot-hypershift-fleet
  namespace: openshift-config-managed
