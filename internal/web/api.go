package web

import (
	"encoding/json"
	"net/http"
	"time"

	"gleaner.dev/gleaner/internal/version"
)

// routeAPI serves k8s-cleaner's routes, with its field names and status codes.
func (h *handler) routeAPI(mux *http.ServeMux) {
	// This route needs no token, because probes have none. It reveals nothing about the cluster.
	mux.HandleFunc("GET /api/v1/health", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
	})
	mux.Handle("GET /api/v1/config", route(h, http.StatusOK, h.apiConfig))
	mux.Handle("GET /api/v1/summary", route(h, http.StatusOK, h.apiSummary))
	mux.Handle("GET /api/v1/cleaners", route(h, http.StatusOK, h.apiCleaners))
	mux.Handle("POST /api/v1/cleaners", route(h, http.StatusCreated, h.apiCreateCleaner))
	mux.Handle("GET /api/v1/cleaners/{name}", route(h, http.StatusOK, h.apiCleaner))
	mux.Handle("PUT /api/v1/cleaners/{name}", route(h, http.StatusOK, h.apiUpdateCleaner))
	mux.Handle("POST /api/v1/cleaners/{name}/trigger", route(h, http.StatusAccepted, apiTrigger))
	mux.Handle("POST /api/v1/trigger-all", route(h, http.StatusAccepted, apiTriggerAll))
	mux.Handle("GET /api/v1/library", route(h, http.StatusOK, h.apiLibrary))
	mux.Handle("GET /api/v1/library/{id}", route(h, http.StatusOK, h.apiPolicy))
	mux.Handle("GET /api/v1/reports", route(h, http.StatusOK, h.apiReports))
	mux.Handle("GET /api/v1/reports/{name}", route(h, http.StatusOK, h.apiReport))
	mux.Handle("POST /api/v1/reports/{name}/rollback", route(h, http.StatusOK, h.apiRollback))
	mux.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		writeError(w, refuse(http.StatusNotFound, "there is no route %s %s", r.Method, r.URL.Path))
	})
}

func route[T any](h *handler, status int, answer func(request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body T
		visitor, err := h.authorize(r)
		if err == nil {
			err = h.turns.take(r.Context(), visitor, func() (err error) {
				body, err = answer(request{r, visitor})
				return request{r, visitor}.forAudience(err)
			})
		}
		if err != nil {
			writeError(w, asHTTPError(err))
			return
		}
		writeJSON(w, status, body)
	}
}

func writeError(w http.ResponseWriter, problem *httpError) {
	if problem.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	writeJSON(w, problem.status, map[string]string{"error": problem.message})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // A write fails only if the caller has left.
}

type configBody struct {
	ReadOnly bool   `json:"readOnly"`
	Version  string `json:"version"`
}

func (h *handler) apiConfig(request) (configBody, error) {
	return configBody{ReadOnly: h.ReadOnly, Version: version.String()}, nil
}

type summaryBody struct {
	TotalCleaners         int        `json:"totalCleaners"`
	TotalFlaggedResources int        `json:"totalFlaggedResources"`
	CleanersWithFindings  int        `json:"cleanersWithFindings"`
	LastScanTime          *time.Time `json:"lastScanTime"`
}

func (h *handler) apiSummary(r request) (summaryBody, error) {
	if !r.seesCluster() {
		reports, err := h.teamReports(r)
		return teamSummary(reports), err
	}
	states, _, err := h.states(r)
	summary := summaryBody{TotalCleaners: len(states)}
	for _, state := range states {
		if flagged := state.flagged(); flagged > 0 {
			summary.TotalFlaggedResources += flagged
			summary.CleanersWithFindings++
		}
		if ran := state.Status.LastRunTime; ran != nil && (summary.LastScanTime == nil || ran.After(*summary.LastScanTime)) {
			summary.LastScanTime = new(ran.UTC())
		}
	}
	return summary, err
}

// teamSummary counts a Cleaner once, however many of the visitor's namespaces have a share of its findings.
func teamSummary(reports []*report) summaryBody {
	var summary summaryBody
	findings := map[[2]string]int{}
	for _, report := range reports {
		cleaner := [2]string{report.Namespace, report.Name}
		if report.Shared() {
			cleaner[0] = ""
		}
		findings[cleaner] += len(report.rows)
		if ran := report.Spec.ScanTime; ran != nil && (summary.LastScanTime == nil || ran.After(*summary.LastScanTime)) {
			summary.LastScanTime = new(ran.UTC())
		}
	}
	for _, flagged := range findings {
		summary.TotalCleaners++
		summary.TotalFlaggedResources += flagged
		summary.CleanersWithFindings += min(flagged, 1)
	}
	return summary
}
