package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"gleaner.dev/gleaner/internal/version"
)

const maxAnswerBytes = 256 << 10

// retryingTransport retries temporary failures, and turns every answer other than a 2xx into an error that quotes it.
// A redirect is thus never followed, and credentials go only to the configured address.
type retryingTransport struct {
	next           http.RoundTripper
	pause          time.Duration
	attemptTimeout time.Duration
	checkHost      func(*url.URL) error
}

func newHTTPClient(options Options) *http.Client {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: options.TLS, DisableKeepAlives: true}
	return &http.Client{Transport: retryingTransport{next: transport, pause: options.RetryPause, attemptTimeout: options.Timeout / maxAttempts, checkHost: options.CheckHost}}
}

// RoundTrip sends the request, and repeats it after a temporary failure.
func (t retryingTransport) RoundTrip(request *http.Request) (response *http.Response, err error) {
	var body []byte
	if request.Body != nil {
		defer request.Body.Close()
		if body, err = io.ReadAll(request.Body); err != nil {
			return nil, err
		}
	}
	if t.checkHost != nil {
		if err := t.checkHost(request.URL); err != nil {
			return nil, err
		}
	}
	err = retry(request.Context(), t.pause, func() error {
		attempt := request.Clone(request.Context())
		attempt.Body = io.NopCloser(bytes.NewReader(body))
		response, err = t.try(attempt) //nolint:bodyclose // The caller closes it, and it is in memory.
		return err
	})
	return response, err
}

func (t retryingTransport) try(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(request.Context(), t.attemptTimeout)
	defer cancel()
	response, err := t.next.RoundTrip(request.WithContext(ctx))
	switch {
	case err != nil && ctx.Err() != nil:
		// The message may have arrived, so it is not sent again.
		return nil, fmt.Errorf("the server did not answer within %s", t.attemptTimeout.Round(time.Second))
	case err != nil:
		return nil, temporaryError{error: err}
	}
	// A read error is ignored. The status code says whether the message arrived, and a retry would post it twice.
	answer, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	response.Body.Close()
	if response.StatusCode/100 == 2 {
		response.Body = io.NopCloser(bytes.NewReader(answer))
		return response, nil
	}
	err = fmt.Errorf("the server answered %s", joinNonEmpty(": ", response.Status, strings.TrimSpace(string(answer))))
	if code := response.StatusCode; code == http.StatusTooManyRequests || code == http.StatusRequestTimeout || code >= 500 {
		return nil, temporaryError{error: err, wait: requestedWait(response.Header, answer)}
	}
	return nil, err
}

// requestedWait reads Retry-After in both of its forms, or the field in which Discord and Telegram say the same.
func requestedWait(header http.Header, answer []byte) time.Duration {
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64)
	if err != nil {
		seconds = max(gjson.GetBytes(answer, "retry_after").Float(), gjson.GetBytes(answer, "parameters.retry_after").Float())
	}
	return time.Duration(min(seconds, (24*time.Hour).Seconds()) * float64(time.Second))
}

// postBody sends a body, and returns the answer to it.
func (n *Notifier) postBody(ctx context.Context, address *url.URL, header http.Header, contentType string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("User-Agent", "gleaner/"+version.String())
	for name, values := range header {
		request.Header[name] = values
	}
	response, err := n.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

func (n *Notifier) postJSON(ctx context.Context, address *url.URL, header http.Header, payload any) ([]byte, error) {
	body, err := json.Marshal(payload)
	if err != nil {
		return nil, err
	}
	return n.postBody(ctx, address, header, "application/json", body)
}
