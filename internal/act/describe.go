package act

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/internal/act/backup"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/text"
)

const (
	maxDetail = 500
	// fragment is how many letters in a row a message must share with a Secret's value to count as quoting it.
	fragment = 6
)

// describe turns the error of a write into a message. Validation and admission errors may quote a Secret, in part or
// escaped, which cannot be masked reliably, so such a message is withheld whole. body is the object, or empty if it could
// not be read.
func describe(err error, id object.ID, body string, changes []backup.Change) string {
	var refusal apierrors.APIStatus
	if !id.IsCore("Secret") || !errors.As(err, &refusal) {
		return text.Brief(err.Error())
	}
	if body != "" && len(err.Error()) <= maxDetail && !quotesAny(err.Error(), secretValues(body, changes)) {
		return text.Brief(err.Error())
	}
	if deniedByRBAC(err) {
		return "RBAC forbids this request for Secrets"
	}
	status := refusal.Status()
	return text.Brief(fmt.Sprintf("the API server answered %d %s; its message is withheld, as it may quote the Secret", status.Code, status.Reason))
}

// secretValues returns what a Secret holds, held when it was last applied, and is about to hold: plain and in base64.
func secretValues(body string, changes []backup.Change) []string {
	var values []string
	var collect func(gjson.Result)
	collect = func(value gjson.Result) {
		if value.IsObject() || value.IsArray() {
			value.ForEach(func(_, inner gjson.Result) bool { collect(inner); return true })
			return
		}
		values = append(values, value.String(), base64.StdEncoding.EncodeToString([]byte(value.String())))
		if plain, err := base64.StdEncoding.DecodeString(value.String()); err == nil {
			values = append(values, string(plain))
		}
	}
	for _, secret := range []string{body, annotationOf(body, corev1.LastAppliedConfigAnnotation)} {
		collect(gjson.Get(secret, "data"))
		collect(gjson.Get(secret, "stringData"))
	}
	for _, change := range changes {
		collect(gjson.ParseBytes(change.Value))
	}
	return values
}

func quotesAny(message string, values []string) bool {
	// Only letters and digits are compared, because they are the same however the value was escaped.
	letters := func(s string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, s)
	}
	said := letters(message)
	fragments := map[string]bool{}
	for i := 0; i+fragment <= len(said); i++ {
		fragments[said[i:i+fragment]] = true
	}
	return slices.ContainsFunc(values, func(value string) bool {
		held := letters(value)
		for i := 0; i+fragment <= len(held); i++ {
			if fragments[held[i:i+fragment]] {
				return true
			}
		}
		return held != "" && strings.Contains(said, held) || value != "" && strings.Contains(message, value)
	})
}
