package web

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
)

// concurrentRequests is how many small requests one page sends to the API server at a time.
const concurrentRequests = 16

// right is something that the API server allows or refuses. Without a namespace it means the whole cluster.
type right struct{ verb, group, resource, namespace, name string }

func onCleaners(verb, name string) right {
	return right{verb: verb, group: v1alpha1.Group, resource: "cleaners", name: name}
}

func listNamespacedReports(namespace string) right {
	return right{verb: "list", group: tenancy.Group, resource: "namespacedreports", namespace: namespace}
}

func listSecrets(namespace string) right {
	return right{verb: "list", resource: "secrets", namespace: namespace}
}

func (wanted right) attributes() *authorizationv1.ResourceAttributes {
	return &authorizationv1.ResourceAttributes{Verb: wanted.verb, Group: wanted.group, Resource: wanted.resource, Namespace: wanted.namespace, Name: wanted.name}
}

// heldBy asks whether a client's own credentials have the right. Every authenticated user may ask that.
func (wanted right) heldBy(ctx context.Context, c client.Client) (bool, error) {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: wanted.attributes()}}
	err := c.Create(ctx, review)
	return review.Status.Allowed, err
}

// rights has the answers that one request has got, so that a page asks each question once.
type rights struct {
	mu      sync.Mutex
	answers map[right]func() (bool, error)
}

func (r request) ask(wanted right) (bool, error) {
	r.rights.mu.Lock()
	answer := r.rights.answers[wanted]
	if answer == nil {
		answer = sync.OnceValues(func() (bool, error) { return wanted.heldBy(r.Context(), r.client) })
		r.rights.answers[wanted] = answer
	}
	r.rights.mu.Unlock()
	return answer()
}

// may decides only what a page offers: the API server judges each request again. So a question without an answer counts as yes.
func (r request) may(wanted right) bool {
	if wanted.namespace != "" && r.may(right{verb: wanted.verb, group: wanted.group, resource: wanted.resource}) {
		return true
	}
	allowed, err := r.ask(wanted)
	return allowed || err != nil
}

// mayWrite also takes the read-only mode into account.
func (r request) mayWrite(wanted right) bool { return !r.readOnly && r.may(wanted) }

// seesCluster tells an administrator, who reads Reports, from a team member, who reads NamespacedReports.
func (r request) seesCluster() bool {
	return r.may(right{verb: "list", group: v1alpha1.Group, resource: "reports"})
}

// inParallel calls work for each item, a few at a time, and returns the results in the items' order.
func inParallel[In, Out any](items []In, work func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	var group errgroup.Group
	group.SetLimit(concurrentRequests)
	for i, item := range items {
		group.Go(func() (err error) {
			results[i], err = work(item)
			return err
		})
	}
	return results, group.Wait()
}

// those returns the items that pass a check which makes a request.
func those[T any](items []T, check func(T) bool) []T {
	passed, _ := inParallel(items, func(item T) (bool, error) { return check(item), nil })
	var kept []T
	for i, item := range items {
		if passed[i] {
			kept = append(kept, item)
		}
	}
	return kept
}
