package refs

import (
	"cmp"
	"slices"
	"strings"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/knowledge"
)

// anyName stands for whichever object of a namespace a program may use under a name that no scan can see.
const anyName = "*"

const releaseAnnotation = "meta.helm.sh/release-name"

// defaultProgramName is the name under which frameworks such as Spring look for settings, if the program sets no other.
const defaultProgramName = "application"

// maxExamples limits how many links of the same sort are stored for one object. More would not change a verdict.
const maxExamples = 8

// endOfMark follows each of a notedProgram's marks. No label holds it.
const endOfMark = 0

// notedProgram is a workload that was deployed, and not made by a built-in controller. It is small, because each is kept
// until the bindings are known.
type notedProgram struct {
	origin
	// account is a number in words, and marks one in labelSets.
	account, marks int32
	completeIn     pack
}

// program is a notedProgram that has rights.
type program struct {
	origin
	name    string
	account placedName
	// marks are the labels that say which application it belongs to, as "key=value".
	marks []string
	reads targets
	// completeIn is a pack that lists all that the program uses, if each of its containers has such a pack.
	completeIn pack
}

func namesApplication(label string) bool {
	switch label {
	case "app", "release", "app.kubernetes.io/name", "app.kubernetes.io/instance", "app.kubernetes.io/part-of":
		return true
	}
	return false
}

func (b *builder) noteProgram(obj *object.Object, podSpec, podLabels value) {
	if obj.Kind == "ReplicaSet" || (obj.Kind == "Pod" || obj.Kind == "Job") && b.owned {
		return
	}
	noted := notedProgram{
		origin:  b.originAt(string(podSpec.appendPath(nil)) + ".serviceAccountName"),
		account: intern(&b.words, cmp.Or(accountOf(podSpec).text(), "default")),
	}
	var marks []byte
	mark := func(key, value string) {
		marks = append(append(append(append(marks, key...), '='), value...), endOfMark)
	}
	for key, value := range obj.Labels.All() {
		if namesApplication(key) {
			mark(key, value)
		}
	}
	for label := range podLabels.children() {
		if namesApplication(label.key()) {
			mark(label.key(), label.text())
		}
	}
	if release := obj.Annotations.Get(releaseAnnotation); release != "" {
		mark(releaseAnnotation, release)
	}
	noted.marks, noted.completeIn = intern(&b.labelSets, string(marks)), b.readImages(obj, podSpec)
	b.rbac.noted = append(b.rbac.noted, noted)
}

// findPrograms keeps the noted programs whose account has a binding. The others can do nothing through the API.
func (b *builder) findPrograms() {
	for _, noted := range b.rbac.noted {
		id := b.id(noted.from)
		found := program{origin: noted.origin, name: id.Name, account: placedName{id.Namespace, b.words.values[noted.account]}, completeIn: noted.completeIn}
		if len(b.rbac.bindings[found.account]) == 0 {
			continue
		}
		for mark := range strings.FieldsFuncSeq(b.labelSets.values[noted.marks], func(r rune) bool { return r == endOfMark }) {
			if !slices.Contains(found.marks, mark) {
				found.marks = append(found.marks, mark)
			}
		}
		b.rbac.programs = append(b.rbac.programs, found)
	}
	b.rbac.noted = nil
}

// readImages applies what packs say of a workload's images. If the packs list all that each container uses, it
// returns the first container's pack, and otherwise noPack.
func (b *builder) readImages(obj *object.Object, podSpec value) pack {
	first, complete := "", true
	for _, list := range [...]string{"containers", "initContainers"} {
		for container := range podSpec.get(list).children() {
			image := container.get("image")
			facts := b.imageFacts(image.text())
			for _, known := range facts.Programs {
				b.applyPack(obj, known.Pack, string(image.appendPath(nil)), known.Uses, known.Pods)
			}
			// An init container that restarts is a sidecar.
			if list == "containers" || container.get("restartPolicy").exists() {
				first, complete = cmp.Or(first, facts.CompleteIn), complete && facts.CompleteIn != ""
			}
		}
	}
	if !complete {
		return noPack
	}
	return b.pack(first)
}

