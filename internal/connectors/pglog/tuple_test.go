package pglog

import (
	"errors"
	"fmt"
	"testing"
)

func TestARowThatIsCutOffIsGarbled(t *testing.T) {
	const (
		relation = "\x00\x00\x00\x07"
		before   = "K\x00\x02" + "t\x00\x00\x00\x011" + "n"
		after    = "N\x00\x02" + "t\x00\x00\x00\x0212" + "u"
		message  = relation + before + after
	)
	var c rowChange
	for n := range len(message) {
		if err := c.parse([]byte(message[:n])); !errors.Is(err, errGarbled) && n != len(relation+before) {
			t.Errorf("the first %d bytes give %v", n, err)
		}
	}
	err := c.parse([]byte(message))
	if got, want := fmt.Sprintf("%d %c %c", c.relation, c.before, c.after), "7 [{t [1]} {n []}] [{t [1 2]} {u []}]"; got != want || err != nil {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}
