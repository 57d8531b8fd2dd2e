package scan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan/refs"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/source/audit"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/lua"
)

// This file decides what Options.NamespaceOnly reads, and which gaps it accepts. outside.go lowers the findings that the
// unread part of the cluster could prove wrong.

// Only returns the namespace outside which nothing is read, or "".
func (o *Options) Only() string {
	if !o.NamespaceOnly {
		return ""
	}
	return o.Namespace
}

// Within returns an engine that sees only one namespace, for the reads that follow a scan with Options.NamespaceOnly.
func (e *Engine) Within(namespace string) *Engine {
	confined := e.WithSource(source.Within(e.Source, namespace))
	if e.Audit != nil {
		confined.Audit = func(ctx context.Context) (*audit.Summary, error) {
			summary, err := e.Audit(ctx)
			return summary, unlessForbidden(err)
		}
	}
	return confined
}

// unlessForbidden drops the refusal to read the audit summary, which is in the controller's namespace.
func unlessForbidden(err error) error {
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

// unseen is what a job that reads one namespace has left unread.
type unseen struct {
	// evidence names the kinds that the script compares its candidates with, and whose objects are all outside.
	evidence []string
	// forbidden has the kinds that the account may not list in the namespace.
	forbidden []object.GroupKind
	// usersForbidden has those of them whose objects could use a finding.
	usersForbidden []string
	// candidatesOutside means that a selector asks for candidates that cannot be in the namespace.
	candidatesOutside bool
}

// confine limits the lists of a pass to its one namespace, if it has one. Selectors have asked for nothing outside it.
func (p *pass) confine(listRequests []listRequest) []listRequest {
	only := p.options.Only()
	if only == "" {
		return listRequests
	}
	listRequests = slices.DeleteFunc(listRequests, func(wanted listRequest) bool { return !wanted.Kind.Namespaced })
	for i := range listRequests {
		listRequests[i].Namespace = only
	}
	return listRequests
}

// leavesOutside reports whether all objects of a kind that a selector asks for are outside the one namespace.
func (j *job) leavesOutside(s *selector, kind source.Kind) bool {
	only := j.pass.options.Only()
	elsewhere := s.Namespace != "" && s.Namespace != only
	if only == "" || kind.Namespaced && !elsewhere && s.namespaceLabels == nil {
		return false
	}
	switch mayBeEvidence := s.narrowedTo == ""; {
	case !mayBeEvidence || kind.Namespaced && !elsewhere:
	case s.Kind != v1alpha1.Wildcard:
		j.unseen.evidence = append(j.unseen.evidence, kind.Kind)
	// A script that asks gleaner.complete knows that its wildcard lacks the cluster-scoped kinds.
	case elsewhere || j.judgesUse() && !strings.Contains(j.spec.ResourcePolicySet.AggregatedSelection, "complete("):
		j.unseen.evidence = append(j.unseen.evidence, "resource")
	}
	outside := !kind.Namespaced || elsewhere && s.namespaceLabels == nil
	j.unseen.candidatesOutside = j.unseen.candidatesOutside || outside && !s.Evidence
	return outside
}

// excuses reports whether a gap leaves the scan of one namespace complete, and records it if so. No built-in role lists
// every kind of a namespace, so such a refusal lowers findings instead. It stays an error for a kind that the Cleaner names
// as its candidates, and for one that even the role view can list.
func (j *job) excuses(failure gap) bool {
	if j.pass.options.Only() == "" || !apierrors.IsForbidden(failure.err) || j.skip.has(failure.kind) {
		return false
	}
	if failure.namespaceMarks {
		return true // checkOwnNamespace reports it.
	}
	if viewerLists(failure.kind) {
		return false
	}
	named := false
	for feed := range j.feeds(lua.Selection{}) {
		if s := feed.selector; feed.kind.GroupKind == failure.kind && s.Kind != v1alpha1.Wildcard {
			if named = true; !s.Evidence {
				return false
			}
		}
	}
	mayUse := refs.MayUseOthers(j.pass.engine.Packs(), failure.kind)
	if named || mayUse {
		j.unseen.forbidden = append(j.unseen.forbidden, failure.kind)
	}
	if named || mayUse && j.judgesUse() {
		j.unseen.usersForbidden = append(j.unseen.usersForbidden, failure.name())
	}
	return true
}

// viewerLists reports whether the built-in role view has listed a kind in every version of Kubernetes.
func viewerLists(kind object.GroupKind) bool {
	switch kind.String() {
	case "Pod", "ConfigMap", "Service", "ServiceAccount", "PersistentVolumeClaim", "ReplicationController",
		"Deployment.apps", "ReplicaSet.apps", "StatefulSet.apps", "DaemonSet.apps", "Job.batch", "CronJob.batch",
		"HorizontalPodAutoscaler.autoscaling", "PodDisruptionBudget.policy", "Ingress.networking.k8s.io", "NetworkPolicy.networking.k8s.io":
		return true
	}
	return false
}

// limitView tells a script that it sees one namespace. A selector that also matches elsewhere is then not complete, so
// that no script takes an owner or an inventory in another namespace for missing.
func (j *job) limitView(view *lua.View, selectorName string) {
	view.Namespace, view.CompleteInNamespace = j.pass.options.Only(), view.Complete
	for _, s := range j.selectors {
		pinned := s.Namespace == view.Namespace && s.namespaceLabels == nil
		if view.Namespace != "" && selectorName != "" && s.Name == selectorName && s.installed && !pinned {
			view.Complete = false
		}
	}
}

// reportNamespaceOnly adds what a job that reads one namespace has to say of its limits, and lowers its findings.
func (j *job) reportNamespaceOnly() {
	only := j.pass.options.Only()
	if only == "" || !j.planned {
		return
	}
	if j.ctx.Err() == nil {
		j.checkOwnNamespace(only)
	}
	readsCandidates := false
	for range j.feeds(lua.Selection{Candidates: true}) {
		readsCandidates = true
	}
	if j.unseen.candidatesOutside && !readsCandidates {
		j.warn("only the namespace " + only + " is read, so selectors of cluster-scoped kinds and of other namespaces select nothing")
	}
	for _, kind := range j.unseen.forbidden {
		j.result.unlisted = append(j.result.unlisted, kind.String())
	}
	if len(j.result.unlisted) > 0 {
		j.warn(unlistedWarning(j.result.unlisted))
	}
	j.lowerWhatOutsidersMayUse()
}

// checkOwnNamespace fails a job that cannot tell whether its Namespace has a keep mark.
func (j *job) checkOwnNamespace(name string) {
	switch err, kind := j.pass.namespaces.get(name).err, namespaceKind().GroupKind; {
	case err == nil:
	case apierrors.IsForbidden(err) && !j.skip.has(kind):
		j.fail(CauseForbidden, "forbidden to get the Namespace %s, which may be marked to be kept: grant get on namespaces in it, as the role view does", name)
	default:
		j.noteGap(gap{kind: kind, err: err, namespaceMarks: true})
	}
}

func unlistedWarning(kinds []string) string {
	return fmt.Sprintf("forbidden to list %s in this namespace: findings that depend on them are low or missing, until an administrator grants list on all resources there",
		text.Some(sortedSet(kinds), namesShown))
}

// unifyUnlisted gives all results of one scan the same warning of unlisted kinds, so that it is shown once.
func unifyUnlisted(results []*Result) {
	var all []string
	for _, result := range results {
		all = append(all, result.unlisted...)
	}
	for _, result := range results {
		if i := slices.Index(result.Warnings, unlistedWarning(result.unlisted)); i >= 0 {
			result.Warnings[i] = unlistedWarning(all)
		}
	}
}
