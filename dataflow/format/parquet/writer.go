package parquet

import (
	"encoding/binary"
	"io"
	"runtime"
	"sync"

	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"golang.org/x/sync/errgroup"

	"sluice/dataflow/column"
)

// A row group ends at whichever of these comes first.
const (
	groupRows  = 120_000
	groupBytes = 16 << 20
)

const magic = "PAR1"

// A writer fills one row group while the last is being encoded and written.
type writer struct {
	out       io.Writer
	codec     compress.Codec
	footer    format.FileMetaData
	shredders sync.Pool

	filling, other []chunk
	rows, size     int
	flushing       errgroup.Group
	written        int64
}

func (w *writer) Encode(a *column.Arena, b *column.Batch) func() error {
	s := w.shredders.Get().(*shredder)
	s.shredAll(a, b)
	return func() error {
		defer w.shredders.Put(s)
		for i := 0; i < len(w.filling) && b.Len > 0; i++ {
			w.filling[i].add(&s.leaves[i])
			w.size += len(s.leaves[i].plain) + len(s.leaves[i].definitions)
		}
		if w.rows += b.Len; w.rows < groupRows && w.size < groupBytes {
			return nil
		}
		return w.flush()
	}
}

func (w *writer) flush() error {
	if err := w.flushing.Wait(); err != nil || w.rows == 0 {
		return err
	}
	full, rows := w.filling, int64(w.rows)
	w.filling, w.other, w.rows, w.size = w.other, w.filling, 0, 0
	w.flushing.Go(func() error { return w.writeGroup(full, rows) })
	return nil
}

func (w *writer) writeGroup(chunks []chunk, rows int64) error {
	var encoding errgroup.Group
	encoding.SetLimit(runtime.GOMAXPROCS(0))
	for i := range chunks {
		encoding.Go(func() error { return chunks[i].encode(w.codec) })
	}
	err := encoding.Wait()
	group := format.RowGroup{NumRows: rows, FileOffset: w.written, Ordinal: int16(min(len(w.footer.RowGroups), 1<<15-1))}
	for i := 0; i < len(chunks) && err == nil; i++ {
		meta := chunks[i].meta
		if meta.DataPageOffset > 0 {
			meta.DictionaryPageOffset = w.written
		}
		meta.DataPageOffset += w.written
		group.Columns = append(group.Columns, format.ColumnChunk{MetaData: meta})
		group.TotalByteSize, group.TotalCompressedSize = group.TotalByteSize+meta.TotalUncompressedSize, group.TotalCompressedSize+meta.TotalCompressedSize
		err = w.write(chunks[i].encoded)
	}
	w.footer.RowGroups, w.footer.NumRows = append(w.footer.RowGroups, group), w.footer.NumRows+rows
	return err
}

func (w *writer) write(data []byte) error {
	n, err := w.out.Write(data)
	w.written += int64(n)
	return err
}

func (w *writer) Finish() error {
	if err := w.flush(); err != nil {
		return err
	} else if err := w.flushing.Wait(); err != nil {
		return err
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &w.footer)
	if err != nil {
		return err
	}
	return w.write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...))
}

func (w *writer) Close() error { return w.flushing.Wait() }