func (b *builder) imageFacts(image string) knowledge.ImageFacts {
	facts, known := b.images[image]
	if !known {
		facts = b.knowledge.OfImage(image)
		b.images[strings.Clone(image)] = facts
	}
	return facts
}

// linkHiddenUsers links three sorts of program to anyName. An operator, which may read the whole cluster or has rights
// to custom resources, looks for its settings in its own namespace. A program that may create Pods takes their specs
// from code or from Secret data. A program that may scale workloads wakes those that it has put to sleep.
func (b *builder) linkHiddenUsers() {
	defined := map[string]bool{}
	for kind := range b.definitions {
		defined[kind.Group] = true
	}
	operatesCustom := func(granted binding) bool {
		return slices.ContainsFunc(b.rbac.groups[granted.role], func(group string) bool { return defined[group] })
	}
	for _, program := range b.rbac.programs {
		home, bindings := program.account.namespace, b.rbac.bindings[program.account]
		isOperator := slices.ContainsFunc(bindings, operatesCustom)
		for _, granted := range bindings {
			// A program that may scale any workload counts as a user of them all. Cluster-wide rights are left out,
			// because autoscalers have those and name their targets. A CronJob's do count, because its targets are
			// hidden in a script.
			if granted.namespace != everywhere || b.id(program.from).Kind == "CronJob" {
				for kind := range b.rbac.scales[granted.role].each() {
					b.suspect(b.numberTarget(kind, granted.namespace, anyName), program.origin, noPack)
				}
			}
			namespace, kinds := granted.namespace, targets(0)
			if namespace == everywhere || namespace == home && isOperator {
				namespace, kinds = home, b.rbac.readsAll[granted.role]
			}
			if b.rbac.createsPods[granted.role] {
				kinds = configs | serviceAccount | claim
				b.suspect(b.number(object.GroupKind{Kind: "Pod"}, namespace, anyName), program.origin, program.completeIn)
			}
			for kind := range kinds.each() {
				b.suspect(b.numberTarget(kind, namespace, anyName), program.origin, program.completeIn)
			}
		}
	}
}

// suspect records a guess that one object uses another. If a knowledge pack lists all that the user uses
// (completeIn), the guess is recorded as ruled out instead.
func (b *builder) suspect(to int32, user origin, completeIn pack) {
	if completeIn == noPack {
		b.edges = append(b.edges, edge{to: to, origin: user, certainty: guessed})
	} else {
		b.relations = append(b.relations, relation{to: to, origin: user, kind: ruledOut, pack: completeIn})
	}
}

// apiReaders returns the programs that may read any ConfigMap or any Secret of their own namespace,
// by namespace and then by each of their marks and by their name.
func (b *builder) apiReaders() map[string]map[string][]program {
	readers := map[string]map[string][]program{}
	for _, reader := range b.rbac.programs {
		home := reader.account.namespace
		for _, granted := range b.rbac.bindings[reader.account] {
			if granted.namespace == home || granted.namespace == everywhere {
				reader.reads |= b.rbac.readsAll[granted.role]
			}
		}
		if reader.reads == 0 {
			continue
		}
		if readers[home] == nil {
			readers[home] = map[string][]program{}
		}
		alike := func(other program) bool { return other.reads == reader.reads && other.completeIn == reader.completeIn }
		for _, key := range append(reader.marks, reader.name, defaultProgramName) {
			if len(readers[home][key]) < maxExamples || !slices.ContainsFunc(readers[home][key], alike) {
				readers[home][key] = append(readers[home][key], reader)
			}
		}
	}
	return readers
}

// linkReaders links a candidate to the programs of its own application that may read it through the API,
// under a name that is compiled into them.
func (b *builder) linkReaders(c foundCandidate, readers map[string][]program) {
	if len(readers) == 0 {
		return
	}
	link := func(key string) {
		for _, reader := range readers[key] {
			if reader.reads&c.kind != 0 {
				b.suspect(c.number, reader.origin, reader.completeIn)
			}
		}
	}
	link(releaseAnnotation + "=" + c.release)
	for key, value := range c.labels.All() {
		link(key + "=" + value)
	}
	for start := range starts(c.name) {
		link(start)
	}
}
