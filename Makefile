PYTHON ?= python3
TOOLS := $(PYTHON) tests/lab/toolchain.py
LAB := $(TOOLS) python -m lab run

.PHONY: demo test test-full lint unit integration molecule lab

ifeq ($(shell command -v $(PYTHON)),)
$(error $(PYTHON) is not on PATH: install Python 3.11 or newer)
endif

demo:
	@$(LAB) -- python -m lab.demo

test: lint unit integration molecule

test-full: test
	$(LAB) -- pytest tests/integration -m slow

lint:
	$(TOOLS) ruff check .
	$(TOOLS) ruff format --check .
	$(TOOLS) mypy -p ansible_collections.blindspot.openshift.plugins
	$(TOOLS) ansible-lint --offline

unit:
	$(TOOLS) pytest tests/unit

integration:
	$(LAB) -- pytest tests/integration -m 'not slow' --durations=10

molecule:
	$(LAB) -- molecule test --all

# The command travels unexpanded in the environment, so that its quotes and $VARIABLES reach the lab's shell.
unexport CMD
lab: export LAB_COMMAND := $(value CMD)
lab:
	@$(LAB) $(if $(PARTS),--parts $(PARTS)) $(if $(value CMD),-- bash -c "$$LAB_COMMAND")
