# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # What only the Kubernetes API knows about a pod. Never raises: without an answer, records go without.
  class Pods
    FRESH_SECONDS = 60
    PAUSE_SECONDS = 30 # after a failure, so that a dead API holds up the logs for one time-out, not one a pod
    MAX_CACHED = 2000
    # `fields` have the labels' own keys. `state` is :known, :gone, or :unknown while the API does not say.
    Description = Struct.new(:fields, :state)

    def initialize(server)
      @server = server
      @cache = {}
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

    # Tries both rights, so that a node without pods also reports whether look-ups work.
    def probe
      fetch('/api/v1/namespaces/default') && fetch('/api/v1/namespaces/default/pods/blindspot-probe')
    end

    private

    def state(*answers)
      return :unknown unless answers.all?

      answers.any?(&:empty?) ? :gone : :known
    end

    # An old answer outlives its object and the API's outages: a pod's last lines are read after it is gone.
    def cached(key, path)
      @lock.synchronize do
        expiry, fields = @cache.delete(key)
        if (expiry.nil? || expiry <= Blindspot.clock) && (found = fetch(path))
          expiry = Blindspot.clock + FRESH_SECONDS
          fields = (found['metadata'] && yield(found)) || fields || {}
        end
        @cache[key] = [expiry, fields]
        @cache.shift if @cache.size > MAX_CACHED
        fields
      end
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
      HEALTH.report(metadata: 'failing', metadata_error: "GET #{@server}#{path}: #{Blindspot.reason(e)}")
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
