from dataclasses import replace

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs import bundle, config
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.bundle import Bundle
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.folder import synchronize
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.pipeline import (
    ExtraFile,
    KubernetesApi,
    Pipeline,
    Store,
)

SLOT = "C:/Program Files/blindspot/windows_logging/config-b"


def written(folder, leave_out="", **fields):
    store, api = Store("store", ca_cert="ca", username="u", password="hush"), KubernetesApi("https://api", "token")
    extra = (ExtraFile(f"{folder}/credentials/*.log"),)  # a user's text, which must not move
    pipeline = Pipeline(store, "n", str(folder), api=api, extra_files=extra, **fields)
    files = {name: text for name, text in config.render(pipeline).items() if name != leave_out}
    synchronize(folder, {**files, bundle.FILE: bundle.text_of(pipeline, files, filter(None, [leave_out]))}, False)
    return pipeline


def test_a_moved_configuration_equals_one_that_was_rendered_for_its_place(tmp_path):
    pipeline = written(folder := tmp_path / "it's (here)")
    expected = config.render(replace(pipeline, config_dir=SLOT))
    assert Bundle(folder).files(SLOT) == {name: text.encode() for name, text in expected.items()}


def test_a_credential_that_the_folder_lacks_stays_on_the_node(tmp_path):
    written(tmp_path, leave_out=config.STORE_PASSWORD)
    assert [name for name, data in Bundle(tmp_path).files(SLOT).items() if data is None] == [config.STORE_PASSWORD]


def test_a_folder_that_the_service_could_not_use_is_refused(tmp_path):
    with pytest.raises(InputError, match="Set src"):
        Bundle(tmp_path)
    written(tmp_path, state_dir="C:/elsewhere")
    with pytest.raises(InputError, match="leaving out state_dir"):
        Bundle(tmp_path)
    written(tmp_path)
    (tmp_path / config.CONFIG).write_text("# edited")
    with pytest.raises(InputError, match="was changed after"):
        Bundle(tmp_path)
