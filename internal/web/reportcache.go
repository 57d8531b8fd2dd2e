package web

import (
	"context"
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/output/render"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/reports"
)

// mainReports selects the Report that has each Cleaner's name, and leaves out the extra parts of a large one.
const mainReports = "!" + reports.PartLabel

// report is a whole Report, ready to search. It is shared between requests, and never changed.
type report struct {
	Name string
	// Namespace is set for a NamespacedReport.
	Namespace string
	// Spec has no ResourceInfo: the findings are in rows.
	Spec v1alpha1.ReportSpec
	rows []row
	// Open counts the findings whose objects the run did not delete.
	Open int
	// overLimit says why blastRadiusLimit stopped the run, if it did.
	overLimit string
	version   string
}

// row is a finding in a list.
type row struct {
	scan.Finding
	// searchText is the lower-case text that a search matches against.
	searchText string
	// teamReport names the NamespacedReport that has the finding. It is empty for one in a Report.
	teamReport string
}

// Link returns the address of the finding's page.
func (r *row) Link() string {
	id := r.ID
	return link("/finding", "policy", r.Policy, "report", r.teamReport, "group", id.Group, "kind", id.Kind, "namespace", id.Namespace, "name", id.Name)
}

// reportCache keeps Reports that have not changed from being fetched and decoded for every page.
// A visitor gets only the Reports that their own list request has just returned. In RBAC, list allows reading whole objects.
type reportCache struct {
	// lock is a channel rather than a mutex, so that a cancelled request can stop waiting for it.
	lock   chan struct{}
	byName map[string]*report
}

func newReportCache() *reportCache {
	return &reportCache{lock: make(chan struct{}, 1), byName: map[string]*report{}}
}

// list returns every Report, sorted by name.
func (c *reportCache) list(ctx context.Context, v *visitor) ([]*report, error) {
	// ResourceVersion 0 is served from the API server's watch cache, which may lag a moment. A read from etcd would decode every part.
	return c.read(ctx, v, &metav1.ListOptions{LabelSelector: mainReports, ResourceVersion: "0"})
}

// latest returns one Report from a consistent read, or nil if there is none.
func (c *reportCache) latest(ctx context.Context, v *visitor, name string) (*report, error) {
	found, err := c.read(ctx, v, &metav1.ListOptions{LabelSelector: mainReports, FieldSelector: "metadata.name=" + name})
	return findReport(found, name), err
}

func (c *reportCache) read(ctx context.Context, v *visitor, which *metav1.ListOptions) ([]*report, error) {
	var heads metav1.PartialObjectMetadataList
	heads.SetGroupVersionKind(v1alpha1.GroupVersion().WithKind("ReportList"))
	if err := v.client.List(ctx, &heads, &client.ListOptions{Raw: which}); err != nil {
		return nil, listError("Reports", err)
	}
	select {
	case c.lock <- struct{}{}:
		defer func() { <-c.lock }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	all, current := make([]*report, 0, len(heads.Items)), make(map[string]*report, len(heads.Items))
	for i := range heads.Items {
		head := &heads.Items[i]
		if known := c.byName[head.Name]; known == nil || known.version != versionOf(head) {
			loaded, err := loadReport(ctx, v, head.Name)
			if apierrors.IsNotFound(err) {
				continue
			} else if err != nil {
				return nil, err
			}
			c.byName[head.Name] = loaded
		}
		all, current[head.Name] = append(all, c.byName[head.Name]), c.byName[head.Name]
	}
	if which.FieldSelector == "" {
		c.byName = current
	}
	slices.SortFunc(all, func(a, b *report) int { return strings.Compare(a.Name, b.Name) })
	return all, nil
}

func versionOf(object metav1.Object) string {
	return string(object.GetUID()) + "/" + object.GetResourceVersion()
}

func loadReport(ctx context.Context, v *visitor, name string) (*report, error) {
	whole, err := reports.NewStore(v.client, reports.Options{}).Load(ctx, name)
	switch {
	case errors.Is(err, reports.ErrMissingPart):
		whole.Spec.Complete, whole.Spec.Errors = false, append(whole.Spec.Errors, err.Error())
	case err != nil:
		return nil, err
	}
	return newReport(whole), nil
}

func newReport(whole *v1alpha1.Report) *report {
	findings := render.FromReport(whole).Findings
	made := &report{Name: whole.Name, Namespace: whole.Namespace, Spec: whole.Spec, rows: make([]row, len(findings)), version: versionOf(whole)}
	made.Spec.ResourceInfo = nil
	for i, f := range findings {
		made.rows[i] = row{Finding: f, searchText: searchText(f.ID, f.Policy, f.Reason, f.Message, f.Team, f.App, f.Impact.Risk)}
		if f.Outcome == v1alpha1.OutcomeBlocked && strings.HasPrefix(f.OutcomeDetail, run.GuardBlastRadius) {
			made.overLimit = f.OutcomeDetail
		}
		if !f.Gone() {
			made.Open++
		}
	}
	return made
}

// find returns the finding about an object, or nil. The report may be nil.
func (r *report) find(id object.ID) *row {
	if r == nil {
		return nil
	}
	if i, found := slices.BinarySearchFunc(r.rows, id, func(f row, id object.ID) int { return f.Compare(id) }); found {
		return &r.rows[i]
	}
	return nil
}

func rowsOf(reports []*report) []*row {
	var rows []*row
	for _, report := range reports {
		for i := range report.rows {
			rows = append(rows, &report.rows[i])
		}
	}
	return rows
}

func findReport(all []*report, name string) *report {
	if i, found := slices.BinarySearchFunc(all, name, func(r *report, name string) int { return strings.Compare(r.Name, name) }); found {
		return all[i]
	}
	return nil
}
