# frozen_string_literal: true

require 'blindspot_cri_format'
require 'blindspot_event_format'
require 'blindspot_file_formats'
require 'blindspot_node_format'

module Blindspot
  # What Docker's fluentd log driver sends.
  class DockerFormat < Format
    # The kubelet's name for a container: k8s_CONTAINER_POD_NAMESPACE_UID_RESTARTS.
    NAME = /\Ak8s_([\w-]+?)_([a-z0-9.-]+)_([a-z0-9-]+)_([a-z0-9-]+)_(\d+)/

    def convert(time, record)
      container, stream, name = record.values_at('container_id', 'source', 'container_name').map do |value|
        Blindspot.utf8(value.to_s).delete_prefix('/')
      end
      last = record['partial_message'].to_s != 'true' || record['partial_last'].to_s == 'true'
      entries = []
      join_piece("#{container} #{stream}", record['log'].to_s.b, last, entries) do |text|
        match = NAME.match(name)
        pod = match && %w[container name namespace uid restarts].zip(match.captures).to_h
        { 'message' => text, 'time' => time, 'container_id' => container, 'identifier' => name, 'pod' => pod,
          'stream' => stream }
      end
      entries
    end
  end
end
