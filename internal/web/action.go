package web

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"k8s.io/client-go/util/retry"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/k8scleaner"
	"gleaner.dev/gleaner/internal/text"
)

// deletePage asks whether a Cleaner that scans is to delete.
type deletePage struct {
	cleanerState
	Helm *helmOwner
}

// deletePart is the Plan that the Cleaner would have with the action Delete.
type deletePart struct {
	*runPlan
	// Digest identifies the Plan. It is empty if the change is not offered.
	Digest string
	// Lacks names what the controller may not do. RightsUnknown means that the dashboard could not find out.
	Lacks         string
	RightsUnknown bool
	// HelmValue is the chart value that grants the rights.
	HelmValue string
}

// helmOwner is the release that will write the Cleaner's action again.
type helmOwner struct {
	Release string
	// Command changes the action for good. It is empty for a Cleaner that is not one of the chart's policies.
	Command string
}

func helmOwnerOf(cleaner *v1alpha1.Cleaner) *helmOwner {
	release, namespace := cleaner.Annotations["meta.helm.sh/release-name"], cleaner.Annotations["meta.helm.sh/release-namespace"]
	if release == "" && cleaner.Labels["app.kubernetes.io/managed-by"] != "Helm" {
		return nil
	}
	owner := &helmOwner{Release: release}
	if release != "" && cleaner.Labels["gleaner.dev/policy"] == cleaner.Name {
		owner.Command = fmt.Sprintf("helm upgrade %s CHART -n %s --reuse-values --set policies.%s.action=Delete",
			text.ShellWord(release), text.ShellWord(namespace), cleaner.Name)
	}
	return owner
}

func (h *handler) reviewDelete(r request) (view, error) {
	state, err := h.state(r, r.PathValue("name"))
	if err != nil {
		return view{}, err
	}
	if state.Spec.Acts() {
		return view{redirect: cleanerLink(state.Name)}, nil
	}
	page := deletePage{state, helmOwnerOf(state.Cleaner)}
	late := func(send sendPart) {
		part := deletePart{runPlan: h.planAsDelete(r, state), HelmValue: "rbac.allowDelete=true"}
		if page.Helm != nil && page.Helm.Command != "" {
			part.HelmValue = "policies." + state.Name + ".action=Delete"
		}
		if digest := part.digest(); digest != "" {
			lacks, err := h.controllerLacks(r, part.rightsNeeded(r.kinds()))
			part.Lacks, part.RightsUnknown = lacks, err != nil
			if r.mayWrite(onCleaners("patch", state.Name)) {
				part.Digest = digest
			}
		}
		send("delete-plan", part)
	}
	return view{template: "delete", title: "Let " + state.Name + " delete", section: "cleaners", data: page, late: late}, nil
}

func (h *handler) planAsDelete(r request, state cleanerState) *runPlan {
	state.Cleaner = state.DeepCopy()
	state.Spec.Action = v1alpha1.ActionDelete
	if state.Annotations == nil {
		state.Annotations = map[string]string{}
	}
	state.Annotations[k8scleaner.ConfirmAnnotation] = string(v1alpha1.ActionDelete)
	return h.planRunsNow(r, state)[0]
}

// digest covers every object that the Plan deletes, now or after a wait. It is empty unless the Plan is known and would run.
func (p *runPlan) digest() string {
	if p.review == nil || p.Unknown != "" || p.Inaction() != "" {
		return ""
	}
	var uids []string
	for _, item := range p.Items {
		uids = append(uids, item.UID)
		for _, member := range item.Closure {
			uids = append(uids, member.UID)
		}
	}
	// A finding whose wait ends while someone reads the page is still the same Plan, unless it takes others with it.
	for _, pending := range p.Pending {
		uids = append(uids, pending.UID)
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, slices.Compact(slices.Sorted(slices.Values(uids))))))
}

// turnToDelete plans again, and changes the action only if the Cleaner and its Plan are those that the visitor saw.
func (h *handler) turnToDelete(r request) (view, error) {
	state, err := h.state(r, r.PathValue("name"))
	if err != nil {
		return view{}, err
	}
	if !r.may(onCleaners("patch", state.Name)) {
		return view{}, refuse(http.StatusForbidden, "%s may not patch the Cleaner %s", r.who(), state.Name)
	}
	if r.formMatches(state.Cleaner) {
		if state.Spec.Acts() {
			return view{}, refuse(http.StatusConflict, "the action of %s is %s, not Scan", state.Name, state.Spec.Action)
		}
		switch plan := h.planAsDelete(r, state); {
		case plan.digest() == "":
			return view{}, refuse(http.StatusConflict, "%s still only scans, because it has no plan to confirm: %s%s", state.Name, plan.Unknown, plan.Inaction())
		case plan.digest() != r.PostFormValue("plan"):
			return view{}, refuse(http.StatusConflict, "the plan of %s has changed since it was shown: reload the page, and review the new one", state.Name)
		}
	}
	return view{redirect: cleanerLink(state.Name, "done", "delete")}, confirmDelete(r, state.Cleaner)
}

// turnToScan needs no review, since it only stops actions.
func (h *handler) turnToScan(r request) (view, error) {
	cleaner, err := r.getCleaner(r.Context(), r.PathValue("name"))
	if err != nil {
		return view{}, err
	}
	change := map[string]any{"spec": map[string]any{"action": v1alpha1.ActionScan}}
	done := "scan"
	if helmOwnerOf(cleaner) != nil {
		done = "scan-helm"
	}
	return view{redirect: cleanerLink(cleaner.Name, "done", done)}, r.patch(r.Context(), cleaner, change)
}

// confirmDelete changes the action of the Cleaner that was planned, in the generation that was planned.
func confirmDelete(r request, planned *v1alpha1.Cleaner) error {
	// The patch fails with a conflict if the Cleaner changes after the checks, which then start again.
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		cleaner, err := r.getCleaner(r.Context(), planned.Name)
		if err != nil {
			return err
		}
		switch same := cleaner.UID == planned.UID && r.PostFormValue("uid") == string(cleaner.UID); {
		case same && cleaner.Spec.Action == v1alpha1.ActionDelete && r.PostFormValue("generation") == strconv.FormatInt(cleaner.Generation-1, 10):
			// The form was sent twice, and the other request has made the change.
			return nil
		case !same || !r.formMatches(cleaner) || cleaner.Generation != planned.Generation:
			return refuse(http.StatusConflict, "%s was edited after its plan was shown: reload the page, and review the new plan", cleaner.Name)
		}
		metadata := metadataPatch{Annotations: map[string]string{k8scleaner.ConfirmAnnotation: string(v1alpha1.ActionDelete)}, ResourceVersion: cleaner.ResourceVersion}
		return r.patch(r.Context(), cleaner, map[string]any{"metadata": metadata, "spec": map[string]any{"action": v1alpha1.ActionDelete}})
	})
}
