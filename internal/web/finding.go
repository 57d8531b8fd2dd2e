package web

import (
	"cmp"
	"net/http"
	"strings"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/output/render"
	"gleaner.dev/gleaner/internal/text"
)

type findingPage struct {
	*liveRow
	// OfTeam means that the finding is from a NamespacedReport, and Shared that this is a share of a Cleaner's.
	OfTeam, Shared bool
	// List is the address of the list that has the finding.
	List string
	// Backup is the ID of the run's backup, and BackupLink is set if the visitor may open it.
	Backup, BackupLink string
	// Others are other policies' findings about the same object.
	Others   []*row
	Commands []command
}

type command struct{ Purpose, Line string }

func (h *handler) finding(r request) (view, error) {
	query := r.URL.Query()
	id := idIn(query)
	page := findingPage{OfTeam: query.Has("report") || !r.seesCluster(), List: "/findings"}
	reports, err := h.reportsAbout(r, id, page.OfTeam)
	if err != nil {
		return view{}, err
	}
	var own *report
	for _, report := range reports {
		switch found := report.find(id); {
		case found == nil:
		case own == nil && (report.Name == query.Get("report") || !query.Has("report") && report.Policy() == query.Get("policy")):
			own, page.liveRow = report, r.liveRows([]*row{found})[0]
		default:
			page.Others = append(page.Others, found)
		}
	}
	if own == nil {
		return view{}, refuse(http.StatusNotFound, "the last run of that policy did not find this object: it is gone, in use again, or kept")
	}
	r.offerKeep([]*liveRow{page.liveRow})
	if page.Shared, page.Backup = own.Shared(), own.Spec.Backup; page.Backup != "" && r.may(listSecrets(cmp.Or(own.Namespace, h.Namespace))) {
		page.BackupLink = backupLink(page.Backup, own.Namespace, "")
	}
	answer := view{template: "finding", title: id.String(), section: "findings"}
	if !page.Gone() {
		page.Commands = commands(id, h.ClusterFlags, !page.OfTeam)
	}
	if page.OfTeam {
		answer.section, page.List = "team", "/team"
	} else if !page.Gone() {
		// A team member gets no evidence, because gathering it reads the whole cluster.
		answer.late = func(send sendPart) { send("evidence", h.gatherEvidence(r, &page.Finding)) }
	}
	answer.data = page
	return answer, nil
}

func (h *handler) reportsAbout(r request, id object.ID, ofTeam bool) ([]*report, error) {
	if !ofTeam {
		return h.reports.list(r.Context(), r.visitor)
	}
	if err := h.checkNamespace(r, id.Namespace); err != nil {
		return nil, err
	}
	return r.namespacedReports(id.Namespace)
}

// commands returns the shell commands that the page offers. It offers none if the name has control characters or looks like a flag.
func commands(id object.ID, clusterFlags string, wholeCluster bool) []command {
	target := render.KubectlName(id)
	if id.Namespace != "" {
		target += " -n " + text.ShellWord(id.Namespace)
	}
	target += clusterFlags
	if text.Line(target) != target || strings.HasPrefix(target, "-") {
		return nil
	}
	offered := []command{{"Keep it from a terminal, and leave it out of all findings", "gleaner keep " + target + " --reason TEXT"}}
	if wholeCluster {
		offered = append(offered, command{"See the evidence in a terminal", "gleaner explain " + target})
	}
	return append(offered, command{"Delete it with kubectl, which skips the guards and makes no backup", "kubectl delete " + target})
}
