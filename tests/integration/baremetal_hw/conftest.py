import pytest

from lab.baremetal import hosts
from support import hardware


@pytest.fixture(scope="module")
def installed():
    hardware.play("install")
    yield
    hardware.play("uninstall")


@pytest.fixture
def add_hosts(api, installed):
    """Makes spare hosts, waits for their baselines, and returns their records."""
    made = []

    def add(*names):
        made.extend(names)
        api.apply(*(hosts.host(name, hosts.record(name)) for name in names))
        hardware.until(lambda: set(names) <= set(hardware.baselines(api)), "the baselines")
        return {name: hosts.record(name) for name in names}

    yield add
    for name in made:
        api.delete("BareMetalHost", name, hosts.NAMESPACE)
        api.delete("HardwareData", name, hosts.NAMESPACE)
