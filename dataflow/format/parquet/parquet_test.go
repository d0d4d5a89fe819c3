package parquet

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
	"sluice/dataflow/format/nest/nesttest"
)

func TestMain(m *testing.M) {
	formattest.Seed()
	goleak.VerifyTestMain(m)
}

func sourceOf(t testing.TB, file []byte, o Options) (Source, error) {
	source := Source{File: format.File{Path: formattest.File(t, file)}, Options: o}
	proposal, err := source.Propose()
	source.Layout = proposal.Layout
	return source, err
}

func TestEveryTypeComesBack(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		d := formattest.Drawing{T: r, Parquet: true, Text: rapid.String()}
		layout := d.Layout(3)
		rows := d.Rows(layout)
		file, err := formattest.Write(Target{Layout: layout, Compression: rapid.SampledFrom([]string{"snappy", "zstd", "gzip", "none"}).Draw(r, "compression")}, layout, rows, nil)
		if err != nil {
			r.Fatal(err)
		}
		source, err := sourceOf(t, file, Options{})
		if err != nil || !slices.Equal(source.Layout, layout) {
			r.Fatalf("the layout %v comes back as %v, %v", layout, source.Layout, err)
		}
		got := formattest.Read(t, source, rapid.SampledFrom([]int{1, 300, format.BlockSize}).Draw(r, "block"))
		if difference := cmp.Diff(rows, got.Rows); difference != "" || got.Err != nil || got.Faults != nil {
			r.Fatalf("%v %v %s", got.Err, got.Faults, difference)
		}
	})
}

func TestFilesOfSeveralShapesMerge(t *testing.T) {
	for _, c := range [][5]string{
		{"a:integer", "1", "a[value:integer<.]", "[2,3]", "[1] / ∅ / [2,3] / ∅"},
		{"a", "s", "a[value:integer<.]", "[2]", `["s"] / ∅ / ["2"] / ∅`},
		{"a{x:integer}", `{"x":1}`, "a[x:integer]", `[{"x":2}]`, `[{"x":1}] / ∅ / [{"x":2}] / ∅`},
		{"a{x:integer}", `{"x":1}`, "a{x[value:integer<.]}", `{"x":[2]}`, `{"x":[1]} / ∅ / {"x":[2]} / ∅`},
		{"a{x:integer}", `{"x":1}`, "a{X:decimal(1), y}", `{"X":2.5,"y":"q"}`, `{"x":1.0,"y":null} / ∅ / {"x":2.5,"y":"q"} / ∅`},
		{"a[value:integer<.]", "[1]", "a[value[value:integer<.]<.]", "[[2,3]]", "[[1]] / ∅ / [[2,3]] / ∅"},
	} {
		var (
			proposals []format.Proposal
			all       column.Layout
			rows      []string
		)
		for i := 0; i < 4; i += 2 {
			layout := nesttest.Tree(c[i])
			file, _ := formattest.Write(Target{Layout: layout, Compression: "none"}, layout, [][]string{{c[i+1]}, {formattest.Null}}, nil)
			p, err := Source{File: format.File{Path: formattest.File(t, file)}}.Propose()
			formattest.Fails(t, err, "")
			proposals, all = append(proposals, p), format.Merge(all, p.Layout)
		}
		for _, p := range proposals {
			own := format.Adopt(p.Layout, all)
			got := formattest.Read(t, format.Widened(p.Source(own), own, all), format.BlockSize)
			formattest.Fails(t, got.Err, "")
			rows = append(rows, got.String())
		}
		if got := strings.Join(rows, " / "); got != c[4] {
			t.Errorf("%s with %s is %s, want %s", c[0], c[2], got, c[4])
		}
	}
}

func TestHalfFloats(t *testing.T) {
	for bits, want := range map[uint16]float64{0x3E00: 1.5, 0xC000: -2, 0x7BFF: 65504, 0x0001: 0x1p-24, 0xFC00: math.Inf(-1)} {
		if got := halfFloat(bits); got != want {
			t.Errorf("%04x is %v, want %v", bits, got, want)
		}
	}
}

type odd struct {
	Ratio float32   `parquet:"ratio,dict"`
	When  int64     `parquet:"when,timestamp(nanosecond)"`
	Big   uint64    `parquet:"big"`
	Marks []float64 `parquet:"marks"`
	Name  []byte    `parquet:"name"`
}

