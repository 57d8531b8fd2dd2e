package scan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan/refs"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/text"
)

// OutsideUsers returns what Kubernetes itself, or a common add-on, lets name an object of this kind from outside its
// namespace. It returns "" for other kinds.
func OutsideUsers(kind object.GroupKind) string {
	switch kind.String() {
	case "Secret":
		return "a volume, a StorageClass, a Gateway or an issuer"
	case "ServiceAccount":
		return "a ClusterRoleBinding, or a RoleBinding elsewhere"
	case "Service":
		return "a webhook, an APIService, a route or a client"
	case "PersistentVolumeClaim":
		return "a volume, a clone or a backup tool"
	}
	return ""
}

// judgesUse reports whether the Cleaner may call an object unwanted because no other one names it. A Cleaner that goes
// by each object's own age or state does not.
func (j *job) judgesUse() bool {
	set := &j.spec.ResourcePolicySet
	switch group := j.request.cleaner.Annotations[v1alpha1.GroupAnnotation]; {
	case !j.aggregated():
		return false
	case set.References || group == "unused" || group == "leaks":
		return true
	case group == "finished" || group == "broken" || group == "gitops":
		return false
	}
	return slices.ContainsFunc(set.ResourceSelectors, func(s v1alpha1.ResourceSelector) bool {
		first := &set.ResourceSelectors[0]
		return s.Evidence || s.Kind == v1alpha1.Wildcard || s.Kind != first.Kind || s.Group != first.Group
	})
}

// lowerWhatOutsidersMayUse lowers each finding that a scan of the whole cluster might not make, and says why. The engine
// does this, so that no script can forget it.
func (j *job) lowerWhatOutsidersMayUse() {
	guest := sync.OnceValue(j.guestAccount)
	doubts := map[object.GroupKind]string{}
	for i := range j.result.Findings {
		finding := &j.result.Findings[i]
		if finding.Low() {
			continue
		}
		doubt, known := doubts[finding.GroupKind()]
		if !known {
			doubt = j.doubtFromOutside(finding.GroupKind(), guest)
			doubts[finding.GroupKind()] = doubt
		}
		if doubt == "" {
			continue
		}
		if finding.Confidence = v1alpha1.ConfidenceLow; finding.Message != "" {
			finding.Message += " "
		}
		finding.Message = text.Clip(finding.Message+"But "+doubt+".", maxMessageBytes)
	}
}

// doubtFromOutside returns a clause for after "But", or "". The doubts that no grant of rights removes come first.
func (j *job) doubtFromOutside(kind object.GroupKind, guest func() string) string {
	const lead = "only this namespace was read, and "
	judgesUse := j.judgesUse()
	if judgesUse {
		if users := j.usersOutside(kind); users != "" {
			return lead + users + " may use it"
		}
	}
	switch {
	case len(j.unseen.evidence) > 0:
		return lead + "the verdict may depend on a " + text.Some(sortedSet(j.unseen.evidence), namesShown) + " outside it"
	case len(j.unseen.usersForbidden) > 0:
		return "it is forbidden to list " + text.Some(sortedSet(j.unseen.usersForbidden), namesShown) + " here, and one may use it"
	case judgesUse && guest() != "":
		return lead + guest()
	}
	return ""
}

// usersOutside names what could use an object of this kind from outside its namespace, or returns "".
func (j *job) usersOutside(kind object.GroupKind) string {
	leaks := j.request.cleaner.Annotations[v1alpha1.GroupAnnotation] == "leaks"
	switch name := kind.String(); {
	case refs.IsCustom(kind):
		return "a resource elsewhere"
	case !leaks && (name == "Deployment.apps" || name == "StatefulSet.apps"):
		return "a scaler or a script elsewhere"
	case name == "ConfigMap":
		return cmp.Or(j.undescribedClusterKinds(), j.configMapGrant())
	}
	return OutsideUsers(kind)
}

// undescribedClusterKinds names the cluster-scoped custom kinds of which nothing is known. Such a resource has no namespace
// of its own, so any ConfigMap that it names is in someone else's.
func (j *job) undescribedClusterKinds() string {
	var kinds []string
	for _, kind := range j.pass.catalog.Kinds {
		if !kind.Namespaced && !j.skip.has(kind.GroupKind) && refs.IsUndescribed(j.pass.engine.Packs(), kind.GroupKind) {
			kinds = append(kinds, kind.String())
		}
	}
	if len(kinds) == 0 {
		return ""
	}
	return "a cluster-scoped " + text.Some(kinds, namesShown) + " (skipKinds rules them out)"
}

// configMapGrant names a ReferenceGrant that opens the namespace's ConfigMaps to another namespace.
func (j *job) configMapGrant() string {
	return j.firstInNamespace(object.GroupKind{Group: "gateway.networking.k8s.io", Kind: "ReferenceGrant"}, func(grant *object.Object) string {
		if !grant.Field("spec").Get(`to.#(kind=="ConfigMap")`).Exists() {
			return ""
		}
		return fmt.Sprintf("a resource that %s admits", grant.ID)
	}, "a resource that a ReferenceGrant admits")
}

// guestAccount describes a ServiceAccount of another namespace that has rights in this one. The program that runs as it
// cannot be seen, nor can the names in its arguments.
func (j *job) guestAccount() string {
	return j.firstInNamespace(object.GroupKind{Group: "rbac.authorization.k8s.io", Kind: "RoleBinding"}, func(binding *object.Object) string {
		subjects := binding.Field("subjects").Array()
		at := slices.IndexFunc(subjects, func(subject gjson.Result) bool {
			home := subject.Get("namespace").Str
			return subject.Get("kind").Str == "ServiceAccount" && home != "" && home != binding.Namespace
		})
		if at < 0 {
			return ""
		}
		return fmt.Sprintf("%s lets a program of another namespace work here, which may use it", binding.ID)
	}, "a RoleBinding that could not be read may let a program of another namespace use it")
}

// firstInNamespace returns the first description that is not empty, or ifUnreadable. A refusal is no answer of its own:
// excuses has judged it, if the Cleaner reads that kind at all.
func (j *job) firstInNamespace(of object.GroupKind, describe func(*object.Object) string, ifUnreadable string) (found string) {
	kind, installed := j.pass.catalog.Find(of)
	if !installed || j.skip.has(of) {
		return ""
	}
	errFound := errors.New("found")
	err := j.pass.engine.Source.List(j.ctx, source.Query{Kind: kind, Namespace: j.pass.options.Only()}, func(page []object.Object) error {
		for i := range page {
			if found = describe(&page[i]); found != "" {
				return errFound
			}
		}
		return nil
	})
	if found == "" && unlessForbidden(err) != nil {
		return ifUnreadable
	}
	return found
}
