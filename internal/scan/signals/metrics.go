package signals

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/text"
)

const (
	queryTimeout     = 30 * time.Second
	maxResponseBytes = 4 << 20
)

// Metrics runs the selector's queries. Each must give a scalar or exactly one series.
func (r *Reader) Metrics(ctx context.Context, selector *v1alpha1.ResourceSelector) (map[string]float64, error) {
	values := map[string]float64{}
	if len(selector.MetricQueries) == 0 {
		return values, nil
	}
	server, err := r.prometheus(ctx, selector.MetricSource)
	if err != nil {
		return nil, err
	}
	for _, query := range selector.MetricQueries {
		if values[query.Name], err = server.query(ctx, query.Query); err != nil {
			return nil, fmt.Errorf("query %s: %s", query.Name, text.Clip(server.redact(err.Error()), 500))
		}
	}
	return values, nil
}

type prometheus struct {
	client        *http.Client
	endpoint      *url.URL
	authorization string
	// secrets are redacted from errors, because a server or a proxy may echo the credentials that it was sent.
	secrets []string
}

func (r *Reader) prometheus(ctx context.Context, config *v1alpha1.MetricSource) (*prometheus, error) {
	if config == nil {
		return nil, errors.New("there is no metricSource")
	}
	base, err := url.Parse(strings.TrimSpace(config.URL))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("metricSource.url must be an address that starts with http:// or https://")
	}
	ref := config.SecretRef.DeepCopy()
	if ref != nil {
		ref.Namespace = cmp.Or(ref.Namespace, r.only)
	}
	// Check the host first, so that the Secret is never read for a host that is not allowed.
	if !r.metricHosts.allow(base) {
		if ref != nil {
			return nil, r.metricHosts.notAllowed(fmt.Sprintf("metricSource would send the Secret %s/%s to", ref.Namespace, ref.Name), base)
		}
		return nil, r.metricHosts.notAllowed("metricSource would call", base)
	}
	server := &prometheus{
		client:   &http.Client{CheckRedirect: r.metricHosts.checkRedirect},
		endpoint: base.JoinPath(cmp.Or(config.Path, "api/v1/query")),
	}
	if password, set := base.User.Password(); set {
		server.useBasic(base.User.Username(), password)
	}
	if ref == nil {
		return server, nil
	}
	if ref.Namespace == "" || ref.Name == "" {
		return nil, errors.New("metricSource.secretRef needs a name and a namespace")
	}
	if r.only != "" && ref.Namespace != r.only {
		return nil, fmt.Errorf("the Secret %s/%s is outside %s, the only namespace that is read", ref.Namespace, ref.Name, r.only)
	}
	secret, err := r.source.Get(ctx, coreKind("Secret", "secrets"), ref.Namespace, ref.Name)
	if err != nil {
		return nil, fmt.Errorf("read the Secret %s/%s: %w", ref.Namespace, ref.Name, err)
	}
	key := func(name string) string {
		decoded, _ := base64.StdEncoding.DecodeString(secret.Field("data").Get(name).Str) // A value that is not base64 counts as missing.
		return strings.TrimRight(string(decoded), "\r\n")
	}
	switch token := strings.TrimSpace(key("token")); {
	case token != "":
		server.authorization, server.secrets = "Bearer "+token, append(server.secrets, token)
	case key("username") != "":
		server.useBasic(key("username"), key("password"))
	default:
		return nil, fmt.Errorf("the Secret %s/%s needs the key token, or username and password", ref.Namespace, ref.Name)
	}
	return server, nil
}

func (p *prometheus) useBasic(user, password string) {
	encoded := base64.StdEncoding.EncodeToString([]byte(user + ":" + password))
	p.authorization, p.secrets = "Basic "+encoded, append(p.secrets, encoded, cmp.Or(password, user))
}

func (p *prometheus) redact(message string) string {
	for _, secret := range p.secrets {
		if secret != "" {
			message = strings.ReplaceAll(message, secret, "[hidden]")
		}
	}
	return message
}

func (p *prometheus) query(ctx context.Context, query string) (float64, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	address, parameters := *p.endpoint, p.endpoint.Query()
	parameters.Set("query", query)
	address.User, address.RawQuery = nil, parameters.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return 0, errors.New("metricSource.url and path do not form a valid URL")
	}
	if p.authorization != "" {
		request.Header.Set("Authorization", p.authorization)
	}
	response, err := p.client.Do(request)
	// Unwrap a url.Error, because it repeats the whole URL, whose query may hold an API key.
	if urlErr := (*url.Error)(nil); errors.As(err, &urlErr) {
		err = urlErr.Err
	}
	if err != nil {
		return 0, fmt.Errorf("cannot reach %s: %w", address.Host, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	switch result := gjson.ParseBytes(body); {
	case err != nil:
		return 0, fmt.Errorf("read the answer of %s: %w", address.Host, err)
	case len(body) > maxResponseBytes:
		return 0, fmt.Errorf("the answer is over the limit of %d MiB; the query must give one series", maxResponseBytes>>20)
	case result.Get("status").Str == "error":
		return 0, fmt.Errorf("%s refused it: %s", address.Host, result.Get("error").Str)
	case response.StatusCode != http.StatusOK:
		return 0, fmt.Errorf("%s answered %d %s", address.Host, response.StatusCode, http.StatusText(response.StatusCode))
	case result.Get("status").Str != "success" || !gjson.ValidBytes(body):
		return 0, fmt.Errorf("%s does not answer like Prometheus; check metricSource.url and path", address.Host)
	default:
		return singleValue(result)
	}
}

func singleValue(response gjson.Result) (float64, error) {
	// Warnings about the query's style start with "PromQL". Any other warning means that some of the data could not be read.
	for _, warning := range response.Get("warnings").Array() {
		if !strings.HasPrefix(warning.Str, "PromQL") {
			return 0, fmt.Errorf("the answer is partial: %s", warning.Str)
		}
	}
	// VictoriaMetrics reports a partial response in this field instead of a warning.
	if response.Get("isPartial").Bool() {
		return 0, errors.New("the answer is partial: some of the storage did not answer")
	}
	sample := response.Get("data.result")
	switch resultType, series := response.Get("data.resultType").Str, len(sample.Array()); {
	case resultType == "vector" && series == 0:
		return 0, errors.New(`it gives no series; add "or vector(0)" if that means zero`)
	case resultType == "vector" && series > 1:
		return 0, fmt.Errorf("it gives %d series, not one; wrap it in sum() or max()", series)
	case resultType == "vector":
		sample = sample.Get("0.value")
	case resultType != "scalar":
		return 0, fmt.Errorf("it gives a %s, not a scalar or one series", resultType)
	}
	value, err := strconv.ParseFloat(sample.Get("1").Str, 64)
	if err != nil {
		return 0, errors.New("its value is not a number")
	}
	return value, nil
}
