package cli

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"gleaner.dev/gleaner/internal/output/render"
	"gleaner.dev/gleaner/internal/testing/testkit"
)

// The clock is synctest's, so nothing really waits.
func TestResultsKeepTheirOrderUnlessOneIsSlow(t *testing.T) {
	for name, test := range map[string]struct {
		arrivals []time.Duration
		want     []string
	}{
		"close together": {[]time.Duration{time.Second, 0, time.Second / 2}, []string{"0 at 1s", "1 at 1s", "2 at 1s"}},
		"one is passed, and those after it do not wait again": {
			[]time.Duration{time.Hour, 0, time.Second, 5 * time.Second}, []string{"1 at 2s", "2 at 2s", "3 at 5s", "0 at 1h0m0s"},
		},
		"each result has its own patience": {
			[]time.Duration{time.Hour, 0, 3 * time.Second, 1500 * time.Millisecond}, []string{"1 at 2s", "2 at 3s", "3 at 3s", "0 at 1h0m0s"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				results, start := make(chan placedResult), time.Now()
				for place, after := range test.arrivals {
					time.AfterFunc(after, func() { results <- placedResult{place: place, result: render.Result{Context: fmt.Sprint(place)}} })
				}
				time.AfterFunc(2*time.Hour, func() { close(results) })
				var got []string
				if err := inTurn(results, func(result render.Result) error {
					got = append(got, fmt.Sprint(result.Context, " at ", time.Since(start)))
					return nil
				}); err != nil {
					t.Fatal(err)
				}
				testkit.Same(t, test.want, got)
			})
		})
	}
}
