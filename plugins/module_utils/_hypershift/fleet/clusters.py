"""What the fleet exporter keeps of a HostedCluster and a NodePool, in v1beta1 or v1alpha1.

The expected conditions are those of HyperShift's support/conditions. Absent and unlisted ones say nothing.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ..._core.objects import Object, dig

TRUE, FALSE, UNKNOWN = ("True",), ("False",), ("Unknown",)

Expected = Mapping[str, tuple[str, ...]]  # the healthy statuses of each type of condition


def _expect(statuses: tuple[str, ...], types: str) -> Expected:
    return dict.fromkeys(types.split(), statuses)


_CLUSTER_TRUE = """
    Available ClusterVersionAvailable ClusterVersionReleaseAccepted ClusterVersionSucceeding
    ConfigOperatorReconciliationSucceeded ControlPlaneConnectionAvailable DataPlaneConnectionAvailable EtcdAvailable
    IgnitionEndpointAvailable InfrastructureReady KubeAPIServerAvailable PlatformCredentialsFound ReconciliationActive
    ReconciliationSucceeded SupportedHostedCluster ValidConfiguration ValidHostedControlPlaneConfiguration
    ValidReleaseImage ValidReleaseInfo
"""
_CLUSTER_PLATFORMS = {
    "AWS": "AWSDefaultSecurityGroupCreated ValidAWSIdentityProvider ValidOIDCConfiguration",
    "GCP": "GCPEndpointAvailable GCPServiceAttachmentAvailable ValidGCPCredentials ValidGCPWorkloadIdentity",
}
_POOL_TRUE = """
    AllMachinesReady AllNodesHealthy ReachedIgnitionEndpoint Ready ReconciliationActive SupportedVersionSkew
    UpdateManagementEnabled ValidArchPlatform ValidGeneratedPayload ValidMachineConfig ValidReleaseImage
    ValidTuningConfig
"""
_POOL_PLATFORMS = {
    "AWS": "AWSSecurityGroupAvailable ValidPlatformImage",
    "KubeVirt": "ValidPlatformImage",
    "PowerVS": "ValidPlatformImage",
}


class HostedCluster(NamedTuple):
    cluster_id: str
    platform: str
    version: str  # the last that was rolled out completely; empty until the first is
    desired_version: str
    failing: tuple[str, ...]


class NodePool(NamedTuple):
    cluster: str
    platform: str
    version: str
    autorepair: bool
    autoscaling: bool
    replicas: int
    min_replicas: int  # a fixed pool's size is both bounds
    max_replicas: int
    failing: tuple[str, ...]


def hosted_cluster(item: Object) -> HostedCluster:
    history = dig(item, "status", "version", "history", default=[])  # newest first
    completed: Object = next((entry for entry in history if entry.get("state") == "Completed"), {})
    latest = history[0] if history else {}
    return HostedCluster(
        dig(item, "spec", "clusterID", default=""),
        dig(item, "spec", "platform", "type", default=""),
        completed.get("version") or "",
        dig(item, "status", "version", "desired", "version") or latest.get("version") or "",
        _failing(item, _expected_of_cluster(item.get("spec") or {})),
    )


def node_pool(item: Object) -> NodePool:
    spec = item.get("spec") or {}
    platform, scaling = dig(spec, "platform", "type", default=""), spec.get("autoScaling")
    autorepair, autoscaling = bool(dig(spec, "management", "autoRepair")), scaling is not None
    fixed = dig(spec, "replicas", default=dig(spec, "nodeCount", default=0))
    expected = {
        **_expect(TRUE, f"{_POOL_TRUE} {_POOL_PLATFORMS.get(platform, '')}"),
        **_expect(FALSE, "UpdatingConfig UpdatingPlatformMachineTemplate UpdatingVersion"),
        "AutorepairEnabled": TRUE if autorepair else FALSE,
        "AutoscalingEnabled": TRUE if autoscaling else FALSE,
    }
    return NodePool(
        spec.get("clusterName", ""),
        platform,
        dig(item, "status", "version", default=""),
        autorepair,
        autoscaling,
        int(dig(item, "status", "replicas", default=0)),
        int(dig(scaling, "min", default=0) if autoscaling else fixed),
        int(dig(scaling, "max", default=0) if autoscaling else fixed),
        _failing(item, expected),
    )


def _expected_of_cluster(spec: Object) -> Expected:
    required = [_CLUSTER_TRUE, _CLUSTER_PLATFORMS.get(dig(spec, "platform", "type"), "")]
    if dig(spec, "platform", "aws", "endpointAccess") in ("Private", "PublicAndPrivate"):
        required.append("AWSEndpointAvailable AWSEndpointServiceAvailable")
    if dig(spec, "platform", "kubevirt", "credentials"):
        required.append("ValidKubeVirtInfraNetworkPolicyRBAC")
    if dig(spec, "etcd", "managementType") == "Unmanaged":
        required.append("UnmanagedEtcdAvailable")
    kms = dig(spec, "secretEncryption", "kms", default={})
    configured = {
        "ExternalDNSReachable": _has_external_name(spec),
        "ValidAWSKMSConfig": kms.get("aws"),
        # HyperShift cannot check a private Key Vault.
        "ValidAzureKMSConfig": kms.get("azure") and dig(kms, "azure", "keyVaultAccess") != "Private",
    }
    return {
        **_expect(TRUE, " ".join(required)),
        **_expect(FALSE, "ClusterVersionProgressing Degraded Progressing"),
        **{name: TRUE if is_set else TRUE + UNKNOWN for name, is_set in configured.items()},
    }


def _has_external_name(spec: Object) -> bool:
    return any(
        dig(service, "servicePublishingStrategy", way, "hostname")
        for service in spec.get("services") or []
        if service.get("service") == "APIServer"
        for way in ("loadBalancer", "route")
    )


def _failing(item: Object, expected: Expected) -> tuple[str, ...]:
    statuses = {entry.get("type"): entry.get("status") for entry in dig(item, "status", "conditions", default=[])}
    return tuple(sorted(name for name in statuses if name in expected and statuses[name] not in expected[name]))
