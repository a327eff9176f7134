# frozen_string_literal: true

# Our outputs without threads or sockets, on a clock that the test moves. support/forwarding.py configures it.
class Rig
  include Blindspot

  Response = Struct.new(:code, :body, :headers) do
    def [](name) = headers&.[](name)
  end

  # Answers from the rig's list, then as its `store` says, and else with 200.
  Scripted = Struct.new(:rig, :url, :answers, :requests) do
    def to_s = url.to_s
    def timeout = 5

    def request(method, path, body = nil, headers = {})
      request = { method:, path:, body: body && Blindspot.utf8(body).b.force_encoding('UTF-8'),
                  headers:, at: rig.clock }
      requests << request
      code, *rest = answers.shift || rig.store&.call(request) || [200, '{"errors":false}']
      Response.new(request[:status] = code.to_s, *rest)
    end
  end

  # `store` takes a request, and returns its status, body and headers, or nil. `pods` has the API's fields for each pod,
  # or the state of one that it does not know.
  attr_accessor :clock, :store, :pods
  attr_reader :router, :folder

  def initialize(given)
    @given = given
    @folder, @pods = given.values_at('folder', 'pods')
    @clock = 1000.0
    @servers = {}
    rig = self
    Blindspot.define_singleton_method(:clock) { rig.clock }
    start
  end

  # As after a kill, with the configuration of this number.
  def start(number = 0)
    routing = @given['routings'][number]
    outlets = routing['outputs'].map { |output| new_outlet(output) }
    @router = Router.new(routing['routes'].map { |route| pipeline(route) }, outlets, "#{@folder}/v1/joining") do
      Records.new(hostname: 'win-a', cluster_id: 'c1', pods: self)
    end
    rejected = Rejected.new("#{@folder}/rejected.jsonl", outlets)
    unfiltered = @router.feeds.each_value.flat_map { |feed| feed.outlet.open(feed.digest, rejected) }
    @leftovers = Leftovers.new(@router, "#{@folder}/v1", unfiltered)
    @resend = Resend.new(@router, rejected, "#{@folder}/v1")
  end

  def describe(pod)
    known = @pods[pod['name']] || { 'labels' => {} }
    known.is_a?(String) ? Pods::Description.new({}, known.to_sym) : Pods::Description.new(known, :known)
  end

  # Returns the names of the outputs that have refused them.
  def offer(*entries)
    @router.offer(entries.map { |entry| entry.merge('message' => entry['message'].b) }).refused.keys
  end

  def write(name, *messages, namespace: 'shop')
    pod = { 'namespace' => namespace, 'name' => name, 'uid' => 'uid-1', 'container' => 'app' }
    offer(*messages.map { |text| { 'message' => text, 'time' => Blindspot.now, 'pod' => pod, 'stream' => 'stdout' } })
  end

  # Lets time pass. It yields before each step.
  def run(seconds, step: 0.25)
    (seconds / step).round.times do |index|
      yield index if block_given?
      @clock += step
      @router.flush_traces
      @leftovers.step(1)
      @resend.step
      @router.outlets.each { |outlet| nil while outlet.ship }
    end
  end

  def chunks = Dir.glob("#{@folder}/v1/**/buffer.*.log")
  def status(name = 'out') = @router.feeds[name].outlet.status

  def report
    path = "#{@folder}/rejected.jsonl"
    aside = File.exist?(path) ? File.binread(path).lines.map { |line| JSON.parse(line) } : []
    @router.outlets.to_h do |outlet|
      [outlet.name, { **outlet.status, requests: @servers[outlet.name].requests, node: HEALTH.to_h,
                                       aside: aside.select { |entry| entry['output'] == outlet.name } }]
    end
  end

  private

  def pipeline(route)
    layout = route['layout']
    model = layout.empty? ? Viaq.new : EarlierViaq.new(layout:, version: '1', node_ip: @given['ip'])
    inputs, filters = JSON.parse(JSON.generate(route.values_at('inputs', 'filters')))
    Pipeline.new(model:, inputs:, filters:, outputs: route['outputs'])
  end

  def new_outlet(output)
    server = @servers[output['name']] ||= Scripted.new(self, URI(output['url']), @given['answers'].dup, [])
    destination = Destination::KINDS[output['kind']].new(output['settings'], server)
    destination.define_singleton_method(:send_stream) { |text| server.request('SYSLOG', '', text) }
    Outlet.new(output['name'], destination, folder: "#{@folder}/v1/#{output['buffer']}", drops: output['drops'],
                                            limit_bytes: @given['limit'], retry_seconds: output['retry_seconds'])
  end
end
