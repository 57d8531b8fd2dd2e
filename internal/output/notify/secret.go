package notify

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Values below these lengths are not redacted. They are too short to be credentials, and would match ordinary words in an error.
const (
	shortestHiddenValue = 4
	shortestHiddenPart  = 8
)

// secret holds a channel's address and credentials.
type secret struct {
	name   string
	values map[string]string
}

func (n *Notifier) readSecret(ctx context.Context, ref *corev1.ObjectReference) (secret, error) {
	if ref == nil || ref.Name == "" {
		return secret{}, errors.New("notificationRef must name the Secret that holds the channel's address")
	}
	if ref.Kind != "" && ref.Kind != "Secret" {
		return secret{}, fmt.Errorf("notificationRef.kind is %q, and must be Secret", ref.Kind)
	}
	key := client.ObjectKey{Namespace: cmp.Or(ref.Namespace, n.options.Namespace), Name: ref.Name}
	if key.Namespace == "" {
		return secret{}, errors.New("notificationRef must name the Secret's namespace")
	}
	var stored corev1.Secret
	if err := n.client.Get(ctx, key, &stored); err != nil {
		return secret{}, fmt.Errorf("read Secret %s: %w", key, err)
	}
	return newSecret(key.String(), stored.Data), nil
}

func newSecret(name string, data map[string][]byte) secret {
	settings := secret{name: name, values: map[string]string{}}
	for name, value := range data {
		// Values that came from "echo" or from an editor end in a line break, and some begin with a byte order mark.
		settings.values[name] = strings.TrimSpace(strings.TrimPrefix(string(value), "\ufeff"))
	}
	return settings
}

// require returns an error unless all keys have a value.
func (s secret) require(keys ...string) error {
	missing := slices.DeleteFunc(keys, func(key string) bool { return s.values[key] != "" })
	if len(missing) > 0 {
		return fmt.Errorf("the Secret %s lacks %s", s.name, strings.Join(missing, " and "))
	}
	return nil
}

// address returns the URL under a key, or the fallback. Unlike url.Parse's error, its error does not quote the value.
func (s secret) address(key, fallback string) (*url.URL, error) {
	if fallback == "" {
		if err := s.require(key); err != nil {
			return nil, err
		}
	}
	address, err := url.Parse(cmp.Or(s.values[key], fallback))
	if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return nil, fmt.Errorf("%s in the Secret %s is not an http or https URL", key, s.name)
	}
	return address, nil
}

// scrub returns an error's text with each value of the Secret replaced by its key. Some servers quote the request in their answer.
func (s secret) scrub(err error) string {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	keys := map[string]string{}
	for key, value := range s.values {
		for _, form := range sensitiveForms(value) {
			keys[form] = key
		}
	}
	var replacements []string
	for _, form := range slices.SortedFunc(maps.Keys(keys), func(a, b string) int { return len(b) - len(a) }) {
		replacements = append(replacements, form, "["+keys[form]+"]")
	}
	return strings.NewReplacer(replacements...).Replace(err.Error())
}

// sensitiveForms lists a value, its encodings, and the parts that may be credentials on their own:
// a URL's login, path segments and query values, or what follows "Bearer".
func sensitiveForms(value string) []string {
	if len(value) < shortestHiddenValue {
		return nil
	}
	forms := []string{value, url.QueryEscape(value), url.PathEscape(value), base64.StdEncoding.EncodeToString([]byte(value))}
	host := ""
	if address, err := url.Parse(value); err == nil && address.Host != "" {
		host = address.Hostname()
		forms = append(forms, addressForms(address)...)
	}
	for _, part := range strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("/?&=:@ \n", r) }) {
		if len(part) >= shortestHiddenPart && part != host {
			forms = append(forms, part)
		}
	}
	return slices.DeleteFunc(forms, func(form string) bool { return len(form) < shortestHiddenValue })
}

// addressForms lists the credentials in a URL as the server sees them: unescaped, and the login as a Basic header.
func addressForms(address *url.URL) []string {
	forms := []string{address.Path}
	if address.User != nil {
		user := address.User.Username()
		password, _ := address.User.Password()
		forms = append(forms, cmp.Or(password, user), base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
	}
	parts := strings.Split(address.Path, "/")
	for _, values := range address.Query() {
		parts = append(parts, values...)
	}
	return append(forms, slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortestHiddenPart })...)
}
