package browsertest

import (
	"context"

	"github.com/chromedp/chromedp"
)

// Press presses keys wherever the focus is. The package kb of chromedp has those without a character.
func (b *Browser) Press(keys string) {
	b.t.Helper()
	b.Do(chromedp.KeyEvent(keys))
}

// FollowKeys is Press for keys that lead to another page, and waits for that.
func (b *Browser) FollowKeys(keys string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if _, err := chromedp.RunResponse(ctx, chromedp.KeyEvent(keys)); err != nil {
		b.t.Fatalf("following the keys %q: %v", keys, err)
	}
}

// Replace types over all that a field holds.
func (b *Browser) Replace(selector, text string) {
	b.t.Helper()
	b.Click(selector)
	Get(b, chromedp.Evaluate[bool]("document.activeElement.select(), true"))
	b.Press(text)
}

// WantValue waits until a field holds just a text.
func (b *Browser) WantValue(selector, text string) {
	b.t.Helper()
	b.await(`(selector, text) => document.querySelector(selector)?.value === text`, selector, text)
}
