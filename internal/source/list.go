package source

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/rawjson"
	"gleaner.dev/gleaner/internal/source/protolist"
)

// A response is streamed and cut into small pages for the caller. Responses can therefore be large, which is cheap for the
// server, while the client holds little of them in memory.
const (
	pageBytes   = 256 << 10
	pageObjects = 500
	pagesAhead  = 8

	firstLimit    = 500
	minLimit      = 10
	maxLimit      = 10000
	responseBytes = 24 << 20
	// responseTime is how long one response should take to consume. The server cuts a response off after a minute, so a
	// slow caller gets smaller ones.
	responseTime = 10 * time.Second
)

var errNotAList = errors.New("it is not a list")

// List reads ahead while visit runs. It is safe for visit to call the Cluster.
func (c *Cluster) List(ctx context.Context, query Query, visit func(page []object.Object) error) error {
	if query.Namespace != "" && (!query.Kind.Namespaced || !isPathSegment(query.Namespace)) {
		return nil
	}
	slot := slot{slots: c.slots}
	if err := slot.take(ctx); err != nil {
		return err
	}
	defer slot.release()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	list := &listing{cluster: c, query: query, limit: firstLimit, pages: make(chan []object.Object, pagesAhead)}
	var readErr error
	go func() {
		defer close(list.pages)
		readErr = list.read(ctx)
	}()
	for page := range list.pages {
		if err := slot.take(ctx); err != nil {
			return err
		}
		if err := slot.releaseIfSlow(c.timing.slowVisit, func() error { return visit(page) }); err != nil {
			return err
		}
	}
	return readErr
}

// slot is one list's hold on the semaphore that bounds concurrent lists.
type slot struct {
	slots chan struct{}
	held  bool
}

