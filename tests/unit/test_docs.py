"""The manual agrees with the code."""

import json
import re
import subprocess

import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._core import roles
from ansible_collections.blindspot.openshift.plugins.plugin_utils._release import VERSION
from ansible_collections.blindspot.openshift.plugins.plugin_utils._tables import variables_of
from support import ROOT, docs, releases

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]


def test_all_that_comes_from_the_tables_is_current():
    assert [path.name for path, text in docs.files() if text != path.read_text()] == [], "run: make docs"


@pytest.mark.parametrize("role", roles.ROLES)
def test_a_role_has_the_common_skeleton(role):
    assert f"<!-- variables: {role} -->" in (ROOT / f"docs/3-roles/{role}.md").read_text()
    paths = [f"roles/{role}/tasks/{name}.yml" for name in ("main", *docs.ENTRY_POINTS)]
    paths += [f"playbooks/{role}.yml", f"molecule/{role}/molecule.yml"]
    assert [path for path in paths if not (ROOT / path).exists()] == []


@pytest.mark.parametrize("role", roles.ROLES)
def test_a_task_passes_each_variable_by_name_to_the_option_of_that_name(role):
    tasks = "".join(path.read_text() for path in ROOT.glob(f"roles/{role}/tasks/*.yml"))
    passed = re.findall(rf'^ +(\w+): "{{{{ {role}_\1 \| default\(omit\) }}}}"$', tasks, re.M)
    assert sorted(passed) == sorted(variables_of(role).options), "each exactly once"


@pytest.mark.parametrize("role", roles.ROLES)
def test_each_default_is_a_value_that_the_option_takes(role):
    defaults = {option.name: option.default for option in variables_of(role) if option.default is not None}
    assert variables_of(role).read(defaults).public.keys() == defaults.keys()


def test_every_module_that_reaches_a_cluster_takes_the_defaults_of_the_group():
    group = yaml.safe_load((ROOT / "meta/runtime.yml").read_text())["action_groups"]["cluster"]
    names = sorted(path.stem for path in ROOT.glob("plugins/action/*.py"))
    assert group == [name for name in names if "kubeconfig" in docs.action(name).other_options]


def anchors(page):
    """Those that GitHub makes of the headings."""
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in re.findall(r"(?m)^#+ (.*)", prose)}


def links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        yield (page.parent / target).resolve() if target else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [(file.name, anchor) for file, anchor in links(page) if anchor and anchor not in anchors(file)] == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) - {file for file, _ in links(PAGES[0])} == set()


def test_the_page_on_rolling_back_names_the_commit_of_each_earlier_release():
    page = (ROOT / "docs/2-tasks/upgrade-and-roll-back.md").read_text()
    rows = dict(re.findall(r"(?m)^\| ([\d.]+) \| `?(.*?)`? \|$", page))
    assert rows.keys() == yaml.safe_load((ROOT / "changelogs/changelog.yaml").read_text())["releases"].keys()
    del rows[VERSION]
    assert rows == releases.COMMITS


@pytest.mark.parametrize(
    ("kind", "pattern"),
    [
        ("module", "plugins/modules/*.py"),
        ("filter", "plugins/filter/*.py"),
        ("inventory", "plugins/inventory/*.py"),
        ("lookup", "plugins/lookup/*.py"),
        ("role", "roles/*"),
    ],
)
def test_ansible_doc_describes_everything(kind, pattern):
    names = {f"blindspot.openshift.{path.stem}" for path in ROOT.glob(pattern)}
    done = subprocess.run(
        ["ansible-doc", "--json", "--type", kind, *names], stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert (set(json.loads(done.stdout or "{}")), done.stderr) == (names, "")
