package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/impact"
	"gleaner.dev/gleaner/internal/text"
)

// Order holds the values of --sort and --group-by. The zero value keeps findings in the order of policy and identity.
type Order struct{ Sort, GroupBy string }

// Sorts returns the values that Order.Sort takes.
func Sorts() []string { return []string{"impact"} }

// Groupings returns the values that Order.GroupBy takes.
func Groupings() []string { return []string{"namespace", "team", "app", "policy"} }

// Check refuses unknown values, so that a command can do so before it scans.
func (o Order) Check() error {
	return cmp.Or(checkChoice("--sort", o.Sort, Sorts()), checkChoice("--group-by", o.GroupBy, Groupings()))
}

func checkChoice(flag, value string, choices []string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s is %q (use %s)%s", flag, value, strings.Join(choices, ", "), text.Suggest(value, choices))
}

// ordered applies the result's Order to a copy of its findings.
func (r Result) ordered(format string) Result {
	if r.Order.Sort == "" && (r.Order.GroupBy == "" || format == "json" || format == "yaml") {
		return r
	}
	r.Findings = slices.Clone(r.Findings)
	if r.Order.Sort != "" {
		slices.SortStableFunc(r.Findings, func(a, b scan.Finding) int { return compareImpact(&a, &b) })
	}
	if r.Order.GroupBy != "" {
		groups := r.groups(r.Order.GroupBy)
		r.Findings = r.Findings[:0]
		for _, group := range groups {
			r.Findings = append(r.Findings, group.findings...)
		}
	}
	return r
}

// compareImpact breaks ties in favour of high confidence, and then of age.
func compareImpact(a, b *scan.Finding) int {
	return cmp.Or(impact.Compare(a.Impact, b.Impact), falseFirst(a.Low(), b.Low()), falseFirst(a.Created.IsZero(), b.Created.IsZero()), a.Created.Compare(b.Created))
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// group is the findings that share a namespace, team, app or policy. Its name is empty for those that have none.
type group struct {
	name     string
	findings []scan.Finding
	// total has the worst risk among the findings.
	total impact.Impact
}

// groups sorts by name, or with --sort by total. The findings keep their order.
func (r Result) groups(by string) []*group {
	nameOf, byName := r.groupNamer(by), map[string]*group{}
	for i, counted := range scan.Counted(r.Findings) {
		finding := &r.Findings[i]
		name := nameOf(finding)
		if byName[name] == nil {
			byName[name] = &group{name: name}
		}
		own := byName[name]
		own.findings = append(own.findings, *finding)
		if counted {
			own.total = own.total.Plus(finding.Impact)
		}
	}
	for _, own := range byName {
		// Policies and apps overlap, so each shows all that it holds. Namespaces and teams add up to the whole.
		if by == "policy" || by == "app" {
			own.total = scan.Total(own.findings)
		}
		own.total.Risk = slices.MinFunc(own.findings, func(a, b scan.Finding) int { return impact.Compare(a.Impact, b.Impact) }).Impact.Risk
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *group) int {
		order := falseFirst(a.name == "", b.name == "")
		if r.Order.Sort != "" {
			order = cmp.Or(impact.Compare(a.total, b.total), order)
		}
		return cmp.Or(order, strings.Compare(a.name, b.name))
	})
}

func (r Result) groupNamer(by string) func(*scan.Finding) string {
	switch by {
	case "namespace":
		return func(f *scan.Finding) string { return inContext(f, f.Namespace) }
	case "team":
		return func(f *scan.Finding) string { return f.Team }
	case "app":
		return r.appNamer()
	}
	return func(f *scan.Finding) string { return f.Policy }
}

func inContext(f *scan.Finding, name string) string {
	if f.Context == "" || name == "" {
		return name
	}
	return f.Context + ": " + name
}

// appNamer tells apart apps of one name in different namespaces. A name with a slash already has its namespace.
// A cluster-scoped object joins the app of its name if there is only one.
func (r Result) appNamer() func(*scan.Finding) string {
	homes := map[string]string{}
	for i := range r.Findings {
		if f := &r.Findings[i]; f.App != "" && f.Namespace != "" {
			if home, known := homes[inContext(f, f.App)]; !known {
				homes[inContext(f, f.App)] = f.Namespace
			} else if home != f.Namespace {
				homes[inContext(f, f.App)] = ""
			}
		}
	}
	return func(f *scan.Finding) string {
		if f.App == "" || strings.Contains(f.App, "/") {
			return inContext(f, f.App)
		}
		return inContext(f, strings.TrimPrefix(cmp.Or(f.Namespace, homes[inContext(f, f.App)])+"/"+f.App, "/"))
	}
}

// heading gives a line such as "Team payments: 12 findings, 1.5Ti storage".
func (g *group) heading(by string) string {
	return text.Line(strings.TrimSuffix(g.title(by)+": "+text.Count(len(g.findings), "finding")+", "+g.total.Amounts(), ", "))
}

func (g *group) title(by string) string {
	if g.name == "" {
		return "No " + by
	}
	return strings.ToUpper(by[:1]) + by[1:] + " " + g.name
}

// GroupTotals gives a line for each group of --group-by.
func (r Result) GroupTotals() []string {
	if r.Order.GroupBy == "" {
		return nil
	}
	var lines []string
	for _, group := range r.groups(r.Order.GroupBy) {
		lines = append(lines, group.heading(r.Order.GroupBy))
	}
	return lines
}

// Totals gives a line with the sums of all findings, or "" if none has a size.
func (r Result) Totals() string {
	if amounts := r.tally().total.Amounts(); amounts != "" {
		return "Total: " + amounts + "."
	}
	return ""
}
