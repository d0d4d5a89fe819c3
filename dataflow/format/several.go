package format

import (
	"context"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"sluice/dataflow/column"
)

// Several reads files one after another, as one source.
type Several struct {
	// List is called when reading starts.
	List   func() ([]File, error)
	Source func(File) Source
}

// Open opens no file yet.
func (s Several) Open(ctx context.Context, blockSize int) (Reader, error) {
	files, err := s.List()
	if err != nil {
		return nil, err
	}
	r := &ahead{files: files, open: func(file File) (Reader, error) { return s.Source(file).Open(ctx, blockSize) }}
	r.Reader = Chain(len(files), r.take)
	return r, nil
}

// ahead is a chain that opens the next few small files while it reads one.
type ahead struct {
	Reader
	files []File
	open  func(File) (Reader, error)
	// opening has the files that come next, up to the first that is not small.
	opening []chan opened
}

type opened struct {
	reader Reader
	err    error
}

func (r *ahead) take(i int) (Reader, error) {
	for n := i + len(r.opening); len(r.files) > 1 && n < min(i+4*runtime.GOMAXPROCS(0), len(r.files)) && r.files[n].IsSmall(); n++ {
		done := make(chan opened, 1)
		r.opening = append(r.opening, done)
		go func() {
			reader, err := r.open(r.files[n])
			done <- opened{reader, err}
		}()
	}
	if len(r.opening) == 0 {
		return r.open(r.files[i])
	}
	next := <-r.opening[0]
	r.opening = r.opening[1:]
	return next.reader, next.err
}

func (r *ahead) Close() error {
	for _, done := range r.opening {
		if unread := <-done; unread.err == nil {
			unread.reader.Close()
		}
	}
	r.opening = nil
	return r.Reader.Close()
}

// Chain reads some readers in turn, each opened when its time has come.
func Chain(count int, open func(i int) (Reader, error)) Reader {
	return &chain{count: count, open: open, users: map[Reader]int{}}
}

type chain struct {
	count, done int
	open        func(i int) (Reader, error)
	current     Reader

	// A reader stays open while it is the current one, or one of its blocks is yet to be decoded.
	mutex sync.Mutex
	users map[Reader]int
}

func (c *chain) use(r Reader, change int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.users[r] += change; c.users[r] == 0 {
		delete(c.users, r)
		r.Close()
	}
}

func (c *chain) Next(a *column.Arena) (Block, error) {
	for ; c.done < c.count; c.done++ {
		if c.current == nil {
			next, err := c.open(c.done)
			if err != nil {
				c.done = c.count
				return nil, err
			}
			c.current = &struct{ Reader }{next} // so that it can be a key
			c.use(c.current, 1)
		}
		r := c.current
		block, err := r.Next(a)
		if err == nil {
			c.use(r, 1)
			return func() (Records, error) {
				defer c.use(r, -1)
				return block()
			}, nil
		} else if err != io.EOF { //nolint:errorlint // a wrapped EOF is a damaged file
			return nil, err
		}
		c.use(r, -1)
		c.current = nil
	}
	return nil, io.EOF
}

func (c *chain) Progress() float64 {
	done := float64(c.done)
	if c.current != nil {
		done += c.current.Progress()
	}
	return done / float64(max(c.count, 1))
}

func (c *chain) Close() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for r := range c.users {
		r.Close()
	}
	clear(c.users)
	return nil
}

// Changed is a source whose records are changed as they are decoded, if a block has any.
type Changed struct {
	Source
	Change func(*column.Arena, *Records)
}

// Open opens the source.
func (c Changed) Open(ctx context.Context, blockSize int) (Reader, error) {
	r, err := c.Source.Open(ctx, blockSize)
	if err != nil {
		return nil, err
	}
	return changedReader{r, c.Change}, nil
}

type changedReader struct {
	Reader
	change func(*column.Arena, *Records)
}

func (r changedReader) Next(a *column.Arena) (Block, error) {
	block, err := r.Reader.Next(a)
	return func() (Records, error) {
		records, err := block()
		if records.Batch.Len > 0 {
			r.change(a, &records)
		}
		return records, err
	}, err
}

// Widened gives the records of one file's layout that of several files, which was made by Merge.
func Widened(source Source, own, all column.Layout) Source {
	return Changed{source, func(a *column.Arena, records *Records) {
		b, columns := &records.Batch, make([]*column.Vector, len(all))
		for i, c := range MatchNames(all, own.Names()) {
			if c < 0 {
				columns[i] = a.Nulls(all[i].Type, b.Len)
			} else {
				columns[i] = column.Conversion{To: all[i].Type}.Apply(a, b.Columns[c], nil) // this only adds fields
			}
		}
		b.Columns = columns
	}}
}

