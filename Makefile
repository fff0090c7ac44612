# make crawl [SEEDS="URL …" | SEEDS=FILE | JOB=FILE] [STORE=DIR | STORE=s3://bucket/prefix] [ARGS="--flag …"]
DRAWING ?= graph.html
DIST ?= dist

# The demos get the quick build, and any other corpus the optimised one. PROFILE=dev or PROFILE=release chooses.
# A store that holds only a demo has a file `.demo`.
FOLDER = $(or $(STORE),$(WORDLOOM_STORE),store)
IS_DEMO = $(if $(JOB),,$(wildcard $(FOLDER)/.demo))
PROFILE ?= $(if $(IS_DEMO),dev,release)
# The quick build leaves out the models, the cluster and PDF, unless the target needs them or FEATURES=all asks for them.
FEATURES ?= $(if $(filter-out dev,$(PROFILE))$(JOB)$(CLUSTER)$(findstring --cluster,$(ARGS)),all,none)
BUILD = --locked --profile $(PROFILE) $(if $(filter none,$(FEATURES)),--no-default-features)

# Runs the command $(1), which fills a store with a demo, and marks the store if it is new.
with_demo = test -e '$(FOLDER)'; was_there=$$?; $(1) && if [ $$was_there != 0 ] && [ -d '$(FOLDER)' ]; then touch '$(FOLDER)/.demo'; fi
without_demo = rm -f '$(FOLDER)/.demo'; $(1)

# While the MinIO of `make minio` runs, it serves the s3:// stores that name no other endpoint.
WORDLOOM = scripts/minio.sh with '$(STORE)$(JOB)' cargo run $(BUILD) -- \
	$(if $(STORE),--store '$(STORE)') $(if $(JOB),--job '$(JOB)')
QUIET_WORDLOOM = $(subst cargo run,cargo run --quiet,$(WORDLOOM))
TARGET = $(or $(CARGO_TARGET_DIR),target)
BINARY = $(TARGET)/$(subst dev,debug,$(PROFILE))/wordloom
SOLR = scripts/conda-program.sh solr apache-solr=9 "$$PWD/target/solr"
FROM_SEEDS = $(foreach seed,$(SEEDS),$(if $(wildcard $(seed)),--seeds) '$(seed)')

.PHONY: crawl graph news classify serve test test-slow test-services test-browser test-wheel dist minio minio-stop cluster cluster-stop \
	docs docs-reference docs-guide eval bench

crawl: IS_DEMO = $(if $(SEEDS)$(JOB),,yes)
crawl:
	@$(call $(if $(IS_DEMO),with_demo,without_demo),$(WORDLOOM) crawl $(if $(IS_DEMO),--demo,$(FROM_SEEDS)) $(ARGS))

graph:
	@$(WORDLOOM) graph $(if $(CLUSTER),--cluster '$(CLUSTER)') $(ARGS)
	@$(QUIET_WORDLOOM) related -n 5 --snapshot last
	@$(QUIET_WORDLOOM) draw -o '$(DRAWING)' --snapshot last

# Without SOURCES or JOB, the invented demo, which gets a store of its own.
news: STORE ?= $(if $(SOURCES)$(JOB),,store-news-demo)
news: IS_DEMO = $(if $(SOURCES)$(JOB),,yes)
news:
	@$(call $(if $(IS_DEMO),with_demo,without_demo),$(WORDLOOM) news poll $(if $(IS_DEMO),--demo,$(foreach source,$(SOURCES),'$(source)')) $(ARGS))
	@$(QUIET_WORDLOOM) news build
	@$(QUIET_WORDLOOM) news top
	@echo "For the front page: make serve$(if $(STORE), STORE=$(STORE))$(if $(JOB), JOB=$(JOB))" >&2

# With no store yet, the demo. The first run downloads a sentence model of 91 MB.
classify: IS_DEMO = $(if $(JOB),,$(wildcard $(FOLDER)/.demo)$(IS_NEW))
classify: IS_NEW := $(if $(STORE)$(JOB)$(wildcard $(FOLDER)),,yes)
classify: FEATURES = all
classify:
	@$(if $(IS_NEW),$(call with_demo,$(WORDLOOM) crawl --demo))
	@$(WORDLOOM) classify run $(ARGS)
	@$(QUIET_WORDLOOM) sql 'SELECT url, topic, score, confident FROM topics ORDER BY hash_of(url), rank LIMIT 10'

serve:
	@$(WORDLOOM) serve $(ARGS)

test test-slow test-browser docs-reference: PROFILE = dev
test:
	cargo test $(BUILD) -- --skip services::

test-slow:
	cargo test $(BUILD) --test integration -- --ignored

test-services: target/python
	minio=$$(scripts/minio.sh install) && solr=$$($(SOLR)) && \
		PATH="$$PWD/target/python/bin:$$minio:$$solr:$$PATH" cargo test --locked --test integration services::

test-browser: node_modules
	cargo build $(BUILD)
	WORDLOOM=$(TARGET)/debug/wordloom node --test --test-concurrency=1 tests/browser/*.test.js

dist test-wheel: IS_DEMO =
dist: target/maturin
	scripts/dist.sh target/maturin/bin/maturin $(PROFILE) $(DIST)

test-wheel: dist
	scripts/test-wheel.sh $(DIST)/*.whl

target/maturin:
	python3 -m venv $@ && $@/bin/pip install --quiet 'maturin>=1.9,<2' || { rm -rf $@; false; }

node_modules: package-lock.json
	npm ci --no-audit --no-fund && touch $@

WITH_SOLR = PATH="$$PATH:$$($(SOLR))"
eval cluster: IS_DEMO =
eval: target/python
	cargo build --locked --profile $(PROFILE)
	$(if $(findstring --only,$(ARGS)),$(if $(findstring expansion,$(ARGS)),$(WITH_SOLR)),$(WITH_SOLR)) target/python/bin/python -m eval $(or $(DATA),$(error say where the data sets are: make eval DATA=FOLDER)) \
		--bin $(BINARY) $(ARGS)

bench: target/python
	cargo build --locked --release
	cargo build --locked --release --examples --manifest-path benches/peers/bare_yake/Cargo.toml --target-dir $(TARGET)
	PATH="$$PATH:$$(scripts/minio.sh install)" target/python/bin/python -m benches $(or $(DATA),$(SITE),$(error name a site or the data: make bench DATA=FOLDER)) \
		--bin $(TARGET)/release/wordloom $(ARGS)

target/python: eval/requirements.txt benches/requirements.txt
	python3 -m venv $@ && $@/bin/pip install --quiet $(addprefix --requirement ,$^) && touch $@

minio:
	@scripts/minio.sh start

minio-stop:
	@scripts/minio.sh stop

cluster:
	cargo build --locked --profile $(PROFILE)
	@scripts/cluster.sh start $(BINARY) $(ARGS)

cluster-stop:
	@scripts/cluster.sh stop

# `make docs-reference` alone is enough after a change to the steps, the flags or the functions.
docs: docs-reference docs-guide

docs-reference:
	UPDATE_DOCS=1 cargo test $(BUILD) manual::
	store=$$(mktemp -d) && $(MAKE) crawl graph PROFILE=dev STORE=$$store DRAWING=docs/demo.svg && rm -r $$store

# The guide is a real site, so it takes the optimised build.
docs-guide:
	cargo build --locked --release
	scripts/guide.py $(TARGET)/release/wordloom
