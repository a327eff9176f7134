"""Does the work of the Windows programs that native/relay.c stands in for."""

import ipaddress
import json
import os
import re
import socketserver
import subprocess
import sys
import threading
import time
import uuid
from pathlib import Path, PureWindowsPath
from xml.sax.saxutils import escape

FIREWALL_RULES = r"HKLM\SYSTEM\CurrentControlSet\Services\SharedAccess\Parameters\FirewallPolicy\FirewallRules"


def unix_path(path):
    return Path(os.environ["WINEPREFIX"], "drive_c", *PureWindowsPath(path).parts[1:])


def split(line):
    """A Windows command line's arguments. Escaped quotes are not handled."""
    return [word.replace('"', "") for word in re.findall(r'(?:[^\s"]|"[^"]*")+', line)]


def reg(*arguments):
    return subprocess.run(["wine", "reg", *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout


def registry_strings(key):
    return dict(re.findall(r"^ {4}(.+?) {4}REG_SZ {4}(.*)$", reg("query", key), re.M))


def netsh(program, arguments):
    """Stores and deletes firewall rules where and as Windows does. Nothing enforces them."""
    options = dict(word.split("=", 1) for word in arguments[4:])
    if arguments[:4] == ["advfirewall", "firewall", "delete", "rule"]:
        found = [key for key, rule in registry_strings(FIREWALL_RULES).items() if f"|Name={options['name']}|" in rule]
        for key in found:
            reg("delete", FIREWALL_RULES, "/v", key, "/f")
        return ("Ok.", 0) if found else ("No rules match the specified criteria.", 1)
    if arguments[:4] != ["advfirewall", "firewall", "add", "rule"] or options.get("protocol") != "TCP":
        return "The following command was not found.", 1
    fields = [f"Action={options['action'].title()}", "Active=TRUE", f"Dir={options['dir'].title()}", "Protocol=6"]
    if options["localport"] != "any":
        fields.append(f"LPort={options['localport']}")
    for source in options["remoteip"].split(",") if options.get("remoteip", "any") != "any" else []:
        network = ipaddress.ip_network(source)
        if network.prefixlen == 0:
            return "A specified IP address or address keyword is not valid.", 1
        text = network.with_netmask if network.version == 4 else network.with_prefixlen
        fields.append(f"RA{network.version}={network.network_address if network.num_addresses == 1 else text}")
    fields += [f"App={options['program']}"] if "program" in options else []
    rule = "|".join(["v2.30", *fields, f"Name={options['name']}", ""])
    reg("add", FIREWALL_RULES, "/v", f"{{{uuid.uuid4()}}}", "/t", "REG_SZ", "/d", rule, "/f")
    return "Ok.", 0


def icacls(program, arguments):
    """Wine has no ACLs, but shows a folder that Unix keeps private as closed to Everyone."""
    if {"/inheritance:r", "/remove:g", "*S-1-1-0"} <= set(arguments):  # inherited grants, and explicit ones
        unix_path(arguments[0]).chmod(0o700)
    return "Successfully processed 1 files.", 0


def events_file():
    return unix_path(r"C:\windows\application-events.jsonl")


def log_error(source, text):
    with events_file().open("a") as file:
        file.write(json.dumps([time.time(), source, text]) + "\n")


def _query_events(log, query, *options):
    """Only the newest recent error of one source."""
    form = r"/q:\*\[System\[Provider\[@Name='(\w+)'\] and \(Level=1 or Level=2\) and "
    form += r"TimeCreated\[timediff\(@SystemTime\)<=(\d+)\]\]\]"
    if log != "Application" or options != ("/c:1", "/rd:true", "/f:xml") or not (asked := re.fullmatch(form, query)):
        return "The specified query is invalid.", 153
    events = map(json.loads, events_file().read_text().splitlines() if events_file().exists() else [])
    texts = [text for at, source, text in events if source == asked[1] and time.time() - at <= int(asked[2]) / 1000]
    return "".join(f"<Event><EventData><Data>{escape(text)}</Data></EventData></Event>" for text in texts[-1:]), 0


def wevtutil(program, arguments):
    if arguments[0] == "qe":
        return _query_events(*arguments[1:])
    known = arguments[0] == "get-log" and arguments[1].lower() == "setup"
    return ("name: Setup", 0) if known else ("The specified channel could not be found.", 159)


def exporter(program, arguments):
    command = [sys.executable, "-m", "lab.windows.exporter", program.with_name("build.json"), *arguments]
    if "--version" not in arguments:
        return subprocess.Popen(command)
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return done.stdout, done.returncode


def dockerd(program, arguments):
    """Reads daemon.json only when it starts."""
    settings = json.loads(unix_path(r"C:\ProgramData\docker\config\daemon.json").read_text("utf-8-sig"))
    driver = settings.get("log-driver", "json-file")
    if driver == "fluentd" and "max-size" in settings["log-opts"]:
        return "unknown log opt 'max-size' for fluentd log driver", 1
    program.with_name("driver").write_text(json.dumps(driver))
    return subprocess.Popen(["sleep", "infinity"])


def docker(program, arguments):
    return program.with_name("driver").read_text(), 0


# Each returns its output and exit code, or a process that runs until it is stopped.
PROGRAMS = {
    "netsh": netsh,
    "icacls": icacls,
    "wevtutil": wevtutil,
    "windows_exporter": exporter,
    "wmi_exporter": exporter,
    "dockerd": dockerd,
    "docker": docker,
}


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        path, line = (self.rfile.readline().decode().rstrip("\n") for _ in range(2))
        program = unix_path(path)
        print("run", program.stem, line, flush=True)  # tests read these lines
        outcome = PROGRAMS[program.stem.lower()](program, split(line)[1:])
        if isinstance(outcome, subprocess.Popen):
            outcome = "", self._supervise(outcome)
        self.wfile.write(outcome[0].encode() + bytes([0, outcome[1]]))

    def _supervise(self, process):
        asked_to_stop = threading.Event()

        def stop_on_request():
            self.request.recv(1)
            asked_to_stop.set()
            process.terminate()

        threading.Thread(target=stop_on_request, daemon=True).start()
        process.wait()
        return 0 if asked_to_stop.is_set() else 1


def serve():
    socketserver.ThreadingTCPServer(("127.0.0.1", 5999), Handler).serve_forever()
