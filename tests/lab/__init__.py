"""A throw-away, OpenShift-shaped world. See docs/lab.md."""
