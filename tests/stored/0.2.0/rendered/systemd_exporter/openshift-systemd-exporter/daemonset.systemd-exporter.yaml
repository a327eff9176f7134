# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "49b956edf82c9897474e9eff712552cb"
  labels:
    app.kubernetes.io/managed-by: blindspot
    app.kubernetes.io/name: systemd-exporter
    applyset.kubernetes.io/part-of: applyset-PjMMf2iuwupa1_y7oBoUc7pS9vCLz47K3i8obO98gWA-v1
  name: systemd-exporter
  namespace: openshift-systemd-exporter
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: systemd-exporter
  template:
    metadata:
      annotations:
        blindspot.openshift/program: aff59feda0dc1805
        openshift.io/required-scc: privileged
      labels:
        app.kubernetes.io/name: systemd-exporter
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
        name: systemd-exporter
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
            memory: "32Mi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          runAsUser: 65534
          seLinuxOptions:
            type: spc_t
          seccompProfile:
            type: RuntimeDefault
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: "/opt/blindspot"
          name: systemd-exporter
          readOnly: true
        - mountPath: "/etc/blindspot/tls"
          name: tls
          readOnly: true
        - mountPath: "/host/run/dbus"
          name: blindspot-systemd-exporter-bus
          readOnly: true
      nodeSelector:
        kubernetes.io/os: linux
      serviceAccountName: systemd-exporter
      tolerations:
      - operator: Exists
      volumes:
      - configMap:
          name: systemd-exporter
        name: systemd-exporter
      - name: tls
        secret:
          secretName: systemd-exporter-tls
      - hostPath:
          path: "/run/dbus"
        name: blindspot-systemd-exporter-bus
  updateStrategy:
    rollingUpdate:
      maxUnavailable: "10%"
    type: RollingUpdate
