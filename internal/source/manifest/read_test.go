package manifest

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

const (
	yamlA = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"
	yamlB = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: b\n"
	jsonA = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"}}`
	jsonB = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"b"}}`
)

func readAll(input io.Reader) (documents []Document, err error) {
	err = Read([]string{Stdin}, input, func(d Document) error { documents = append(documents, d); return nil })
	return documents, err
}

// summary gives "v1 ConfigMap a:1" for each document.
func summary(documents []Document) string {
	var parts []string
	for _, d := range documents {
		fields := gjson.GetManyBytes(d.JSON, "apiVersion", "kind", "metadata.name")
		parts = append(parts, fmt.Sprintf("%s %s %s:%d", fields[0], fields[1], fields[2], d.Line))
	}
	return strings.Join(parts, ", ")
}

func asItem(document string) string {
	return "- " + strings.ReplaceAll(strings.TrimSuffix(document, "\n"), "\n", "\n  ") + "\n"
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(writer, text) // A buffer cannot fail.
	_ = writer.Close()
	return packed.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	both := yamlA + "---\n" + yamlB
	crlf := strings.ReplaceAll(both, "\n", "\r\n")
	for name, c := range map[string]struct {
		text         string
		lineA, lineB int
	}{
		"plain":                   {both, 1, 6},
		"no final line break":     {strings.TrimSpace(both), 1, 6},
		"CRLF":                    {crlf, 1, 6},
		"CR":                      {strings.ReplaceAll(both, "\n", "\r"), 1, 6},
		"BOM":                     {"\uFEFF" + both, 1, 6},
		"joined files with BOMs":  {"\uFEFF---\n" + yamlA + "\uFEFF---\n" + yamlB, 2, 7},
		"UTF-16 from PowerShell":  {inUTF16("\uFEFF"+crlf, binary.LittleEndian), 1, 6},
		"UTF-16 BE":               {inUTF16("\uFEFF"+both, binary.BigEndian), 1, 6},
		"gzip":                    {gzipped(both), 1, 6},
		"gzip of UTF-16":          {gzipped(inUTF16("\uFEFF"+crlf, binary.LittleEndian)), 1, 6},
		"joined gzip files":       {gzipped(jsonA+"\n") + gzipped(jsonB), 1, 2},
		"Ctrl-Z":                  {both + "\x1a", 1, 6},
		"empty documents":         {"---\n# Source: x\n--- # more\n\n" + yamlA + "...\n---\nnull\n---\n{}\n---\n" + yamlB + "---\n", 5, 15},
		"with kubectl's warnings": {"Warning: v1 Endpoints is deprecated\n" + jsonA + "\n" + jsonB, 2, 3},
		"directive":               {"%YAML 1.2\n---\n" + both, 3, 8},
		"flow style":              {"{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n--- " + jsonB, 1, 2},
		"List":                    {"apiVersion: v1\nitems:\n" + asItem(yamlA) + asItem(yamlB) + "kind: List\nmetadata:\n  resourceVersion: \"\"\n", 3, 7},
		"typed list":              {"apiVersion: v1\nitems:\n- metadata: {name: a}\n- metadata: {name: b}\nkind: ConfigMapList\n", 3, 4},
		"list in a list":          {`{"kind":"List","apiVersion":"v1","items":[` + jsonA + ",\n" + `{"kind":"List","items":[` + jsonB + "]}]}", 1, 2},
		"typed JSON list":         {"{\"kind\":\"ConfigMapList\",\"apiVersion\":\"v1\",\"items\":[\n{\"metadata\":{\"name\":\"a\"}},\n{\"kind\":\"\",\"metadata\":{\"name\":\"b\"}}]}", 2, 3},
		"kind after the items":    {"{\"apiVersion\":\"v1\",\"items\":[\n{\"metadata\":{\"name\":\"a\"}},\n" + jsonB + "],\"kind\":\"ConfigMapList\"}", 2, 3},
		"JSON stream":             {jsonA + jsonB, 1, 1},
		"JSON lines":              {jsonA + "\r\n\r\n" + jsonB + "\r\n", 1, 3},
		"JSON array":              {"[\n\t" + jsonA + ",\n\t" + jsonB + "\n]\n", 2, 3},
		"JSON and YAML":           {jsonA + "\n---\n" + yamlB, 1, 3},
		"anchors":                 {"kind: List\nitems:\n- &a\n  apiVersion: v1\n  kind: ConfigMap\n  metadata: {name: a}\n- <<: *a\n  metadata: {name: b}\n", 3, 7},
		"cluster-info dump": {jsonA + "\n==== START logs for container c of pod n/p ====\n{\"level\":\n---\nno line break" +
			"==== END logs for container c of pod n/p ====\n" + `{"kind":"PodList","apiVersion":"v1","items":null}` + "\n" + jsonB, 1, 7},
	} {
		t.Run(name, func(t *testing.T) {
			documents, err := readAll(iotest.OneByteReader(strings.NewReader(c.text)))
			if want := fmt.Sprintf("v1 ConfigMap a:%d, v1 ConfigMap b:%d", c.lineA, c.lineB); err != nil || summary(documents) != want {
				t.Errorf("got %q, %v; want %q", summary(documents), err, want)
			}
		})
	}
}

func TestACreationTimeMayBeEmptyOrHaveAnOffset(t *testing.T) {
	for _, created := range []string{"null", "", `""`, "2026-01-31T12:00:00Z", `"2026-01-31T12:00:00.5+02:00"`} {
		text := "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n  creationTimestamp: " + created + "\n"
		if documents, err := readAll(strings.NewReader(text)); err != nil || len(documents) != 1 {
			t.Errorf("%s: got %d objects, %v", created, len(documents), err)
		}
	}
}

func TestAnObjectMayHaveItemsOrAListsName(t *testing.T) {
	const want = `{"apiVersion":"x.io/v1","kind":"AllowList","metadata":{"name":"a"},"items":[1,{"b":2}]}`
	for _, text := range []string{want, "apiVersion: x.io/v1\nkind: AllowList\nmetadata: {name: a}\nitems:\n- 1\n- b: 2\n"} {
		if documents, err := readAll(strings.NewReader(text)); err != nil || len(documents) != 1 || string(documents[0].JSON) != want {
			t.Errorf("got %q, %v", summary(documents), err)
		}
	}
}

func TestFaultsAreRefusedWithTheirLineAndWithoutValues(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\nstringData:\n"
	packed := gzipped(secret + "  p: hunter2\n")
	bomb := secret + "  a0: &a0 [hunter2]\n"
	mergeBomb := secret + "  a0: &a0 {k: hunter2}\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("  a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
		mergeBomb += fmt.Sprintf("  a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}\n", i, i-1)
	}
	for name, c := range map[string]struct{ text, want string }{
		"a missing separator":   {yamlA + yamlB, `:5: the key "apiVersion" appears twice; is a --- missing`},
		"a key with two values": {secret + "  p: hunter2\n  p: hunter3\n", `:7: the key "p" appears twice`},
		"two kinds in JSON":     {`{"apiVersion":"v1","kind":"Secret","kind":"Pod"}`, `:1: the key "kind" appears twice`},
		"bad indentation":       {yamlA + "---\n" + secret + "    a: hunter2\n    b: c\n  d: e\n  f: g\n", ":13: this is not valid YAML"},
		"a colon in a value":    {secret + "  a: b\n  p: hunter2: x\n  c: d\n", ":7: this is not valid YAML"},
		"a tab":                 {secret + "\tp: hunter2\n", ":6: this is not valid YAML: indent with spaces"},
		"a Markdown fence":      {"```yaml\n" + yamlA, ":1: this is not valid YAML: remove the Markdown fence"},
		"a no-break space":      {strings.Replace(yamlA, " ", "\u00a0", 1), ":2: this is not valid YAML: there is a no-break space"},
		"no-break indentation":  {secret + "\u00a0\u00a0p: hunter2\n", ":6: the line is indented with no-break spaces"},
		"a comment before JSON": {"// saved\n{\n  \"kind\": \"Pod\"\n}", ":3: this is not valid YAML: neither YAML nor JSON has //"},
		"a trailing comma":      {"{\"a\": [1,\n]}", ":2: this is not valid JSON: there is a comma too many"},
		"a rewritten time":      {"kind: Pod\nmetadata:\n  creationTimestamp: 2026-01-31 12:00:00+00:00\n", ":1: metadata.creationTimestamp is not a time"},
		"a time as a number":    {`{"kind":"Pod","metadata":{"creationTimestamp":1769860800}}`, ":1: metadata.creationTimestamp is not a time"},
		"a garbled kind":        {strings.Replace(jsonA, "ConfigMap", "ConfigMap ", 1), ":1: kind may hold only"},
		"a garbled version":     {strings.Replace(jsonA, "v1", "apps /v1", 1), ":1: apiVersion is neither"},
		"a star in a value":     {secret + "  p: *hunter2\n", ":6: a value starts with *"},
		"an open quote":         {secret + "  p: \"hunter2", ":6: a quote is never closed"},
		"a template":            {secret + "  p: {{ .Values.hunter2 }}\n", ":6: a key is not plain text"},
		"Latin-1":               {secret + "  p: hunter2\xe9\n", ":6: the text is neither UTF-8"},
		"a cut gzip header":     {"\x1f\x8b\x08\x00", ":1: the gzip data is cut short"},
		"gzip without its end":  {packed[:len(packed)-4], ":7: the gzip data is cut short"},
		"damaged gzip":          {packed[:len(packed)-8] + "hunter22", ":7: gzip: invalid checksum"},
		"a gzip bomb":           {gzipped(secret + "  p: " + strings.Repeat("x", 2*maxObjectBytes)), ":1: the object is larger than the limit of 8 MiB"},
		"a tar archive":         {gzipped("dump.json" + strings.Repeat("\x00", 248) + "ustar\x00hunter2"), ":1: this is a tar archive"},
		"UTF-16 without a BOM":  {inUTF16(secret, binary.LittleEndian), ":1: the text is neither UTF-8 nor UTF-16 with a byte order mark"},
		"UTF-32":                {"\xff\xfe\x00\x00a\x00\x00\x00", ":1: the text is neither UTF-8"},
		"cut JSON":              {jsonA + "\n{\"kind\":\n\"hunter2", ":3: the JSON is cut short"},
		"bad JSON":              {"{\"kind\":\n{\"a\":\nhunter2}}", ":3: this is not valid JSON"},
		"a cut List":            {"apiVersion: v1\nitems:\n" + asItem(yamlA), ":1: the list has no kind, so it is probably cut short"},
		"a cut typed list":      {"apiVersion: v1\nkind: PodList\n", ":1: the list has no items field"},
		"one page":              {`{"kind":"PodList","apiVersion":"v1","metadata":{"continue":"x"},"items":[]}`, ":1: this is one page"},
		"a kindless item":       {"kind: List\nitems:\n" + asItem(yamlA) + "- apiVersion: v1\n", ":7: the object has no kind"},
		"a cut log":             {jsonA + "\n==== START logs for container c of pod n/p ====\nhunter2\n", ":2: this log has no end"},
		"a table":               {"NAME   DATA\nhunter2   1\n", ":1: this is not a Kubernetes object"},
		"a numeric namespace":   {yamlA + "  namespace: 123\n", ":1: metadata.namespace is not a string"},
		"an alias bomb":         {bomb, ":1: aliases expand the document past the limit"},
		"a merge bomb":          {mergeBomb, ":1: aliases expand the document past the limit"},
		"an alias to itself":    {secret + "  a: &a [*a]\n", ":6: the object is nested deeper than the limit of 200"},
		"deep YAML":             {secret + "  a: " + strings.Repeat("[", 100000), ":6: the object is nested deeper than the limit of 200"},
		"deep JSON":             {`{"a":` + strings.Repeat("[", 100000), ":1: the object is nested deeper than the limit of 200"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := readAll(strings.NewReader(c.text))
			if err == nil || !strings.HasPrefix(err.Error(), "stdin"+c.want) || strings.Contains(err.Error(), "hunter") {
				t.Errorf("got %v; want stdin%s", err, c.want)
			}
		})
	}
}

// endless repeats its text for ever.
type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), len(p)/len(e)+1)), nil
}

