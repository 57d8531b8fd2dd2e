package testbrowser

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// CheckLayout checks the open page in both themes and at a phone's width.
// With DASHBOARD_SCREENSHOTS set to a folder, it also saves a picture of each.
func (b *Browser) CheckLayout(t testing.TB, name string) {
	t.Helper()
	backgrounds := map[string]bool{}
	for _, screen := range []struct {
		name, theme   string
		width, height int64
	}{{"phone", "light", 360, 740}, {"dark", "dark", 1280, 800}, {"light", "light", 1280, 800}} {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.theme}}}
		if _, err := chromedp.Call(b.tab, emulation.SetEmulatedMedia, media); err != nil {
			t.Fatal(err)
		}
		Run(t, b, chromedp.EmulateViewport(screen.width, screen.height))
		if width := Run(t, b, chromedp.Evaluate[int64]("document.documentElement.scrollWidth")); width > screen.width {
			t.Errorf("%s is %d pixels wide on a screen of %d", name, width, screen.width)
		}
		backgrounds[Run(t, b, chromedp.Evaluate[string]("getComputedStyle(document.body).backgroundColor"))] = true
		if folder := os.Getenv("DASHBOARD_SCREENSHOTS"); folder != "" {
			if err := os.WriteFile(filepath.Join(folder, name+"-"+screen.name+".png"), Run(t, b, chromedp.FullScreenshot(100)), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	if len(backgrounds) != 2 {
		t.Errorf("%s has the same background in both themes", name)
	}
}
