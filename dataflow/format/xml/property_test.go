package xml_test

import (
	"bytes"
	stdxml "encoding/xml"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
	"sluice/dataflow/format/nest/nesttest"
	"sluice/dataflow/format/xml"
)

func TestMain(m *testing.M) {
	formattest.Seed()
	m.Run()
}

func TestRoundTrip(t *testing.T) {
	var files []string
	rapid.Check(t, func(r *rapid.T) {
		d := formattest.Drawing{T: r, XML: true, Text: rapid.StringOf(rapid.SampledFrom([]rune("ab <>&\"'\r\n\t]é名😀;#")))}
		target := xml.Target{Layout: d.Layout(3), Indent: rapid.Bool().Draw(r, "indent"), Nil: rapid.Bool().Draw(r, "nil"), Namespaces: xml.Namespaces{"p": "urn:p&q"}}
		target.Charset, _ = format.CharsetNamed(rapid.SampledFrom([]string{"", "utf-16le", "utf-8-bom", "gb18030"}).Draw(r, "encoding"))
		rows := d.Rows(target.Layout)
		written, err := formattest.Write(target, target.Layout, rows, nil)
		files = append(files, formattest.File(t, written))
		source := xml.Source{File: format.File{Path: files[len(files)-1]}, Layout: target.Layout, Records: "/records/record", Namespaces: target.Namespaces}
		got := formattest.Read(t, source, rapid.IntRange(1, 500).Draw(r, "block"))
		if diff := cmp.Diff(rows, got.Rows); diff != "" || errors.Join(err, got.Err) != nil || got.Faults != nil || got.Warnings != nil {
			r.Fatalf("%s\n%v %v %v %v\n%s", diff, err, got.Err, got.Faults, got.Warnings, written)
		}
	})
	xmllint(t, append([]string{"--noout"}, files...)...)
}

