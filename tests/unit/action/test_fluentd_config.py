import os
import subprocess

import yaml

from lab.pki import Authority


def test_check_mode_writing_rerun_rotation_and_refusal(tmp_path):
    authority = Authority("ca", tmp_path)
    cert, key = (file.read_text() for file in authority.issue("client"))
    least = {"dest": "out", "state_dir": "/state", "hostname": "win-1", "es_host": "store", "event_channels": []}
    login = {**least, "es_username": "u", "es_password": "hush-1"}
    certified = {**login, "es_client_cert": cert, "es_client_key": key}

    def step(options, *expected, **keywords):
        task = {"blindspot.openshift.fluentd_config": options, "register": "it", "ignore_errors": True, **keywords}
        return [task, {"assert": {"that": list(expected)}}]

    tasks = [
        *step(certified, "it is changed", "(it.dest ~ '/fluentd.conf') is not exists", check_mode=True),
        *step(certified, "it is changed", "it.secret_files | length == 2"),
        *step(certified, "it is not changed", "it is success"),
        *step({**certified, "es_password": "hush-2"}, "it.diff | length == 1"),
        *step(login, "it is changed"),
        *step({**certified, "es_client_key": authority.key.read_text()}, "'does not match' in it.msg"),
    ]
    out = tmp_path / "out"
    (out / "plugins").mkdir(parents=True)
    (out / "plugins/out_theirs.rb").touch()
    (out / "plugins/out_blindspot_retired.rb").touch()
    (tmp_path / "play.yml").write_text(yaml.safe_dump([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}]))
    done = subprocess.run(
        ["unshare", "--user", "--map-root-user", "--net", "ansible-playbook", "-vvvvv", "--diff", "play.yml"],
        cwd=tmp_path,
        env={**os.environ, "ANSIBLE_HOME": str(tmp_path / "home")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    output = done.stdout + done.stderr
    assert done.returncode == 0, output[-3000:]
    assert "+  @type blindspot_store" in output
    assert "hush" not in output
    assert key.splitlines()[5] not in output
    modes = {file.name: file.stat().st_mode & 0o777 for file in out.glob("credentials/*")}
    assert modes == {"store-password": 0o600, "store-username": 0o644}
    assert (out / "plugins/out_theirs.rb").exists()
    assert not (out / "plugins/out_blindspot_retired.rb").exists()
