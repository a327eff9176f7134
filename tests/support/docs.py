"""Usage: python -m support.docs

Rewrites the tables of variables in docs/ from the roles' argument specs.
"""

import json
import re

import yaml

from support import ROOT
from support.releases import run

MARKED = re.compile(r"(<!-- variables: (\w+) -->\n).*?(<!-- end -->)", re.S)


def options_of(role):
    return yaml.safe_load((ROOT / "roles" / role / "meta/argument_specs.yml").read_text())["argument_specs"]["main"][
        "options"
    ]


def examples(kind, *names):
    """Each plugin's examples, as ansible-doc shows them."""
    pages = json.loads(run("ansible-doc", "--json", "--type", kind, *(f"blindspot.openshift.{name}" for name in names)))
    return {name.rpartition(".")[2]: page["examples"] for name, page in pages.items()}


def table(role):
    rows = [f"| Variable, after `{role}_` | Meaning |", "|---|---|"]
    for name, option in options_of(role).items():
        text = option["description"] if isinstance(option["description"], str) else " ".join(option["description"])
        rows.append("| `{}` | {} |".format(name.removeprefix(f"{role}_"), text.replace("|", r"\|")))
    return "\n".join(rows) + "\n"


def pages():
    """Each page, and the text that it should have."""
    for page in sorted((ROOT / "docs").glob("*.md")):
        yield page, MARKED.sub(lambda match: match[1] + table(match[2]) + match[3], page.read_text())


if __name__ == "__main__":
    for page, text in pages():
        page.write_text(text)
