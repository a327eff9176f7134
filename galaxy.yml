---
namespace: blindspot
name: openshift
version: 0.3.0
description: Brings the blind spots of OpenShift into its own monitoring and logging.
readme: README.md
authors:
  - The blindspot.openshift maintainers
license:
  - GPL-3.0-or-later
tags: [monitoring, windows, infrastructure, openshift, kubernetes, prometheus]
dependencies:
  ansible.windows: ">=2.5.0"
build_ignore:
  - .ansible
  - .ansible-lint
  - .ci
  - .config
  - .gitignore
  - .hypothesis
  - .rubocop.yml
  - .*_cache
  - CONTRIBUTING.md
  - Makefile
  - bundle
  - context
  - dist
  - execution-environment.yml
  - molecule
  - pyproject.toml
  - tests