func TestEndlessInputMeetsTheLimit(t *testing.T) {
	for start, body := range map[string]endless{yamlA + "data:\n": "  a: b\n", "a: ": "x", `{"a":"`: "x", `{"items":[[`: "1,"} {
		_, err := readAll(io.MultiReader(strings.NewReader(start), body))
		if err == nil || err.Error() != "stdin:1: the object is larger than the limit of 8 MiB" {
			t.Errorf("%q: got %v", start, err)
		}
	}
}

func TestALongListIsReadItemByItem(t *testing.T) {
	const count = 3000
	item := asItem(yamlA + "data:\n  text: |\n    - " + strings.Repeat("x", 3000) + "\n")
	list := "apiVersion: v1\nitems:\n" + strings.Repeat(item, count)
	documents, err := readAll(strings.NewReader(list + "kind: List\n---\n" + yamlB))
	if err != nil || len(documents) != count+1 {
		t.Fatalf("got %d documents, %v", len(documents), err)
	}
	if got := summary(documents[count-1:]); got != "v1 ConfigMap a:20996, v1 ConfigMap b:21005" {
		t.Errorf("the last are %s", got)
	}
	for ending, want := range map[string]string{
		"":                        "stdin:1: the list has no kind",
		"- a: b: c\nkind: List\n": "stdin:21003: this is not valid YAML",
		"kind: List\nitems: []\n": `stdin:21004: the key "items" appears twice`,
		"kind: ConfigMap\n":       "stdin:1: this has objects as its items",
	} {
		if _, err := readAll(strings.NewReader(list + ending)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("ending %q: got %v; want %s", ending, err, want)
		}
	}
}

