import hashlib

from ansible_collections.blindspot.openshift.plugins.module_utils._windows import node_diff
from support.memory_node import MemoryNode, Shipper, installer_for

FIRST = {"settings": b"channel a\n", "client.key": b"old key", "password": b"hunter2"}


def shipper(node, version="1.0.0", **files):
    program = Shipper(node, version)
    program._files, program.readable_files = {**FIRST, **files}, ("settings",)
    return program


def diffs(**changes):
    node = MemoryNode()
    installer = installer_for(node, shipper(node))
    installer.ensure(installer.observe())
    program = shipper(node, **changes)
    found = node_diff.of_install(node, program, node.observe(program))
    return {one["after_header"]: (set(one["before"].splitlines()), set(one["after"].splitlines())) for one in found}


def test_an_unchanged_node_has_no_diff_and_a_kept_file_is_no_change():
    assert diffs() == diffs(password=None) == {}


def test_the_configuration_shows_as_text():
    assert diffs(settings=b"channel a\nchannel b\n") == {
        "settings on node": ({"channel a"}, {"channel a", "channel b"})
    }


def test_a_key_shows_by_its_fingerprint_and_a_password_not_even_so():
    ((before, after),) = diffs(**{"client.key": b"new key", "password": b"hunter3"}).values()
    old, new = (f"client.key: SHA-256 {hashlib.sha256(key).hexdigest()[:16]}" for key in (b"old key", b"new key"))
    assert (before - after, after - before) == ({old, "password: (a secret)"}, {new, "password: (another secret)"})
