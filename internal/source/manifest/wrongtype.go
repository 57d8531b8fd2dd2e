package manifest

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	strictjson "sigs.k8s.io/json"

	"gleaner.dev/gleaner/internal/rawjson"
)

// wrongType finds the field that does not decode, by decoding ever smaller parts of the Cleaner. The decoder's own error
// has no list indexes, and names no field at all for a bad duration.
func (c *Cleaner) wrongType() error {
	path, content, fits := "", gjson.ParseBytes(c.JSON), func(json string) bool {
		blank, _ := c.blank()
		return strictjson.UnmarshalCaseSensitivePreserveInts([]byte(json), blank) == nil
	}
	for content.IsObject() && fits("{}") || content.IsArray() && fits("[]") {
		parent, parentFits, found := content, fits, false
		parent.ForEach(func(key, child gjson.Result) bool {
			step, before, after := fmt.Sprintf("[%d]", key.Int()), "[", "]"
			if parent.IsObject() {
				step, before, after = "."+key.Str, "{"+string(rawjson.AppendString(nil, key.Str))+":", "}"
			}
			childFits := func(json string) bool { return parentFits(before + json + after) }
			if found = !childFits(child.Raw); found {
				path, content, fits = path+step, child, childFits
			}
			return !found
		})
		if !found {
			break
		}
	}
	return c.fault(strings.TrimPrefix(path, "."), "must be "+expected(fits))
}

func expected(fits func(json string) bool) string {
	for _, sort := range []struct{ sample, words string }{
		{`"text"`, "text: put it in quotes"},
		{`"1h"`, "a duration such as 90s or 36h"},
		{`"2026-01-01T00:00:00Z"`, "a time such as 2026-01-01T00:00:00Z"},
		{`true`, "true or false"},
		{`1`, "a whole number"},
		{`[]`, "a list"},
	} {
		if fits(sort.sample) {
			return sort.words
		}
	}
	return "a mapping of keys to values"
}
