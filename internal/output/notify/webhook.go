package notify

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"gleaner.dev/gleaner/api/v1alpha1"
	"gleaner.dev/gleaner/internal/scan/impact"
)

const (
	webhookHeaderPrefix = "WEBHOOK_HEADER_"
	// webhookBodyBytes keeps the body under 1 MiB, the default limit of common proxies.
	webhookBodyBytes  = 950 << 10
	webhookTextBytes  = 16 << 10
	webhookErrors     = 20
	webhookUnrestored = 100
)

// webhookPayload is a published format. Fields may be added, but existing ones must not change.
type webhookPayload struct {
	Version  int                      `json:"version"`
	Cluster  string                   `json:"cluster"`
	Cleaner  string                   `json:"cleaner"`
	Action   v1alpha1.Action          `json:"action"`
	ScanTime *metav1.Time             `json:"scanTime"`
	Complete bool                     `json:"complete"`
	Text     string                   `json:"text"`
	Total    int                      `json:"total"`
	New      int                      `json:"new"`
	Resolved int                      `json:"resolved"`
	Outcomes map[v1alpha1.Outcome]int `json:"outcomes"`
	Backup   string                   `json:"backup,omitempty"`
	Errors   []string                 `json:"errors"`
	Findings []v1alpha1.ResourceInfo  `json:"findings"`
	Omitted  int                      `json:"omitted"`

	Impact          impact.Impact               `json:"impact,omitzero"`
	FirstActAt      *metav1.Time                `json:"firstActAt,omitempty"`
	UnrestoredCount int                         `json:"unrestoredCount,omitempty"`
	Unrestored      []v1alpha1.UnrestoredObject `json:"unrestored,omitempty"`
	Missed          []v1alpha1.MissedRun        `json:"missed,omitempty"`

	Team       string   `json:"team,omitempty"`
	Namespaces []string `json:"namespaces,omitempty"`
	Digest     bool     `json:"digest,omitempty"`
	Cleaners   []string `json:"cleaners,omitempty"`
}

func (n *Notifier) postWebhook(ctx context.Context, settings secret, m message) error {
	address, err := settings.address("WEBHOOK_URL", "")
	if err != nil {
		return err
	}
	header, err := webhookHeader(settings)
	if err != nil {
		return err
	}
	// Receivers often pass the text on to a chat room, where Slack's <!channel> would notify everyone.
	defuseMentions := func(words string) string {
		return strings.ReplaceAll(withoutMentions(words), "<!", "<"+zeroWidthSpace+"!")
	}
	style := markup{words: defuseMentions, code: defuseMentions}
	payload := webhookPayload{
		Version: 1, Cluster: m.cluster, Cleaner: m.cleaner.Name, Action: m.action(), ScanTime: m.report.ScanTime, Complete: m.report.Complete,
		Text:  style.words(m.headline) + "\n" + m.write(style, "\n", webhookTextBytes),
		Total: len(m.findings), New: m.report.New, Resolved: m.report.Resolved, Outcomes: m.outcomes, Backup: m.report.Backup,
		Errors: []string{}, FirstActAt: m.firstActionDate(), Missed: m.missed, Impact: m.total,
		UnrestoredCount: len(m.unrestored), Unrestored: m.unrestored[:min(len(m.unrestored), webhookUnrestored)],
		Team: m.team, Namespaces: m.namespaces,
	}
	if m.digest != nil {
		payload.Digest, payload.Cleaners = true, m.digest.cleaners
	}
	for _, problem := range m.report.Errors[:min(len(m.report.Errors), webhookErrors)] {
		payload.Errors = append(payload.Errors, clipLine(problem, 1000))
	}
	withoutFindings, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	if payload.Findings, err = m.findingsWithin(webhookBodyBytes - len(withoutFindings)); err != nil {
		return err
	}
	payload.Omitted = len(m.findings) - len(payload.Findings)
	_, err = n.postJSON(ctx, address, header, payload)
	return err
}

// webhookHeader turns the Secret's keys into headers. WEBHOOK_HEADER_X_API_KEY and WEBHOOK_HEADER_X-Api-Key both set X-Api-Key.
func webhookHeader(settings secret) (http.Header, error) {
	header := http.Header{}
	for key, value := range settings.values {
		name, isHeader := strings.CutPrefix(key, webhookHeaderPrefix)
		if !isHeader {
			continue
		}
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("%s in the Secret %s is not a header: it needs a name, and a value of one line", key, settings.name)
		}
		header.Set(strings.ReplaceAll(name, "_", "-"), value)
	}
	return header, nil
}
