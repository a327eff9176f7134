"""BareMetalHosts as inspection leaves them."""

from lab.api import manifest
from lab.baremetal import servers

NAMESPACE = "openshift-machine-api"
INSPECTED = "2026-01-02T03:04:05Z"


def record(name, ports=(("eno1", "00:00:5e:00:53:01", "198.51.100.7"),), disks=2):
    """The server that `servers.build` makes, in the operator's words."""
    return {
        "hostname": name,
        "systemVendor": {"manufacturer": servers.VENDOR, "productName": servers.PRODUCT, "serialNumber": f"SN-{name}"},
        "firmware": {"bios": dict(servers.BIOS)},
        "cpu": {"arch": "x86_64", "model": servers.CPU, "count": 16, "clockMegahertz": 3200, "flags": ["aes", "avx"]},
        "ramMebibytes": 65536,
        "nics": [
            {"name": port, "mac": mac, "model": "0x8086 0x1572", "ip": address, "speedGbps": 10, "pxe": True}
            for port, mac, address in ports
        ],
        "storage": [
            {
                "name": f"/dev/disk/by-path/pci-0000:18:00.0-scsi-0:0:{number}:0",
                "hctl": f"0:0:{number}:0",
                "vendor": "ATA",
                "model": servers.DISK,
                "serialNumber": f"{name}-disk-{number}",
                "sizeBytes": servers.DISK_SIZE,
                "type": "SSD",
            }
            for number in range(disks)
        ],
    }


def host(name, hardware, namespace=NAMESPACE, **spec):
    status = {
        "errorCount": 0,
        "errorMessage": "",
        "operationalStatus": "OK",
        "poweredOn": True,
        "provisioning": {"ID": "", "state": "provisioned"},
        "operationHistory": {"inspect": {"end": INSPECTED}},
        **({"hardware": hardware} if hardware else {}),
    }
    bmc = {"address": f"redfish://bmc-of-{name}.example/", "credentialsName": f"bmc-of-{name}"}
    return manifest("BareMetalHost", name, namespace, spec={"online": True, "bmc": bmc, **spec}, status=status)


def data(name, hardware, namespace=NAMESPACE):
    return manifest("HardwareData", name, namespace, spec={"hardware": hardware})


def add_for_node(api, node, hardware, with_data):
    machine = manifest("Machine", f"lab-{node}", NAMESPACE, spec={}, status={"nodeRef": {"kind": "Node", "name": node}})
    consumer = {"apiVersion": machine["apiVersion"], "kind": "Machine", **machine["metadata"]}
    api.apply(machine, host(node, hardware, consumerRef=consumer, bootMACAddress=hardware["nics"][0]["mac"]))
    if with_data:
        api.apply(data(node, hardware))
