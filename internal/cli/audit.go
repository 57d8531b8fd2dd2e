package cli

import (
	"context"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"gleaner.dev/gleaner/internal/source/audit"
	"gleaner.dev/gleaner/internal/text"
)

const auditLogUsage = "API server audit events, as evidence of use: the `PATH` of a file or folder, or - for stdin; may repeat"

func (a *app) readAuditLogs(ctx context.Context, paths []string) (*audit.Summary, error) {
	if len(paths) > 0 {
		progress := a.newProgress()
		progress.show("Reading the audit log")
		defer progress.clear()
	}
	return audit.Read(ctx, paths, a.stdin, time.Now())
}

// openAudit gives the engine the logs of --audit-log, together with the summary that is recorded in the cluster.
func (a *app) openAudit(ctx context.Context, s *scanner, flags *scanFlags) error {
	logs, err := a.readAuditLogs(ctx, flags.auditLogs)
	if err != nil {
		return err
	}
	if flags.namespaceOnly {
		// The recorded summary is in the controller's namespace.
		s.engine.Audit = func(context.Context) (*audit.Summary, error) { return logs, nil }
		return nil
	}
	recorded := sync.OnceValues(func() (audit.Loader, error) {
		if s.config == nil {
			return audit.Stored(s.engine.Source, flags.store.namespace), nil
		}
		kube, err := newClient(s.config)
		if err != nil {
			return nil, err
		}
		return audit.Stored(s.engine.Source, flags.store.resolve(ctx, kube)), nil
	})
	s.engine.Audit = func(ctx context.Context) (*audit.Summary, error) {
		load, err := recorded()
		if err != nil {
			return logs, err
		}
		summary, err := load(ctx)
		return audit.Merge(logs, summary), err
	}
	return nil
}

func (a *app) recordAuditLogs(ctx context.Context, flags *recordFlags) error {
	config, err := a.restConfig()
	if err != nil {
		return err
	}
	kube, err := newClient(config)
	if err != nil {
		return err
	}
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return err
	}
	logs, err := a.readAuditLogs(ctx, flags.auditLogs)
	if err != nil {
		return err
	}
	namespace := flags.store.resolve(ctx, kube)
	saved, err := audit.Save(ctx, core.ConfigMaps(namespace), logs, time.Now())
	switch {
	case apierrors.IsNotFound(err):
		return fmt.Errorf("the namespace %s does not exist: install the controller, create the namespace, or name the controller's with --gleaner-namespace", namespace)
	case apierrors.IsForbidden(err):
		return fmt.Errorf("recording needs get, create and update on ConfigMaps in %s: %w", namespace, err)
	case err != nil:
		return err
	}
	for _, warning := range logs.Warnings(time.Now()) {
		a.warn("%s", warning)
	}
	_, err = fmt.Fprintf(a.stdout, "Recorded the audit log from %s in %s. The summary there has uses of %s, from %s.\n",
		logs.Period(), text.Line(namespace), text.Count(saved.Objects(), "object"), saved.Period())
	return err
}
