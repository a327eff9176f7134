"""The process that runs the stand-ins for HyperShift's operator, the planes' pods and Telemeter."""

from lab.api import Api, Cache
from lab.hypershift import planes, servers, telemeter

api = Api()
configuration = Cache("ConfigMap", "Deployment", "HostedCluster", "HostedControlPlane")
configuration.run(planes.Operator(api, configuration))
pods = Cache("Pod")
pods.run(servers.Servers(pods))
telemeter.serve()
