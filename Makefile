BIN := .venv/bin
INSTALLED := .venv/installed
WITH_SPARK := .venv/with-spark
WITH_SURVIVAL := .venv/survival/installed
# uv finds the Python of .python-version, or downloads it. If uv is not on PATH, it goes in .tools.
UV ?= $(or $(shell command -v uv),.tools/bin/uv)
PYTHON_VERSION := $(shell cat .python-version)
CREATE_ENVIRONMENT := $(UV) venv --quiet --clear --python $(PYTHON_VERSION)
# Where Python may not write bytecode, each process would otherwise compile dbt for six seconds.
INSTALL := $(UV) pip install --quiet --compile-bytecode --python
PYTEST_OPTIONS := --numprocesses auto --dist loadfile --no-loadscope-reorder
LOWEST_TESTS ?= tests/unit tests/smoke

.PHONY: demo generated test test-integration test-survival test-spark test-bi test-lowest lint
.PHONY: bench bench-accuracy bench-spark lock clean

# The analyses fit sixteen more times, so the demo takes a quick algorithm.
demo: $(INSTALLED)
	@echo "Building the simulated business with its analyses. This takes about a minute."
	$(BIN)/churnline build --algorithm additive --analyses backtest,splits,importance,uplift --out demo.duckdb
	$(BIN)/churnline report demo.duckdb --out demo.html

test: $(INSTALLED)
	$(BIN)/pytest $(PYTEST_OPTIONS) -m 'not slow' --require-findings quick

test-integration: $(INSTALLED) test-survival test-spark
	$(BIN)/pytest $(PYTEST_OPTIONS) -m slow --require-findings slow tests

test-survival: $(WITH_SURVIVAL)
	.venv/survival/bin/pytest tests/integration/survival

test-spark: $(WITH_SPARK)
	$(BIN)/pytest $(PYTEST_OPTIONS) tests/integration/spark

# In an environment of its own, as a BI tool would be.
test-bi: $(INSTALLED)
	$(CREATE_ENVIRONMENT) .venv/bi
	$(INSTALL) .venv/bi dbt-charts
	DCT=$(CURDIR)/.venv/bi/bin/dct $(BIN)/pytest tests/integration/bi

# The oldest release of each dependency that pyproject.toml allows, in an environment of its own.
test-lowest: $(INSTALLED)
	$(CREATE_ENVIRONMENT) .venv/lowest
	$(INSTALL) .venv/lowest --resolution lowest-direct --editable '.[smote]' --group test
	.venv/lowest/bin/pytest $(PYTEST_OPTIONS) $(LOWEST_TESTS)

generated: $(INSTALLED)
	$(BIN)/python scripts/generate.py

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python .ci/lint_sql.py

bench: export PYTHONPATH = tests:scripts:benchmarks
bench: $(INSTALLED)
	$(INSTALL) .venv --constraints requirements.lock --group bench
	$(BIN)/python benchmarks/speed.py $(CASES)
	$(if $(CASES),,$(BIN)/python benchmarks/owners.py)

bench-accuracy: export PYTHONPATH = tests:scripts:benchmarks
bench-accuracy: export OMP_NUM_THREADS = 1
bench-accuracy: export AUTOGLUON = .venv/autogluon/bin/python
bench-accuracy: $(INSTALLED)
	$(UV) venv --quiet --clear --no-project --python 3.13 .venv/autogluon
	$(INSTALL) .venv/autogluon 'autogluon.tabular[lightgbm,catboost]==1.6.*' pyarrow
	$(BIN)/python benchmarks/regret.py
	$(BIN)/python benchmarks/intervals.py
	$(BIN)/python benchmarks/accuracy.py

bench-spark: export PYTHONPATH = tests:scripts:benchmarks
bench-spark: $(WITH_SPARK)
	$(BIN)/python benchmarks/spark.py

# imbalanced-learn works with scikit-learn 1.10, although one of its dependencies declares < 1.10.
lock: | $(UV)
	echo 'scikit-learn>=1.10' | $(UV) pip compile pyproject.toml --extra smote --group dev \
		--overrides - --upgrade --universal --python-version $(PYTHON_VERSION) \
		--no-header --no-annotate --quiet --output-file requirements.lock

clean:
	rm -rf .venv .tools target logs demo.duckdb demo.html

# Run in /, since pyenv's python3 fails here unless pyenv has the version in .python-version.
.tools/bin/uv:
	cd / && python3 -m venv "$(CURDIR)/.tools"
	.tools/bin/pip install --quiet uv

$(INSTALLED): .python-version pyproject.toml dbt_project.yml requirements.lock | $(UV)
	$(CREATE_ENVIRONMENT) .venv
	$(INSTALL) .venv --no-deps --requirements requirements.lock --editable . --reinstall-package churnline
	touch $@

$(WITH_SPARK): $(INSTALLED)
	$(INSTALL) .venv --constraints requirements.lock --requirements pyproject.toml --extra spark
	touch $@

# scikit-survival does not run on scikit-learn 1.10, so its tests have an environment of their own.
$(WITH_SURVIVAL): $(INSTALLED)
	$(CREATE_ENVIRONMENT) .venv/survival
	grep -v '^scikit-learn==' requirements.lock \
		| $(INSTALL) .venv/survival --constraints - --editable '.[survival]' --group test
	touch $@
