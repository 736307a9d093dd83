package main

import "fmt"

// A goal says how a workload's figures fall short, or nothing if they do not.
// A figure that was not measured is NaN, which meets no goal.
type goal func(figures) string

func atMost(value, limit float64, format string, args ...any) string {
	if value <= limit {
		return ""
	}
	return fmt.Sprintf(format, args...) + fmt.Sprintf(" is %.2f, over %.2f", value, limit)
}

func beatsPeers(least float64) goal { return variantBeatsPeers(ours, least) }

func variantBeatsPeers(name string, least float64) goal {
	return func(f figures) string {
		if ratio := f.fastest(peerField).seconds() / f.of(name).seconds(); !(ratio >= least) {
			return fmt.Sprintf("%s is %.2fx the fastest peer, under %gx", name, ratio, least)
		}
		return ""
	}
}

func leanest(f figures) string {
	return atMost(f.of(ours).mebibytes()/f.leanest(peerField).mebibytes(), 1, "peak memory over the leanest peer's")
}

func nearBestStrategy(limit float64) goal {
	return func(f figures) string { return timeRatio(ours, f.fastest(strategyField).Name, limit)(f) }
}

func timeRatio(name, base string, limit float64) goal {
	return func(f figures) string {
		return atMost(f.of(name).seconds()/f.of(base).seconds(), limit, "time of %s over %s", name, base)
	}
}

func peakRatio(name, base string, limit float64) goal {
	return func(f figures) string {
		return atMost(f.of(name).mebibytes()/f.of(base).mebibytes(), limit, "peak memory of %s over %s", name, base)
	}
}

func peakUnder(name string, mebibytes float64) goal {
	return func(f figures) string { return atMost(f.of(name).mebibytes(), mebibytes, "peak MiB of %s", name) }
}
