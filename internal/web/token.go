package web

import (
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/client-go/rest"
)

// The token stays in the browser, so that any replica can answer and none stores it.
// A cookie holds 4 KiB, and a token that lists many groups needs several.
const (
	tokenCookie      = "gleaner-token-"
	tokenCookieBytes = 3500
	maxTokenCookies  = 4
)

// tokenAuthenticator admits whoever has a token that the API server accepts.
type tokenAuthenticator struct {
	// anonymous has the server's address and none of the controller's credentials.
	anonymous *rest.Config
	token     *regexp.Regexp
}

func newTokenAuthenticator(config *rest.Config) *tokenAuthenticator {
	anonymous := rest.AnonymousClientConfig(config)
	anonymous.RateLimiter, anonymous.WarningHandler, anonymous.WarningHandlerWithContext = nil, rest.NoWarnings{}, nil
	return &tokenAuthenticator{anonymous: anonymous, token: regexp.MustCompile(`^[!#-+\--:<-\[\]-~]+$`)}
}

func (*tokenAuthenticator) middleware(next http.Handler) http.Handler { return next }

func (a *tokenAuthenticator) connection(r *http.Request) (*rest.Config, error) {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return a.connect(strings.TrimSpace(token))
	}
	var token strings.Builder
	for i := range maxTokenCookies {
		if cookie, err := r.Cookie(tokenCookie + strconv.Itoa(i)); err == nil {
			token.WriteString(cookie.Value)
		}
	}
	return a.connect(token.String())
}

func (a *tokenAuthenticator) connect(token string) (*rest.Config, error) {
	switch {
	case token == "":
		return nil, errNoToken
	case len(token) > maxTokenCookies*tokenCookieBytes:
		return nil, refuse(http.StatusUnauthorized, "the token is longer than %d bytes", maxTokenCookies*tokenCookieBytes)
	case !a.token.MatchString(token):
		return nil, refuse(http.StatusUnauthorized, "that is not a token: it holds a space, a quote or another character that tokens do not have")
	}
	config := rest.CopyConfig(a.anonymous)
	config.BearerToken = token
	return config, nil
}

type signInPage struct{ Problem, Next string }

func (h *handler) signIn(auth *tokenAuthenticator) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// A token copied from a terminal may contain line breaks, and one copied from a header may start with "Bearer".
		token := strings.Join(strings.Fields(strings.TrimPrefix(strings.TrimSpace(r.PostFormValue("token")), "Bearer ")), "")
		next := localPath(r.PostFormValue("next"))
		config, err := auth.connect(token)
		if err == nil {
			_, err = h.identify(r.Context(), config)
		}
		if err != nil {
			problem := asHTTPError(err)
			h.show(w, problem.status, "signin", layoutData{Title: "Sign in", Page: signInPage{Problem: problem.message, Next: next}})
			return
		}
		setToken(w, r, token)
		http.Redirect(w, r, next, http.StatusSeeOther)
	}
}

func signOut(w http.ResponseWriter, r *http.Request) {
	setToken(w, r, "")
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

// setToken writes the cookies that the token needs, and removes the others.
func setToken(w http.ResponseWriter, r *http.Request, token string) {
	for i := range maxTokenCookies {
		size := min(len(token), tokenCookieBytes)
		cookie := sessionCookie(r, tokenCookie+strconv.Itoa(i), token[:size])
		if size == 0 {
			cookie.MaxAge = -1
		}
		http.SetCookie(w, cookie)
		token = token[size:]
	}
}

func sessionCookie(r *http.Request, name, value string) *http.Cookie {
	// Behind an ingress, only the Origin and X-Forwarded-Proto headers show that the browser used TLS.
	secure := strings.HasPrefix(r.Header.Get("Origin"), "https://") || r.Header.Get("X-Forwarded-Proto") == "https"
	return &http.Cookie{Name: name, Value: value, Path: "/", HttpOnly: true, Secure: secure, SameSite: http.SameSiteLaxMode}
}

// localPath returns "/" for any address that would redirect to another site.
func localPath(path string) string {
	parsed, err := url.Parse(path)
	// http.Redirect cleans all that comes before the query, a fragment included. Browsers take a backslash for a slash.
	cleaned, _, _ := strings.Cut(path, "?")
	if err != nil || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.HasPrefix(parsed.Path, "//") || strings.Contains(cleaned+parsed.Path, `\`) {
		return "/"
	}
	return path
}
