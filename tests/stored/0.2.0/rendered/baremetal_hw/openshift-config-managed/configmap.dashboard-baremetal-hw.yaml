# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
data:
  dashboard-baremetal-hw.json: |-
    {
     "rows": [
      {
       "panels": [
        {
         "id": 1,
         "span": 12,
         "styles": [
          {
           "alias": "Host",
           "pattern": "host",
           "type": "string"
          },
          {
           "alias": "Source",
           "pattern": "source",
           "type": "string"
          },
          {
           "alias": "Component",
           "pattern": "component",
           "type": "string"
          },
          {
           "alias": "Part",
           "pattern": "part",
           "type": "string"
          },
          {
           "alias": "Change",
           "pattern": "change",
           "type": "string"
          },
          {
           "alias": "Old",
           "pattern": "old",
           "type": "string"
          },
          {
           "alias": "New",
           "pattern": "new",
           "type": "string"
          },
          {
           "alias": "Age",
           "decimals": 0,
           "pattern": "Value #A",
           "type": "number",
           "unit": "s"
          }
         ],
         "targets": [
          {
           "expr": "label_join(time() - max by (host_namespace, host, source, component, part, change, old, new) (baremetal_hw_change_timestamp_seconds{host=~\"$host\",source=~\"$source\"}), \"a_row\", \"/\", \"host_namespace\", \"host\", \"source\", \"component\", \"part\", \"change\", \"old\", \"new\")",
           "format": "table",
           "instant": true,
           "refId": "A"
          }
         ],
         "title": "Changes",
         "transform": "table",
         "type": "table"
        }
       ],
       "showTitle": false,
       "title": "Changes"
      },
      {
       "panels": [
        {
         "id": 2,
         "span": 12,
         "styles": [
          {
           "alias": "Host",
           "pattern": "host",
           "type": "string"
          },
          {
           "alias": "Source",
           "pattern": "source",
           "type": "string"
          },
          {
           "alias": "Node",
           "pattern": "node",
           "type": "string"
          },
          {
           "alias": "Vendor",
           "pattern": "vendor",
           "type": "string"
          },
          {
           "alias": "Product",
           "pattern": "product",
           "type": "string"
          },
          {
           "alias": "Serial",
           "pattern": "serial",
           "type": "string"
          }
         ],
         "targets": [
          {
           "expr": "label_join(max by (host_namespace, host, source, node, vendor, product, serial) (baremetal_hw_system_info{host=~\"$host\",source=~\"$source\"}), \"a_row\", \"/\", \"host_namespace\", \"host\", \"source\", \"node\", \"vendor\", \"product\", \"serial\")",
           "format": "table",
           "instant": true,
           "refId": "A"
          }
         ],
         "title": "Servers",
         "transform": "table",
         "type": "table"
        }
       ],
       "showTitle": false,
       "title": "Servers"
      },
      {
       "panels": [
        {
         "id": 3,
         "span": 12,
         "styles": [
          {
           "alias": "Host",
           "pattern": "host",
           "type": "string"
          },
          {
           "alias": "Source",
           "pattern": "source",
           "type": "string"
          },
          {
           "alias": "Vendor",
           "pattern": "vendor",
           "type": "string"
          },
          {
           "alias": "Version",
           "pattern": "version",
           "type": "string"
          },
          {
           "alias": "Date",
           "pattern": "date",
           "type": "string"
          }
         ],
         "targets": [
          {
           "expr": "label_join(max by (host_namespace, host, source, vendor, version, date) (baremetal_hw_bios_info{host=~\"$host\",source=~\"$source\"}), \"a_row\", \"/\", \"host_namespace\", \"host\", \"source\", \"vendor\", \"version\", \"date\")",
           "format": "table",
           "instant": true,
           "refId": "A"
          }
         ],
         "title": "BIOS",
         "transform": "table",
         "type": "table"
        }
       ],
       "showTitle": false,
       "title": "BIOS"
      },
      {
       "panels": [
        {
         "id": 4,
         "span": 12,
         "styles": [
          {
           "alias": "Host",
           "pattern": "host",
           "type": "string"
          },
          {
           "alias": "Source",
           "pattern": "source",
           "type": "string"
          },
          {
           "alias": "Model",
           "pattern": "model",
           "type": "string"
          },
          {
           "alias": "Architecture",
           "pattern": "arch",
           "type": "string"
          }
         ],
         "targets": [
          {
           "expr": "label_join(max by (host_namespace, host, source, model, arch) (baremetal_hw_cpu_info{host=~\"$host\",source=~\"$source\"}), \"a_row\", \"/\", \"host_namespace\", \"host\", \"source\", \"model\", \"arch\")",
           "format": "table",
           "instant": true,
           "refId": "A"
          }
         ],
         "title": "CPU models",
         "transform": "table",
         "type": "table"
        }
       ],
       "showTitle": false,
       "title": "CPU models"
      },
      {
       "panels": [
        {
         "id": 5,
         "span": 12,
         "styles": [
          {
           "alias": "Host",
           "pattern": "host",
           "type": "string"
          },
          {
           "alias": "Source",
           "pattern": "source",
           "type": "string"
          },
          {
           "alias": "Count",
           "decimals": 0,
           "pattern": "Value #A",
           "type": "number",
           "unit": "short"
          }
         ],
         "targets": [
          {
           "expr": "label_join(max by (host_namespace, host, source) (baremetal_hw_cpu_count{host=~\"$host\",source=~\"$source\"}), \"a_row\", \"/\", \"host_namespace\", \"host\", \"source\")",
           "format": "table",
           "instant": true,
           "refId": "A"
          }
         ],
         "title": "Logical CPUs",
         "transform": "table",
         "type": "table"
        }
       ],
       "showTitle": false,
       "title": "Logical CPUs"
      },
      {
       "panels": [
        {
         "id": 6,
         "span": 12,
         "styles": [
          {
           "alias": "Host",
           "pattern": "host",
           "type": "string"
          },
          {
           "alias": "Source",
           "pattern": "source",
           "type": "string"
          },
          {
           "alias": "Installed",
           "decimals": 0,
           "pattern": "Value #A",
           "type": "number",
           "unit": "bytes"
          }
         ],
         "targets": [
          {
           "expr": "label_join(max by (host_namespace, host, source) (baremetal_hw_memory_bytes{host=~\"$host\",source=~\"$source\"}), \"a_row\", \"/\", \"host_namespace\", \"host\", \"source\")",
           "format": "table",
           "instant": true,
           "refId": "A"
          }
         ],
         "title": "Memory",
         "transform": "table",
         "type": "table"
        }
       ],
       "showTitle": false,
       "title": "Memory"
      },
      {
       "panels": [
        {
         "id": 7,
         "span": 12,
         "styles": [
          {
           "alias": "Host",
           "pattern": "host",
           "type": "string"
          },
          {
           "alias": "Source",
           "pattern": "source",
           "type": "string"
          },
          {
           "alias": "NIC",
           "pattern": "nic",
           "type": "string"
          },
          {
           "alias": "MAC",
           "pattern": "mac",
           "type": "string"
          },
          {
           "alias": "Model",
           "pattern": "model",
           "type": "string"
          },
          {
           "alias": "Gbit/s",
           "pattern": "speed_gbps",
           "type": "string"
          },
          {
           "alias": "Addresses",
           "pattern": "addresses",
           "type": "string"
          },
          {
           "alias": "VLANs",
           "pattern": "vlans",
           "type": "string"
          }
         ],
         "targets": [
          {
           "expr": "label_join(max by (host_namespace, host, source, nic, mac, model, speed_gbps, addresses, vlans) (baremetal_hw_nic_info{host=~\"$host\",source=~\"$source\"}), \"a_row\", \"/\", \"host_namespace\", \"host\", \"source\", \"nic\", \"mac\", \"model\", \"speed_gbps\", \"addresses\", \"vlans\")",
           "format": "table",
           "instant": true,
           "refId": "A"
          }
         ],
         "title": "NICs",
         "transform": "table",
         "type": "table"
        }
       ],
       "showTitle": false,
       "title": "NICs"
      },
      {
       "panels": [
        {
         "id": 8,
         "span": 12,
         "styles": [
          {
           "alias": "Host",
           "pattern": "host",
           "type": "string"
          },
          {
           "alias": "Source",
           "pattern": "source",
           "type": "string"
          },
          {
           "alias": "Disk",
           "pattern": "disk",
           "type": "string"
          },
          {
           "alias": "Type",
           "pattern": "type",
           "type": "string"
          },
          {
           "alias": "Vendor",
           "pattern": "vendor",
           "type": "string"
          },
          {
           "alias": "Model",
           "pattern": "model",
           "type": "string"
          },
          {
           "alias": "Serial",
           "pattern": "serial",
           "type": "string"
          },
          {
           "alias": "WWN",
           "pattern": "wwn",
           "type": "string"
          },
          {
           "alias": "Size",
           "decimals": 0,
           "pattern": "Value #A",
           "type": "number",
           "unit": "bytes"
          }
         ],
         "targets": [
          {
           "expr": "label_join(max by (host_namespace, host, source, disk, type, vendor, model, serial, wwn) (baremetal_hw_disk_size_bytes{host=~\"$host\",source=~\"$source\"}), \"a_row\", \"/\", \"host_namespace\", \"host\", \"source\", \"disk\", \"type\", \"vendor\", \"model\", \"serial\", \"wwn\")",
           "format": "table",
           "instant": true,
           "refId": "A"
          }
         ],
         "title": "Disks",
         "transform": "table",
         "type": "table"
        }
       ],
       "showTitle": false,
       "title": "Disks"
      },
      {
       "panels": [
        {
         "id": 9,
         "span": 12,
         "styles": [
          {
           "alias": "Host",
           "pattern": "host",
           "type": "string"
          },
          {
           "alias": "Source",
           "pattern": "source",
           "type": "string"
          },
          {
           "alias": "Age",
           "decimals": 0,
           "pattern": "Value #A",
           "type": "number",
           "unit": "s"
          }
         ],
         "targets": [
          {
           "expr": "label_join(time() - max by (host_namespace, host, source) (baremetal_hw_observed_timestamp_seconds{host=~\"$host\",source=~\"$source\"}), \"a_row\", \"/\", \"host_namespace\", \"host\", \"source\")",
           "format": "table",
           "instant": true,
           "refId": "A"
          }
         ],
         "title": "Age of the data",
         "transform": "table",
         "type": "table"
        }
       ],
       "showTitle": false,
       "title": "Age of the data"
      }
     ],
     "schemaVersion": 14,
     "templating": {
      "list": [
       {
        "allValue": ".+",
        "current": {
         "text": "All",
         "value": "$__all"
        },
        "hide": 0,
        "includeAll": true,
        "name": "host",
        "query": "label_values(baremetal_hw_host_info, host)",
        "type": "query"
       },
       {
        "allValue": ".+",
        "current": {
         "text": "All",
         "value": "$__all"
        },
        "hide": 0,
        "includeAll": true,
        "name": "source",
        "query": "label_values(baremetal_hw_system_info, source)",
        "type": "query"
       }
      ]
     },
     "title": "Bare Metal / Hardware",
     "uid": "blindspot-baremetal-hw"
    }
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: c30dfacb7c4a6d5d76228a00d62d9be1
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
    console.openshift.io/dashboard: 'true'
  name: dashboard-baremetal-hw
  namespace: openshift-config-managed
