package signals

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"gleaner.dev/gleaner/internal/text"
)

const maxRedirects = 10

// AllowedHosts are the hosts that a Cleaner's metricSource may call. The zero value allows none, because
// a Cleaner that names a Secret and an address does not show that the person who runs it agrees.
type AllowedHosts struct {
	all    bool
	listed []hostPort
	// advice, if set, tells how a host is allowed, in place of the CLI's flag.
	advice string
}

// hostPort has a lower-case host. An empty port stands for every port.
type hostPort struct{ host, port string }

// AllowAllHosts is for the controller, whose Cleaners an administrator has installed.
func AllowAllHosts() AllowedHosts { return AllowedHosts{all: true} }

// AllowHosts takes entries of the form HOST, which allows every port, or HOST:PORT.
func AllowHosts(entries ...string) (AllowedHosts, error) {
	var allowed AllowedHosts
	for _, entry := range entries {
		parsed, valid := parseHostPort(entry)
		if !valid {
			// The entry is not repeated, because a pasted URL may hold a password.
			return AllowedHosts{}, errors.New("give a host, or a host and a port such as prometheus.example.com:9090, without a scheme, path or wildcard")
		}
		allowed.listed = append(allowed.listed, parsed)
	}
	return allowed, nil
}

func parseHostPort(entry string) (parsed hostPort, valid bool) {
	entry = strings.ToLower(entry)
	if _, err := netip.ParseAddr(entry); err == nil {
		return hostPort{host: entry}, true
	}
	address, err := url.Parse("//" + entry)
	if err != nil || address.Host != entry || strings.HasSuffix(entry, ":") {
		return hostPort{}, false
	}
	parsed = hostPort{host: address.Hostname(), port: address.Port()}
	_, ipErr := netip.ParseAddr(parsed.host)
	_, portErr := strconv.ParseUint(cmp.Or(parsed.port, "0"), 10, 16)
	// Accept underscores, which Docker Compose puts in host names, and the final dot of an absolute name.
	name := strings.TrimSuffix(strings.ReplaceAll(parsed.host, "_", "-"), ".")
	return parsed, portErr == nil && (ipErr == nil || len(validation.IsDNS1123Subdomain(name)) == 0)
}

func hostPortOf(address *url.URL) hostPort {
	defaultPort := "80"
	if address.Scheme == "https" {
		defaultPort = "443"
	}
	return hostPort{host: strings.ToLower(address.Hostname()), port: cmp.Or(address.Port(), defaultPort)}
}

func (a AllowedHosts) allow(address *url.URL) bool {
	wanted := hostPortOf(address)
	return a.all || slices.Contains(a.listed, wanted) || slices.Contains(a.listed, hostPort{host: wanted.host})
}

// WithAdvice returns the same hosts, whose refusals end with this advice on how to allow another.
func (a AllowedHosts) WithAdvice(advice string) AllowedHosts {
	a.advice = advice
	return a
}

// Check returns an error unless an address is on an allowed host.
func (a AllowedHosts) Check(address *url.URL) error {
	if a.allow(address) {
		return nil
	}
	return a.notAllowed("it would call", address)
}

// notAllowed explains a refusal. The action is a phrase such as "metricSource would call".
func (a AllowedHosts) notAllowed(action string, address *url.URL) error {
	host := text.Clip(address.Host, 260)
	if a.advice != "" {
		return fmt.Errorf("%s %s, which is not allowed: %s", action, host, a.advice)
	}
	return fmt.Errorf("%s %s, which is not allowed: if you trust that host, run gleaner scan, clean or explain with --allow-metric-source %s", action, host, host)
}

// checkRedirect follows a redirect only to an allowed host, and keeps credentials from any server but the Cleaner's own.
// net/http alone would pass them on to another port, to a subdomain, and from HTTPS to HTTP.
func (a AllowedHosts) checkRedirect(next *http.Request, earlier []*http.Request) error {
	switch {
	case len(earlier) >= maxRedirects:
		return fmt.Errorf("it redirects more than %d times", maxRedirects)
	case !a.allow(next.URL):
		return a.notAllowed("it redirects to", next.URL)
	case !sameServer(earlier[0].URL, next.URL):
		next.Header.Del("Authorization")
	}
	// Drop the Referer header, because it repeats metricSource.url, whose query may hold an API key.
	next.Header.Del("Referer")
	return nil
}

// sameServer reports whether two URLs have the same scheme, host and port. It also accepts the usual upgrade from
// HTTP on port 80 to HTTPS on port 443.
func sameServer(first, next *url.URL) bool {
	from, to := hostPortOf(first), hostPortOf(next)
	upgraded := first.Scheme == "http" && from.port == "80" && next.Scheme == "https" && to.port == "443"
	return from.host == to.host && (upgraded || first.Scheme == next.Scheme && from.port == to.port)
}
