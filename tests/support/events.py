"""Windows events, written after Microsoft's schema, and a plugin that emits them as windows_eventlog2 does."""

import json
from xml.sax.saxutils import escape

PLUGIN = """
require 'fluent/plugin/input'
class EventLog < Fluent::Plugin::Input
  Fluent::Plugin.register_input('windows_eventlog2', self)
  helpers :parser, :storage, :timer
  config_param :tag, :string
  config_param :channels, :array
  config_param :read_existing_events, :bool
  config_param :render_as_xml, :bool

  def start
    super
    events = JSON.parse(File.binread("#{__dir__}/events.json")).map { |event| [0, event] }
    timer_execute(:read, 0.1, repeat: false) { router.emit_array(@tag, events) }
  end
end
"""


def event(description="", data=(), channel="System", event_id=7034, level=2, keywords="0x8080000000000000", sid=""):
    """`data` is a mapping, or a list of values without names."""
    pairs = (
        [(f" Name='{name}'", text) for name, text in data.items()]
        if isinstance(data, dict)
        else [("", it) for it in data]
    )
    values = "".join(f"<Data{name}>{escape(text)}</Data>" if text else f"<Data{name}/>" for name, text in pairs)
    xml = (
        "<Event xmlns='http://schemas.microsoft.com/win/2004/08/events/event'><System>"
        f"<Provider Name='Service Control Manager' Guid='{{5559}}'/><EventID Qualifiers='49152'>{event_id}</EventID>"
        f"<Version>0</Version><Level>{level}</Level><Task>12544</Task><Opcode>0</Opcode><Keywords>{keywords}</Keywords>"
        "<TimeCreated SystemTime='2026-02-02T19:14:03.0050000Z'/><EventRecordID>9</EventRecordID><Correlation/>"
        f"<Execution ProcessID='600' ThreadID='7'/><Channel>{escape(channel)}</Channel><Computer>WIN-A</Computer>"
        f"<Security{sid and f' UserID={sid!r}'}/></System><EventData>{values}</EventData></Event>"
    )
    return {"message": xml, "Description": description, "EventData": [text for _, text in pairs]}


FAILED_LOGON = event(
    "An account failed to log on: ann", {"TargetUserName": "ann"}, "Security", 4625, 0, "0x8010000000000000"
)


def give(node, *events):
    (node.config / "plugins/in_windows_eventlog2.rb").write_text(PLUGIN)
    (node.config / "plugins/events.json").write_text(json.dumps(events))
