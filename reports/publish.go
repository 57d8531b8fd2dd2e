package reports

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/tenancy"
	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/duration"
	"gleaner.dev/gleaner/internal/retry"
	"gleaner.dev/gleaner/internal/text"
)

// namespacesAtOnce is the number of namespaces whose shares are written together.
const namespacesAtOnce = 8

const cutShortError = "only the first findings are listed: the rest need further NamespacedReports, for which a ResourceQuota may have no room"

// Refusal is the reason why one namespace's share is out of date.
type Refusal struct {
	Namespace string
	Err       error
}

func (r Refusal) String() string { return r.Namespace + ": " + text.Brief(r.Err.Error()) }

// PublishShares makes the stored shares of a Cleaner match its Report. It writes only those that differ, and deletes those
// of namespaces that no longer have findings. A namespace that fails does not stop the others. The error means that
// nothing could be tried.
func PublishShares(ctx context.Context, c client.Client, cleaner *v1alpha1.Cleaner, report *v1alpha1.Report) ([]Refusal, error) {
	stored, err := listShares(ctx, c, cleaner.Name)
	if err != nil {
		return nil, err
	}
	wanted := Shares(cleaner, report)
	namespaces := slices.AppendSeq(slices.Collect(maps.Keys(wanted)), maps.Keys(stored))
	return inEach(ctx, c, namespaces, func(store *Store, namespace string) error {
		if wanted[namespace] == nil {
			return store.removeOwned(ctx, ShareName(cleaner.Name), stored[namespace].heads)
		}
		return store.publish(ctx, cleaner, wanted[namespace], stored[namespace])
	}), nil
}

// RemoveShares deletes a Cleaner's shares in all namespaces.
func RemoveShares(ctx context.Context, c client.Client, cleaner string) ([]Refusal, error) {
	name := ShareName(cleaner)
	all, err := NewNamespacedStore(c, metav1.NamespaceAll, Options{}).list(ctx, v1alpha1.CleanerLabel+"="+labelValue(name))
	if err != nil {
		return nil, err
	}
	stored := map[string][]metav1.PartialObjectMetadata{}
	for _, head := range all {
		stored[head.Namespace] = append(stored[head.Namespace], head)
	}
	return inEach(ctx, c, slices.Collect(maps.Keys(stored)), func(store *Store, namespace string) error {
		return store.removeOwned(ctx, name, stored[namespace])
	}), nil
}

func inEach(ctx context.Context, c client.Client, namespaces []string, write func(store *Store, namespace string) error) []Refusal {
	slices.Sort(namespaces)
	namespaces = slices.Compact(namespaces)
	outcomes := make([]Refusal, len(namespaces))
	var writes errgroup.Group
	writes.SetLimit(namespacesAtOnce)
	for i, namespace := range namespaces {
		writes.Go(func() error {
			err := retry.Do(ctx, func() error { return write(NewNamespacedStore(c, namespace, Options{}), namespace) })
			outcomes[i] = Refusal{Namespace: namespace, Err: err}
			return nil
		})
	}
	_ = writes.Wait() // Each error is in outcomes.
	return slices.DeleteFunc(outcomes, func(outcome Refusal) bool { return outcome.Err == nil || namespaceIsGoing(outcome.Err) })
}

// namespaceIsGoing reports whether a write failed because its namespace is terminating or gone, and so needs no share.
func namespaceIsGoing(err error) bool {
	var status apierrors.APIStatus
	return apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) ||
		apierrors.IsNotFound(err) && errors.As(err, &status) && status.Status().Details != nil && status.Status().Details.Kind == "namespaces"
}

// storedShare is what a namespace holds of a share. It serves only to skip a write: anyone with rights there may have
// changed it, which is why the content is compared and not a digest that was stored with it.
type storedShare struct {
	heads    []metav1.PartialObjectMetadata
	contents map[string][sha256.Size]byte
}

