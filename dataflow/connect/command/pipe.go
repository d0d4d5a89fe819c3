package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"sync/atomic"

	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/format"
	"sluice/dataflow/staged"
)

// A Pipe takes records through a command in three steps: Collect, Execute and Output.
//
// What goes in and comes out waits in temporary files. So memory is flat, nothing can
// deadlock, the command never gets half its input, and no output of a failed one goes on.
// A step hands the next a ticket for its file, as one plan may run several times at once.
type Pipe struct {
	Command
	Object string
	// Input writes the records. It is nil if the command gets none.
	Input format.Target
	// Read reads the output. If it is nil, only the last words of that are kept.
	Read func(format.File) format.Source
	// Harmless lets it run where nothing may change.
	Harmless bool

	files   sync.Map // of *staged.Scratch, by ticket
	tickets atomic.Int64
}

// The answers of Collect and of Execute. A ticket is null where there is no file.
var (
	Collected = column.Layout{{Name: "ticket", Type: column.Integer.Type()}}
	Executed  = column.Layout{Collected[0], {Name: "last_words", Type: column.Text.Type()}}
)

// A spool is a temporary file with its ticket.
type spool struct {
	*staged.Scratch
	pipe   *Pipe
	ticket int64
}

func (p *Pipe) newSpool() (spool, error) {
	file, err := staged.NewScratch()
	if err != nil {
		return spool{}, err
	}
	s := spool{file, p, p.tickets.Add(1)}
	p.files.Store(s.ticket, file)
	return s, nil
}

func (s spool) Close() error {
	s.pipe.files.Delete(s.ticket)
	return s.Scratch.Close()
}

func (p *Pipe) file(ticket int64) *staged.Scratch {
	file, _ := p.files.Load(ticket)
	return file.(*staged.Scratch)
}

// Collect is the service that writes the command's input.
func (p *Pipe) Collect(context.Context, bool) (format.Session, error) { return p.newCollector() }

type collector struct {
	spool
	writer format.Writer
}

func (p *Pipe) newCollector() (*collector, error) {
	s, err := p.newSpool()
	if err != nil {
		return nil, err
	}
	writer, err := p.Input.Create(s, nil)
	if err != nil {
		s.Close()
		return nil, err
	}
	return &collector{s, writer}, nil
}

func (c *collector) Prepare(a *column.Arena, b *column.Batch) func() (format.Answer, error) {
	write, tickets := c.writer.Encode(a, b), a.Repeat(expr.Integer(c.ticket).Value, b.Len)
	return func() (format.Answer, error) { return format.Answer{Columns: []*column.Vector{tickets}}, write() }
}

func (c *collector) Finish() error { return c.writer.Finish() }
func (c *collector) Close() error  { return errors.Join(c.writer.Close(), c.spool.Close()) }

// Execute is the service that runs the command, for one record. With Input, that has the ticket from Collect.
func (p *Pipe) Execute(ctx context.Context, _ bool) (format.Session, error) {
	output, err := p.newSpool()
	if err != nil {
		return nil, err
	}
	return format.InTurn{Free: output.Close, Call: func(a *column.Arena, b *column.Batch) (format.Answer, error) {
		answer := format.Answer{Columns: []*column.Vector{a.Nulls(Executed[0].Type, 1), a.Nulls(Executed[1].Type, 1)}}
		if staged.WorkOf(ctx) == nil && !p.Harmless {
			answer.Warnings = []format.Fault{{Cause: "only a real run runs the command; if it changes nothing, say so with read_only: true"}}
			return answer, nil
		}
		var last Tail
		stdout := io.Writer(&last)
		if p.Read != nil {
			stdout = output
		}
		said, err := p.execute(ctx, b, stdout)
		if said != "" {
			answer.Warnings = []format.Fault{{Cause: fmt.Sprintf("%s succeeded, but wrote to its standard error: %s", p.Name(), said)}}
		}
		answer.Columns = []*column.Vector{a.Copy(expr.Integer(output.ticket).Value), a.Copy(expr.Text(last.String()).Value)}
		return answer, err
	}}, nil
}

func (p *Pipe) execute(ctx context.Context, b *column.Batch, stdout io.Writer) (said string, err error) {
	var stdin io.Reader
	if p.Input != nil {
		ticket := b.Columns[0].Values[0]
		if b.Columns[0].IsNull(0) { // no record came, but a header may be due
			empty, err := p.newCollector()
			if err != nil {
				return "", err
			}
			defer empty.Close()
			ticket = empty.ticket
		}
		file := p.file(ticket).File
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return "", err
		}
		stdin = file
	}
	said, err = p.Run(ctx, stdin, stdout)
	switch work := staged.WorkOf(ctx); {
	case p.Harmless || errors.As(err, new(notStarted)):
	case err == nil:
		work.Note(p.Object + " ran " + p.Name())
	default:
		work.Note(p.Object + " started " + p.Name() + ", which may have done part of its work")
	}
	return said, err
}

// Output is the source of what the command wrote, by the ticket from Execute.
func (p *Pipe) Output(names []string) format.Source {
	return format.SourceFunc(func(ctx context.Context, blockSize int) (format.Reader, error) {
		ticket, _ := strconv.ParseInt(names[0], 10, 64)
		file := p.file(ticket)
		size, err := file.Seek(0, io.SeekEnd)
		if err != nil || size == 0 {
			return format.Chain(0, nil), err
		}
		return p.Read(format.Held("the output of "+p.Name(), io.NewSectionReader(file, 0, size))).Open(ctx, blockSize)
	})
}
