package browsertest

import (
	"context"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// A screen is a size of the window, by the name that its screenshots have.
type screen string

const (
	wide   screen = "wide"
	narrow screen = "narrow"
)

func (s screen) apply() chromedp.Action[chromedp.Void] {
	if s == narrow {
		return chromedp.EmulateViewport(390, 800)
	}
	return chromedp.EmulateViewport(1280, 800)
}

// Look fails the test if the page is wider than a narrow or a wide screen.
// If SYNCLINE_SCREENSHOTS names a folder, it saves the page there as NAME-SCREEN-SCHEME.png,
// and what is in sight without scrolling as NAME-SCREEN-top.png.
func (b *Browser) Look(name string) {
	b.t.Helper()
	for _, s := range []screen{narrow, wide} {
		b.Do(s.apply())
		if excess := Get(b, chromedp.Evaluate[int]("document.documentElement.scrollWidth - innerWidth")); excess > 0 {
			b.t.Errorf("%s is %d pixels too wide for a %s screen", name, excess, s)
		}
		if dir := os.Getenv("SYNCLINE_SCREENSHOTS"); dir != "" {
			b.photograph(filepath.Join(dir, name+"-"+string(s)))
		}
	}
}

func (b *Browser) photograph(stem string) {
	b.t.Helper()
	if err := os.MkdirAll(filepath.Dir(stem), 0o755); err != nil {
		b.t.Fatal(err)
	}
	save := func(kind string, shot chromedp.Action[[]byte]) {
		if err := os.WriteFile(stem+"-"+kind+".png", Get(b, shot), 0o644); err != nil {
			b.t.Fatal(err)
		}
	}
	for _, scheme := range []string{"dark", "light"} {
		b.Do(prefer(scheme))
		save(scheme, chromedp.FullScreenshot(100)) // A quality of 100 asks for PNG.
	}
	save("top", chromedp.CaptureScreenshot())
}

func prefer(scheme string) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
		_, err := cdp.Call(ctx, t, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
		return err
	})
}
