// Package testslack stands in for Slack's chat.postMessage, on loopback.
package testslack

import (
	"encoding/json"
	"html"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// Token is the only bot token that the server accepts.
const Token = "xoxb-stand-in-token"

// Server records messages by channel. Like Slack, it answers 429 to a second message within a second in one channel.
// A channel's name is the same with and without its "#".
type Server struct {
	// URL is the value for SLACK_API_URL.
	URL string

	mu       sync.Mutex
	messages map[string][]string
	last     map[string]time.Time
	broken   map[string]string
	limited  int
}

// Start returns a server that stops with the test.
func Start(t testing.TB) *Server {
	s := &Server{messages: map[string][]string{}, last: map[string]time.Time{}, broken: map[string]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/chat.postMessage", s.postMessage)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL + "/api"
	return s
}

// Secret returns the keys of a notification's Secret that posts here, with the channel for findings that no team gets.
func (s *Server) Secret(channel string) map[string]string {
	return map[string]string{"SLACK_API_URL": s.URL, "SLACK_TOKEN": Token, "SLACK_CHANNEL_ID": channel}
}

// Messages returns what a channel shows, oldest first: each message's headline and body, in mrkdwn.
func (s *Server) Messages(channel string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.messages[bare(channel)])
}

// Counts returns how many messages each channel has, by its name without "#".
func (s *Server) Counts() map[string]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	counts := map[string]int{}
	for channel, messages := range s.messages {
		counts[channel] = len(messages)
	}
	return counts
}

// RateLimited returns how many requests got a 429.
func (s *Server) RateLimited() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.limited
}

// Break makes a channel refuse messages with one of Slack's errors, such as "not_in_channel". An empty one repairs it.
func (s *Server) Break(channel, slackError string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.broken[bare(channel)] = slackError
}

func bare(channel string) string { return strings.TrimPrefix(channel, "#") }

func (s *Server) postMessage(w http.ResponseWriter, r *http.Request) {
	channel, shown := bare(r.FormValue("channel")), r.FormValue("text")
	refusal := ""
	for _, section := range gjson.Get(r.FormValue("attachments"), "0.blocks.#.text.text").Array() {
		if shown += "\n" + section.Str; section.Str == "" || len([]rune(section.Str)) > 3000 {
			refusal = "invalid_blocks"
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	switch {
	case r.FormValue("token") != Token && r.Header.Get("Authorization") != "Bearer "+Token:
		refusal = "invalid_auth"
	case channel == "":
		refusal = "channel_not_found"
	case s.broken[channel] != "":
		refusal = s.broken[channel]
	case time.Since(s.last[channel]) < time.Second:
		s.limited++
		refusal = "ratelimited"
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
	case refusal == "":
		s.messages[channel], s.last[channel] = append(s.messages[channel], html.UnescapeString(shown)), time.Now()
	}
	// A client that has hung up needs no answer.
	_ = json.NewEncoder(w).Encode(map[string]any{"ok": refusal == "", "error": refusal, "channel": channel, "ts": "1.2"})
}
