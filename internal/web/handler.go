package web

import (
	"cmp"
	"context"
	"html/template"
	"net/http"
	"path"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"gleaner.dev/gleaner/policies"
)

const (
	maxBodyBytes   = 1 << 20
	requestTimeout = 2 * time.Minute
	// The pages need no JavaScript, so the policy forbids it. Markup that escaped the templates could then run none either.
	contentSecurityPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
)

type handler struct {
	Options
	authenticator authenticator
	clientOptions client.Options
	pages         map[string]*template.Template
	library       []policies.Policy
	reports       *reportCache
	namespaces    namespaceMemory
	allNamespaces namespaceList
	turns         turns
	// controller has the credentials of Options.controllerConfig, or is nil. No page shows what it reads.
	controller client.Client
	// scanSlot is held by the one page that is scanning the cluster.
	scanSlot chan struct{}
}

// request is an HTTP request together with the authenticated visitor who made it.
type request struct {
	*http.Request
	*visitor
}

func newHandler(auth authenticator, options Options) (http.Handler, error) {
	h := &handler{Options: options, authenticator: auth, library: policies.All(), reports: newReportCache(), scanSlot: make(chan struct{}, 1)}
	h.turns.byUser = map[string]*queue{}
	h.planTimeout = cmp.Or(h.planTimeout, defaultPlanTimeout)
	var err error
	if h.clientOptions, err = clientOptions(); err != nil {
		return nil, err
	}
	if options.controllerConfig != nil {
		if h.controller, err = h.newClient(options.controllerConfig); err != nil {
			return nil, err
		}
	}
	if h.pages, err = parsePages(); err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	h.routePages(mux)
	h.routeAPI(mux)
	if tokens, ok := auth.(*tokenAuthenticator); ok {
		mux.Handle("POST /sign-in", h.signIn(tokens))
		mux.HandleFunc("POST /sign-out", signOut)
	}
	sameOrigin := http.NewCrossOriginProtection()
	sameOrigin.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { writeError(w, errCrossOrigin) }))
	return withLimitsAndHeaders(auth.middleware(sameOrigin.Handler(mux))), nil
}

func (h *handler) routePages(mux *http.ServeMux) {
	mux.Handle("GET /static/{file}", staticFiles())
	for pattern, build := range map[string]func(request) (view, error){
		"GET /{$}":                       h.byAudience(h.overview),
		"GET /findings":                  h.byAudience(h.findings),
		"GET /team":                      h.team,
		"POST /keep":                     h.keep,
		"POST /unkeep":                   h.unkeep,
		"GET /finding":                   h.finding,
		"GET /cleaners":                  h.cleaners,
		"GET /cleaners/{name}":           h.cleaner,
		"GET /cleaners/{name}/plan":      h.reviewRun,
		"POST /cleaners/{name}/run":      h.runCleaner,
		"POST /cleaners/{name}/schedule": h.rescheduleCleaner,
		"GET /cleaners/{name}/delete":    h.reviewDelete,
		"POST /cleaners/{name}/delete":   h.turnToDelete,
		"POST /cleaners/{name}/scan":     h.turnToScan,
		"GET /library":                   h.policies,
		"GET /library/{name}":            h.policy,
		"POST /library/{name}/enable":    h.enablePolicy,
		"GET /backups":                   h.backups,
		"GET /backups/{id}":              h.backup,
		"POST /backups/{id}/restore":     h.restoreBackup,
	} {
		mux.Handle(pattern, h.page(build))
	}
	// The address of a form stays in the browser after a refusal, and people open it again or bookmark it.
	for _, form := range []string{
		"/sign-in", "/sign-out", "/keep", "/unkeep", "/cleaners/{name}/run", "/cleaners/{name}/schedule", "/cleaners/{name}/scan",
		"/library/{name}/enable", "/backups/{id}/restore",
	} {
		mux.HandleFunc("GET "+form, func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, localPath(link(path.Dir(r.URL.EscapedPath()), "namespace", r.URL.Query().Get("namespace"))), http.StatusSeeOther)
		})
	}
	mux.Handle("/", h.page(func(request) (view, error) {
		return view{}, refuse(http.StatusNotFound, "there is no such page")
	}))
}

// authorize refuses writes in read-only mode, and authenticates the visitor. Every handler that uses the cluster calls it first.
func (h *handler) authorize(r *http.Request) (*visitor, error) {
	if h.ReadOnly && r.Method != http.MethodGet && r.Method != http.MethodHead {
		return nil, errReadOnly
	}
	return h.authenticate(r)
}

// withLimitsAndHeaders limits the size and duration of every request, and sets the security headers of every response.
func withLimitsAndHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		// With no-referrer, browsers would send "Origin: null" with our own forms.
		header.Set("Referrer-Policy", "same-origin")
		// With anything but no-store, the Back button shows a page again after its visitor has signed out.
		if strings.HasPrefix(r.URL.Path, "/static/") {
			header.Set("Cache-Control", "no-cache")
		} else {
			header.Set("Cache-Control", "no-store")
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
		ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
		defer cancel()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}
