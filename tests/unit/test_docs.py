"""The manual agrees with the code."""

import json
import re
import subprocess

import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._core import run
from ansible_collections.blindspot.openshift.plugins.plugin_utils._tables import variables_of
from support import ROOT, docs

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def test_all_that_comes_from_the_tables_is_current():
    assert [path.name for path, text in docs.files() if text != path.read_text()] == [], "run: make docs"


@pytest.mark.parametrize("role", run.ROLES)
def test_a_role_has_the_common_skeleton(role):
    assert f"<!-- variables: {role} -->" in (ROOT / f"docs/3-roles/{role}.md").read_text()
    paths = [f"roles/{role}/tasks/{name}.yml" for name in ("main", *docs.ENTRY_POINTS)]
    paths += [f"playbooks/{role}.yml", f"molecule/{role}/molecule.yml"]
    assert [path for path in paths if not (ROOT / path).exists()] == []


@pytest.mark.parametrize("role", run.ROLES)
def test_a_task_passes_each_variable_by_name_to_the_option_of_that_name(role):
    tasks = "".join(path.read_text() for path in ROOT.glob(f"roles/{role}/tasks/*.yml"))
    passed = re.findall(rf'^ +(\w+): "{{{{ {role}_\1 \| default\(omit\) }}}}"$', tasks, re.M)
    assert set(passed) == set(variables_of(role).options)


@pytest.mark.parametrize("role", run.ROLES)
def test_each_default_is_a_value_that_the_option_takes(role):
    defaults = {option.name: option.default for option in variables_of(role) if option.default is not None}
    assert variables_of(role).read(defaults).public.keys() == defaults.keys()


def test_every_module_that_reaches_a_cluster_takes_the_defaults_of_the_group():
    group = yaml.safe_load((ROOT / "meta/runtime.yml").read_text())["action_groups"]["cluster"]
    names = sorted(path.stem for path in ROOT.glob("plugins/action/*.py"))
    assert group == [name for name in names if "kubeconfig" in docs.action(name).other_options]


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    links = {(page, target) for page in PAGES for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())}
    assert [(page.name, target) for page, target in links if not (page.parent / target).exists()] == []
    assert {ROOT / target for page, target in links if page == PAGES[0]} >= set(PAGES[1:])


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
