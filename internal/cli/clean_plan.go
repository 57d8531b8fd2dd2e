package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/run"
	"gleaner.dev/gleaner/internal/text"
)

// plannedFlags decide what a policy finds and acts on, so a plan records them. No other flag is taken from a plan:
// a file must not choose the cluster, the place of the backup, or a host that gets a Secret.
func plannedFlags() []string {
	return []string{
		"namespace", "namespace-only", "selector", "desired", "param", "skip-kinds", "knowledge", "audit-log", "gleaner-namespace", "lua-memory",
		"min-age", "act-on", "max-count", "max-percentage", "timeout", "quarantine",
	}
}

// loadPolicies returns the Cleaners before any override.
func (c *cleaning) loadPolicies(args []string) ([]*v1alpha1.Cleaner, error) {
	switch {
	case c.flags.apply != "" && c.flags.plan != "":
		return nil, errors.New("--plan writes a plan and --apply carries one out: pass only one of them")
	case c.flags.apply != "":
		return c.loadPlan(args)
	case c.flags.plan != "":
		return c.beginPlan(args)
	}
	return c.loadCleaners(args, &c.flags.scan)
}

func (c *cleaning) beginPlan(args []string) ([]*v1alpha1.Cleaner, error) {
	if slices.Contains(args, "-") || slices.Contains(slices.Concat(c.flags.scan.desired, c.flags.scan.auditLogs), "-") {
		return nil, errors.New("--apply must be able to read the Cleaners, manifests and audit logs again, so --plan takes them from files, not stdin")
	}
	if info, err := os.Stat(c.flags.plan); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		if earlier, _ := os.ReadFile(c.flags.plan); !bytes.Contains(bytes.ReplaceAll(earlier, []byte{0}, nil), []byte("gleanerPlan")) {
			return nil, fmt.Errorf("--plan %s: that file exists and is not a plan, so it is left as it is", c.flags.plan)
		}
	}
	cleaners, err := c.loadCleaners(args, &c.flags.scan)
	if err != nil {
		return nil, err
	}
	_, saved, err := c.readPolicies(args)
	files := map[string]string{}
	for i := range saved {
		files[saved[i].Name] = filepath.ToSlash(saved[i].Path)
	}
	c.file = &run.PlanFile{Overrides: c.flags.overrides()}
	for _, cleaner := range cleaners {
		c.file.Policies = append(c.file.Policies, run.PlanPolicy{Name: cleaner.Name, File: files[cleaner.Name], Action: cleanAction(cleaner), Digest: run.Digest(cleaner)})
	}
	return cleaners, err
}

func (f *cleanFlags) overrides() []string {
	overrides := []string{}
	for _, name := range plannedFlags() {
		if !f.set.Changed(name) {
			continue
		}
		values := []string{f.set.Lookup(name).Value.String()}
		if list, isList := f.set.Lookup(name).Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		for _, value := range values {
			overrides = append(overrides, "--"+name+"="+value)
		}
	}
	return overrides
}

func (c *cleaning) writePlan(plans []*run.Plan) error {
	c.file.Items = run.Items(plans)
	var encoded bytes.Buffer
	if err := c.file.Write(&encoded); err != nil {
		return err
	}
	if c.flags.plan == "-" {
		_, err := c.stdout.Write(encoded.Bytes())
		return err
	}
	if err := os.WriteFile(c.flags.plan, encoded.Bytes(), 0o644); err != nil {
		return fmt.Errorf("write the plan: %w", err)
	}
	fmt.Fprintf(c.stdout, "Wrote %s to %s. Nothing was changed.\n", text.Count(len(c.file.Items), "item"), text.Line(c.flags.plan))
	if len(c.file.Items) > 0 {
		fmt.Fprintln(c.stdout, "Remove the items that should stay, then run: gleaner clean --apply", text.Line(text.ShellWord(c.flags.plan)+c.clusterFlags()))
	}
	return nil
}

