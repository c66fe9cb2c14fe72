# Each target sets up what it needs in .venv. Choose the interpreter with: make PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test lint notebooks solutions course site slides sweeps bench

lab: .venv/.lab
	$(BIN)/hfslab lab notebooks

# One BLAS thread for each of the two workers, or they fight over the cores.
test: .venv/.dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: .venv/.dev
	$(BIN)/python -m hfslab.course.build $(ONLY)

solutions: .venv/.dev
	$(BIN)/hfslab solutions build/solutions

course: .venv/.dev
	$(BIN)/hfslab nbgrader build/course

site: .venv/.dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
		$(BIN)/sphinx-build -W --keep-going -j auto -D live_only="$(ONLY)" -c docs . build/site

slides: .venv/.dev
	$(BIN)/python -m hfslab.course.slides build/slides

sweeps: .venv/.lab
	for name in selectors ablation weights sizes; do \
		$(BIN)/hfslab sweep $$name --n-jobs -1 --csv data/sweeps/$$name.csv || exit; \
		$(BIN)/hfslab sweep $$name --n-jobs -1 --groups family \
			--csv data/sweeps/family/$$name.csv || exit; done

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "hfslab needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.lab: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[dev]'
	touch $@ .venv/.lab
