package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/act/backup"
)

const trustFlag = "trust-gleaner-namespace"

// standing is what the cluster says of --gleaner-namespace. A team could otherwise have its forged backup restored whole,
// by handing an administrator a command that names the team's namespace as the controller's.
type standing int

const (
	confirmed standing = iota
	// unconfirmed means that the cluster names no controller, as after an uninstall, or that the user overrules it.
	unconfirmed
	contradicted
)

// clusterBackups are the stores in the cluster that a command looks in.
type clusterBackups struct {
	controller *backup.SecretStore
	standing   standing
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
	stores.controller = backup.NewSecretStore(kube, stores.controllerNamespace, backup.StoreOptions{})
	if stores.standing, err = standingOf(ctx, kube, places); err != nil {
		return nil, fmt.Errorf("find the controller's namespace: %w", err)
	}
	if stores.standing == contradicted {
		stores.teamNamespace, stores.named = places.store.namespace, true
	}
	// These commands only read, and the controller may allow a team larger backups than the default.
	stores.team = backup.NewTeamStore(kube, stores.teamNamespace, backup.StoreOptions{MaxBytes: backup.DefaultMaxBytes})
	return stores, nil
}

func standingOf(ctx context.Context, kube client.Reader, places *backupPlaces) (standing, error) {
	claimed := places.store.namespace
	if claimed == "" || claimed == defaultGleanerNamespace {
		return confirmed, nil
	}
	switch known, err := controllerNamespaces(ctx, kube); {
	case slices.Contains(known, claimed):
		return confirmed, nil
	case places.trusted || err == nil && len(known) == 0:
		return unconfirmed, nil
	default:
		return contradicted, err
	}
}

// controllerNamespaces goes by cluster-scoped objects, which no team can write.
func controllerNamespaces(ctx context.Context, kube client.Reader) (known []string, err error) {
	var cleaners v1alpha1.CleanerList
	var bindings rbacv1.ClusterRoleBindingList
	failures := []error{kube.List(ctx, &cleaners), kube.List(ctx, &bindings)}
	for i := range cleaners.Items {
		if namespace := cleaners.Items[i].Status.Namespace; namespace != "" {
			known = append(known, namespace)
		}
	}
	// A controller that serves only NamespacedCleaners is known by its role.
	for i := range bindings.Items {
		if binding := &bindings.Items[i]; strings.HasSuffix(binding.RoleRef.Name, "-namespacedreports-writer") {
			for _, subject := range binding.Subjects {
				known = append(known, subject.Namespace)
			}
		}
	}
	if len(known) == 0 {
		missing := kube.Get(ctx, client.ObjectKey{Name: defaultGleanerNamespace}, &corev1.Namespace{})
		if failures = append(failures, missing); missing == nil {
			known = append(known, defaultGleanerNamespace)
		}
	}
	return known, errors.Join(slices.DeleteFunc(failures, func(err error) bool {
		return apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || meta.IsNoMatchError(err)
	})...)
}

// caution is what to tell whoever uses a store that may not be a controller's. It is empty for any other.
func (c *clusterBackups) caution() string {
	switch c.standing {
	case unconfirmed:
		return fmt.Sprintf("nothing in the cluster shows that %s is the controller's namespace. A backup there is restored whole, with your rights, "+
			"and anyone who may write Secrets there could have forged it", c.controllerNamespace)
	case contradicted:
		return fmt.Sprintf("the cluster's controller is not in %s, so a backup there counts as a team's, and restores nothing outside that namespace. "+
			"If a controller ran there, and no team could write Secrets there, restore with --%s", c.controllerNamespace, trustFlag)
	default:
		return ""
	}
}

// list returns the backups of both stores. An account that may list only its team's gets no error.
func (c *clusterBackups) list(ctx context.Context) ([]backup.Info, error) {
	ofTeam, teamErr := c.team.List(ctx)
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
	if c.standing != contradicted {
		var archive *backup.Archive
		if archive, err = backup.Open(ctx, c.controller, id); !errors.Is(err, backup.ErrNotFound) && !apierrors.IsForbidden(err) {
			return archive, err
		}
	}
	archive, teamErr := backup.Open(ctx, c.team, id)
	missing := errors.Is(teamErr, backup.ErrNotFound) || apierrors.IsForbidden(teamErr)
	switch {
	case !missing || c.standing == contradicted || c.named && apierrors.IsForbidden(err):
		return archive, teamErr
	case apierrors.IsForbidden(err):
		return nil, fmt.Errorf("%w; for a team's own backup, pass -n", err)
	}
	return nil, err
}

// where names the namespaces that were searched, for a message.
func (c *clusterBackups) where() string {
	if c.named && c.teamNamespace != c.controllerNamespace {
		return c.controllerNamespace + ", in " + c.teamNamespace
	}
	return c.controllerNamespace
}