func (s *slot) take(ctx context.Context) error {
	if !s.held {
		select {
		case s.slots <- struct{}{}:
			s.held = true
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

func (s *slot) release() {
	if s.held {
		<-s.slots
	}
}

// releaseIfSlow runs work, and frees the slot if that takes longer than delay. Otherwise a stuck script, or a visit that
// waits for another list, would block every other list.
func (s *slot) releaseIfSlow(delay time.Duration, work func() error) error {
	timer := time.AfterFunc(delay, func() { <-s.slots })
	defer func() { s.held = timer.Stop() }()
	return work()
}

// listing is the goroutine that fetches the pages of one List call.
type listing struct {
	cluster *Cluster
	query   Query
	pages   chan []object.Object
	limit   int
	token   string
	// protobuf is set while the list asks for protobuf, which costs the server half as much. The first response is always
	// JSON, because only the later ones can be asked for again if they hold something that is not understood.
	protobuf *protolist.Layout
	// sent counts the objects of the current response that have been delivered, and last is the latest of them.
	// A retry of that response skips them.
	sent int
	last object.ID
}

func (l *listing) read(ctx context.Context) error {
	for {
		var next listResponse
		started := time.Now()
		err := l.cluster.stream(ctx, l.request(), func(body io.Reader) error {
			next = listResponse{listing: l}
			return next.read(ctx, bufio.NewReader(body))
		})
		switch {
		case l.protobuf != nil && (errors.Is(err, protolist.ErrUnknown) || apierrors.IsNotAcceptable(err)):
			l.protobuf = nil
			continue
		case l.token != "" && (apierrors.IsResourceExpired(err) || apierrors.IsGone(err)):
			return fmt.Errorf("%w: its snapshot has expired on the server", ErrRestart)
		case err != nil || next.token == "":
			return err
		case next.token == l.token:
			return errors.New("the server returned the same continue token twice")
		}
		if l.token == "" {
			l.protobuf = protobufLayout(l.query)
		}
		l.token, l.sent = next.token, 0
		if next.objects > 0 {
			bySize := responseBytes * int64(next.objects) / int64(next.bytes)
			byTime := int64(responseTime) * int64(next.objects) / max(int64(time.Since(started)), 1)
			l.limit = int(max(minLimit, min(bySize, byTime, maxLimit)))
		}
	}
}

func (l *listing) request() *rest.Request {
	request := l.cluster.get(collectionPath(l.query.Kind, l.query.Namespace)).Param("limit", strconv.Itoa(l.limit))
	for name, value := range map[string]string{"continue": l.token, "labelSelector": l.query.LabelSelector, "fieldSelector": l.query.FieldSelector} {
		if value != "" {
			request.Param(name, value)
		}
	}
	return request.SetHeader("Accept", acceptHeader(l.query, l.protobuf != nil))
}

// listResponse is one attempt to read one response of a list.
type listResponse struct {
	listing *listing

	token          string
	objects, bytes int
	page           []object.Object
	pageBytes      int
}

func (r *listResponse) read(ctx context.Context, body *bufio.Reader) (err error) {
	// A request with a continue token reads a fixed snapshot, so it can be repeated. The first request has no token.
	if r.listing.sent > 0 && r.listing.token == "" {
		return fmt.Errorf("%w: the server's response was cut short", ErrRestart)
	}
	if r.listing.protobuf != nil && protolist.Detect(body) {
		err = r.readProtobuf(ctx, body)
	} else {
		err = r.readJSON(ctx, rawjson.NewStream(body, maxItemBytes))
	}
	switch {
	case err != nil:
		return err
	case r.objects < r.listing.sent:
		return r.changed()
	}
	return r.flush(ctx)
}

func (r *listResponse) readProtobuf(ctx context.Context, body *bufio.Reader) (err error) {
	kind := r.listing.query.Kind
	r.token, err = r.listing.protobuf.Read(body, func(text string) error {
		var obj object.Object
		if _, err := obj.ParseFirst(kind.GroupKind, kind.Version, text); err != nil {
			return err
		}
		return r.add(ctx, obj, len(text))
	})
	return err
}

func (r *listResponse) readJSON(ctx context.Context, stream *rawjson.Stream) error {
	var kind string
	var hasItems bool
	err := stream.Object(func(key string) error {
		if next, _ := stream.Peek(); key == "items" && next == '[' {
			hasItems = true
			return stream.Array(func() error { return r.readItem(ctx, stream) })
		}
		value, err := stream.Value(object.MaxDepth)
		switch key {
		case "kind":
			kind = rawjson.Unquote(value)
		case "items":
			hasItems = value == "null"
		case "metadata":
			r.token = strings.Clone(gjson.Get(value, "continue").Str)
		}
		return err
	})
	if err != nil {
		return err
	}
	switch _, err := stream.Peek(); {
	case err == nil || !hasItems || kind == "Status":
		return errNotAList
	case !errors.Is(err, rawjson.ErrShort):
		return err
	}
	return nil
}

func (r *listResponse) readItem(ctx context.Context, stream *rawjson.Stream) error {
	var obj object.Object
	kind := r.listing.query.Kind
	text, err := stream.Take(func(text string) (int, error) { return obj.ParseFirst(kind.GroupKind, kind.Version, text) })
	if err != nil {
		return err
	}
	return r.add(ctx, obj, len(text))
}

func (r *listResponse) add(ctx context.Context, obj object.Object, size int) error {
	r.objects++
	r.bytes += size
	switch {
	case r.objects == r.listing.sent && obj.ID != r.listing.last:
		return r.changed()
	case r.objects <= r.listing.sent:
		return nil
	}
	r.page = append(r.page, obj)
	if r.pageBytes += size; r.pageBytes >= pageBytes || len(r.page) >= pageObjects {
		return r.flush(ctx)
	}
	return nil
}

func (r *listResponse) changed() error {
	return fmt.Errorf("%w: a page changed when it was read again", ErrRestart)
}

func (r *listResponse) flush(ctx context.Context) error {
	if len(r.page) == 0 {
		return nil
	}
	r.listing.sent, r.listing.last = r.objects, r.page[len(r.page)-1].ID
	select {
	case r.listing.pages <- r.page:
	case <-ctx.Done():
		return ctx.Err()
	}
	r.page, r.pageBytes = make([]object.Object, 0, len(r.page)+len(r.page)/8), 0
	return nil
}
