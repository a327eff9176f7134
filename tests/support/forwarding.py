"""A forwarder's spec through the controller's translation and our Ruby, up to the requests that would be sent."""

import json
import tempfile
import time
from dataclasses import asdict

from ansible_collections.blindspot.openshift.plugins.module_utils._core.objects import Ref
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.forwarder.references import References
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.forwarder.translation import Translation
from support.ruby import ruby

NOW = time.time_ns()
HOOK = {"name": "out", "type": "http", "http": {"url": "http://hook.example"}}
STACK = {
    "apiVersion": "loki.grafana.com/v1",
    "kind": "LokiStack",
    "metadata": {"name": "logging-loki", "namespace": "openshift-logging"},
    "spec": {"tenants": {"mode": "openshift-logging"}, "storage": {"schemas": [{"version": "v13"}]}},
    "status": {"conditions": [{"type": "Ready", "status": "True"}]},
}
ROUTE = {**STACK, "apiVersion": "route.openshift.io/v1", "kind": "Route", "spec": {"host": "loki.apps.example"}}
# The server answers from a list, and then with 200. The API knows the pods that have "labels".
HARNESS = """
    Answer = Struct.new(:code, :body)
    Scripted = Struct.new(:answers, :requests, :url) do
      def to_s = url.to_s
      def request(method, path, body = nil, headers = {})
        requests << { method: method, path: path, body: body&.then { Blindspot.utf8(_1) }, headers: headers }
        Answer.new(*(answers.shift || ['200', '{"errors":false}']))
      end
    end
    Outlet = Struct.new(:name, :destination, :server, :lines) do
      def pauses? = false
      def store(more) = lines.concat(more.map(&:b))
    end
    pods = Object.new
    pods.define_singleton_method(:describe) do |pod|
      known = given['pods'][pod['name']] || { 'labels' => {} }
      known.is_a?(String) ? Pods::Description.new({}, known.to_sym) : Pods::Description.new(known, :known)
    end
    outlets = given['outputs'].map do |it|
      server = Scripted.new(given['answers'].dup, [], URI(it['url']))
      rejected = Rejected.new("#{given['folder']}/rejected", it['name'])
      Outlet.new(it['name'], Destination::KINDS[it['kind']].new(it['settings'], server, rejected), server, [])
    end
    pipelines = given['routes'].map do |it|
      model = it['layout'].empty? ? Viaq.new : EarlierViaq.new(layout: it['layout'], version: '1', node_ip: given['ip'])
      Pipeline.new(model: model, inputs: it['inputs'], filters: it['filters'], outputs: it['outputs'])
    end
    router = Router.new(pipelines, outlets, "#{given['folder']}/traces") do
      Records.new(hostname: 'win-a', cluster_id: 'c1', pods: pods)
    end
    waits = given['entries'].count do |entry|
      !router.take([entry.merge('message' => entry['message'].b)])
    rescue NotYet
      true
    end
    def Blindspot.clock = Float::INFINITY
    router.flush_traces
    outlets.to_h do |it|
      it.destination.define_singleton_method(:send_stream) { |text| it.server.request('SYSLOG', '', text) }
      it.destination.define_singleton_method(:sleep) { |_seconds| nil }
      it.server.define_singleton_method(:timeout) { 5 }
      it.destination.deliver(it.lines) rescue (raise unless Destination::Failure === $!)
      [it.name, { **it.destination.health.to_h, requests: it.server.requests, left: it.lines.size, waits: waits }]
    end
"""


def spec_with(output=HOOK, inputs=(), filters=(), refs=("application", "infrastructure")):
    named = [{"name": f"filter{number}", **one} for number, one in enumerate(filters)]
    pipeline = {
        "name": "all",
        "inputRefs": [one["name"] for one in inputs] or list(refs),
        "filterRefs": [one["name"] for one in named],
        "outputRefs": [output["name"]],
    }
    return {"inputs": list(inputs), "filters": named, "outputs": [output], "pipelines": [pipeline]}


def output(kind, **fields):
    return {"name": "out", "type": kind, kind: {"url": "https://store.example", **fields}}


def cluster_with(*objects):
    return {Ref.of(item): item for item in objects}.get


def translated(spec, secrets=None, get=None, **options):
    """The routing, and the warnings."""
    translation = Translation("forwarder", spec, ["all"], asks_api=True)
    references = References(get or cluster_with(STACK, ROUTE), secrets=secrets or {}, awaits_token=True, **options)
    return translation.routing(references), translation.warnings


def routing(spec, secrets=None, get=None):
    return translated(spec, secrets, get)[0]


def pod_line(message="hello", namespace="shop", name="web", container="app", **fields):
    pod = {"namespace": namespace, "name": name, "uid": "uid-1", "container": container}
    return {"message": message, "time": NOW, "pod": pod, "stream": "stdout", "path": f"{namespace}/{name}", **fields}


def node_line(message="hello", **fields):
    return {"message": message, "time": NOW, "identifier": "kubelet", "unit": "kubelet.service", "pid": "4", **fields}


def send(routing, entries, pods=None, answers=(), ip=None):
    """By output: its `requests`, its figures, and how many lines are `left`."""
    given = {"routes": list(map(asdict, routing.routes)), "outputs": list(map(asdict, routing.outputs)), "ip": ip}
    answers = [(str(code), body if isinstance(body, str) else json.dumps(body)) for code, body in answers]
    with tempfile.TemporaryDirectory() as folder:
        return ruby(HARNESS, {**given, "entries": entries, "pods": pods or {}, "answers": answers, "folder": folder})


def bodies(result):
    return [json.loads(request["body"]) for request in result["requests"]]


def records(spec, entries, pods=None):
    """Those that the output HOOK gets."""
    return [record for body in bodies(send(routing(spec), entries, pods)["out"]) for record in body]
