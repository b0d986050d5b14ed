// Package demo makes a CRM, an ERP and a spreadsheet to try the hub on, plays their users, and says what to try.
//
// All are files of made-up customers, so that the demo needs no server and no download. It never touches the hub's store.
package demo

import (
	"context"
	_ "embed" // For the config.
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// marker tells a demo's folder from one whose files are somebody's own.
const marker = ".syncline-demo"

//go:embed syncline.yaml
var config []byte

// A Demo is a folder with sample systems and their config.
type Demo struct {
	dir string
}

// Prepare makes a demo in a folder that is new or empty. In a demo's own folder it keeps all that is
// there, and makes only what is missing.
func Prepare(ctx context.Context, dir string) (Demo, error) {
	d := Demo{filepath.Clean(dir)}
	if err := d.claim(); err != nil {
		return Demo{}, err
	}
	files := []struct {
		path  string
		write func(path string) error
	}{
		// The folder is often made inside a checkout.
		{d.path(".gitignore"), func(path string) error { return os.WriteFile(path, []byte("*\n"), 0o666) }},
		{d.Config(), func(path string) error { return os.WriteFile(path, config, 0o666) }},
		{d.database(CRM), func(path string) error { return generate(ctx, path, crm(), deals()) }},
		{d.database(ERP), func(path string) error { return generate(ctx, path, erp(), salesOrders(), orderLines()) }},
		{d.path("fair.xlsx"), writeLeads},
	}
	for _, f := range files {
		if err := makeOnce(f.path, f.write); err != nil {
			return Demo{}, fmt.Errorf("%s cannot be made: %w", f.path, err)
		}
	}
	return d, nil
}

// Open returns the demo that is in a folder already.
func Open(dir string) (Demo, error) {
	d := Demo{filepath.Clean(dir)}
	if _, err := os.Stat(d.path(marker)); err != nil {
		return Demo{}, fmt.Errorf("%s holds no demo\n  make one with `syncline demo %s`", dir, Quote(dir))
	}
	return d, nil
}

// Config returns the path of the demo's config.
func (d Demo) Config() string { return d.path("syncline.yaml") }

func (d Demo) database(s System) string { return d.path(string(s) + ".db") }

func (d Demo) path(name string) string { return filepath.Join(d.dir, name) }

func (d Demo) claim() error {
	if _, err := Open(d.dir); err == nil {
		return nil
	}
	const remedy = "name a new folder that this user may write: syncline demo DIR"
	if entries, _ := os.ReadDir(d.dir); len(entries) > 0 { // If it cannot be read, it cannot be written below.
		return fmt.Errorf("%s is not empty, and is no demo\n  %s", d.dir, remedy)
	}
	err := os.MkdirAll(d.dir, 0o777)
	if err == nil {
		err = os.WriteFile(d.path(marker), []byte("Made by `syncline demo`. Delete the folder to start over.\n"), 0o666)
	}
	if err == nil {
		err = os.WriteFile(d.path(unplayed), nil, 0o666)
	}
	if err != nil {
		return fmt.Errorf("the demo cannot be made: %w\n  %s", err, remedy)
	}
	return nil
}

// makeOnce has a missing file written under another name first, so that an interrupt leaves no half of one.
func makeOnce(path string, write func(path string) error) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	draft := path + ".draft"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	if err := write(draft); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
