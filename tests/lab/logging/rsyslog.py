"""Debian's rsyslog, as a receiver for one test."""

import contextlib
import json
import os
import subprocess

from lab import toolchain
from lab.world import listening, wait_for

PORTS = {"tcp": 5514, "udp": 5514, "tls": 6514}
FIELDS = ("hostname", "app-name", "procid", "msgid", "syslogseverity-text", "syslogfacility-text", "msg")
CONFIGURATION = """
global(workDirectory="{folder}" maxMessageSize="128k" defaultNetstreamDriverCAFile="{ca}"
       defaultNetstreamDriverCertFile="{cert}" defaultNetstreamDriverKeyFile="{key}")
module(load="imtcp")
module(load="imudp")
input(type="imtcp" address="127.0.0.1" port="{tcp}")
input(type="imudp" address="127.0.0.1" port="{udp}")
input(type="imtcp" address="127.0.0.1" port="{tls}"
      streamDriver.name="ossl" streamDriver.mode="1" streamDriver.authMode="anon")
template(name="fields" type="list" option.jsonf="on") {{ {properties} }}
action(type="omfile" file="{folder}/received" template="fields")
"""


def provision():
    toolchain.apt("libestr0=0.1*", "libfastjson4=1.2304*", "liblognorm5=2.0*")
    return [toolchain.unpacked(f"{name}=8.2302*") for name in ("rsyslog", "rsyslog-openssl")]


@contextlib.contextmanager
def running(folder, authority):
    """Yields a function that returns the messages so far, as rsyslog has parsed them."""
    packages, (cert, key) = provision(), authority.issue("relay", "127.0.0.1")
    properties = " ".join(f'property(outname="{name}" name="{name}" format="jsonf")' for name in FIELDS)
    settings = {"folder": folder, "ca": authority.cert, "cert": cert, "key": key, "properties": properties, **PORTS}
    (folder / "rsyslog.conf").write_text(CONFIGURATION.format(**settings))
    (folder / "received").touch()
    modules = ":".join(f"{next(package.glob('usr/lib/*/rsyslog'))}/" for package in packages)
    command = [packages[0] / "usr/sbin/rsyslogd", "-n", "-iNONE", "-f", folder / "rsyslog.conf"]
    with subprocess.Popen(command, env={**os.environ, "RSYSLOG_MODDIR": modules}) as server:
        try:
            wait_for(lambda: listening("127.0.0.1", PORTS["tls"]), "rsyslog", 20)
            yield lambda: [json.loads(line) for line in (folder / "received").read_text().split("\n")[:-1]]
        finally:
            server.terminate()