func xmllint(t *testing.T, args ...string) string {
	if _, err := exec.LookPath("xmllint"); err != nil {
		t.Skip("xmllint is not installed")
	}
	out, err := exec.Command("xmllint", append([]string{"--nonet"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("xmllint: %v\n%s", err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

func TestTarget(t *testing.T) {
	const text = " <ł&\"\r\n\t名"
	target := xml.Target{Layout: nesttest.Tree("a<@, 1 b, c:datetime, l[value<.]"), Root: "p:all", Indent: true, Namespaces: xml.Namespaces{"": "urn:d", "p": "urn:p"}}
	target.Charset, _ = format.CharsetNamed("latin1")
	target.Layout[2].Name = "p:c"
	written, err := formattest.Write(target, target.Layout, [][]string{{text, text, "2024-01-31 08:05:00", `["",null]`}}, nil)
	formattest.Fails(t, err, "")
	path := formattest.File(t, written)
	for query, want := range map[string]string{
		"string(/*/*/@a)": text, "string(//*[name()='_1_b'])": text, "string(//*[namespace-uri()='urn:p'][not(*)])": "2024-01-31T08:05:00",
		"namespace-uri(/*/*)": "urn:d", "count(//*[name()='l'])": "2", "count(//*[name()='l']/@*)": "1",
	} {
		if got := xmllint(t, "--xpath", query, path); got != want {
			t.Errorf("%s is %q, want %q", query, got, want)
		}
	}
	value, _ := column.Conversion{To: target.Layout[3].Type}.Read(`["a","\u0001"]`)
	var causes say
	target.CheckOf(3).Leaves(value, func(_ int, _, cause string) { causes = append(causes, cause) })
	formattest.Mentions(t, "the causes", causes, "U+0001")
	formattest.Fails(t, xml.Target{Root: "a b"}.Check(), "a_b would do")
	formattest.Fails(t, xml.Target{Layout: nesttest.Tree("m{a<b/c}")}.Check(), "m.a: a path to write")
}

// texts are all the values that the standard library finds in a file.
func texts(data []byte) (all []string, err error) {
	decoder := stdxml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(name string, r io.Reader) (io.Reader, error) {
		charset, err := format.CharsetNamed(name)
		return charset.Decode(r), err
	}
	for {
		token, err := decoder.Token()
		switch token := token.(type) {
		case stdxml.StartElement:
			for _, a := range token.Attr {
				if a.Name.Space != "xmlns" && a.Value != "" {
					all = append(all, a.Value)
				}
			}
		case stdxml.CharData:
			if len(bytes.TrimSpace(token)) > 0 {
				all = append(all, string(token))
			}
		}
		if errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, err
		}
	}
}

func asText(layout column.Layout) column.Layout {
	layout = slices.Clone(layout)
	for i, field := range layout {
		if layout[i].Type, layout[i].Format = column.Text.Type(), ""; field.Type.Kind.IsNested() {
			layout[i].Type = field.Type.WithFields(asText(field.Type.Fields()))
		}
	}
	return layout
}

// TestPublicFiles checks that the proposed fields take every value of a file, and that their types hold them.
func TestPublicFiles(t *testing.T) {
	for name, count := range map[string]int{"xml-json/customers-orders.xml": 58, "xml-json/purchase-order.xml": 1, "clover/employees.xml": 3, "clover/customers.xml": 1} {
		file := format.File{Path: formattest.Public(t, name)}
		p, err := xml.Source{File: file}.Propose(t.Context(), format.Whole)
		if err != nil {
			t.Fatal(err)
		}
		if got := formattest.Read(t, p.Source(p.Layout), 999); len(got.Rows) != count || got.Err != nil || got.Faults != nil || got.Warnings != nil {
			t.Errorf("%s: %d records, %v %v %v", name, len(got.Rows), got.Err, got.Faults, got.Warnings)
		}
		layout := asText(p.Layout)
		written, _ := formattest.Write(xml.Target{Layout: layout}, layout, formattest.Read(t, p.Source(layout), 999).Rows, nil)
		original, _ := os.ReadFile(file.Path)
		ours, _ := texts(written)
		theirs, _ := texts(original)
		if diff := cmp.Diff(slices.Sorted(slices.Values(theirs)), slices.Sorted(slices.Values(ours))); diff != "" || len(ours) == 0 {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// FuzzSource checks that nothing panics, and that a file which can be proposed can be read.
func FuzzSource(f *testing.F) {
	f.Add(`<!DOCTYPE r [<!ENTITY e "<b>x</b>">]><r xmlns:p="u"><t>1</t><o p:a='&lt;'>&e;<![CDATA[y]]></o><t/><o><b/><!-- --></o></r>`)
	path := filepath.Join(f.TempDir(), "fuzz.xml")
	f.Fuzz(func(t *testing.T, content string) {
		formattest.Fails(t, os.WriteFile(path, []byte(content), 0o600), "")
		source := xml.Source{File: format.File{Path: path}, Records: "//o[not(@z)]", Layout: nesttest.Tree("b[value<.], t<../t, all<//*[1]")}
		formattest.Read(t, source, 7)
		source.Records = ""
		if p, err := source.Propose(t.Context(), format.Whole); err == nil {
			got := formattest.Read(t, p.Source(p.Layout), 7)
			formattest.Fails(t, got.Err, "")
			formattest.Mentions(t, "the faults", got.Faults)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	const order = `<order id="1234567"><day>2024-01-31</day><customer><name>Ann Berg</name><city>Oslo</city></customer><line sku="A-100"><qty>2</qty><price>19.99</price></line><line sku="B-7"><qty>1</qty><price>5.5</price></line></order>` + "\n"
	content := []byte("<orders>" + strings.Repeat(order, 20_000) + "</orders>")
	source := xml.Source{File: format.File{Path: formattest.File(b, content)}, Layout: nesttest.Tree("id:integer<@, day:date, customer{name, city}, line[sku<@, qty:integer, price:decimal(2)]")}
	for name, read := range map[string]func() error{
		"ours": func() error {
			return formattest.Each(b, source, format.BlockSize, func(*column.Arena, format.Records) {})
		},
		"encoding-xml": func() error { _, err := texts(content); return err },
	} {
		b.Run(name, func(b *testing.B) {
			for b.SetBytes(int64(len(content))); b.Loop(); {
				formattest.Fails(b, read(), "")
			}
		})
	}
}
