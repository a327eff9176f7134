# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: v1
data:
  layout.json: "{\"planes\": {\"metrics-clusters-alpha-fb083eaa77\": \"clusters-alpha\", \"metrics-clusters-beta-b45e7b34cf\": \"clusters-beta\"}, \"sources\": [{\"name\": \"cluster-version-operator\", \"port\": \"https\", \"selectors\": [{\"matchLabels\": {\"app\": \"cluster-version-operator\"}}], \"tls\": {\"ca\": [\"ConfigMap\", \"root-ca\", \"ca.crt\"]}}, {\"name\": \"etcd\", \"port\": \"metrics\", \"selectors\": [{\"matchLabels\": {\"app\": \"etcd\"}}], \"tls\": {\"ca\": [\"ConfigMap\", \"etcd-ca\", \"ca.crt\"], \"cert\": [\"Secret\", \"etcd-metrics-client-tls\", \"etcd-client.crt\"], \"key\": [\"Secret\", \"etcd-metrics-client-tls\", \"etcd-client.key\"]}}, {\"name\": \"kube-apiserver\", \"port\": \"client\", \"selectors\": [{\"matchLabels\": {\"app\": \"kube-apiserver\"}}], \"tls\": {\"ca\": [\"ConfigMap\", \"root-ca\", \"ca.crt\"], \"cert\": [\"Secret\", \"metrics-client\", \"tls.crt\"], \"key\": [\"Secret\", \"metrics-client\", \"tls.key\"]}}, {\"name\": \"kube-controller-manager\", \"port\": \"client\", \"selectors\": [{\"matchLabels\": {\"app\": \"kube-controller-manager\"}}], \"tls\": {\"ca\": [\"ConfigMap\", \"root-ca\", \"ca.crt\"], \"cert\": [\"Secret\", \"metrics-client\", \"tls.crt\"], \"key\": [\"Secret\", \"metrics-client\", \"tls.key\"]}}, {\"name\": \"olm-operator\", \"port\": \"metrics\", \"selectors\": [{\"matchLabels\": {\"app\": \"olm-operator\"}}], \"tls\": {\"ca\": [\"ConfigMap\", \"root-ca\", \"ca.crt\"], \"cert\": [\"Secret\", \"metrics-client\", \"tls.crt\"], \"key\": [\"Secret\", \"metrics-client\", \"tls.key\"]}}, {\"name\": \"openshift-apiserver\", \"port\": \"https\", \"selectors\": [{\"matchLabels\": {\"app\": \"openshift-apiserver\"}}], \"tls\": {\"ca\": [\"ConfigMap\", \"root-ca\", \"ca.crt\"], \"cert\": [\"Secret\", \"metrics-client\", \"tls.crt\"], \"key\": [\"Secret\", \"metrics-client\", \"tls.key\"]}}, {\"name\": \"hosted-cluster-config-operator\", \"port\": \"metrics\", \"selectors\": [{\"matchLabels\": {\"app\": \"hosted-cluster-config-operator\"}}], \"tls\": {}}, {\"name\": \"ignition-server\", \"port\": \"metrics\", \"selectors\": [{\"matchLabels\": {\"app\": \"ignition-server\"}}], \"tls\": {}}]}"
kind: ConfigMap
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: b1da772fd50b0e466f13c0c282c68cc3
  labels:
    app.kubernetes.io/managed-by: blindspot
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
    blindspot.openshift/mirror-layout: "1f7cd716bccd"
  name: control-plane-mirror-1f7cd716bccd
  namespace: openshift-hypershift-metrics
