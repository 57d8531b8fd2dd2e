package desired

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/text"
)

const (
	storeValue = "desired-set"
	namePrefix = "gleaner-set-"
	maxName    = validation.DNS1123SubdomainMaxLength - len(namePrefix)
	clockPoll  = 200 * time.Millisecond
)

// Store keeps each recorded set in a ConfigMap in the controller's namespace, where a tenant cannot forge one.
type Store struct {
	client    client.Client
	namespace string
	// label is the value of its ConfigMaps' StoreLabel.
	label string
}

// NewStore returns the store in a namespace. The client must not be cached.
func NewStore(kube client.Client, namespace string) *Store {
	return &Store{client: kube, namespace: namespace, label: storeValue}
}

// CheckName returns an error if the name cannot be part of a ConfigMap's name.
func CheckName(name string) error {
	if len(name) > maxName || len(validation.IsDNS1123Subdomain(name)) > 0 {
		return fmt.Errorf("%q cannot name a set: use at most %d lower-case letters, digits, dashes and dots", text.Clip(name, 80), maxName)
	}
	return nil
}

// Save stores a set. It replaces an earlier version of the same name, but refuses to replace another application's set.
// It waits up to a second, so that RecordedAt is later than the timestamp of every object that was applied before.
// contextNamespace is the namespace that kubectl uses when it is given no -n.
func (s *Store) Save(ctx context.Context, set object.DesiredSet, contextNamespace string) error {
	if _, err := parseSelector(set.Selector); err != nil {
		return err
	}
	if err := CheckName(set.Name); err != nil {
		return err
	}
	if s.isTeams() {
		set = confine(set, s.namespace)
		if err := s.checkRoomFor(ctx, set); err != nil {
			return err
		}
	}
	if len(set.Members) == 0 {
		return errors.New("the set is empty, which would make every object a leftover")
	}
	var err error
	if set.RecordedAt, err = s.nextServerSecond(ctx); err != nil {
		return s.withAdvice(err)
	}
	raced := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	return s.withAdvice(retry.OnError(retry.DefaultBackoff, raced, func() error { return s.write(ctx, set, contextNamespace) }))
}

func (s *Store) metadata(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.namespace, Name: namePrefix + name, Labels: map[string]string{v1alpha1.StoreLabel: s.label}}
}

// nextServerSecond waits for the API server's clock to reach its next second, and returns that time.
// It reads the clock from the creationTimestamp of dry-run creates.
func (s *Store) nextServerSecond(ctx context.Context) (time.Time, error) {
	var first time.Time
	for {
		probe := &corev1.ConfigMap{ObjectMeta: s.metadata("")}
		probe.GenerateName, probe.Name = probe.Name, ""
		if err := s.client.Create(ctx, probe, client.DryRunAll); err != nil {
			return time.Time{}, err
		}
		switch now := probe.CreationTimestamp.UTC(); {
		case now.IsZero():
			return now, errors.New("the API server returned no creationTimestamp for a dry run, so its time is unknown")
		case first.IsZero():
			first = now
		case now.After(first):
			return now, nil
		}
		select {
		case <-time.After(clockPoll):
		case <-ctx.Done():
			return time.Time{}, ctx.Err()
		}
	}
}

func (s *Store) write(ctx context.Context, set object.DesiredSet, contextNamespace string) error {
	metadata := s.metadata(set.Name)
	var current corev1.ConfigMap
	switch err := s.client.Get(ctx, client.ObjectKey{Namespace: metadata.Namespace, Name: metadata.Name}, &current); {
	case apierrors.IsNotFound(err):
		created, err := encode(record{DesiredSet: set})
		if err != nil {
			return err
		}
		created.ObjectMeta = metadata
		return s.client.Create(ctx, created)
	case err != nil:
		return err
	case current.Labels[v1alpha1.StoreLabel] != s.label:
		return fmt.Errorf("the ConfigMap %s/%s exists and is not a recorded set: choose another name", s.namespace, metadata.Name)
	}
	previous, err := decode(&current)
	if err != nil {
		// Recording again repairs a damaged record. Only its -n is left to tell whose it is.
		previous = record{DesiredSet: object.DesiredSet{Name: set.Name, Selector: set.Selector, Namespace: current.Data[namespaceKey]}}
	}
	if set.Namespace == "" && previous.Namespace == contextNamespace {
		// kubectl applied these manifests to the record's own namespace, so the record stays limited to it.
		if named := namedNamespaces(set.Members); len(named) == 0 || slices.Contains(named, contextNamespace) {
			set.Namespace = contextNamespace
		}
	}
	if err := previous.checkSameApplication(set); err != nil {
		return err
	}
	updated, err := encode(previous.followedBy(set))
	if err != nil {
		return err
	}
	current.Data, current.BinaryData = updated.Data, updated.BinaryData
	return s.client.Update(ctx, &current)
}

// withAdvice adds the remedy to the errors that a new pipeline usually meets.
func (s *Store) withAdvice(err error) error {
	switch {
	case apierrors.IsNotFound(err) && !s.isTeams():
		return fmt.Errorf("the namespace %s does not exist: install the controller, create the namespace, or name the controller's with --gleaner-namespace", s.namespace)
	case apierrors.IsForbidden(err):
		return fmt.Errorf("recording needs get, create and update on ConfigMaps in %s: %w", s.namespace, err)
	}
	return err
}

// List returns the sets, sorted by name. If some cannot be read, it returns the others together with an error.
func (s *Store) List(ctx context.Context) ([]object.DesiredSet, error) {
	records, err := s.records(ctx)
	if err == nil && s.isTeams() {
		err = checkTeamLimits(records)
	}
	if err != nil {
		return nil, err
	}
	sets, err := decodeAll(records)
	if s.isTeams() {
		sets = confineAll(sets, s.namespace)
	}
	return sets, err
}

func (s *Store) records(ctx context.Context) ([]corev1.ConfigMap, error) {
	if s.namespace == "" {
		return nil, errors.New("the controller's namespace is not known")
	}
	var list corev1.ConfigMapList
	var limit client.Limit
	if s.isTeams() {
		limit = maxTeamRecords + 1
	}
	if err := s.client.List(ctx, &list, client.InNamespace(s.namespace), client.MatchingLabels{v1alpha1.StoreLabel: s.label}, limit); err != nil {
		return nil, fmt.Errorf("list the recorded sets in %s: %w", s.namespace, err)
	}
	slices.SortFunc(list.Items, func(a, b corev1.ConfigMap) int { return strings.Compare(a.Name, b.Name) })
	return list.Items, nil
}

// Remove deletes a record, even one that cannot be read. The objects that it lists stay.
// A caller that passes a namespace is refused the record of another -n, which may be another team's.
func (s *Store) Remove(ctx context.Context, name, namespace string) error {
	records, err := s.records(ctx)
	if err != nil {
		return err
	}
	var names []string
	for i := range records {
		if names = append(names, setName(&records[i])); names[i] != name {
			continue
		}
		if owner := records[i].Data[namespaceKey]; namespace != "" && owner != "" && owner != namespace {
			return fmt.Errorf("the set %s was recorded with -n %s, not -n %s; to remove it anyway, leave out -n", name, text.Line(owner), text.Line(namespace))
		}
		return client.IgnoreNotFound(s.client.Delete(ctx, &records[i], client.Preconditions{UID: &records[i].UID}))
	}
	return fmt.Errorf("there is no recorded set %q in %s%s", name, s.namespace, text.Suggest(name, names))
}
