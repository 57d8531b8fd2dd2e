.PHONY: bench

bench: ## Measure against the speed and memory targets, on a throwaway cluster that grows to 150,000 Pods; BENCH='-h' lists the options
	go run ./hack/bench $(BENCH)