// Merge returns a layout that holds the values of two, with fields matched as a
// header's names are. Where no other type holds both, it is text.
func Merge(all, next column.Layout) column.Layout {
	merged := slices.Clone(all)
	for i, at := range MatchNames(next, all.Names()) {
		if at < 0 {
			merged = append(merged, next[i])
		} else {
			merged[at] = mergeField(merged[at], next[i])
		}
	}
	return merged
}

// lift makes a single value the only item, or the own text, of another file's nested type.
func lift(f column.Field, other column.Type) column.Field {
	own := slices.IndexFunc(other.Fields(), func(f column.Field) bool { return f.Path == column.SelfPath })
	switch {
	case f.Type.Kind == column.Member && other.Kind == column.Collection:
		f.Type = f.Type.Collection()
	case !f.Type.Kind.IsNested() && !f.Empty && own >= 0:
		f.Type, f.Format = other.WithFields(column.Layout{{Name: other.Fields()[own].Name, Type: f.Type, Format: f.Format, Path: column.SelfPath}}), ""
	}
	return f
}

func mergeField(a, b column.Field) column.Field {
	a, b = lift(a, b.Type), lift(b, a.Type)
	common, ok := column.ExactCommon(a.Type, b.Type)
	switch {
	case b.Empty:
	case a.Empty:
		b.Name = a.Name
		return b
	case a.Type.Kind == b.Type.Kind && a.Type.Kind.IsNested():
		a.Type = a.Type.WithFields(Merge(a.Type.Fields(), b.Type.Fields()))
	case !ok || !signsAgree(a, b):
		a.Type, a.Format = column.Text.Type(), ""
	default:
		if a.Type = common; a.Format == "" || signOf(b) != "" {
			a.Format = b.Format
		}
	}
	return a
}

// signOf is the currency or the percent sign in a number's format.
func signOf(f column.Field) string {
	if !f.Type.Kind.IsNumber() {
		return ""
	}
	return strings.Trim(f.Format, "#0.,'’ ")
}

// signsAgree holds for the numbers that one column could have: no two currencies, and no percentages among others.
func signsAgree(a, b column.Field) bool {
	x, y := signOf(a), signOf(b)
	return x == y || x+y != "%" && (x == "" || y == "")
}

// Adopt returns one file's fields, in its own spelling, with the types that Merge gave them.
func Adopt(own, all column.Layout) column.Layout {
	own = slices.Clone(own)
	for i, at := range MatchNames(own, all.Names()) {
		own[i] = lift(own[i], all[at].Type)
		switch field, to := &own[i], all[at]; {
		case field.Empty:
			field.Type, field.Format = to.Type, to.Format
		case to.Type.Kind.IsNested():
			fields := Adopt(field.Type.Fields(), to.Type.Fields())
			for j, at := range MatchNames(fields, to.Type.Fields().Names()) {
				if name := to.Type.Fields()[at].Name; name != fields[j].Name && fields[j].Path == "" {
					fields[j].Path = fields[j].Name
				}
				fields[j].Name = to.Type.Fields()[at].Name
			}
			field.Type = to.Type.WithFields(fields)
		case to.Type.Kind == column.Text:
			field.Type, field.Format = to.Type, ""
		default:
			field.Type = to.Type
		}
	}
	return own
}

// Differences lists the fields of several files that one does not have, and those of
// its own that became text, at any depth and by their dotted names.
func Differences(own, all column.Layout) (lacking []string, retyped column.Layout) {
	var compare func(own, all column.Layout, within string)
	compare = func(own, all column.Layout, within string) {
		for i, c := range MatchNames(all, own.Names()) {
			switch to := all[i]; {
			case c < 0:
				lacking = append(lacking, within+to.Name)
			case own[c].Empty || own[c].Type == to.Type:
			case to.Type.Kind == column.Text:
				retyped = append(retyped, column.Field{Name: within + to.Name, Type: own[c].Type, Format: own[c].Format})
			case to.Type.Kind.IsNested():
				compare(lift(own[c], to.Type).Type.Fields(), to.Type.Fields(), within+to.Name+".")
			}
		}
	}
	compare(own, all, "")
	return lacking, retyped
}
