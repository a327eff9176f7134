# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Prints a run for a person."""

from __future__ import annotations

DOCUMENTATION = r"""
name: brief
type: stdout
short_description: Print a run for a person
version_added: 0.3.0
description:
  - Prints one line for each play, each warning once, and the messages of C(debug) tasks as plain text.
  - A failure is printed once, with all the hosts that share it. Diffs are printed as usual.
author: The blindspot.openshift maintainers (!UNKNOWN)
requirements:
  - Set C(stdout_callback = blindspot.openshift.brief) in C(ansible.cfg).
"""

import os
import sys
from typing import Any

from ansible.plugins.callback import CallbackBase

from ..module_utils._lifecycle import failures, text
from ..module_utils._lifecycle.itinerary import Failure
from ..plugin_utils import _private_api, _waiting


class CallbackModule(CallbackBase):
    CALLBACK_VERSION, CALLBACK_TYPE, CALLBACK_NAME = 2.0, "stdout", "blindspot.openshift.brief"

    def __init__(self) -> None:
        super().__init__()
        self._title = self._last_title = ""
        self._is_summed_up = False  # the play's failures come again in our summary
        self._failures: list[Failure] = []
        self._has_terminal = sys.stderr.isatty()
        os.environ[_waiting.STYLE] = _waiting.IN_PLACE if self._has_terminal else _waiting.SILENT

    def _print(self, lines: list[str], color: str | None = None) -> None:
        if self._has_terminal:
            self._display.display(_waiting.ERASE, stderr=True, newline=False, screen_only=True)
        self._display.display("\n".join(text.fitted(lines)), color=color)

    def _print_failures(self) -> None:
        if self._failures:
            self._print([f"failed: {line}" for line in failures.by_cause(self._failures)], "red")
            self._failures = []

    def v2_playbook_on_play_start(self, play: Any) -> None:
        self._print_failures()
        self._is_summed_up = "__blindspot" in play.vars
        self._title = "" if "__blindspot_untitled" in play.vars else play.get_name()

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        """A play without hosts has no task, and one in batches starts again for each."""
        self._print_failures()
        if self._title and self._title != self._last_title:
            self._print([self._title])
            self._last_title = self._title

    def v2_runner_on_ok(self, result: Any) -> None:
        _host, task, returned = _private_api.parts_of(result)
        self._handle_warnings(returned)
        if task.action.rpartition(".")[2] == "debug":
            said = returned.get("msg", self._dump_results(returned))
            self._print([str(line) for line in (said if isinstance(said, list) else [said])])

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self._note(result, ignore_errors or self._is_summed_up, is_unreachable=False)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self._note(result, False, is_unreachable=True)

    def _note(self, result: Any, is_hidden: bool, is_unreachable: bool) -> None:
        host, task, returned = _private_api.parts_of(result)
        self._handle_warnings(returned)
        if not is_hidden and task.action != "blindspot.openshift.run_failure":
            message = returned.get("msg") or self._dump_results(returned)
            self._failures.append(Failure(host, str(message), is_unreachable))

    def v2_on_file_diff(self, result: Any) -> None:
        returned = _private_api.parts_of(result)[2]
        if returned.get("changed") and (shown := self._get_diff(returned.get("diff") or [])):
            self._display.display(shown)

    def v2_playbook_on_stats(self, stats: Any) -> None:
        self._print_failures()
