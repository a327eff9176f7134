# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # What only the Kubernetes API knows about a pod. Never raises: without an answer, records go without.
  class Pods
    FRESH_SECONDS = 60
    PAUSE_SECONDS = 30 # after a failure, so that a dead API holds up the logs for one time-out, not one a pod
    RENEW_SECONDS = 20 # before an answer expires
    MAX_CACHED = 2000
    # `fields` have the labels' own keys. `state` is :known, :gone, or :unknown while the API does not say.
    Description = Struct.new(:fields, :state)

    # `read` turns the API's object into fields. `wanted` says that it was asked for again since it was fetched.
    Answer = Struct.new(:path, :read, :expiry, :fields, :wanted)

    def initialize(server)
      @server = server
      @cache = {}
      @namespaces = {}
      @lock = Mutex.new
      @paused_until = 0
    end

    def describe(pod)
      path = "/api/v1/namespaces/#{pod['namespace']}"
      # Keyed by UID and restart, as a name can pass to a new pod and a restart makes a new container.
      namespace = cached([path, pod['uid']], path) { |found| namespace_fields(found) }
      own = cached(pod, "#{path}/pods/#{pod['name']}") { |found| pod_fields(found, pod) }
      Description.new({ **namespace || {}, **own || {} }, state(namespace, own))
    end

    # For about so long, fetches the answers that are in use and will soon expire, so that reading need not wait.
    def renew(seconds)
      now = Blindspot.clock
      due = @lock.synchronize { @cache.values.select { |it| it.wanted && it.expiry < now + RENEW_SECONDS } }
      due.each { |answer| update(answer) if Blindspot.clock < now + seconds }
    end

    # Tries both rights, so that a node without pods also reports whether look-ups work.
    def probe
      fetch('/api/v1/namespaces/default') && fetch('/api/v1/namespaces/default/pods/blindspot-probe')
    end

    # For when the cause of a failure may be gone.
    def resume
      return if @paused_until.zero?

      @paused_until = 0
      probe
    end

    private

    def state(*answers)
      return :unknown unless answers.all?

      answers.any?(&:empty?) ? :gone : :known
    end

    # An old answer outlives its object and the API's outages: a pod's last lines are read after it is gone.
    def cached(key, path, &read)
      @lock.synchronize do
        answer = @cache[key] = @cache.delete(key) || Answer.new(path, read, -1)
        answer.expiry > Blindspot.clock ? answer.wanted = true : update(answer)
        @cache.shift if @cache.size > MAX_CACHED
        answer.fields
      end
    end

    def update(answer)
      return unless (found = answer.path.include?('/pods/') ? fetch(answer.path) : namespace(answer.path))

      answer.fields = (found['metadata'] && answer.read.call(found)) || answer.fields || {}
      answer.expiry = Blindspot.clock + FRESH_SECONDS
      answer.wanted = false
    end

    # The pods that are looked up in the same second share their namespace's answer.
    def namespace(path)
      time, found = @namespaces[path]
      return found if time && Blindspot.clock < time + 1

      @namespaces.clear if @namespaces.size > MAX_CACHED
      fetch(path).tap { |new| @namespaces[path] = [Blindspot.clock, new] if new&.key?('metadata') }
    end

    # The object; an empty one if there is none; nil if the API did not say.
    def fetch(path)
      return if Blindspot.clock < @paused_until

      response = @server.request('GET', path)
      raise "HTTP #{response.code}" unless %w[200 404].include?(response.code)

      found = response.code == '200' ? JSON.parse(response.body).to_hash : {}
      HEALTH.report(metadata: 'ok', metadata_error: nil)
      found
    rescue StandardError => e
      @paused_until = Blindspot.clock + PAUSE_SECONDS
      HEALTH.report(metadata: 'failing', metadata_error: "GET #{@server}#{path}: #{Blindspot.reason(e)}",
                    metadata_code: response&.code&.to_i)
      nil
    end

    def namespace_fields(namespace)
      { 'namespace_id' => namespace['metadata']['uid'], 'namespace_labels' => namespace['metadata']['labels'] }.compact
    end

    def pod_fields(found, pod)
      metadata = found['metadata']
      return unless metadata['uid'] == pod['uid']

      owner = metadata['ownerReferences']&.first&.values_at('kind', 'name')&.join('/')
      spec = named(found['spec'], %w[containers initContainers ephemeralContainers], pod)
      status = named(found['status'], %w[containerStatuses initContainerStatuses ephemeralContainerStatuses], pod)
      id = status['containerID'] if status['restartCount'].to_s == pod['restarts']
      { 'labels' => metadata['labels'] || {}, 'annotations' => metadata['annotations'], 'pod_owner' => owner,
        'pod_ip' => found.dig('status', 'podIP'), 'container_image' => spec['image'],
        'container_image_id' => status['imageID'], 'container_id' => id }.compact
    end

    def named(part, lists, pod)
      lists.flat_map { |list| part&.[](list) || [] }.find { |it| it['name'] == pod['container'] } || {}
    end
  end
end
