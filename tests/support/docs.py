"""Usage: python -m support.docs

Rewrites all that comes from the tables of options: each module's documented options, each role's argument spec and
defaults, and the tables of variables in docs/.
"""

import functools
import importlib
import json
import re
import textwrap

import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._core import common, roles
from ansible_collections.blindspot.openshift.plugins.plugin_utils._tables import variables_of
from support import ROOT
from support.releases import run

MARKED = re.compile(r"(<!-- variables: (\w+) -->\n).*?(<!-- end -->)", re.S)
OPTIONS = re.compile(r'^options:.*?(?=^"""$)', re.S | re.M)
PLANS, NODES = ("windows_monitoring_plan", "windows_logging_plan"), ("win_exporter", "win_fluentd")
# Each fragment has the options that its modules have alike, and that no earlier fragment gives them.
FRAGMENTS = {
    "waiting": (*roles.CLUSTER_ROLES, *PLANS, *NODES, "windows_register"),
    "role": (*roles.CLUSTER_ROLES, *PLANS),
    "cluster_role": roles.CLUSTER_ROLES,
    "plan": PLANS,
    "node": NODES,
    "store": ("fluentd_config", "log_outputs_info"),
}
GENERATED = "# Written by `make docs`, from the table in the role's settings.py.\n"
ENTRY_POINTS = {
    "upgrade": "Move what is installed up to this release, keeping the settings that are not given",
    "downgrade": "Move what is installed down to this release, keeping the settings that are not given",
    "reconcile": "Bring what is installed up to date with the cluster, keeping its settings and versions",
    "render": "Write the role's objects into blindspot_render_dir, and change nothing",
    "uninstall": "Remove what the role made, and restore what it changed",
    "verify": "Check each step on the way from the role's data to its store, and fail if one is broken",
}


class Dumper(yaml.SafeDumper):
    """Indents lists, as ansible-lint wants."""

    def increase_indent(self, flow=False, indentless=False):
        return super().increase_indent(flow, False)

    def ignore_aliases(self, data):
        return True


def dump(data):
    return yaml.dump(data, Dumper=Dumper, sort_keys=False, width=100)


def examples(kind, *names):
    """Each plugin's examples, as ansible-doc shows them."""
    pages = json.loads(run("ansible-doc", "--json", "--type", kind, *(f"blindspot.openshift.{name}" for name in names)))
    return {name.rpartition(".")[2]: page["examples"] for name, page in pages.items()}


def blocks(page, heading):
    """The language and the text of each block of code between a heading of the manual and the next one."""
    _, found, rest = (ROOT / "docs" / page).read_text().partition(f"## {heading}\n")
    assert found, f"{page} has no heading {heading}"
    found = re.findall(r"```(\w*)\n(.*?) *```", rest.partition("\n##")[0], re.S)
    return [(language, textwrap.dedent(text)) for language, text in found]


def example(page, heading, language=None):
    """The first block of code under a heading, or the first in one language."""
    return next(text for kind, text in blocks(page, heading) if language in (None, kind))


def action(name):
    return importlib.import_module(f"ansible_collections.blindspot.openshift.plugins.action.{name}").ActionModule


def specification(option, is_recorded=True):
    text = option.description + (" It is secret, so it is never shown or recorded." if option.secret else "")
    text += " Its reset is guarded." if option.guard and is_recorded else ""
    fields = {"description": re.sub(r"`([^`]+)`", r"C(\1)", text), "type": option.type}
    fields |= {"elements": option.elements, "choices": list(option.choices), "required": option.required}
    fields = {key: value for key, value in fields.items() if value}
    return fields if option.default is None else {**fields, "default": option.default}


def specifications(name):
    options = {option.name: option for table in action(name).tables for option in table}
    if "cluster_id" in action(name).other_options:
        options.setdefault("cluster_id", common.VARIABLES.options["cluster_id"])
    is_recorded = common.RESET in action(name).tables
    return {name: specification(option, is_recorded) for name, option in options.items()}


def own_options(name, fragments):
    shared = {key for fragment in fragments if name in FRAGMENTS[fragment] for key in shared_options(fragment)}
    return {key: one for key, one in specifications(name).items() if key not in shared}


@functools.cache
def shared_options(fragment):
    earlier = list(FRAGMENTS)[: list(FRAGMENTS).index(fragment)]
    first, *others = (own_options(name, earlier) for name in FRAGMENTS[fragment])
    return {name: one for name, one in first.items() if all(other.get(name) == one for other in others)}


def module_options(name):
    return dump({"options": own_options(name, FRAGMENTS)})


def fragment(name):
    return f'    {name.upper()} = r"""\n{dump({"options": shared_options(name)})}"""\n'


def argument_specs(role):
    options = {
        f"{role}_{option.name}": {**specification(option), **({"no_log": True} if option.secret else {})}
        for option in variables_of(role)
    }
    purpose = yaml.safe_load((ROOT / f"roles/{role}/meta/main.yml").read_text())["galaxy_info"]["description"]
    entries = {"main": {"short_description": purpose.rstrip("."), "options": options}}
    for name, text in ENTRY_POINTS.items():
        entries[name] = {"short_description": text, "description": ["It takes the variables of C(main)."]}
    return f"---\n{GENERATED}{dump({'argument_specs': entries})}"


def as_written(value):
    return yaml.safe_dump([value], default_flow_style=True, width=1000).strip()[1:-1]


def defaults(role):
    parts = [f"---\n{GENERATED}# Nothing is set here, so that `upgrade` can tell a given value from a default.\n"]
    for option in variables_of(role):
        lines = textwrap.wrap(option.description, 110)
        lines.append(f"{role}_{option.name}:" + ("" if option.default is None else f" {as_written(option.default)}"))
        parts.append("".join(f"# {line}\n" for line in lines))
    return "\n".join(parts)


def table(name):
    variables = common.VARIABLES if name == "blindspot" else variables_of(name)
    rows = ["| Variable | Default | Meaning |", "|---|---|---|"]
    guarded = " [Guarded](../2-tasks/review-a-change.md#settings-that-you-did-not-give-again)."
    for option in variables:
        default = "" if option.default in (None, []) else f"`{as_written(option.default)}`"
        unnamed = [choice for choice in option.choices if f"`{choice}`" not in option.description]
        choices = f" One of {', '.join(f'`{choice}`' for choice in option.choices)}." if unnamed else ""
        meaning = option.description + choices + (guarded if option.guard else "")
        rows.append(f"| `{variables.prefix}{option.name}` | {default} | {meaning} |")
    return "\n".join(rows) + "\n"


def files():
    """Each file, and the text that it should have."""
    for page in sorted((ROOT / "docs").rglob("*.md")):
        yield page, MARKED.sub(lambda match: match[1] + table(match[2]) + match[3], page.read_text())
    for role in roles.ROLES:
        yield ROOT / f"roles/{role}/meta/argument_specs.yml", argument_specs(role)
        yield ROOT / f"roles/{role}/defaults/main.yml", defaults(role)
    fragments = ROOT / "plugins/doc_fragments/options.py"
    yield (
        fragments,
        "".join(fragments.read_text().partition("class ModuleDocFragment:\n")[:2])
        + "\n".join(map(fragment, FRAGMENTS)),
    )
    for name in sorted(path.stem for path in ROOT.glob("plugins/action/*.py")):
        module = ROOT / f"plugins/modules/{name}.py"
        yield module, OPTIONS.sub(lambda _, name=name: module_options(name), module.read_text(), count=1)


if __name__ == "__main__":
    for path, text in files():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
