from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.failures import by_cause
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.itinerary import Failure


def test_hosts_share_a_cause_that_differs_only_in_their_names_and_addresses():
    failures = [
        Failure("a", "a: The disk of a is full."),
        Failure("ab", "ab: The disk of ab is full."),
        Failure("c", "No route to 10.0.0.1", True),
        Failure("d", "No route to 10.0.0.2", True),
        Failure("e", "e: Port 1 of 10.0.0.3 is taken."),
    ]
    assert by_cause(failures) == [
        "a, ab: The disk of NODE is full.",
        "c, d are unreachable: No route to ADDRESS",
        "e: Port 1 of 10.0.0.3 is taken.",
    ]
