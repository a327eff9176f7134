---
# Molecule loads this scenario before any other, and logs an error if it is missing. The roles' scenarios do the work.
scenario:
  name: default
  test_sequence: []
