# Written by blindspot.openshift.render. The next run overwrites changes made here.
# These are only our keys, in an object that belongs to others. Never delete or prune this object.
# Add them with: oc apply --server-side --force-conflicts --field-manager blindspot-keys --filename THIS_FILE
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Validate=false,Prune=false,Delete=false"
  labels:
    openshift.io/user-monitoring: 'false'
  name: clusters-alpha
  uid: "5c49daec-dd73-42e1-a1de-e95f1a7cafde"
