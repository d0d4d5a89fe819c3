package xml_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/dataflow/column"
	"sluice/dataflow/format"
	"sluice/dataflow/format/formattest"
	"sluice/dataflow/format/nest/nesttest"
	"sluice/dataflow/format/xml"
)

type (
	cases = []nesttest.Case
	say   = []string
)

func run(t *testing.T, s xml.Source, all cases) {
	for _, c := range all {
		c.Run(t, func(file format.File, layout column.Layout) nesttest.Source {
			s.File, s.Layout, s.Records = file, layout, c.Records
			return s
		})
	}
}

const xsi = ` xmlns:i="http://www.w3.org/2001/XMLSchema-instance"`

func TestRecords(t *testing.T) {
	const a, two = "a:integer", "1 / 2"
	const groups = `<r day="Mon"><head><by>Ann</by></head><g n="x"><t>T1</t><o k="y"><a>1</a></o><t>T2</t><o><a>2</a></o></g><g n="z"><o k="y"><a>3</a></o><t>late</t></g></r>`
	run(t, xml.Source{}, cases{
		{Name: "repeated", Content: "<?xml version='1.0'?>\n<r>\n<o><a>1</a></o>\n<!-- <o> -->\n<o\n><a>2</a></o ></r>\n", Proposed: a, Rows: two, Lines: []int64{3, 5}},
		{Name: "a point beside decimal commas", Content: "<r><o><a>1,50</a><b>1.200</b></o></r>", Proposed: "a:decimal(2):#.##0,##, b", Rows: "1.50|1.200", Doubts: say{"decimals or thousands"}},
		{Name: "one", Content: "<r><o><a>1</a></o></r>", Proposed: a, Rows: "1"},
		{Name: "none", Content: "<r>\n</r>", Layout: a},
		{Name: "the root", Content: "<r><a>1</a><b>x</b></r>", Proposed: "a:integer, b", Rows: "1|x"},
		{Name: "one with a collection", Content: `<o id="1"><l a="1"/><l a="2"/></o>`, Proposed: "id:integer<@, l[a:integer<@]", Rows: `1|[{"a":1},{"a":2}]`},
		{Name: "values", Content: "<r><a>1</a><a>2</a></r>", Proposed: "value:integer<.", Rows: two},
		{Name: "beside", Content: `<r v="1"><n>2</n><o a="1"/><o a="2"/></r>`, Proposed: "a:integer<@", Rows: two, Warnings: say{"the attribute v of <r>", "the text of <n>"}},
		{Name: "long", Content: "<r><h><x/><x/></h><l>" + strings.Repeat("<o><a>1</a></o>", 20_000) + "</l></r>", Proposed: a, Rows: strings.Repeat("1 / ", 19_999) + "1"},
		{Name: "a layout finds them", Content: "<r><h><x/></h><l><o><a>1</a></o></l></r>", Layout: a, Rows: "1"},
		{Name: "another file", Content: "<r><o><x><y/></x><z/></o><o/></r>", Layout: a, Err: "has any field of the layout"},
		{Name: "anywhere", Content: "<r><o><a>1</a></o><x><O><a>2</a></O></x><oo/></r>", Records: "o", Proposed: a, Rows: two},
		{Name: "either", Content: "<r><x><a>1</a></x><y/><z><a>2</a></z></r>", Records: "/r/x | /*/z", Proposed: a, Rows: two},
		{Name: "predicate", Content: groups, Records: "//o[@k='y' and a > 1]", Layout: a, Rows: "3"},
		{Name: "predicate above", Content: groups, Records: "/r/g[@n='x']/o", Layout: "a:integer, k<@", Rows: "1|y / 2|∅"},
		{
			Name: "above", Content: groups, Records: "/r/g/o", Layout: "a, k<@, n<../@n, day</r/@day, by<../../head/by, t<../t",
			Rows: "1|y|x|Mon|Ann|T1 / 2|∅|x|Mon|Ann|T2 / 3|y|z|Mon|Ann|∅", Warnings: say{"<t> follows the records"},
		},
		{
			Name: "more around than is kept", Content: "<r><h>" + strings.Repeat("<c>1</c>", 60_000) + "<d>x</d></h><g><k>1</k><o/></g><g><k>2</k><o/><o/></g></r>",
			Records: "o", Layout: "d</r/h/d, k<../k", Rows: "x|1 / x|2 / x|2",
		},
		{Name: "all of an element above", Content: "<r><h><c>1</c><d>x</d></h><g><o/></g><g><o/></g></r>", Records: "o", Layout: "h<string(/r/h/d/..)", Rows: "1x / 1x"},
		{Name: "text above", Content: "<r><g>x<o/><o/></g><g>y<o/></g></r>", Records: "o", Layout: "g<../text()", Rows: "x / x / y"},
		{Name: "counting", Content: groups, Records: "/r/g[1]/o", Err: "cannot count"},
		{Name: "no match", Content: groups, Records: "/r/p", Layout: a, Warnings: say{"no element is at /r/p"}},
		{Name: "nothing to propose", Content: groups, Records: "/r/p", Err: "no element is at /r/p"},
	})
}

