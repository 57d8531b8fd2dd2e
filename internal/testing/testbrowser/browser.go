// Package testbrowser drives the dashboard with a real Chromium, which can reach 127.0.0.1 alone.
package testbrowser

import (
	"context"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"gleaner.dev/gleaner/internal/testing/testcluster"
)

// browserTimeout only keeps a broken test from hanging. No test asserts on time.
const browserTimeout = 3 * time.Minute

// Browser is one tab, with a profile of its own.
type Browser struct {
	// Base is what Open puts before a path, such as "http://127.0.0.1:9080".
	Base string
	tab  context.Context

	mu sync.Mutex
	// consoleErrors are the console's messages about blocked or missing resources.
	consoleErrors []string
}

// Start launches a browser that ends with the test. It accepts the trusted certificates for any server.
func Start(t testing.TB, base string, trusted ...*x509.Certificate) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testcluster.Tool(t, "chromium")), chromedp.WSURLReadTimeout(browserTimeout), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	var keys []string
	for _, certificate := range trusted {
		digest := sha256.Sum256(certificate.RawSubjectPublicKeyInfo)
		keys = append(keys, base64.StdEncoding.EncodeToString(digest[:]))
	}
	if len(keys) > 0 {
		options = append(options, chromedp.Flag("ignore-certificate-errors-spki-list", strings.Join(keys, ",")))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	tab, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	if err := chromedp.Do(tab, chromedp.EmulateViewport(1280, 800)); err != nil {
		t.Fatalf("start Chromium: %v", err)
	}
	b := &Browser{tab: tab, Base: base}
	messages := chromedp.Console(tab)
	go func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			// The browser fetches a page's icon late, sometimes after the step has stopped its server.
			if strings.Contains(message.Text, "ERR_CONNECTION_REFUSED") {
				continue
			}
			if message.Source == "security" || strings.Contains(message.URL, "/static/") {
				b.mu.Lock()
				b.consoleErrors = append(b.consoleErrors, message.Text)
				b.mu.Unlock()
			}
		}
	}()
	t.Cleanup(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if len(b.consoleErrors) > 0 {
			t.Errorf("the browser blocked or missed something: %q", b.consoleErrors)
		}
	})
	return b
}

