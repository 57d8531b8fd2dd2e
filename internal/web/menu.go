package web

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type menuEntry struct{ Section, Label, Link string }

// menu returns the sections that the visitor's rights open.
func (h *handler) menu(r request) []menuEntry {
	var entries []menuEntry
	add := func(allowed bool, section, label, link string) {
		if allowed {
			entries = append(entries, menuEntry{section, label, link})
		}
	}
	cluster, cleaners := r.seesCluster(), r.may(onCleaners("list", ""))
	add(cluster && cleaners, "overview", "Overview", "/")
	add(cluster, "findings", "Findings", "/findings")
	if cluster {
		add(r.may(listNamespacedReports(metav1.NamespaceAll)), "team", "Teams", "/team")
	} else {
		_, err := h.ownNamespaces(r)
		add(err == nil, "team", "Findings", "/")
	}
	add(cluster && cleaners, "cleaners", "Cleaners", "/cleaners")
	add(cleaners, "library", "Library", "/library")
	namespaces, _ := h.teamBackupNamespaces(r) // A visitor without namespaces has no backups in them.
	add(len(namespaces) > 0 || r.may(listSecrets(h.Namespace)), "backups", "Backups", "/backups")
	return entries
}
