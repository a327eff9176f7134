# frozen_string_literal: true

require 'fluent/plugin/in_tail'
require_relative 'blindspot_formats'

module Fluent
  module Plugin
    # in_tail, with lines joined before the position moves on, so that a restart splits and repeats nothing.
    class BlindspotTailInput < TailInput
      Plugin.register_input('blindspot_tail', self)

      FORMATS = { cri: Blindspot::CriFormat, node: Blindspot::NodeFormat, plain: Blindspot::PlainFormat }.freeze
      # Archives, and klog's files by severity, which repeat lines of its INFO file.
      SKIPPED = /\.(?:gz|zip|tmp)\z|\.log\.(?:WARNING|ERROR|FATAL)\.[^\/]*\z/
      # A file that had to wait for room in the buffer stays ahead of its successor until it has caught up.
      Turn = Struct.new(:inode, :refused, :expiry)
      TURN_SECONDS = 8 # more than rotate_wait and one refresh, after which a renamed file is read again

      config_param :line_format, :enum, list: FORMATS.keys
      config_param :hostname, :string
      config_param :joining_file, :string

      def start
        @joiner = Blindspot::Joiner.new(FORMATS[@line_format].new(@hostname), @joining_file)
        @turns = {}
        super
        timer_execute(:blindspot_overdue, 1) do
          @turns.delete_if { |_family, turn| turn.expiry < Blindspot.clock }
          read_on if @joiner.overdue?
          pass_on { |format| format.take_overdue(@turns.keys) }
        end
      end

      # Oldest first, as a line may begin in a rotated file and end in its successor.
      def expand_paths_raw
        super.reject { |path| SKIPPED.match?(path.b) }.sort_by do |path|
          [File.mtime(path).to_f, -path.size]
        rescue SystemCallError
          [0, 0]
        end
      end

      def refresh_watchers
        read_on
        super
      end

      # For rotate_wait, a renamed file is still read under its old name. Two readers would double its lines.
      def construct_watcher(target)
        super unless @tails_rotate_wait.each_key.any? { |watcher| watcher.ino == target.ino }
      end

      # On false, in_tail keeps its position and offers the same lines again.
      def receive_lines(lines, watcher)
        path = Blindspot.utf8(watcher.path)
        family = Blindspot::Format.family(path)
        turn = @turns[family]
        return false if stopped? || (turn && turn.inode != watcher.ino)

        passed = pass_on { |format| format.read(lines, path, watcher.pe.read_pos) }
        if passed && (turn.nil? || (watcher.eof? && !turn.refused)) # after a refusal, eof? is out of date
          @turns.delete(family)
        else
          @turns[family] = Turn.new(watcher.ino, !passed, Blindspot.clock + TURN_SECONDS)
        end
        passed
      end

      private

      def read_on
        @tails.values.each(&:on_notify)
      end

      def pass_on
        @joiner.step do |format|
          entries = yield format
          router.emit_stream(@tag, MultiEventStream.new([EventTime.now] * entries.size, entries)) unless entries.empty?
        end
        true
      rescue StandardError => e
        log.warn 'Reading is paused', error: e
        false
      end
    end
  end
end
