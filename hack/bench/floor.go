package main

import (
	"fmt"
	"io"
	"net/http"
	"net/url"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
)

const (
	acceptJSON     = runtime.ContentTypeJSON
	acceptProtobuf = runtime.ContentTypeProtobuf
)

// floor lists the four large kinds one after another, each in one uncompressed answer, and decodes nothing.
func (b *bench) floor(format, accept string) workload {
	return workload{name: "Unpaged read, " + format, objects: b.objects(), run: func(m *meter) error {
		config := rest.CopyConfig(b.cluster.Config)
		// The server streams a list in small writes, and HTTP/2 makes a frame of each.
		config.DisableCompression, config.NextProtos = true, []string{"http/1.1"}
		client, err := rest.HTTPClientFor(config)
		if err != nil {
			return err
		}
		return m.here(func() error {
			for _, path := range []string{"api/v1/pods", "apis/apps/v1/deployments", "api/v1/configmaps", "api/v1/secrets"} {
				if err := b.discard(client, path, accept); err != nil {
					return err
				}
			}
			return nil
		})
	}}
}

func (b *bench) discard(client *http.Client, path, accept string) error {
	address, err := url.JoinPath(b.cluster.Config.Host, path)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(b.ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", accept)
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("GET %s: %s", address, response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
