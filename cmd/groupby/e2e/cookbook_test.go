package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var recipe = regexp.MustCompile("(?s)### (.*?)\n.*?```console\n(.*?)```")

func TestCookbook(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile(filepath.Join(repository, "docs", "cookbook.md"))
	recipes := recipe.FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r", ""), -1)
	if err != nil || len(recipes) == 0 {
		t.Fatalf("no recipes: %v", err)
	}
	for _, r := range recipes {
		t.Run(r[1], func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			s.must(os.CopyFS(s.folder, os.DirFS(filepath.Join(repository, "testdata", "cookbook"))))
			s.replay(r[2])
		})
	}
}

func TestReadme(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.folder = repository
	_, rest, _ := strings.Cut(strings.ReplaceAll(s.read("README.md"), "\r", ""), "```console\n")
	example, _, found := strings.Cut(rest, "```")
	if !found {
		t.Fatal("no example")
	}
	s.replay(example)
}

// replay runs the lines that begin with "$ ", and expects the others as their output.
func (s sandbox) replay(transcript string) {
	var got, want string
	for line := range strings.Lines(strings.ReplaceAll(transcript, "\\\n", "")) {
		if pipeline, isCommand := strings.CutPrefix(line, "$ "); isCommand {
			got += s.pipeline(pipeline)
		} else {
			want += line
		}
	}
	if got != want {
		s.Error(difference(got, want))
	}
}

func (s sandbox) pipeline(line string) (flowing string) {
	for command := range strings.SplitSeq(line, " | ") {
		got := s.run(flowing, words(strings.TrimPrefix(command, "groupby "))...)
		if got.exit != 0 {
			s.Fatalf("%s: exit %d\n%s", command, got.exit, got.stderr)
		}
		flowing = got.stdout
	}
	return flowing
}
