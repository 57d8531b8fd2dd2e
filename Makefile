# Without cgo the binary is static, and the memory limit of Lua workers is dependable.
export CGO_ENABLED := 0

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS := -s -w -X gleaner.dev/gleaner/internal/version.stamp=$(VERSION)
TOOLS := hack/tools.sh

.DEFAULT_GOAL := help
.PHONY: help build install demo test test-quick lint generate generate-api

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/gleaner
	go build -ldflags '$(LDFLAGS)' -o bin/gleaner ./cmd/gleaner

install: build ## Put gleaner and kubectl-gleaner in GOBIN
	dir=$$(go env GOBIN); dir=$${dir:-$$(go env GOPATH | cut -d: -f1)/bin}; mkdir -p "$$dir" && \
		install bin/gleaner "$$dir/gleaner" && install bin/gleaner "$$dir/kubectl-gleaner"

demo: ## Find real leaks on a throwaway control plane; KEEP=1 keeps it up to explore
	@go run ./hack/demo $(if $(KEEP),-keep)

test: ## Run all tests, those on a real API server included
	go test -count=1 -timeout 45m ./...

# The end-to-end packages under test/ are left out, because linking them only to skip their tests is slow.
test-quick: ## Run the tests that need no control plane and no other program
	go test -short -vet=off -timeout 2m $$(go list ./... | grep -v '^gleaner.dev/gleaner/test/')
	go test -count=1 ./test/layout

# A cache that is shared with another checkout reports that one's files.
lint: export GOLANGCI_LINT_CACHE ?= $(CURDIR)/.cache/golangci-lint
lint: ## Run go vet and golangci-lint
	go vet ./...
	"$$($(TOOLS) golangci-lint)" run

generate: generate-api ## Rewrite every generated file

generate-api:
	"$$($(TOOLS) controller-gen)" object crd:allowDangerousTypes=true paths=./api/... output:crd:dir=config/crd/bases
	go run ./hack/trimcrd config/crd/bases/gleaner.dev_namespacedcleaners.yaml storeResourcePath namespacedReports

include $(wildcard make/*.mk)
