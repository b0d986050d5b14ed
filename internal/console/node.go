package console

import (
	"slices"
	"strings"
	"time"

	"github.com/syncline/syncline/internal/model"
	"github.com/syncline/syncline/internal/query"
)

// A node is a source, a mapping, a stream or a flow, as the overview shows it.
type node struct {
	// Name is the one that pause takes.
	Name, Kind string
	Domains    []string
	// Reads and Writes say which ways values travel, as the hub sees it.
	Reads, Writes bool
	State         query.State
	// Lag is nil before the first read.
	Lag *time.Duration
	// Backlog counts the records that a source is owed, or the events that a stream or flow has yet to take.
	Backlog       amount
	Parked, Cases int
	// Parts are the mappings of a source that has several.
	Parts []node
}

// An amount is a count that may have stopped short.
type amount struct {
	n      int
	orMore bool
}

func (a amount) plus(b amount) amount { return amount{a.n + b.n, a.orMore || b.orMore} }

func (a amount) String() string {
	if a.orMore {
		return number(a.n) + "+"
	}
	return number(a.n)
}

func sourceNodes(m *model.Model, mappings []query.MappingVitals) []node {
	var nodes []node
	for _, source := range m.Sources {
		var parts []node
		for _, s := range mappings {
			if s.Source == source.Name {
				parts = append(parts, mappingNode(source.Mapping(s.Mapping), s.Status))
			}
		}
		if len(parts) > 0 {
			nodes = append(nodes, sourceNode(source.Name, parts))
		}
	}
	return nodes
}

func mappingNode(m *model.Mapping, s query.Status) node {
	n := node{
		Name: m.String(), Kind: "mapping", Domains: []string{s.Domain}, Reads: m.Direction.Reads(), Writes: m.Direction.Writes(),
		State: s.State, Backlog: amount{s.Owed, s.Owed >= query.Reach}, Parked: s.Parked, Cases: s.Cases,
	}
	if s.LagSeconds != nil {
		n.Lag = seconds(*s.LagSeconds)
	}
	return n
}

// sourceNode has the sums of its mappings, their longest lag and their worst state.
func sourceNode(name string, parts []node) node {
	n := node{Name: name, Kind: "source", State: slices.MaxFunc(parts, func(a, b node) int { return a.Tone().gravity() - b.Tone().gravity() }).State}
	for _, p := range parts {
		n.Reads, n.Writes = n.Reads || p.Reads, n.Writes || p.Writes
		n.Backlog, n.Parked, n.Cases = n.Backlog.plus(p.Backlog), n.Parked+p.Parked, n.Cases+p.Cases
		if n.Lag == nil || p.Lag != nil && *p.Lag > *n.Lag {
			n.Lag = p.Lag
		}
	}
	if len(parts) == 1 {
		n.Domains = parts[0].Domains
		return n
	}
	n.Parts = parts
	if n.isPaused() && slices.ContainsFunc(parts, func(p node) bool { return p.State != n.State }) {
		n.State = partlyPaused
	}
	return n
}

// partlyPaused is the state of a source whose mappings are not all paused alike.
const partlyPaused query.State = "partly_paused"

func consumerNodes(consumers []query.ConsumerStatus) []node {
	var nodes []node
	for _, c := range consumers {
		n := node{Name: c.Name(), Kind: string(c.Kind()), Writes: true, State: c.State, Lag: seconds(c.LagSeconds), Cases: c.Cases}
		for _, d := range c.Domains {
			n.Domains, n.Backlog = append(n.Domains, d.Domain), n.Backlog.plus(amount{n: int(d.Behind)})
		}
		nodes = append(nodes, n)
	}
	return nodes
}

func seconds(s float64) *time.Duration { return new(time.Duration(s * float64(time.Second))) }

func (n node) Tone() tone {
	switch n.State {
	case query.OK, query.Live:
		return good
	case query.Loading, query.Recovering:
		return neutral
	case query.Stopped, query.Unreachable, query.Braked, query.Failed, query.Blocked:
		return bad
	}
	return warning
}

func (n node) StateName() string { return strings.ReplaceAll(string(n.State), "_", " ") }

// Subtitle names the domains, unless the name does.
func (n node) Subtitle() string {
	domains := strings.Join(n.Domains, ", ")
	switch {
	case n.IsConsumer() && domains != "":
		return n.Kind + " of " + domains
	case strings.HasSuffix(n.Name, "/"+domains):
		return ""
	}
	return domains
}

func (n node) IsConsumer() bool { return n.Kind != "source" && n.Kind != "mapping" }

func (n node) CanPause() bool { return n.State != query.Paused }

// CanResume holds for what is stopped too, since that is how an operator accepts a source that was put back from a copy.
func (n node) CanResume() bool {
	return n.isPaused() || n.State == query.Stopped || slices.ContainsFunc(n.Parts, node.CanResume)
}

func (n node) isPaused() bool {
	return slices.Contains([]query.State{query.Paused, query.ReadsPaused, query.WritesPaused, partlyPaused}, n.State)
}
