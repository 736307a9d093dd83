package expr

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/groupby-dev/groupby/internal/convert"
	"github.com/groupby-dev/groupby/internal/reader/scan"
	"github.com/groupby-dev/groupby/internal/vector"
)

func BenchmarkEval(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	data := table{names: []string{"amt", "qty", "region", "day", "ts", "long"}, columns: vector.Resized(nil, 6)}
	for range scan.BatchRows {
		moment := time.Unix(1.7e9+r.Int64N(6e7), 0).UTC()
		for i, text := range []string{
			fmt.Sprintf("%.2f", 100*r.Float64()), fmt.Sprint(r.IntN(10)), fmt.Sprint("Region", r.IntN(50)),
			moment.Format(time.DateOnly), moment.Format(time.RFC3339), fmt.Sprint(30 * r.NormFloat64()),
		} {
			data.columns[i].AppendBytes([]byte(text))
		}
	}
	for _, text := range []string{
		"amt * qty", "amt + 1", "amt / qty", "round(amt, 1)", "bin(amt, 10)", "amt > 50", "region = 'Region7' and amt > 50",
		"if(qty > 4, amt, 0) * 2", "month(day)", "hour(ts)", "lower(region)", "substr(region, 1, 7)", "region like '%n1%'",
		"extract(region, '[0-9]+')", "long > 0.5", "long * amt", "long + amt", "long / amt", "round(long, 2)", "bin(long, 10)",
	} {
		b.Run(text, func(b *testing.B) {
			program := NewProgram(must(time.LoadLocation("Europe/Berlin")), convert.Options{})
			must(program.Add(must(Parse(text, data.names)), vector.AsWritten))
			inputs, evaluator := must(data.read(program.Inputs())), program.NewEvaluator()
			for b.Loop() {
				must(evaluator.Eval(inputs, scan.BatchRows))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*scan.BatchRows), "ns/row")
		})
	}
}
