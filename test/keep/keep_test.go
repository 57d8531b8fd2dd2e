package keep_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"gleaner.dev/gleaner/internal/testing/testcluster"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

func keepAndShowKept(w world) {
	w.team("keep", "wanted", "a", "b", "by-hand", "loose")
	// The policy leaves alone what a program may find by its labels.
	w.kubectl("label", "cm", "--all", "-n", "wanted", "set-", "team-")
	ana := w.member("ana", "edit", "wanted")
	scan := func(flags ...string) string {
		return w.gleaner(0, append([]string{"scan", "unused-configmaps", "-n", "wanted"}, flags...)...).Stdout
	}
	said := w.gleaner(0, "keep", "cm/a", "configmaps", "b", "-n", "wanted", "--reason", "the \x1b[31mexport", "--until", "2999-01-31", ana).Stdout
	testkit.Same(w, "ConfigMap wanted/a is kept until 2999-01-31\nConfigMap wanted/b is kept until 2999-01-31\n", said)
	w.gleaner(0, "keep", "cm/b", "--reason", "for good")
	w.kubectl("annotate", "cm/by-hand", "-n", "wanted", "gleaner.dev/ignore=yes", "gleaner.dev/ignore-until=May")

	dump := testkit.File(w, "dump.json", w.get("cm", "-n", "wanted").Raw)
	for _, source := range [][]string{nil, {"--from", dump}} {
		result := gjson.Parse(scan(append(source, "--show-kept", "-o", "json")...))
		w.same(`["loose"]`, result.Get("findings.#.name"))
		w.same(`[["a","2999-01-31","ana"],["b","admin"],["by-hand","May",true,"kubectl-annotate"]]`, result.Get("kept.#.[name,until,untilUnreadable,by,manager]"))
	}
	table := scan("--show-kept")
	testkit.Holds(w, "the table", table, "2999-01-31", "ana", "export", "via kubectl-annotate", `cannot read "May"`, "3 kept objects")
	testkit.Lacks(w, "the table", table, "\x1b")
	testkit.Lacks(w, "a plain scan", scan("-o", "json"), `"kept"`)
	own := w.gleaner(0, "scan", "-n", "wanted", "--namespace-only", "--show-kept", "-o", "json", "unused-configmaps", ana).Stdout
	w.same(`["a","b","by-hand"]`, gjson.Get(own, "kept.#.name"))
	testkit.Holds(w, "the error", w.gleaner(2, "scan", "--show-kept", "-o", "sarif").Stderr, "--show-kept", "json")

	w.gleaner(0, "keep", "cm/a", "cm/by-hand", "-n", "wanted", "--undo", ana)
	w.same(`["a","by-hand","loose"]`, gjson.Get(scan("-o", "json"), "findings.#.name"))
	testkit.Lacks(w, "the object", w.get("cm/a", "-n", "wanted").Raw, "gleaner")
}

func keepRefusesBadInput(w world) {
	w.team("bad", "careful", "settings", "twin")
	w.team("bad", "careful-too", "twin")
	viewer := w.member("vic", "view", "careful")
	for want, args := range map[string][]string{
		"with --reason":         {"cm/settings"},
		"reason is empty":       {"cm/settings", "--reason", " "},
		`read as "not kept"`:    {"cm/settings", "--reason", "false"},
		"in the past":           {"cm/settings", "--reason", "x", "--until", "2020-01-01"},
		"is not a date":         {"cm/settings", "--reason", "x", "--until", "next week"},
		"--until is empty":      {"cm/settings", "--reason", "x", "--until", ""},
		"as KIND/NAME":          {"cm/settings", "other", "--reason", "x"},
		`did you mean "setting`: {"cm/setings", "--reason", "x", "-n", "careful"},
		"several namespaces":    {"cm/twin", "--reason", "x"},
		"cannot patch":          {"cm/settings", "--reason", "x", "-n", "careful", viewer},
		"pass -n":               {"cm/settings", "--reason", "x", viewer},
	} {
		testkit.Holds(w, "the error", w.gleaner(2, append([]string{"keep"}, args...)...).Stderr, want)
	}
	testkit.Lacks(w, "the objects", w.get("cm", "-A", "-l", "set=bad").Raw, "gleaner.dev/ignore")
	testkit.Holds(w, "the output", w.gleaner(2, "keep", "cm/absent", "cm/settings", "-n", "careful", "--reason", "x").Stdout, "careful/settings is kept")
}

func keepEndsAQuarantine(w world) {
	w.team("none", "asleep")
	w.kubectl("create", "deployment", "web", "-n", "asleep", "--image", "web", "--replicas", "3")
	w.cleaner("asleep", "{group: apps, version: v1, kind: Deployment, namespace: asleep}", "action: Delete, quarantine: 1h")
	w.same(`["quarantined"]`, w.run("asleep").Get("#.outcome"))
	w.same("0", w.get("deploy/web", "-n", "asleep").Get("spec.replicas"))

	testkit.Holds(w, "the output", w.gleaner(0, "keep", "deploy/web", "-n", "asleep", "--reason", "standby").Stdout, "switched on again")
	live := w.get("deploy/web", "-n", "asleep")
	w.same("3", live.Get("spec.replicas"))
	testkit.Lacks(w, "the Deployment", live.Raw, "quarantine")
	w.same("[]", w.run("asleep"))
}

func waitStartsAgain(w world) {
	w.team("wait", "wait-a", "kept", "plain")
	w.team("wait", "wait-b", "inside")
	w.cleaner("wait", configMapsOf("wait"), "action: Delete, occurrenceThreshold: 2")
	w.same(`["pending","pending","pending"]`, w.run("wait").Get("#.outcome"))

	// No run sees the marks in force.
	var end time.Time
	testcluster.Eventually(w, func() error {
		end = time.Now().Add(3 * time.Second).Truncate(time.Second)
		return w.release.Gleaner("keep", "cm/kept", "ns/wait-b", "-n", "wait-a", "--reason", "briefly", "--until", end.Format(time.RFC3339)).Err
	})
	time.Sleep(time.Until(end))
	outcomes := func() string {
		var all []string
		for _, finding := range w.run("wait").Array() {
			all = append(all, fmt.Sprint(finding.Get("name"), " ", finding.Get("outcome")))
		}
		return strings.Join(all, ", ")
	}
	testkit.Same(w, "kept pending, plain deleted, inside pending", outcomes())
	testkit.Same(w, "kept deleted, inside deleted", outcomes())
}
