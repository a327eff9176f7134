# frozen_string_literal: true

module Fluent
  # Like fluentd's own on Windows, it opens a file so that others may rename and delete it.
  module FileWrapper
    def self.open(path) = File.open(path, File::RDONLY | File::BINARY | File::SHARE_DELETE)
    def self.stat(path) = File.stat(path)
  end
end
