"""The manual agrees with the code."""

import importlib
import json
import re
import subprocess

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core import run
from support import ROOT, docs

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def readers_of(role):
    action = f"{role}_node" if role in run.WINDOWS_ROLES else f"{role}_cluster"
    return importlib.import_module(
        f"ansible_collections.blindspot.openshift.plugins.action.{action}"
    ).ActionModule.readers


def test_the_tables_of_variables_are_current():
    assert [page.name for page, text in docs.pages() if text != page.read_text()] == [], "run: make docs"


@pytest.mark.parametrize("role", run.ROLES)
def test_a_role_has_the_common_skeleton_and_documents_exactly_its_variables(role):
    assert set(docs.options_of(role)) == {f"{role}_{name}" for name in readers_of(role)}
    assert f"<!-- variables: {role} -->" in (ROOT / f"docs/{role}.md").read_text()
    paths = [f"roles/{role}/tasks/{name}.yml" for name in ("main", "preflight", "apply", "cluster")]
    assert [
        path
        for path in (*paths, f"playbooks/{role}.yml", f"molecule/{role}/molecule.yml")
        if not (ROOT / path).exists()
    ] == []


def test_the_common_variables_are_documented():
    assert set(re.findall(r"^\| `blindspot_(\w+)`", (ROOT / "docs/lifecycle.md").read_text(), re.M)) == set(run.READERS)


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
