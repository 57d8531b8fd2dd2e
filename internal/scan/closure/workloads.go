package closure

import (
	"context"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
)

// runningWorkload finds a member that runs Pods and does not come from the root's own template. Such a member blocks
// the deletion: nothing refers to a database that an operator runs, for example, so a lack of references does not show
// that its owner is unused.
func (g *graph) runningWorkload(ctx context.Context, root *scan.Finding, members []edge) string {
	for _, member := range members {
		n := member.to
		if n.transient || !isWorkload(n.GroupKind()) {
			continue
		}
		running := false
		own, err := g.comesFromTemplate(ctx, root, n)
		if err == nil && !own {
			err = g.readWhole(ctx, n.ID, func(obj *object.Object) { running = wantsPods(obj) })
		}
		switch {
		case err != nil:
			return g.wordGaps(fmt.Sprintf("it would take %s, and whether that runs is unknown", n.ID), []error{err}, n.Namespace).message
		case running:
			return fmt.Sprintf("it would take %s, which has replicas", n.ID)
		}
	}
	return ""
}

func isWorkload(kind object.GroupKind) bool {
	return isMadeFromTemplates(kind) || slices.Contains([]string{"Deployment.apps", "StatefulSet.apps", "DaemonSet.apps"}, kind.String())
}

func isMadeFromTemplates(kind object.GroupKind) bool {
	return slices.Contains([]string{"ReplicaSet.apps", "ReplicationController", "Job.batch", "Pod"}, kind.String())
}

// comesFromTemplate reports whether the root created a workload from its own Pod template. Any root with
// spec.template.spec.containers counts, so a custom workload such as a Rollout does too.
func (g *graph) comesFromTemplate(ctx context.Context, root *scan.Finding, workload *node) (own bool, err error) {
	if workload.controller().uid != root.UID || !isMadeFromTemplates(workload.GroupKind()) {
		return false, nil
	}
	if kind := root.GroupKind().String(); kind == "Deployment.apps" || kind == "CronJob.batch" {
		return true, nil
	}
	err = g.readWhole(ctx, root.ID, func(obj *object.Object) { own = obj.Field("spec").Get("template.spec.containers").IsArray() })
	return own, err
}

func wantsPods(workload *object.Object) bool {
	spec, status := workload.Field("spec"), workload.Field("status")
	switch workload.Kind {
	case "DaemonSet":
		return true
	case "Pod":
		return !slices.Contains([]string{"Succeeded", "Failed"}, status.Get("phase").Str)
	case "Job":
		return !spec.Get("suspend").Bool() && !slices.ContainsFunc(status.Get("conditions").Array(), func(condition gjson.Result) bool {
			return condition.Get("status").Str == "True" && slices.Contains([]string{"Complete", "Failed"}, condition.Get("type").Str)
		})
	}
	return spec.Get("replicas").Raw != "0"
}
