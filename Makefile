PYTHON ?= python3
TOOLS := $(PYTHON) tests/lab/toolchain.py
LAB := $(TOOLS) python -m lab run
NEWEST := NEWEST_ANSIBLE=$$($(TOOLS) python -m lab.other_versions newest)
# The offline bundle has the oldest ansible-core.
OLDEST := BUNDLE=$(CURDIR)/$$($(TOOLS) python bundle/build.py)

# Wine is slow and uses one core, so the Windows tests get a lab of their own beside the others.
WINDOWS_LAB := $(LAB) --parts windows,logging,loki --
CLUSTER_LAB := $(LAB) --parts logging,loki,hypershift,systemd,baremetal --
WINDOWS_TESTS := $(addprefix tests/integration/,windows_monitoring windows_logging lifecycle)
CLUSTER_TESTS := tests/integration $(addprefix --ignore=,$(WINDOWS_TESTS))
MOLECULE := sh -ec 'for role; do molecule --base-config .config/molecule/config.yml test --scenario-name $$role; done' molecule

# Two jobs print at once, so each line starts with its job's name. pipefail keeps the job's own exit status.
SHELL := bash
.SHELLFLAGS := -o pipefail -c
NAMED = 2>&1 | sed --unbuffered 's/^/[$@] /'
# Without --verbose, pytest ends a line only after a whole file of tests.
PYTEST := pytest --verbose

.PHONY: demo test test-full lint unit integration windows-tests cluster-tests windows-molecule cluster-molecule slow sanity bench bundle docs lab

ifeq ($(shell command -v $(PYTHON)),)
$(error $(PYTHON) is not on PATH: install Python 3.11 or newer)
endif

demo:
	@$(LAB) -- python -m lab.demo

test: lint unit integration

test-full: test windows-molecule sanity slow

lint:
	$(TOOLS) ruff check . bundle/run
	$(TOOLS) ruff format --check . bundle/run
	$(TOOLS) mypy -p ansible_collections.blindspot.openshift.plugins
	$(TOOLS) mypy bundle/run extensions/eda/plugins/event_source/changes.py
	$(TOOLS) ansible-lint --offline
	@$(TOOLS) python -c 'import lab.toolchain; lab.toolchain.apt("rubocop=1.39*")'
	rubocop plugins tests

unit:
	@$(TOOLS) python -c 'import lab.fluentd; lab.fluentd.install_ruby()'
	$(TOOLS) pytest tests/unit

integration:
	@$(MAKE) --no-print-directory --jobs=2 --keep-going cluster-tests windows-tests cluster-molecule

windows-tests:
	$(OLDEST) $(WINDOWS_LAB) $(PYTEST) $(WINDOWS_TESTS) -m 'not slow' --durations=5 $(NAMED)

cluster-tests:
	$(NEWEST) $(CLUSTER_LAB) $(PYTEST) $(CLUSTER_TESTS) -m 'not slow' --durations=5 $(NAMED)

windows-molecule:
	$(WINDOWS_LAB) $(MOLECULE) windows_monitoring windows_logging $(NAMED)

cluster-molecule:
	$(CLUSTER_LAB) $(MOLECULE) hypershift_metrics systemd_exporter baremetal_hw $(NAMED)

SLOW ?= tests/integration
slow:
	$(TOOLS) sh -c 'python bundle/build.py $$(python -c "import lab.windows as w; w.provision(); print(w.installers.provision())")/windows_exporter-0.31.8-amd64.msi'
	$(TOOLS) python -m lab.rulebook
	$(TOOLS) python -m lab.windows.real_ruby
	$(LAB) -- $(PYTEST) tests/integration/alerts/test_healthy_cluster.py -m 'not slow' # with all five roles
	$(NEWEST) $(LAB) -- $(PYTEST) $(SLOW) -m slow --durations=10

sanity:
	$(TOOLS) python -m lab.other_versions sanity

bench:
	@$(TOOLS) python tests/bench $(BENCH)

bundle:
	@$(TOOLS) python bundle/build.py $(INSTALLERS)

docs:
	$(TOOLS) python -m support.docs

# The command travels unexpanded in the environment, so that its quotes and $VARIABLES reach the lab's shell.
unexport CMD
lab: export LAB_COMMAND := $(value CMD)
lab:
	@$(LAB) $(if $(PARTS),--parts $(PARTS)) $(if $(value CMD),-- bash -c "$$LAB_COMMAND")
