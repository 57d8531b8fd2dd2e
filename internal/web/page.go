package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"gleaner.dev/gleaner/internal/version"
)

//go:embed templates static
var assets embed.FS

// view is what a page's handler returns: a template with its data, or a redirect.
type view struct {
	redirect string

	template, title string
	// section is the entry of the menu that the page belongs to.
	section string
	data    any
	// late sends the parts of a page that need a scan, after the browser has got the rest.
	late func(sendPart)
	// refresh, if set, is an address that the browser loads after two seconds.
	refresh string
}

// sendPart renders one of a page's templates, and sends it to the browser at once.
type sendPart func(template string, data any)

// layoutData is what the layout template shows around a page.
type layoutData struct {
	Title, Section, User, Notice   string
	Context, ClusterFlags          string
	SignedIn, CanSignOut, ReadOnly bool
	Menu                           []menuEntry
	Page                           any
}

func parsePages() (map[string]*template.Template, error) {
	layout, err := template.New("").Funcs(templateFuncs()).ParseFS(assets, "templates/*.html")
	if err != nil {
		return nil, err
	}
	files, err := fs.Glob(assets, "templates/pages/*.html")
	if err != nil {
		return nil, err
	}
	pages := map[string]*template.Template{}
	for _, file := range files {
		page, err := layout.Clone()
		if err != nil {
			return nil, err
		}
		if pages[strings.TrimSuffix(path.Base(file), ".html")], err = page.ParseFS(assets, file); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

func (h *handler) page(build func(request) (view, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var answer view
		layout := layoutData{Notice: notice(r.URL.Query().Get("done"))}
		visitor, err := h.authorize(r)
		if err == nil {
			layout.SignedIn, layout.User, layout.Context, layout.ClusterFlags = true, visitor.name, h.Context, h.ClusterFlags
			_, noCookie := r.Cookie(tokenCookie + "0")
			layout.CanSignOut = h.takesTokens() && noCookie == nil
			err = parseForm(r)
		}
		if err == nil {
			err = h.turns.take(r.Context(), visitor, func() (err error) {
				asked := request{r, visitor}
				if answer, err = build(asked); err != nil || answer.redirect == "" {
					layout.Menu = h.menu(asked)
				}
				return asked.forAudience(err)
			})
		}
		layout.Title, layout.Section, layout.Page = answer.title, answer.section, answer.data
		switch {
		case err != nil:
			h.showError(w, r, layout, asHTTPError(err))
		case answer.redirect != "":
			http.Redirect(w, r, answer.redirect, http.StatusSeeOther)
		case answer.late != nil:
			h.showInParts(w, answer, layout)
		default:
			if answer.refresh != "" {
				w.Header().Set("Refresh", "2; url="+answer.refresh)
			}
			h.show(w, http.StatusOK, answer.template, layout)
		}
	}
}

func parseForm(r *http.Request) error {
	if err := r.ParseForm(); err != nil {
		return badBody(err)
	}
	return nil
}

func badBody(err error) error {
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return refuse(http.StatusRequestEntityTooLarge, "the request is larger than %d MiB", maxBodyBytes>>20)
	}
	return refuse(http.StatusBadRequest, "the request cannot be read: %v", err)
}

func (h *handler) takesTokens() bool {
	_, ok := h.authenticator.(*tokenAuthenticator)
	return ok
}

func (h *handler) showError(w http.ResponseWriter, r *http.Request, layout layoutData, problem *httpError) {
	if problem.status == http.StatusUnauthorized && h.takesTokens() {
		form := signInPage{Next: "/"}
		if r.Method == http.MethodGet {
			form.Next = localPath(r.URL.RequestURI())
		}
		if problem != errNoToken {
			form.Problem = problem.message
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		h.show(w, problem.status, "signin", layoutData{Title: "Sign in", Page: form})
		return
	}
	page := problem.page()
	layout.Title, layout.Notice, layout.Page = page.Heading, "", page
	h.show(w, problem.status, "error", layout)
}

func (h *handler) show(w http.ResponseWriter, status int, page string, layout layoutData) {
	if h.begin(w, status, page, layout) {
		footer := ""
		if layout.SignedIn {
			footer = version.String()
		}
		_ = h.pages[page].ExecuteTemplate(w, "end", footer) // A write fails only if the visitor has left.
	}
}

func (h *handler) showInParts(w http.ResponseWriter, answer view, layout layoutData) {
	if !h.begin(w, http.StatusOK, answer.template, layout) {
		return
	}
	page, response := h.pages[answer.template], http.NewResponseController(w)
	// A failed write means that the visitor has left. That also cancels the request's context, which ends the scans.
	_ = response.Flush()
	send := func(template string, data any) {
		var part bytes.Buffer
		if err := page.ExecuteTemplate(&part, template, data); err != nil {
			part.Reset()
			_ = page.ExecuteTemplate(&part, "failed-part", err.Error())
		}
		_, _ = part.WriteTo(w)
		_ = response.Flush()
	}
	answer.late(send)
	send("end", version.String())
}

// begin sends a page up to its late parts and its footer. If the template fails, it sends an error instead and returns false.
func (h *handler) begin(w http.ResponseWriter, status int, page string, layout layoutData) bool {
	layout.ReadOnly = h.ReadOnly
	var body bytes.Buffer
	if err := h.pages[page].ExecuteTemplate(&body, "begin", layout); err != nil {
		http.Error(w, "show the page: "+err.Error(), http.StatusInternalServerError)
		return false
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, err := body.WriteTo(w)
	return err == nil
}

// notice maps the query parameter "done" to a fixed message, so that a crafted link cannot put its own text on a page.
func notice(done string) string {
	return map[string]string{
		"schedule":  "The schedule is saved.",
		"enable":    "The policy is enabled. It only reports, and its first run starts at once.",
		"keep":      "The object is kept. Runs leave it alone from now on, and the next one drops its finding.",
		"unkeep":    "The object is no longer kept.",
		"delete":    "The action is now Delete, from the next run on.",
		"scan":      "The action is now Scan, which only reports.",
		"scan-helm": "The action is now Scan. Helm owns this Cleaner, so change the release's values too: its next upgrade may set Delete again.",
	}[done]
}

func staticFiles() http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		content, err := assets.ReadFile("static/" + r.PathValue("file"))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
		// Windows can have wrong MIME types in its registry, and with nosniff a browser rejects a file of the wrong type.
		w.Header().Set("Content-Type", map[string]string{".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}[path.Ext(r.PathValue("file"))])
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}
}