func TestAFailedReadIsNotTheEnd(t *testing.T) {
	for _, start := range []string{"", yamlA, jsonA, "# comment\n"} {
		_, err := readAll(io.MultiReader(strings.NewReader(start), iotest.ErrReader(errors.New("disk on fire"))))
		if err == nil || !strings.Contains(err.Error(), "disk on fire") {
			t.Errorf("after %q: got %v", start, err)
		}
	}
}

func writeFiles(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFolders(t *testing.T) {
	writeFiles(t, map[string]string{
		"in/a.YAML": yamlA, "in/sub dir/b.yml": yamlB, "in/c.Json": jsonA, "in/empty.yaml": "",
		"in/README.md": "a: b: c", "in/._a.yaml": "\x00\x05", "in/.git/x.yaml": "a: b: c", "in/a.yaml.bak": yamlB,
		"in/Chart.yaml": "apiVersion: v2\nname: x\nversion: 1.0.0\n", "in/values.yaml": "kind: Deployment\nreplicas: 1\n",
		"in/package.json": `{"name":"x"}`, "in/menu.json": `{"metadata":{},"items":[{"id":1}]}`, "in/playbook.yml": "- hosts: all\n",
		"in/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n",
		"cut/a.yaml":            "apiVersion: v1\ndata:\n  a: b\n", "mixed/a.yaml": yamlA + "---\napiVers", "none/README.md": "",
	})
	if err := os.Symlink("..", "in/sub dir/up"); err != nil {
		t.Fatal(err)
	}
	var paths []string
	collect := func(d Document) error { paths = append(paths, d.Path); return nil }
	if err := Read([]string{"in", "in/a.YAML"}, nil, collect); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"in/a.YAML", "in/c.Json", "in/sub dir/b.yml"}, paths); diff != "" {
		t.Error(diff)
	}
	for path, want := range map[string]string{
		"cut":            "cut/a.yaml:1: the object has no kind",
		"mixed":          "mixed/a.yaml:6: this is not a Kubernetes object",
		"none":           "none: the folder holds no .yaml, .yml or .json file",
		"in/values.yaml": "in/values.yaml:1: the object has no apiVersion",
		"missing":        "missing: no such file or directory",
	} {
		if err := Read([]string{path}, nil, collect); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}

