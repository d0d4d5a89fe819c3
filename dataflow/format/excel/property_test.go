package excel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"sluice/dataflow/column"
	"sluice/dataflow/format/formattest"
)

func TestRandomValuesOfEveryTypeReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	pieces := []string{"a", " ", "\t", "\r", "\n", "&", "<", ">", `"`, "'", "=", "_", "_x000D_", "é", "😀", "007", "]]>", "1E5"}
	moment := func(layout string) string {
		first, last := time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli(), time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC).UnixMilli()
		return time.UnixMilli(first + random.Int64N((last-first)>>random.IntN(18))).UTC().Format(layout)
	}
	makers := []func() string{
		func() string {
			for {
				var text strings.Builder
				for range 1 + random.IntN(6) {
					text.WriteString(pieces[random.IntN(len(pieces))])
				}
				if checkText([]byte(text.String())) == "" {
					return text.String()
				}
			}
		},
		func() string { return fmt.Sprint((random.Int64N(2e15-1) - 1e15 + 1) >> random.IntN(50)) },
		func() string { return fmt.Sprintf("%d.%04d", random.Int64N(2e11-1)-1e11+1, random.IntN(1e4)) },
		func() string {
			return string(column.AppendFloat(nil, shown(random.NormFloat64()*float64(int64(1)<<random.IntN(62))/1e9)))
		},
		func() string { return fmt.Sprint(random.IntN(2) == 0) },
		func() string { return moment(time.DateOnly) },
		func() string { return moment("15:04:05.999") },
		func() string { return moment("2006-01-02 15:04:05.999") },
		func() string { return moment("2006-01-02T15:04:05.999Z") },
		func() string { return fmt.Sprintf("%08x", random.Uint32()) },
	}
	rows := make([][]string, 20_000) // more than a spool keeps in memory
	for i := range rows {
		for _, value := range makers {
			if rows[i] = append(rows[i], value()); random.IntN(10) == 0 {
				rows[i][len(rows[i])-1] = formattest.Null
			}
		}
	}
	layout := formattest.Layout("t, n:integer, d:decimal(4), f:float, b:boolean, day:date, at:time, both:datetime, utc:instant, raw:binary")
	file, err := formattest.Write(Target{Layout: layout}, layout, rows, nil)
	formattest.Fails(t, err, "")
	source := Source{Table: at(formattest.File(t, file))}
	source.Layout = layout
	got := formattest.Read(t, source, 30_000)
	if len(got.Rows) != len(rows) {
		t.Fatalf("%d records came back, %v", len(got.Rows), got.Err)
	}
	for i, row := range rows {
		if !slices.Equal(got.Rows[i], row) {
			t.Fatalf("%q came back as %q", row, got.Rows[i])
		}
	}
}
