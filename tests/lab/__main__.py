"""The `lab` command: starts a lab, and causes trouble inside one."""

import argparse
import os
import sys

from lab import session


def parts(text):
    names = [name.strip() for name in text.split(",") if name.strip()]
    for name in names:
        if name not in (*session.BASE, *session.PARTS):
            raise argparse.ArgumentTypeError(f"no part is called {name}; choose from {', '.join(session.PARTS)}")
    return names


def run(arguments):
    names = arguments.parts or list(session.PARTS)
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

    set_ip = commands.add_parser("set-ip", help="give a node another address")
    set_ip.add_argument("node")
    set_ip.add_argument("address")
    set_ip.set_defaults(action=lambda arguments: session.part("windows").set_ip(arguments.node, arguments.address))

    arguments = parser.parse_args()
    return arguments.action(arguments)


if __name__ == "__main__":
    sys.exit(main())
