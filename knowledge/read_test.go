package knowledge_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/knowledge"
)

const head = "kind: KnowledgePack\nname: ledger\n"

const oneMark = head + "marks:\n  - {means: used, labels: [plugin], why: It is loaded.}\n"

func TestBuiltInPacksAreNamedAsTheirFolders(t *testing.T) {
	files, err := filepath.Glob("*/" + knowledge.File)
	packs := knowledge.BuiltIn()
	if err != nil || len(files) != len(packs) {
		t.Fatalf("%d files have %d packs: %v", len(files), len(packs), err)
	}
	for _, pack := range packs {
		if !slices.Contains(files, filepath.Join(pack.Name, knowledge.File)) {
			t.Errorf("the pack %s has no folder of its name", pack.Name)
		}
	}
}

func TestFaultsNameTheLineAndTheCause(t *testing.T) {
	for content, want := range map[string]string{
		"":                                    "p.yaml: the file has no knowledge pack",
		"kind: Cleaner\nspec: {}":             "p.yaml:1: kind must be KnowledgePack",
		"- a":                                 "p.yaml:1: a mapping is expected here",
		head:                                  "p.yaml:2: name is all that the pack has",
		"```yaml\n" + head:                    "p.yaml:1: this is not valid YAML: remove the Markdown fence",
		head + "marks:\n\t- {}":               "p.yaml:4: this is not valid YAML: indent with spaces",
		head + "mark: []":                     "p.yaml:3: unknown field mark",
		head + "name: again":                  `p.yaml:3: mapping key "name" already defined`,
		head + "marks: used":                  "p.yaml:3: a list is expected here",
		head + "managers: [ci]":               "p.yaml:3: managers could add findings",
		oneMark + "  - means: usd":            "p.yaml:5: marks[1].means must be used,",
		oneMark + "  - {means: record}":       "p.yaml:5: marks[1].means could add findings",
		oneMark + "---\n" + head + "x: 1":     "p.yaml:8: unknown field x",
		oneMark + "  - {means: used, why: w}": "p.yaml:5: marks[1] needs kinds,",
		oneMark + "  - {means: used, why: w, kinds: [secret]}":                             "p.yaml:5: marks[1].kinds[0] must be a kind",
		oneMark + "  - {means: used, why: w, kinds: [Secret], names: []}":                  "p.yaml:5: marks[1].names is empty",
		head + "programs:\n- images: [a:v1]":                                               "p.yaml:4: programs[0].images[0] must have no tag",
		head + "programs:\n- images: [a]\n  complete: true":                                "p.yaml:5: programs[0].complete could add findings",
		head + "resources:\n- kinds: [A]\n  uses:\n  - {kind: Secret, names: ['{spec.a']}": "p.yaml:6: \"{spec.a\" has a { that is not closed",
		head + "resources:\n- kinds: [A]\n  uses:\n  - {kind: Secret, names: [{spec.a}]}":  "p.yaml:6: text is expected here",
		head + "resources:\n- kinds: [A]\n  uses:\n  - {kind: Secret, when: 'a[0]'}":       `p.yaml:6: "a[0]" is not a field path`,
		strings.Repeat("#", 1<<20+1):                                                       "p.yaml: the file is larger than the limit",
	} {
		if _, err := knowledge.Parse("p.yaml", []byte(content), knowledge.FromUser); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.200q: got %v, want %s", content, err, want)
		}
	}
}

func TestLoadReadsAMountedFolderAndKeepsFaults(t *testing.T) {
	folder := t.TempDir()
	stored := filepath.Join(folder, "..data")
	saved := "\ufeff" + strings.ReplaceAll(oneMark, "\n", "\r\n")
	for _, err := range []error{
		os.Mkdir(stored, 0o700),
		os.WriteFile(filepath.Join(stored, "ledger.yaml"), []byte(saved), 0o600),
		os.Symlink("..data/ledger.yaml", filepath.Join(folder, "ledger.yaml")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	base := knowledge.Load(folder, filepath.Join(folder, "absent"))
	if added := len(base.Marks) - len(knowledge.Load().Marks); added != 1 || len(base.Faults) != 1 {
		t.Errorf("%d marks were added, with the faults %v; want one of each", added, base.Faults)
	}
}

func parse(t *testing.T, body string) *knowledge.Base {
	t.Helper()
	packs, err := knowledge.Parse("p.yaml", []byte(head+body), knowledge.AsBuiltIn)
	if err != nil {
		t.Fatal(err)
	}
	return knowledge.New(packs)
}

func TestTemplates(t *testing.T) {
	book, err := object.Parse(`{"apiVersion":"e.io/v1","kind":"Book","metadata":{"name":"main","annotations":{"e.io/login":"staff"}},
		"spec":{"tls":[{"name":"a"},{"name":"b"},{}],"users":{"x":{"secret":"c"}},"shard":3}}`)
	if err != nil {
		t.Fatal(err)
	}
	for template, want := range map[string]string{
		"fixed": "fixed", "{metadata.name}-*": "main-*", "{spec.tls.name}-{spec.shard}": "a-3 b-3", "{spec.users.*.secret}": "c",
		`{metadata.annotations["e.io/login"]}`: "staff", "x-{spec.absent}": "", "{spec.users}": "",
	} {
		use := parse(t, "resources: [{kinds: [Book], uses: [{kind: Secret, names: ['"+template+"']}]}]").Resources[0].Uses[0]
		if got := strings.Join(use.Names[0].Expand(&book), " "); got != want {
			t.Errorf("%s gives %q, want %q", template, got, want)
		}
	}
}

func TestAnImageIsCompleteOnlyFromItsVersionOn(t *testing.T) {
	base := parse(t, "programs: [{images: [ledger/operator], complete: true, since: v1.10.0}]")
	for image, want := range map[string]bool{
		"ledger/operator:v1.10.0": true, "mirror.example:5000/x/ledger/operator:2.0-slim@sha256:00": true,
		"ledger/operator:v1.9.9": false, "ledger/operator:latest": false, "ledger/operator": false,
		"my-ledger/operator:v2.0.0": false, "ledger/operator-plus:v2.0.0": false,
	} {
		if got := base.OfImage(image).CompleteIn != ""; got != want {
			t.Errorf("%s is complete: %t, want %t", image, got, want)
		}
	}
}

func TestAMarkNeedsAllOfItsConditions(t *testing.T) {
	matcher := knowledge.NewMatcher(parse(t, `marks: [{means: used, why: w, kinds: [Service], namespaces: [team-*], labels: ["*/global=true", shared]}]`).Marks)
	for _, c := range []struct {
		kind, namespace, labels string
		want                    int
	}{
		{"Service", "team-a", `{"e.io/global":"True"}`, 1},
		{"Service", "team-a", `{"e.io/global":"true","shared":""}`, 1},
		{"Service", "team-a", `{"e.io/global":"false"}`, 0},
		{"Service", "shop", `{"shared":""}`, 0},
		{"Secret", "team-a", `{"shared":""}`, 0},
		{"Service", "team-a", ``, 0},
	} {
		subject := knowledge.Subject{ID: object.ID{Kind: c.kind, Namespace: c.namespace, Name: "n"}, Labels: object.Pairs(c.labels)}
		if got := len(matcher.Facts(&subject)); got != c.want {
			t.Errorf("%v has %d marks, want %d", c, got, c.want)
		}
	}
}
