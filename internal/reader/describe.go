package reader

import (
	"errors"
	"slices"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/reader/parquet"
	"github.com/groupby-dev/groupby/internal/vector"
)

// sampleValues is how many values a Description has at most.
const sampleValues = 3

// Description is what the top of the first file shows of a column.
type Description struct {
	Name string
	// Type is a Parquet column's own type, or what all the values of a CSV
	// column can be read as.
	Type   string
	Values []string // distinct, and not missing
}

// Describe returns a Description for each of Columns.
func (in *Input) Describe() ([]Description, error) {
	f := in.first
	described := make([]Description, len(f.columns))
	for i, name := range f.columns {
		described[i].Name = name
	}
	for i, folder := range f.folders {
		described[len(f.names)+i].fromText(constant(folder.Value), false, in.opts.Convert)
	}
	if !f.Parquet {
		in.describeText(described[:len(f.names)])
		return described, nil
	}
	var decoder parquet.Decoder
	parts := f.parquet.Parts(1)
	for i := range f.names {
		d := &described[i]
		field, err := f.parquet.Field(i)
		if err != nil {
			d.Type = "unsupported"
			continue
		}
		if d.Type = field.Type.String(); len(parts) == 0 {
			continue
		}
		err = decoder.Read(f.parquet, parts[0], []parquet.Want{{Column: i}}, func(columns []*vector.Vector, _ int) error {
			d.sample(columns[0])
			return errStopped
		})
		if err != nil && !errors.Is(err, errStopped) {
			return nil, f.blame(err)
		}
	}
	return described, nil
}

func (in *Input) describeText(described []Description) {
	fields := make([]int, len(described))
	for i := range fields {
		fields[i] = i
	}
	var w worker
	w.parseTop(in.first, fields)
	for i, v := range w.batch.vectors {
		described[i].fromText(v, in.first.dialect.Semicolons(), in.opts.Convert)
		if w.batch.faults != nil && len(w.batch.faults[i]) > 0 {
			described[i].Type = "text, not UTF-8"
		}
	}
}

func (d *Description) fromText(v *vector.Vector, semicolons bool, opts convert.Options) {
	d.sample(v)
	d.Type = vector.Text.String()
	style, fault := convert.Settle(d.Name, vector.AsOrdered, v, semicolons, opts)
	if fault != nil {
		d.Type = "ambiguous"
		return
	}
	converted, faults := style.NewConverter().Convert(v)
	switch {
	case len(faults) > 0:
	case converted.Type == vector.Decimal && converted.Layout == vector.Ints && converted.Scale == 0:
		d.Type = vector.Integer.String()
	default:
		d.Type = converted.Type.String()
	}
}

func (d *Description) sample(v *vector.Vector) {
	for i := 0; i < v.Len() && len(d.Values) < sampleValues; i++ {
		if v.IsMissing(i) {
			continue
		}
		if value := string(v.AppendPrinted(nil, i)); !slices.Contains(d.Values, value) {
			d.Values = append(d.Values, value)
		}
	}
}
