package e2e

import (
	"maps"
	"regexp"
	"strings"
	"testing"
)

const badData, badCall = 1, 2

type files map[string]string

// A rule is one case. Its input is both stdin and the file in.csv.
type rule struct {
	name, input string
	files       files
	calls       string // command lines, one to a line; all but the last only prepare
	exit        int
	stdout      *string
	stdoutHas   []string // regexps, matched in any letter case
	stderrHas   []string
	silent      bool
}

func prints(name, input, calls, stdout string) rule {
	return rule{name: name, input: input, calls: calls, stdout: &stdout}
}

func shows(name, input, calls string, patterns ...string) rule {
	return rule{name: name, input: input, calls: calls, stdoutHas: patterns}
}

// refuses also requires that no part of a result was printed.
func refuses(name, input, calls string, exit int, mentions ...string) rule {
	return rule{name: name, input: input, calls: calls, exit: exit, stdout: new(string), stderrHas: mentions}
}

func (r rule) with(f files) rule              { r.files = f; return r }
func (r rule) noting(patterns ...string) rule { r.stderrHas = patterns; return r }
func (r rule) silently() rule                 { r.silent = true; return r }
func (r rule) anyOutput() rule                { r.stdout = nil; return r }

func check(t *testing.T, rules ...rule) {
	t.Parallel()
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			r.check(newSandbox(t))
		})
	}
}

func (r rule) check(s sandbox) {
	all := files{"in.csv": r.input}
	maps.Copy(all, r.files)
	for name, content := range all {
		s.write(name, content)
	}
	calls := strings.Split(r.calls, "\n")
	last := calls[len(calls)-1]
	for _, call := range calls[:len(calls)-1] {
		s.answer(words(call)...)
	}
	got := s.run(r.input, words(last)...)
	if got.exit != r.exit {
		s.Fatalf("groupby %.200s: exit %d, want %d\n%.500s%.500s", last, got.exit, r.exit, got.stdout, got.stderr)
	}
	if r.stdout != nil && got.stdout != *r.stdout {
		s.Errorf("groupby %.200s: %s", last, difference(got.stdout, *r.stdout))
	}
	if r.silent && got.stderr != "" {
		s.Errorf("groupby %.200s wrote to stderr: %s", last, got.stderr)
	}
	s.contains("stdout", got.stdout, r.stdoutHas...)
	s.contains("stderr", got.stderr, r.stderrHas...)
}

func (s sandbox) contains(what, text string, patterns ...string) {
	s.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?i)" + pattern).MatchString(text) {
			s.Errorf("%s does not match %q:\n%.1500s", what, pattern, text)
		}
	}
}

// shop is the input of the cases that need no special one.
const shop = `city,item,qty,price,day
Oslo,tea,2,3.50,2024-01-31
Bern,tea,1,4.25,2024-02-01
Oslo,jam,5,2.10,2024-02-14
Rome,jam,,6,2024-04-01
Oslo,tea,1,3.50,2024-04-02
Bern,oil,3,,2024-04-30
`
