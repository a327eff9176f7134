# frozen_string_literal: true

require 'fluent/plugin/input'

# Takes the real plugin's settings and emits nothing: Wine has no event log.
class WindowsEventLogStandIn < Fluent::Plugin::Input
  Fluent::Plugin.register_input('windows_eventlog2', self)
  helpers :storage

  config_param :tag, :string
  config_param :channels, :array
  config_param :read_existing_events, :bool
  config_param :preserve_qualifiers_on_hash, :bool, default: false

  def configure(conf)
    super
    raise Fluent::ConfigError, 'the lab refuses this channel' if @channels.include?('Refused')
  end
end
