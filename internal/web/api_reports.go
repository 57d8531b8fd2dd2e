package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan/impact"
	"gleaner.dev/gleaner/reports"
)

type reportBody struct {
	Name string `json:"name"`
	// Namespace is set for a NamespacedReport.
	Namespace string          `json:"namespace,omitempty"`
	Action    v1alpha1.Action `json:"action"`
	Complete  bool            `json:"complete"`
	Resources []resourceBody  `json:"resources"`
}

type resourceBody struct {
	Kind       string              `json:"kind"`
	Namespace  string              `json:"namespace,omitempty"`
	Name       string              `json:"name"`
	APIVersion string              `json:"apiVersion"`
	Message    string              `json:"message,omitempty"`
	Reason     string              `json:"reason,omitempty"`
	Confidence v1alpha1.Confidence `json:"confidence"`
	Outcome    v1alpha1.Outcome    `json:"outcome,omitempty"`
	ActAt      time.Time           `json:"actAt,omitzero"`
	Created    time.Time           `json:"created,omitzero"`
	Team       string              `json:"team,omitempty"`
	App        string              `json:"app,omitempty"`
	Impact     impact.Impact       `json:"impact,omitzero"`
}

func matchesFilter(filter, value string) bool {
	return filter == "" || strings.EqualFold(filter, value)
}

func (r *report) body(query url.Values) reportBody {
	body := reportBody{Name: r.Name, Namespace: r.Namespace, Action: r.Spec.Action, Complete: r.Spec.Complete, Resources: []resourceBody{}}
	namespace, kind := query.Get("namespace"), query.Get("kind")
	for i := range r.rows {
		if f := &r.rows[i]; matchesFilter(namespace, f.Namespace) && matchesFilter(kind, f.Kind) {
			body.Resources = append(body.Resources, resourceBody{
				Kind: f.Kind, Namespace: f.Namespace, Name: f.Name, APIVersion: f.APIVersion(),
				Message: f.Message, Reason: f.Reason, Confidence: f.Confidence, Outcome: f.Outcome, ActAt: f.ActAt,
				Created: f.Created, Team: f.Team, App: f.App, Impact: f.Impact,
			})
		}
	}
	return body
}

func (h *handler) apiReports(r request) ([]reportBody, error) {
	reports, err := h.visibleReports(r)
	bodies, query := []reportBody{}, r.URL.Query()
	for _, report := range reports {
		if cleaner := query.Get("cleaner"); matchesFilter(cleaner, report.Name) || matchesFilter(cleaner, report.Policy()) {
			bodies = append(bodies, report.body(query))
		}
	}
	return bodies, err
}

// apiReport bypasses the cache, which would need the right to list Reports. The right to get this one is enough.
func (h *handler) apiReport(r request) (reportBody, error) {
	if err := checkName("Report", r.PathValue("name")); err != nil {
		return reportBody{}, err
	}
	report, err := loadReport(r.Context(), r.visitor, r.PathValue("name"))
	switch {
	case apierrors.IsForbidden(err) && !r.seesCluster():
		return h.apiTeamReport(r)
	case err != nil:
		return reportBody{}, err
	}
	return report.body(r.URL.Query()), nil
}

// apiTeamReport joins the NamespacedReports of one name in the visitor's namespaces. A share is also found by its Cleaner's name.
func (h *handler) apiTeamReport(r request) (reportBody, error) {
	all, err := h.teamReports(r)
	if err != nil {
		return reportBody{}, err
	}
	name, query := r.PathValue("name"), r.URL.Query()
	all = slices.DeleteFunc(all, func(other *report) bool { return !matchesFilter(query.Get("namespace"), other.Namespace) })
	if !slices.ContainsFunc(all, func(other *report) bool { return other.Name == name }) {
		name = reports.ShareName(name)
	}
	all = slices.DeleteFunc(all, func(other *report) bool { return other.Name != name })
	if len(all) == 0 {
		return reportBody{}, refuse(http.StatusNotFound, "your namespaces have no report %q", r.PathValue("name"))
	}
	body := all[0].body(query)
	for _, other := range all[1:] {
		body.Namespace, body.Complete, body.Resources = "", body.Complete && other.Spec.Complete, append(body.Resources, other.body(query).Resources...)
	}
	return body, nil
}
