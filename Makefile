# make crawl [SEEDS="URL …" | SEEDS=FILE | JOB=FILE] [STORE=DIR | STORE=s3://bucket/prefix] [ARGS="--flag …"]
# PROFILE=dev builds sooner and runs slower.
PROFILE ?= release
DRAWING ?= graph.html

# While the MinIO of `make minio` runs, it serves the s3:// stores that name no other endpoint.
WORDLOOM = scripts/minio.sh with '$(STORE)$(JOB)' cargo run --locked --profile $(PROFILE) -- \
	$(if $(STORE),--store '$(STORE)') $(if $(JOB),--job '$(JOB)')
QUIET_WORDLOOM = $(subst cargo run,cargo run --quiet,$(WORDLOOM))
TARGET = $(or $(CARGO_TARGET_DIR),target)
BINARY = $(TARGET)/$(subst dev,debug,$(PROFILE))/wordloom
FROM_SEEDS = $(foreach seed,$(SEEDS),$(if $(wildcard $(seed)),--seeds) '$(seed)')

.PHONY: crawl graph news classify serve test test-services test-browser minio minio-stop cluster cluster-stop docs eval bench

crawl:
	@$(WORDLOOM) crawl $(if $(SEEDS)$(JOB),$(FROM_SEEDS),--demo) $(ARGS)

graph:
	@$(WORDLOOM) graph $(if $(CLUSTER),--cluster '$(CLUSTER)') $(ARGS)
	@$(QUIET_WORDLOOM) related -n 5 --snapshot last
	@$(QUIET_WORDLOOM) draw -o '$(DRAWING)' --snapshot last

# Without SOURCES or JOB, the invented demo, which gets a store of its own.
news: STORE ?= $(if $(SOURCES)$(JOB),,store-news-demo)
news:
	@$(WORDLOOM) news poll $(if $(SOURCES)$(JOB),$(foreach source,$(SOURCES),'$(source)'),--demo) $(ARGS)
	@$(QUIET_WORDLOOM) news build
	@$(QUIET_WORDLOOM) news top
	@echo "For the front page: make serve$(if $(STORE), STORE=$(STORE))$(if $(JOB), JOB=$(JOB))" >&2

# With no store yet, the demo. The first run downloads a sentence model of 91 MB.
classify:
	@$(if $(STORE)$(JOB),,test -e "$${WORDLOOM_STORE:-store}" || $(WORDLOOM) crawl --demo)
	@$(WORDLOOM) classify run $(ARGS)
	@$(QUIET_WORDLOOM) sql 'SELECT url, topic, score, confident FROM topics ORDER BY hash_of(url), rank LIMIT 10'

serve:
	@$(WORDLOOM) serve $(ARGS)

test:
	cargo test --locked -- --skip services::

test-services: target/python
	minio=$$(scripts/minio.sh install) && solr=$$(scripts/conda-program.sh solr apache-solr=9 "$$PWD/target/solr") && \
		PATH="$$PWD/target/python/bin:$$minio:$$solr:$$PATH" cargo test --locked --test integration services::

test-browser: node_modules
	cargo build --locked
	WORDLOOM=$(TARGET)/debug/wordloom node --test --test-concurrency=1 tests/browser/*.test.js

node_modules: package-lock.json
	npm ci --no-audit --no-fund && touch $@

eval: target/python
	cargo build --locked --profile $(PROFILE)
	target/python/bin/python -m eval $(or $(DATA),$(error say where the data sets are: make eval DATA=FOLDER)) \
		--bin $(BINARY) $(ARGS)

bench: target/python
	cargo build --locked --release --bins --examples
	target/python/bin/python -m benches $(or $(DATA),$(SITE),$(error name a site or the data: make bench DATA=FOLDER)) \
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

docs:
	UPDATE_DOCS=1 cargo test --locked --test integration manual::
	store=$$(mktemp -d) && $(MAKE) crawl graph PROFILE=dev STORE=$$store DRAWING=docs/demo.svg && rm -r $$store
