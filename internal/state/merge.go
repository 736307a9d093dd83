package state

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/groupby-dev/groupby/internal/engine"
	"github.com/groupby-dev/groupby/internal/key"
	"github.com/groupby-dev/groupby/internal/usage"
	"github.com/groupby-dev/groupby/internal/vector"
)

// A Merge is states that have been found fit to merge. Their groups are read
// by Write or Save.
type Merge struct {
	// Job is the states' query, with its columns named as in the first of them.
	Job     *engine.Job
	states  []*saved
	lineage lineage
	files   files
}

// Open reads the headers of the states at some paths, where "-" is stdin. The
// caller closes the Merge.
func Open(added, subtracted []string, tempDir string) (*Merge, error) {
	m := &Merge{files: files{tempDir: tempDir}}
	for i, path := range slices.Concat(added, subtracted) {
		states, err := m.files.read(path)
		if err == nil {
			err = m.include(states, i >= len(added))
		}
		if err != nil {
			m.Close()
			return nil, err
		}
	}
	return m, nil
}

// Close closes the files.
func (m *Merge) Close() { m.files.close() }

func (m *Merge) include(states []*saved, subtracted bool) error {
	if m.lineage.byID == nil {
		m.lineage.byID = map[signedID]*listedRun{}
	}
	for _, s := range states {
		s.subtracted, m.states = subtracted, append(m.states, s)
		if err := m.checkQuery(s); err != nil {
			return err
		}
		if subtracted {
			if names := m.Job.Irreversible(); names != nil {
				return fmt.Errorf("cannot subtract %s: rows cannot be taken out of %s", s.name, abridge(names, usage.Quote))
			}
		}
		if err := m.lineage.include(s); err != nil {
			return err
		}
	}
	return nil
}

// checkQuery takes the query of the first state, and holds the others to it.
func (m *Merge) checkQuery(s *saved) error {
	parsed, err := s.Query.parse()
	if err == nil && m.Job == nil {
		if m.Job, err = engine.NewJob(parsed); err == nil {
			err = m.Job.CheckMergeable()
		}
	}
	if err != nil {
		return s.blame(fmt.Errorf("its query is not valid: %s", err.Error())) // not wrapped: the call was right
	}
	first := m.states[0]
	if own, wanted := s.Query.describe(parsed), first.Query.describe(m.Job.Query); own != wanted && s.Query.respelled(first.Query.Columns) != wanted {
		return fmt.Errorf("%s is of another query than %s\n%[1]s: %[3]s\n%[2]s: %[4]s", s.name, first.name, usage.Quote(own), usage.Quote(wanted))
	}
	if !slices.Equal(s.Accumulators, m.Job.Plan().SavedNames()) || len(s.Observed) != m.Job.Columns() ||
		slices.ContainsFunc(s.frames, func(f frame) bool { return int(f.section) >= m.Job.Sections() }) {
		return s.blame(malformed("its columns are not those of its query"))
	}
	return nil
}

// Write merges the states into their result.
func (m *Merge) Write(ctx context.Context, way Way, resources *engine.Resources, target *engine.Target) error {
	if err := m.lineage.checkRepeatedShards(); err != nil {
		return err
	}
	if err := m.lineage.checkMissingShards(); err != nil {
		return err
	}
	buckets, err := m.lineage.sharedBuckets()
	if err == nil && !buckets.isAll() {
		err = m.narrow(target, buckets)
	}
	if err != nil {
		return err
	}
	grouping, err := m.group(ctx, way, resources, false)
	if err == nil {
		_, err = grouping.Write(ctx, target)
	}
	return err
}

// narrow fits a target to states that hold only some keys.
func (m *Merge) narrow(target *engine.Target, buckets Buckets) error {
	if needs := m.Job.NeedsAllGroups(target.Shape); needs != nil {
		return fmt.Errorf("the states hold only %s, and all groups are needed for %s; merge each bucket with --partial, and then those states together",
			describeBuckets(buckets), strings.Join(needs, " and "))
	}
	// With no key there is one group, and the other buckets must not show it as empty.
	if len(m.Job.Query.Keys) == 0 && !slices.Contains(buckets.Held, key.Owner(key.HashView(vector.View{}, nil), buckets.Of)) {
		target.Shape.Limit = 0
	}
	if len(buckets.Held) > 1 {
		target.Note(fmt.Sprintf("the states hold only %s, so the result has only the keys of those", describeBuckets(buckets)))
	}
	return nil
}

// Save merges the states into one for each output. Shards and buckets may be
// missing, since the new state says so in turn.
func (m *Merge) Save(ctx context.Context, way Way, resources *engine.Resources, outputs []io.Writer) error {
	if err := m.lineage.checkRepeatedShards(); err != nil {
		return err
	}
	if last := m.states[len(m.states)-1]; last.subtracted {
		if _, err := m.lineage.sharedBuckets(); err != nil {
			return err
		}
	}
	grouping, err := m.group(ctx, way, resources, true)
	if err != nil {
		return err
	}
	return Contents{Query: m.states[0].Query, Runs: m.lineage.list(), Job: m.Job, Grouping: grouping}.Write(ctx, outputs)
}

// group returns a grouping that will give the groups of all states.
func (m *Merge) group(ctx context.Context, way Way, resources *engine.Resources, exporting bool) (*engine.Grouping, error) {
	grouping := engine.NewGrouping(m.Job, resources, exporting)
	frames := make([][]*frame, m.Job.Sections())
	for _, s := range m.states {
		seen, err := s.seen()
		if err != nil {
			return nil, s.blame(err)
		}
		grouping.Assume(seen)
		for i, f := range s.frames {
			frames[f.section] = append(frames[f.section], &s.frames[i])
		}
	}
	for i, section := range sectionsOf(m.Job, grouping) {
		if err := way(ctx, grouping, section, frames[i]); err != nil {
			return nil, err
		}
	}
	return grouping, nil
}
