package join

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// Names returns the columns of a join with the file at path. One of the file's
// whose name the input has too gets the file's stem in front: customers.region.
func Names(input, file []string, path string) []string {
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	if strings.IndexFunc(stem, unicode.IsLetter) != 0 || strings.ContainsAny(stem, "*?[") {
		stem = "joined" // a pipe or a glob has no name to speak of
	}
	taken := make(map[string]bool, len(input))
	for _, name := range input {
		taken[folded(name)] = true
	}
	names := slices.Clone(input)
	for _, name := range file {
		for taken[folded(name)] {
			name = stem + "." + name
		}
		names = append(names, name)
	}
	return names
}

func folded(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// Words returns everything in the --on lists that may be a column's name.
func Words(on []string) []string {
	words := slices.Clone(on)
	for _, list := range on {
		words = append(words, strings.FieldsFunc(list, func(c rune) bool { return c == ',' || c == '=' })...)
	}
	return words
}

func (j *Join) bindKeys() error {
	for _, list := range j.options.On {
		items := []string{list}
		if _, _, ok := j.cutPair(list); !ok {
			items = strings.Split(list, ",")
		}
		for _, item := range items {
			if err := j.bindKey(item); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *Join) bindKey(item string) error {
	inputName, fileName, _ := j.cutPair(item)
	inputKey, err := keyColumn(j.input.Columns(), inputName)
	if err != nil {
		return fmt.Errorf("--on: in the input: %w", err)
	}
	fileKey, err := keyColumn(j.file.Columns(), fileName)
	if err != nil {
		return fmt.Errorf("--on: in %s: %w\nif the names differ, write --on INPUT_COLUMN=JOINED_COLUMN", usage.Quote(j.options.Path), err)
	}
	j.inputKeys, j.fileKeys = append(j.inputKeys, inputKey), append(j.fileKeys, fileKey)
	return nil
}

// cutPair takes COL[=COL] apart, and reports whether both halves name columns.
// A name may itself hold "=" or ",".
func (j *Join) cutPair(text string) (inputName, fileName string, ok bool) {
	namesBoth := func(inputName, fileName string) bool {
		return len(usage.Named(j.input.Columns(), inputName)) > 0 && len(usage.Named(j.file.Columns(), fileName)) > 0
	}
	if namesBoth(text, text) {
		return text, text, true
	}
	for i, c := range text {
		if c == '=' && namesBoth(text[:i], text[i+1:]) {
			return text[:i], text[i+1:], true
		}
	}
	if inputName, fileName, found := strings.Cut(text, "="); found {
		return inputName, fileName, false
	}
	return text, text, false
}

func keyColumn(names []string, asked string) (scan.Column, error) {
	at, err := usage.FindColumn(names, asked)
	if err != nil {
		return scan.Column{}, err
	}
	return scan.Column{Name: nameAt(names, at), Form: vector.AsWritten}, nil
}

// nameAt returns how to ask a side for a column: by position if its name is not its own.
func nameAt(names []string, at int) string {
	if len(usage.Named(names, names[at])) > 1 {
		return strconv.Itoa(at + 1)
	}
	return names[at]
}

// A layout divides the columns of a request between the two sides.
type layout struct {
	// fromInput has the columns that are handed on, up to carried, and then any further keys.
	fromInput []scan.Column
	carried   int
	keyPlaces []int
	// payload is what a table holds beside its keys.
	payload      []scan.Column
	fileKeyCount int
	places       []place
	// The request's filter is one of these: before the join if it reads only the input.
	before, after *scan.Filter
	// The faults in values wait until a joined row needs them: for the filter after the join, or at all.
	filterFlaws, flaws []place
}

// place is where one column of the request comes from.
type place struct {
	inFile bool
	at     int
}

func (j *Join) newLayout(request scan.Request) (*layout, error) {
	l := &layout{fileKeyCount: len(j.fileKeys)}
	for i, column := range request.Columns {
		inFile, err := j.resolve(&column)
		switch {
		case err != nil:
			return nil, err
		case column.Origin == scan.Flaw:
			l.places = append(l.places, l.flawOf(l.places[column.Of]))
		case inFile:
			l.places = append(l.places, place{inFile: true, at: include(&l.payload, column)})
		case request.Filter != nil && i < request.Filter.Columns:
			// The input's reader would hand a filter the first columns as they stand.
			l.places, l.fromInput = append(l.places, place{at: len(l.fromInput)}), append(l.fromInput, column)
		default:
			l.places = append(l.places, place{at: include(&l.fromInput, column)})
		}
	}
	if filter := request.Filter; filter != nil && slices.ContainsFunc(l.places[:filter.Columns], func(p place) bool { return p.inFile }) {
		l.after = filter
	} else {
		l.before = filter
	}
	if !j.options.SkipBadRows {
		l.deferFaults(request, j.options.Inner)
	}
	l.carried = len(l.fromInput)
	for _, column := range j.inputKeys {
		l.keyPlaces = append(l.keyPlaces, include(&l.fromInput, column))
	}
	return l, nil
}

// deferFaults asks for the flaws of the values that are converted, on each side that may lose rows.
func (l *layout) deferFaults(request scan.Request, inner bool) {
	for i, column := range request.Columns {
		from, inFilter := l.places[i], request.Filter != nil && i < request.Filter.Columns
		switch {
		case column.Origin != scan.Named || column.Form == vector.AsWritten:
		case slices.Contains(request.Columns, scan.Column{Origin: scan.Flaw, Of: i}):
		case inFilter && l.after != nil:
			l.filterFlaws = append(l.filterFlaws, l.flawOf(from))
		case !inFilter && (from.inFile || inner || l.after != nil):
			l.flaws = append(l.flaws, l.flawOf(from))
		}
	}
}

func (l *layout) flawOf(column place) place {
	if column.inFile {
		return place{inFile: true, at: include(&l.payload, scan.Column{Origin: scan.JoinedFlaw, Of: l.fileKeyCount + column.at})}
	}
	return place{at: include(&l.fromInput, scan.Column{Origin: scan.Flaw, Of: column.at})}
}

// resolve reports whether the column is the joined file's, and if so gives it its name there.
func (j *Join) resolve(column *scan.Column) (inFile bool, err error) {
	if column.Origin != scan.Named {
		return false, nil
	}
	at, err := usage.FindColumn(j.names, column.Name)
	if at -= len(j.input.Columns()); err != nil || at < 0 {
		return false, err
	}
	column.Name = nameAt(j.file.Columns(), at)
	return true, nil
}

// include returns the place of a column in a list, adding it if need be.
func include(list *[]scan.Column, column scan.Column) int {
	if at := slices.Index(*list, column); at >= 0 {
		return at
	}
	*list = append(*list, column)
	return len(*list) - 1
}

// pick returns the given columns in the memory of dst.
func pick(dst, columns []*vector.Vector, places []int) []*vector.Vector {
	dst = dst[:0]
	for _, at := range places {
		dst = append(dst, columns[at])
	}
	return dst
}
