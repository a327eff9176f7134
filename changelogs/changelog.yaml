---
ancestor:
releases:
  0.1.0:
    changes:
      release_summary: >-
        The first release. Cluster records, node state, log buffers and hardware baselines all have format 1.
