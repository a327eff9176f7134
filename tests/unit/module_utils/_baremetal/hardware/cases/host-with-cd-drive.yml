---
# yamllint disable rule:line-length
# A host of the assisted installer. Its CD drive held the discovery ISO, which was then ejected.
disks: 1
before:
  nics: &nics [{name: ens192, mac: "00:00:5e:00:53:01", model: "0x07b0", ip: 192.0.2.31}]
  storage:
    - &disk {name: "/dev/disk/by-path/pci-0000:03:00.0-scsi-0:0:0:0", hctl: "0:0:0:0", model: Virtual_disk, vendor: VMware, serialNumber: 6000c29000000001, sizeBytes: 214748364800}
    - {name: "/dev/disk/by-path/pci-0000:02:00.0-ata-1.0", hctl: "3:0:0:0", model: VMware_Virtual_SATA_CDRW_Drive, vendor: NECVMWar, serialNumber: "00000000000000000001", sizeBytes: 1300234240}
after:
  nics: *nics
  storage: [*disk]
