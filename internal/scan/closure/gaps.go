package closure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"gleaner.dev/gleaner/internal/scan"
	"gleaner.dev/gleaner/internal/text"
)

// unlistedShown is enough for all that the built-in roles cannot list of Kubernetes' own kinds.
const unlistedShown = 8

// wordedGaps is the message for some failed reads, and the resources among them that RBAC refused to list.
type wordedGaps struct {
	message  string
	unlisted []string
}

// unreadable says why what would go with a root is unknown, or returns "".
func (g *graph) unreadable(root *scan.Finding) (cause string, unlisted []string) {
	namespace := root.Namespace
	switch {
	case g.gaps[""] != nil:
		namespace = ""
	case root.IsCore("Namespace"):
		namespace = root.Name
	}
	if g.gaps[namespace] == nil {
		return "", nil
	}
	worded, known := g.worded[namespace]
	if !known {
		worded = g.wordGaps("what would go with it is unknown", g.gaps[namespace], namespace)
		g.worded[namespace] = worded
	}
	return worded.message, worded.unlisted
}

func (g *graph) describeGap(consequence string, cause error) string {
	return g.wordGaps(consequence, []error{cause}, "").message
}

// wordGaps names all the rights to list that are missing, so that one grant ends the block. If none is, it gives the cause
// that is first in the alphabet, so that a run's result does not depend on which list failed first.
func (g *graph) wordGaps(consequence string, causes []error, namespace string) wordedGaps {
	var unlisted, others []string
	for _, cause := range causes {
		if unread, isList := errors.AsType[*scan.ReadError](cause); isList && apierrors.IsForbidden(cause) {
			kind, _ := g.catalog.Find(unread.Kind)
			unlisted = append(unlisted, cmp.Or(strings.TrimSuffix(crdName(kind), "."), unread.Kind.String()))
		} else {
			others = append(others, cause.Error())
		}
	}
	if len(unlisted) == 0 {
		return wordedGaps{message: consequence + ": " + slices.Min(others)}
	}
	slices.Sort(unlisted)
	unlisted = slices.Compact(unlisted)
	where := "in the whole cluster"
	if namespace != "" {
		where = "in namespace " + namespace
	}
	return wordedGaps{fmt.Sprintf("%s without the right to list %s %s", consequence, text.Some(unlisted, unlistedShown), where), unlisted}
}
