package delimited

import (
	"fmt"
	"io"
	"testing"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

func orders(b *testing.B) Source {
	file := []byte("id,customer,day,price,note\n")
	for i := range 500_000 {
		file = fmt.Appendf(file, "%d,Zoë O'Neil %d,2024-%02d-%02d,%d.%02d,\"note, ref %d\"\n", i, i%977, 1+i%12, 1+i%28, i%500, i%100, 7*i)
	}
	b.SetBytes(int64(len(file)))
	return Source{Table: format.Table{File: format.File{Path: formattest.File(b, file)}, Layout: formattest.Layout("id:integer, customer, day:date, price:decimal(2), note")}}
}

func BenchmarkRead(b *testing.B) {
	for source := orders(b); b.Loop(); {
		formattest.Fails(b, formattest.Each(b, source, format.BlockSize, func(*column.Arena, format.Records) {}), "")
	}
}

func BenchmarkReadAndWrite(b *testing.B) {
	for source := orders(b); b.Loop(); {
		w, err := Target{Layout: source.Layout}.Create(io.Discard, nil)
		formattest.Fails(b, err, "")
		formattest.Fails(b, formattest.Each(b, source, format.BlockSize, func(a *column.Arena, r format.Records) {
			formattest.Fails(b, w.Encode(a, &r.Batch)(), "")
		}), "")
	}
}
