# frozen_string_literal: true

require 'fluent/plugin/storage'
require 'blindspot_bookmarks'

module Fluent
  module Plugin
    # For windows_eventlog2, in the format of fluentd's `local` storage, which refuses to start with a damaged file.
    class BlindspotBookmarksStorage < Storage
      Plugin.register_storage('blindspot_bookmarks', self)

      config_param :path, :string

      def configure(conf)
        super
        @bookmarks = Blindspot::Bookmarks.new(@path)
      end

      def load
        @bookmarks.values
      end

      def save
        @bookmarks.save
      end

      def get(key)
        load[key.to_s]
      end

      def fetch(key, default)
        load.fetch(key.to_s, default)
      end

      def put(key, value)
        load[key.to_s] = value
      end

      def delete(key)
        load.delete(key.to_s)
      end

      def update(key)
        put(key, yield(get(key)))
      end
    end
  end
end
