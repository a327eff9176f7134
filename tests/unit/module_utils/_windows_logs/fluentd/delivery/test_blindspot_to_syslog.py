"""Over a real socket, as only the way in which the receiver closes says that it has the messages."""

import socket
import threading
import time

import pytest

from support.ruby import ruby

SEND = """
    server = Server.new("tcp://127.0.0.1:#{given}", timeout: 2)
    line = %({"host":"win-a","priority":14}\\t1\\t{"message":"hello"}\\n)
    ToSyslog.new({ 'rfc' => 'RFC5424' }, server).deliver([line]).kind"""


def reads_to_the_end(connection):
    while connection.recv(4096):
        pass


@pytest.mark.parametrize(
    ("behave", "verdict"),
    [
        (reads_to_the_end, "stored"),
        (lambda connection: None, "broken"),
        (lambda connection: connection.recv(4096), "broken"),
        (lambda connection: time.sleep(3), "broken"),
    ],
    ids=["closes after us", "accepts and closes", "reads and closes first", "hangs"],
)
def test_only_a_receiver_that_closes_after_us_has_the_messages(behave, verdict):
    def serve():
        with server.accept()[0] as connection:
            behave(connection)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        assert ruby(SEND, server.getsockname()[1]) == verdict
