"""A node's pipeline under seeded, random faults, judged only by what can be seen from outside.

`lines` are what the pods print, `receivers` store them or misbehave, `world` causes the node's troubles, `audit` checks
each line's fate and the counts, and `run` mixes it all.
"""
