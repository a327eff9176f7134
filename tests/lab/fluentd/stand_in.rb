# frozen_string_literal: true

# Runs our plugins where fluentd is not on PATH, with as much of its interface as they use.
# It has no `forward` input.

require 'fileutils'
require 'json'
require 'optparse'

%w[env event_router file_wrapper plugin plugin/input plugin/output plugin_helper/timer version]
  .each { |name| $LOADED_FEATURES << "fluent/#{name}.rb" }

module Fluent
  VERSION = 'stand-in'
  DEFAULT_PLUGIN_DIR = '/etc/fluent/plugin'
  File::ALT_SEPARATOR ? require_relative('windows_files') : FileWrapper = File
  ConfigError = Class.new(StandardError)
  EventRouter = Struct.new(:outputs, :filters) do
    def match(tag) = outputs.fetch(tag)

    def emit_array(tag, events)
      own = filters.select { |filter| filter.argument == tag }
      events = events.map { |time, record| [time, own.reduce(record) { |left, filter| Fluent.transform(filter, left) }] }
      outputs.find { |pattern, _| File.fnmatch?(pattern.to_s, tag) }.last.process(tag, events)
    end
  end

  # As record_transformer does without Ruby. Where that would warn of a placeholder, this raises.
  def self.transform(filter, record)
    known = record.transform_keys { |name| %(${record["#{name}"]}) }.merge('${hostname}' => 'the-machine')
    set = filter.elements('record').first.values.transform_values do |text|
      text.dup.force_encoding('UTF-8').gsub(/\$\{[^}]+\}|__[A-Z_]+__/) { |placeholder| known.fetch(placeholder) }
    end
    record.merge(set).except(*JSON.parse(filter['remove_keys'] || '[]'))
  end
  Element = Struct.new(:name, :argument, :values, :children) do
    def [](key) = values[key]
    def elements(name) = children.select { |child| child.name == name }
  end

  module Configurable
    TYPES = { array: JSON.method(:parse), bool: 'true'.method(:==), enum: :to_sym.to_proc,
              integer: :to_i.to_proc }.freeze

    module Declarations
      def params = @params ||= {}
      def helpers(*) = nil
      def config_argument(*) = nil
      def config_set_default(*) = nil

      def config_param(name, type, **options)
        attr_reader name

        params[name] = lambda do |conf|
          conf[name.to_s] ? conf[name.to_s].then(&TYPES.fetch(type, :itself)) : options.fetch(:default)
        end
      end

      def config_section(name, param_name:, **, &body)
        section = Class.new { include Configurable }.tap { |own| own.class_eval(&body) }
        params[param_name] = ->(conf) { conf.elements(name.to_s).map { |part| section.new.tap { _1.configure(part) } } }
      end
    end

    def self.included(base) = base.extend(Declarations)

    def configure(conf)
      self.class.params.each { |name, read| instance_variable_set("@#{name}", read.call(conf)) }
    end
  end

  module PluginHelper
    module Timer
      def timer_execute(title, interval, repeat: true)
        thread_create(title) do
          while sleep(interval) && !stopped?
            yield
            break unless repeat
          end
        end
      end
    end
  end

  module Plugin
    KNOWN = {}
    def self.add_plugin_dir(path) = Dir.glob('{in,out}_*.rb', base: path).each { require File.expand_path(_1, path) }
    def self.register_input(name, plugin) = KNOWN[name] = plugin
    def self.register_output(name, plugin) = KNOWN[name] = plugin

    class Input
      include Configurable
      include PluginHelper::Timer
      attr_accessor :router

      def log = self
      def warn(*words) = $stderr.puts(words.join(' '))
      def thread_create(_title, &work) = Thread.new(&work).tap { _1.abort_on_exception = true }
      def thread_current_running? = !stopped?
      def stopped? = @stopped
      def start; end
      def stop = @stopped = true
      def shutdown; end
    end

    Output = Class.new(Input)
  end
end

def parse(text)
  text.lines.map(&:strip).grep_v(/\A(#|\z)/).each_with_object([Fluent::Element.new(nil, nil, {}, [])]) do |line, open|
    next open.pop if line.start_with?('</')

    name, value = line.delete_prefix('<').split(' ', 2)
    next open.last.values[name] = value[/\A'(.*)'\z/, 1]&.gsub(/\\(.)/, '\1') || value unless line.start_with?('<')

    open << Fluent::Element.new(name.chomp('>'), value&.chomp('>'), {}, []).tap { open.last.children << _1 }
  end.first
end

options = Hash.new { |all, name| all[name] = [] }
OptionParser.new do |parser|
  %w[-cX -pX -IX -rX -oX -q --dry-run].each { |flag| parser.on(flag) { |value| options[flag] << value } }
end.parse!
$LOAD_PATH.concat(options['-IX'])
require options['-rX'].first
options['-pX'].each { |folder| Fluent::Plugin.add_plugin_dir(folder) }

config = parse(File.binread(options['-cX'].first))
router = Fluent::EventRouter.new({}, config.elements('filter'))
plugins = (config.elements('match').reverse + config.elements('source')).filter_map do |element|
  next if element['@type'] == 'forward'

  plugin = router.outputs[element.argument] = Fluent::Plugin::KNOWN.fetch(element['@type']).new
  plugin.router = router
  plugin.tap { _1.configure(element) }
end
exit if options.key?('--dry-run')

begin
  plugins.each(&:start)
  sleep
rescue SignalException
  plugins.reverse.each(&:stop).each(&:shutdown)
end
