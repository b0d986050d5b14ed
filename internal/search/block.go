package search

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/syncline/syncline/internal/store"
	"github.com/syncline/syncline/internal/store/codec"
)

// blockSize lets a block and the rest of its row fill one page of a SQLite file.
const blockSize = 3900

// An entry of a list is a key, and the ordinals of the records that have it, still encoded.
//
// A block spells it as how many bytes the key shares with the one before, the rest of the key, and
// the ordinals. The last two start with their length.
type entry struct {
	key      key
	ordinals []byte
}

// encodeList cuts a list into blocks.
func encodeList(list int, entries map[key][]ordinal) []store.Block {
	var blocks []store.Block
	var last key
	var ordinals []byte
	for _, k := range slices.Sorted(maps.Keys(entries)) {
		ordinals = codec.AppendAscending(ordinals[:0], entries[k])
		if len(blocks) == 0 || len(blocks[len(blocks)-1].Body)+len(k)+len(ordinals) > blockSize {
			blocks, last = append(blocks, store.Block{List: list, FirstKey: []byte(k)}), ""
		}
		shared := 0
		for shared < min(len(k), len(last)) && k[shared] == last[shared] {
			shared++
		}
		b := &blocks[len(blocks)-1]
		b.Body = binary.AppendUvarint(b.Body, uint64(shared))
		b.Body = append(binary.AppendUvarint(b.Body, uint64(len(k)-shared)), k[shared:]...)
		b.Body = append(binary.AppendUvarint(b.Body, uint64(len(ordinals))), ordinals...)
		last = k
	}
	return blocks
}

// decodeBlock appends those entries of a block that are in a span, and reports whether one is past it.
func decodeBlock(entries []entry, body []byte, in span) (_ []entry, ended bool, _ error) {
	var k []byte
	var kept strings.Builder // The keys share it, since a walk may see millions.
	for len(body) > 0 {
		shared, n := binary.Uvarint(body)
		if n <= 0 || shared > uint64(len(k)) {
			return nil, false, store.ErrIndexDamaged
		}
		suffix, rest, hasSuffix := cutCounted(body[n:])
		ordinals, rest, hasOrdinals := cutCounted(rest)
		switch k, body = append(k[:shared], suffix...), rest; {
		case !hasSuffix || !hasOrdinals || len(k) == 0:
			return nil, false, store.ErrIndexDamaged
		case key(k) >= in.before:
			return entries, true, nil
		case key(k) >= in.from:
			if kept.Cap() == 0 {
				kept.Grow(len(k) + 2*len(body))
			}
			kept.Write(k)
			entries = append(entries, entry{key(kept.String()[kept.Len()-len(k):]), ordinals})
		}
	}
	return entries, false, nil
}

// cutCounted cuts off bytes that start with their number.
func cutCounted(b []byte) (counted, rest []byte, ok bool) {
	size, n := binary.Uvarint(b)
	if n <= 0 || size > uint64(len(b)-n) {
		return nil, nil, false
	}
	return b[n:][:size], b[n:][size:], true
}
