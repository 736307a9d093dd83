// Command meter runs a program and prints its wall time in seconds and its peak resident bytes as a last line:
//
//	meter TIMEOUT PROGRAM ARGS...
//
// It is a process of its own because a child's ru_maxrss starts at its parent's resident size, which is tiny here.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

func main() {
	if err := measure(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func measure(timeout, program string, args []string) error {
	limit, err := time.ParseDuration(timeout)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr

	start := time.Now()
	err = cmd.Run()
	elapsed := time.Since(start)
	if ctx.Err() != nil {
		return fmt.Errorf("stopped after %v", limit.Round(100*time.Millisecond))
	}
	if err != nil {
		return err
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" { // only macOS counts in bytes
		peak *= 1024
	}
	_, err = fmt.Printf("\n%f %d\n", elapsed.Seconds(), peak)
	return err
}
