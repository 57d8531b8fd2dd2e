package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/scan/signals"
	"gleaner.dev/gleaner/internal/source"
	"gleaner.dev/gleaner/internal/source/desired"
	"gleaner.dev/gleaner/internal/text"
	"gleaner.dev/gleaner/knowledge"
	"gleaner.dev/gleaner/lua"
)

// scanFlags are the flags of every command that scans.
type scanFlags struct {
	// kept is set by scan alone.
	kept keptFlags

	from, desired, params, skipKinds []string
	metricHosts, knowledge           []string
	auditLogs                        []string
	selector                         string
	namespaceOnly                    bool
	luaMemory                        byteSize
	store                            storeFlags
	impact                           impactFlags
}

func (f *scanFlags) add(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.from, "from", nil, "Read objects from this `PATH` (a file, a folder, or - for stdin) instead of a cluster; may repeat")
	flags.StringArrayVar(&f.desired, "desired", nil, "The wanted manifests: the `PATH` of a file, folder or kustomization, or - for stdin; needs -l; may repeat")
	flags.StringVarP(&f.selector, "selector", "l", "", "The label `SELECTOR` that the wanted manifests are applied with")
	flags.StringArrayVar(&f.params, "param", nil, "Set a script parameter, as `NAME=VALUE`; may repeat")
	flags.StringSliceVar(&f.skipKinds, "skip-kinds", nil, "`KINDS` or API groups to leave unread, like spec.skipKinds")
	flags.StringSliceVar(&f.metricHosts, "allow-metric-source", nil, "Let a Cleaner's metricSource call this `HOST` or HOST:PORT, with the Secret that it names; may repeat")
	addNamespaceOnlyFlag(flags, &f.namespaceOnly, "read that namespace alone, and count that as complete; what something outside could name is low")
	addKnowledgeFlag(flags, &f.knowledge)
	flags.StringArrayVar(&f.auditLogs, "audit-log", nil, auditLogUsage)
	flags.Var(&f.luaMemory, "lua-memory", "Memory budget of one script, such as 1Gi (default 256Mi)")
	f.store.add(flags)
	f.impact.add(flags)
}

func (f *scanFlags) check() error {
	if len(f.desired) > 0 && f.selector == "" {
		return errors.New("--desired needs -l with the label selector that the manifests are applied with")
	}
	if slices.Contains(f.from, "-") && slices.Contains(f.desired, "-") {
		return errors.New("--from and --desired cannot both read stdin")
	}
	if slices.Contains(f.auditLogs, "-") && slices.Contains(slices.Concat(f.from, f.desired), "-") {
		return errors.New("--audit-log cannot read stdin together with --from or --desired")
	}
	if parsed, err := labels.Parse(f.selector); err != nil {
		return fmt.Errorf("-l %q: %w", f.selector, err)
	} else if f.selector != "" && parsed.Empty() {
		return errors.New("-l is blank")
	}
	_, err := f.paramMap()
	return err
}

func (f *scanFlags) paramMap() (map[string]string, error) {
	params := map[string]string{}
	for _, param := range f.params {
		name, value, ok := strings.Cut(param, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("--param %q is not NAME=VALUE", param)
		}
		params[name] = value
	}
	return params, nil
}

// override applies --param and --skip-kinds.
func (f *scanFlags) override(cleaners []*v1alpha1.Cleaner) error {
	params, err := f.paramMap()
	if err != nil {
		return err
	}
	for _, cleaner := range cleaners {
		if cleaner.Spec.Params == nil {
			cleaner.Spec.Params = map[string]string{}
		}
		maps.Copy(cleaner.Spec.Params, params)
		cleaner.Spec.SkipKinds = append(cleaner.Spec.SkipKinds, f.skipKinds...)
	}
	return nil
}

// scanner is an engine on the source that the flags name.
type scanner struct {
	engine  *scan.Engine
	options scan.Options
	// config is nil for files.
	config   *rest.Config
	progress *progress
	closers  []func()
}

func (s *scanner) close() {
	s.progress.clear()
	for _, release := range s.closers {
		release()
	}
}

func (a *app) openScanner(ctx context.Context, flags *scanFlags) (*scanner, error) {
	if err := a.checkOneContext(); err != nil {
		return nil, err
	}
	return a.openScannerOn(ctx, flags, a.kube)
}

