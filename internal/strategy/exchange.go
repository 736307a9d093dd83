package strategy

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/groupby-dev/groupby/internal/parallel"
	"github.com/groupby-dev/groupby/internal/strategy/index"
)

// exchange makes each worker the owner of some keys, and carries rows to it.
//
// An owner folds what is in its inbox whenever it comes by with a batch. Since
// it may never come again, a sender that finds the inbox full folds it in the
// owner's stead. So nobody waits for a worker that is not at work, inboxes are
// bounded, and a run that fails leaves nothing to stop.
type exchange struct {
	budget  budget
	owners  []owner
	parcels sync.Pool
}

type owner struct {
	inboxLock sync.Mutex
	inbox     []*parcel
	waiting   int // bytes in the inbox

	// foldLock guards the rest. It is taken before inboxLock.
	foldLock sync.Mutex
	opened   []*parcel
	table    *Table
	spread   *Table // for heavy keys, which are another's
	rows     []uint32
	selected Selection
}

// parcel is rows on their way to one owner or, if they are mixed, to all.
type parcel struct {
	copied
	kind   parcelKind
	unread atomic.Int32
}

type parcelKind int

const (
	ownedKeys parcelKind = iota
	spreadKeys
	mixedKeys
)

// inboxBytes is several batches, so that an owner at work is seldom stood in for.
const inboxBytes = 2 << 20

func newExchange(config *Config) *exchange {
	e := &exchange{budget: budget{config: config}, owners: make([]owner, config.Workers)}
	e.parcels.New = func() any { return new(parcel) }
	for i := range e.owners {
		e.owners[i].table, e.owners[i].spread = e.budget.newTable(new(index.Hash)), e.budget.newTable(new(index.Hash))
	}
	return e
}

// pack copies an encoded batch, for so many owners.
func (e *exchange) pack(batch *Batch, kind parcelKind, owners int) *parcel {
	p := e.parcels.Get().(*parcel)
	p.clear()
	p.append(batch)
	p.kind = kind
	p.unread.Store(int32(owners))
	return p
}

func (e *exchange) post(to int, p *parcel) error {
	config, o := e.budget.config, &e.owners[to]
	o.inboxLock.Lock()
	o.inbox, o.waiting = append(o.inbox, p), o.waiting+p.size()
	full := o.waiting > min(cmp.Or(config.TableGroups, inboxBytes), config.WorkerBytes/8)
	o.inboxLock.Unlock()
	if !full {
		return nil
	}
	return e.drain(to)
}

// drain folds all that is in an owner's inbox.
func (e *exchange) drain(number int) error {
	o := &e.owners[number]
	o.foldLock.Lock()
	defer o.foldLock.Unlock()
	o.inboxLock.Lock()
	o.opened, o.inbox, o.waiting = o.inbox, o.opened[:0], 0
	o.inboxLock.Unlock()
	for _, p := range o.opened {
		table, batch := o.table, &p.Batch
		switch p.kind {
		case spreadKeys:
			table = o.spread
		case mixedKeys:
			o.rows = ownedRows(o.rows, batch.Keys, number, len(e.owners))
			batch = o.selected.Select(batch, o.rows)
		}
		if err := table.Fold(batch); err != nil {
			return err
		}
		if p.unread.Add(-1) == 0 {
			e.parcels.Put(p)
		}
	}
	return nil
}

// eachOwner visits the owners in parallel.
func (e *exchange) eachOwner(ctx context.Context, visit func(owner int) error) error {
	return parallel.Each(ctx, len(e.owners), len(e.owners), func(_ context.Context, _, owner int) error { return visit(owner) })
}

// Finish needs no merge: no key has two owners.
func (e *exchange) Finish(ctx context.Context, emit Emit) error {
	return e.eachOwner(ctx, func(number int) error {
		o := &e.owners[number]
		if err := e.drain(number); err != nil || o.table.Len() == 0 {
			return err
		}
		defer func() { o.table = nil }()
		return emit(number, o.table)
	})
}