func TestValues(t *testing.T) {
	run(t, xml.Source{}, cases{
		{
			Name: "nested", Content: `<r><o id="007"><m><p cur="EUR">1.5</p></m><t>a</t><t>b</t></o><o id="8"><t>c</t></o><o/></r>`,
			Proposed: "id<@, m{p{cur<@, value:decimal(1)<.}}, t[value<.]", Rows: `007|{"p":{"cur":"EUR","value":1.5}}|["a","b"] / 8|∅|["c"] / ∅|∅|[]`,
		},
		{Name: "empty, nil and missing", Content: `<r` + xsi + `><o><a/><n/></o><o><a i:nil="true"/><n>1</n></o><o/></r>`, Proposed: "a, n:integer", Rows: "|∅ / ∅|1 / ∅|∅"},
		{Name: "text", Content: "<r><a> x&amp;&#xE9;<![CDATA[<&]]>y<!-- c -->\r\nz<?p?></a><b v='1\n&#10;\">'/></r>", Records: "/r", Proposed: "a, b{v<@}", Rows: " x&é<&y\nz|" + `{"v":"1 \n\">"}`},
		{Name: "mixed", Content: `<r><o><p>a <b>c</b> d</p></o><o><p>e</p></o></r>`, Proposed: "p", Rows: "a <b>c</b> d / e", Doubts: say{"field p: mixes text and elements"}},
		{Name: "text or elements", Content: `<r><o><p><b>c</b></p></o><o><p>e</p></o></r>`, Proposed: "p{b, value<.}", Rows: `{"b":"c","value":null} / {"b":null,"value":"e"}`},
		{Name: "twins", Content: `<r xmlns:x="urn:x"><x:a>1</x:a><a>2</a><x:b b="3"><b>4</b></x:b></r>`, Proposed: "a_2:integer<Q{urn:x}a, a:integer<Q{}a, b{b_attribute:integer<@b, b:integer}", Rows: `1|2|{"b_attribute":3,"b":4}`},
		{Name: "latin", Content: "<?xml version='1.0' encoding='ISO-8859-2'?><a>\xB3</a>", Proposed: "value<.", Rows: "ł"},
		{Name: "not the utf-16 it says", Content: `<?xml version="1.0" encoding="utf-16"?><a>é</a>`, Proposed: "value<.", Rows: "é"},
		{Name: "utf-16", Content: "\xFE\xFF\x00<\x00a\x00>\x00\xE9\x00<\x00/\x00a\x00>", Proposed: "value<.", Rows: "é"},
		{
			Name: "entities", Content: `<!DOCTYPE r SYSTEM "r.dtd" [<!-- ]> --><!ENTITY c "A &amp; B"><!ENTITY d 'x&c;y'><!ENTITY e "<b>&#49;</b>">]><r v="(&d;)"><a>(&d;)</a>&e;</r>`,
			Proposed: "v<@, a, b:integer", Rows: "(xA & By)|(xA & By)|1",
		},
		{Name: "usual entities", Content: `<!DOCTYPE a SYSTEM "a.dtd"><a>&eacute;</a>`, Proposed: "value<.", Rows: "é"},
		{Name: "loose names", Content: `<r><o ID="1"><NAME>x</NAME><Unit_Price>2</Unit_Price></o></r>`, Layout: "id:integer, name, Unit Price", Rows: "1|x|2"},
		{Name: "others", Content: `<r><o x="1"><a u="1">1</a><m>t<y/></m></o><o x="2"/></r>`, Layout: "a, m{b}", Rows: `1|{"b":null} / ∅|∅`, Warnings: say{`"@x"`, `"a/@u"`, `the text within "m"`, `"m/y"`}},
		{Name: "faults", Content: "<r><o><a>1</a><a>2</a></o>\n<o><l><q>1</q></l><l><q>x</q></l></o></r>", Layout: "a, l[q:integer]", Rows: `∅|[] / ∅|[{"q":1},{"q":null}]`, Faults: say{"1|a|2|it stands more than once", "2|l.q|x|"}},
		{
			Name: "paths", Content: `<r><o id="9"><ls><l n="1">a</l><l n="2">b</l></ls><d><e>x<f>y</f></e></d></o></r>`, Records: "/r/o",
			Layout: "b<ls/l[@n='2'], first<ls/l[1]/@n, f<.//f, own<d/e/text(), all<string(d), n:integer<count(ls/l), l[n<@, value<., id<../../@id]<ls/l",
			Rows:   `b|1|y|x|xy|2|[{"n":"1","value":"a","id":"9"},{"n":"2","value":"b","id":"9"}]`,
		},
	})
	const spaced = `<r xmlns="urn:a" xmlns:z="urn:b"><o><n>1</n><z:n>2</z:n></o><z:o><n>3</n></z:o></r>`
	run(t, xml.Source{Namespaces: xml.Namespaces{"a": "urn:a", "b": "urn:b"}}, cases{
		{Name: "namespaces", Content: spaced, Records: "/a:r/a:o", Proposed: "a_n:integer<a:n, b_n:integer<b:n", Rows: "1|2"},
		{Name: "namespaces in an XPath", Content: spaced, Records: "a:o[b:n=2]", Layout: "x<b:n[1], y<a:n", Rows: "2|1"},
		{Name: "unknown prefix", Content: spaced, Records: "z:o", Err: "the prefix z is not among"},
	})
	run(t, xml.Source{}, cases{{Name: "the file's prefixes", Content: spaced, Records: "/r/o", Layout: "x<z:n, y<n", Rows: "2|1 / ∅|3"}})
}

