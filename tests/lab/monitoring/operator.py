"""Stands in for prometheus-operator: turns monitors and rules into the files that Prometheus reads.

A test holds its output against the real operator's. A field that it does not know is an error, so
that nothing passes here by being ignored.
"""

import base64
import copy
import re

import promql_parser
import yaml

CERTS = "/etc/prometheus/certs"
RULES = "/etc/prometheus/rules"
META = "__meta_kubernetes_"
RELABEL_KEYS = {"sourceLabels": "source_labels", "targetLabel": "target_label"}
PLAIN_FIELDS = {
    "interval": "scrape_interval",
    "scrapeTimeout": "scrape_timeout",
    "path": "metrics_path",
    "scheme": "scheme",
    "params": "params",
    "honorTimestamps": "honor_timestamps",
    "bearerTokenFile": "bearer_token_file",
}
OTHER_FIELDS = {"port", "targetPort", "honorLabels", "relabelings", "metricRelabelings"}
OTHER_FIELDS |= {"tlsConfig", "basicAuth", "authorization"}


class RejectedError(Exception):
    """The real operator leaves such a monitor out."""


def selects(selector, item):
    if selector is None:
        return False
    labels = item["metadata"].get("labels") or {}
    tests = {
        "In": lambda key, values: labels.get(key) in values,
        "NotIn": lambda key, values: labels.get(key) not in values,
        "Exists": lambda key, values: key in labels,
        "DoesNotExist": lambda key, values: key not in labels,
    }
    return all(tests[term["operator"]](term["key"], term.get("values", [])) for term in _terms(selector))


def _terms(selector):
    pairs = sorted((selector.get("matchLabels") or {}).items())
    equalities = [{"key": key, "operator": "In", "values": [value]} for key, value in pairs]
    return equalities + (selector.get("matchExpressions") or [])


def relabelings(rules):
    return [{RELABEL_KEYS.get(key, key): value for key, value in rule.items()} for rule in rules or []]


def _snake_case(value):
    if isinstance(value, dict):
        return {re.sub("([A-Z])", r"_\1", key).lower(): _snake_case(item) for key, item in value.items()}
    return [_snake_case(item) for item in value] if isinstance(value, list) else value


def _label(name):
    return re.sub(r"\W", "_", name)


def _copy(source, target, **more):
    return {"source_labels": [META + source], "target_label": target, **more}


def _keep(source, regex, action="keep"):
    return {"action": action, "source_labels": [META + source], "regex": regex}


def _selector_rules(selector, of):
    for term in _terms(selector):
        value, present = (f"{META}{of}_{what}_{_label(term['key'])}" for what in ("label", "labelpresent"))
        action = "keep" if term["operator"] in ("In", "Exists") else "drop"
        if term["operator"] in ("In", "NotIn"):
            yield {"action": action, "source_labels": [value, present], "regex": f"({'|'.join(term['values'])});true"}
        else:
            yield {"action": action, "source_labels": [present], "regex": "true"}


def _service_rules(spec, endpoint, by_slices):
    of = "endpointslice" if by_slices else "endpoint"
    yield from _selector_rules(spec["selector"], "service")
    port = endpoint.get("port") or endpoint.get("targetPort")
    if "port" in endpoint:
        yield _keep(f"{of}_port_name", port)
    elif port:
        yield _keep("pod_container_port_" + ("number" if isinstance(port, int) else "name"), str(port))
    sources = [f"{META}{of}_address_target_kind", f"{META}{of}_address_target_name"]
    for kind in ("Node", "Pod"):
        rule = {"separator": ";", "regex": f"{kind};(.*)", "replacement": "${1}", "target_label": kind.lower()}
        yield {"source_labels": sources, **rule}
    yield _copy("namespace", "namespace")
    yield _copy("service_name", "service")
    yield _copy("pod_name", "pod")
    yield _copy("pod_container_name", "container")
    yield _keep("pod_phase", "(Failed|Succeeded)", "drop")
    for name in spec.get("targetLabels", []):
        yield _copy(f"service_label_{_label(name)}", _label(name), regex="(.+)", replacement="${1}")
    yield _copy("service_name", "job", replacement="${1}")
    if spec.get("jobLabel"):
        yield _copy(f"service_label_{_label(spec['jobLabel'])}", "job", regex="(.+)", replacement="${1}")
    if port:
        yield {"target_label": "endpoint", "replacement": str(port)}


def _pod_rules(spec, endpoint, job):
    yield _keep("pod_phase", "(Failed|Succeeded)", "drop")
    yield from _selector_rules(spec["selector"], "pod")
    yield _keep("pod_container_port_name", endpoint["port"])
    yield _copy("namespace", "namespace")
    yield _copy("pod_container_name", "container")
    yield _copy("pod_name", "pod")
    yield {"target_label": "job", "replacement": job}
    yield {"target_label": "endpoint", "replacement": endpoint["port"]}


