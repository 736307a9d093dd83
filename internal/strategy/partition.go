package strategy

import "github.com/groupby-dev/groupby/internal/key"

// partitionScan shows every batch to every owner.
type partitionScan struct{ *exchange }

func newPartitionScan(config *Config) Strategy { return partitionScan{newExchange(config)} }

func (s partitionScan) Add(worker int, batch *Batch) error {
	batch.Encode(s.budget.config)
	p := s.pack(batch, mixedKeys, len(s.owners))
	for to := range s.owners {
		if err := s.post(to, p); err != nil {
			return err
		}
	}
	return s.drain(worker)
}

// partitioning sends each row to the owner of its key.
type partitioning struct {
	*exchange
	senders []sender
}

// sender is one worker's scratch space for dividing a batch.
type sender struct {
	rows     [][]uint32 // for each owner
	selected Selection
}

func newPartitioning(config *Config) Strategy { return partitioned(config) }

func partitioned(config *Config) *partitioning {
	p := &partitioning{exchange: newExchange(config), senders: make([]sender, config.Workers)}
	for i := range p.senders {
		p.senders[i].rows = make([][]uint32, config.Workers)
	}
	return p
}

func (p *partitioning) Add(worker int, batch *Batch) error {
	rows := p.senders[worker].rows
	for row, hash := range batch.Encode(p.budget.config).Hashes {
		to := key.Owner(hash, len(rows))
		rows[to] = append(rows[to], uint32(row))
	}
	if err := p.send(worker, batch, rows, ownedKeys); err != nil {
		return err
	}
	return p.drain(worker)
}

// send posts each owner its rows of a batch, and empties the lists of them.
func (p *partitioning) send(worker int, batch *Batch, rows [][]uint32, kind parcelKind) error {
	for to, own := range rows {
		if rows[to] = own[:0]; len(own) == 0 {
			continue
		}
		if err := p.post(to, p.pack(p.senders[worker].selected.Select(batch, own), kind, 1)); err != nil {
			return err
		}
	}
	return nil
}
