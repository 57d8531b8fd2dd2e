package keepmark

import (
	"fmt"
	"testing"
	"time"

	"gleaner.dev/gleaner/internal/object"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

func now() time.Time { return time.Date(2030, 6, 15, 12, 0, 0, 0, time.UTC) }

func objectWith(t *testing.T, labels, annotations, managers string) *object.Object {
	t.Helper()
	obj, err := object.Parse(fmt.Sprintf(`{"apiVersion":"v1","kind":"Secret","metadata":{"name":"a","labels":{%s},"annotations":{%s},"managedFields":[%s]}}`, labels, annotations, managers))
	if err != nil {
		t.Fatal(err)
	}
	return &obj
}

func wrote(manager, day, key string) string {
	return fmt.Sprintf(`{"manager":%q,"time":"%sT00:00:00Z","fieldsV1":{"f:metadata":{"f:annotations":{"f:gleaner.dev/%s":{}}}}}`, manager, day, key)
}

func TestOf(t *testing.T) {
	until := func(date string) string {
		return `"gleaner.dev/ignore":"true","gleaner.dev/ignore-until":"` + date + `"`
	}
	for _, test := range []struct{ name, labels, annotations, managers, want, ended string }{
		{name: "no mark", labels: `"app":"ignore","used":"true"`, annotations: `"note":"gleaner.dev/ignore"`},
		{name: "a date alone", annotations: `"gleaner.dev/ignore-until":"2031-01-01"`},
		{name: "a reason", labels: `"gleaner.dev/ignore":"false"`, annotations: `"gleaner.dev/ignore":"read by\nbilling"`, want: `gleaner.dev/ignore="read by\nbilling"`},
		{name: "kor's mark", labels: `"gleaner.dev/ignore":"false","kor/used":""`, want: `kor/used=""`},
		{name: "today", annotations: until("2030-06-15"), want: "gleaner.dev/ignore=true until 2030-06-15"},
		{name: "yesterday", annotations: until("2030-06-14"), ended: "2030-06-15T00:00:00Z"},
		{name: "this moment", annotations: until("2030-06-15T14:00:00+02:00"), ended: "2030-06-15T12:00:00Z"},
		{name: "a label with a date", labels: `"gleaner.dev/ignore":"true"`, annotations: `"gleaner.dev/ignore-until":"2030-06-14"`, ended: "2030-06-15T00:00:00Z"},
		{name: "an empty date", annotations: until(""), want: "gleaner.dev/ignore=true"},
		{name: "no such day", annotations: until("2030-02-30"), want: "gleaner.dev/ignore=true"},
		{name: "a duration", annotations: until("1d"), want: "gleaner.dev/ignore=true"},
		{name: "another tool's mark has no end", labels: `"kor/used":"true"`, annotations: until("2030-06-14"), want: "kor/used=true"},
		{name: "marked again beside an old date", annotations: until("2030-06-01"), managers: wrote("kubectl", "2030-06-10", "ignore"), want: "gleaner.dev/ignore=true"},
		{name: "marked before the date", annotations: until("2030-06-01"), managers: wrote("kubectl", "2030-05-10", "ignore"), ended: "2030-06-02T00:00:00Z"},
		{
			name: "backdated", annotations: until("2020-01-01"), ended: "2030-06-11T00:00:00Z",
			managers: wrote("helm", "2030-06-10", "ignore") + "," + wrote("kubectl", "2030-06-11", "ignore-until"),
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			mark := Of(objectWith(t, test.labels, test.annotations, test.managers), now())
			testkit.Same(t, test.want, mark.String())
			if ended := ""; !mark.Keeps() {
				if !mark.End.IsZero() {
					ended = mark.End.Format(time.RFC3339)
				}
				testkit.Same(t, test.ended, ended)
			}
		})
	}
}

func TestKeeperIsWhoeverWroteTheMarkLast(t *testing.T) {
	for managers, want := range map[string][2]string{
		"":                                       {"ana", ""},
		wrote("gleaner", "2030-06-10", "ignore"): {"ana", ""},
		wrote("kubectl", "2030-06-10", "ignore"): {"", "kubectl"},
	} {
		obj := objectWith(t, "", `"gleaner.dev/ignore":"wanted","gleaner.dev/ignored-by":"ana"`, managers)
		user, manager := Of(obj, now()).Keeper(obj)
		testkit.Same(t, want, [2]string{user, manager})
	}
}

func TestNewDate(t *testing.T) {
	for given, want := range map[string]string{"2030-06-15": "2030-06-15", " 2031-01-01T00:00:00+01:00": "2031-01-01T00:00:00+01:00", "2w": "2030-06-29T12:00:00Z"} {
		if got, err := NewDate(given, now()); got != want || err != nil {
			t.Errorf("%q gave %q and %v, want %q", given, got, err, want)
		}
	}
	for given, want := range map[string]string{"2030-06-14": "in the past", "0": "in the past", "soon": "not a date", "01/02/2031": "not a date", "-1d": "not a date", "99999999w": "not a date"} {
		_, err := NewDate(given, now())
		testkit.Holds(t, given, fmt.Sprint(err), want)
	}
}
