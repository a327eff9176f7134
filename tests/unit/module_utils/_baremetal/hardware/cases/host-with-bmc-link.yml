---
# The BMC's USB network link: no model, a link-local address, a locally administered MAC that differs after a BMC reset.
disks: 1
before:
  storage: &storage [{name: /dev/sda, model: EXAMPLE-SSD, serialNumber: S1, sizeBytes: 960197124096}]
  nics:
    - {name: enp4s0f3u1u2c2, mac: "f2:00:5e:00:53:0a", ip: 169.254.3.1}
    - {name: enp4s0f3u1u2c2, mac: "f2:00:5e:00:53:0a", ip: "fe80::1%enp4s0f3u1u2c2"}
    - &port {name: enp197s0f0, mac: "00:00:5e:00:53:03", model: 0x8086 0x1563, ip: 192.0.2.33}
after:
  storage: *storage
  nics:
    - {name: enp4s0f3u1u2c2, mac: "b6:00:5e:00:53:7c", ip: 169.254.3.1}
    - {name: enp4s0f3u1u2c2, mac: "b6:00:5e:00:53:7c", ip: "fe80::2%enp4s0f3u1u2c2"}
    - *port
