"""Stands in for fluentd under release 0.1.0, whose plugins need in_tail. It reads no log.

It only sends the start record to the configured store, with the installed credentials, and keeps the
status file. That still proves the installation, the certificates and the way from the node to the store.
"""

import argparse
import datetime
import json
import re
import ssl
import time
import urllib.request
from pathlib import Path


def now():
    return datetime.datetime.now(datetime.timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def settings_of(config, plugin):
    section = config.split(f"@type {plugin}\n")[1].split("\n</")[0]
    return {name: re.sub(r"\\(.)", r"\1", value) for name, value in re.findall(r"^  (\w+) '(.*)'$", section, re.M)}


def deliver(store, record):
    context = ssl.create_default_context(cafile=store.get("ca_file"))
    context.check_hostname = False
    if "cert_file" in store:
        context.load_cert_chain(store["cert_file"], store["key_file"])
    passwords = urllib.request.HTTPPasswordMgrWithPriorAuth()
    if "username" in store:
        passwords.add_password(None, store["url"], store["username"], Path(store["password_file"]).read_text(), True)
    handlers = (urllib.request.HTTPSHandler(context=context), urllib.request.HTTPBasicAuthHandler(passwords))
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(f"{store['url']}/infra-write/_doc", json.dumps(record).encode(), headers)
    urllib.request.build_opener(*handlers).open(request, timeout=10).close()


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("-c")
    parser.add_argument("--dry-run", action="store_true")
    options = parser.parse_known_args()[0]
    config = Path(options.c).read_text()
    own, store = settings_of(config, "blindspot_status"), settings_of(config, "blindspot_store")
    record = {
        "message": "the stand-in for fluentd started",
        "hostname": settings_of(config, "blindspot_viaq")["hostname"],
    }
    status = {"format": 1, "config_dir": own["config_dir"], "started": now(), "delivered": 0, "buffered_bytes": 0}
    file = Path(own["path"])
    while not options.dry_run:
        try:
            if not status["delivered"]:
                deliver(store, {**record, "@timestamp": now()})
            status.update(delivered=1, failing=False)
        except OSError as error:
            status.update(failing=True, last_error=str(error))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".new").write_text(json.dumps({**status, "updated": now()}))
        file.with_suffix(".new").replace(file)
        time.sleep(2)


if __name__ == "__main__":
    main()
