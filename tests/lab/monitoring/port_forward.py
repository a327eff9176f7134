"""The kubelet's port-forward endpoint, over WebSocket, for pods that the lab runs by hand."""

import contextlib
import os
import socket
import ssl
import threading
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve as serve_websockets

from lab.pki import Authority
from lab.world import HOST

DATA, ERROR = b"\0", b"\1"  # a message's first byte names its channel


def _forward(api, client):
    url = urlsplit(client.request.path)
    namespace, name = url.path.split("/")[2:4]
    port = int(parse_qs(url.query)["port"][0])
    for channel in (DATA, ERROR):
        client.send(channel + port.to_bytes(2, "little"))
    try:
        pod = socket.create_connection((api.get("Pod", name, namespace)["status"]["podIP"], port))
    except OSError as error:
        client.send(ERROR + str(error).encode())
        return

    def answer():
        with contextlib.suppress(OSError, ConnectionClosed):
            while chunk := pod.recv(65536):
                client.send(DATA + chunk)
        client.close()

    threading.Thread(target=answer, daemon=True).start()
    with contextlib.suppress(OSError, ConnectionClosed):
        for message in client:
            pod.sendall(message[1:])
    with pod, contextlib.suppress(OSError):
        pod.shutdown(socket.SHUT_RDWR)  # closing alone does nothing while `answer` waits


def serve(api, address=HOST):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(
        *Authority("lab-ca", Path(os.environ["LAB_DIR"], "pki")).issue(f"kubelet-{address}", address)
    )
    protocols = ["v4.channel.k8s.io"]
    server = serve_websockets(lambda client: _forward(api, client), address, 10250, ssl=context, subprotocols=protocols)
    server.serve_forever()
