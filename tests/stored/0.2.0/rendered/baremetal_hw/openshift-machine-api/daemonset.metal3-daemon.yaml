# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "72371a3d81e45184b804692954d40a37"
  labels:
    app.kubernetes.io/managed-by: blindspot
    app.kubernetes.io/name: metal3-daemon
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
  name: metal3-daemon
  namespace: openshift-machine-api
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: metal3-daemon
  template:
    metadata:
      annotations:
        blindspot.openshift/program: "75865974433453cc"
        openshift.io/required-scc: privileged
      labels:
        app.kubernetes.io/name: metal3-daemon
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
        name: metal3-daemon
        ports:
        - containerPort: 9769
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
            memory: "30Mi"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsNonRoot: false
          runAsUser: 0
          seccompProfile:
            type: RuntimeDefault
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: "/opt/blindspot"
          name: metal3-daemon
          readOnly: true
        - mountPath: "/etc/blindspot/tls"
          name: tls
          readOnly: true
        - mountPath: "/host/sys"
          name: sys
          readOnly: true
        - mountPath: "/host/proc/cpuinfo"
          name: cpuinfo
          readOnly: true
        - mountPath: "/host/proc/meminfo"
          name: meminfo
          readOnly: true
      hostNetwork: true
      nodeSelector:
        kubernetes.io/os: linux
      serviceAccountName: metal3-daemon
      tolerations:
      - operator: Exists
      volumes:
      - configMap:
          name: metal3-daemon
        name: metal3-daemon
      - name: tls
        secret:
          secretName: metal3-daemon-tls
      - hostPath:
          path: "/sys"
          type: Directory
        name: sys
      - hostPath:
          path: "/proc/cpuinfo"
          type: File
        name: cpuinfo
      - hostPath:
          path: "/proc/meminfo"
          type: File
        name: meminfo
  updateStrategy:
    rollingUpdate:
      maxUnavailable: "10%"
    type: RollingUpdate
