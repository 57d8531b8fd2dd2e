package source

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzhttp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/third_party/forked/httpcache"
	"k8s.io/client-go/transport"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/rawjson"
)

const (
	concurrentLists = 8
	// maxItemBytes is far above what etcd can store. It only guards against a server that sends an endless object.
	maxItemBytes = 128 << 20
	maxLogBytes  = 4 << 20
	acceptJSON   = "application/json"
)

// Cluster reads from an API server. It caches only the discovery documents, and revalidates those at every use.
type Cluster struct {
	client    *rest.RESTClient
	discovery *discovery.DiscoveryClient
	// address is the server's scheme and host, for messages.
	address string
	timing  timing
	// slots is a semaphore that bounds the number of concurrent lists.
	slots chan struct{}
}

// timing holds every timeout and pause, so that tests can shorten them.
type timing struct {
	// connect is how long a server may take to accept a connection.
	connect time.Duration
	// silence is how long a server may take to send its next byte, and discovery is the same limit during discovery.
	silence, discovery time.Duration
	// backoff is the pause before the first retry.
	backoff time.Duration
	// slowVisit is how long the caller may work on one page before its list gives its slot to another.
	slowVisit time.Duration
}

// NewCluster connects on first use. The config's Timeout limits how long the server may be silent, not a whole list.
func NewCluster(config *rest.Config) (*Cluster, error) {
	cluster := &Cluster{
		timing: timing{
			connect: cmp.Or(config.Timeout, 8*time.Second), silence: cmp.Or(config.Timeout, 40*time.Second), discovery: cmp.Or(config.Timeout, 10*time.Second),
			backoff: 200 * time.Millisecond, slowVisit: time.Second,
		},
		slots: make(chan struct{}, concurrentLists),
	}
	config = rest.CopyConfig(config)
	config.Timeout, config.WarningHandlerWithContext = 0, rest.NoWarnings{}
	config.UserAgent = cmp.Or(config.UserAgent, "gleaner")
	config.ContentConfig = rest.ContentConfig{NegotiatedSerializer: scheme.Codecs.WithoutConversion()}
	// client-go reads a QPS of zero as five requests a second, and a negative one as no limit.
	config.QPS = cmp.Or(config.QPS, -1)
	config.WrapTransport = transport.Wrappers(func(next http.RoundTripper) http.RoundTripper {
		next = idleTimeout{next: next, timing: &cluster.timing}
		if config.DisableCompression {
			return next
		}
		// This gzip reader is faster than the one in net/http.
		return gzhttp.Transport(largeReads{next}, gzhttp.TransportEnableZstd(false))
	}, config.WrapTransport)
	var err error
	if cluster.client, err = rest.UnversionedRESTClientFor(config); err != nil {
		return nil, fmt.Errorf("connect to the cluster: %w", err)
	}
	server := cluster.client.Get().URL()
	cluster.address = server.Scheme + "://" + server.Host

	// The cache sends the ETag of the last discovery document, so that the server does not send an unchanged one again.
	cache := httpcache.NewMemoryCacheTransport()
	cache.Transport, config.RateLimiter = cluster.client.Client.Transport, cluster.client.GetRateLimiter()
	cached, err := rest.UnversionedRESTClientForConfigAndClient(config, &http.Client{Transport: cache})
	if err != nil {
		return nil, fmt.Errorf("connect to the cluster: %w", err)
	}
	cluster.discovery = discovery.NewDiscoveryClient(cached)
	return cluster, nil
}

// Get reads one whole object.
func (c *Cluster) Get(ctx context.Context, kind Kind, namespace, name string) (object.Object, error) {
	if !isPathSegment(name) || kind.Namespaced && !isPathSegment(namespace) {
		return object.Object{}, notFound(kind, name)
	}
	var obj object.Object
	err := c.stream(ctx, c.get(collectionPath(kind, namespace)+"/"+name), func(body io.Reader) error {
		stream := rawjson.NewStream(body, maxItemBytes)
		if _, err := stream.Peek(); err != nil {
			return err
		}
		_, err := stream.Take(func(text string) (int, error) { return obj.ParseFirst(kind.GroupKind, kind.Version, text) })
		return err
	})
	return obj, err
}

// Logs returns the last lines of a container's log, or of its log before the last restart.
func (c *Cluster) Logs(ctx context.Context, namespace, pod, container string, tail int64, previous bool) (string, error) {
	pods := Kind{GroupKind: object.GroupKind{Kind: "Pod"}, Version: "v1", Resource: "pods", Namespaced: true}
	if !isPathSegment(namespace) || !isPathSegment(pod) {
		return "", notFound(pods, pod)
	}
	request := c.get(collectionPath(pods, namespace)+"/"+pod+"/log").SetHeader("Accept", "*/*").
		Param("container", container).Param("tailLines", strconv.FormatInt(tail, 10)).Param("previous", strconv.FormatBool(previous))
	var log []byte
	err := c.stream(ctx, request, func(body io.Reader) (err error) {
		log, err = io.ReadAll(io.LimitReader(body, maxLogBytes+1))
		return err
	})
	switch {
	case err != nil:
		return "", err
	case len(log) > maxLogBytes:
		return "", fmt.Errorf("the last %d lines are over the limit of %d MiB: lower tailLines", tail, maxLogBytes>>20)
	}
	return string(log), nil
}

func collectionPath(kind Kind, namespace string) string {
	path := versionPath(kind.Group, kind.Version)
	if kind.Namespaced && namespace != "" {
		path += "/namespaces/" + namespace
	}
	return path + "/" + kind.Resource
}

func versionPath(group, version string) string {
	if group == "" {
		return "/api/" + version
	}
	return "/apis/" + group + "/" + version
}

// isPathSegment reports whether a name is safe in a URL path. Every valid object name is.
func isPathSegment(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.ContainsAny(name, "/%")
}

func notFound(kind Kind, name string) error {
	return apierrors.NewNotFound(schema.GroupResource{Group: kind.Group, Resource: kind.Resource}, name)
}
