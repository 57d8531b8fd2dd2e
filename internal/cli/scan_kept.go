package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/output/render"
	"gleaner.dev/gleaner/internal/scan/keepmark"
)

// keptFlags ask a scan for the objects that keep marks take out of its findings.
type keptFlags struct {
	show bool
	// allKinds means that no policy was named, so that the list is not limited to the kinds that the scan can find.
	allKinds bool
}

func (f *keptFlags) check(format string) error {
	if f.show && format != "" && !slices.Contains(render.KeptFormats(), format) {
		return fmt.Errorf("--show-kept has no place in -o %s: use %s", format, strings.Join(render.KeptFormats(), ", "))
	}
	return nil
}

func (f *keptFlags) addTo(ctx context.Context, result *render.Result, s *scanner, cleaners []*v1alpha1.Cleaner) {
	if !f.show {
		return
	}
	if f.allKinds {
		cleaners = nil
	}
	kept, warnings := keepmark.List(ctx, s.engine.Source, cleaners, s.options.Namespace, s.engine.Time())
	result.ShowKept, result.Kept, result.Warnings = true, kept, append(result.Warnings, warnings...)
}
