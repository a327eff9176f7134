---
__blindspot: "{{ lookup('blindspot.openshift.this_host') }}"
__blindspot_optional_roles: "{{ __blindspot.optional }}"
# Keeps every task on the cluster where the run began, even after an `oc login` in another terminal.
blindspot_cluster_id: "{{ __blindspot.cluster_id }}"
