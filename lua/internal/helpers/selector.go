package helpers

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"gleaner.dev/gleaner/lua/internal/gopherlua/sandbox"
)

// requirement is one condition of a label selector. The labels package of Kubernetes is not used, because importing it
// would slow the start of every worker. A test checks that both give the same answers.
type requirement struct {
	key, operator string
	values        []string
}

func matches(c sandbox.Call) int {
	var requirements []requirement
	var err error
	switch selector := c.Arg(1).(type) {
	case *lua.LNilType:
		// As in Kubernetes, a nil selector matches nothing, and an empty selector matches everything.
		return c.Return(lua.LFalse)
	case lua.LString:
		requirements, err = parseSelector(string(selector))
	default:
		requirements, err = readSelector(c, c.Table(1))
	}
	if err != nil {
		c.Reject(1, "%v", err)
	}
	labels := c.Arg(2)
	if c.Has(2) {
		labels = c.Table(2)
	}
	if c.Heap.Field(labels, "metadata").Type() == lua.LTTable {
		labels = c.Heap.Field(labels, "metadata", "labels")
	}
	for _, r := range requirements {
		label := c.Heap.Field(labels, r.key)
		if !r.accepts(label.String(), label != lua.LNil) {
			return c.Return(lua.LFalse)
		}
	}
	return c.Return(lua.LTrue)
}

func (r requirement) accepts(label string, present bool) bool {
	switch r.operator {
	case "In":
		return present && slices.Contains(r.values, label)
	case "NotIn":
		return !present || !slices.Contains(r.values, label)
	case "Exists":
		return present
	case "DoesNotExist":
		return !present
	}
	have, err := strconv.ParseInt(label, 10, 64)
	bound, _ := strconv.ParseInt(r.values[0], 10, 64)
	return present && err == nil && (r.operator == ">" && have > bound || r.operator == "<" && have < bound)
}

func readSelector(c sandbox.Call, selector *lua.LTable) (requirements []requirement, err error) {
	each := func(v lua.LValue, visit func(key, entry lua.LValue)) {
		if table, ok := v.(*lua.LTable); ok {
			for key, entry := c.Heap.Open(table).Next(lua.LNil); key != lua.LNil; key, entry = table.Next(key) {
				visit(key, entry)
			}
		} else if v != lua.LNil {
			err = fmt.Errorf("the selector has a %s where a table belongs", v.Type())
		}
	}
	each(selector, func(key, _ lua.LValue) {
		if key != str("matchLabels") && key != str("matchExpressions") {
			err = errors.New("a selector has only matchLabels and matchExpressions; write {matchLabels = labels}")
		}
	})
	each(c.Heap.Field(selector, "matchLabels"), func(key, wanted lua.LValue) {
		requirements = append(requirements, requirement{key: key.String(), operator: "In", values: []string{wanted.String()}})
	})
	each(c.Heap.Field(selector, "matchExpressions"), func(_, expression lua.LValue) {
		r := requirement{key: c.Heap.Text(expression, "key"), operator: c.Heap.Text(expression, "operator")}
		each(c.Heap.Field(expression, "values"), func(_, wanted lua.LValue) { r.values = append(r.values, wanted.String()) })
		if r.key == "" || !slices.Contains([]string{"In", "NotIn", "Exists", "DoesNotExist"}, r.operator) {
			err = errors.New("an expression needs a key, and the operator In, NotIn, Exists or DoesNotExist")
		}
		requirements = append(requirements, r)
	})
	return requirements, err
}

func parseSelector(selector string) (requirements []requirement, err error) {
	if strings.TrimSpace(selector) == "" {
		return nil, nil
	}
	start, inList := 0, false
	for i, c := range selector + "," {
		if inList = c == '(' || inList && c != ')' && i < len(selector); c == ',' && !inList {
			r, ok := parseRequirement(strings.TrimSpace(selector[start:i]))
			if !ok {
				return nil, fmt.Errorf(`"%s" is not a valid label selector`, selector)
			}
			requirements, start = append(requirements, r), i+1
		}
	}
	return requirements, nil
}

func parseRequirement(term string) (requirement, bool) {
	if key, negated := strings.CutPrefix(term, "!"); negated {
		key = strings.TrimSpace(key)
		return requirement{key: key, operator: "DoesNotExist"}, key != "" && isLabelText(key)
	}
	end := strings.IndexFunc(term+" ", func(c rune) bool { return !isLabelText(string(c)) })
	r, rest := requirement{key: term[:end], operator: "Exists"}, strings.TrimSpace(term[end:])
	if r.key == "" || rest == "" {
		return r, r.key != ""
	}
	for _, form := range [][2]string{{"==", "In"}, {"=", "In"}, {"!=", "NotIn"}, {">", ">"}, {"<", "<"}, {"in", "In"}, {"notin", "NotIn"}} {
		operand, found := strings.CutPrefix(rest, form[0])
		if !found {
			continue
		}
		operand = strings.TrimSpace(operand)
		r.operator, r.values = form[1], []string{operand}
		switch form[0] {
		case ">", "<":
			_, err := strconv.ParseInt(operand, 10, 64)
			return r, err == nil
		case "in", "notin":
			if len(operand) < 2 || operand[0] != '(' || operand[len(operand)-1] != ')' {
				return r, false
			}
			r.values = strings.Split(operand[1:len(operand)-1], ",")
		}
		for i := range r.values {
			if r.values[i] = strings.TrimSpace(r.values[i]); !isLabelText(r.values[i]) {
				return r, false
			}
		}
		return r, true
	}
	return r, false
}

func isLabelText(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool {
		return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && !strings.ContainsRune("-_./", c)
	})
}
