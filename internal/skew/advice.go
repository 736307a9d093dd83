package skew

import (
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"
)

// Loads as multiples of an even share: up to the first is not worth acting on,
// and from the second on most of the cluster waits for one worker.
const (
	tolerable = 1.25
	severe    = 2.0
)

// overload returns rows as a multiple of the least that the busiest worker could have.
func overload(rows int64, evenShare float64) float64 {
	return float64(rows) / max(1, math.Ceil(evenShare))
}

func (l *load) isSkewed() bool { return overload(l.BusiestRows, l.EvenShare) > tolerable }

func (l *load) times(rows int64) string { return times(rows, l.EvenShare) }

func (r *keyReport) advise() string {
	if r.Rows == 0 {
		return "Nothing to do: there are no rows."
	}
	var sentences []string
	if !r.isSkewed() {
		sentences = append(sentences, fmt.Sprintf("Nothing to do: the busiest worker has %s an even share.", r.times(r.BusiestRows)))
	} else {
		sentences = r.remedies()
	}
	if r.Unfiltered != nil && r.isSkewed() {
		sentences = append(sentences, r.blame())
	}
	if r.Join != nil {
		sentences = append(sentences, r.Join.advise())
	}
	return strings.Join(sentences, " ")
}

func (r *keyReport) remedies() []string {
	byValue := r.Plans.ValueSalted
	if byValue == nil {
		return []string{r.remedyByKey()}
	}
	value, left := label(r.values, maxLabelWidth), overload(byValue.BusiestRows, r.EvenShare)
	if left <= max(tolerable, overload(r.Plans.Salted.BusiestRows, r.EvenShare)) {
		return []string{fmt.Sprintf("Salt by value: sending rows by key and %s takes the busiest worker from %s to %s an even share, and distinct counts then simply add.",
			value, r.times(r.BusiestRows), r.times(byValue.BusiestRows))}
	}
	return []string{r.remedyByKey(), fmt.Sprintf("Salting by value is useless here: one repeated value of %s, or a few, would still give a worker %s an even share.",
		value, r.times(byValue.BusiestRows))}
}

func (r *keyReport) remedyByKey() string {
	salted, combined := r.Plans.Salted, r.Plans.Combined
	salting := fmt.Sprintf("spreading %s takes the busiest worker from %s to %s an even share",
		count(len(r.HeavyKeys), "heavy key"), r.times(r.BusiestRows), r.times(salted.BusiestRows))
	combining := fmt.Sprintf("Aggregate first: that shuffles about %s rows instead of %s.", humanize.Comma(combined.ShuffledRows), humanize.Comma(r.Rows))
	saltingHelps := float64(salted.BusiestRows)*1.1 < float64(r.BusiestRows)
	switch {
	case saltingHelps && 2*combined.ShuffledRows <= r.Rows:
		return combining + " Where rows must stay whole, as in a join, salt: " + salting + "."
	case saltingHelps:
		return "Salt: " + salting + "."
	case 2*combined.ShuffledRows <= r.Rows:
		return combining + " Salting would not help: the load comes from keys that happen to share a worker."
	}
	return "Nothing to do: with so few rows for each worker, the load is uneven by chance."
}

// blame tells skew in the data from skew in the query.
func (r *keyReport) blame() string {
	all := r.Unfiltered
	where := "in the data"
	if !all.isSkewed() || overload(r.BusiestRows, r.EvenShare) >= severe*overload(all.BusiestRows, all.EvenShare) {
		where = "in the query"
	}
	return fmt.Sprintf("The skew is %s: without the filter the busiest worker has %s an even share.", where, all.times(all.BusiestRows))
}
