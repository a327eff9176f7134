# frozen_string_literal: true

require 'fluent/plugin/output'
Dir.glob('blindspot_to_*.rb', base: __dir__).each { |name| require_relative name }

module Fluent
  module Plugin
    # One output: fluentd's buffer and retries, in front of one of our destinations. To the router, it is an outlet.
    class BlindspotStoreOutput < Output
      Plugin.register_output('blindspot_store', self)
      helpers :thread

      CREDENTIALS = %i[ca cert key passphrase username password token query headers proxy].freeze
      EVENT_BYTES = 512 * 1024
      CROWDED_BYTES = 6 * 1024 * 1024
      PATIENCE_SECONDS = 3
      PROBE_SECONDS = 5

      config_param :name, :string
      config_param :kind, :string
      config_param :url, :string
      config_param :settings, :string
      config_param :connection, :string
      config_param :drops, :bool, default: false
      config_param :rejected_file, :string
      CREDENTIALS.each { |name| config_param :"#{name}_file", :string, default: nil }

      attr_reader :destination, :folder, :expiries

      def configure(conf)
        super
        @folder = conf.elements('buffer').first['path']
        files = CREDENTIALS.to_h { |name| [name, public_send("#{name}_file")] }.compact
        server = Blindspot::Server.new(@url, files.transform_values { |path| File.binread(path) },
                                       **JSON.parse(@connection, symbolize_names: true))
        @expiries = server.tls.expiries
        rejected = Blindspot::Rejected.new(@rejected_file, @name)
        @destination = Blindspot::Destination::KINDS.fetch(@kind).new(JSON.parse(@settings), server, rejected)
        @unsettled = {} # by chunk, so that a retry sends only what is left of it
        @began = {} # when each flush thread began its chunk
      end

      def start
        super
        thread_create(:blindspot_probe) { probe }
      end

      def pauses?
        !@drops && !buffer.storable?
      end

      def working?
        !@destination.health[:failing] && (@began.empty? || @began.values.max.to_f + PATIENCE_SECONDS > Blindspot.clock)
      end

      def crowded?
        buffer.queue_size > CROWDED_BYTES
      end

      # Many lines make one of fluentd's events, which saves its work for each.
      def store(lines)
        return @destination.health.lose(lines.size, 'the buffer was full') if @drops && !buffer.storable?

        bytes = 0
        texts = lines.slice_before { |line| (bytes += line.bytesize) > EVENT_BYTES && (bytes = line.bytesize) }
        emit_events(@name, ArrayEventStream.new(texts.map { |some| [EventTime.now, { 'lines' => some.join }] }))
      rescue Buffer::BufferOverflowError
        raise Blindspot::Full, "the buffer of #{@name} is full"
      end

      def send_now
        buffer.enqueue_all
      end

      def status
        { **@destination.health.to_h, buffered_bytes: buffer.stage_size + buffer.queue_size,
                                      buffer_limit_bytes: buffer.total_limit_size }
      end

      def format(_tag, _time, record)
        record['lines']
      end

      def write(chunk)
        @began[Thread.current] = Blindspot.clock
        @destination.deliver(@unsettled[chunk.unique_id] ||= chunk.open { |file| file.binmode.readlines })
        @unsettled.delete(chunk.unique_id)
      ensure
        @began.delete(Thread.current)
      end

      private

      # Only while nothing is buffered: a record's own fate says more.
      def probe
        due = 0
        while thread_current_running? && !@destination.health[:reached]
          sleep 0.2
          next if Blindspot.clock < due || status[:buffered_bytes].positive?

          due = Blindspot.clock + PROBE_SECONDS
          begin
            @destination.probe
          rescue Blindspot::Destination::Failure
            next
          end
        end
      end
    end
  end
end
