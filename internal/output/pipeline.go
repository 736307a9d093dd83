package output

import "sync/atomic"

// maxRunning bounds a pipeline's memory. By then the one stream that it feeds is the limit.
const maxRunning = 32

// A job is a part of the output that is slow to encode. Jobs are reused.
type job interface {
	// encode runs beside other jobs.
	encode() error
	// write runs after the write of the job before.
	write() error
}

// pipeline encodes as many jobs at once as there are workers, and writes them in order.
type pipeline[J job] struct {
	workers *atomic.Int32
	newJob  func() J
	running []runningJob[J]
}

type runningJob[J job] struct {
	job     J
	encoded chan error
}

// swap starts a job, and returns another to fill.
func (p *pipeline[J]) swap(full J) (J, error) {
	p.start(full)
	if len(p.running) <= min(int(p.workers.Load()), maxRunning) {
		return p.newJob(), nil
	}
	return p.writeOldest()
}

func (p *pipeline[J]) start(full J) {
	encoded := make(chan error, 1)
	go func() { encoded <- full.encode() }()
	p.running = append(p.running, runningJob[J]{full, encoded})
}

func (p *pipeline[J]) writeOldest() (J, error) {
	oldest := p.running[0]
	p.running = p.running[1:]
	if err := <-oldest.encoded; err != nil {
		return oldest.job, err
	}
	return oldest.job, oldest.job.write()
}

// drain writes every job that was started.
func (p *pipeline[J]) drain() error {
	for len(p.running) > 0 {
		if _, err := p.writeOldest(); err != nil {
			return err
		}
	}
	return nil
}
