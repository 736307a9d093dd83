// Package source finds the files that the user named and opens each as what it
// is: Parquet, text that can be read at any offset, or a stream of text.
// Compression and encodings end here; what comes out is meant to be UTF-8.
package source

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/groupby-dev/groupby/internal/usage"
)

const (
	stdinPath = "-"
	// hiveMissing is how Hive and Spark name the folder of a missing value.
	hiveMissing = "__HIVE_DEFAULT_PARTITION__"
)

// Entry is one input.
type Entry struct {
	Path string
	Size int64 // -1 for stdin and pipes

	stdin *os.File
}

// Name returns what messages and filename() call the input.
func (e Entry) Name() string {
	if e.Path == stdinPath {
		return "stdin"
	}
	return strings.ToValidUTF8(e.Path, "\ufffd")
}

// Folder is a name=value folder on the path to a file.
type Folder struct {
	Name, Value string // an empty Value is missing
}

// Folders returns the columns that the entry's path gives. Of two with one
// name, the inner counts.
func (e Entry) Folders() []Folder {
	var folders []Folder
	for part := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(e.Name())), "/") {
		name, value, found := strings.Cut(part, "=")
		if !found || name == "" {
			continue
		}
		if value == hiveMissing {
			value = ""
		}
		folder := Folder{unescape(name), unescape(value)}
		folders = append(slices.DeleteFunc(folders, func(f Folder) bool { return f.Name == folder.Name }), folder)
	}
	return folders
}

// unescape leaves alone text such as "50%" that was never percent-encoded.
func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil && utf8.ValidString(plain) {
		return plain
	}
	return text
}

// List expands folders and globs, each in the order of its names. No paths
// mean stdin.
func List(paths []string) ([]Entry, error) {
	if len(paths) == 0 {
		paths = []string{stdinPath}
	}
	var l lister
	for i, path := range paths {
		if path == stdinPath && slices.Contains(paths[:i], path) {
			return nil, usage.Errorf("stdin (-) can be read only once")
		}
		before := len(l.entries)
		if err := l.add(path); err != nil {
			return nil, err
		}
		if len(l.entries) == before {
			return nil, fmt.Errorf("no files in %s", usage.Quote(path))
		}
	}
	return l.entries, nil
}

type lister struct {
	entries []Entry
	parents []fs.FileInfo // the folders being walked, to catch a link to one of them
}

func (l *lister) add(path string) error {
	if path == stdinPath {
		l.entries = append(l.entries, Entry{Path: path, Size: -1, stdin: os.Stdin})
		return nil
	}
	info, err := os.Stat(path)
	switch {
	case err == nil:
		return l.addFound(path, info)
	case strings.ContainsAny(path, "*?["):
		return l.addMatches(path)
	}
	return named(path, err)
}

func (l *lister) addFound(path string, info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return l.addFolder(path, info)
	case info.Mode().IsRegular():
		l.entries = append(l.entries, Entry{Path: path, Size: info.Size()})
	case len(l.parents) == 0:
		l.entries = append(l.entries, Entry{Path: path, Size: -1})
	}
	return nil
}

func (l *lister) addFolder(path string, info fs.FileInfo) error {
	if slices.ContainsFunc(l.parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, info) }) {
		return nil
	}
	children, err := os.ReadDir(path)
	if err != nil {
		return named(path, err)
	}
	l.parents = append(l.parents, info)
	defer func() { l.parents = l.parents[:len(l.parents)-1] }()
	for _, child := range children {
		if !isHidden(child.Name()) {
			if err := l.addExisting(filepath.Join(path, child.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *lister) addExisting(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return named(path, err)
	}
	return l.addFound(path, info)
}

// addMatches passes over hidden names, as a folder does, unless the pattern asks for them.
func (l *lister) addMatches(pattern string) error {
	matches, err := doublestar.FilepathGlob(pattern, doublestar.WithFailOnIOErrors())
	if errors.Is(err, doublestar.ErrBadPattern) {
		return usage.Errorf("%s is neither a file nor a valid pattern", usage.Quote(pattern))
	} else if err != nil {
		return err
	}
	slices.Sort(matches)
	matched := map[string]bool{}
	for _, match := range matches {
		matched[match] = true
		if hidesMore(match, pattern) || liesIn(match, matched) {
			continue
		}
		if err := l.addExisting(match); err != nil {
			return err
		}
	}
	return nil
}

// liesIn reports whether path is under one of folders, and so was listed with it.
func liesIn(path string, folders map[string]bool) bool {
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		if folders[parent] {
			return true
		}
	}
	return false
}

func hidesMore(path, pattern string) bool {
	count := func(path string) int {
		parts := strings.Split(filepath.ToSlash(filepath.Clean(path)), "/")
		return len(slices.DeleteFunc(parts, func(part string) bool { return !isHidden(part) }))
	}
	return count(path) > count(pattern)
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

func named(path string, err error) error {
	return fmt.Errorf("%s: %w", usage.Quote(path), withoutPath(err))
}

// withoutPath drops the system call and the unescaped path from an error.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
