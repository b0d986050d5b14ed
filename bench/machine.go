package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"time"
)

// tick is the unit in which Linux reports CPU time.
const tick = 10 * time.Millisecond

// busyTime returns the CPU time that all processes of the machine have taken. It needs Linux.
func busyTime() (time.Duration, error) {
	stat, err := os.ReadFile("/proc/stat")
	if err != nil {
		return 0, err
	}
	var user, nice, system, idle, waiting, irq, softIRQ int64
	_, err = fmt.Sscanf(string(stat), "cpu %d %d %d %d %d %d %d", &user, &nice, &system, &idle, &waiting, &irq, &softIRQ)
	return time.Duration(user+nice+system+irq+softIRQ) * tick, err
}

// processTime returns the CPU time that one process has taken. It needs Linux too.
func processTime(pid int) (time.Duration, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	// The program's name, in brackets, may hold anything. The times are the twelfth and thirteenth fields after it.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	var user, system int64
	_, err = fmt.Sscan(strings.Join(fields[min(11, len(fields)):], " "), &user, &system)
	return time.Duration(user+system) * tick, err
}

// awaitRest returns the busy time once the machine takes less than a third of a core.
func awaitRest(ctx context.Context) (time.Duration, error) {
	const window = 500 * time.Millisecond
	last := -window
	err := until(ctx, window, "the machine to come to rest", func() (bool, error) {
		now, err := busyTime()
		resting := now-last < window/3
		last = now
		return resting, err
	})
	return last, err
}
