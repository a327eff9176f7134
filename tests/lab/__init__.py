"""A throw-away, OpenShift-shaped world. See docs/5-internals/lab.md."""