// Run performs any action of chromedp.
func Run[T any](t testing.TB, b *Browser, action chromedp.Action[T]) T {
	t.Helper()
	ctx, cancel := context.WithTimeout(b.tab, browserTimeout)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// Load performs actions that lead to another page, and returns that page's HTTP status.
func (b *Browser) Load(t testing.TB, steps ...chromedp.Action[chromedp.Void]) int {
	t.Helper()
	ctx, cancel := context.WithTimeout(b.tab, browserTimeout)
	defer cancel()
	response, err := chromedp.RunResponse(ctx, steps...)
	if err != nil {
		t.Fatal(err)
	}
	return int(response.Status)
}

// Open goes to a path, and returns the HTTP status.
func (b *Browser) Open(t testing.TB, path string) int {
	t.Helper()
	return b.Load(t, chromedp.Navigate(b.Base+path))
}

// Follow clicks a link or a form's button.
func (b *Browser) Follow(t testing.TB, selector string) int {
	t.Helper()
	b.require(t, selector)
	return b.Load(t, chromedp.Click(chromedp.CSS(selector)))
}

func textsOf(selector string) chromedp.Action[[]string] {
	return chromedp.Evaluate[[]string](fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.innerText.replace(/\s+/g, " ").trim())`, selector))
}

// Texts returns the text of each element that a CSS selector matches.
func (b *Browser) Texts(t testing.TB, selector string) []string {
	t.Helper()
	return Run(t, b, textsOf(selector))
}

// Text joins the Texts with " | ".
func (b *Browser) Text(t testing.TB, selector string) string {
	t.Helper()
	return strings.Join(b.Texts(t, selector), " | ")
}

// Expect fails the test for each wanted part that the Text lacks.
func (b *Browser) Expect(t testing.TB, selector string, wanted ...string) {
	t.Helper()
	got := b.Text(t, selector)
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in %s, got %q", want, selector, got)
		}
	}
}

// Await waits until a page that reloads itself during a run has stopped doing so, and shows a text.
func (b *Browser) Await(t testing.TB, selector, want string) {
	t.Helper()
	testcluster.Eventually(t, func() error {
		texts, err := chromedp.Run(b.tab, textsOf("body:has(footer):not(:has(#waiting)) "+selector))
		if err == nil && !strings.Contains(strings.Join(texts, " "), want) {
			err = fmt.Errorf("want %q in %s, got %q", want, selector, texts)
		}
		return err
	})
}

// ExpectNoPlaceholder fails if a placeholder still shows after the late parts of a page have arrived.
func (b *Browser) ExpectNoPlaceholder(t testing.TB) {
	t.Helper()
	if Run(t, b, chromedp.Evaluate[bool](`[...document.querySelectorAll(".loading")].some(e => e.checkVisibility())`)) {
		t.Error("a placeholder is still visible")
	}
}

// ExpectNone fails the test if a selector matches anything.
func (b *Browser) ExpectNone(t testing.TB, selector string) {
	t.Helper()
	if texts := b.Texts(t, selector); len(texts) > 0 {
		t.Errorf("want no %s, got %q", selector, texts)
	}
}

// HTML returns the whole document, with what a person cannot see.
func (b *Browser) HTML(t testing.TB) string {
	t.Helper()
	return Run(t, b, chromedp.Evaluate[string]("document.documentElement.outerHTML"))
}

// Fill sets the value of a form's field.
func (b *Browser) Fill(t testing.TB, selector, value string) {
	t.Helper()
	b.require(t, selector)
	Run(t, b, chromedp.SetValue(chromedp.CSS(selector), value))
}

// Click clicks something that does not lead to another page.
func (b *Browser) Click(t testing.TB, selector string) {
	t.Helper()
	b.require(t, selector)
	Run(t, b, chromedp.Click(chromedp.CSS(selector)))
}

// DoubleClick clicks a form's button again while the browser waits for the first answer, which the server must hold back.
// It returns the status of the page that follows.
func (b *Browser) DoubleClick(t testing.TB, selector string) int {
	t.Helper()
	b.require(t, selector)
	// The last click comes only if the machine was so slow that the second replaced the first before it was sent.
	Run(t, b, chromedp.Evaluate[bool](fmt.Sprintf(`[0, 1000, 30000].forEach(ms => setTimeout(() => document.querySelector(%q).click(), ms)); window.clicked = true`, selector)))
	var status int
	testcluster.Eventually(t, func() (err error) {
		ctx, cancel := context.WithTimeout(b.tab, browserTimeout)
		defer cancel()
		status, err = chromedp.Run(ctx, chromedp.Evaluate[int](`window.clicked || document.readyState != "complete" ? 0 : performance.getEntriesByType("navigation")[0].responseStatus`))
		if err == nil && status == 0 {
			err = errors.New("the next page has not loaded")
		}
		return err
	})
	return status
}

// require fails at once, where chromedp would wait for the element until its timeout.
func (b *Browser) require(t testing.TB, selector string) {
	t.Helper()
	if len(b.Texts(t, selector)) == 0 {
		t.Fatalf("there is no %s in:\n%s", selector, b.Text(t, "body"))
	}
}

// SignIn sends the sign-in form that is open, and returns the status of the next page.
func (b *Browser) SignIn(t testing.TB, token string) int {
	t.Helper()
	b.Fill(t, "[name=token]", token)
	return b.Follow(t, "#sign-in button")
}

// Keep fills in and sends the form behind the Keep button of the named object, in a list of findings. The date may be empty.
func (b *Browser) Keep(t testing.TB, name, reason, until string) int {
	t.Helper()
	b.Click(t, fmt.Sprintf("tr[data-name=%q] [popovertarget]", name))
	b.Fill(t, "form:popover-open [name=reason]", reason)
	if until != "" {
		b.Fill(t, "form:popover-open [name=until]", until)
	}
	return b.Follow(t, "form:popover-open .primary")
}

// SwitchTo signs out whoever is signed in, signs in with a token, and returns the status of the start page.
func (b *Browser) SwitchTo(t testing.TB, token string) int {
	t.Helper()
	if b.Open(t, "/"); len(b.Texts(t, "#sign-in")) == 0 {
		b.Follow(t, ".who button")
	}
	return b.SignIn(t, token)
}
