package golden

import (
	"github.com/cespare/xxhash/v2"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/model"
)

// noteStored keeps Altered true to a write that has just been closed.
func (mem *Memory) noteStored(e *model.Entry, sent, stored connector.Value) {
	switch {
	case !e.Same(stored, sent) && (!e.IsNull(stored) || !e.IsNull(sent)):
		mem.Altered = alteration(e, mem.StandsFor, stored)
	case e.Items == nil:
		// A collection keeps it, since a write repeats the children that the source has altered before.
		mem.Altered = 0
	}
}

// isAltered reports whether the source is known to store what the memory stands for as raw.
func (mem *Memory) isAltered(e *model.Entry, raw connector.Value) bool {
	return mem.Altered == alteration(e, mem.StandsFor, raw)
}

// alteration sums up that a source stores a value as some content, however it spells that. It is never zero.
// It is the same for all collections, whose other items may be edited meanwhile.
func alteration(e *model.Entry, v model.Value, stored connector.Value) uint32 {
	if e.Items != nil {
		return 1
	}
	text := stored.String()
	if read, err := e.In(stored); err == nil {
		text = read.Text() + read.Ref().Key
	}
	return max(uint32(xxhash.Sum64String(v.Text()+"\x00"+text)), 1)
}
