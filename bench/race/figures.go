package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"slices"
)

// A figure is what was measured of one entrant on one workload.
type figure struct {
	Name    string    `json:"name"`
	Field   field     `json:"field,omitempty"`
	Seconds []float64 `json:"seconds,omitempty"`
	Peak    int64     `json:"peak_bytes,omitempty"`
	Failure string    `json:"failure,omitempty"`
	Saved   bool      `json:"saved,omitempty"` // from an earlier race than the figures beside it
}

func (f figure) finished() bool { return len(f.Seconds) > 0 && f.Failure == "" }

// seconds is the median time.
func (f figure) seconds() float64 {
	if !f.finished() {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(f.Seconds))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// mebibytes is the highest resident size of any run.
func (f figure) mebibytes() float64 {
	if !f.finished() {
		return math.NaN()
	}
	return float64(f.Peak) / (1 << 20)
}

type figures []figure

func (all figures) of(name string) figure {
	for _, f := range all {
		if f.Name == name {
			return f
		}
	}
	return figure{}
}

func (all figures) fastest(in field) figure { return all.least(in, figure.seconds) }
func (all figures) leanest(in field) figure { return all.least(in, figure.mebibytes) }

func (all figures) least(in field, measure func(figure) float64) figure {
	var best figure
	for _, f := range all {
		if f.Field == in && f.finished() && (!best.finished() || measure(f) < measure(best)) {
			best = f
		}
	}
	return best
}

// ratio is the fastest peer's time over ours.
func (all figures) ratio() float64 { return all.fastest(peerField).seconds() / all.of(ours).seconds() }

// results are the latest figures of every workload that has been raced.
type results struct {
	Setup     string             `json:"setup"`
	Workloads map[string]figures `json:"workloads"`
}

func loadResults(path string) (results, error) {
	r := results{Workloads: map[string]figures{}}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err != nil {
		return r, err
	}
	return r, json.Unmarshal(text, &r)
}

func (r results) save(path string) error {
	text, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o644)
}
