"""The process that runs the monitoring stand-ins."""

from lab.api import Api, Cache
from lab.monitoring import WATCHED, port_forward, service_ca, user_workload
from lab.monitoring.reloader import Reloader

cache = Cache(*WATCHED)
api = Api()
cache.run(Reloader(cache))
cache.run(lambda: service_ca.reconcile(api, cache))
configuration = Cache("ConfigMap", "ClusterVersion")
configuration.run(user_workload.Operator(api, configuration))
port_forward.serve(api)
