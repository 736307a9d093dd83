package agree

import (
	"os"
	"regexp"
	"testing"
)

var (
	recipe   = regexp.MustCompile("(?s)### (.*?)\n.*?```console\n(.*?)```\n\n```sql\n(.*?);\n```")
	commands = regexp.MustCompile(`(?m)^(\$|   ) .*\n`)
)

// The black-box tests hold the cookbook's commands to the output that it shows; this holds its SQL to the same.
func TestCookbookSQL(t *testing.T) {
	page, err := os.ReadFile("../../docs/cookbook.md")
	must(t, err)
	recipes := recipe.FindAllStringSubmatch(string(page), -1)
	if len(recipes) == 0 {
		t.Fatal("no recipes")
	}
	t.Chdir("../../testdata/cookbook")
	db := openDuckDB(t)
	for _, r := range recipes {
		compare(t, r[1], commands.ReplaceAllString(r[2], ""), duckAnswer(t, db, r[3]))
	}
}
