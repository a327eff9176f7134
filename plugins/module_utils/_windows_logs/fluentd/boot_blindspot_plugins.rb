# frozen_string_literal: true

# Loaded with -r, before fluentd looks for any plugin, in the service and in the dry run alike.

require 'fluent/env'
require 'fluent/event_router'
require 'fluent/file_wrapper'
require 'fluent/plugin'
require 'fluent/plugin_helper/timer'
require 'fluent/version'
require 'blindspot_support'

module Blindspot
  # What we use of fluentd beyond its documented interface for plugins.
  RELIED_ON = {
    Fluent::Plugin.singleton_class => %i[add_plugin_dir],
    Fluent::FileWrapper.singleton_class => %i[open],
    Fluent::EventRouter => %i[match],
    Fluent::PluginHelper::Timer => %i[timer_execute]
  }.freeze

  # -p only adds to fluentd's default plugin folder, which wins the look-up. On Windows that is C:\etc\fluent\plugin,
  # which any user may create, and the service runs as SYSTEM.
  module WithoutDefaultFolder
    def add_plugin_dir(folder)
      super if File.identical?(folder, __dir__) || folder != File.expand_path(Fluent::DEFAULT_PLUGIN_DIR)
    end
  end

  # fluentd ends a timer at its first error, whichever plugin it belongs to.
  module LastingTimers
    def timer_execute(title, interval, **options, &work)
      super(title, interval, **options) { Blindspot.surviving(log, &work) }
    end
  end

  missing = RELIED_ON.flat_map { |owner, names| (names - owner.instance_methods).map { |name| "#{owner}##{name}" } }
  if missing.any?
    abort "fluentd #{Fluent::VERSION} lacks #{missing.join(', ')}, which this release of blindspot.openshift needs. " \
          'Keep the earlier fluentd, or upgrade the collection.'
  end
  Fluent::Plugin.singleton_class.prepend(WithoutDefaultFolder)
  Fluent::PluginHelper::Timer.prepend(LastingTimers)
end
