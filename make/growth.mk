GROWTH ?= .

.PHONY: bench-growth
bench-growth: ## Run every built-in policy on a cluster and on one ten times its size; GROWTH=helm-leaks picks one
	go test ./internal/authoring/policytest -run '^$$' -bench 'Growth/$(GROWTH)' -benchtime 1x -timeout 60m
