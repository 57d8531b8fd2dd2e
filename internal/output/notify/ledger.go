package notify

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"gleaner.dev/gleaner/api/v1alpha1"
	retries "gleaner.dev/gleaner/internal/retry"
)

const (
	ledgerName  = "gleaner-digests"
	ledgerStore = "digests"
	ledgerKey   = "ledger.json.gz"
	// ledgerBytes leaves room within a Secret's 1 MiB.
	ledgerBytes = 900 << 10
	// A ledger that has gone unused for ledgerLifetime after its last scheduled digest is removed.
	ledgerLifetime    = 90 * 24 * time.Hour
	expiresAnnotation = "gleaner.dev/expires"
)

// ledger is all that digests must remember. It is a Secret in the controller's namespace: one for all cluster-wide
// Cleaners, which shards therefore share, and one for each namespace with NamespacedCleaners.
type ledger struct {
	// Books has an entry for each notification of each Cleaner, and Series one for each digest that they share.
	Books  map[string]*book   `json:"books"`
	Series map[string]*series `json:"series"`
}

func (p Peers) ledgerID(cleaner *v1alpha1.Cleaner) client.ObjectKey {
	return client.ObjectKey{Namespace: p.Namespace, Name: joinNonEmpty("-", ledgerName, cleaner.Namespace)}
}

// change edits the stored ledger, and returns the result. If another writer comes first, edit is called again.
func (g *gathering) change(ctx context.Context, edit func(*ledger)) (edited *ledger, err error) {
	key := g.peers.ledgerID(g.cleaner)
	policy := retries.Policy{Attempts: 25, FirstPause: 20 * time.Millisecond, LongestPause: time.Second, Retryable: func(err error) (bool, time.Duration) {
		return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsTooManyRequests(err), 0
	}}
	err = policy.Do(ctx, func() error {
		stored := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
			Namespace: key.Namespace, Name: key.Name, Labels: map[string]string{v1alpha1.StoreLabel: ledgerStore, v1alpha1.IgnoreKey: "true"},
		}}
		var current corev1.Secret
		if err := g.peers.Client.Get(ctx, key, &current); err == nil {
			stored = &current
		} else if !apierrors.IsNotFound(err) {
			return err
		}
		if edited, err = decodeLedger(stored); err != nil {
			return err
		}
		edit(edited)
		return g.peers.save(ctx, stored, edited)
	})
	if err != nil {
		return nil, fmt.Errorf("keep the digest's state in the Secret %s: %w", key, err)
	}
	return edited, nil
}

func (p Peers) save(ctx context.Context, stored *corev1.Secret, l *ledger) error {
	data, err := l.encode()
	if err != nil || bytes.Equal(data, stored.Data[ledgerKey]) {
		return err
	}
	stored.Data = map[string][]byte{ledgerKey: data}
	metav1.SetMetaDataAnnotation(&stored.ObjectMeta, expiresAnnotation, l.lastSlot().Add(ledgerLifetime).UTC().Format(time.RFC3339))
	if stored.ResourceVersion != "" {
		return p.Client.Update(ctx, stored)
	}
	p.removeExpiredLedgers(ctx)
	return p.Client.Create(ctx, stored)
}

func (l *ledger) lastSlot() time.Time {
	last := time.Now()
	for _, each := range l.Series {
		if each.Next.After(last) {
			last = each.Next
		}
	}
	return last
}

// removeExpiredLedgers runs whenever one is added, so that those of departed tenants do not pile up.
func (p Peers) removeExpiredLedgers(ctx context.Context) {
	var list corev1.SecretList
	err := p.Client.List(ctx, &list, client.InNamespace(p.Namespace), client.MatchingLabels{v1alpha1.StoreLabel: ledgerStore})
	for i := 0; i < len(list.Items) && err == nil; i++ {
		old := &list.Items[i]
		if expires, unreadable := time.Parse(time.RFC3339, old.Annotations[expiresAnnotation]); unreadable == nil && time.Now().After(expires) {
			err = client.IgnoreNotFound(p.Client.Delete(ctx, old, client.Preconditions{ResourceVersion: &old.ResourceVersion}))
		}
	}
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot remove the state of digests that are no longer used")
	}
}

func decodeLedger(stored *corev1.Secret) (*ledger, error) {
	l := &ledger{Books: map[string]*book{}, Series: map[string]*series{}}
	if stored.Labels[v1alpha1.StoreLabel] != ledgerStore {
		return nil, fmt.Errorf("it is not Gleaner's, since it lacks the label %s=%s", v1alpha1.StoreLabel, ledgerStore)
	}
	if len(stored.Data[ledgerKey]) == 0 {
		return l, nil
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(stored.Data[ledgerKey]))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(unpacked, 256<<20)).Decode(l)
	}
	if err != nil {
		return nil, fmt.Errorf("it is damaged; delete it to start afresh: %w", err)
	}
	return l, nil
}

// encode names fewer of the deleted objects until the ledger fits. Their counts stay exact.
func (l *ledger) encode() ([]byte, error) {
	for listed := maxPiled; ; listed /= 2 {
		for _, each := range l.Books {
			for _, done := range each.Done {
				done.trim(listed)
			}
		}
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		if err := json.NewEncoder(packer).Encode(l); err != nil {
			return nil, err
		}
		if err := packer.Close(); err != nil || packed.Len() <= ledgerBytes || listed == 0 {
			return packed.Bytes(), err
		}
	}
}
