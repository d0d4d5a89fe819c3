package dbf

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
)

func read(t testing.TB, source Source, blockSize int) (formattest.Result, string) {
	proposal, _ := source.Propose(t.Context(), format.Whole) // reading gives the same error
	source.Layout = proposal.Layout
	return formattest.Read(t, source, blockSize), formattest.Describe(proposal.Layout)
}

func at(path string) Source { return Source{Table: format.Table{File: format.File{Path: path}}} }

// The counts and the digests are those of the same text made with dbfread 2.0.7, given each table's code page.
func TestPublicTablesReadAsInDbfread(t *testing.T) {
	for _, c := range []struct {
		file   string
		count  int
		digest string
	}{
		{"dbf/cp1251.dbf", 4, "5556fe0dbc9c9439"},
		{"dbf/dbase_03.dbf", 14, "fbf4818a757040d0"},
		{"dbf/dbase_31.dbf", 77, "5f43184fc33a1702"},
		{"dbf/dbase_83.dbf", 67, "9628cc2691a4321a"},
		{"dbf/people.dbf", 2, "c62f35bfe1d4bae3"},
		{"clover/ODETAILS.DBF", 2155, "6f207c37d2cfa944"},
		{"clover/ORDERS.DBF", 830, "88051c4a57854286"},
		{"clover/SUPPLIER.DBF", 29, "924ea65a1b8adbc4"},
	} {
		for _, size := range []int{1, format.BlockSize} {
			got, _ := read(t, at(formattest.Public(t, c.file)), size)
			if digest := fmt.Sprintf("%.8x", sha256.Sum256([]byte(got.String()))); len(got.Rows) != c.count || digest != c.digest || got.Err != nil {
				t.Errorf("%s has %d records, want %d, or other values: %.300s, %v", c.file, len(got.Rows), c.count, got, got.Err)
			}
			if lost := map[string]int{"clover/SUPPLIER.DBF": 5}[c.file]; len(got.Faults) != lost {
				t.Errorf("%s has the faults %q", c.file, got.Faults)
			}
		}
	}
}

// tableOf makes a table of fields such as "A C 5 0 0", which are the name, type, size, decimals and flags.
func tableOf(version, mark byte, fields string, records ...string) string {
	var descriptors []byte
	size := 1
	for field := range strings.SplitSeq(fields, ", ") {
		var name, kind string
		d := make([]byte, 32)
		_, _ = fmt.Sscan(field, &name, &kind, &d[16], &d[17], &d[18]) // the last may be left out
		d[copy(d, name)], d[11], size = 0, kind[0], size+int(d[16])
		descriptors = append(descriptors, d...)
	}
	start := []byte{0: version, 1: 24, 2: 1, 3: 31, 4: byte(len(records)), 29: mark, 31: 0}
	little.PutUint16(start[8:], uint16(33+len(descriptors)))
	little.PutUint16(start[10:], uint16(size))
	return string(start) + string(descriptors) + "\r" + strings.Join(records, "") + "\x1A"
}

func padded(text string, size int) string { return text + strings.Repeat("\x00", size-len(text)) }

var (
	plain  = tableOf(3, 0, "A C 3, N N 5 1, D D 8, L L 1", "  a   1,520240131T", "*b    2.0        ?", " c  *****00000000 ")
	visual = tableOf(0x32, 3, "I I 4 0 2, Y Y 8 4, T T 8, B B 8, V V 4 0 2, _NullFlags 0 1 0 5",
		" \xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F\x8C\x3D\x25\x00\xE9\x03\x00\x00\x00\x00\x00\x00\x00\x00\xF8\x3Fab\x00\x02\x02", " "+padded("", 28)+"none\x05")
)

