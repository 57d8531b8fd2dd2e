package helpers

import (
	"github.com/tidwall/gjson"
	lua "github.com/yuin/gopher-lua"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/lua/internal/gopherlua/sandbox"
	"gleaner.dev/gleaner/lua/internal/result"
	"gleaner.dev/gleaner/lua/internal/wire"
)

// Next returns the identity and the JSON of the next object in a loop. ok is false when there are no more.
type Next func() (id object.ID, json string, ok bool)

// Run gives the helpers access to the job that the script is running in.
type Run interface {
	// Aggregating reports whether the script is an aggregatedSelection. Only then may it call Walk and Emit,
	// or Ask about anything but the knowledge packs and uses.
	Aggregating() bool
	// Walk returns a function that gives the objects of a selection, one at each call.
	Walk(selector string, candidates bool) Next
	// Ask returns the JSON answer to a question.
	Ask(wire.Question) string
	Emit(wire.Verdict) error
	Note(text string)
	Warn(text string)
	Results() result.Reader
}

// scan has the helpers that need the running job, and not only their arguments.
type scan struct{ run Run }

func (s scan) requireAggregated(c sandbox.Call, helper string) {
	if !s.run.Aggregating() {
		c.Raise("gleaner.%s works only in aggregatedSelection", helper)
	}
}

func (s scan) objects(c sandbox.Call) int {
	s.requireAggregated(c, "objects")
	return iterator(c, s.run.Walk(c.StringOr(1, ""), false))
}

func (s scan) candidates(c sandbox.Call) int {
	s.requireAggregated(c, "candidates")
	return iterator(c, s.run.Walk(c.StringOr(1, ""), true))
}

func iterator(c sandbox.Call, next Next) int {
	return c.Return(c.NewFunction(func(c sandbox.Call) int {
		id, json, ok := next()
		if !ok {
			return c.Return(lua.LNil)
		}
		return c.Return(c.Heap.Object(id, json))
	}))
}

func (s scan) judge(c sandbox.Call) int {
	s.requireAggregated(c, "judge")
	decide, next := c.Function(1), s.run.Walk("", true)
	for id, json, ok := next(); ok; id, json, ok = next() {
		answer := c.Apply(decide, c.Heap.Object(id, json))
		if lua.LVIsFalse(answer) {
			continue
		}
		verdict, err := s.run.Results().Verdict(answer)
		if err == nil {
			verdict.ID, verdict.UID = id, gjson.Get(json, "metadata.uid").Str
			err = s.run.Emit(verdict)
		}
		if err != nil {
			c.Raise("gleaner.judge: %v", err)
		}
	}
	return c.Return(c.NewTable(0, 0))
}

func flag(c sandbox.Call) int {
	confidence := c.StringOr(3, "high")
	if confidence != "high" && confidence != "low" {
		c.Reject(3, `the confidence must be "high" or "low"`)
	}
	return c.Return(fields(c, str("matching"), lua.LTrue, str("reason"), str(c.String(1)), str("message"), str(c.StringOr(2, "")),
		str("confidence"), str(confidence)))
}

func keep(c sandbox.Call) int {
	return c.Return(fields(c, str("matching"), lua.LFalse, str("reason"), str(c.String(1)), str("message"), str(c.StringOr(2, ""))))
}

func (s scan) note(c sandbox.Call) int {
	s.run.Note(c.String(1))
	return 0
}

func (s scan) warn(c sandbox.Call) int {
	s.run.Warn(c.String(1))
	return 0
}

func (s scan) view(c sandbox.Call, helper, selector string) gjson.Result {
	s.requireAggregated(c, helper)
	return gjson.Parse(s.run.Ask(wire.Question{Topic: wire.View, Selector: selector}))
}

func (s scan) complete(c sandbox.Call) int {
	view := s.view(c, "complete", c.StringOr(1, ""))
	return c.Return(lua.LBool(view.Get("Complete").Bool()))
}

func (s scan) onlyNamespace(c sandbox.Call) int {
	view := s.view(c, "only_namespace", c.StringOr(1, ""))
	if view.Get("Namespace").Str == "" {
		return c.Return(lua.LNil, lua.LFalse)
	}
	return c.Return(c.Heap.Decode(view.Get("Namespace").Raw), lua.LBool(view.Get("CompleteInNamespace").Bool()))
}

func (s scan) installed(c sandbox.Call) int {
	return c.Return(lua.LBool(s.view(c, "installed", c.String(1)).Get("Installed").Bool()))
}

func (s scan) skipped(c sandbox.Call) int {
	return c.Return(c.Heap.Decode(s.view(c, "skipped", "").Get("Skipped").Raw))
}

func (s scan) hasManagedFields(c sandbox.Call) int {
	return c.Return(lua.LBool(s.view(c, "has_managed_fields", "").Get("ManagedFields").Bool()))
}

func (s scan) referrers(c sandbox.Call) int { return s.related(c, wire.Referrers) }

func (s scan) references(c sandbox.Call) int { return s.related(c, wire.References) }

func (s scan) related(c sandbox.Call, topic wire.Topic) int {
	s.requireAggregated(c, string(topic))
	return c.Return(c.Heap.Decode(s.run.Ask(wire.Question{Topic: topic, ID: identity(c, 1)})))
}

func (s scan) desired(c sandbox.Call) int {
	s.requireAggregated(c, "desired")
	return c.Return(c.Heap.Decode(s.run.Ask(wire.Question{Topic: wire.Desired})))
}

func (s scan) lastUsed(c sandbox.Call) int {
	answer := s.run.Ask(wire.Question{Topic: wire.LastUse, ID: identity(c, 1)})
	if answer == "" {
		return c.Return(lua.LNil)
	}
	return c.Return(c.Heap.Decode(answer))
}
