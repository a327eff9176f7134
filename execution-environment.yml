---
# For AWX: ansible-builder build --tag blindspot-openshift
version: 3
images:
  base_image:
    name: quay.io/centos/centos:stream9
dependencies:
  python_interpreter:
    package_system: python3.11
    python_path: /usr/bin/python3.11
  ansible_core:
    package_pip: ansible-core==2.19.15
  ansible_runner:
    package_pip: ansible-runner
  system:
    - openssh-clients [platform:rpm]
  galaxy:
    collections:
      - name: ansible.windows
        version: 3.3.0
      - name: collection/
        type: dir
additional_build_files:
  - {src: galaxy.yml, dest: collection}
  - {src: README.md, dest: collection}
  - {src: COPYING, dest: collection}
  - {src: requirements.txt, dest: collection}
  - {src: meta, dest: collection/meta}
  - {src: playbooks, dest: collection/playbooks}
  - {src: plugins, dest: collection/plugins}
  - {src: roles, dest: collection/roles}
