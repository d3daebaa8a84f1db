# Each target installs Polycop in .venv, as requirements.txt says, if it is not there yet.
# The versions pinned there were chosen for this Python.
PYTHON ?= $(shell command -v python3.13 || echo python3)

.PHONY: build all serve check

build serve check: .venv/ready
	.venv/bin/polycop $@ $(ARGS)

all: .venv/ready
	.venv/bin/polycop build --format html --format pdf --format book --format slides --format notebook $(ARGS)

.venv/ready: requirements.txt
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --requirement requirements.txt
	@touch $@
