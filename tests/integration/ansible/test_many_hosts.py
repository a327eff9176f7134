"""The batch steps with more hosts than forks, and playbooks on nodes that are only simulated."""

import json

import pytest
import yaml

from support import docs, simulated_nodes
from support.playbooks import api_requests, api_writes, play

pytestmark = pytest.mark.lab("monitoring")
REGISTERED = {"windows_monitoring_install": False, "blindspot_wait": False}


def own_play(folder, *tasks, **keywords):
    (folder / "own.yml").write_text(
        json.dumps([{"hosts": "windows", "gather_facts": False, "tasks": tasks, **keywords}])
    )
    return folder / "own.yml"


@pytest.mark.parametrize("forks", [5, pytest.param(12, marks=pytest.mark.slow)])
def test_two_hosts_with_one_address_refuse_all_twelve_whatever_the_forks(fleet, tmp_path, forks):
    inventory = fleet(12, n7={"windows_monitoring_node_ip": "2001:db8::3"})
    own = own_play(tmp_path, roles=["blindspot.openshift.windows_monitoring"])
    with api_writes() as writes:
        result = play(own, f"--forks={forks}", inventory=inventory, fails=True, **REGISTERED)
    assert ("n2 and n7 both stand for the address" in result, writes) == (True, [])
    assert "TASK [blindspot.openshift.windows_monitoring : Register" not in result


@pytest.mark.slow
def test_the_nodes_are_listed_and_the_record_is_written_as_often_for_many_hosts_as_for_few(fleet):
    def requests(count):
        with api_requests() as made:
            play("windows_monitoring", inventory=fleet(count), **REGISTERED)
        return [one.partition("?")[0] for one in made if "/nodes" in one or "configmaps/blindspot-windows" in one]

    requests(1)
    assert sorted(requests(2)) == sorted(requests(12))


def test_logging_installs_what_was_checked_and_keeps_every_secret_out_of_its_results(fleet, tmp_path):
    login = {"windows_logging_es_username": "u", "windows_logging_es_password": "{{ 'hush' ~ 'hush' }}"}
    env = simulated_nodes.environment(tmp_path)
    options = {"inventory": fleet(2), "env": env, "blindspot_wait": False, **simulated_nodes.logging()}
    assert "hushhush" not in play("windows_logging", "-vvv", "--diff", **options, **login)
    assert play("upgrade", **options).changed == 0
    for name in ("n0", "n1"):
        files = simulated_nodes.Node(env["SIMULATED_NODES"], name).files
        (password,), (config,) = (
            [files[path] for path in files if path.endswith(end)] for end in ("password", ".conf")
        )
        assert (password, f"hostname '{name}'" in config) == ("hushhush", True)
    play("uninstall", **options)
    assert simulated_nodes.Node(env["SIMULATED_NODES"], "n0").files == {}


@pytest.mark.slow
def test_the_manuals_play_of_modules_registers_the_nodes(api, fleet, tmp_path):
    (example,) = yaml.safe_load(docs.example("2-tasks/your-playbooks.md", "A Windows role from its modules"))
    example["tasks"][0]["blindspot.openshift.windows_monitoring_plan"].update(install=False, wait=False)
    (tmp_path / "own.yml").write_text(json.dumps([example]))
    inventory = fleet(2)
    try:
        play(tmp_path / "own.yml", inventory=inventory)
        record = api.get("ConfigMap", "blindspot-windows-monitoring", "openshift-config")["data"]["record.json"]
        assert sorted(json.loads(record)["state"]["nodes"]) == ["n0", "n1"]
    finally:
        play("uninstall", inventory=inventory)


@pytest.mark.slow
def test_the_modules_still_compose_by_their_own_options(fleet, tmp_path, api):
    def step(module, register, **options):
        return {f"blindspot.openshift.{module}": options, "register": register}

    store = {name.removeprefix("windows_logging_"): value for name, value in simulated_nodes.logging().items()}
    package = store.pop("package_url")
    own = own_play(
        tmp_path,
        step("windows_node_info", "node"),
        step("windows_logging_plan", "plan", node_info="{{ node }}", package_url=package, **store),
        step("log_outputs_info", "found", **store),
        step(
            "fluentd_config", "config", dest="{{ plan.scratch_dir }}", hostname="n0", es_host="{{ found.store.host }}"
        ),
        step(
            "win_fluentd",
            "program",
            src="{{ config.dest }}",
            package_url=package,
            wait=False,
            **{name: f"{{{{ plan.{name} }}}}" for name in ("state", "verify", "lock", "record_as")},
        ),
    )
    env = simulated_nodes.environment(tmp_path)
    play(own, inventory=fleet(1), env=env)
    record = api.get("ConfigMap", "blindspot-windows-logging", "openshift-config")["data"]["record.json"]
    assert simulated_nodes.Node(env["SIMULATED_NODES"], "n0").running
    assert list(json.loads(record)["state"]["unregistered"]) == ["n0"]
    play("uninstall", inventory=fleet(1), env=env)


@pytest.mark.slow
def test_one_can_roll_back_without_the_private_parts_of_ansible(inventory, installed, tmp_path):
    (tmp_path / "without.py").write_text(
        "from ansible.plugins.callback import CallbackBase\n"
        "class CallbackModule(CallbackBase):\n"
        "    CALLBACK_VERSION, CALLBACK_TYPE = 2.0, 'aggregate'\n"
        "    def v2_playbook_on_play_start(self, play):\n"
        "        import ansible.inventory.manager, ansible.playbook.task\n"
        "        vars(ansible.inventory.manager).pop('IGNORED', None)\n"
        "        ansible.playbook.task.Task.get_variable_manager = None\n"
    )
    hosts = inventory({"one": {}}, blindspot_roles="windows_monitoring")
    play("install", inventory=hosts)
    for name in ("downgrade", "uninstall"):
        result = play(name, inventory=hosts, env={"ANSIBLE_CALLBACK_PLUGINS": tmp_path})
        assert "cannot tell whether this Ansible has read the whole inventory" in result
        assert "systemd_exporter" not in result.output.partition("Show the summary")[2], "the roles were read"
    assert installed() == set()
