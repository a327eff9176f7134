# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "2fc07d79cc7605172fb6c14d9ff0e46e"
  labels:
    app.kubernetes.io/managed-by: blindspot
    app.kubernetes.io/name: hypershift-fleet-exporter
    applyset.kubernetes.io/part-of: applyset-kDG9YNULfFOERTXUg7hGvtg_4ZHXi01hsDpYEdFZ-io-v1
  name: hypershift-fleet-exporter
  namespace: openshift-hypershift-metrics
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: hypershift-fleet-exporter
  strategy:
    type: Recreate
  template:
    metadata:
      annotations:
        blindspot.openshift/program: f54adbd9c4d52306
        openshift.io/required-scc: restricted-v2
      labels:
        app.kubernetes.io/name: hypershift-fleet-exporter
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
        name: hypershift-fleet-exporter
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
            memory: "50Mi"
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
          name: hypershift-fleet-exporter
          readOnly: true
        - mountPath: "/etc/blindspot/tls"
          name: tls
          readOnly: true
      nodeSelector:
        kubernetes.io/os: linux
      serviceAccountName: hypershift-fleet-exporter
      volumes:
      - configMap:
          name: hypershift-fleet-exporter
        name: hypershift-fleet-exporter
      - name: tls
        secret:
          secretName: hypershift-fleet-exporter-tls
