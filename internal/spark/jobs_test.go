//go:build spark && unix

package spark

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// user runs the real binary in a folder that has the input.
type user struct {
	*testing.T
	*cluster
	binary, folder string
}

// Rows have line breaks in quotes, so that shards' borders fall inside some.
func newUser(t *testing.T) user {
	u := user{T: t, binary: filepath.Join(t.TempDir(), "groupby"), folder: t.TempDir()}
	if out, err := exec.Command("go", "build", "-o", u.binary, "../../cmd/groupby").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	rows := []byte("page,ms,note\n")
	for i := range 200_000 {
		rows = fmt.Appendf(rows, "page-%d,%d.%02d,\"a\nb,%d\"\n", i*7919%5003, i%977, i%100, i%13)
	}
	u.write("in put.csv", string(rows))
	u.write("bad.csv", "page,ms\na,1\nb,ten\n")
	u.cluster = startCluster(t)
	return u
}

func (u user) write(name, content string) {
	must(u.T, os.WriteFile(filepath.Join(u.folder, name), []byte(content), 0o700))
}

func (u user) read(name string) string {
	content, err := os.ReadFile(filepath.Join(u.folder, name))
	must(u.T, err)
	return string(content)
}

// start begins a command, and returns the function that waits for it.
func (u user) start(command string, args ...string) func() (stdout, stderr string, status int) {
	if command == "spark" {
		args = append(args, "--master", u.url, "--conf", "spark.executor.memory=512m", "--conf", "spark.cores.max=2")
	}
	ctx, cancel := context.WithTimeout(u.Context(), patience)
	cmd := exec.CommandContext(ctx, u.binary, append([]string{command}, args...)...)
	var out, problems strings.Builder
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = u.folder, u.env, &out, &problems
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // on which it stops Spark
	must(u.T, cmd.Start())
	u.Cleanup(func() {
		cancel()
		_ = cmd.Wait() // if the test ended before it waited
	})
	return func() (string, string, int) {
		_ = cmd.Wait() // the status says it all
		return out.String(), problems.String(), cmd.ProcessState.ExitCode()
	}
}

func (u user) answer(command string, args ...string) string {
	u.Helper()
	out, problems, status := u.start(command, args...)()
	if status != 0 {
		u.Fatalf("groupby %s: status %d\n%s", command, status, problems)
	}
	return out
}

func (u user) same(got, want string) {
	u.Helper()
	if got != want || want == "" {
		u.Errorf("got %d bytes, want the %d of run\ngot  %.200q\nwant %.200q", len(got), len(want), got, want)
	}
}

var query = []string{"in put.csv", "-k", "page", "-a", "count,avg(ms),median(ms),distinct(note),f=max(filename())", "--where", "note <> 'a;$(b)'"}

func with(flags ...string) []string { return slices.Concat(query, flags) }

func TestOnACluster(t *testing.T) {
	u := newUser(t)
	for _, step := range []struct {
		name string
		run  func(user)
	}{
		{"a part for each reducer", partsHoldTheRowsOfRun},
		{"one part for a result that needs all groups", wholeResultIsOnePart},
		{"a join", everyShardJoinsTheWholeFile},
		{"a bad row", badRowIsNamed},
		{"a worker is killed", killedWorkerChangesNothing}, // last, as the worker stays dead
	} {
		t.Run(step.name, func(t *testing.T) {
			u.T = t
			step.run(u)
		})
	}
}

func partsHoldTheRowsOfRun(u user) {
	u.answer("spark", with("--no-output-header", "--shards", "3", "--buckets", "2", "-o", "parts")...)
	parts := []string{u.read("parts/part-00000.csv"), u.read("parts/part-00001.csv")}
	sorted := func(text string) string { return strings.Join(slices.Sorted(strings.Lines(text)), "") }
	u.same(sorted(strings.Join(parts, u.read("parts/_SUCCESS"))), sorted(u.answer("run", with("--no-output-header")...)))
	if entries, _ := os.ReadDir(filepath.Join(u.folder, "parts")); len(entries) != 3 || slices.Contains(parts, "") {
		u.Errorf("want two parts with rows, and _SUCCESS; got %v", entries)
	}
}

func wholeResultIsOnePart(u user) {
	flags := with("-a", "share(ms)", "--sort", "ms_avg:desc", "--limit", "50", "--rollup", "--format", "json")
	u.answer("spark", append(flags, "-o", "top")...)
	u.same(u.read("top/part-00000.json"), u.answer("run", flags...))
}

func everyShardJoinsTheWholeFile(u user) {
	rows := []byte("path,site\n")
	for i := range 4000 { // some pages have no site
		rows = fmt.Appendf(rows, "page-%d,site-%d\n", i, i%7)
	}
	u.write("sites.csv", string(rows))
	flags := []string{"in put.csv", "--join", "sites.csv", "--on", "page=path", "--join-plan", "shuffle", "-k", "site", "-a", "count,sum(ms)"}
	u.same(u.answer("spark", append(flags, "--shards", "3")...), u.answer("run", flags...))
}

func badRowIsNamed(u user) {
	_, problems, status := u.start("spark", "bad.csv", "-k", "page", "-a", "sum(ms)", "-o", "failed", "--conf", "spark.task.maxFailures=1")()
	if status != 1 || !strings.Contains(problems, `"ten"`) || strings.Contains(problems, "Traceback") {
		u.Errorf("status %d\n%s", status, problems)
	}
	if _, err := os.Stat(filepath.Join(u.folder, "failed")); err == nil {
		u.Error("a failed job left its folder")
	}
}

// holdingScript stands in for the binary. It logs each task with the worker's
// folder that it was shipped to, and holds all reducers but the first until they are let go.
const holdingScript = `#!/bin/sh
echo "$1 $0" >>tasks
if [ "$1" = merge ] && ! mkdir first 2>/dev/null; then
	echo "$0" >>held
	while [ ! -e go ] && [ -e held ]; do sleep 0.1; done
fi
exec '%s' "$@"
`

// A worker dies while reducers run. Its map output is lost and made again, so
// some reducers hear from a shard's first attempt and some from its second. Two
// have not started by then, and may not read the dead worker's disk as a neighbour could.
func killedWorkerChangesNothing(u user) {
	const shards = 8
	u.write("holding", fmt.Sprintf(holdingScript, u.binary))
	wait := u.start("spark", with("--executor-binary", "holding", "--shards", fmt.Sprint(shards), "--buckets", "5",
		"--conf", "spark.scheduler.minRegisteredResourcesRatio=1", "--conf", "spark.scheduler.maxRegisteredResourcesWaitingTime=3min",
		"--conf", "spark.shuffle.io.maxRetries=0", "--conf", "spark.shuffle.readHostLocalDisk=false", "--conf", "spark.locality.wait=0")...)
	await(u.T, filepath.Join(u.folder, "held"), `worker\d`)
	u.kill[await(u.T, filepath.Join(u.folder, "tasks"), `partial .*/(worker\d)/`)[1]]()
	u.write("go", "")
	got, problems, status := wait()
	if status != 0 {
		u.Fatalf("status %d\n%s", status, problems)
	}
	u.same(got, u.answer("run", query...))
	if maps := strings.Count(u.read("tasks"), "partial "); maps <= shards {
		u.Errorf("%d map tasks ran for %d shards, so none was retried", maps, shards)
	}
}