func (a *app) openScannerOn(ctx context.Context, flags *scanFlags, kube *genericclioptions.ConfigFlags) (*scanner, error) {
	if err := cmp.Or(flags.check(), a.checkNamespaceOnly(flags.namespaceOnly)); err != nil {
		return nil, err
	}
	metricHosts, err := signals.AllowHosts(flags.metricHosts...)
	if err != nil {
		return nil, fmt.Errorf("--allow-metric-source: %w", err)
	}
	prices, err := flags.impact.load()
	if err != nil {
		return nil, err
	}
	pool := lua.NewPool(lua.Options{Memory: int64(flags.luaMemory)})
	engine := &scan.Engine{Lua: pool, MaxHeld: int64(flags.luaMemory), MetricHosts: metricHosts, TeamLabel: flags.impact.teamLabel, Prices: prices}
	engine.Knowledge = knowledge.Load(flags.knowledge...)
	s := &scanner{engine: engine, progress: a.newProgress(), closers: []func(){pool.Close}}
	s.options = scan.Options{Namespace: a.namespace(), NamespaceOnly: flags.namespaceOnly, Progress: func(p scan.Progress) {
		s.progress.show("Scanning: %d of %s read, %s", p.ListsDone, text.Count(p.Lists, "list"), text.Count(p.Objects, "object"))
	}}
	if a.verbosity > 0 {
		var printing sync.Mutex
		s.options.Print = func(policy, line string) {
			printing.Lock()
			defer printing.Unlock()
			s.progress.clear()
			fmt.Fprintln(a.stderr, text.Line(policy+": "+line))
		}
	}
	if err := a.openSource(ctx, s, flags, kube); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (a *app) openSource(ctx context.Context, s *scanner, flags *scanFlags, kube *genericclioptions.ConfigFlags) error {
	if len(flags.from) > 0 {
		files, err := source.OpenFiles(flags.from, a.stdin)
		if err != nil {
			return err
		}
		s.engine.Source, s.closers = files, append(s.closers, func() { files.Close() })
	} else {
		var err error
		if s.config, err = connect(kube); err != nil {
			return err
		}
		if s.engine.Source, err = source.NewCluster(s.config); err != nil {
			return err
		}
	}
	// Discovery is done here, so that an unreachable cluster gives one error instead of one for each policy.
	catalog, err := s.engine.Source.Catalog(ctx)
	if err != nil {
		return err
	}
	if err := a.openAudit(ctx, s, flags); err != nil {
		return err
	}
	if len(flags.desired) == 0 {
		s.options.Desired = func(ctx context.Context) ([]object.DesiredSet, error) { return s.recordedSets(ctx, flags) }
		return nil
	}
	set, err := desired.Load(flags.desired, a.stdin, flags.selector, a.namespace(), catalog)
	s.options.Desired = func(context.Context) ([]object.DesiredSet, error) { return []object.DesiredSet{set}, nil }
	return err
}

// recordedSets returns all records. With -l it returns those of that selector, or else a set that is only the selector.
func (s *scanner) recordedSets(ctx context.Context, flags *scanFlags) ([]object.DesiredSet, error) {
	sets, err := s.allRecordedSets(ctx, &flags.store)
	if err != nil {
		return nil, err
	}
	if flags.selector == "" {
		return sets, nil
	}
	if sets = slices.DeleteFunc(sets, func(set object.DesiredSet) bool { return !desired.SameSelector(set.Selector, flags.selector) }); len(sets) == 0 {
		sets = []object.DesiredSet{{Name: "-l", Selector: flags.selector}}
	}
	return sets, nil
}

func (s *scanner) allRecordedSets(ctx context.Context, store *storeFlags) ([]object.DesiredSet, error) {
	if s.options.NamespaceOnly {
		return s.teamRecords(ctx)
	}
	if s.config == nil {
		return desired.InDump(ctx, s.engine.Source, store.namespace, defaultGleanerNamespace)
	}
	kube, err := newClient(s.config)
	if err != nil {
		return nil, err
	}
	return desired.NewStore(kube, store.resolve(ctx, kube)).List(ctx)
}
