package console_test

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// A filled is the form of a page, with what a browser would send of it.
type filled struct {
	page   shown
	action string
	values url.Values
	// offered has the name of each control, and NAME=VALUE of each box and button.
	offered []string
}

// form returns the last form that posts, since the first signs out.
func (s shown) form() *filled {
	s.t.Helper()
	doc, err := html.Parse(strings.NewReader(s.body))
	if err != nil {
		s.t.Fatal(err)
	}
	var f *filled
	for n := range doc.Descendants() {
		switch name := attribute(n, "name"); {
		case n.Data == "form" && attribute(n, "method") == "post":
			f = &filled{page: s, action: attribute(n, "action"), values: url.Values{}}
		case name != "" && f != nil:
			f.gather(n, name)
		}
	}
	return f
}

func (f *filled) gather(n *html.Node, name string) {
	value := attribute(n, "value")
	switch kind := attribute(n, "type"); {
	case n.Data == "button", kind == "checkbox", kind == "radio":
		if f.offered = append(f.offered, name+"="+cmp.Or(value, "on")); !hasAttribute(n, "checked") {
			return
		}
	case n.Data == "textarea" && n.FirstChild != nil:
		value = strings.ReplaceAll(n.FirstChild.Data, "\n", "\r\n")
	case n.Data == "select":
		for option := range n.ChildNodes() {
			if hasAttribute(option, "selected") {
				value = attribute(option, "value")
			}
		}
	}
	f.offered = append(f.offered, name)
	f.values.Add(name, value)
}

func attribute(n *html.Node, key string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

func hasAttribute(n *html.Node, key string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
}

func (f *filled) need(control string) {
	f.page.t.Helper()
	if !slices.Contains(f.offered, control) {
		f.page.t.Fatalf("the form of %s has no %s\n%s", f.page.address, control, f.page.body)
	}
}

// enter types into the editor's control at a path.
func (f *filled) enter(path, text string) *filled {
	f.page.t.Helper()
	f.need("f." + path)
	f.values.Set("f."+path, text)
	return f
}

func (f *filled) tick(name, value string) *filled {
	f.page.t.Helper()
	f.need(name + "=" + value)
	f.values.Add(name, value)
	return f
}

func (f *filled) untick(name, value string) *filled {
	f.values[name] = slices.DeleteFunc(f.values[name], func(v string) bool { return v == value })
	return f
}

// choose checks a radio button.
func (f *filled) choose(name, value string) *filled {
	f.page.t.Helper()
	f.values.Del(name)
	return f.tick(name, value)
}

func (f *filled) holds(path, text string) *filled {
	f.page.t.Helper()
	if got := f.values.Get("f." + path); got != text {
		f.page.t.Fatalf("%s holds %q, want %q", path, got, text)
	}
	return f
}

// press sends the form by a button.
func (v *visitor) press(f *filled, name, value string) shown {
	v.t.Helper()
	sent := url.Values{name: {value}}
	f.need(name + "=" + value)
	for key, values := range f.values {
		sent[key] = values
	}
	return v.post(f.action, sent)
}
