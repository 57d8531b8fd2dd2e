package notify

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan/impact"
	"gleaner.dev/gleaner/reports"
)

// maxPiled is how many of a namespace's deleted objects are remembered by name, for one Cleaner.
const maxPiled = 2 * maxListed

// book is what a digest remembers of one Cleaner. Open findings are not in it: a digest reads them from the Report, so
// that it never tells of one that has been resolved since.
type book struct {
	Series  string `json:"series"`
	Cleaner string `json:"cleaner"`
	// Heard and Done are by namespace. The empty name has what only the Secret's own channel gets.
	Heard map[string]heard `json:"heard"`
	Done  map[string]*pile `json:"done"`
	// Missed are runs that could not be recorded while their Report lasted.
	Missed []v1alpha1.MissedRun `json:"missed,omitempty"`
	// Recorded is the fingerprint of the last actions that were added to Done, and Runs counts such additions.
	Recorded string `json:"recorded,omitempty"`
	Runs     int    `json:"runs,omitempty"`
	// Hurried is the fingerprint of the findings for which an early digest was last asked.
	Hurried string `json:"hurried,omitempty"`
}

// heard is what a destination knows of one namespace's open findings.
type heard struct {
	To       string    `json:"to,omitempty"`
	ScanTime time.Time `json:"scanTime"`
	// Fates has the distinct values of fateOf. With ScanTime, that tells news apart without an entry for each finding.
	Fates map[string]waiting `json:"fates,omitempty"`
	// Problems is the fingerprint of the Cleaner's errors.
	Problems string `json:"problems,omitempty"`
}

// waiting sums up the findings of one fate that a later run will act on. If either value grows, another has joined them.
type waiting struct {
	Count int       `json:"count,omitempty"`
	Last  time.Time `json:"last,omitzero"`
}

func fatesOf(findings []v1alpha1.ResourceInfo) map[string]waiting {
	fates := map[string]waiting{}
	for i := range findings {
		finding := &findings[i]
		group := fates[fateOf(finding)]
		if finding.Outcome.Waits() {
			group.Count++
		}
		if hasActionDate(finding) && finding.ActAt.After(group.Last) {
			group.Last = finding.ActAt.UTC()
		}
		fates[fateOf(finding)] = group
	}
	return fates
}

// exceptGrown forgets the fates that an older finding has come to share, as when maxPerRun quarantines a few in each run.
func (h heard) exceptGrown(now map[string]waiting) heard {
	h.Fates = maps.Clone(h.Fates)
	maps.DeleteFunc(h.Fates, func(fate string, then waiting) bool {
		return now[fate].Count > then.Count || now[fate].Last.After(then.Last)
	})
	return h
}

// fateOf is a finding's outcome, with the day on which it is due.
func fateOf(finding *v1alpha1.ResourceInfo) string {
	if hasActionDate(finding) {
		return string(finding.Outcome) + " " + finding.ActAt.UTC().Format(time.DateOnly)
	}
	return string(finding.Outcome)
}

func (h heard) knows(finding *v1alpha1.ResourceInfo) bool {
	found := reports.Finding("", finding)
	_, told := h.Fates[fateOf(finding)]
	return told && !found.FirstSeen.After(h.ScanTime) && !found.WaitingSince.After(h.ScanTime)
}

// pile holds what runs did in one namespace since its last digest, because the next Report no longer lists it.
type pile struct {
	Deeds    []deed                   `json:"deeds,omitempty"`
	Unlisted map[v1alpha1.Outcome]int `json:"unlisted"`
	// Backups are those of the newest runs, wherever they acted. Only the pile of no namespace has any.
	Backups []string `json:"backups,omitempty"`
}

func (p *pile) isEmpty() bool { return len(p.Deeds)+len(p.Unlisted)+len(p.Backups) == 0 }

func (b *book) pileOf(namespace string) *pile {
	if b.Done[namespace] == nil {
		b.Done[namespace] = &pile{Unlisted: map[v1alpha1.Outcome]int{}}
	}
	return b.Done[namespace]
}

// deed is an object that a run acted on.
type deed struct {
	Entry  v1alpha1.ResourceInfo `json:"entry"`
	Backup string                `json:"backup,omitempty"`
	// Run is the book's count of runs when the deed was added.
	Run int `json:"run"`
}

