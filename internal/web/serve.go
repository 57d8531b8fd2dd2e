// Package web is the dashboard and the /api/v1 routes. All that it shows or changes, it reads or writes as the visitor.
package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/internal/scan/impact"
	"gleaner.dev/gleaner/knowledge"
	"gleaner.dev/gleaner/lua"
)

// Options describe a dashboard.
type Options struct {
	// Address is the host and port to listen on.
	Address string
	// ReadOnly refuses every write.
	ReadOnly bool
	// Namespace is the controller's, which holds backups and recorded sets.
	Namespace string
	// HomeNamespace is that of a local dashboard's kubeconfig context. A team member's findings are looked for there.
	HomeNamespace string
	// Context is the kubeconfig context of a local dashboard, for its pages to show.
	Context string
	// ClusterFlags are appended to each command that a page offers, so that it reaches this cluster. They start with a space.
	ClusterFlags string
	// Lua runs the scripts that explain a finding or plan a run.
	Lua *lua.Pool
	// Knowledge is what those scans know of other projects. Nil means the built-in packs.
	Knowledge *knowledge.Base
	// TeamLabel and Prices are those of scan.Engine.
	TeamLabel string
	Prices    *impact.Prices

	// controllerConfig has the credentials of the controller that serves the dashboard. It is nil for a local one.
	controllerConfig *rest.Config
	// planTimeout limits the scan that plans a page's runs. Zero means defaultPlanTimeout.
	planTimeout time.Duration
}

// Serve runs the dashboard until ctx ends. Visitors bring their own tokens: config's credentials serve only to
// list the names of Namespaces, among which a visitor's own are looked for, and to ask whether the controller may delete.
func Serve(ctx context.Context, config *rest.Config, options Options) error {
	listener, err := net.Listen("tcp", options.Address)
	if err != nil {
		return fmt.Errorf("start the dashboard: %w", err)
	}
	defer listener.Close()
	options.controllerConfig = config
	return serve(ctx, listener, newTokenAuthenticator(config), options)
}

func serve(ctx context.Context, listener net.Listener, auth authenticator, options Options) error {
	handler, err := newHandler(auth, options)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serve the dashboard: %w", err)
	case <-ctx.Done():
	}
	// Requests that are under way, such as a restore, get five seconds to finish.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