func oddFile(t testing.TB) []byte {
	var file bytes.Buffer
	rows := []odd{
		{0.1, 1_000, math.MaxUint64, []float64{1, 2}, []byte("a")},
		{float32(math.NaN()), -1, 7, nil, []byte("b")},
		{0.1, 0, 0, []float64{3, math.Inf(1)}, []byte{0xFF}},
	}
	if err := parquet.Write(&file, rows, parquet.PageBufferSize(1), parquet.MaxRowsPerRowGroup(2)); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestValuesThatDoNotFit(t *testing.T) {
	source, _ := sourceOf(t, oddFile(t), Options{})
	got := formattest.Read(t, source, 100)
	if want := "0.1|1970-01-01T00:00:00.000001Z|18446744073709551615|[1,2]|61 / ∅|∅|7|[]|62 / 0.1|1970-01-01T00:00:00Z|0|[3,null]|ff"; got.String() != want {
		t.Errorf("got %s, want %s", got, want)
	}
	formattest.Mentions(t, "the faults", got.Faults, "2|ratio|NaN", "2|when|1969-12-31T23:59:59.999999Z|1969-12-31T23:59:59.999999Z has 999 nanoseconds more", "3|marks|+Inf")

	source, _ = sourceOf(t, oddFile(t), Options{NaNAsNull: true, DropNanoseconds: true, BinaryAsText: true})
	got = formattest.Read(t, source, 100)
	if want := []string{"∅", "1969-12-31T23:59:59.999999Z", "7", "[]", "b"}; !slices.Equal(got.Rows[1], want) {
		t.Errorf("got %s, want %s", got.Rows[1], want)
	}
	formattest.Mentions(t, "the faults", got.Faults, "3|marks|+Inf", "is not UTF-8")
}

func TestACharacterCutInTwoIsNoText(t *testing.T) {
	var file bytes.Buffer
	if err := parquet.Write(&file, []struct{ T string }{{"é"}, {"\xC3"}, {"\xA9"}}); err != nil {
		t.Fatal(err)
	}
	source, _ := sourceOf(t, file.Bytes(), Options{})
	formattest.Mentions(t, "the faults", formattest.Read(t, source, 1000).Faults, "2|T|c3", "3|T|a9")
}

func TestLayoutFindsItsColumns(t *testing.T) {
	source, _ := sourceOf(t, oddFile(t), Options{})
	source.Layout = formattest.Layout("BIG:integer, marks")
	got := formattest.Read(t, source, 100)
	if want := "∅|[1,2] / 7|[] / 0|[3,null]"; got.String() != want {
		t.Errorf("got %s, want %s", got, want)
	}
	formattest.Mentions(t, "the faults", got.Faults, "out of range for an integer", "+Inf")
	formattest.Mentions(t, "the warnings", got.Warnings, `"ratio" is not in the layout`, `"when"`, `"name"`)
	for layout, want := range map[string]string{"size": `there is no column "size"`, "big:date": "is a decimal, which cannot become a date"} {
		source.Layout = formattest.Layout(layout)
		formattest.Fails(t, source.Inspect(), want)
	}
}

func TestDamagedFiles(t *testing.T) {
	file := oddFile(t)
	for want, content := range map[string][]byte{
		"cut off": file[:len(file)/2], "does not start with PAR1": []byte("a,b\n"), "a workbook or a zip archive": []byte("PK\x03\x04...."),
		"encrypted": slices.Concat(file[:len(file)-1], []byte("E")),
	} {
		_, err := sourceOf(t, content, Options{})
		formattest.Fails(t, err, want)
	}
}

func TestDecimalWithoutAScale(t *testing.T) {
	target := Target{Layout: formattest.Layout("d:decimal")}
	value, _ := column.Conversion{To: column.Decimal.Type()}.Read("0.0000000000000000001")
	formattest.Mentions(t, "the causes", []string{target.CheckOf(0)(value, 0)}, "give the field a scale")
}

// FuzzSource holds that no file ends the program, or hangs it.
func FuzzSource(f *testing.F) {
	f.Add(oddFile(f))
	f.Fuzz(func(t *testing.T, file []byte) {
		if source, err := sourceOf(t, file, Options{}); err == nil {
			formattest.Read(t, source, 1000)
		}
	})
}

func TestBlocksCountWhatADictionaryRepeats(t *testing.T) {
	type row struct {
		Text string `parquet:"text,dict"`
	}
	const count, size = 1000, 20_000
	var file bytes.Buffer
	formattest.Fails(t, parquet.Write(&file, slices.Repeat([]row{{strings.Repeat("x", size)}}, count)), "")
	source, err := sourceOf(t, file.Bytes(), Options{})
	formattest.Fails(t, err, "")
	rows, most := 0, 0
	formattest.Fails(t, formattest.Each(t, source, format.BlockSize, func(_ *column.Arena, records format.Records) {
		rows, most = rows+records.Batch.Len, max(most, records.Batch.Len)
	}), "")
	if rows != count || most*size > 1<<20 {
		t.Errorf("%d rows, and up to %d bytes of text in a block", rows, most*size)
	}
}
