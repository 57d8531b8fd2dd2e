// Package crd embeds the generated definitions of Gleaner's resources.
package crd

import _ "embed"

// Cleaners is the Cleaner CRD, as YAML.
//
//go:embed bases/apps.projectsveltos.io_cleaners.yaml
var Cleaners string

// Reports is the Report CRD, as YAML.
//
//go:embed bases/apps.projectsveltos.io_reports.yaml
var Reports string

// NamespacedCleaners is the NamespacedCleaner CRD, as YAML.
//
//go:embed bases/gleaner.dev_namespacedcleaners.yaml
var NamespacedCleaners string

// NamespacedReports is the NamespacedReport CRD, as YAML.
//
//go:embed bases/gleaner.dev_namespacedreports.yaml
var NamespacedReports string
