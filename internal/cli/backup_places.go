package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act/backup"
)

// clusterBackups are the stores in the cluster that a command looks in.
type clusterBackups struct {
	// controller is nil if --gleaner-namespace names a namespace that is known not to be the controller's.
	controller *backup.SecretStore
	// team is the store in the namespace of -n, else of --gleaner-namespace, else of the context.
	team                               *backup.SecretStore
	controllerNamespace, teamNamespace string
	// named means that the user chose the team's namespace, so a failure to read it is an error.
	named bool
}

func (a *app) clusterBackups(ctx context.Context, places *backupPlaces, config *rest.Config) (*clusterBackups, error) {
	kube, err := newClient(config)
	if err != nil {
		return nil, err
	}
	ofContext, _, err := a.kube.ToRawKubeConfigLoader().Namespace()
	if err != nil {
		return nil, err
	}
	stores := &clusterBackups{controllerNamespace: places.store.resolve(ctx, kube), named: a.namespace() != ""}
	stores.teamNamespace = cmp.Or(a.namespace(), places.store.namespace, ofContext)
	if places.store.namespace != "" && controllerIsElsewhere(ctx, kube, places.store.namespace) {
		stores.teamNamespace, stores.named = places.store.namespace, true
	} else {
		stores.controller = backup.NewSecretStore(kube, stores.controllerNamespace, backup.StoreOptions{})
	}
	// These commands only read, and the controller may allow a team larger backups than the default.
	stores.team = backup.NewTeamStore(kube, stores.teamNamespace, backup.StoreOptions{MaxBytes: backup.DefaultMaxBytes})
	return stores, nil
}

// controllerIsElsewhere reports whether the cluster contradicts --gleaner-namespace. Otherwise a team could have its forged
// backup restored whole by handing an administrator a command with that flag.
func controllerIsElsewhere(ctx context.Context, kube client.Reader, claimed string) bool {
	var cleaners v1alpha1.CleanerList
	_ = kube.List(ctx, &cleaners) // Without Cleaners, only the default namespace can tell.
	var known []string
	for _, cleaner := range cleaners.Items {
		if cleaner.Status.Namespace != "" {
			known = append(known, cleaner.Status.Namespace)
		}
	}
	if len(known) == 0 && kube.Get(ctx, client.ObjectKey{Name: defaultGleanerNamespace}, &corev1.Namespace{}) == nil {
		known = append(known, defaultGleanerNamespace)
	}
	return len(known) > 0 && claimed != defaultGleanerNamespace && !slices.Contains(known, claimed)
}

// list returns the backups of both stores. An account that may list only its team's gets no error.
func (c *clusterBackups) list(ctx context.Context) ([]backup.Info, error) {
	ofTeam, teamErr := c.team.List(ctx)
	if c.controller == nil {
		return ofTeam, teamErr
	}
	ofController, err := c.controller.List(ctx)
	switch {
	case apierrors.IsForbidden(err) && teamErr == nil:
		err = nil
	case apierrors.IsForbidden(err) && c.named:
		err = teamErr
	case apierrors.IsForbidden(err):
		err = fmt.Errorf("%w; for a team's own backups, pass -n", err)
	case c.named || !apierrors.IsForbidden(teamErr):
		err = cmp.Or(err, teamErr)
	}
	return slices.Concat(ofController, ofTeam), err
}

// open asks the controller's store first, so that a team cannot pass a backup off as one of those by taking its ID.
func (c *clusterBackups) open(ctx context.Context, id string) (*backup.Archive, error) {
	err := backup.ErrNotFound
	if c.controller != nil {
		var archive *backup.Archive
		if archive, err = backup.Open(ctx, c.controller, id); !errors.Is(err, backup.ErrNotFound) && !apierrors.IsForbidden(err) {
			return archive, err
		}
	}
	archive, teamErr := backup.Open(ctx, c.team, id)
	missing := errors.Is(teamErr, backup.ErrNotFound) || apierrors.IsForbidden(teamErr)
	switch {
	case !missing || c.controller == nil || c.named && apierrors.IsForbidden(err):
		return archive, teamErr
	case apierrors.IsForbidden(err):
		return nil, fmt.Errorf("%w; for a team's own backup, pass -n", err)
	}
	return nil, err
}

// where names the namespaces that were searched, for a message.
func (c *clusterBackups) where() string {
	switch {
	case c.controller == nil:
		return c.teamNamespace
	case c.named && c.teamNamespace != c.controllerNamespace:
		return c.controllerNamespace + ", in " + c.teamNamespace
	}
	return c.controllerNamespace
}