def _shard_rules(shards):
    address = {"source_labels": ["__address__", "__tmp_hash"], "regex": "(.+);", "replacement": "$1"}
    return [
        {**address, "target_label": "__tmp_hash", "action": "replace"},
        {"source_labels": ["__tmp_hash"], "target_label": "__tmp_hash", "modulus": shards, "action": "hashmod"},
        {"source_labels": ["__tmp_hash", "__tmp_disable_sharding"], "regex": "$(SHARD);|.+;.+", "action": "keep"},
    ]


def enforce_namespace(expression, label, namespace):
    """Confine every selector of a PromQL expression to one namespace."""
    tree = promql_parser.parse(expression)
    selectors = set()

    def visit(node):
        vector = getattr(node, "vector_selector", node)
        if isinstance(vector, promql_parser.VectorSelector):
            selectors.add(re.sub(r" (offset|@) .*$", "", str(vector)))
        for child in [*getattr(node, "args", []), *(getattr(node, part, None) for part in ("expr", "lhs", "rhs"))]:
            if child is not None:
                visit(child)

    def confine(match):
        if match[0] not in selectors:
            return match[0]
        name, _, matchers = match[0].partition("{")
        kept = re.findall(r'(\w+)((?:=~|!~|!=|=)"(?:[^"\\]|\\.)*")', matchers)
        return name + "{" + ",".join([*(a + b for a, b in kept if a != label), f'{label}="{namespace}"']) + "}"

    visit(tree)
    string = r'"(?:[^"\\]|\\.)*"'
    braces = rf'\{{(?:[^}}"]|{string})*\}}'
    return re.sub(rf"{string}|[\w:]+(?:{braces})?|{braces}", confine, str(tree))


