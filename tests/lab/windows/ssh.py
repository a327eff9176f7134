"""OpenSSH for Windows as Ansible uses it: commands and SFTP, for one user and one key."""

import asyncio
import os
import subprocess

import asyncssh

from lab.windows.programs import unix_path
from lab.windows.wine import LAUNCHER


class Files(asyncssh.SFTPServer):
    def map_path(self, path):
        return os.fsencode(unix_path(os.fsdecode(path).lstrip("/")))

    def realpath(self, path):
        return b"/C:/" if path == b"." else path


class Accounts(asyncssh.SSHServer):
    def connection_made(self, connection):
        self._connection = connection

    def begin_auth(self, username):
        if username.lower() == os.environ["LAB_WINDOWS_USER"].lower():
            self._connection.set_authorized_keys(f"{os.environ['LAB_SSH_KEY']}.pub")
        return True


async def _feed(client, child):
    while data := await client.stdin.read(65536):
        child.stdin.write(data)
        await child.stdin.drain()
    child.stdin.close()


async def _run(client):
    print("ssh command", flush=True)  # tests count these lines
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    child = await asyncio.create_subprocess_exec("wine", LAUNCHER, f"cmd.exe /c {client.command}", **pipes)
    feeding = asyncio.create_task(_feed(client, child))
    output, errors = await asyncio.gather(child.stdout.read(), child.stderr.read())
    feeding.cancel()
    client.stdout.write(output)
    client.stderr.write(errors)
    client.exit(await child.wait())


def serve(key_file):
    async def listen():
        options = {"server_host_keys": [key_file], "server_factory": Accounts}
        server = await asyncssh.listen(
            "0.0.0.0", 22, process_factory=_run, sftp_factory=Files, encoding=None, **options
        )
        await server.wait_closed()

    asyncio.run(listen())
