# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
data:
  record.json: |
    {
     "format": 1,
     "release": "0.2.0",
     "state": {
      "features": {
       "adoption": {
        "layouts": {
         "1f7cd716bccd": [
          {
           "inherited": [],
           "insecure": false,
           "monitor": "cluster-version-operator",
           "name": "cluster-version-operator",
           "port": "https",
           "scrape": {
            "scheme": "https"
           },
           "selectors": [
            {
             "matchLabels": {
              "app": "cluster-version-operator"
             }
            }
           ],
           "server_name": "cluster-version-operator",
           "tls": {
            "ca": [
             "ConfigMap",
             "root-ca",
             "ca.crt"
            ]
           }
          },
          {
           "inherited": [],
           "insecure": false,
           "monitor": "etcd",
           "name": "etcd",
           "port": "metrics",
           "scrape": {
            "scheme": "https"
           },
           "selectors": [
            {
             "matchLabels": {
              "app": "etcd"
             }
            }
           ],
           "server_name": "etcd-client",
           "tls": {
            "ca": [
             "ConfigMap",
             "etcd-ca",
             "ca.crt"
            ],
            "cert": [
             "Secret",
             "etcd-metrics-client-tls",
             "etcd-client.crt"
            ],
            "key": [
             "Secret",
             "etcd-metrics-client-tls",
             "etcd-client.key"
            ]
           }
          },
          {
           "inherited": [],
           "insecure": false,
           "monitor": "kube-apiserver",
           "name": "kube-apiserver",
           "port": "client",
           "scrape": {
            "scheme": "https"
           },
           "selectors": [
            {
             "matchLabels": {
              "app": "kube-apiserver"
             }
            }
           ],
           "server_name": "kube-apiserver",
           "tls": {
            "ca": [
             "ConfigMap",
             "root-ca",
             "ca.crt"
            ],
            "cert": [
             "Secret",
             "metrics-client",
             "tls.crt"
            ],
            "key": [
             "Secret",
             "metrics-client",
             "tls.key"
            ]
           }
          },
          {
           "inherited": [],
           "insecure": false,
           "monitor": "kube-controller-manager",
           "name": "kube-controller-manager",
           "port": "client",
           "scrape": {
            "scheme": "https"
           },
           "selectors": [
            {
             "matchLabels": {
              "app": "kube-controller-manager"
             }
            }
           ],
           "server_name": "kube-controller-manager",
           "tls": {
            "ca": [
             "ConfigMap",
             "root-ca",
             "ca.crt"
            ],
            "cert": [
             "Secret",
             "metrics-client",
             "tls.crt"
            ],
            "key": [
             "Secret",
             "metrics-client",
             "tls.key"
            ]
           }
          },
          {
           "inherited": [],
           "insecure": false,
           "monitor": "olm-operator",
           "name": "olm-operator",
           "port": "metrics",
           "scrape": {
            "scheme": "https"
           },
           "selectors": [
            {
             "matchLabels": {
              "app": "olm-operator"
             }
            }
           ],
           "server_name": "olm-operator-metrics",
           "tls": {
            "ca": [
             "ConfigMap",
             "root-ca",
             "ca.crt"
            ],
            "cert": [
             "Secret",
             "metrics-client",
             "tls.crt"
            ],
            "key": [
             "Secret",
             "metrics-client",
             "tls.key"
            ]
           }
          },
          {
           "inherited": [],
           "insecure": false,
           "monitor": "openshift-apiserver",
           "name": "openshift-apiserver",
           "port": "https",
           "scrape": {
            "scheme": "https"
           },
           "selectors": [
            {
             "matchLabels": {
              "app": "openshift-apiserver"
             }
            }
           ],
           "server_name": "openshift-apiserver",
           "tls": {
            "ca": [
             "ConfigMap",
             "root-ca",
             "ca.crt"
            ],
            "cert": [
             "Secret",
             "metrics-client",
             "tls.crt"
            ],
            "key": [
             "Secret",
             "metrics-client",
             "tls.key"
            ]
           }
          },
          {
           "inherited": [],
           "insecure": false,
           "monitor": "hosted-cluster-config-operator",
           "name": "hosted-cluster-config-operator",
           "port": "metrics",
           "scrape": {},
           "selectors": [
            {
             "matchLabels": {
              "app": "hosted-cluster-config-operator"
             }
            }
           ],
           "server_name": "",
           "tls": {}
          },
          {
           "inherited": [],
           "insecure": false,
           "monitor": "ignition-server",
           "name": "ignition-server",
           "port": "metrics",
           "scrape": {},
           "selectors": [
            {
             "matchLabels": {
              "app": "ignition-server"
             }
            }
           ],
           "server_name": "",
           "tls": {}
          }
         ]
        },
        "network_rules": {
         "fef05f8c0be2": {
          "master-rules": {
           "groups": [
            {
             "name": "network",
             "rules": [
              {
               "alert": "NoRunningComponent",
               "expr": "absent(up{job=\"ignition-server\", namespace=\"{namespace}\"} == 1)",
               "labels": {
                "namespace": "{namespace}"
               }
              }
             ]
            }
           ]
          }
         }
        },
        "planes": {
         "clusters-alpha": {
          "cluster": "clusters/alpha",
          "id": "8ec952a8-8661-5c65-8c98-1d322d6d5f62",
          "layout": "1f7cd716bccd",
          "network_rules": "fef05f8c0be2",
          "set": "SRE",
          "uid": "5c49daec-dd73-42e1-a1de-e95f1a7cafde"
         },
         "clusters-beta": {
          "cluster": "clusters/beta",
          "id": "5032bc65-0d73-5d09-af98-93ca72a87a70",
          "layout": "1f7cd716bccd",
          "network_rules": "fef05f8c0be2",
          "set": "SRE",
          "uid": "4987052f-fd22-4b9d-a6aa-3a82afd6f260"
         }
        },
        "rules": [
         {
          "name": "blindspot-telemetry.rules",
          "rules": [
           {
            "expr": "topk by (_id) (500, max by (_id, resource) (apiserver_storage_objects{_id!=\"\"} >= 0 or on (_id, job, instance) label_replace(label_join(apiserver_resource_objects{_id!=\"\"} >= 0, \"resource\", \".\", \"resource\", \"group\"), \"resource\", \"$1\", \"resource\", \"(.+)[.]\")))",
            "record": "cluster:usage:resources:sum"
           },
           {
            "expr": "count without (instance, node, pod) (up{_id!=\"\"} == 1)",
            "record": "count:up1"
           },
           {
            "expr": "sum by (_id, code) (rate(apiserver_request_total{job=\"apiserver\",_id!=\"\"}[10m]))",
            "record": "code:apiserver_request_total:rate:sum"
           },
           {
            "expr": "sum by (_id, instance) (etcd_mvcc_db_total_size_in_bytes{job=\"etcd\",_id!=\"\"})",
            "record": "instance:etcd_mvcc_db_total_size_in_bytes:sum"
           },
           {
            "expr": "sum by (_id, instance) (etcd_debugging_mvcc_keys_total{job=\"etcd\",_id!=\"\"})",
            "record": "instance:etcd_keys:sum"
           },
           {
            "expr": "max by (_id) (instance:etcd_keys:sum{_id!=\"\"})",
            "record": "cluster:etcd_keys:max"
           }
          ]
         }
        ],
        "rules_on_own_monitors": [
         {
          "name": "blindspot-telemetry.rules",
          "rules": [
           {
            "expr": "topk by (_id) (500, max by (_id, resource) (apiserver_storage_objects{_id!=\"\"} >= 0 or on (_id, job, instance) label_replace(label_join(apiserver_resource_objects{_id!=\"\"} >= 0, \"resource\", \".\", \"resource\", \"group\"), \"resource\", \"$1\", \"resource\", \"(.+)[.]\")))",
            "record": "cluster:usage:resources:sum"
           },
           {
            "expr": "count without (instance, node, pod) (up{_id!=\"\"} == 1)",
            "record": "count:up1"
           },
           {
            "expr": "sum by (_id, code) (rate(apiserver_request_total{job=~\"(.+/)?kube-apiserver\",_id!=\"\"}[10m]))",
            "record": "code:apiserver_request_total:rate:sum"
           },
           {
            "expr": "sum by (_id, instance) (etcd_mvcc_db_total_size_in_bytes{job=~\"(.+/)?etcd-client\",_id!=\"\"})",
            "record": "instance:etcd_mvcc_db_total_size_in_bytes:sum"
           },
           {
            "expr": "sum by (_id, instance) (etcd_debugging_mvcc_keys_total{job=~\"(.+/)?etcd-client\",_id!=\"\"})",
            "record": "instance:etcd_keys:sum"
           },
           {
            "expr": "max by (_id) (instance:etcd_keys:sum{_id!=\"\"})",
            "record": "cluster:etcd_keys:max"
           }
          ]
         }
        ],
        "sets": {
         "SRE": {
          "extra": {},
          "followed": null,
          "name": "SRE",
          "required": {
           "cvo": [
            "cluster_operator_up",
            "cluster_version",
            "cluster_version_capability"
           ],
           "etcd": [
            "etcd_debugging_mvcc_keys_total",
            "etcd_mvcc_db_total_size_in_bytes"
           ],
           "hostedClusterConfigOperator": [
            "cluster_infrastructure_provider"
           ],
           "kubeAPIServer": [
            "apiserver_request_total",
            "apiserver_resource_objects",
            "apiserver_storage_objects"
           ],
           "olm": [
            "csv_succeeded"
           ],
           "openshiftAPIServer": [
            "apiserver_resource_objects",
            "apiserver_storage_objects"
           ]
          }
         }
        }
       },
       "fleet": {},
       "set": {},
       "telemetry": {
        "selectors": [
         "{__name__=~\"cluster:usage:.*\"}",
         "{__name__=\"count:up1\"}",
         "{__name__=\"cluster_version\"}",
         "{__name__=\"cluster_version_capability\"}",
         "{__name__=\"cluster_operator_up\", name!=\"console\"}",
         "{__name__=\"cluster_infrastructure_provider\"}",
         "{__name__=\"csv_succeeded\"}",
         "{__name__=\"code:apiserver_request_total:rate:sum\"}",
         "{__name__=\"instance:etcd_mvcc_db_total_size_in_bytes:sum\"}",
         "{__name__=\"cluster:etcd_keys:max\"}"
        ]
       },
       "user_workload": {}
      },
      "given": {
       "agent_interval": 5,
       "guest_push_interval": 5,
       "observatorium_client_id": "lab-agent",
       "observatorium_token_url": "https://192.0.2.100:8443/token",
       "observatorium_url": "https://192.0.2.100:8443/api/metrics/v1/fleet/api/v1/receive",
       "set": "SRE",
       "telemetry_url": "http://192.0.2.31:8080/metrics/v1/receive"
      },
      "image": "registry.example/openshift/tools:lab",
      "undo": {
       "metrics_set": {
        "set": "SRE",
        "was": null
       },
       "opt_out_adoption": {
        "clusters-alpha": null,
        "clusters-beta": null
       },
       "remote_write": {
        "created": true,
        "text": {
         "depth": 0,
         "format": 1,
         "missing": true,
         "was": ""
        }
       },
       "sre_config": {
        "created": true,
        "text": true
       },
       "user_workload": {
        "created": true,
        "text": {
         "depth": 0,
         "format": 1,
         "missing": true,
         "was": ""
        }
       },
       "user_workload_users": ""
      }
     }
    }
kind: ConfigMap
metadata:
  annotations:
    applyset.kubernetes.io/additional-namespaces: "kube-system,metrics-clusters-alpha-fb083eaa77,metrics-clusters-beta-b45e7b34cf,openshift-config-managed,openshift-hypershift-metrics,openshift-user-workload-monitoring"
    applyset.kubernetes.io/contains-group-kinds: "ClusterRole.rbac.authorization.k8s.io,ClusterRoleBinding.rbac.authorization.k8s.io,ConfigMap,Deployment.apps,Endpoints,Namespace,NetworkPolicy.networking.k8s.io,PrometheusRule.monitoring.coreos.com,Role.rbac.authorization.k8s.io,RoleBinding.rbac.authorization.k8s.io,Secret,Service,ServiceAccount,ServiceMonitor.monitoring.coreos.com"
    applyset.kubernetes.io/tooling: blindspot/v0.2.0
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/objects: external
  labels:
    applyset.kubernetes.io/id: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
  name: blindspot-hypershift-metrics
  namespace: openshift-config
