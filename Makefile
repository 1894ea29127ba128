# Everything runs in .venv, which is made on first use. To use an environment of your own that has
# the dependencies, set PYTHON.
VENV := .venv
PYTHON ?= $(VENV)/bin/python
BIN = $(dir $(PYTHON))
INSTALL ?= $(PYTHON) -m pip install --quiet
CPP_FILES = $(shell find benchmarks csrc examples graders tasks tests -name '*.cpp' -o -name '*.h')

# The stamp that says an extra is installed, where the environment is ours to keep.
installed = $(if $(filter $(VENV)/bin/python,$(PYTHON)),$(VENV)/installed-$(1))

.PHONY: demo test build lint format bench fuzz tsan release-check clean

demo: build
	@sh scripts/demo.sh $(PYTHON)

test: build $(call installed,test)
	$(PYTHON) -m pytest --quiet --numprocesses=auto --maxprocesses=4 --dist=worksteal -p no:benchmark \
		$(PYTEST_FLAGS)

build: $(call installed,core)
	$(PYTHON) setup.py --quiet build_ext --inplace

lint: $(call installed,lint) $(call installed,test) $(call installed,serve) $(call installed,audit)
	$(BIN)ruff check .
	$(BIN)ruff format --check .
	$(PYTHON) scripts/check_types.py
	$(BIN)lint-imports --no-cache
	@$(BIN)clang-format --dry-run --Werror $(CPP_FILES)

format: $(call installed,lint)
	$(BIN)ruff check --quiet --fix-only .
	$(BIN)ruff format --quiet .
	@$(BIN)clang-format -i $(CPP_FILES)

bench: build $(call installed,test) $(call installed,bench)
	$(PYTHON) -m pytest benchmarks

# Each family of formats for so many seconds, under AddressSanitizer and UndefinedBehaviorSanitizer.
FUZZ_SECONDS ?= 300

fuzz: $(call installed,test) $(call installed,fuzz)
	sh scripts/fuzz.sh $(PYTHON) $(FUZZ_SECONDS) $(FUZZ_FAMILIES)

# The equivalence engine on eight threads, under ThreadSanitizer. Address randomisation is switched
# off, since the sanitizer cannot start with as much of it as recent kernels use.
TSAN_SOURCES = tests/cec/race_check.cpp $(wildcard csrc/cec/*.cpp csrc/cec/*/*.cpp csrc/sat/*.cpp) \
	$(patsubst %,csrc/base/%.cpp,big_vector control cpu error threads) \
	$(patsubst %,csrc/circuit/%.cpp,evaluate exhaustive exhaustive_plan simulation_kernels)

tsan: build/race_check
	setarch -R build/race_check

build/race_check: $(TSAN_SOURCES) $(wildcard csrc/*/*.h csrc/cec/*/*.h)
	mkdir -p build
	$(CXX) -std=c++20 -O1 -g -fsanitize=thread -pthread -Icsrc $(TSAN_SOURCES) -o $@

# Name further interpreters in OTHER_PYTHONS to build and try a wheel for each of them too.
release-check: $(call installed,core) tsan fuzz
	sh scripts/release-check.sh $(PYTHON) $(OTHER_PYTHONS)

clean:
	rm -rf build dist *.egg-info tcsexam_fast/_launcher
	find tcsexam_fast -name '*.so' -delete

# Installs one list of pyproject.toml, given by its keys.
install_list = $(PYTHON) -c 'import tomllib; \
	print(*tomllib.load(open("pyproject.toml", "rb"))$(1), sep="\n")' > $@.txt \
	&& $(INSTALL) --requirement $@.txt

$(VENV)/installed-builders: pyproject.toml
	test -x $(PYTHON) || python3 -m venv $(VENV)
	@$(call install_list,["build-system"]["requires"])
	touch $@

# Without build isolation, the installer and `make build` share their object files.
$(VENV)/installed-core: $(VENV)/installed-builders
	$(PYTHON) setup.py --quiet build_ext --inplace
	$(INSTALL) --no-build-isolation --editable .
	touch $@

$(VENV)/installed-fuzz: $(VENV)/installed-core
	@$(call install_list,["dependency-groups"]["fuzz"])
	touch $@

$(VENV)/installed-%: $(VENV)/installed-core
	@$(call install_list,["project"]["optional-dependencies"]["$*"])
	touch $@
