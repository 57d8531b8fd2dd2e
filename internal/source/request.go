package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/internal/retry"
	"gleaner.dev/gleaner/internal/source/protolist"
)

// Each failure of a request has a cost, and the request is retried until the sum passes retryBudget.
// That allows twelve retries after throttling, three after a server fault, and one after a timeout or a 401.
const (
	retryBudget   = 12
	throttledCost = 1
	faultCost     = 4
	retryOnceCost = 8
	// longestPause caps a server's Retry-After.
	longestPause = time.Minute
)

// unusableResponse is a successful response whose body could not be read to its end, or made no sense.
type unusableResponse struct{ cause error }

func (u *unusableResponse) Error() string {
	return "the server's response is unusable: " + u.cause.Error()
}
func (u *unusableResponse) Unwrap() error { return u.cause }

// get starts a request for JSON. client-go's own retries are off, because they do not cover the reading of the body.
func (c *Cluster) get(path string) *rest.Request {
	return c.client.Get().AbsPath(path).SetHeader("Accept", acceptJSON).MaxRetries(0)
}

// stream sends a request and passes the response body to read. It retries temporary failures, including those of read.
func (c *Cluster) stream(ctx context.Context, request *rest.Request, read func(body io.Reader) error) error {
	return c.withRetries(ctx, func() error {
		body, err := request.Stream(ctx)
		if err != nil {
			return err
		}
		defer body.Close()
		if err = read(body); err != nil && !errors.Is(err, ErrRestart) && !errors.Is(err, errSilent) {
			return &unusableResponse{err}
		}
		return err
	})
}

func (c *Cluster) withRetries(ctx context.Context, attempt func() error) error {
	spent := 0
	err := retry.Policy{FirstPause: c.timing.backoff, LongestPause: 16 * c.timing.backoff, Retryable: func(err error) (bool, time.Duration) {
		spent += retryCost(err)
		return spent <= retryBudget, retry.AskedWait(err, longestPause)
	}}.Do(ctx, attempt)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return shorten(err)
}

func retryCost(err error) int {
	var status *apierrors.StatusError
	var unusable *unusableResponse
	switch {
	case errors.Is(err, ErrRestart), errors.Is(err, protolist.ErrUnknown):
	case apierrors.IsTooManyRequests(err):
		return throttledCost
	case apierrors.IsUnauthorized(err):
		// client-go asks a credential plugin for a new token only after a 401.
		return retryOnceCost
	case errors.As(err, &status):
		if code := status.ErrStatus.Code; code >= 500 && code != http.StatusNotImplemented || code == http.StatusRequestTimeout {
			return faultCost
		}
	case errors.Is(err, errSilent):
		return retryOnceCost
	case errors.As(err, &unusable), utilnet.IsProbableEOF(err), errors.Is(err, io.ErrUnexpectedEOF), utilnet.IsConnectionReset(err),
		utilnet.IsHTTP2ConnectionLost(err), strings.Contains(err.Error(), "stream error"):
		return faultCost
	}
	return retryBudget + 1
}

// shorten removes what client-go adds to an error: the request's URL, or the whole error page of a proxy.
func shorten(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return withURL.Err
	}
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsUnexpectedServerError(err) {
		code := int(status.ErrStatus.Code)
		status.ErrStatus.Message = fmt.Sprintf("the server answered %d %s", code, http.StatusText(code))
	}
	return err
}
