package engine

// Spilling is three things. A spool is pages of rows, which go to a temporary file. A scatter
// deals records out to spools by their keys. A merge brings sorted spools back into one order.

import (
	"slices"
	"sync"

	"sluice/dataflow/column"
	"sluice/dataflow/staged"
)

// A spillFile takes the pages of one step, and is safe for concurrent use.
type spillFile struct {
	tape     staged.Tape
	fetching sync.WaitGroup
	owner    *step
}

func (f *spillFile) write(data []byte) (at int64, err error) {
	f.owner.run.tally.spilled.Add(int64(len(data)))
	at, err = f.tape.Add(data)
	return at, f.owner.failed(staged.ScratchError(err))
}

func (f *spillFile) close() {
	f.fetching.Wait()
	f.tape.Close()
}

// A slip stands for a page of a spool, wherever that is.
type slip struct {
	kept       *page // nil once it is in the file
	at         int64
	rows, size int32
	marked     bool
}

func slipOf(p page) slip {
	return slip{kept: &p, rows: int32(len(p.starts)), size: int32(len(p.bytes)), marked: p.marked}
}

// memory is the bytes that the page takes when it is read.
func (s slip) memory() int { return int(s.size) + 4*int(s.rows) }

// put moves a whole page to the file. Its rows say themselves where they end.
func (f *spillFile) put(s *slip) (err error) {
	s.at, err = f.write(s.kept.bytes[:s.size-column.Slack])
	s.kept = nil
	return err
}

// A pager reads pages in order, each while the one before it is in use.
type pager struct {
	file *spillFile
	// slips are those of the pages that are yet to come.
	slips []slip
	ahead func() (page, error)
}

func (p *pager) next() (page, error) {
	if p.ahead == nil {
		p.ahead = p.file.fetch(p.slips[0])
	}
	get := p.ahead
	if p.slips, p.ahead = p.slips[1:], nil; len(p.slips) > 0 {
		p.ahead = p.file.fetch(p.slips[0])
	}
	return get()
}

func (f *spillFile) fetch(s slip) func() (page, error) {
	get := sync.OnceValues(func() (page, error) { return f.get(s) })
	if s.kept == nil {
		f.fetching.Go(func() { _, _ = get() })
	}
	return get
}

func (f *spillFile) get(s slip) (page, error) {
	if s.kept != nil {
		return *s.kept, nil
	}
	p := page{bytes: make([]byte, s.size), starts: make([]uint32, s.rows), marked: s.marked}
	if err := f.read(s, p.bytes); err != nil {
		return page{}, err
	}
	for i, at := 0, 0; i < len(p.starts); i++ {
		p.starts[i] = uint32(at)
		_, at = cellAt(p.bytes, at)
	}
	return p, nil
}

// read copies a page's rows to the start of data.
func (f *spillFile) read(s slip, data []byte) error {
	if s.kept != nil {
		copy(data, s.kept.bytes[:s.size-column.Slack])
		return nil
	}
	return f.owner.failed(staged.ScratchError(f.tape.Read(data[:s.size-column.Slack], s.at)))
}

// A spool is rows in the order of their arrival. Those of a run also have keys, which are in order.
type spool struct {
	file  *spillFile
	slips []slip
	// account, if it is set, lets the pages stay in memory for as long as they fit.
	account *account
	open    page
	size    int
	rows    int
}

// addPage takes whole pages, and add single rows. A spool gets only one or the other.
func (s *spool) addPage(p page) (err error) {
	if len(p.starts) == 0 {
		return nil
	}
	s.slips = append(s.slips, slipOf(p))
	s.size, s.rows = s.size+s.slips[len(s.slips)-1].memory(), s.rows+len(p.starts)
	if s.account != nil && s.account.hold(s.size) {
		return nil
	}
	for i := len(s.slips) - 1; i >= 0 && s.slips[i].kept != nil && err == nil; i-- {
		err = s.file.put(&s.slips[i])
	}
	s.free()
	return err
}

// drop forgets its first pages.
func (s *spool) drop(pages int) {
	for _, slip := range s.slips[:pages] {
		s.size, s.rows = s.size-slip.memory(), s.rows-int(slip.rows)
	}
	clear(s.slips[:pages])
	if s.slips = s.slips[pages:]; s.account != nil {
		s.account.hold(s.size)
	}
}

// free gives back the memory that its pages had, or that they have until they are dropped.
func (s *spool) free() {
	if s.account != nil {
		s.account.hold(0)
	}
	s.account = nil
}

func (s *spool) add(row []byte, marked bool, pageSize int) error {
	p := &s.open
	if p.bytes == nil {
		p.bytes = make([]byte, 0, pageSize+pageSize/4)
	}
	p.starts, p.bytes, p.marked = append(p.starts, uint32(len(p.bytes))), append(p.bytes, row...), p.marked || marked
	if len(p.bytes)+4*len(p.starts) < pageSize {
		return nil
	}
	return s.flush()
}

func (s *spool) flush() error {
	p := s.open
	p.bytes = append(p.bytes, make([]byte, column.Slack)...)
	s.open = page{bytes: p.bytes[:0], starts: p.starts[:0]}
	return s.addPage(p)
}

// end follows the last add.
func (s *spool) end() error {
	err := s.flush()
	s.open = page{}
	return err
}

// part is some of its pages.
func (s *spool) part(from, to int) *spool { return &spool{file: s.file, slips: s.slips[from:to]} }

// pageByPage is the size of block at which pages in memory are not copied.
const pageByPage = 0

// replay is a feed of its rows, which have the cells of a store's.
func (s *spool) replay(like *store, blockSize int, deliver func(*worker, chunk) error) feed {
	var ends []int
	for i, size := 0, 0; i < len(s.slips); i++ {
		if size += int(s.slips[i].size) + 8*int(s.slips[i].rows); size >= blockSize || i == len(s.slips)-1 {
			ends, size = append(ends, i+1), 0
		}
	}
	starts := slices.Concat([]int{0}, ends)
	return ranges(len(ends), 1, func(w *worker, block, _ int) error {
		b, err := s.load(&w.arena, like.shape, s.slips[starts[block]:ends[block]])
		if err != nil {
			return err
		}
		return deliver(w, chunk{Batch: b, last: true})
	})
}

// load returns all the rows of some pages.
func (s *spool) load(a *column.Arena, like shape, slips []slip) (column.Batch, error) {
	if len(slips) == 1 && slips[0].kept != nil {
		return like.loadPage(a, *slips[0].kept), nil
	}
	buffer, rows, marked := a.Buffer(), 0, false
	for _, slip := range slips {
		at := len(*buffer)
		*buffer = slices.Grow(*buffer, int(slip.size))[:at+int(slip.size)-column.Slack]
		if err := s.file.read(slip, (*buffer)[at:]); err != nil {
			return column.Batch{}, err
		}
		rows, marked = rows+int(slip.rows), marked || slip.marked
	}
	u := unpacker{a, (*buffer)[:len(*buffer)+column.Slack], a.Vector(column.Integer.Type(), rows).Values}
	for i, at := 0, 0; i < rows; i++ {
		var first int
		first, at = cellAt(u.data, at)
		u.cursors[i] = int64(first)
	}
	return like.unpack(u, marked, like.columns, like.origins), nil
}
