"""The process that runs the monitoring stand-ins."""

from lab.api import Api, Cache
from lab.monitoring import port_forward, service_ca
from lab.monitoring.reloader import Reloader

cache = Cache(
    "Namespace", "Service", "Secret", "ConfigMap", "Prometheus", "ServiceMonitor", "PodMonitor", "PrometheusRule"
)
api = Api()
cache.run(Reloader(cache))
cache.run(lambda: service_ca.reconcile(api, cache))
port_forward.serve(api)
