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
			var got, want string
			for line := range strings.Lines(strings.ReplaceAll(r[2], "\\\n", "")) {
				if pipeline, isCommand := strings.CutPrefix(line, "$ "); isCommand {
					got += s.pipeline(pipeline)
				} else {
					want += line
				}
			}
			if got != want {
				t.Error(difference(got, want))
			}
		})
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
