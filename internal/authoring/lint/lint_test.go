package lint

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"sigs.k8s.io/yaml"

	"gleaner.dev/gleaner/config/crd"
	"gleaner.dev/gleaner/lua"
)

const clean = `apiVersion: apps.projectsveltos.io/v1alpha1
kind: Cleaner
metadata:
  name: old-pods
spec:
  schedule: "0 * * * *"
  action: Scan
  resourcePolicySet:
    resourceSelectors:
    - kind: Pod
      group: ""
      evaluate: |
        function evaluate()
          local hs = {}
          hs.matching = obj.status.phase == "Failed"
          return hs
        end
`

func newLinter(t *testing.T) *Linter {
	pool := lua.NewPool(lua.Options{})
	t.Cleanup(pool.Close)
	linter, err := New(t.Context(), pool)
	if err != nil {
		t.Fatal(err)
	}
	return linter
}

func TestEachMistakeGetsOneFindingAtItsLine(t *testing.T) {
	linter := newLinter(t)
	for _, c := range []struct{ from, to, place, want string }{
		{"", "", "", ""},
		{"\n", "\r\n", "", ""},
		{"action: Scan", "action: Delete\n  minAge: 1h", "", ""},
		{"kind: Pod", "kind: pod", "", ""},
		{"0 * * * *", "61 * * * *", "6: error", "spec.schedule"},
		{"0 * * * *", "0 0 30 2 *", "6: error", "spec.schedule"},
		{"  schedule: \"0 * * * *\"\n", "", "5: error", "spec.schedule: is required"},
		{"action: Scan", "timeZone: Mars/Olympus", "7: error", "spec.timeZone"},
		{"action: Scan", "action: delete", "7: error", `did you mean "Delete"?`},
		{"action: Scan", "actAfter: -1h", "7: error", "spec.actAfter: must not be negative"},
		{"action: Scan", "quarantine: -1h", "7: error", "spec.quarantine: must not be negative"},
		{"action: Scan", "minAge: 7 days", "7: error", "must be a duration"},
		{"action: Scan", "minage: 1h", "7: error", `spec.minage: unknown field; did you mean "minAge"?`},
		{"action: Scan", "aggregatedSelection: x", "7: error", "it belongs in spec.resourcePolicySet"},
		{"action: Scan", "blastRadiusLimit:\n    maxPercentage: 101", "8: error", "must be at most 100"},
		{"action: Scan", "notifications:\n  - {name: a, type: Event}\n  - {name: a, type: Event}", "9: error", "the same name"},
		{"action: Scan", "notifications:\n  - {name: a, type: Slack}", "8: warning", "needs a notificationRef"},
		{"action: Scan", "action: Delete", "7: warning", "Delete has no guard"},
		{"action: Scan", "action: Delete\n  blastRadiusLimit: {}", "7: warning", "Delete has no guard"},
		{"action: Scan", "action: Transform", "7: warning", "no spec.transform"},
		{"action: Scan", "transform: |\n    function transform(", "8: warning", "syntax error"},
		{"old-pods", "Old_Pods", "4: error", "metadata.name"},
		{"kind: Pod", "kind: Pods", "10: warning", `did you mean "Pod"?`},
		{`group: ""`, "labelSelector: a in b", "11: error", "labelSelector"},
		{`group: ""`, "namepace: shop", "11: error", `did you mean "namespace"?`},
		{`group: ""`, "group: [", "", "error"},
		{"obj.status", "ojb.status", "15: warning", `undefined global "ojb"`},
		{"hs.matching", "hs.match", "15: warning", `did you mean "matching"?`},
		{"== ", "=== ", "15: error", "syntax error"},
		{"function evaluate", "function evalute", "13: error", "no global function evaluate"},
	} {
		document := clean
		if c.from != "" {
			document = strings.ReplaceAll(clean, c.from, c.to)
		}
		diagnostics, _, _ := linter.Path(t.Context(), "-", strings.NewReader(document))
		if c.want == "" && len(diagnostics) == 0 {
			continue
		}
		if len(diagnostics) != 1 || c.want == "" || !strings.HasPrefix(diagnostics[0].String(), "stdin:"+c.place) || !strings.Contains(diagnostics[0].String(), c.want) {
			t.Errorf("%q: got %v, want one at %q with %q", c.to, diagnostics, c.place, c.want)
		}
	}
}

func TestAPolicyFoldersScriptIsChecked(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{"cleaner.yaml": strings.Replace(clean, "    resourceSelectors:", "    aggregatedSelection: policy.lua\n    resourceSelectors:", 1), "policy.lua": "function evaluate()\n  return {resource = {}}\nend\n"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	diagnostics, _, _ := newLinter(t).Path(t.Context(), folder, nil)
	if len(diagnostics) != 1 || !strings.HasPrefix(diagnostics[0].String(), filepath.Join(folder, "policy.lua")+":2: warning") {
		t.Errorf("got %v", diagnostics)
	}
}

func TestBuiltInPoliciesAreClean(t *testing.T) {
	if diagnostics, cleaners, _ := newLinter(t).Path(t.Context(), "../../../policies", nil); len(diagnostics) > 0 || cleaners == 0 {
		t.Errorf("%d Cleaners: %v", cleaners, diagnostics)
	}
}

func TestTheCRDHasNoRuleThatLintLacks(t *testing.T) {
	keywords := strings.Fields(`type description format default additionalProperties x-kubernetes-list-type x-kubernetes-map-type
		properties items required enum minimum maximum minLength maxLength maxItems x-kubernetes-list-map-keys x-kubernetes-validations`)
	var rules []string
	var walk func(field string, node gjson.Result)
	walk = func(field string, node gjson.Result) {
		for keyword := range node.Map() {
			if !slices.Contains(keywords, keyword) {
				t.Errorf("%s uses %s, which schema does not check", field, keyword)
			}
		}
		for range node.Get("x-kubernetes-validations").Array() {
			rules = append(rules, field)
		}
		for name, property := range node.Get("properties").Map() {
			walk(name, property)
		}
		if items := node.Get("items"); items.Exists() {
			walk(field, items)
		}
	}
	definition, err := yaml.YAMLToJSON([]byte(crd.Cleaners))
	if err != nil {
		t.Fatal(err)
	}
	walk("spec", gjson.GetBytes(definition, "spec.versions.0.schema.openAPIV3Schema.properties.spec"))
	if slices.Sort(rules); !slices.Equal(rules, []string{"actAfter", "exclude", "minAge", "notifications", "notifications", "quarantine", "resourceSelectors", "schedule", "timeout"}) {
		t.Errorf("the CEL rules are on %v: repeat a new one in rules.go", rules)
	}
}
