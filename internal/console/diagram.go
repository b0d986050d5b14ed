package console

import (
	"fmt"
	"slices"
)

// A diagram has the hub between two columns of nodes. The nodes are HTML, so their text keeps its size however many
// there are. Only the wires are drawn, in a box of 100 by 100 that is stretched to the height of the columns.
type diagram struct {
	Left, Right []wired
	// Owed and Cases are those of the whole hub.
	Owed  amount
	Cases int
}

type wired struct {
	node
	Wire string
}

// arrange keeps the columns as even as it can, with streams and flows at the lower right.
func arrange(sources, consumers []node) diagram {
	left := min(len(sources), (len(sources)+len(consumers)+1)/2)
	d := diagram{Left: wire(sources[:left], 0), Right: wire(slices.Concat(sources[left:], consumers), 100)}
	for _, n := range sources {
		d.Owed, d.Cases = d.Owed.plus(n.Backlog), d.Cases+n.Cases
	}
	for _, n := range consumers {
		d.Cases += n.Cases
	}
	return d
}

// wire joins the middle of each of a column's equal rows, at the edge x, to the middle of the other edge.
func wire(column []node, x int) []wired {
	all := make([]wired, len(column))
	for i, n := range column {
		y := 100 * (float64(i) + 0.5) / float64(len(column))
		all[i] = wired{n, fmt.Sprintf("M%d %.2f C50 %.2[2]f 50 50 %d 50", x, y, 100-x)}
	}
	return all
}
