"""Makes a pipeline from options, as `fluentd_config` does."""

from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs import credentials, pipeline_options
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.routing import Routing


def read_pipeline(given, forwarded=None):
    public, secret = pipeline_options.OPTIONS.read(given)
    values = credentials.gather("", {**public, **secret}, None, {}, None).values
    store = pipeline_options.store_of("", values) if "es_host" in values or not forwarded else None
    return pipeline_options.pipeline_of(values, store, forwarded or Routing())
