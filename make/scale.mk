SCALE ?= .
PODS ?= 150000

.PHONY: bench-scale
bench-scale: ## Measure many CRDs, Cleaners, Secrets, releases, findings, Pods, shards and contexts; SCALE=Largest PODS=15000 picks one
	PODS=$(PODS) go test ./test/scale -run '^$$' -bench '$(SCALE)' -benchtime 1x -timeout 60m
