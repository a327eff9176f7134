# frozen_string_literal: true

require 'fluent/file_wrapper'
require 'fluent/plugin/input'
require 'blindspot_tail'
require 'blindspot_watch'
require 'out_blindspot_router'

module Fluent
  module Plugin
    # Follows files. in_tail reads one file to its end, keeps each open, and tells them apart only by inode and size.
    class BlindspotTailInput < Input
      Plugin.register_input('blindspot_tail', self)
      helpers :thread

      FORMATS = { cri: Blindspot::CriFormat, kubelet: Blindspot::KubeletFormat, node: Blindspot::NodeFormat,
                  line: Blindspot::PlainFormat, json: Blindspot::JsonFormat, w3c: Blindspot::W3cFormat }.freeze
      KEPT_OPEN = %i[cri kubelet].freeze # their writers do not mind

      config_param :line_format, :enum, list: FORMATS.keys
      config_param :hostname, :string
      config_param :paths, :array
      config_param :excluded, :array, default: []
      config_param :encoding, :string, default: 'UTF-8'
      config_param :identifier, :string, default: nil
      config_param :is_expected, :bool, default: false
      config_param :pos_file, :string
      config_param :joining_file, :string

      def start
        super
        tail = new_tail(router.match(BlindspotRouterOutput::TAG))
        @reader = thread_create(:blindspot_tail) { follow(tail) }
      end

      # The outputs close after this.
      def shutdown
        @reader&.join
        super
      end

      private

      def new_tail(target)
        disk = Blindspot::Disk.new(FileWrapper)
        patterns = [@paths, @excluded].map { |list| list.map { |path| Blindspot.utf8(path) } }
        positions = Blindspot::Positions.new(@pos_file, @joining_file, target.outlets.map(&:name)) do
          FORMATS[@line_format].new(@hostname, @identifier && Blindspot.utf8(@identifier))
        end
        Blindspot::Tail.new(
          watch: Blindspot::Watch.new(disk, *patterns, gzip: @line_format == :cri), positions: positions,
          disk: disk, keeps_open: KEPT_OPEN.include?(@line_format), encoding: @encoding, target: target
        )
      end

      def note_matches(tail)
        tail.empty? ? Blindspot::UNMATCHED.note(self, Blindspot.utf8(@paths.first)) : Blindspot::UNMATCHED.clear(self)
      end

      def follow(tail)
        until stopped?
          seconds = Blindspot.surviving(log) { tail.step } || 1
          note_matches(tail) if @is_expected
          seconds.zero? ? Thread.pass : sleep(seconds)
        end
        tail.close
      end
    end
  end
end
