# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "263af08947bbb3fe73fca1f4b445bc19"
  labels:
    app.kubernetes.io/managed-by: blindspot
    app.kubernetes.io/name: control-plane-mirror
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
  name: control-plane-mirror
  namespace: openshift-hypershift-metrics
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: control-plane-mirror
  strategy:
    type: Recreate
  template:
    metadata:
      annotations:
        blindspot.openshift/program: a352c480daed3902
        openshift.io/required-scc: restricted-v2
      labels:
        app.kubernetes.io/name: control-plane-mirror
    spec:
      containers:
      - command:
        - python3
        - "-I"
        - "/opt/blindspot/program.pyz"
        env:
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: spec.nodeName
        image: registry.example/openshift/tools:lab
        livenessProbe:
          failureThreshold: 5
          httpGet:
            path: "/healthz"
            port: metrics
            scheme: HTTPS
          periodSeconds: 30
          timeoutSeconds: 5
        name: control-plane-mirror
        ports:
        - containerPort: 8443
          name: metrics
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: "/readyz"
            port: metrics
            scheme: HTTPS
          periodSeconds: 10
          timeoutSeconds: 5
        resources:
          requests:
            cpu: "5m"
            memory: "128Mi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: "/opt/blindspot"
          name: control-plane-mirror
          readOnly: true
        - mountPath: "/etc/blindspot/tls"
          name: tls
          readOnly: true
      nodeSelector:
        kubernetes.io/os: linux
      serviceAccountName: control-plane-mirror
      volumes:
      - configMap:
          name: control-plane-mirror
        name: control-plane-mirror
      - name: tls
        secret:
          secretName: control-plane-mirror-tls