func TestTables(t *testing.T) {
	text := func(mark byte, value string) string {
		return tableOf(3, mark, fmt.Sprint("A C ", len(value)), " "+value)
	}
	memo := func(version byte) string { return tableOf(version, 0, "M M 10", "          1", "           ") }
	for name, c := range map[string]struct {
		table, beside, content string
		source                 Source
		layout, want           string
		warning, fault, err    string
	}{
		"blanks":        {table: plain, layout: "A, N:decimal(1), D:date, L:boolean", want: " a|1.5|2024-01-31|true / c|∅|∅|∅", warning: "deleted are left out: 1 of 3"},
		"deleted":       {table: plain, source: Source{DeletedField: "gone"}, want: " a|1.5|2024-01-31|true|false / b|2.0|∅|∅|true / c|∅|∅|∅|false"},
		"Visual FoxPro": {table: visual, layout: "I:integer, Y:decimal(4), T:datetime, B:float, V", want: "-2|922337203685477.5807|1970-01-01 00:00:01.001|1.5|ab / ∅|0.0000|∅|0|∅"},
		"more places":   {table: tableOf(3, 0, "N N 5 0", " 1.125", "     2"), layout: "N:decimal(3)", want: "1.125 / 2.000"},
		"many digits":   {table: tableOf(3, 0, "N N 20 0", " 99999999999999999999"), want: "99999999999999999999"},
		"a total":       {table: tableOf(3, 0, "A C 5, N N 1", " a    1", " b    1", " Total2"), want: "a|1 / b|1 / Total|2"},
		"no such day":   {table: tableOf(3, 0, "D D 8", " 20240230"), want: "∅", fault: "2024-02-30"},
		"no records":    {table: tableOf(3, 0, "A C 1"), layout: "A"},

		"dBase III memo": {table: memo(0x83), beside: "T.DBT", content: padded("", 512) + "one\r\ntwo\x1A\x1A", want: "one\r\ntwo / ∅"},
		"dBase IV memo":  {table: memo(0x8B), beside: "t.dbt", content: padded(padded("", 20)+"\x40", 64) + "\xFF\xFF\x08\x00\x0B\x00\x00\x00oneold", want: "one / ∅"},
		"FoxPro memo":    {table: memo(0xF5), beside: "t.fpt", content: padded(padded("", 7)+"\x40", 64) + "\x00\x00\x00\x01\x00\x00\x00\x03oneold", want: "one / ∅"},
		"memo cut off":   {table: memo(0x83), beside: "t.dbt", content: padded("", 512) + "on", want: "∅ / ∅", fault: "cut off"},
		"memo missing":   {table: memo(0xF5), want: "∅ / ∅", fault: ".fpt memo file, which is missing"},

		"mark":        {table: text(0x65, "\xA4\xA0"), want: "да"},
		".cpg":        {table: text(0x65, "\xE4\xE0"), beside: "t.cpg", content: "ANSI 1251\r\n", want: "да"},
		"setting":     {table: text(0x65, "\xE4\xE0"), beside: "t.cpg", content: "1251", source: Source{Encoding: "88591"}, want: "äà"},
		"UTF-8":       {table: text(0x57, "Köln"), want: "Köln"},
		"DOS":         {table: text(0, "M\x81nchen Gen\x8Ave"), want: "München Genève", warning: "ibm850"},
		"Windows":     {table: text(0, "M\xFCnchen Gen\xE8ve"), want: "München Genève", warning: "windows-1252"},
		"Russian":     {table: text(0, "\xCC\xEE\xF1\xEA\xE2\xE0"), want: "Москва", warning: "windows-1251"},
		"Russian DOS": {table: text(0, "\x8C\xAE\xE1\xAA\xA2\xA0"), want: "Москва", warning: "ibm866"},
		"Turkish DOS": {table: text(0x6B, "\x98zmir"), want: "∅", fault: "code page 857"},
		"its ASCII":   {table: text(0x6B, "Ankara"), want: "Ankara"},
		"bad bytes":   {table: text(0, "K\xC3"), beside: "t.cpg", content: "UTF-8", want: "∅", fault: "not utf-8"},

		"cut off":    {table: strings.TrimSuffix(tableOf(3, 0, "A C 2", " ab", " cd"), "d\x1A"), want: "ab", err: "cut off after 1 of its 2 records"},
		"uncounted":  {table: strings.TrimSuffix(text(0, "a"), "\x1A") + " b", want: "a", warning: "1 more"},
		"cut header": {table: plain[:50], err: "cut off in its header"},
		"encrypted":  {table: plain[:15] + "\x01" + plain[16:], err: "encrypted"},
		"text":       {table: "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n", err: "not a dBase table"},
		"workbook":   {table: "PK\x03\x04", err: "this is a workbook"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			for name, content := range map[string]string{"t.dbf": c.table, c.beside: c.content} {
				if name != "" {
					formattest.Fails(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600), "")
				}
			}
			c.source.Path = filepath.Join(folder, "t.dbf")
			got, layout := read(t, c.source, 1)
			if got.String() != c.want || c.layout != "" && layout != c.layout {
				t.Errorf("got %q as %s; want %q", got, layout, c.want)
			}
			formattest.Mentions(t, "warnings", got.Warnings, c.warning)
			formattest.Mentions(t, "faults", got.Faults, c.fault)
			formattest.Fails(t, got.Err, c.err)
		})
	}
}

func FuzzTable(f *testing.F) {
	f.Add(plain, "")
	f.Add(visual, "")
	f.Add(tableOf(0x8B, 0, "M M 10, G G 4", "          1\x01\x00\x00\x00"), padded(padded("", 20)+"\x20", 32)+"\xFF\xFF\x08\x00\x0B\x00\x00\x00one")
	path := filepath.Join(f.TempDir(), "t.")
	f.Fuzz(func(t *testing.T, table, memos string) {
		formattest.Fails(t, os.WriteFile(path+"dbf", []byte(table), 0o600), "")
		formattest.Fails(t, os.WriteFile(path+"dbt", []byte(memos), 0o600), "")
		read(t, at(path+"dbf"), 100)
	})
}
