package reference_test

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// releasedPath has a line for each name that users or their stores may count on. Lines are only ever added,
// except that a stored constant which keeps its value may have its line renamed with it.
const releasedPath = "testdata/released.txt"

func keepReleased(t *testing.T, offered []string) {
	gone, unlisted, err := compareReleased(releasedPath, offered, *update)
	check(t, err)
	if len(gone) > 0 {
		t.Errorf("a release has offered these, so they must keep working; bring them back:\n%s", strings.Join(gone, "\n"))
	}
	if len(unlisted) > 0 {
		t.Errorf("these are new; if they are meant to stay for ever, run `%s`:\n%s", regenerate, strings.Join(unlisted, "\n"))
	}
}

// compareReleased can extend the list by what it lacks, but never shortens it.
func compareReleased(path string, offered []string, extend bool) (gone, unlisted []string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	gone, unlisted = without(listed, offered), without(offered, listed)
	if !extend {
		return gone, unlisted, nil
	}
	all := slices.Sorted(slices.Values(slices.Concat(listed, unlisted)))
	return gone, nil, os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o666)
}

// without returns the distinct names that are not among the others, in order.
func without(names, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool {
		_, found := slices.BinarySearch(others, name)
		return found
	})
}

func TestUpdateCannotShortenTheReleasedList(t *testing.T) {
	path := t.TempDir() + "/released.txt"
	check(t, os.WriteFile(path, []byte("flag --kept\nflag --old\n"), 0o600))
	gone, _, err := compareReleased(path, []string{"flag --new", "flag --kept"}, true)
	check(t, err)
	if !slices.Equal(gone, []string{"flag --old"}) {
		t.Errorf("%q are reported as gone, want only --old", gone)
	}
	if text, err := os.ReadFile(path); err != nil || string(text) != "flag --kept\nflag --new\nflag --old\n" {
		t.Errorf("the list is %q, want all three: %v", text, err)
	}
}
