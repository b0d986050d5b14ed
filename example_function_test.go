package syncline_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/syncline/syncline"
)

// flag returns the emoji for a country's code.
func flag(code string) (string, error) {
	var emoji []rune
	for _, letter := range code {
		if letter < 'A' || letter > 'Z' {
			return "", errors.New("not in capital letters")
		}
		emoji = append(emoji, '🇦'+letter-'A')
	}
	return string(emoji), nil
}

const flagConfig = `
version: 1
domains:
  country:
    fields:
      code: text
    tags:
      swedish: "flag(code) == '🇸🇪'"
sources:
  iso:
    connector: list
    rows:
      1: {code: SE}
    mappings:
      country: {key: id, direction: read}
`

func ExampleWithFunction() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	config := filepath.Join(dir, "syncline.yaml")
	if err := os.WriteFile(config, []byte(flagConfig), 0o666); err != nil {
		log.Fatal(err)
	}

	status := syncline.Run(context.Background(), []string{"sync", "-c", config},
		syncline.WithConnector("list", connectList),
		syncline.WithFunction("flag", flag))
	fmt.Println("exit status", status)

	if err := os.RemoveAll(dir); err != nil {
		log.Fatal(err)
	}
	// Output:
	// MAPPING      STATE  READ  CREATED  UPDATED  DELETED  OWED  PARKED  CASES
	// iso/country  ok     1     0        0        0        0     0       0
	// exit status 0
}
