package reader

import (
	"slices"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/reader/source"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// binding says where in one file a request's columns are, and how they are written.
type binding struct {
	fields  []int // the file's own columns that are needed, each once
	columns []boundColumn
	// seeksHeader says that no conversion would stumble over a repeat of the header.
	seeksHeader bool
}

type boundColumn struct {
	scan.Column
	same     int            // the first column of the request that is the same as this
	raw      int            // its place in fields, or -1
	constant *vector.Vector // one row, if its value comes from the path
	style    *convert.Style
	lenient  bool // its faults go to a Flaw column
}

// byName returns the requested columns with each position replaced by the name
// that it has in the first file, so that it means the same in every file.
func (in *Input) byName(columns []scan.Column) ([]scan.Column, error) {
	columns = slices.Clone(columns)
	names := in.Columns()
	for i, column := range columns {
		if column.Origin != scan.Named {
			continue
		}
		at, err := usage.FindColumn(names, column.Name)
		if err != nil {
			return nil, in.Explain(err)
		}
		if len(usage.Named(names, column.Name)) == 0 && len(usage.Named(names, names[at])) == 1 {
			columns[i].Name = names[at]
		}
	}
	return columns, nil
}

// bind finds the columns in a file, and settles those that come from its path.
func (s *scanner) bind(f *file) (*binding, error) {
	b := &binding{columns: make([]boundColumn, len(s.Request.Columns))}
	seen := make(map[scan.Column]int, len(s.Request.Columns))
	for i, column := range s.Request.Columns {
		bound := boundColumn{Column: column, same: i, raw: -1}
		switch column.Origin {
		case scan.FileName:
			bound.Name, bound.constant = "filename()", constant(f.entry.Name())
		case scan.Flaw, scan.JoinedFlaw:
			bound.Of = b.columns[column.Of].same
			b.columns[bound.Of].lenient = bound.Of >= s.filtered()
		case scan.Named:
			at, err := usage.FindColumn(f.columns, column.Name)
			if err != nil {
				return nil, f.explain(err)
			}
			if bound.Name = f.columns[at]; at >= len(f.names) {
				bound.constant = constant(f.folders[at-len(f.names)].Value)
			} else if bound.raw = slices.Index(b.fields, at); bound.raw < 0 {
				bound.raw, b.fields = len(b.fields), append(b.fields, at)
			}
		}
		if earlier, ok := seen[bound.Column]; ok && b.columns[earlier].raw == bound.raw {
			bound.same = earlier
		} else {
			seen[bound.Column] = i
		}
		var fault *scan.Fault
		if bound.style, fault = convert.Settle(bound.Name, bound.Form, bound.constant, false, s.opts.Convert); fault != nil {
			return nil, fault
		}
		b.columns[i] = bound
	}
	b.seeksHeader = !f.Parquet && !slices.ContainsFunc(b.columns, func(c boundColumn) bool {
		return c.raw >= 0 && (c.Form == vector.AsNumber || c.Form == vector.AsTime) && convert.IsWord(c.Name)
	})
	return b, nil
}

func constant(text string) *vector.Vector {
	v := new(vector.Vector)
	if v.AppendBytes([]byte(text)); text == "" {
		v.SetMissing(0)
	}
	return v
}

// filtered returns how many columns the filter reads.
func (s *scanner) filtered() int {
	if s.Filter == nil {
		return 0
	}
	return s.Filter.Columns
}

// pathBounds returns what a file's path alone says of the filter's columns, or
// nil if the filter has no use for bounds.
func (s *scanner) pathBounds(entry source.Entry) []scan.Bounds {
	if s.Filter == nil || s.Filter.MayMatch == nil {
		return nil
	}
	bounds, folders := make([]scan.Bounds, s.filtered()), entry.Folders()
	for i, column := range s.Request.Columns[:len(bounds)] {
		switch {
		case column.Origin == scan.FileName:
			bounds[i] = s.constantBounds(column.Form, entry.Name())
		case column.Origin == scan.Named && len(usage.Named(s.first.names, column.Name)) == 0:
			for _, folder := range folders {
				if len(usage.Named([]string{folder.Name}, column.Name)) > 0 {
					bounds[i] = s.constantBounds(column.Form, folder.Value)
				}
			}
		}
	}
	return bounds
}

func (s *scanner) constantBounds(form vector.Form, text string) scan.Bounds {
	both := new(vector.Vector)
	both.Take(constant(text), []uint32{0, 0})
	style, fault := convert.Settle("", form, both, false, s.opts.Convert)
	if fault != nil {
		return scan.Bounds{}
	}
	both, faults := style.NewConverter().Convert(both)
	switch {
	case len(faults) > 0 || both.Type == vector.Marker:
		return scan.Bounds{}
	case both.IsMissing(0):
		return scan.Bounds{AllMissing: true}
	}
	return scan.Bounds{Range: both, NoneMissing: true}
}