func listShares(ctx context.Context, c client.Client, cleaner string) (map[string]storedShare, error) {
	stored := map[string]storedShare{}
	for next := ""; ; {
		var page tenancy.NamespacedReportList
		err := retry.Do(ctx, func() error {
			return c.List(ctx, &page, client.Limit(100), client.Continue(next), client.MatchingLabels{v1alpha1.CleanerLabel: labelValue(ShareName(cleaner))})
		})
		if err != nil {
			return nil, fmt.Errorf("list NamespacedReports: %w", err)
		}
		for i := range page.Items {
			item := (*v1alpha1.Report)(&page.Items[i])
			share := stored[item.Namespace]
			if share.contents == nil {
				share.contents = map[string][sha256.Size]byte{}
			}
			item.ManagedFields = nil
			share.heads, share.contents[item.Name] = append(share.heads, metav1.PartialObjectMetadata{ObjectMeta: item.ObjectMeta}), contentOf(item)
			stored[item.Namespace] = share
		}
		if next = page.Continue; next == "" {
			return stored, nil
		}
	}
}

// contentOf digests a share or a part, without what differs between two runs that found the same.
func contentOf(report *v1alpha1.Report) [sha256.Size]byte {
	spec := report.Spec
	spec.ScanTime, spec.New, spec.ResourceInfo = nil, 0, slices.Clone(spec.ResourceInfo)
	for i := range spec.ResourceInfo {
		spec.ResourceInfo[i].Message, _ = withoutAges(spec.ResourceInfo[i].Message)
	}
	encoded, _ := json.Marshal([]any{metav1.GetControllerOf(report), report.Spec.ScanTime != nil, spec}) // A spec holds nothing that JSON cannot.
	return sha256.Sum256(encoded)
}

// withoutAges drops the durations from phrases such as "finished 3d4h ago" and "Pending for 20m", which grow by themselves.
// room is the bytes to allow for them. It does not grow either, so that the boundaries between parts stay where they are.
func withoutAges(message string) (rest string, room int) {
	const longestAge = 12
	if !strings.Contains(message, " ago") && !strings.Contains(message, "for ") {
		return message, 0
	}
	all := strings.Split(message, " ")
	for i, word := range all {
		_, isDuration := duration.Seconds(strings.TrimRight(word, ".,;"))
		if isDuration && len(word) <= longestAge && (i > 0 && all[i-1] == "for" || i+1 < len(all) && strings.HasPrefix(all[i+1], "ago")) {
			all[i], room = "", room+longestAge
		}
	}
	return strings.Join(all, " "), room
}

// publish stores one namespace's share, unless it is there already.
func (s *Store) publish(ctx context.Context, cleaner *v1alpha1.Cleaner, share *v1alpha1.Report, stored storedShare) error {
	of := s.subjectOf(cleaner)
	first, parts, err := split(of, share.Spec, false)
	if err != nil {
		return err
	}
	wanted := map[string][sha256.Size]byte{first.Name: contentOf(first)}
	for _, part := range parts {
		wanted[part.Name] = contentOf(part)
	}
	// Save takes a part of the right name for right, so one that was edited must go first. So must leftovers.
	var unwanted []metav1.PartialObjectMetadata
	current := stored.contents[first.Name] == wanted[first.Name]
	for _, head := range stored.heads {
		if content, named := wanted[head.Name]; head.Name != first.Name && content != stored.contents[head.Name] && (named || current) {
			unwanted = append(unwanted, head)
		}
	}
	if err := s.removeOwned(ctx, of.name, unwanted); err != nil {
		return err
	}
	if !slices.ContainsFunc(append(parts, first), func(each *v1alpha1.Report) bool { return stored.contents[each.Name] != wanted[each.Name] }) {
		return nil
	}
	if len(parts) == 0 {
		return s.Save(ctx, cleaner, share)
	}
	// A share that says it is cut short is better than none, or an old one that looks whole. A new one is stored so before
	// its parts, which could otherwise use up the quota.
	short := &v1alpha1.Report{ObjectMeta: first.ObjectMeta, Spec: first.Spec}
	short.Spec.Parts, short.Spec.Complete, short.Spec.Errors = nil, false, []string{cutShortError}
	content, exists := stored.contents[first.Name]
	if !exists {
		if err := s.Save(ctx, cleaner, short); err != nil {
			return err
		}
	}
	err = s.Save(ctx, cleaner, share)
	if exists && content != contentOf(short) && apierrors.IsForbidden(err) && strings.Contains(err.Error(), "exceeded quota") {
		_ = s.Save(ctx, cleaner, short) // The refusal above is the cause to report.
	}
	return err
}
