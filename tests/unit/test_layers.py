"""What each folder of plugins/ may import. docs/5-internals/architecture.md gives the reasons."""

import ast
import sys

import pytest

from support import ROOT

PLUGINS = ROOT / "plugins"
BELOW_FEATURES = "_core _prometheus _kube _pod _lifecycle _windows"
EVERYTHING = f"{BELOW_FEATURES} _windows_metrics _windows_logs _hypershift _systemd _baremetal"
# The first pattern that matches a file decides. Every file may import the standard library, and its own folder.
LAYERS = {
    "module_utils/_core/certificates.py": "cryptography",
    "module_utils/_core/": "",
    "module_utils/_prometheus/": "_core promql_parser re2",
    "module_utils/_kube/transport.py": "_core kubernetes openshift urllib3 websocket",
    "module_utils/_kube/": "_core _prometheus _pod yaml",
    "module_utils/_pod/": "_core prometheus_client",
    "module_utils/_lifecycle/": "_core _kube",
    "module_utils/_windows/": "_core _kube _lifecycle _prometheus ansible olefile yaml",
    "module_utils/_windows_metrics/web_config.py": "_core _windows bcrypt",
    "/program/": "_core _prometheus _pod prometheus_client jeepney",
    "/settings.py": "_core _prometheus",
    "module_utils/": f"{BELOW_FEATURES} yaml jinja2",
    "plugin_utils/": f"{EVERYTHING} ansible yaml",
    "action/": f"{EVERYTHING} plugin_utils ansible",
    "callback/": f"{BELOW_FEATURES} plugin_utils ansible",
    "filter/": f"{EVERYTHING} ansible",
    "inventory/": f"{BELOW_FEATURES} ansible",
    "lookup/": f"{BELOW_FEATURES} plugin_utils ansible",
    "modules/": "",
    "doc_fragments/": "",
}


def layer_of(parts):
    return parts[1] if parts[0] == "module_utils" else parts[0]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]
        elif isinstance(node, ast.ImportFrom):
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            yield from (layer_of((base / alias.name).relative_to(PLUGINS).parts) for alias in node.names)


@pytest.mark.parametrize("pattern", LAYERS)
def test_a_layer_imports_only_what_it_may(pattern):
    offences = []
    for path in PLUGINS.rglob("*.py"):
        relative = path.relative_to(PLUGINS)
        if next(other for other in LAYERS if other in relative.as_posix()) == pattern:
            own = [layer_of(relative.parts)] if relative.parts[0].endswith("_utils") else []
            allowed = {*LAYERS[pattern].split(), *own, *sys.stdlib_module_names}
            offences += [f"{relative} imports {name}" for name in set(imports(path)) - allowed]
    assert offences == []
