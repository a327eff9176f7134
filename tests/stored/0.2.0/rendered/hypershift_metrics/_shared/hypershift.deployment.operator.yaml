# Written by blindspot.openshift.render. The next run overwrites changes made here.
# These are only our keys, in an object that belongs to others. Never delete or prune this object.
# Add them with: oc apply --server-side --force-conflicts --field-manager blindspot-keys --filename THIS_FILE
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true,Validate=false,Prune=false,Delete=false"
  name: operator
  namespace: hypershift
spec:
  template:
    spec:
      containers:
      - env:
        - name: METRICS_SET
          value: SRE
        name: operator
