package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

const standardRows = 10_000_000

// forRows keeps files for other row counts apart from the standard ones.
func forRows(folder string, rows int) string {
	if rows == standardRows {
		return folder
	}
	return filepath.Join(folder, "rows-"+strconv.Itoa(rows))
}

// locate makes the query's files if they are missing, brings them into the page cache and gives their paths.
func (s settings) locate(q query) (query, error) {
	rows := s.rows
	if q.tenfold {
		rows *= 10
	}
	folder := forRows(s.data, rows)
	for _, file := range []*string{&q.Input, &q.Join} {
		if *file == "" {
			continue
		}
		name := *file
		*file = filepath.Join(folder, name)
		if !exists(*file) {
			fmt.Fprintln(os.Stderr, "making", *file)
			if _, err := output(s.peer("python"), filepath.Join(s.source, "data", "make.py"), folder, strconv.Itoa(rows), name); err != nil {
				return q, err
			}
		}
		if err := filepath.WalkDir(*file, readThrough); err != nil {
			return q, err
		}
	}
	return q, nil
}

func readThrough(path string, entry fs.DirEntry, err error) error {
	if err != nil || entry.IsDir() {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	_, err = io.Copy(io.Discard, file)
	return err
}

// reference gives the file with DuckDB's answer, which is kept beside the data. Estimates are counted exactly in it.
func (s settings) reference(q query) (string, error) {
	q.Pipe, q.Format = false, "parquet"
	exactCopy := func(path string) string {
		return strings.ReplaceAll(globbed(q).duckCopy(path), "approx_count_distinct(", "count(DISTINCT ")
	}
	folder := filepath.Join(filepath.Dir(q.Input), "answers")
	path := filepath.Join(folder, fmt.Sprintf("%.8x.parquet", sha256.Sum256([]byte(exactCopy("")))))
	if exists(path) {
		return path, nil
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	if _, err := output(s.tool("duck"), exactCopy(path+".part")); err != nil {
		return "", err
	}
	return path, os.Rename(path+".part", path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func output(program string, args ...string) (string, error) {
	return outputOf(exec.Command(program, args...))
}

// outputOf runs a command and gives its stdout, or the end of its stderr as an error.
func outputOf(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if message := strings.Join(strings.Fields(stderr.String()), " "); err != nil && message != "" {
		err = fmt.Errorf("%s", message[max(0, len(message)-400):])
	}
	return strings.TrimSpace(string(stdout)), err
}
