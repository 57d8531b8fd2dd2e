package source

import (
	"bufio"
	"io"
	"net/http"
)

const readBytes = 64 << 10

// largeReads is a transport that buffers compressed responses. gzip reads 4 KiB at a time, and HTTP/2 would send the server a
// window update after each such read.
type largeReads struct{ next http.RoundTripper }

func (t largeReads) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	if err == nil && response.Header.Get("Content-Encoding") != "" {
		response.Body = struct {
			io.Reader
			io.Closer
		}{bufio.NewReaderSize(response.Body, readBytes), response.Body}
	}
	return response, err
}
