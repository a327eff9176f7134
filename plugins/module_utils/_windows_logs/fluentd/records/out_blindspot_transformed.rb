# frozen_string_literal: true

require 'fluent/plugin/output'

module Fluent
  module Plugin
    # Stands after the sections of record_transformer, and hands their records back to the thread that has sent them.
    class BlindspotTransformedOutput < Output
      Plugin.register_output('blindspot_transformed', self)

      def self.through(router, kind, records)
        results = Thread.current[:blindspot_transformed] = []
        router.emit_array("transform.#{kind}", records.map { |record| [0, record] })
        results
      ensure
        Thread.current[:blindspot_transformed] = nil
      end

      def process(_tag, events)
        events.each { |_time, record| Thread.current[:blindspot_transformed] << record }
      end
    end
  end
end
