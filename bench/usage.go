package main

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
	"time"
)

// usage is what one process took, from its start to its exit.
type usage struct {
	wall, cpu time.Duration
	// peakRSS is an upper bound: Linux reports the benchmark's own peak instead, if that is higher.
	peakRSS int64
}

func usageOf(p *os.ProcessState, began time.Time) usage {
	u := usage{wall: time.Since(began), cpu: p.UserTime() + p.SystemTime(), peakRSS: p.SysUsage().(*syscall.Rusage).Maxrss}
	if runtime.GOOS != "darwin" {
		u.peakRSS *= 1024
	}
	return u
}

func (u usage) String() string {
	return fmt.Sprintf("%.2f s (CPU %.2f s)", u.wall.Seconds(), u.cpu.Seconds())
}

func (u usage) megabytes() float64 { return float64(u.peakRSS) / 1e6 }
