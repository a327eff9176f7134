#!/usr/bin/python
# Copyright: The blindspot.openshift maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: windows_files
short_description: Remove and write several files on Windows, in one remote call
description:
  - Always reports a change, because its caller has compared first.
  - This module is internal, and may change in any release.
author: The blindspot.openshift maintainers (!UNKNOWN)
options:
  private_folder:
    description: A folder to make first, which only SYSTEM and Administrators can read.
    type: str
  remove:
    description: Files and folders to remove, before any is written.
    type: list
    elements: str
    default: []
  write:
    description: Files to write.
    type: list
    elements: dict
    default: []
    suboptions:
      path:
        description: The file.
        type: str
        required: true
      content:
        description: Its content, in Base64.
        type: str
      copy_of:
        description: A file on the node to copy instead.
        type: str
"""

EXAMPLES = r"""
- name: Write a private file
  blindspot.openshift.windows_files:
    private_folder: C:\Program Files\example
    write:
      - path: C:\Program Files\example\greeting.txt
        content: aGVsbG8=
"""

RETURN = ""
