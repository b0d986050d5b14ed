package e2e_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/syncline/syncline/internal/dbtest"
)

var (
	kills     = flag.Int("kills", 7, "how often to kill the hub on each store")
	killSeed  = flag.Uint64("kill-seed", 1, "the seed of the first round of kills; each further round adds one")
	killStore = flag.String("kill-store", "sqlite,postgres", "the stores on which to kill the hub")
)

const (
	// killsPerRound keeps rounds short, since each has only one first load to interrupt.
	killsPerRound = 20
	// longRun is so many kills that luck cannot explain a kind of moment that none of them has hit.
	longRun = 50
)

// TestKills kills the hub again and again while users edit its sources and their servers crash, and
// then checks its promises. For a long run:
//
//	go test ./e2e -v -run TestKills -timeout 1h -kills 200
//
// A seed replays the choices of a round but not its timing, so a failure prints all its evidence.
func TestKills(t *testing.T) {
	t.Parallel()
	erpServer, shopServer := dbtest.Postgres(t), dbtest.MariaDB(t)
	for kind := range strings.SplitSeq(*killStore, ",") {
		t.Run(kind, func(t *testing.T) {
			total := tally{}
			for seed, left := *killSeed, *kills; left > 0; seed, left = seed+1, left-killsPerRound {
				t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
					r := &round{
						t: t, seed: seed, dice: rand.New(rand.NewPCG(seed, 0)), tally: total,
						store:   newHubStore(t, kind),
						sources: []*site{newCRM(t), newERP(t, erpServer), newShop(t, shopServer)},
					}
					r.play(min(left, killsPerRound))
				})
			}
			t.Log(total)
			for _, what := range []string{inFirstLoad, inRead, inUpdate, inCreate, lostReceipts, editsWon, editsOverruled, deletesSpread} {
				if *kills >= longRun && total[what] == 0 {
					t.Errorf("the run proves too little: it had no %s", what)
				}
			}
		})
	}
}

// A round is the life of one hub, from its first load to the check of its promises.
type round struct {
	t       *testing.T
	seed    uint64
	dice    *rand.Rand
	tally   tally
	store   hubStore
	sources []*site
	hub     *hub
	// takeovers says that nodes lose their leases while they live. All have rejoined or ended before a steward comes.
	takeovers bool
}

func (r *round) play(kills int) {
	var databases []*database
	for _, s := range r.sources {
		databases = append(databases, s.database)
	}
	r.hub = newHub(r.t, killConfig, databases...)
	r.hub.env = append(r.hub.env, "STORE="+r.store.location)

	r.killAmidEdits(kills)
	restored := r.settle()
	r.checkPromises(restored)
}

func (r *round) killAmidEdits(kills int) {
	stop := startUsers(r.t, r.seed, r.sources)
	defer stop()
	for n := range kills {
		r.kill(n)
	}
}

// settle syncs, and decides cases as a steward, until none is left. It returns the records that the
// steward has restored.
func (r *round) settle() map[string]bool {
	type dispute struct{ ID, Cause, Reason, Source, Key, Record string }
	restored := map[string]bool{}
	const passes = 10
	for range passes {
		r.hub.sync()
		cases := list[dispute](r.hub, "cases")
		if len(cases) == 0 {
			return restored
		}
		// A decision may close the other cases of its record, so those wait for the next pass.
		decided := map[string]bool{}
		for _, c := range cases {
			action := "reject"
			switch {
			case r.takeovers && c.Cause == "unsettled_create":
				action = "approve"
			case c.Cause != "crossed_delete":
				// Every row is valid and has an address of its own, so the hub alone is to blame.
				r.t.Errorf("seed %d: a case that no user gave cause for: %+v", r.seed, c)
				action = "dismiss"
			case decided[c.Record]:
				continue
			case r.dice.IntN(2) == 0:
				action, restored[c.Record] = "approve", true
			}
			decided[c.Record] = true
			r.hub.run(0, "cases", action, c.ID, "--yes")
			r.tally["cases decided"]++
		}
	}
	r.t.Errorf("seed %d broke the promise %q: cases keep coming", r.seed, convergence)
	return restored
}

// A tally counts what a run has really put to the test.
type tally map[string]int

// What a long run must have had some of.
const (
	inFirstLoad    = "kills in a first load"
	inRead         = "kills with a read asked for and unfinished"
	inUpdate       = "kills that left an update or delete in flight"
	inCreate       = "kills that left a create in flight or in doubt"
	lostReceipts   = "writes that landed and lost their receipt"
	editsWon       = "edits that won"
	editsOverruled = "edits that were overruled"
	deletesSpread  = "customers deleted everywhere"
)

func (c tally) countIf(happened bool, what string) {
	if happened {
		c[what]++
	}
}

func (c tally) String() string {
	var b strings.Builder
	for _, what := range slices.Sorted(maps.Keys(c)) {
		fmt.Fprintf(&b, "\n%6d %s", c[what], what)
	}
	return b.String()
}
