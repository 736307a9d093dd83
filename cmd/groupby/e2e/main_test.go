package e2e

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
)

var binary, repository string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "groupby-e2e")
	if err == nil {
		err = build(folder)
	}
	if err == nil {
		m.Run()
	}
	if err = errors.Join(err, os.RemoveAll(folder)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func build(folder string) (err error) {
	if repository, err = filepath.Abs("../../.."); err != nil {
		return err
	}
	binary = filepath.Join(folder, "groupby.exe") // Windows needs the extension, and others ignore it
	args := []string{"build", "-o", binary}
	info, _ := debug.ReadBuildInfo()
	for _, setting := range info.Settings {
		if setting.Key == "-race" || setting.Key == "-tags" {
			args = append(args, setting.Key+"="+setting.Value)
		}
	}
	if output, err := exec.Command("go", append(args, "..")...).CombinedOutput(); err != nil {
		return fmt.Errorf("building groupby: %w\n%s", err, output)
	}
	return nil
}

// dependOnSources lists the source folders while tests run. The test cache knows only what a test has opened, and
// would otherwise repeat an old verdict on a changed program.
var dependOnSources = sync.OnceValue(func() error {
	visit := func(_ string, _ fs.DirEntry, err error) error { return err }
	return errors.Join(
		filepath.WalkDir(filepath.Join(repository, "cmd"), visit),
		filepath.WalkDir(filepath.Join(repository, "internal"), visit),
		filepath.WalkDir(filepath.Join(repository, "testdata"), visit))
})

// A sandbox is a working folder for groupby, and a temporary folder that it must leave empty.
type sandbox struct {
	*testing.T
	folder, temp string
}

func newSandbox(t *testing.T) sandbox {
	s := sandbox{t, t.TempDir(), t.TempDir()}
	s.must(dependOnSources())
	t.Cleanup(func() {
		if left, _ := os.ReadDir(s.temp); len(left) > 0 {
			t.Errorf("temporary files were left behind: %v", left)
		}
	})
	return s
}

func (s sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s sandbox) write(name, content string) {
	path := filepath.Join(s.folder, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(content), 0o644))
}

func (s sandbox) read(name string) string {
	s.Helper()
	content, err := os.ReadFile(filepath.Join(s.folder, name))
	s.must(err)
	return string(content)
}

func (s sandbox) command(args ...string) *exec.Cmd {
	line := append(strings.Fields(os.Getenv("GROUPBY_TEST_EXEC")), binary)
	cmd := exec.CommandContext(s.Context(), line[0], append(line[1:], args...)...)
	cmd.Dir = s.folder
	// The odd time zone shows up any use of the machine's.
	cmd.Env = append(os.Environ(), "TMPDIR="+s.temp, "TMP="+s.temp, "TZ=Pacific/Chatham", "GORACE=atexit_sleep_ms=0")
	return cmd
}

type outcome struct {
	stdout, stderr string
	exit           int
}

func (s sandbox) run(stdin string, args ...string) outcome {
	s.Helper()
	var stdout, stderr strings.Builder
	cmd := s.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.Fatal(err)
	}
	if strings.Contains(stderr.String(), "\ngoroutine ") {
		s.Fatalf("groupby %.300q crashed:\n%.3000s", args, stderr.String())
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// answer gives the output of a call that must succeed.
func (s sandbox) answer(args ...string) string {
	s.Helper()
	got := s.run("", args...)
	if got.exit != 0 {
		s.Fatalf("groupby %q: exit %d\n%s", args, got.exit, got.stderr)
	}
	return got.stdout
}

// expect checks the output of a call that must succeed.
func (s sandbox) expect(want string, args ...string) {
	s.Helper()
	if got := s.answer(args...); got != want {
		s.Errorf("groupby %q: %s", args, difference(got, want))
	}
}

func difference(got, want string) string {
	gotLines, wantLines := strings.SplitAfter(got, "\n"), strings.SplitAfter(want, "\n")
	i := 0
	for i < min(len(gotLines), len(wantLines))-1 && gotLines[i] == wantLines[i] {
		i++
	}
	return fmt.Sprintf("line %d differs\n got: %.400q\nwant: %.400q", i+1, gotLines[i], wantLines[i])
}

var shellWord = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// words splits a command line at spaces. A word that begins with a quote runs to the next like it.
func words(line string) []string {
	all := shellWord.FindAllString(line, -1)
	for i, word := range all {
		if word[0] == '\'' || word[0] == '"' {
			all[i] = word[1 : len(word)-1]
		}
	}
	return all
}

func fixture(t *testing.T, name string) string {
	content, err := os.ReadFile(filepath.Join(repository, "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
