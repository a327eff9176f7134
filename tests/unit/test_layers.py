"""What each folder of plugins/ may import. docs/architecture.md gives the reasons."""

import ast
import sys

import pytest

from support import ROOT

PLUGINS = ROOT / "plugins"
# The first prefix that matches a file decides. Every file may import the standard library, and its own layer.
LAYERS = {
    "module_utils/_model/re2.py": "re2",
    "module_utils/_model": "",
    "module_utils/_render": "_model jinja2 yaml promql_parser cryptography",
    "module_utils/_cluster/transport": "_model _cluster kubernetes openshift urllib3 websocket",
    "module_utils/_cluster": "_model yaml",
    "module_utils/_programs": "_model prometheus_client jeepney",
    "module_utils/_roles": "_model _render _cluster yaml",
    "module_utils/_module": "_model ansible",
    "module_utils/_role_module": "_model _cluster _module ansible",
    "modules": "_model _render _roles _module _role_module ansible",
    "filter": "_model _render ansible",
    "inventory": "_model _cluster ansible",
    "lookup": "plugin_utils ansible",
    "plugin_utils": "_model _render _cluster _roles _role_module ansible yaml olefile",
    "action": "_model _render _cluster _roles plugin_utils ansible",
    "doc_fragments": "",
}


def layer_of(parts):
    return parts[1].removesuffix(".py") if parts[0] == "module_utils" else parts[0]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]
        elif isinstance(node, ast.ImportFrom):
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            yield from (layer_of((base / alias.name).relative_to(PLUGINS).parts) for alias in node.names)


@pytest.mark.parametrize("prefix", LAYERS)
def test_a_layer_imports_only_what_it_may(prefix):
    offences = []
    for path in PLUGINS.rglob("*.py"):
        relative = path.relative_to(PLUGINS)
        if next(other for other in LAYERS if relative.as_posix().startswith(other)) == prefix:
            own = [] if prefix in ("modules", "action", "filter") else [layer_of(relative.parts)]
            allowed = {*LAYERS[prefix].split(), *own, *sys.stdlib_module_names}
            offences += [f"{relative} imports {name}" for name in set(imports(path)) - allowed]
    assert offences == []
