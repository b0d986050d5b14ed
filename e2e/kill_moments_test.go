package e2e_test

import (
	"bytes"
	"context"
	"os/exec"
	"syscall"
	"time"
)

const (
	// earlyKills are aimed at the first load.
	earlyKills = 3
	// crashEvery is odd, so that servers crash under serve and sync in turn.
	crashEvery = 3
	// aimFor bounds the wait for a moment that may never come, as when a source is backed off.
	aimFor = 3 * time.Second
)

// kill runs the hub and kills it, for the nth time in this round.
func (r *round) kill(n int) {
	command := []string{"serve", "sync"}[n%2]
	var victim *site
	if n >= earlyKills && n%crashEvery == 0 {
		// The two servers take turns, so that a short round crashes both.
		victim = r.sources[1+(uint64(n/crashEvery)+r.seed)%2]
	}
	// A sync may finish before its moment comes.
	for !r.strike(command, n < earlyKills, victim) {
		victim = nil
		r.tally["syncs that finished before their kill"]++
	}
	r.tally["kills of "+command]++
	r.store.countUnfinished(r.tally)
}

// strike starts a command, crashes the victim under it if there is one, and reports whether the
// command lived to be killed.
func (r *round) strike(command string, early bool, victim *site) bool {
	l := r.start(command)
	defer l.kill()
	if victim != nil {
		l.await(r.afterWrite(victim))
		victim.server.Stop(r.t)
		r.tally["crashes of "+victim.connector]++
		l.await(afterDelay(upTo(r.dice, 500*time.Millisecond)))
		if r.dice.IntN(2) == 0 {
			victim.server.Start(r.t)
		} else {
			defer victim.server.Start(r.t)
		}
	}
	// Most of a process's life is spent starting and waiting, so a delay alone would seldom hit any work.
	switch roll := r.dice.IntN(4); {
	case early:
		r.awaitCommits(l, 1+r.dice.IntN(6))
	case roll == 0:
		r.awaitCommits(l, 1+r.dice.IntN(40))
	case roll == 1:
		l.await(afterDelay(upTo(r.dice, 1500*time.Millisecond)))
	default:
		l.await(afterDelay(upTo(r.dice, 300*time.Millisecond)))
		l.await(r.afterWrite(r.sources[r.dice.IntN(len(r.sources))]))
	}
	l.kill()

	state := l.cmd.ProcessState
	killed := state.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL
	if finished := state.Success() || victim != nil && state.ExitCode() == exitIncomplete; !killed && (command != "sync" || !finished) {
		r.t.Fatalf("seed %d: %s ended by itself with %s:\n%s", r.seed, command, state, &l.output)
	}
	return killed
}

// A moment reports whether it has come.
type moment func() bool

func afterDelay(d time.Duration) moment {
	at := time.Now().Add(d)
	return func() bool { return time.Now().After(at) }
}

// afterWrite comes when the hub's next write to a source has landed, with luck before its receipt is stored.
func (r *round) afterWrite(s *site) moment {
	before, err := s.countHubWrites()
	return func() bool {
		now, _ := s.countHubWrites()
		// A source that is down is as good a moment as any.
		return err != nil || now > before
	}
}

// awaitCommits lets the hub make n changes to its store, which is as far on any machine.
func (r *round) awaitCommits(l *life, n int) {
	s := r.store.open(r.store.location)
	defer func() { check(r.t, s.Close()) }()
	tick := func() int {
		head, err := s.ReadHead(r.t.Context())
		check(r.t, err)
		return int(head.Tick)
	}
	before := tick()
	l.await(func() bool { return tick() >= before+n })
}

// A life is one process of the hub. Its state and output may be read once it has been killed.
type life struct {
	cmd    *exec.Cmd
	output bytes.Buffer
	cancel context.CancelFunc
	ended  chan struct{}
}

func (r *round) start(command string) *life {
	ctx, cancel := context.WithCancel(r.t.Context())
	l := &life{cmd: r.hub.command(ctx, command), cancel: cancel, ended: make(chan struct{})}
	l.cmd.Stdout, l.cmd.Stderr = &l.output, &l.output
	check(r.t, l.cmd.Start())
	go func() {
		defer close(l.ended)
		_ = l.cmd.Wait() // The process's state tells how it ended.
	}()
	return l
}

// await returns at a moment, or when the process has ended.
func (l *life) await(come moment) {
	for tooLate := afterDelay(aimFor); !come() && !tooLate(); {
		select {
		case <-l.ended:
			return
		case <-time.After(time.Millisecond):
		}
	}
}

// kill sends SIGKILL, unless the process has ended.
func (l *life) kill() {
	l.cancel()
	<-l.ended
}
