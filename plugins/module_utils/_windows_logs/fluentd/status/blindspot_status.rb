# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # The content of status.json. docs/4-reference/log-records.md describes its fields.
  class Status
    FORMAT = 1
    SUMMED = %i[received delivered waiting dropped rejected lost unaccounted retries buffered_bytes buffer_limit_bytes
                refused_streams refused_bytes].freeze
    MAX_LISTED = 10

    def initialize(config_dir, outlets)
      @own = { format: FORMAT, config_dir: config_dir, pid: Process.pid, started: Time.now }
      @outlets = outlets
    end

    def to_h
      outputs = @outlets.to_h { |outlet| [outlet.name, outlet.status] }
      reading = { leftover_bytes: 0, resend: nil, **HEALTH.to_h }
      { **@own, updated: Time.now, **reading, **totals([reading, *outputs.values]), paused: PAUSES.lasting.first,
                unreadable: UNREADABLE.lasting.uniq.first(MAX_LISTED),
                unmatched: UNMATCHED.lasting.first(MAX_LISTED), outputs: outputs }
    end

    # ASCII, because Windows PowerShell reads a file without a byte-order mark in the system's code page.
    def json
      JSON.generate(with_times(to_h), ascii_only: true)
    end

    private

    def totals(parts)
      all = ->(name) { parts.filter_map { |part| part[name] } }
      worst = parts.max_by { |part| [part[:failing] ? 1 : 0, part[:last_error_at].to_f] }
      { **SUMMED.to_h { |name| [name, all[name].sum] }, failing: all[:failing].any?,
        last_delivery: all[:last_delivery].max, last_error: worst[:last_error], last_error_at: worst[:last_error_at],
        last_rejection: all[:last_rejection].first, last_loss: all[:last_loss].first,
        last_refusal: all[:last_refusal].first }
    end

    def with_times(value)
      return value.transform_values { |part| with_times(part) } if value.is_a?(Hash)

      value.is_a?(Time) ? value.getutc.strftime('%FT%T.%LZ') : value
    end
  end
end
