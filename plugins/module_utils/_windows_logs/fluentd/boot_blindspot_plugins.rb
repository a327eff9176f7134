# frozen_string_literal: true

# fluentd's -p only adds to its default plugin folder, which wins the look-up. On Windows that is C:\etc\fluent\plugin,
# which any user may create, and the service runs as SYSTEM. Loaded with -r, this file takes that folder out.

require 'fluent/env'
require 'fluent/plugin'

module Blindspot
  # For Fluent::Plugin, which is told of its folders after -r and before it looks for any plugin.
  module WithoutDefaultFolder
    def add_plugin_dir(folder)
      super if File.identical?(folder, __dir__) || folder != File.expand_path(Fluent::DEFAULT_PLUGIN_DIR)
    end
  end
end

Fluent::Plugin.singleton_class.prepend(Blindspot::WithoutDefaultFolder)
