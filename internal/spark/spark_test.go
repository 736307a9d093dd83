package spark

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/groupby-dev/groupby/internal/usage"
)

func TestWithoutSparkItSaysHowToInstallIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("SPARK_HOME", "")
	if _, err := Start(Job{}); err == nil || !strings.Contains(err.Error(), "install") {
		t.Errorf("got %v", err)
	}
}

func TestPartsAppearOnlyIfAllAreThere(t *testing.T) {
	for _, written := range []int{1, 2} {
		path := filepath.Join(t.TempDir(), "out")
		f, err := newFolder(path, 2, ".csv")
		for i := 0; i < written && err == nil; i++ {
			err = os.WriteFile(f.parts[i], nil, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		err = f.commit()
		f.discard()
		entries, _ := os.ReadDir(path) // which is gone after a failure
		if complete := written == 2; complete != (err == nil) || complete && len(entries) != 3 || !complete && entries != nil {
			t.Errorf("%d parts: %v, %v", written, entries, err)
		}
		if _, err := newFolder(path, 1, ".csv"); errors.As(err, new(usage.Error)) != (written == 2) {
			t.Errorf("using the folder again after %d parts: %v", written, err)
		}
	}
}

func TestTheLogIsCutToWhatExplainsAFailure(t *testing.T) {
	var notes []string
	log := logWatch{note: func(note string) { notes = append(notes, note) }}
	text := strings.Repeat("1:00 WARN Initial job has not accepted any resources\n", 40) + "1:01 INFO noise\n\tat a.Frame\nthe cause"
	for i := range text {
		_, _ = fmt.Fprint(&log, text[i:i+1]) // to memory
	}
	message := log.failure(errors.New("status 1")).Error()
	if len(notes) != 1 || !strings.HasSuffix(message, "resources\nthe cause") || strings.Count(message, "\n") != keptLines {
		t.Errorf("notes %q\n%s", notes, message)
	}
}
