"""The process that runs the stand-ins for CMO, HyperShift's operator, the planes' pods and Telemeter."""

from lab.api import Api, Cache
from lab.hypershift import cmo, planes, servers, telemeter

api = Api()
configuration = Cache("ConfigMap", "Deployment", "HostedCluster", "HostedControlPlane")
configuration.run(cmo.Operator(api, configuration))
configuration.run(planes.Operator(api, configuration))
pods = Cache("Pod")
pods.run(servers.Servers(pods))
telemeter.serve()
