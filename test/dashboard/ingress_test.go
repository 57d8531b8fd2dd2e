package dashboard

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

// ingress ends TLS, and gives pages to its replicas in turn.
type ingress struct {
	*httptest.Server
	replicas []*httputil.ReverseProxy
	pages    atomic.Int64
	// stall makes the answer to the next form late: the replica does the work, and the browser is kept waiting until it gives up.
	stall atomic.Bool
	// stalled is sent to once that work is done.
	stalled chan struct{}
	// secureCookies and plainCookies count those that the replicas have set.
	secureCookies, plainCookies atomic.Int64
}

func startIngress(t *testing.T, replicas ...string) *ingress {
	t.Helper()
	in := &ingress{stalled: make(chan struct{}, 1)}
	for _, replica := range replicas {
		target, err := url.Parse(replica)
		if err != nil {
			t.Fatal(err)
		}
		in.replicas = append(in.replicas, &httputil.ReverseProxy{
			Rewrite: func(r *httputil.ProxyRequest) {
				r.SetURL(target)
				r.SetXForwarded()
				r.Out.Host = r.In.Host
			},
			FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0), ModifyResponse: in.countCookies,
		})
	}
	in.Server = httptest.NewTLSServer(in)
	t.Cleanup(func() {
		in.CloseClientConnections()
		in.Close()
	})
	return in
}

func (in *ingress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	turn := in.pages.Load()
	if !strings.HasPrefix(r.URL.Path, "/static/") {
		turn = in.pages.Add(1)
	}
	replica := in.replicas[int(turn)%len(in.replicas)]
	if r.Method != http.MethodPost || !in.stall.CompareAndSwap(true, false) {
		replica.ServeHTTP(w, r)
		return
	}
	replica.ServeHTTP(httptest.NewRecorder(), r.WithContext(context.WithoutCancel(r.Context())))
	in.stalled <- struct{}{}
	<-r.Context().Done()
}

func (in *ingress) countCookies(response *http.Response) error {
	for _, cookie := range response.Cookies() {
		if cookie.Secure {
			in.secureCookies.Add(1)
		} else {
			in.plainCookies.Add(1)
		}
	}
	return nil
}

func (in *ingress) checkUse(t *testing.T) {
	t.Helper()
	if in.secureCookies.Load() == 0 || in.plainCookies.Load() > 0 {
		t.Errorf("%d cookies were Secure, and %d were not", in.secureCookies.Load(), in.plainCookies.Load())
	}
}
