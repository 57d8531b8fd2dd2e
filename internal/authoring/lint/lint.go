// Package lint finds mistakes in Cleaners before they run.
package lint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/config/crd"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/source/manifest"
	"gleaner.dev/gleaner/lua"
)

// Diagnostic is one error or warning about a Cleaner, with its location.
type Diagnostic struct {
	// Place is a file, or "cleaner/NAME".
	Place string
	// Line is 0 if the mistake has no line.
	Line    int
	Message string
	Warning bool
}

// String gives the form that editors and CI systems read: "file:3: error: message".
func (d Diagnostic) String() string {
	place, severity := d.Place, "error"
	if d.Line > 0 {
		place = fmt.Sprintf("%s:%d", place, d.Line)
	}
	if d.Warning {
		severity = "warning"
	}
	return fmt.Sprintf("%s: %s: %s", place, severity, d.Message)
}

// Linter checks Cleaners. It needs no cluster.
type Linter struct {
	engine                   scan.Engine
	schema, namespacedSchema *schema
	builtIn                  *source.Catalog
	// secrets and routed are what Path has met, for SecretsInFiles.
	secrets []corev1.Secret
	routed  []*manifest.Cleaner
}

// New returns a linter that compiles scripts in the pool.
func New(ctx context.Context, pool *lua.Pool) (*Linter, error) {
	root, err := schemaOf(crd.Cleaners)
	if err != nil {
		return nil, err
	}
	namespaced, err := schemaOf(crd.NamespacedCleaners)
	if err != nil {
		return nil, err
	}
	empty, err := source.FromObjects(nil)
	if err != nil {
		return nil, err
	}
	defer empty.Close()
	builtIn, err := empty.Catalog(ctx)
	return &Linter{engine: scan.Engine{Lua: pool}, schema: root, namespacedSchema: namespaced, builtIn: builtIn}, err
}

// Path checks the Cleaners in a file, in a folder, or on stdin if path is "-". It also checks the knowledge packs in a
// file or folder, and returns how many of each it found.
func (l *Linter) Path(ctx context.Context, path string, stdin io.Reader) (diagnostics []Diagnostic, cleaners, packs int) {
	diagnostics, packFiles, packs := checkPacks(path)
	secrets := len(l.secrets)
	saved, faults := manifest.SurveyCleaners([]string{path}, stdin, l.noteSecret)
	needsCleaner := packs == 0 && len(l.secrets) == secrets
	for _, fault := range faults {
		diagnostic := Diagnostic{Place: path, Message: fault.Error()}
		if located, ok := errors.AsType[*manifest.Error](fault); ok {
			diagnostic = Diagnostic{Place: located.Path, Line: located.Line, Message: located.Message}
		}
		// A pack is no manifest, and needs no Cleaner beside it. Nor does Slack's Secret.
		if !slices.Contains(packFiles, filepath.Clean(diagnostic.Place)) && (needsCleaner || !errors.Is(fault, manifest.ErrNoCleaner)) {
			diagnostics = append(diagnostics, diagnostic)
		}
	}
	for i := range saved {
		diagnostics = append(diagnostics, l.file(ctx, &saved[i])...)
		if slices.ContainsFunc(saved[i].Spec.Notifications, needsBot) {
			l.routed = append(l.routed, &saved[i])
		}
	}
	slices.SortStableFunc(diagnostics, func(a, b Diagnostic) int { return cmp.Or(cmp.Compare(a.Place, b.Place), a.Line-b.Line) })
	return diagnostics, len(saved), packs
}

func (l *Linter) file(ctx context.Context, file *manifest.Cleaner) (diagnostics []Diagnostic) {
	root, problems := l.schema, []scan.Problem(nil)
	if file.Namespaced() {
		root, problems = l.namespacedSchema, scan.ValidateNamespaced(&file.Cleaner)
	}
	problems = append(problems, root.check("", gjson.ParseBytes(file.JSON))...)
	for _, field := range file.UnknownFields {
		problems = append(problems, root.unknown(field))
	}
	for _, problem := range slices.Concat(checkName(file.Name), l.problems(ctx, &file.Cleaner)) {
		// The schema and the engine check some of the same rules, so a field's error is reported only once.
		if !slices.ContainsFunc(problems, func(known scan.Problem) bool {
			return known.Field == problem.Field && known.Line == 0 && !known.Warning
		}) {
			problems = append(problems, problem)
		}
	}
	for _, problem := range problems {
		diagnostic := Diagnostic{Place: file.Path, Line: file.LineIn(problem.Field, problem.Line), Message: problem.Field + ": " + problem.Message, Warning: problem.Warning}
		if problem.Field == manifest.ScriptField && file.ScriptPath != "" {
			diagnostic.Place, diagnostic.Line, diagnostic.Message = file.ScriptPath, problem.Line, problem.Message
		}
		diagnostics = append(diagnostics, diagnostic)
	}
	return diagnostics
}

// Stored checks a Cleaner that was read from a cluster. The API server has already validated its schema.
func (l *Linter) Stored(ctx context.Context, cleaner *v1alpha1.Cleaner) (diagnostics []Diagnostic) {
	problems := l.problems(ctx, cleaner)
	if cleaner.Namespace != "" {
		problems = append(scan.ValidateNamespaced(cleaner), problems...)
	}
	for _, problem := range problems {
		diagnostics = append(diagnostics, Diagnostic{Place: placeOf(cleaner), Message: problem.String(), Warning: problem.Warning})
	}
	return diagnostics
}

func placeOf(stored *v1alpha1.Cleaner) string {
	if stored.Namespace != "" {
		return "namespacedcleaner/" + stored.Name + " -n " + stored.Namespace
	}
	return "cleaner/" + stored.Name
}

func (l *Linter) problems(ctx context.Context, cleaner *v1alpha1.Cleaner) []scan.Problem {
	validated := *cleaner
	// The engine checks spec.transform only if the action is Transform. It is also worth checking while the action is
	// still Scan.
	if validated.Spec.Action == v1alpha1.ActionScan {
		validated.Spec.Action = v1alpha1.ActionTransform
	}
	problems := l.engine.Validate(ctx, &validated)
	for i := range problems {
		problems[i].Warning = problems[i].Warning || problems[i].Field == "spec.transform" && cleaner.Spec.Action != v1alpha1.ActionTransform
	}
	spec := &cleaner.Spec
	return slices.Concat(checkTimes(spec), problems, l.checkKinds(spec), checkAction(spec), checkNotifications(spec))
}
