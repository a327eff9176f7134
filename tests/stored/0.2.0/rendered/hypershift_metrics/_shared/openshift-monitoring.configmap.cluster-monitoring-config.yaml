# Written by blindspot.openshift.render. The next run overwrites changes made here.
# These are only our keys. Add them to your own copy of this ConfigMap, or name that file in blindspot_render_merge.
# If the cluster has no such ConfigMap yet, create it with: oc create --filename THIS_FILE
apiVersion: v1
data:
  config.yaml: "enableUserWorkload: true\n"
kind: ConfigMap
metadata:
  name: cluster-monitoring-config
  namespace: openshift-monitoring
