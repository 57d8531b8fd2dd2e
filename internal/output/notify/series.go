package notify

import (
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
)

const (
	// leaseTime is how long a controller that died while posting keeps the others from taking over.
	leaseTime = 20 * time.Second
	// lookAgain is how often the other Cleaners of a digest look for the result while one of them posts.
	lookAgain = 5 * time.Second
)

// RetryPause is the wait before a failed message is posted again. It is as long as the failure has lasted, within bounds, so it doubles.
func RetryPause(lasted time.Duration) time.Duration {
	return min(max(lasted, 10*time.Second), 10*time.Minute)
}

// series is the state of one digest, which several Cleaners share. Whichever of them comes first posts it.
type series struct {
	Next time.Time `json:"next"`
	// An early digest is due while Asked is ahead of Answered.
	Asked    int `json:"asked,omitempty"`
	Answered int `json:"answered,omitempty"`

	Holder    string    `json:"holder,omitempty"`
	HeldUntil time.Time `json:"heldUntil,omitzero"`

	// Error is why nothing could be posted. Owed has the error of each namespace whose message did not arrive.
	Error        string            `json:"error,omitempty"`
	Owed         map[string]string `json:"owed,omitempty"`
	FailingSince time.Time         `json:"failingSince,omitzero"`
	RetryAt      time.Time         `json:"retryAt,omitzero"`

	Warning  string       `json:"warning,omitempty"`
	LastSent *metav1.Time `json:"lastSent,omitempty"`
}

// due returns when there is next something to do.
func (s *series) due() time.Time {
	switch {
	case s.Error != "":
		return s.RetryAt
	case s.Asked > s.Answered:
		return time.Time{}
	case len(s.Owed) > 0 && s.RetryAt.Before(s.Next):
		return s.RetryAt
	default:
		return s.Next
	}
}

// claim takes the lease if something is due and nobody else is posting.
func (s *series) claim(holder string, now time.Time) {
	if !s.due().After(now) && !s.HeldUntil.After(now) {
		s.Holder, s.HeldUntil = holder, now.Add(leaseTime)
	}
}

// release ends the lease, and sets the time of the next attempt if something has failed.
func (s *series) release(now time.Time) {
	s.Holder, s.HeldUntil = "", time.Time{}
	if s.Error == "" && len(s.Owed) == 0 {
		s.FailingSince, s.RetryAt = time.Time{}, time.Time{}
		return
	}
	if s.FailingSince.IsZero() {
		s.FailingSince = now
	}
	s.RetryAt = now.Add(RetryPause(now.Sub(s.FailingSince)))
}

// showIn copies the series to a notification's status, with the time at which the controller is to look again.
func (s *series) showIn(status *v1alpha1.NotificationStatus, misrouted string, now time.Time) {
	failures := append(slices.Collect(maps.Values(s.Owed)), s.Error, misrouted)
	status.Error = summariseFailures(slices.DeleteFunc(failures, func(failure string) bool { return failure == "" }))
	status.Warning, status.LastSentTime, status.NextDigestTime = s.Warning, s.LastSent, new(metav1.NewTime(s.Next))
	wake := s.due()
	if s.HeldUntil.After(now) {
		wake = now.Add(lookAgain)
	} else if wake.Before(now) {
		wake = now
	}
	// A status holds whole seconds, and waking early would be in vain.
	status.RetryTime = new(metav1.NewTime(wake.Add(time.Second - 1).Truncate(time.Second)))
}