class Rendering:
    """`config` and `files` (absolute path to bytes) for one Prometheus object. `cluster` has list() and get()."""

    def __init__(self, prometheus, cluster):
        self.cluster, self.spec, self.files = cluster, prometheus["spec"], {}
        self.name, self.namespace = prometheus["metadata"]["name"], prometheus["metadata"]["namespace"]
        self.enforced = self.spec.get("enforcedNamespaceLabel")
        labels = {"prometheus": f"{self.namespace}/{self.name}", "prometheus_replica": "$(POD_NAME)"}
        labels = labels if self.spec.get("prometheusExternalLabelName") != "" else {}
        self.config = {
            "global": {
                "scrape_interval": self.spec["scrapeInterval"],
                "evaluation_interval": self.spec["evaluationInterval"],
                "external_labels": {**labels, **self.spec.get("externalLabels", {})},
            },
            "rule_files": [f"{RULES}/prometheus-{self.name}-rulefiles-{number}/*.yaml" for number in range(3)],
            "scrape_configs": [
                *self._jobs("serviceMonitor", "endpoints"),
                *self._jobs("podMonitor", "podMetricsEndpoints"),
            ],
        }
        if self.spec.get("remoteWrite"):
            self.config["remote_write"] = [self._remote_write(entry) for entry in self.spec["remoteWrite"]]
        if self.spec.get("remoteRead"):
            self.config["remote_read"] = _snake_case(self.spec["remoteRead"])
        if "additionalAlertManagerConfigs" in self.spec:
            extra = self._value("Secret", self.namespace, self.spec["additionalAlertManagerConfigs"])
            replica = {"action": "labeldrop", "regex": "prometheus_replica"}
            self.config["alerting"] = {"alert_relabel_configs": [replica], "alertmanagers": yaml.safe_load(extra)}
        for rule in self._selected("PrometheusRule", "rule"):
            self._add_rules(rule)

    def _selected(self, kind, prefix):
        wanted = self.spec.get(f"{prefix}NamespaceSelector")
        namespaces = {item["metadata"]["name"] for item in self.cluster.list("Namespace") if selects(wanted, item)}
        return [
            item
            for item in self.cluster.list(kind)
            if item["metadata"]["namespace"] in namespaces and selects(self.spec.get(f"{prefix}Selector"), item)
        ]

    def _jobs(self, prefix, field):
        for monitor in self._selected(prefix[0].upper() + prefix[1:], prefix):
            try:
                yield from [self._job(prefix, monitor, *numbered) for numbered in enumerate(monitor["spec"][field])]
            except RejectedError as error:
                print(f"Skipping {prefix} {monitor['metadata']['name']}: {error}", flush=True)

    def _job(self, prefix, monitor, number, endpoint):
        namespace, name, spec = monitor["metadata"]["namespace"], monitor["metadata"]["name"], monitor["spec"]
        unknown = set(endpoint) - set(PLAIN_FIELDS) - OTHER_FIELDS
        if unknown:
            raise RejectedError(f"the stand-in does not know {unknown}")
        uses_files = any(key.endswith("File") for key in [*endpoint, *endpoint.get("tlsConfig", {})])
        if uses_files and self.spec.get("arbitraryFSAccessThroughSMs", {}).get("deny"):
            raise RejectedError("it reads Prometheus' own files")
        where = {} if self.spec.get("ignoreNamespaceSelectors") else spec.get("namespaceSelector", {})
        role = self.spec.get("serviceDiscoveryRole", "Endpoints").lower()
        discovery = {"role": role if prefix == "serviceMonitor" else "pod"}
        if not where.get("any"):
            discovery["namespaces"] = {"names": where.get("matchNames") or [namespace]}
        if prefix == "serviceMonitor":
            own_rules = _service_rules(spec, endpoint, role == "endpointslice")
        else:
            own_rules = _pod_rules(spec, endpoint, f"{namespace}/{name}")
        forced = [{"target_label": self.enforced, "replacement": namespace}] if self.enforced else []
        job = {
            "job_name": f"{prefix}/{namespace}/{name}/{number}",
            "honor_labels": bool(endpoint.get("honorLabels")) and not self.spec.get("overrideHonorLabels"),
            "kubernetes_sd_configs": [discovery],
            **{ours: endpoint[theirs] for theirs, ours in PLAIN_FIELDS.items() if theirs in endpoint},
            "relabel_configs": [
                {"source_labels": ["job"], "target_label": "__tmp_prometheus_job_name"},
                *own_rules,
                *relabelings(endpoint.get("relabelings")),
                *forced,
                *_shard_rules(self.spec.get("shards", 1)),
            ],
        }
        if endpoint.get("metricRelabelings") or forced:
            job["metric_relabel_configs"] = relabelings(endpoint.get("metricRelabelings")) + forced
        if "tlsConfig" in endpoint:
            job["tls_config"] = self._tls(endpoint["tlsConfig"], namespace)
        if "basicAuth" in endpoint:
            login = endpoint["basicAuth"].items()
            job["basic_auth"] = {key: self._value("Secret", namespace, place).decode() for key, place in login}
        if "authorization" in endpoint:
            token = self._value("Secret", namespace, endpoint["authorization"]["credentials"])
            job["authorization"] = {"type": "Bearer", "credentials": token.decode()}
        if "enforcedSampleLimit" in self.spec:
            job["sample_limit"] = self.spec["enforcedSampleLimit"]
        usual = next((one for one in self.spec.get("scrapeClasses", []) if one.get("default")), {})
        if "fallbackScrapeProtocol" in usual and self.spec["version"].startswith("v3."):
            job["fallback_scrape_protocol"] = usual["fallbackScrapeProtocol"]
        return job

    def _value(self, kind, namespace, reference):
        data = (self.cluster.get(kind, reference["name"], namespace) or {}).get("data") or {}
        if reference["key"] not in data:
            raise RejectedError(f"{kind} {namespace}/{reference['name']} lacks {reference['key']}")
        value = data[reference["key"]]
        return base64.b64decode(value) if kind == "Secret" else value.encode()

    def _tls(self, given, namespace):
        names = {"caFile": "ca_file", "certFile": "cert_file", "keyFile": "key_file", "serverName": "server_name"}
        names["insecureSkipVerify"] = "insecure_skip_verify"
        result = {ours: given[theirs] for theirs, ours in names.items() if theirs in given}
        sources = {"ca": given.get("ca"), "cert": given.get("cert"), "key": {"secret": given.get("keySecret")}}
        for name, source in sources.items():
            for number, (field, kind) in enumerate([("secret", "Secret"), ("configMap", "ConfigMap")]):
                reference = (source or {}).get(field)
                if reference:
                    path = f"{CERTS}/{number}_{namespace}_{reference['name']}_{reference['key']}"
                    self.files[path] = self._value(kind, namespace, reference)
                    result[f"{name}_file"] = path
        return result

    def _remote_write(self, entry):
        """A field that Prometheus spells otherwise makes it refuse the whole configuration."""
        result = _snake_case({key: value for key, value in entry.items() if key not in ("headers", "tlsConfig")})
        if "headers" in entry:
            result["headers"] = entry["headers"]
        if "tlsConfig" in entry:
            result["tls_config"] = self._tls(entry["tlsConfig"], self.namespace)
        if "authorization" in entry:
            token = self._value("Secret", self.namespace, entry["authorization"]["credentials"])
            result["authorization"]["credentials"] = token.decode()
        return result

    def _add_rules(self, item):
        namespace, spec = item["metadata"]["namespace"], copy.deepcopy(item["spec"])
        exempt = [one["namespace"] for one in self.spec.get("excludedFromEnforcement", [])]
        for group in spec["groups"] if self.enforced and namespace not in exempt else []:
            for rule in group["rules"]:
                rule["expr"] = enforce_namespace(str(rule["expr"]), self.enforced, namespace)
                rule.setdefault("labels", {})[self.enforced] = namespace
        path = f"{RULES}/prometheus-{self.name}-rulefiles-0/{namespace}-{item['metadata']['name']}.yaml"
        self.files[path] = yaml.safe_dump(spec).encode()