func (c *cleaning) loadPlan(args []string) ([]*v1alpha1.Cleaner, error) {
	if len(args) > 0 {
		return nil, errors.New("--apply takes no policy: the plan names its own")
	}
	given := c.flags.overrides()
	if err := c.readPlan(given); err != nil {
		return nil, fmt.Errorf("plan %s: %w; nothing was changed", c.flags.apply, err)
	}
	for _, override := range given {
		if !slices.Contains(c.file.Overrides, override) {
			return nil, fmt.Errorf("--apply takes its overrides from the plan: leave out %s", override)
		}
	}
	var cleaners []*v1alpha1.Cleaner
	for _, policy := range c.file.Policies {
		cleaner, err := c.loadPlannedPolicy(policy)
		if err != nil {
			return nil, fmt.Errorf("plan %s: %w; nothing was changed", c.flags.apply, err)
		}
		cleaners = append(cleaners, cleaner)
		fmt.Fprintln(c.stdout, text.Line(fmt.Sprintf("Policy: %s (%s, %s, %.19s)", policy.Name, cmp.Or(policy.File, "built in"), policy.Action, policy.Digest)))
	}
	if len(c.file.Overrides) > 0 {
		fmt.Fprintln(c.stdout, "Overrides:", text.Line(strings.Join(c.file.Overrides, " ")))
	}
	fmt.Fprintln(c.stdout)
	return cleaners, nil
}

// readPlan also sets the flags that the plan records, except those that the command line has given already.
func (c *cleaning) readPlan(given []string) (err error) {
	if c.flags.apply == "-" {
		c.file, err = run.ReadPlanFile(c.stdin)
	} else if opened, openErr := os.Open(c.flags.apply); openErr != nil {
		return errors.Unwrap(openErr)
	} else {
		defer opened.Close()
		c.file, err = run.ReadPlanFile(opened)
	}
	if err != nil {
		return err
	}
	for i, override := range c.file.Overrides {
		name, value, _ := strings.Cut(strings.TrimPrefix(override, "--"), "=")
		if !slices.Contains(plannedFlags(), name) || value == "" {
			return fmt.Errorf("overrides[%d]: a plan cannot set %q", i, override)
		}
		if slices.Contains(given, override) {
			continue
		}
		if name == "desired" || name == "knowledge" || name == "audit-log" {
			value = c.besidePlan(value)
		}
		if err := c.flags.set.Set(name, value); err != nil {
			return fmt.Errorf("overrides[%d]: %w", i, err)
		}
	}
	return nil
}

// besidePlan finds a relative path from the working directory or, failing that, from the plan's folder.
func (c *cleaning) besidePlan(path string) string {
	path = filepath.FromSlash(path)
	if _, err := os.Stat(path); err == nil || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.flags.apply), path)
}

func (c *cleaning) loadPlannedPolicy(policy run.PlanPolicy) (*v1alpha1.Cleaner, error) {
	source := policy.Name
	if policy.File != "" {
		// An absolute path is never taken for the name of a built-in policy.
		var err error
		if source, err = filepath.Abs(c.besidePlan(policy.File)); err != nil {
			return nil, err
		}
	}
	loaded, err := c.loadCleaners([]string{source}, &c.flags.scan)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(loaded, func(cleaner *v1alpha1.Cleaner) bool { return cleaner.Name == policy.Name })
	if at < 0 || run.Digest(loaded[at]) != policy.Digest || cleanAction(loaded[at]) != policy.Action {
		return nil, fmt.Errorf("the policy %s has changed since the plan was written: write a new plan", policy.Name)
	}
	return loaded[at], nil
}

// matchCluster records the cluster in a new plan, and refuses a plan of another.
func (c *cleaning) matchCluster(ctx context.Context) error {
	if c.file == nil {
		return nil
	}
	current, err := c.runner.Cluster(ctx)
	switch {
	case err != nil:
		return err
	case c.flags.plan != "":
		c.file.Cluster = current
	case !c.file.Cluster.Is(current):
		return fmt.Errorf("the plan was written for another cluster, at %s, than the one at %s; nothing was changed", c.file.Cluster.Server, current.Server)
	}
	return nil
}

func (c *cleaning) showUnfound(ctx context.Context, plans []*run.Plan) error {
	if c.flags.apply == "" {
		return nil
	}
	unfound, err := c.runner.Unfound(ctx, c.file, plans)
	for _, finding := range unfound {
		fmt.Fprintln(c.stdout, text.Line(fmt.Sprintf("Skipping %s: %s: %s", finding.ID, finding.Outcome, finding.OutcomeDetail)))
	}
	return err
}
