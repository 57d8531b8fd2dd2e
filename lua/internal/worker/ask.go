package worker

import (
	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/lua/internal/helpers"
	"gleaner.dev/gleaner/lua/internal/wire"
)

func (j *job) roundTrip(question wire.Question, buffer []byte) []byte {
	question.Line = j.machine.Line()
	j.exitOnError(j.conn.SendJSON(wire.TypeQuestion, question))
	_, answer, err := j.conn.Receive(buffer)
	j.exitOnError(err)
	return answer
}

// relatedAnswers are about one object. One that is empty was not sent.
type relatedAnswers struct {
	id                               object.ID
	referrers, references, relations string
}

func (r *relatedAnswers) to(question wire.Question) string {
	switch {
	case question.ID != r.id:
	case question.Topic == wire.Referrers:
		return r.referrers
	case question.Topic == wire.References:
		return r.references
	case question.Topic == wire.Relations:
		return r.relations
	}
	return ""
}

func (j *job) Ask(question wire.Question) string {
	if answer := j.related.to(question); answer != "" {
		return answer
	}
	answer, known := j.answers[question]
	if !known {
		answer = string(j.roundTrip(question, nil))
		if question.Topic == wire.View || question.Topic == wire.Desired {
			j.answers[question] = answer
		}
	}
	return answer
}

// items returns a function that fetches the objects of a selection, one at each call. An entry is valid only until the
// next call.
func (j *job) items(selector string, candidates bool) func() (wire.BatchEntry, bool) {
	j.cursors++
	question := wire.Question{Topic: wire.Objects, Selector: selector, Candidates: candidates, Cursor: j.cursors}
	var batch, rest []byte
	more, outer, nested := true, j.current.Load(), j.currentIsCandidate && !candidates
	return func() (item wire.BatchEntry, ok bool) {
		for len(rest) == 0 {
			if !more {
				batch, rest = nil, nil
				j.current.Store(outer)
				j.currentIsCandidate = j.currentIsCandidate && !candidates
				return item, false
			}
			batch = j.roundTrip(question, batch)
			rest, more = wire.OpenBatch(batch)
		}
		item, rest = wire.NextEntry(rest)
		question.Offset++
		j.objects = max(j.objects, question.Offset)
		if !nested {
			j.current.Store(new(item.ID))
			j.currentIsCandidate = candidates
		}
		return item, true
	}
}

func (j *job) Walk(selector string, candidates bool) helpers.Next {
	next := j.items(selector, candidates)
	return func() (object.ID, string, bool) {
		item, ok := next()
		if len(item.Referrers)+len(item.References)+len(item.Relations) > 0 {
			j.related = relatedAnswers{item.ID, string(item.Referrers), string(item.References), string(item.Relations)}
		}
		return item.ID, string(item.JSON), ok
	}
}
