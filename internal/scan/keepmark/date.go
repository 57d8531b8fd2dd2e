package keepmark

import (
	"fmt"
	"strings"
	"time"

	"gleaner.dev/gleaner/internal/duration"
)

// End returns the moment at which a mark with this date stops keeping. A day without a time lasts until its end, in UTC.
func End(date string) (end time.Time, readable bool) {
	if day, err := time.Parse(time.DateOnly, date); err == nil {
		return day.AddDate(0, 0, 1), true
	}
	end, err := time.Parse(time.RFC3339, date)
	return end.UTC(), err == nil && !end.IsZero()
}

// NewDate checks what a person gave as the end of a new mark, and returns the date to store. It also takes a duration.
func NewDate(given string, now time.Time) (string, error) {
	const longest = 100 * 365 * 24 * time.Hour
	date := strings.TrimSpace(given)
	if seconds, ok := duration.Seconds(date); ok && seconds < longest.Seconds() {
		date = now.Add(time.Duration(seconds * float64(time.Second))).UTC().Format(time.RFC3339)
	}
	switch end, readable := End(date); {
	case !readable:
		example := now.AddDate(0, 3, 0).UTC()
		return "", fmt.Errorf("%q is not a date: write a day such as %s, a time such as %s, or a duration such as 90d",
			given, example.Format(time.DateOnly), example.Truncate(time.Hour).Format(time.RFC3339))
	case !end.After(now):
		return "", fmt.Errorf("%q is in the past, so it would keep nothing", given)
	}
	return date, nil
}
