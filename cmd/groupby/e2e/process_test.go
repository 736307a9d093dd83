package e2e

import (
	"bufio"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
)

func (s sandbox) expectOnly(names ...string) {
	s.Helper()
	if entries, _ := os.ReadDir(s.folder); len(entries) != len(names) {
		s.Errorf("the folder holds %v, want only %v", entries, names)
	}
}

func TestFailedRunLeavesTheOutputFileAlone(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("out.csv", "earlier\n")
	input := numbered("k", "k%06d", 200_000) + "a\n"
	if got := s.run(input, "run", "-k", "k", "--sorted", "-o", "out.csv"); got.exit != badData {
		t.Errorf("exit %d: %s", got.exit, got.stderr)
	}
	if got := s.read("out.csv"); got != "earlier\n" {
		t.Errorf("out.csv now holds %.40q", got)
	}
	s.expectOnly("out.csv")
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("in.csv", numbered("k", "key%d", 200_000))
	var stderr strings.Builder
	cmd := s.command("run", "in.csv", "-k", "k")
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	s.must(err)
	s.must(stdout.Close())
	_ = cmd.Wait() // dying of SIGPIPE is as quiet as exit 0
	if stderr.Len() > 0 {
		t.Errorf("stderr: %s", stderr.String())
	}
}

// The input never ends, so the run is certain to be under way, and only the signal can end it.
func TestSignalsLeaveNoFiles(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt to one process")
	}
	t.Parallel()
	input := numbered("k", "a-rather-long-key-%09d", 400_000)
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		s := newSandbox(t)
		cmd := s.command("run", "-k", "k", "--memory", smallMemory, "--workers", "2", "-o", "out.csv")
		stdin, err := cmd.StdinPipe()
		s.must(err)
		s.must(cmd.Start())
		_, err = io.WriteString(stdin, input)
		s.must(err)
		s.must(cmd.Process.Signal(signal))
		if cmd.Wait() == nil {
			t.Errorf("exit 0 after %v", signal)
		}
		if signal == os.Interrupt {
			s.expectOnly()
		}
	}
}

func TestPipeAsAFileName(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no /dev/stdin")
	}
	check(t,
		prints("CSV", tiny, "run /dev/stdin -k k -a sum(v)", tinySum),
		prints("Parquet", fixture(t, "parquet/types.parquet"), "run /dev/stdin", "count\n6\n"),
	)
}
