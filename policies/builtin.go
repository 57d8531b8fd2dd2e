package policies

import (
	"io/fs"
	"slices"
	"strings"
)

// IsBuiltinScript reports whether a script is that of a built-in policy of this release, unchanged.
func IsBuiltinScript(script string) bool {
	paths, _ := fs.Glob(folders, "*/policy.lua") // The pattern is valid.
	return slices.ContainsFunc(paths, func(path string) bool {
		builtin, err := folders.ReadFile(path)
		return err == nil && strings.TrimSpace(string(builtin)) == strings.TrimSpace(script)
	})
}
