---
AllCops:
  TargetRubyVersion: 3.1  # Debian 12's, on which the tests run where fluentd is missing
  NewCops: enable
  SuggestExtensions: false
  # These were written before RuboCop ran here. A file keeps its place on the list when it moves.
  Exclude:
    - "**/blindspot_fields.rb"
    - "**/blindspot_files.rb"
    - "**/blindspot_formats.rb"
    - "**/blindspot_joiner.rb"
    - "**/blindspot_levels.rb"
    - "**/blindspot_log_file.rb"
    - "**/blindspot_metrics.rb"
    - "**/blindspot_pods.rb"
    - "**/blindspot_positions.rb"
    - "**/blindspot_records.rb"
    - "**/blindspot_server.rb"
    - "**/blindspot_status.rb"
    - "**/blindspot_support.rb"
    - "**/blindspot_tail.rb"
    - "**/blindspot_tls.rb"
    - "**/blindspot_to_elasticsearch.rb"
    - "**/blindspot_to_http.rb"
    - "**/blindspot_to_loki.rb"
    - "**/blindspot_to_otlp.rb"
    - "**/blindspot_to_syslog.rb"
    - "**/blindspot_traces.rb"
    - "**/blindspot_viaq.rb"
    - "**/blindspot_watch.rb"
    - "**/boot_blindspot_plugins.rb"
    - "**/in_blindspot_metrics.rb"
    - "**/in_blindspot_status.rb"
    - "**/in_blindspot_tail.rb"
    - "**/in_windows_eventlog2.rb"
    - "**/out_blindspot_relay.rb"
    - "**/stand_in.rb"

Layout/HashAlignment:
  Enabled: false  # a long hash fills its lines, as a long list does

Layout/LineLength:
  Max: 120

# The code that every line of a log passes through saves calls, so it branches more than the defaults allow.
Metrics/AbcSize:
  Max: 32
Metrics/CyclomaticComplexity:
  Max: 12
Metrics/PerceivedComplexity:
  Max: 12
Metrics/MethodLength:
  Max: 18
Metrics/ClassLength:
  Max: 160
Metrics/ModuleLength:
  Max: 160
Metrics/ParameterLists:
  CountKeywordArgs: false

Style/FormatStringToken:
  EnforcedStyle: unannotated
