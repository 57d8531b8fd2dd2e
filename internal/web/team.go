package web

import (
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan/impact"
	"gleaner.dev/gleaner/internal/text"
)

const (
	// maxLiveLists bounds the lists, one for a kind in a namespace, by which a team's page compares its findings with the cluster.
	// The findings that it shows are compared in any case.
	maxLiveLists = 200
	// topDue is how many deletions the page lists before its findings. A filter shows them all.
	topDue = 10
)

// teamPage shows the findings of the visitor's namespaces, by app.
type teamPage struct {
	selection
	// Path is the page's own address, and Where names its namespaces.
	Path, Where string
	// AsksForNamespace offers a field for a namespace that the dashboard could not find by itself.
	AsksForNamespace bool
	// BackupsLink leads to the backups of the chosen namespace. An administrator's menu has only the controller's.
	BackupsLink string
	Failing     []failingPolicy

	// These count the findings that pass the filters, on all pages.
	Open, Kept, DueCount int
	Total                impact.Impact
	// Due has the first objects that are deleted within a week. OnlyDue means that Apps has no others.
	Due     []dueRow
	OnlyDue bool
	DueLink string

	Apps  []appGroup
	Pager pager
	// Deleted has the first objects that the last runs removed.
	Deleted      []*liveRow
	DeletedCount int
	Forms        []*keepForm
}

// failingPolicy is a NamespacedCleaner that fails, or a share of an incomplete run, which has no Errors.
type failingPolicy struct {
	Policy, Namespace string
	Errors            []cleanerError
}

type dueRow struct {
	*liveRow
	// At is zero if the next runs may delete the object.
	At time.Time
}

// appGroup has the findings of one app in one namespace. Count and Total cover all of them, and Rows those on this page.
type appGroup struct {
	Namespace, App string
	Count          int
	Total          impact.Impact
	Rows           []*liveRow
	all            []*row
}

// byAudience serves an address with one page for administrators, and with the team's page for everyone else.
func (h *handler) byAudience(cluster func(request) (view, error)) func(request) (view, error) {
	return func(r request) (view, error) {
		if r.seesCluster() {
			return cluster(r)
		}
		return h.team(r)
	}
}

func (h *handler) team(r request) (view, error) {
	query := r.URL.Query()
	namespaces, err := h.ownNamespaces(r)
	if chosen := query.Get("namespace"); err == nil && chosen != "" {
		namespaces, err = []string{chosen}, h.checkNamespace(r, chosen)
	}
	if err != nil {
		return view{}, err
	}
	reports, err := h.teamReports(r)
	if err != nil {
		return view{}, err
	}
	cleaners, err := r.teamCleaners(namespaces)
	if err != nil {
		return view{}, err
	}
	page := teamPage{Path: r.URL.Path, Where: "All namespaces", OnlyDue: query.Get("due") != "", DueLink: relink(r.URL.Path, query, "due", "week")}
	if namespaces[0] != metav1.NamespaceAll {
		page.Where = text.Some(namespaces, 6)
	}
	page.AsksForNamespace = h.controller == nil && !r.seesCluster()
	if chosen := query.Get("namespace"); chosen != "" && r.may(listSecrets(chosen)) {
		page.BackupsLink = link("/backups", "namespace", chosen)
	}
	page.Failing = failingPolicies(reports, cleaners, query.Get("namespace"))
	due := dueThisWeek(reports, cleaners)
	fields := slices.DeleteFunc(filterFields(), func(f field) bool { return !slices.Contains([]string{"namespace", "app", "policy", "kind"}, f.Name) })
	rows := rowsOf(reports)
	live := readTeamRows(r, rows, due)
	rows = page.narrow(rows, fields, query, r.search())
	if page.OnlyDue {
		rows = slices.DeleteFunc(rows, func(row *row) bool {
			_, isDue := due[row]
			return !isDue || live[row] != nil && !live[row].Open()
		})
	}
	page.fill(r, rows, due, live)
	return view{template: "team", title: "Findings", section: "team", data: page}, nil
}

