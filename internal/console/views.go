package console

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"github.com/syncline/syncline/internal/auth"
)

//go:embed templates
var templateFiles embed.FS

// views has a template for each file in templates, by its name without the ending. The file defines "content",
// which layout.html puts in place. Every page can use what the files in templates/parts define.
type views map[string]*template.Template

// A frame is what a template is given.
type frame struct {
	Title string
	// Caller is zero before sign-in.
	Caller auth.Identity
	Nav    []link
	Flash  flash
	Data   any
}

func (c *console) frame(r *http.Request, caller auth.Identity, title string, data any) frame {
	return frame{Title: title, Caller: caller, Nav: c.navigation(caller, r.URL.Path), Data: data}
}

// parseViews panics at a mistake in a template, which any test that starts the console finds.
func parseViews(assets assets) views {
	const layoutFile = "templates/layout.html"
	layout := template.New(path.Base(layoutFile)).Funcs(formats()).Funcs(template.FuncMap{"asset": assets.url, "assets": assets.urls})
	template.Must(layout.ParseFS(templateFiles, layoutFile, "templates/parts/*.html"))
	files, _ := fs.Glob(templateFiles, "templates/*.html") // The pattern is well formed.
	all := views{}
	for _, file := range files {
		if file != layoutFile {
			all[strings.TrimSuffix(path.Base(file), ".html")] = template.Must(template.Must(layout.Clone()).ParseFS(templateFiles, file))
		}
	}
	return all
}

// write sends a whole page or nothing.
func (vs views) write(w http.ResponseWriter, status int, name string, f frame) error {
	view, ok := vs[name]
	if !ok {
		return fmt.Errorf("the console has no template %q", name)
	}
	var page bytes.Buffer
	if err := view.Execute(&page, f); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, err := page.WriteTo(w)
	return err
}
