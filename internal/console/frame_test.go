package console_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
)

func TestTheFrame(t *testing.T) {
	t.Parallel()
	s := startSite(t, shopConfig, shopSQL)

	t.Run("every answer has the policy", func(t *testing.T) {
		admin, reader := signedIn(t, s, s.Admin.Token), signedIn(t, s, s.Reader.Token)
		for _, page := range []shown{
			admin.get("/").at("/console/").want(200),
			admin.get("/console/nowhere").want(404),
			reader.get("/console/tokens").want(403),
			newVisitor(t, s).get("/console/signin").want(200),
			newVisitor(t, s).stepwise().get("/console/").want(303),
		} {
			policy := page.header.Get("Content-Security-Policy")
			if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") {
				t.Errorf("%s has the policy %q", page.address, policy)
			}
			for name, want := range map[string]string{"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"} {
				if got := page.header.Get(name); got != want {
					t.Errorf("%s has %s: %q, want %q", page.address, name, got, want)
				}
			}
		}
	})

	t.Run("users' text stays text", func(t *testing.T) {
		admin := signedIn(t, s, s.Admin.Token)
		admin.get("/console/model").want(200, "&lt;b&gt;needs a name", "&lt;i&gt;nobody").lacks("<b>").lacks("<i>")
		admin.post("/console/pause", named("<b>`<i>`")).want(422, "&lt;b&gt;<code>&lt;i&gt;</code>").lacks("<b>")
	})

	t.Run("the navigation has only what a role may open", func(t *testing.T) {
		signedIn(t, s, s.Admin.Token).get("/console/model/product").want(200, `aria-current="page">Model<`).reads("Overview Records Cases Runs Model Tokens Audit")
		signedIn(t, s, s.Steward.Token).get("/console/").want(200, `aria-current="page">Overview<`).lacks("Tokens").lacks("Audit")
	})

	t.Run("a live update leaves the message for the next page", func(t *testing.T) {
		admin := signedIn(t, s, s.Admin.Token)
		admin.stepwise().post("/console/resume", named("crm")).want(303)
		admin.send(http.MethodGet, "/console/", nil, http.Header{"Syncline-Live": {"1"}}).want(200).lacks("Resumed")
		admin.get("/console/").want(200, "Resumed crm.")
	})

	t.Run("a file is kept only under the address of its content", func(t *testing.T) {
		v := newVisitor(t, s)
		address := regexp.MustCompile(`/console/static/console\.css\?v=\w+`).FindString(v.get("/console/signin").body)
		for address, want := range map[string]string{address: "max-age=31536000, immutable", address + "0": "no-store"} {
			header := v.get(address).want(200, ":root").header
			if header.Get("Cache-Control") != want || header.Get("Content-Type") != "text/css; charset=utf-8" {
				t.Errorf("%s has %v, want CSS with %s", address, header, want)
			}
		}
	})
}
