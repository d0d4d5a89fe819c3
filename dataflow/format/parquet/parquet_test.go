package parquet

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"go.uber.org/goleak"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func sourceOf(t testing.TB, file []byte, o Options) (Source, error) {
	source := Source{File: format.File{Path: formattest.File(t, file)}, Options: o}
	proposal, err := source.Propose()
	source.Layout = proposal.Layout
	return source, err
}

func TestEveryTypeComesBack(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 4))
		layout := formattest.RandomLayout(r, 3)
		rows := formattest.RandomRows(r, layout, 1+r.IntN(40))
		file, err := formattest.Write(Target{Layout: layout, Compression: []string{"snappy", "zstd", "gzip", "none"}[seed%4]}, layout, rows, nil)
		if err != nil {
			t.Fatal(seed, err)
		}
		source, err := sourceOf(t, file, Options{})
		if err != nil || !slices.Equal(source.Layout, layout) {
			t.Fatalf("seed %d: the layout %v comes back as %v, %v", seed, layout, source.Layout, err)
		}
		got := formattest.Read(t, source, []int{1, 300, format.BlockSize}[seed%3])
		if difference := cmp.Diff(rows, got.Rows); difference != "" || got.Err != nil || got.Faults != nil {
			t.Fatalf("seed %d: %v %v %s", seed, got.Err, got.Faults, difference)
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
