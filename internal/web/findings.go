package web

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/impact"
	"gleaner.dev/gleaner/internal/text"
)

// clusterScope is the filter value for cluster-scoped objects. No namespace can have this name.
const clusterScope = "(cluster)"

// field is something that findings can be filtered by.
type field struct {
	Name, Label string
	value       func(*row) string
}

func filterFields() []field {
	return []field{
		{"policy", "Policy", func(r *row) string { return r.Policy }},
		{"namespace", "Namespace", func(r *row) string { return cmp.Or(r.Namespace, clusterScope) }},
		{"team", "Team", func(r *row) string { return r.Team }},
		{"app", "App", func(r *row) string { return r.App }},
		{"kind", "Kind", func(r *row) string { return r.Kind }},
		{"confidence", "Confidence", func(r *row) string { return string(r.Confidence) }},
		{"outcome", "Outcome", func(r *row) string { return string(r.Outcome) }},
	}
}

type sortColumn struct {
	name, label string
	compare     func(a, b *row) int
}

// sortColumns returns the columns of the table, each with its sort order.
func sortColumns() []sortColumn {
	return []sortColumn{
		{"name", "Object", func(a, b *row) int { return strings.Compare(a.Name, b.Name) }},
		{"namespace", "Namespace", func(a, b *row) int { return strings.Compare(a.Namespace, b.Namespace) }},
		{"policy", "Policy", func(a, b *row) int { return strings.Compare(a.Policy, b.Policy) }},
		{"reason", "Why", func(a, b *row) int { return strings.Compare(a.Reason, b.Reason) }},
		{"outcome", "Outcome", func(a, b *row) int { return cmp.Compare(a.Outcome, b.Outcome) }},
		{"impact", "Impact", func(a, b *row) int { return impact.Compare(a.Impact, b.Impact) }},
		{"seen", "First seen", func(a, b *row) int { return a.FirstSeen.Compare(b.FirstSeen) }},
	}
}

// selection is the search and the filters of a list of findings.
type selection struct {
	Search  search
	Filters []filter
	// All counts the findings before any filter.
	All      int
	Filtered bool
}

type findingsPage struct {
	selection
	Sort    string
	Columns []sortLink
	Rows    []*row
	// Shown has the Rows as they are now, and Forms their forms.
	Shown []*liveRow
	Forms []*keepForm
	// OnlyOpen leaves out the objects that the last runs removed. Removed counts those, and AllLink shows them.
	OnlyOpen   bool
	Removed    int
	AllLink    string
	Outcomes   []outcomeCount
	Incomplete []string
	Pager      pager
	// Total is that of the open findings that pass the filters, on all pages.
	Total impact.Impact
}

// filter is a drop-down list with the values that a field has among the findings.
type filter struct {
	field
	Chosen string
	Values []string
}

type sortLink struct {
	Label, Link string
	// Direction is the value of aria-sort.
	Direction string
}

func (h *handler) findings(r request) (view, error) {
	reports, err := h.reports.list(r.Context(), r.visitor)
	if err != nil {
		return view{}, err
	}
	page := newFindingsPage(reports, r.URL.Query(), r.search())
	page.Shown = r.liveRows(page.Rows)
	page.Forms = r.offerKeep(slices.DeleteFunc(slices.Clone(page.Shown), func(row *liveRow) bool { return !row.Open() }))
	return view{template: "findings", title: "Findings", section: "findings", data: page}, nil
}

func newFindingsPage(reports []*report, query url.Values, wanted search) findingsPage {
	page := findingsPage{Sort: cmp.Or(query.Get("sort"), "policy"), OnlyOpen: query.Get("show") == "open"}
	for _, report := range reports {
		if !report.Spec.Complete {
			page.Incomplete = append(page.Incomplete, report.Name)
		}
	}
	rows := page.narrow(rowsOf(reports), filterFields(), query, wanted)
	if page.OnlyOpen {
		all := len(rows)
		rows = slices.DeleteFunc(rows, func(r *row) bool { return r.Gone() })
		page.Removed, page.AllLink = all-len(rows), relink("/findings", query, "show", "")
		for _, report := range reports {
			page.All -= report.Removed()
		}
	}
	page.Total, page.Outcomes = openTotal(rows), tally(rows, query)
	page.sort(rows, query)
	page.Pager = newPager("/findings", query, len(rows))
	page.Rows = onPage(rows, page.Pager)
	return page
}

func openTotal(rows []*row) impact.Impact {
	var sized []scan.Finding
	for _, row := range rows {
		if row.Impact.Sized() && !row.Gone() {
			sized = append(sized, row.Finding)
		}
	}
	return scan.Total(sized)
}

func newFilter(field field, chosen string, rows []*row) filter {
	values, last := map[string]bool{chosen: true}, ""
	for _, row := range rows {
		if value := field.value(row); value != last {
			values[value], last = true, value
		}
	}
	delete(values, "")
	return filter{field: field, Chosen: chosen, Values: slices.Sorted(maps.Keys(values))}
}

// narrow fills in the selection from an address, and returns the rows that pass it.
func (s *selection) narrow(rows []*row, fields []field, query url.Values, wanted search) []*row {
	s.Search, s.All = wanted, len(rows)
	for _, field := range fields {
		s.Filters = append(s.Filters, newFilter(field, query.Get(field.Name), rows))
	}
	for _, filter := range s.Filters {
		if filter.Chosen != "" {
			s.Filtered = true
			rows = slices.DeleteFunc(rows, func(r *row) bool { return filter.value(r) != filter.Chosen })
		}
	}
	if wanted.Active() {
		s.Filtered = true
		rows = slices.DeleteFunc(rows, func(r *row) bool { return !wanted.matches(r.ID, r.searchText) })
	}
	return rows
}

// sort orders the rows by a column, descending if its name starts with a minus. The sort is stable, so pages do not overlap.
func (p *findingsPage) sort(rows []*row, query url.Values) {
	name, down := strings.CutPrefix(p.Sort, "-")
	for _, order := range sortColumns() {
		column, next := sortLink{Label: order.label}, order.name
		switch {
		case order.name != name:
		case down:
			column.Direction = "descending"
			slices.SortStableFunc(rows, func(a, b *row) int { return order.compare(b, a) })
		default:
			column.Direction, next = "ascending", "-"+order.name
			slices.SortStableFunc(rows, order.compare)
		}
		column.Link = relink("/findings", query, "sort", next)
		p.Columns = append(p.Columns, column)
	}
}

// IncompleteNames lists a few of the policies whose last run was incomplete.
func (p findingsPage) IncompleteNames() string { return text.Some(p.Incomplete, 5) }
