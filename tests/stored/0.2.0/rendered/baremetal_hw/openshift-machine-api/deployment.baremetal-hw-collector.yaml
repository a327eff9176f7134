# Written by blindspot.openshift.render. The next run overwrites changes made here.
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "ServerSideApply=true"
    blindspot.openshift/digest: "4a92d94d502937fdee0e0d0c320adbb7"
  labels:
    app.kubernetes.io/managed-by: blindspot
    app.kubernetes.io/name: baremetal-hw-collector
    applyset.kubernetes.io/part-of: applyset-1_vAVjWNsdM9Eitfl001B_Gb0-tehebFxiMKp07jHuM-v1
  name: baremetal-hw-collector
  namespace: openshift-machine-api
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: baremetal-hw-collector
  strategy:
    type: Recreate
  template:
    metadata:
      annotations:
        blindspot.openshift/program: cd9d961cffc00295
        openshift.io/required-scc: restricted-v2
      labels:
        app.kubernetes.io/name: baremetal-hw-collector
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
        name: baremetal-hw-collector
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
          name: baremetal-hw-collector
          readOnly: true
        - mountPath: "/etc/blindspot/tls"
          name: tls
          readOnly: true
      nodeSelector:
        kubernetes.io/os: linux
      serviceAccountName: baremetal-hw-collector
      volumes:
      - configMap:
          name: baremetal-hw-collector
        name: baremetal-hw-collector
      - name: tls
        secret:
          secretName: baremetal-hw-collector-tls