func TestBadInput(t *testing.T) {
	laughs := `<!DOCTYPE r [<!ENTITY e0 "ha">`
	for i := range 12 {
		laughs += fmt.Sprintf(`<!ENTITY e%d "%s">`, i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
	}
	run(t, xml.Source{}, cases{
		{Name: "wrong end", Content: "<r><o><a>1</a></o>\n<o>\n<a>2</b></o></r>", Layout: "a", Rows: "1", Err: `line 3: the XML is malformed: "</b>" stands where </a> should be`},
		{Name: "cut off", Content: "<r><o><a>1</a></o>\n<o><a>2", Layout: "a", Rows: "1", Err: "line 2: the XML is malformed: it is cut off, and <a> is never closed"},
		{Name: "cut off after a record", Content: "<r><o><a>1</a></o>\n", Err: "<r> is never closed"},
		{Name: "cut off in a tag", Content: "<r><o a='1'/><o a='", Err: "cut off within"},
		{Name: "ampersand", Content: "<r>\n<a>x & y</a></r>", Err: "line 2: the XML is malformed: an & must be written as &amp;"},
		{Name: "less than", Content: "<r><a>x < y</a></r>", Err: "&lt;"},
		{Name: "no quotes", Content: "<r a=1/>", Err: "needs = and a value in quotes"},
		{Name: "twice", Content: `<r a="1" a="2"/>`, Err: "the attribute a twice"},
		{Name: "twice among many", Content: "<r " + strings.Join(strings.Split("abcdefghijklmnopqrstuvwxyzABCDEFGHIJI", ""), `="1" `) + `="2"/>`, Err: "the attribute I twice"},
		{Name: "two roots", Content: "<r><a>1</a></r><r><a>2</a></r>", Err: "second root"},
		{Name: "after the root", Content: "<r><a>1</a></r>x", Err: "outside the root"},
		{Name: "control", Content: "<r>\x01</r>", Err: "U+0001"},
		{Name: "undeclared", Content: "<r>&nbsp;</r>", Err: "&nbsp; is not declared"},
		{Name: "outside", Content: `<!DOCTYPE r [<!ENTITY x SYSTEM "source_test.go">]><r>&x;</r>`, Err: "never loaded"},
		{Name: "expansion", Content: laughs + "]><r>&e12;</r>", Err: "entities give more than 8 MiB"},
		{Name: "recursion", Content: `<!DOCTYPE r [<!ENTITY x "&x;">]><r a="&x;"/>`, Err: "nest more than 20 deep"},
		{Name: "deep", Content: strings.Repeat("<a>", 100_000), Err: "nest more than 100 deep"},
		{Name: "bytes", Content: "<?xml version='1.0' encoding='UTF-8'?><r>\n<a>\xE9</a></r>", Err: "line 2: the text is not utf-8"},
		{Name: "json", Content: `{"a":1}`, Err: "this is not XML"},
		{Name: "empty", Content: "", Err: "the file is empty"},
		{Name: "no element", Content: "<!-- x -->", Err: "it has no element"},
	})
}

func TestLongRecord(t *testing.T) {
	path := formattest.File(t, []byte("<r><a>"+strings.Repeat("x", format.MaxRecord)+"</a></r>"))
	source := xml.Source{File: format.File{Path: path}, Records: "/r", Layout: nesttest.Tree("a")}
	formattest.Fails(t, formattest.Read(t, source, format.BlockSize).Err, "longer than 64 MiB")
}

func loadSchema(t *testing.T, main, included string) (*xml.Schema, error) {
	folder := t.TempDir()
	for name, content := range map[string]string{"main.xsd": main, "types.xsd": included} {
		content = `<s:schema xmlns:s="http://www.w3.org/2001/XMLSchema" xmlns="urn:t" targetNamespace="urn:t" elementFormDefault="qualified">` + content + `</s:schema>`
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return xml.LoadSchema(filepath.Join(folder, "main.xsd"))
}

func TestSchema(t *testing.T) {
	schema, err := loadSchema(t, `<s:include schemaLocation="types.xsd"/>
		<s:element name="orders"><s:complexType><s:sequence><s:element ref="order" maxOccurs="unbounded"/></s:sequence></s:complexType></s:element>
		<s:element name="order"><s:complexType><s:complexContent><s:extension base="Base">
			<s:sequence>
				<s:choice><s:element name="at" type="s:dateTime"/><s:element name="on" type="s:date"/></s:choice>
				<s:group ref="Lines" maxOccurs="9"/>
				<s:element name="part" type="Part" minOccurs="0"/>
			</s:sequence>
		</s:extension></s:complexContent></s:complexType></s:element>
		<s:element name="broken" type="Lost"/>`,
		`<s:include schemaLocation="main.xsd"/><s:import schemaLocation="http://example.invalid/x.xsd"/>
		<s:complexType name="Base"><s:all><s:element name="zip" type="s:string"/></s:all><s:attributeGroup ref="Keys"/></s:complexType>
		<s:attributeGroup name="Keys"><s:attribute name="id" type="s:int"/></s:attributeGroup>
		<s:simpleType name="Money"><s:restriction base="s:decimal"><s:fractionDigits value="2"/></s:restriction></s:simpleType>
		<s:group name="Lines"><s:sequence><s:element name="price"><s:complexType><s:simpleContent>
			<s:extension base="Money"><s:attribute name="net" type="s:boolean"/></s:extension>
		</s:simpleContent></s:complexType></s:element></s:sequence></s:group>
		<s:complexType name="Part"><s:sequence><s:element name="part" type="Part" minOccurs="0"/></s:sequence></s:complexType>`)
	if err != nil {
		t.Fatal(err)
	}
	const orders = `<orders xmlns="urn:t"><order id="1"><zip>12345</zip><at>2024-01-31T08:00:00Z</at><price net="1">2</price></order></orders>`
	run(t, xml.Source{Schema: schema}, cases{
		{
			Name: "orders", Content: orders, Proposed: "id:integer<@, zip, at:instant, on:date, price[net:boolean<@, value:decimal(2)<.], part{part{part{part}}}",
			Rows: `1|12345|2024-01-31T08:00:00Z|∅|[{"net":true,"value":2.00}]|∅`, Doubts: say{"part.part.part.part: stays XML text"},
		},
		{Name: "within", Content: orders, Records: "//price", Proposed: "net:boolean<@, value:decimal(2)<.", Rows: "true|2.00"},
		{Name: "another root", Content: "<x/>", Err: `declares no element "x"`},
		{Name: "not loaded", Content: "<broken/>", Err: `"Lost" is not declared, and "http://example.invalid/x.xsd" is not loaded`},
	})
	schema, _ = loadSchema(t, `<s:element name="a" type="A"/><s:complexType name="A"><s:complexContent><s:extension base="A"/></s:complexContent></s:complexType>`, "")
	run(t, xml.Source{Schema: schema}, cases{{Name: "endless", Content: "<a/>", Err: "without end"}})
}
