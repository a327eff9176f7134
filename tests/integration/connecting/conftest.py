import pytest

from support.connecting.clients import Ours
from support.connecting.scene import Scene


@pytest.fixture(scope="package")
def lasting_scene(tmp_path_factory):
    ours = [Ours("oldest"), Ours("newest")]
    scene = Scene(tmp_path_factory.mktemp("pki"), ours)
    yield scene
    for client in ours:
        client.close()
    for server in scene.servers.values():
        server.shutdown()
        server.server_close()


@pytest.fixture
def scene(lasting_scene, tmp_path):
    before = {server: server.answer for server in lasting_scene.servers.values()}
    ours, lasting_scene.folder = lasting_scene.ours, tmp_path
    lasting_scene.taken()
    yield lasting_scene
    lasting_scene.ours = ours
    for server, answer in before.items():
        server.answer, server.login = answer, None
