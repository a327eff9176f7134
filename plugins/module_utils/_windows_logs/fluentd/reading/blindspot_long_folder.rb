# frozen_string_literal: true

require 'fiddle'

module Blindspot
  # Lists a folder through Windows itself. Ruby refuses one whose path has over 260 characters, in any notation.
  module LongFolder
    FIND_DATA_BYTES = 592 # WIN32_FIND_DATAW
    NAME_OFFSET = 44
    NAME_UNITS = 260
    INVALID_HANDLE = -1
    NO_MORE_FILES = 18
    ERRORS = { 2 => Errno::ENOENT, 3 => Errno::ENOENT, 5 => Errno::EACCES, 267 => Errno::ENOTDIR }.freeze
    HANDLE = Fiddle::TYPE_INTPTR_T
    SIGNATURES = { 'FindFirstFileW' => [[Fiddle::TYPE_VOIDP, Fiddle::TYPE_VOIDP], HANDLE],
                   'FindNextFileW' => [[HANDLE, Fiddle::TYPE_VOIDP], Fiddle::TYPE_INT],
                   'FindClose' => [[HANDLE], Fiddle::TYPE_INT] }.freeze

    class << self
      # `path` is in Windows' extended notation.
      def children(path)
        found = "\0".b * FIND_DATA_BYTES
        handle = call('FindFirstFileW', "#{path}\\*\0".encode('UTF-16LE'), found)
        raise_error(path) if handle == INVALID_HANDLE

        begin
          names = [name_in(found)]
          names << name_in(found) until call('FindNextFileW', handle, found).zero?
          raise_error(path) unless Fiddle.win32_last_error == NO_MORE_FILES
          names - %w[. ..]
        ensure
          call('FindClose', handle)
        end
      end

      private

      # With the lock kept, Ruby makes no call of its own that would change the last error.
      def call(name, *arguments)
        @kernel ||= Fiddle.dlopen('kernel32.dll')
        Fiddle::Function.new(@kernel[name], *SIGNATURES[name], need_gvl: true).call(*arguments)
      end

      def name_in(found)
        units = found.unpack("v#{NAME_UNITS}", offset: NAME_OFFSET).take_while(&:positive?)
        units.pack('v*').encode('UTF-8', 'UTF-16LE', invalid: :replace)
      end

      def raise_error(path)
        code = Fiddle.win32_last_error
        raise ERRORS.fetch(code, Errno::EIO), "#{path} (Windows' error #{code})"
      end
    end
  end
end
