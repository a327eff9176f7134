# frozen_string_literal: true

require 'fluent/plugin/input'

# Takes the real plugin's settings and emits nothing: Wine has no event log.
class WindowsEventLogStandIn < Fluent::Plugin::Input
  Fluent::Plugin.register_input('windows_eventlog2', self)
  helpers :parser, :storage

  config_param :tag, :string
  config_param :channels, :array
  config_param :read_existing_events, :bool
  config_param :render_as_xml, :bool, default: false
  config_section(:parse, param_name: :parser_configs) { config_set_default :@type, 'none' }

  def configure(conf)
    super
    raise Fluent::ConfigError, 'the lab refuses this channel' if @channels.include?('Refused')
  end
end