// isDeed is false for an object that was already terminating, which every run lists again.
func isDeed(finding *v1alpha1.ResourceInfo) bool {
	return finding.Outcome.Acted() && finding.OutcomeDetail != reports.AlreadyTerminatingDetail
}

// deedsOf returns a run's deeds by namespace, as each namespace's team may see them.
func deedsOf(cleaner *v1alpha1.Cleaner, report *v1alpha1.Report) map[string][]deed {
	deeds := map[string][]deed{}
	add := func(namespace string, entry v1alpha1.ResourceInfo) {
		entry.Message, entry.FullResource, entry.Resource.AsObject = "", nil, false
		deeds[namespace] = append(deeds[namespace], deed{Entry: entry, Backup: report.Spec.Backup})
	}
	acted := false
	for _, entry := range report.Spec.ResourceInfo {
		// Only an administrator can restore an object that is in use.
		if acted = acted || isDeed(&entry); isDeed(&entry) && (entry.Namespace == "" || reports.IsUnrestored(&entry)) {
			add("", entry)
		}
	}
	if !acted {
		return nil
	}
	for namespace, share := range reports.Shares(cleaner, report) {
		for _, entry := range share.Spec.ResourceInfo {
			if isDeed(&entry) {
				add(namespace, entry)
			}
		}
	}
	return deeds
}

// record adds a run's deeds once, however often it is called for that run.
func (b *book) record(actions, backup string, deeds map[string][]deed) {
	if len(deeds) == 0 || actions == b.Recorded {
		return
	}
	b.Recorded = actions
	b.Runs++
	if backup != "" && !slices.Contains(b.pileOf("").Backups, backup) {
		// One more than a digest lists tells it that there are others.
		own := b.pileOf("")
		own.Backups = append(own.Backups[max(0, len(own.Backups)-maxUndoCommands):], backup)
	}
	for namespace, added := range deeds {
		done := b.pileOf(namespace)
		// A run that continues an interrupted one lists its objects again.
		again := map[string]bool{}
		for i := range added {
			again[identity(&added[i].Entry)], added[i].Run = true, b.Runs
		}
		done.Deeds = append(slices.DeleteFunc(done.Deeds, func(old deed) bool { return again[identity(&old.Entry)] }), added...)
	}
}

func identity(finding *v1alpha1.ResourceInfo) string {
	return finding.Kind + "/" + finding.Namespace + "/" + finding.Name + "/" + finding.UID
}

// trim keeps the objects that need restoring and the largest by name, and counts the others.
func (p *pile) trim(listed int) {
	if len(p.Deeds) <= listed {
		return
	}
	slices.SortStableFunc(p.Deeds, func(a, b deed) int {
		return cmp.Or(cmp.Compare(min(urgencyRank(&a.Entry), 0), min(urgencyRank(&b.Entry), 0)), largestFirst(&a.Entry, &b.Entry))
	})
	for _, dropped := range p.Deeds[listed:] {
		p.Unlisted[dropped.Entry.Outcome]++
	}
	p.Deeds = p.Deeds[:listed]
}

func largestFirst(a, b *v1alpha1.ResourceInfo) int {
	return cmp.Or(impact.CompareSizes(impactOf(a), impactOf(b)), impact.Compare(impactOf(a), impactOf(b)))
}

// told notes that a part has been delivered. What runs have added since the part was read stays.
func (b *book) told(p *part) {
	if p.next != nil {
		if b.Heard[p.namespace] = *p.next; len(p.next.Fates) == 0 && p.next.Problems == "" {
			delete(b.Heard, p.namespace)
		}
	}
	for _, run := range p.missed {
		b.Missed = slices.DeleteFunc(b.Missed, func(other v1alpha1.MissedRun) bool { return other.Time.Equal(&run.Time) && other.Runs == run.Runs })
	}
	done := b.Done[p.namespace]
	if done == nil {
		return
	}
	done.Deeds = slices.DeleteFunc(done.Deeds, func(each deed) bool { return each.Run <= p.runs })
	for outcome, count := range p.done.Unlisted {
		if done.Unlisted[outcome] -= count; done.Unlisted[outcome] <= 0 {
			delete(done.Unlisted, outcome)
		}
	}
	done.Backups = slices.DeleteFunc(done.Backups, func(backup string) bool { return slices.Contains(p.done.Backups, backup) })
	if done.isEmpty() {
		delete(b.Done, p.namespace)
	}
}
