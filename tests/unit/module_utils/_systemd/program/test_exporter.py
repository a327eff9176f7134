import os
import stat
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from ansible_collections.blindspot.openshift.plugins.module_utils._systemd.program.collection import Collection
from ansible_collections.blindspot.openshift.plugins.module_utils._systemd.program.exporter import write_whole


def test_a_reader_always_finds_a_whole_file_that_anyone_may_read(tmp_path):
    path, texts = tmp_path / "units.prom", (b"a" * 300_000, b"b" * 200_000)
    umask = os.umask(0o077)
    try:
        write_whole(path, texts[0])
        with ThreadPoolExecutor() as pool:
            writing = pool.submit(lambda: [write_whole(path, text) for text in texts * 100])
            while not writing.done():
                assert list(tmp_path.glob("*.prom")) == [path]
                assert stat.S_IMODE(path.stat().st_mode) == 0o644
                assert path.read_bytes() in texts
            writing.result()
    finally:
        os.umask(umask)


def test_collections_never_overlap_and_those_who_wait_share_one():
    busy, calls, together = threading.Lock(), [], threading.Barrier(8)

    def read(deadline):
        calls.append(busy.acquire(blocking=False))
        time.sleep(0.2)
        busy.release()
        return []

    collection = Collection(read)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: (together.wait(), collection.text()), range(8)))
    shared = len(calls)
    collection.text()
    assert all(calls)
    assert shared < 8
    assert len(calls) == shared + 1
