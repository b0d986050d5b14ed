package console

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"maps"
	"mime"
	"path"
	"slices"

	"github.com/syncline/syncline/internal/api"
)

//go:embed static
var staticFiles embed.FS

// assets has the address of each file in static, by its name. That changes with the content, so browsers keep a file for good.
type assets map[string]string

func (c *console) assetRoutes() assets {
	all := assets{}
	files, _ := staticFiles.ReadDir("static") // What is embedded can be read.
	for _, file := range files {
		name := file.Name()
		content, _ := staticFiles.ReadFile("static/" + name)
		all[name] = fmt.Sprintf("%sstatic/%s?v=%.6x", home, name, sha256.Sum256(content))
		c.page(home+"static/"+name, api.Public(), func(v *visit) error {
			v.w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
			if v.Request.URL.RequestURI() == all[name] {
				v.w.Header().Set("Cache-Control", "max-age=31536000, immutable")
			}
			_, err := v.w.Write(content)
			return err
		})
	}
	return all
}

// urls returns the addresses of the files with an ending. The console's own comes first, as those of its areas build on it.
func (a assets) urls(ending string) []string {
	base := "console" + ending
	urls := []string{a[base]}
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if name != base && path.Ext(name) == ending {
			urls = append(urls, a[name])
		}
	}
	return urls
}

func (a assets) url(name string) (string, error) {
	url, ok := a[name]
	if !ok {
		return "", fmt.Errorf("the console has no file %q", name)
	}
	return url, nil
}