// readTeamRows compares findings with the cluster, first those that are due and then the largest. Few policies name an app,
// so it fills that in from the labels. It may change the rows, which belong to this request alone.
func readTeamRows(r request, rows []*row, due map[*row]time.Time) map[*row]*liveRow {
	notDue := func(row *row) int {
		if _, isDue := due[row]; isDue {
			return 0
		}
		return 1
	}
	var wanted []*row
	chosen, lists := r.URL.Query().Get("namespace"), map[object.ID]bool{}
	for _, row := range slices.SortedFunc(slices.Values(rows), func(a, b *row) int { return cmp.Or(notDue(a)-notDue(b), largestFirst(a, b)) }) {
		list := object.ID{Group: row.Group, Kind: row.Kind, Namespace: row.Namespace}
		if cmp.Or(chosen, row.Namespace) == row.Namespace && (lists[list] || len(lists) < maxLiveLists) {
			lists[list], wanted = true, append(wanted, row)
		}
	}
	live := map[*row]*liveRow{}
	for _, now := range r.liveRows(wanted) {
		if live[now.row] = now; now.App == "" {
			now.App, now.searchText = now.labelledApp, now.searchText+"\n"+strings.ToLower(now.labelledApp)
		}
	}
	return live
}

func (p *teamPage) fill(r request, rows []*row, due map[*row]time.Time, live map[*row]*liveRow) {
	var standing, deleted, dueRows []*row
	for _, row := range rows {
		if _, isDue := due[row]; isDue {
			dueRows = append(dueRows, row)
		}
		if row.Gone() {
			deleted = append(deleted, row)
		} else {
			standing = append(standing, row)
		}
	}
	slices.SortStableFunc(dueRows, func(a, b *row) int { return cmp.Or(due[a].Compare(due[b]), largestFirst(a, b)) })
	groups := groupByApp(standing)
	standing = standing[:0]
	for _, group := range groups {
		standing = append(standing, group.all...)
	}
	p.Pager, p.DeletedCount = newPager(p.Path, r.URL.Query(), len(standing)), len(deleted)
	visible := onPage(standing, p.Pager)

	for _, row := range r.liveRows(slices.DeleteFunc(slices.Concat(visible, firstPage(deleted)), func(row *row) bool { return live[row] != nil })) {
		live[row.row] = row
	}
	lookUp := func(row *row) *liveRow {
		if live[row] == nil {
			live[row] = &liveRow{row: row}
		}
		return live[row]
	}

	open := slices.DeleteFunc(slices.Clone(standing), func(row *row) bool { return !lookUp(row).Open() })
	p.Open, p.Kept, p.Total = len(open), len(standing)-len(open), openTotal(open)
	var offered []*liveRow
	counted := map[object.ID]bool{}
	for _, row := range dueRows {
		if shown := lookUp(row); shown.Open() && !counted[row.ID] {
			counted[row.ID] = true
			if len(p.Due) < topDue {
				p.Due, offered = append(p.Due, dueRow{shown, due[row]}), append(offered, shown)
			}
		}
	}
	p.DueCount = len(counted)
	for _, row := range firstPage(deleted) {
		p.Deleted = append(p.Deleted, lookUp(row))
	}
	for _, group := range groups {
		for ; len(visible) > 0 && visible[0].Namespace == group.Namespace && visible[0].App == group.App; visible = visible[1:] {
			group.Rows = append(group.Rows, lookUp(visible[0]))
		}
		if len(group.Rows) > 0 {
			p.Apps, offered = append(p.Apps, *group), append(offered, group.Rows...)
		}
	}
	p.Forms = r.offerKeep(slices.DeleteFunc(offered, func(row *liveRow) bool { return !row.Open() }))
}

func largestFirst(a, b *row) int {
	return cmp.Or(impact.CompareSizes(a.Impact, b.Impact), impact.Compare(a.Impact, b.Impact), a.Compare(b.ID))
}

// groupByApp puts the largest app first, and the largest finding first within each.
func groupByApp(rows []*row) []*appGroup {
	var groups []*appGroup
	byName := map[[2]string]*appGroup{}
	for _, row := range slices.SortedStableFunc(slices.Values(rows), largestFirst) {
		name := [2]string{row.Namespace, row.App}
		if byName[name] == nil {
			byName[name] = &appGroup{Namespace: row.Namespace, App: row.App}
			groups = append(groups, byName[name])
		}
		byName[name].all = append(byName[name].all, row)
	}
	for _, group := range groups {
		group.Count, group.Total = len(group.all), openTotal(group.all)
	}
	slices.SortStableFunc(groups, func(a, b *appGroup) int {
		return cmp.Or(impact.CompareSizes(a.Total, b.Total), impact.Compare(a.all[0].Impact, b.all[0].Impact), b.Count-a.Count)
	})
	return groups
}
