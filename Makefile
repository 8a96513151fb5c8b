PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The folder that holds obesity/obesity.csv and nhanes/children.csv, for `make reports`.
DATA ?= ../shared/data

.PHONY: install demo test test-slow lint reports generated

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -c constraints.txt -e ".[all,dev]"
	touch $@

demo: install
	$(BIN)/foldproof run specs/quickstart.yaml --out runs/demo/quickstart
	$(BIN)/foldproof run specs/obesity.yaml --quick --simulate --out runs/demo/obesity
	$(BIN)/foldproof run specs/ensanut.yaml --quick --simulate --out runs/demo/ensanut
	@printf '\nThe three reports:\n'
	@printf '  runs/demo/%s/report.html\n' quickstart obesity ensanut

test: install
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

test-slow: install
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/pytest -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reports: install
	$(BIN)/foldproof run specs/obesity.yaml --data $(DATA)/obesity/obesity.csv
	$(BIN)/foldproof run specs/obesity-corrected.yaml --data $(DATA)/obesity/obesity.csv
	$(BIN)/foldproof run specs/nhanes.yaml --data $(DATA)/nhanes/children.csv
	for study in obesity obesity-corrected nhanes; do \
	  mkdir -p reports/$$study && \
	  cp $(addprefix runs/$$study/,report.html audit.json checklist.json metrics.csv) reports/$$study \
	  || exit 1; \
	done

# Files that are written from the code or the specs. Tests fail when one is out of date.
generated: install
	$(BIN)/python -m foldproof.spec.schema > specs/spec.schema.json
	$(BIN)/foldproof rules --markdown > docs/rules.md
	for study in obesity ensanut nhanes; do \
	  $(BIN)/foldproof contract specs/$$study.yaml --as pandera > audits/$$study/pandera.yaml && \
	  $(BIN)/foldproof contract specs/$$study.yaml --as expectations > audits/$$study/expectations.json \
	  || exit 1; \
	done
