"""The `lab` command: starts a lab, and causes trouble inside one."""

import argparse
import functools
import os
import sys

from lab import session

# Each is the function of the same name in its part.
TROUBLE = {
    "crash": ("systemd", "make a unit's process fail", ["unit"]),
    "replace-pod": ("hypershift", "give one replica a new name and address", ["app"]),
    "set-ip": ("baremetal", "give a node another address", ["node", "address"]),
}


def cause(name, part, operands, arguments):
    if name == "set-ip" and arguments.node.startswith("win-"):
        part = "windows"
    if part not in os.environ.get("LAB_PARTS", "").split(","):
        sys.exit(f"`lab {name}` works only inside a lab that has the part {part}.")
    return getattr(session.part(part), name.replace("-", "_"))(*(getattr(arguments, operand) for operand in operands))


def parts(text):
    names = [name.strip() for name in text.split(",") if name.strip()]
    for name in names:
        if name not in (*session.BASE, *session.PARTS):
            raise argparse.ArgumentTypeError(f"no part is called {name}; choose from {', '.join(session.PARTS)}")
    return names


def run(arguments):
    names = list(session.PARTS) if arguments.parts is None else arguments.parts
    if not arguments.bare:
        names = list(dict.fromkeys([*session.BASE, *names]))
    return session.launch(names, arguments.command or [os.environ.get("SHELL", "sh")])


def main():
    parser = argparse.ArgumentParser(prog="lab", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    start = commands.add_parser("run", help="run a command in a fresh lab")
    start.add_argument("--parts", type=parts, help=f"of {','.join(session.PARTS)}; 'cluster' for none; default: all")
    start.add_argument("--bare", action="store_true", help="start only these parts, without the cluster")
    start.add_argument("command", nargs="*")
    start.set_defaults(action=run)

    inside = commands.add_parser("inside")
    inside.add_argument("--parts", type=parts)
    inside.add_argument("command", nargs="+")
    inside.set_defaults(action=lambda arguments: session.inside(arguments.parts, arguments.command))

    for name, (part, help_text, operands) in TROUBLE.items():
        trouble = commands.add_parser(name, help=help_text)
        for operand in operands:
            trouble.add_argument(operand)
        trouble.set_defaults(action=functools.partial(cause, name, part, operands))

    arguments = parser.parse_args()
    return arguments.action(arguments)


if __name__ == "__main__":
    sys.exit(main())