func TestOnlyADumpIncludesTheGzippedFilesInAFolder(t *testing.T) {
	writeFiles(t, map[string]string{"in/a.yaml": yamlA, "in/b.JSON.GZ": gzipped(jsonB), "in/logs.txt.gz": gzipped("a: b: c"), "in/chart.tar.gz": gzipped("a: b: c")})
	var paths []string
	collect := func(d Document) error { paths = append(paths, d.Path); return nil }
	if err := errors.Join(ReadDump([]string{"in"}, nil, collect, func(_, _ string) {}), Read([]string{"in"}, nil, collect)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"in/a.yaml", "in/b.JSON.GZ", "in/a.yaml"}, paths); diff != "" {
		t.Error(diff)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{yamlA + "---\n" + jsonB, "kind: List\nitems:\n" + asItem(yamlA), "[" + jsonA + "]",
		`{"items":[{}],"kind":"PodList","apiVersion":"v1"}`, yamlA + "a: &a {b: [1, !!binary aGk=]}\nc: {<<: *a}\n", inUTF16(yamlA, binary.BigEndian)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		documents, err := readAll(strings.NewReader(text))
		if placed := (*Error)(nil); err != nil && (!errors.As(err, &placed) || placed.Line < 1) {
			t.Errorf("an error without a line: %v", err)
		}
		for _, d := range documents {
			if !gjson.ValidBytes(d.JSON) || gjson.GetBytes(d.JSON, "kind").Str == "" || gjson.GetBytes(d.JSON, "apiVersion").Str == "" {
				t.Errorf("not an object: %s", d.JSON)
			}
		}
		_, _ = ReadCleaners([]string{Stdin}, strings.NewReader(text)) // Only a panic counts.
	})
}
