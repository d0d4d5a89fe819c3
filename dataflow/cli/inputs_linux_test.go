package cli_test

// This file makes the large and awkward inputs for the tests of limits and of growth.

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
)

const mib = 1 << 20

var times = strings.Repeat

// numbered repeats a pattern, with # for the numbers from 1 to n, and § for the one before.
func numbered(pattern string, n int) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(strings.ReplaceAll(pattern, "#", strconv.Itoa(i+1)), "§", strconv.Itoa(i)))
	}
	return all.String()
}

// joined is numbered with a separator.
func joined(pattern, separator string, n int) string {
	return strings.TrimSuffix(numbered(pattern+separator, n), separator)
}

func (c contents) with(more contents) contents {
	maps.Copy(c, more)
	return c
}

// flowOf has some objects, each given as what stands between its braces.
func flowOf(objects ...string) string {
	return "sluice: 1\nobjects:\n  - {" + strings.Join(objects, "}\n  - {") + "}\n"
}

// writing is a flow that writes the records of its object Last.
func writing(objects ...string) contents {
	return contents{"a.flow": flowOf(append(objects, "name: Out, kind: delimited-destination, from: Last, path: out/a.csv")...)}
}

// reading is a flow that copies a file.
func reading(kind, name, content string, settings ...string) contents {
	return writing(fmt.Sprintf("name: Last, kind: %s-source, path: %s, %s", kind, name, strings.Join(settings, ", "))).with(contents{name: content})
}

// through is a flow from a delimited file, which is In, through some objects.
func through(table string, objects ...string) contents {
	return writing(append([]string{"name: In, kind: delimited-source, path: a.csv"}, objects...)...).with(contents{"a.csv": table})
}

// also is a flow that writes a delimited file to a further destination.
func also(table, destination string) contents {
	return writing("name: Last, kind: delimited-source, path: a.csv", "name: Other, from: Last, kind: "+destination).with(contents{"a.csv": table})
}

func computing(table, expression string) contents {
	return through(table, "name: Last, kind: expression, from: In, fields: [{name: result, expression: '"+expression+"'}]")
}

// calling is a chain of flows, each of which calls the next some times.
func calling(kind string, depth, calls int) contents {
	files := through("a\nend\n", "name: Last, kind: passthru, from: In", "name: Call, kind: "+kind+", path: 1.flow")
	for i := range depth {
		files[fmt.Sprint(i+1, ".flow")] = flowOf(strings.Split(joined(fmt.Sprintf("name: Call#, kind: %s, path: %d.flow", kind, i+2), "|", calls), "|")...)
	}
	return files.with(contents{fmt.Sprint(depth, ".flow"): flowOf("name: Some, kind: data-generator, records: 1, fields: [{name: a}]", "name: None, kind: trash, from: Some")})
}

func gzipped(text string, copies int) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(io.WriteString(w, text))
	must(0, w.Close())
	return times(packed.String(), copies)
}

// zipped is an archive. The directory says of some further members that they unpack to a size, at a ratio.
func zipped(members contents, claims ...claim) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for name, text := range members {
		must(io.WriteString(must(w.CreateHeader(&zip.FileHeader{Name: name})), text))
	}
	for _, c := range claims {
		header := zip.FileHeader{Name: c.name, Method: zip.Deflate, UncompressedSize64: c.size, CompressedSize64: c.size / c.ratio}
		must(must(w.CreateRaw(&header)).Write(make([]byte, header.CompressedSize64)))
	}
	must(0, w.Close())
	return packed.String()
}

type claim struct {
	name        string
	size, ratio uint64
}

// bookOf has the parts of a workbook whose sheets all have the same rows.
func bookOf(sheets int, rows string) contents {
	parts := contents{
		"xl/workbook.xml":            "<workbook><sheets>" + numbered(`<sheet name="S#" id="r#"/>`, sheets) + "</sheets></workbook>",
		"xl/_rels/workbook.xml.rels": "<Relationships>" + numbered(`<Relationship Id="r#" Type="worksheet" Target="#.xml"/>`, sheets) + "</Relationships>",
	}
	for i := range sheets {
		parts[fmt.Sprintf("xl/%d.xml", i+1)] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
	}
	return parts
}

func cell(text string) string { return `<c t="str"><v>` + text + "</v></c>" }
func row(cells string) string { return "<row>" + cells + "</row>" }

func readingBook(parts contents, settings ...string) contents {
	return reading("excel", "a.xlsx", zipped(parts), settings...)
}

// biffOf is a sheet of Excel 2 with a text in each of eight columns.
func biffOf(rows int, text string) string {
	data := []byte("\x09\x00\x04\x00\x02\x00\x10\x00")
	for i := range 8 * rows {
		data = must(binary.Append(data, binary.LittleEndian, []uint16{4, uint16(8 + len(text)), uint16(i / 8), uint16(i % 8)}))
		data = append(append(data, 0, 0, 0, byte(len(text))), text...)
	}
	return string(data) + "\x0A\x00\x00\x00"
}

// dbfOf is a table of dBase III with one field, and one value in all its records.
func dbfOf(kind byte, value string, records int) string {
	header := make([]byte, 65)
	header[0], header[29], header[32], header[43], header[48], header[64] = 0x83, 3, 'A', kind, byte(len(value)), '\r'
	binary.LittleEndian.PutUint32(header[4:], uint32(records))
	binary.LittleEndian.PutUint16(header[8:], uint16(len(header)))
	binary.LittleEndian.PutUint16(header[10:], uint16(1+len(value)))
	return string(header) + times(" "+value, records)
}

// readingMemos reads a table whose records all have one memo.
func readingMemos(records int, memo string) contents {
	return reading("dbf", "a.dbf", dbfOf('M', "         1", records)).with(contents{"a.dbt": times("\x00", 512) + memo + "\x1A"})
}

// readingParquet reads a file with some equal rows.
func readingParquet(columns parquet.Group, rows int, values ...parquet.Value) contents {
	var file bytes.Buffer
	w := parquet.NewWriter(&file, parquet.NewSchema("schema", columns), parquet.Compression(&parquet.Zstd), parquet.PageBufferSize(4<<10), parquet.DataPageStatistics(false))
	for range rows {
		must(w.WriteRows([]parquet.Row{values}))
	}
	must(0, w.Close())
	return reading("parquet", "a.parquet", file.String())
}

func wideParquet(columns int) contents {
	group, values := parquet.Group{}, []parquet.Value{}
	for c := range columns {
		group[fmt.Sprint("c", c)], values = parquet.String(), append(values, parquet.ValueOf("end").Level(0, 0, c))
	}
	return readingParquet(group, 1, values...)
}

func deepParquet(depth, rows int) contents {
	group := parquet.Group{"a": parquet.String()}
	for range depth {
		group = parquet.Group{"a": group}
	}
	return readingParquet(group, rows, parquet.ValueOf("end").Level(0, 0, 0))
}

func schemaOf(content string) string {
	return `<schema xmlns="http://www.w3.org/2001/XMLSchema" xmlns:my="my" targetNamespace="my">` + content + "</schema>"
}

func readingBySchema(content string) contents {
	return reading("xml", "a.xml", "<a><e1>end</e1></a>", "schema: a.xsd").with(contents{"a.xsd": schemaOf(content)})
}
