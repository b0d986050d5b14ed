package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// scripted returns a trial whose binary is a shell script.
func scripted(t *testing.T, script string) trial {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "syncline")
	if err := os.WriteFile(binary, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	return trial{binary: binary}
}

func TestAServeIsStoppedAndMeasuredAfterItsWork(t *testing.T) {
	const script = `trap 'exit 0' INT; echo 'msg=listening url=http://hub.test pid=1' >&2; while sleep 0.05; do :; done`
	var url string
	u, err := scripted(t, script).whileServing(t.Context(), func(ctx context.Context, n *node) error {
		url = n.url
		return ctx.Err()
	})
	if err != nil || url != "http://hub.test" || u.peakRSS == 0 {
		t.Errorf("got the URL %q, a peak of %d bytes and the error %v", url, u.peakRSS, err)
	}
}

func TestAServeThatDiesEndsItsWorkAndShowsItsLog(t *testing.T) {
	const script = `echo 'msg=listening url=http://hub.test' >&2; echo 'out of luck' >&2; exit 1`
	_, err := scripted(t, script).whileServing(t.Context(), func(ctx context.Context, _ *node) error {
		<-ctx.Done()
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "out of luck") {
		t.Errorf("got %v, want an error with the log", err)
	}
}
